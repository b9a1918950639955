format: 1
name: l40s
title: NVIDIA L40S
extends: cc-8.9
notes: >-
  L40S. FluidX3D reaches a quarter less DRAM bandwidth than gpu-benches does on the L40, probably with ECC
  on.
sources:
  query: deviceQuery output in thamada/nvidia-smi
  fluid: ProjectPhysX/FluidX3D, benchmark table
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  book: stas00/ml-engineering, data sheets
  operators: fitted to operator times in ai-dynamo/aiconfigurator
sms: {value: 142, published: query}
clock: {value: 2520MHz, published: query}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 10], assumed: an even spread over 12 GPCs}
l2_size: {value: 96MiB, published: query}
dispatch_interval: {value: 0.532ns, assumed: "L40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
bf16_peak: {value: 1.77TFLOP/s, published: gemm}
l2_latency: {value: 274, assumed: as L40 in RRZE-HPC/gpu-benches}
l2_read_bandwidth: {value: 5200GB/s, assumed: as L40 in RRZE-HPC/gpu-benches}
l2_copy_bandwidth: {value: 4250GB/s, assumed: as L40 in RRZE-HPC/gpu-benches}
dram_latency: {value: 624, assumed: as L40 in RRZE-HPC/gpu-benches}
dram_read_bandwidth: {value: 847GB/s, assumed: "fitted to the L40 in RRZE-HPC/gpu-benches, gpu-stream"}
dram_copy_bandwidth: {value: 794GB/s, assumed: "fitted to the L40 in RRZE-HPC/gpu-benches, gpu-stream"}
dram_pin_bandwidth: {value: 864GB/s, published: fluid}
device_copy_bandwidth: {value: 398GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 845GB/s, assumed: as fast as reading}
memory_size: {value: 45589MiB, published: query}
power_limit: {value: 350W, published: book}
rated_bf16: {value: 2.549TFLOP/s, published: book}
product_tensor_share: {value: 1.04, published: operators}
product_bandwidth_share: {value: 0.797, published: operators}
product_fixed_time: {value: 1.65us, published: operators}
attention_share: {value: 0.871, published: operators}
attention_bandwidth_share: {value: 0.83, published: operators}
library_spread: {value: 0.185, published: operators}
product_throttling: {value: 1.3, published: operators}
