format: 1
name: rtx-6000-ada
title: NVIDIA RTX 6000 Ada Generation
aliases: [6000-ada, RTX 6000 Ada]
extends: cc-8.9
notes: RTX 6000 Ada Generation.
sources:
  query: deviceQuery output in thamada/nvidia-smi
  sheets: voidful/gpu-info-api, data sheets
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  fluid: ProjectPhysX/FluidX3D, benchmark table
sms: {value: 142, published: query}
clock: {value: 2505MHz, published: query}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 10], assumed: an even spread over 12 GPCs}
l2_size: {value: 96MiB, published: query}
memory_size: {value: 48640MiB, published: query}
power_limit: {value: 300W, published: sheets}
dram_pin_bandwidth: {value: 960GB/s, published: query}
rated_bf16: {value: 2.565TFLOP/s, published: "voidful/gpu-info-api, a quarter of the sparse fp8 rate"}
bf16_peak: {value: 1.961TFLOP/s, published: gemm}
l2_read_bandwidth: {value: 5200GB/s, assumed: as L40 in RRZE-HPC/gpu-benches}
dram_copy_bandwidth: {value: 765GB/s, published: fluid}
