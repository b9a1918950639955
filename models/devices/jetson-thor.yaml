format: 1
name: jetson-thor
title: NVIDIA Thor
aliases: [thor, jetson-agx-thor]
extends: cc-11.0
notes: >-
  Jetson AGX Thor (T5000) in its highest power mode. It shares its memory and its power limit with the CPU.
sms: {value: 20, published: deviceQuery output posted in NVIDIA/cutlass}
clock: {value: 1575MHz, assumed: its highest power mode; deviceQuery reports 1049 MHz}
gpcs: {value: [8, 6, 6], assumed: an even spread over 3 GPCs}
l2_size: {value: 32MiB, published: deviceQuery output posted in NVIDIA/cutlass}
memory_size: {value: 125772MiB, published: deviceQuery output posted in NVIDIA/cutlass}
power_limit: {value: 130W, published: the T5000 module's specifications}
dram_pin_bandwidth: {value: 273GB/s, published: the T5000 module's specifications}
rated_bf16: {value: 12.94TFLOP/s, assumed: an eighth of the sparse fp4 rate of 2070 TFLOP/s}
bf16_peak: {times: 0.6, of: rated_bf16, assumed: "60% of the data sheet's rate, for the power limit"}
l2_read_bandwidth: {value: 1010GB/s, assumed: 32 bytes per cycle per SM}
dram_read_bandwidth: {value: 234GB/s, assumed: "as GB10, which has the same memory"}
dram_latency: {value: 850, assumed: about 550 ns for LPDDR5X behind a system bus}
