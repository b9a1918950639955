format: 1
name: t4
title: Tesla T4
aliases: [tesla-t4, NVIDIA T4]
extends: cc-7.5
notes: T4. It draws at most 70 W, so long heavy kernels run below this clock.
sources:
  clpeak: krrishnarraj/clpeak, results
  sheets: voidful/gpu-info-api, data sheets
  operators: fitted to operator times in sitar-lab/NeuSight
sms: {value: 40, published: clpeak}
clock: {value: 1590MHz, published: clpeak}
gpcs: {value: [8, 8, 8, 8, 8], assumed: an even spread over 5 GPCs}
l2_size: {value: 4MiB, published: Nsight Systems device record in brycelelbach/nsightful}
dispatch_interval: {value: 1.69ns, assumed: "V100's cycles, at this clock"}
bf16_peak: {value: 1TFLOP/s, assumed: "has no bf16; 60% of the data sheet's 65 TFLOP/s in fp16, for the power cap"}
l2_latency: {value: 176, assumed: as RTX 2080 Ti}
l2_read_bandwidth: {value: 1270GB/s, assumed: "20 bytes per cycle per SM, as on V100"}
l2_copy_bandwidth: {value: 1270GB/s, assumed: "20 bytes per cycle per SM, as on V100"}
dram_latency: {value: 496, assumed: as RTX 2080 Ti}
dram_read_bandwidth: {value: 264GB/s, published: "krrishnarraj/clpeak, results; set so that a kernel reaches 263 GB/s"}
dram_copy_bandwidth: {value: 241GB/s, published: bandwidthTest in router-gao/cuda-demo; set so that a kernel reaches 240 GB/s}
dram_pin_bandwidth: {value: 320GB/s, published: Nsight Systems device record in brycelelbach/nsightful}
device_copy_bandwidth: {value: 120GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 263GB/s, assumed: as fast as reading}
memory_size: {value: 16GiB, published: sheets}
power_limit: {value: 70W, published: sheets}
rated_bf16: {value: 1.62TFLOP/s, published: sheets}
product_fp32_share: {value: 0.483, published: operators}
library_spread: {value: 0.258, published: operators}
