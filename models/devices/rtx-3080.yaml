format: 1
name: rtx-3080
title: NVIDIA GeForce RTX 3080
aliases: [3080, rtx3080, GeForce RTX 3080]
extends: cc-8.6
notes: GeForce RTX 3080 with 10 GB. The card with 12 GB has the same name, and 70 SMs.
sources:
  sheets: voidful/gpu-info-api, data sheets
  mfu: karpathy/llm.c, rates from NVIDIA's white papers
  fluid: ProjectPhysX/FluidX3D, benchmark table
sms: {value: 68, published: sheets}
clock: {value: 1710MHz, published: sheets}
gpcs: {value: [12, 12, 12, 12, 10, 10], assumed: an even spread over 6 GPCs}
l2_size: {value: 5MiB, published: sheets}
memory_size: {value: 10GiB, published: sheets}
power_limit: {value: 320W, published: sheets}
dram_pin_bandwidth: {value: 760GB/s, published: sheets}
rated_bf16: {value: 0.8755TFLOP/s, published: mfu}
bf16_peak: {times: 1.08, of: rated_bf16, assumed: "as the RTX 4090, which runs above its rated clock"}
l2_read_bandwidth: {value: 2040GB/s, assumed: "A40's, by cache size and clock"}
dram_copy_bandwidth: {value: 647GB/s, published: fluid}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
