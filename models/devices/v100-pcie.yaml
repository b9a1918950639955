format: 1
name: v100-pcie
title: Tesla V100-PCIE-16GB
extends: cc-7.0
notes: V100 as a PCIe card.
sources:
  chase: RRZE-HPC/gpu-benches, gpu-latency
  cache: RRZE-HPC/gpu-benches, gpu-cache
  dewing: markdewing/AI_kernels, latency
  clpeak: krrishnarraj/clpeak, results
  fluid: ProjectPhysX/FluidX3D, benchmark table
  specs: gmasse/gpu-specs, data sheets
  operators: fitted to operator times in sitar-lab/NeuSight
sms: {value: 80, published: clpeak}
clock: {value: 1380MHz, published: chase}
gpcs: {value: [14, 14, 14, 14, 12, 12], assumed: an even spread over 6 GPCs}
l2_size: {value: 6MiB, published: dewing}
dispatch_interval: {value: 1.94ns, assumed: "V100's cycles, at this clock"}
bf16_peak: {value: 1.08TFLOP/s, assumed: has no bf16; the SXM2's fp16 rate at this clock}
l2_latency: {value: 212, published: chase}
l2_read_bandwidth: {value: 2437GB/s, published: cache}
l2_copy_bandwidth: {value: 2437GB/s, assumed: as for reading}
dram_latency: {value: 433, published: chase}
dram_read_bandwidth: {value: 874GB/s, published: "fitted to RRZE-HPC/gpu-benches, gpu-stream"}
dram_copy_bandwidth: {value: 824GB/s, published: "fitted to RRZE-HPC/gpu-benches, gpu-stream"}
dram_pin_bandwidth: {value: 900GB/s, published: fluid}
device_copy_bandwidth: {value: 404GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 867GB/s, assumed: as fast as reading}
memory_size: {value: 16GiB, published: specs}
power_limit: {value: 250W, published: specs}
rated_bf16: {value: 1.4TFLOP/s, published: specs}
product_fp32_share: {value: 0.964, published: operators}
library_spread: {value: 0.0918, published: operators}
