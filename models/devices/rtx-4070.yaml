format: 1
name: rtx-4070
title: NVIDIA GeForce RTX 4070
aliases: [4070, rtx4070]
extends: cc-8.9
notes: GeForce RTX 4070.
sources:
  sheets: voidful/gpu-info-api, data sheets
  mfu: karpathy/llm.c, rates from NVIDIA's white papers
  fluid: ProjectPhysX/FluidX3D, benchmark table
sms: {value: 46, published: sheets}
clock: {value: 2475MHz, published: sheets}
gpcs: {value: [12, 12, 12, 10], assumed: an even spread over 4 GPCs}
l2_size: {value: 36MiB, published: sheets}
memory_size: {value: 12GiB, published: sheets}
power_limit: {value: 200W, published: sheets}
dram_pin_bandwidth: {value: 504GB/s, published: sheets}
rated_bf16: {value: 1.267TFLOP/s, published: mfu}
bf16_peak: {times: 1.08, of: rated_bf16, assumed: "as the RTX 4090, which runs above its rated clock"}
l2_read_bandwidth: {value: 1670GB/s, assumed: "L40's, by SMs and clock"}
dram_copy_bandwidth: {value: 405GB/s, published: fluid}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
