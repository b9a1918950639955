format: 1
name: rtx-2080-ti
title: NVIDIA GeForce RTX 2080 Ti
aliases: [2080ti, rtx2080ti, GeForce RTX 2080 Ti]
extends: cc-7.5
notes: GeForce RTX 2080 Ti.
sources:
  mt4g: caps-tum/mt4g, sample results
  fluid: ProjectPhysX/FluidX3D, benchmark table
  sheets: voidful/gpu-info-api, data sheets
sms: {value: 68, published: mt4g}
clock: {value: 1545MHz, published: mt4g}
gpcs: {value: [12, 12, 12, 12, 10, 10], assumed: an even spread over 6 GPCs}
l2_size: {value: 5632KiB, published: mt4g}
dispatch_interval: {value: 1.74ns, assumed: "V100's cycles, at this clock"}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
bf16_peak: {value: 0.791TFLOP/s, assumed: has no bf16; 512 fp16 operations per cycle per SM}
l2_latency: {value: 176, published: mt4g}
l2_read_bandwidth: {value: 2100GB/s, assumed: "20 bytes per cycle per SM, as on V100"}
l2_copy_bandwidth: {value: 2100GB/s, assumed: "20 bytes per cycle per SM, as on V100"}
dram_latency: {value: 496, published: mt4g}
dram_read_bandwidth: {value: 586GB/s, published: "caps-tum/mt4g, sample results; set so that a kernel reaches 584 GB/s"}
dram_copy_bandwidth: {value: 529GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 528 GB/s"}
dram_pin_bandwidth: {value: 616GB/s, published: fluid}
device_copy_bandwidth: {value: 264GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 584GB/s, assumed: as fast as reading}
memory_size: {value: 11GiB, published: sheets}
power_limit: {value: 250W, published: sheets}
rated_bf16: {value: 0.7912TFLOP/s, assumed: half of the rate with fp16 accumulation in voidful/gpu-info-api}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
