format: 1
name: a10g
title: NVIDIA A10G
extends: cc-8.6
notes: The A10G of AWS's G5 instances. It has more SMs than the A10, and half the tensor rate per SM.
sources:
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
sms: {value: 80, assumed: what PyTorch is said to report}
clock: {value: 1710MHz, assumed: its usual boost clock}
gpcs: {value: [12, 12, 12, 12, 12, 10, 10], assumed: an even spread over 7 GPCs}
l2_size: {value: 6MiB, assumed: as A10}
memory_size: {value: 22587MiB, assumed: what PyTorch is said to report}
power_limit: {value: 300W, assumed: its usual limit}
dram_pin_bandwidth: {value: 600GB/s, assumed: as A10}
rated_bf16: {value: 0.875TFLOP/s, assumed: 512 operations per cycle per SM}
bf16_peak: {value: 0.8713TFLOP/s, published: gemm}
l2_read_bandwidth: {value: 2450GB/s, assumed: A40's at this clock}
tensor_interval: {value: 32, assumed: its tensor cores run at half rate}
dram_read_bandwidth: {value: 511GB/s, assumed: as A10}
dram_copy_bandwidth: {value: 480GB/s, assumed: "80% of the pin bandwidth, with ECC"}
