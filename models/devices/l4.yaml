format: 1
name: l4
title: NVIDIA L4
extends: cc-8.9
notes: L4. It draws at most 72 W, so long heavy kernels run below this clock.
sources:
  query: deviceQuery output in thamada/nvidia-smi
  fluid: ProjectPhysX/FluidX3D, benchmark table
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  sheets: voidful/gpu-info-api, data sheets
  operators: fitted to operator times in sitar-lab/NeuSight
sms: {value: 58, published: query}
clock: {value: 2040MHz, published: query}
gpcs: {value: [12, 12, 12, 12, 10], assumed: an even spread over 5 GPCs}
l2_size: {value: 48MiB, published: query}
dispatch_interval: {value: 0.657ns, assumed: "L40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
bf16_peak: {value: 1.58TFLOP/s, published: gemm}
l2_latency: {value: 274, assumed: as L40 in RRZE-HPC/gpu-benches}
l2_read_bandwidth: {value: 2130GB/s, assumed: "L40's, by cache size and clock"}
l2_copy_bandwidth: {value: 1740GB/s, assumed: "L40's, by cache size and clock"}
dram_latency: {value: 624, assumed: as L40 in RRZE-HPC/gpu-benches}
dram_read_bandwidth: {value: 247GB/s, assumed: T4's share of the pin bandwidth; set so that a kernel reaches 247 GB/s}
dram_copy_bandwidth: {value: 228GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 228 GB/s"}
dram_pin_bandwidth: {value: 300GB/s, published: fluid}
device_copy_bandwidth: {value: 114GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 247GB/s, assumed: as fast as reading}
memory_size: {value: 22478MiB, published: query}
power_limit: {value: 72W, published: sheets}
rated_bf16: {value: 2.086TFLOP/s, published: sheets}
product_fp32_share: {value: 0.305, published: operators}
library_spread: {value: 0.242, published: operators}
