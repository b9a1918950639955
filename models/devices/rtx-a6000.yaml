format: 1
name: rtx-a6000
title: NVIDIA RTX A6000
aliases: [a6000, RTX A6000]
extends: cc-8.6
notes: RTX A6000.
sources:
  sheets: voidful/gpu-info-api, data sheets
  titan: pytorch/torchtitan, data sheets
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  fluid: ProjectPhysX/FluidX3D, benchmark table
sms: {value: 84, published: sheets}
clock: {value: 1800MHz, published: sheets}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12], assumed: an even spread over 7 GPCs}
l2_size: {value: 6MiB, published: sheets}
memory_size: {value: 48GiB, published: sheets}
power_limit: {value: 300W, published: sheets}
dram_pin_bandwidth: {value: 768GB/s, published: sheets}
rated_bf16: {value: 1.843TFLOP/s, published: titan}
bf16_peak: {value: 1.562TFLOP/s, published: gemm}
l2_read_bandwidth: {value: 2580GB/s, assumed: A40's at this clock}
dram_copy_bandwidth: {value: 676GB/s, published: fluid}
