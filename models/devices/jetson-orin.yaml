format: 1
name: jetson-orin
title: Orin
aliases: [orin, jetson-agx-orin]
extends: cc-8.7
notes: >-
  Jetson AGX Orin 64GB in its highest power mode. The driver calls every Orin module "Orin", so a trace from
  a smaller one needs its own sms, clock and bandwidths.
sms: {value: 16, assumed: what deviceQuery is said to print}
clock: {value: 1300MHz, assumed: what deviceQuery is said to print}
gpcs: {value: [8, 8], assumed: an even spread over 2 GPCs}
l2_size: {value: 4MiB, assumed: what deviceQuery is said to print}
launch_call: {value: 8us, assumed: a slow Arm host}
bf16_peak: {value: 2TFLOP/s, assumed: 75% of A100's rate a cycle}
l2_latency: {value: 250, assumed: as A40}
l2_read_bandwidth: {value: 520GB/s, assumed: 25 bytes per cycle per SM}
l2_copy_bandwidth: {value: 520GB/s, assumed: 25 bytes per cycle per SM}
dram_latency: {value: 850, assumed: about 650 ns for LPDDR5 behind a system bus}
dram_read_bandwidth: {value: 176GB/s, assumed: 85% of 204.8 GB/s; set so that a kernel reaches 175 GB/s}
dram_copy_bandwidth: {value: 161GB/s, assumed: 78% of 204.8 GB/s; set so that a kernel reaches 160 GB/s}
dram_pin_bandwidth: {value: 205GB/s, assumed: 256 bits of LPDDR5-6400}
pinned_in_bandwidth: {value: 35GB/s, assumed: a copy within the memory that it shares with the host}
pinned_out_bandwidth: {value: 35GB/s, assumed: a copy within the memory that it shares with the host}
duplex_bandwidth: {value: 18GB/s, assumed: one copy engine}
device_copy_bandwidth: {value: 80GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 175GB/s, assumed: as fast as reading}
memory_size: {value: 64GiB, assumed: "the largest module, shared with the host"}
power_limit: {value: 60W, assumed: "the highest power mode, with the CPU"}
rated_bf16: {value: 2.663TFLOP/s, assumed: A100's rate per cycle}
pageable_in_bandwidth: {value: 9GB/s, assumed: a slow Arm host}
pageable_out_bandwidth: {value: 9GB/s, assumed: a slow Arm host}
