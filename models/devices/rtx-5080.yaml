format: 1
name: rtx-5080
title: NVIDIA GeForce RTX 5080
aliases: [5080, rtx5080]
extends: cc-12.0
notes: GeForce RTX 5080.
sources:
  sheets: voidful/gpu-info-api, data sheets
  fluid: ProjectPhysX/FluidX3D, benchmark table
sms: {value: 84, published: sheets}
clock: {value: 2617MHz, published: sheets}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12], assumed: an even spread over 7 GPCs}
l2_size: {value: 64MiB, published: sheets}
memory_size: {value: 16GiB, published: sheets}
power_limit: {value: 360W, published: sheets}
dram_pin_bandwidth: {value: 960GB/s, published: sheets}
rated_bf16: {value: 1.34TFLOP/s, assumed: half of the rate with fp16 accumulation in voidful/gpu-info-api}
bf16_peak: {times: 1.08, of: rated_bf16, assumed: "as the RTX 4090, which runs above its rated clock"}
l2_read_bandwidth: {value: 3230GB/s, assumed: "L40's, by SMs and clock"}
dram_copy_bandwidth: {value: 792GB/s, published: fluid}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
fp4_peak: {times: 8, of: bf16_peak, assumed: GeForce cards do not halve the fp4 rate}
