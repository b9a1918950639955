format: 1
name: tesla-c2070
title: Tesla C2070
aliases: [c2070, Tesla C2050, Tesla C2050 / C2070, Tesla M2070, Tesla S2050]
extends: cc-2.0
notes: Tesla C2070, of 2010. Little is published for it, so expect trends, not times.
sources:
  sheets: voidful/gpu-info-api, data sheets
sms: {value: 14, published: deviceQuery of the same chip in yrmo/AlexNet-Source-Code}
clock: {value: 1150MHz, published: voidful/gpu-info-api}
gpcs: {value: [4, 4, 3, 3], assumed: an even spread over 4 GPCs}
l2_size: {value: 768KiB, published: deviceQuery of the same chip in yrmo/AlexNet-Source-Code}
l2_latency: {value: 360, assumed: typical of Fermi}
l2_read_bandwidth: {value: 220GB/s, assumed: "32 bytes per cycle for each of 12 slices, at half the clock"}
l2_copy_bandwidth: {value: 220GB/s, assumed: "32 bytes per cycle for each of 12 slices, at half the clock"}
dram_latency: {value: 600, assumed: typical of Fermi}
dram_read_bandwidth: {value: 121GB/s, assumed: "the GTX 480's share in clpeak, of 144 GB/s, less ECC; set so that a kernel reaches 120 GB/s"}
dram_copy_bandwidth: {value: 105GB/s, assumed: "73% of 144 GB/s, with ECC; set so that a kernel reaches 105 GB/s"}
dram_pin_bandwidth: {value: 144GB/s, published: voidful/gpu-info-api}
sm_bandwidth: {value: 18GB/s, assumed: 32 bytes at half the clock}
device_copy_bandwidth: {value: 52GB/s, assumed: half of what a copy kernel moves}
memset_bandwidth: {value: 120GB/s, assumed: as fast as reading}
memory_size: {value: 6GiB, published: sheets}
power_limit: {value: 247W, published: sheets}
