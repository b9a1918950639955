format: 1
name: rtx-4070-ti
title: NVIDIA GeForce RTX 4070 Ti
aliases: [4070ti, rtx4070ti]
extends: cc-8.9
notes: GeForce RTX 4070 Ti.
sources:
  sheets: voidful/gpu-info-api, data sheets
  mfu: karpathy/llm.c, rates from NVIDIA's white papers
sms: {value: 60, published: sheets}
clock: {value: 2610MHz, published: sheets}
gpcs: {value: [12, 12, 12, 12, 12], assumed: an even spread over 5 GPCs}
l2_size: {value: 48MiB, published: sheets}
memory_size: {value: 12GiB, published: sheets}
power_limit: {value: 285W, published: sheets}
dram_pin_bandwidth: {value: 504GB/s, published: sheets}
rated_bf16: {value: 1.336TFLOP/s, published: mfu}
bf16_peak: {times: 1.08, of: rated_bf16, assumed: "as the RTX 4090, which runs above its rated clock"}
l2_read_bandwidth: {value: 2300GB/s, assumed: "L40's, by SMs and clock"}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
