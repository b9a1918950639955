format: 1
name: rtx-4090
title: NVIDIA GeForce RTX 4090
aliases: [4090, rtx4090]
extends: cc-8.9
notes: GeForce RTX 4090.
sources:
  query: deviceQuery output in thamada/nvidia-smi
  dewing: markdewing/AI_kernels, latency
  fluid: ProjectPhysX/FluidX3D, benchmark table
  gemm: mag-/gpu_benchmark, best GEMM, divided by the SMs
  sheets: voidful/gpu-info-api, data sheets
  mfu: karpathy/llm.c, rates from NVIDIA's white papers
  operators: fitted to operator times in casys-kaist/LLMServingSim
sms: {value: 128, published: query}
clock: {value: 2520MHz, published: query}
gpcs: {value: [12, 12, 12, 12, 12, 12, 12, 12, 12, 10, 10], assumed: an even spread over 11 GPCs}
l2_size: {value: 72MiB, published: query}
dispatch_interval: {value: 0.532ns, assumed: "L40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
tensor_interval: {value: 32, assumed: GeForce cards accumulate in fp32 at half rate}
bf16_peak: {value: 1.4TFLOP/s, published: gemm}
l2_latency: {value: 296, published: dewing}
l2_read_bandwidth: {value: 4690GB/s, assumed: "L40's, by SMs"}
l2_copy_bandwidth: {value: 3830GB/s, assumed: "L40's, by SMs"}
dram_latency: {value: 636, published: dewing}
dram_read_bandwidth: {value: 923GB/s, published: "krrishnarraj/clpeak, a posted result; set so that a kernel reaches 921 GB/s"}
dram_copy_bandwidth: {value: 886GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 885 GB/s"}
dram_pin_bandwidth: {value: 1008GB/s, published: fluid}
device_copy_bandwidth: {value: 442GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 921GB/s, assumed: as fast as reading}
memory_size: {value: 24210MiB, published: query}
power_limit: {value: 450W, published: sheets}
rated_bf16: {value: 1.291TFLOP/s, published: mfu}
int8_peak: {times: 4, of: bf16_peak, assumed: GeForce cards do not halve the int8 rate}
product_tensor_share: {value: 0.957, published: operators}
product_bandwidth_share: {value: 0.986, published: operators}
library_spread: {value: 0.0566, published: operators}
