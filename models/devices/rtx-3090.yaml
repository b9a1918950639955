format: 1
name: rtx-3090
title: NVIDIA GeForce RTX 3090
aliases: [3090, rtx3090, GeForce RTX 3090]
extends: cc-8.6
notes: GeForce RTX 3090.
sources:
  query: deviceQuery output in thamada/nvidia-smi
  fluid: ProjectPhysX/FluidX3D, benchmark table
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  sheets: voidful/gpu-info-api, data sheets
  mfu: karpathy/llm.c, rates from NVIDIA's white papers
sms: {value: 82, published: query}
clock: {value: 1695MHz, published: query}
gpcs: {value: [12, 12, 12, 12, 12, 12, 10], assumed: an even spread over 7 GPCs}
l2_size: {value: 6MiB, published: query}
dispatch_interval: {value: 0.702ns, assumed: "A40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
bf16_peak: {value: 0.951TFLOP/s, published: gemm}
l2_latency: {value: 250, assumed: as A40}
l2_read_bandwidth: {value: 2430GB/s, assumed: A40's at this clock}
l2_copy_bandwidth: {value: 2780GB/s, assumed: A40's at this clock}
dram_latency: {value: 550, assumed: as A40}
dram_read_bandwidth: {value: 859GB/s, assumed: the RTX 4090's share of the pin bandwidth; set so that a kernel reaches 856 GB/s}
dram_copy_bandwidth: {value: 831GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 829 GB/s"}
dram_pin_bandwidth: {value: 936GB/s, published: fluid}
device_copy_bandwidth: {value: 414GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 856GB/s, assumed: as fast as reading}
memory_size: {value: 24154MiB, published: query}
power_limit: {value: 350W, published: sheets}
rated_bf16: {value: 0.8671TFLOP/s, published: mfu}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
