format: 1
name: l40
title: NVIDIA L40
extends: cc-8.9
notes: L40. It has the chip of the L40S, at half its tensor rate.
sources:
  sheets: voidful/gpu-info-api, data sheets
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  stream: fitted to RRZE-HPC/gpu-benches, gpu-stream
sms: {value: 142, published: sheets}
clock: {value: 2490MHz, published: "FluidX3D benchmark table, 90.52 TFLOP/s in fp32"}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 10], assumed: an even spread over 12 GPCs}
l2_size: {value: 96MiB, assumed: as L40S}
memory_size: {value: 45589MiB, assumed: as L40S}
power_limit: {value: 300W, published: sheets}
dram_pin_bandwidth: {value: 864GB/s, published: sheets}
rated_bf16: {value: 1.275TFLOP/s, published: "Lightning-AI/pytorch-lightning, data sheets"}
bf16_peak: {value: 1.199TFLOP/s, published: gemm}
l2_read_bandwidth: {value: 5200GB/s, assumed: "from RRZE-HPC/gpu-benches, as for the L40S"}
tensor_interval: {value: 32, assumed: its tensor cores run at half rate}
dram_read_bandwidth: {value: 847GB/s, published: stream}
dram_copy_bandwidth: {value: 794GB/s, published: stream}
