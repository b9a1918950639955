format: 1
name: rtx-3060
title: NVIDIA GeForce RTX 3060
aliases: [3060, rtx3060, GeForce RTX 3060]
extends: cc-8.6
notes: GeForce RTX 3060 with 12 GB.
sources:
  fluid: ProjectPhysX/FluidX3D, benchmark table
  sheets: voidful/gpu-info-api, data sheets
  mfu: karpathy/llm.c, rates from NVIDIA's white papers
sms: {value: 28, published: Nsight Systems device record in morluto/flameox}
clock: {value: 1777MHz, published: Nsight Systems device record in morluto/flameox}
gpcs: {value: [10, 10, 8], assumed: an even spread over 3 GPCs}
l2_size: {value: 2304KiB, published: Nsight Systems device record in morluto/flameox}
dispatch_interval: {value: 0.67ns, assumed: "A40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
bf16_peak: {value: 0.95TFLOP/s, assumed: the RTX 3090's rate for each SM}
l2_latency: {value: 250, assumed: as A40}
l2_read_bandwidth: {value: 955GB/s, assumed: "A40's, by cache size and clock"}
l2_copy_bandwidth: {value: 1090GB/s, assumed: "A40's, by cache size and clock"}
dram_latency: {value: 550, assumed: as A40}
dram_read_bandwidth: {value: 330GB/s, assumed: the RTX 4090's share of the pin bandwidth; set so that a kernel reaches 329 GB/s}
dram_copy_bandwidth: {value: 324GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 323 GB/s"}
dram_pin_bandwidth: {value: 360GB/s, published: fluid}
device_copy_bandwidth: {value: 162GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 329GB/s, assumed: as fast as reading}
memory_size: {value: 12GiB, published: sheets}
power_limit: {value: 170W, published: sheets}
rated_bf16: {value: 0.9107TFLOP/s, published: mfu}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
