format: 1
name: a40
title: NVIDIA A40
extends: cc-8.6
notes: A40. FluidX3D reaches a fifth less DRAM bandwidth than gpu-benches does, probably with ECC on.
sources:
  query: deviceQuery output in thamada/nvidia-smi
  chase: RRZE-HPC/gpu-benches, gpu-latency
  l2stream: RRZE-HPC/gpu-benches, gpu-l2-stream
  cache: RRZE-HPC/gpu-benches, gpu-cache
  fluid: ProjectPhysX/FluidX3D, benchmark table
  sheets: voidful/gpu-info-api, data sheets
  operators: fitted to operator times in microsoft/vidur
sms: {value: 84, published: query}
clock: {value: 1740MHz, published: query}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12], assumed: an even spread over 7 GPCs}
l2_size: {value: 6MiB, published: query}
dispatch_interval: {value: 0.684ns, assumed: "A40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
bf16_peak: {value: 1.51TFLOP/s, assumed: "the RTX A6000's best GEMM in mag-/gpu_benchmark, at this clock"}
l2_latency: {value: 250, published: chase}
l2_read_bandwidth: {value: 2495GB/s, published: cache}
l2_copy_bandwidth: {value: 2850GB/s, published: l2stream}
dram_latency: {value: 550, published: chase}
dram_read_bandwidth: {value: 681GB/s, published: "fitted to RRZE-HPC/gpu-benches, gpu-stream"}
dram_copy_bandwidth: {value: 674GB/s, published: "fitted to RRZE-HPC/gpu-benches, gpu-stream"}
dram_pin_bandwidth: {value: 696GB/s, published: fluid}
device_copy_bandwidth: {value: 328GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 680GB/s, assumed: as fast as reading}
memory_size: {value: 45403MiB, published: query}
power_limit: {value: 300W, published: sheets}
rated_bf16: {value: 1.782TFLOP/s, published: sheets}
product_tensor_share: {value: 0.985, published: operators}
product_bandwidth_share: {value: 0.792, published: operators}
library_spread: {value: 0.0935, published: operators}
product_throttling: {value: 1.07, published: operators}
