format: 1
name: gb10
title: NVIDIA GB10
aliases: [dgx-spark, spark]
extends: cc-12.1
notes: The GPU of a DGX Spark. It shares its memory and its power limit with the CPU.
sources:
  aic: ai-dynamo/aiconfigurator, system files
sms: {value: 48, assumed: what deviceQuery is said to print}
clock: {value: 2418MHz, assumed: what deviceQuery is said to print}
gpcs: {value: [12, 12, 12, 12], assumed: an even spread over 4 GPCs}
l2_size: {value: 24MiB, assumed: what deviceQuery is said to print}
memory_size: {value: 122570MiB, assumed: what deviceQuery is said to print}
power_limit: {value: 140W, published: aic}
dram_pin_bandwidth: {value: 273GB/s, published: aic}
rated_bf16: {value: 2.604TFLOP/s, assumed: an eighth of the sparse fp4 rate of 1 PFLOP/s}
bf16_peak: {value: 1.923TFLOP/s, published: "a GEMM posted in huggingface/kernels, divided by the SMs"}
l2_read_bandwidth: {value: 1260GB/s, assumed: "L40's, by cache size and clock"}
dram_read_bandwidth: {value: 234GB/s, published: a read kernel posted in antirez/ds4}
dram_copy_bandwidth: {value: 218GB/s, published: a result posted in huggingface/kernels}
dram_latency: {value: 1100, assumed: about 450 ns for LPDDR5X behind a system bus}
