format: 1
name: rtx-5090
title: NVIDIA GeForce RTX 5090
aliases: [5090, rtx5090]
extends: cc-12.0
notes: GeForce RTX 5090.
sources:
  dewing: markdewing/AI_kernels, latency
  fluid: ProjectPhysX/FluidX3D, benchmark table
  sheets: voidful/gpu-info-api, data sheets
sms: {value: 170, published: "Linux Format, May 2025"}
clock: {value: 2407MHz, published: "Linux Format, May 2025"}
gpcs: {value: [16, 16, 16, 16, 16, 16, 16, 16, 14, 14, 14], assumed: an even spread over 11 GPCs}
l2_size: {value: 96MiB, published: dewing}
dispatch_interval: {value: 0.557ns, assumed: "L40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
bf16_peak: {value: 1.34TFLOP/s, assumed: the RTX 4090's rate per cycle per SM}
l2_latency: {value: 360, published: dewing}
l2_read_bandwidth: {value: 6020GB/s, assumed: "L40's, by SMs and clock"}
l2_copy_bandwidth: {value: 4920GB/s, assumed: "L40's, by SMs and clock"}
dram_latency: {value: 936, published: dewing}
dram_read_bandwidth: {value: 1643GB/s, assumed: the RTX 4090's share of the pin bandwidth; set so that a kernel reaches 1637 GB/s}
dram_copy_bandwidth: {value: 1477GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 1474 GB/s"}
dram_pin_bandwidth: {value: 1792GB/s, published: fluid}
device_copy_bandwidth: {value: 737GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 1637GB/s, assumed: as fast as reading}
memory_size: {value: 32GiB, published: sheets}
power_limit: {value: 575W, published: sheets}
rated_bf16: {value: 1.232TFLOP/s, assumed: half of the rate with fp16 accumulation in voidful/gpu-info-api}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
fp4_peak: {times: 8, of: bf16_peak, assumed: GeForce cards do not halve the fp4 rate}
