format: 1
name: a10
title: NVIDIA A10
extends: cc-8.6
notes: A10. The A10G of AWS is another GPU, a10g.
sources:
  fluid: ProjectPhysX/FluidX3D, benchmark table
  sheets: voidful/gpu-info-api, data sheets
sms: {value: 72, assumed: what deviceQuery is said to print}
clock: {value: 1695MHz, assumed: what deviceQuery is said to print}
gpcs: {value: [12, 12, 12, 12, 12, 12], assumed: an even spread over 6 GPCs}
l2_size: {value: 6MiB, assumed: what deviceQuery is said to print}
dispatch_interval: {value: 0.702ns, assumed: "A40's cycles in gpu-small-kernels of RRZE-HPC/gpu-benches, at this clock"}
bf16_peak: {value: 1.22TFLOP/s, assumed: "70% of the data sheet's 125 TFLOP/s, for the power cap"}
l2_latency: {value: 250, assumed: as A40}
l2_read_bandwidth: {value: 2430GB/s, assumed: A40's at this clock}
l2_copy_bandwidth: {value: 2780GB/s, assumed: A40's at this clock}
dram_latency: {value: 550, assumed: as A40}
dram_read_bandwidth: {value: 511GB/s, assumed: "85% of 600 GB/s, with ECC; set so that a kernel reaches 510 GB/s"}
dram_copy_bandwidth: {value: 448GB/s, published: "ProjectPhysX/FluidX3D, benchmark table; set so that a kernel reaches 448 GB/s"}
dram_pin_bandwidth: {value: 600GB/s, published: fluid}
device_copy_bandwidth: {value: 224GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 510GB/s, assumed: as fast as reading}
memory_size: {value: 22587MiB, assumed: as A10G}
power_limit: {value: 150W, published: sheets}
rated_bf16: {value: 1.736TFLOP/s, published: sheets}
