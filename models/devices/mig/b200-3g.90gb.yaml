format: 1
name: b200-3g.90gb
title: NVIDIA B200 MIG 3g.90gb
extends: b200
notes: The MIG slice 3g.90gb of b200.
sms: {value: 70, assumed: about half of the GPU}
gpcs: {value: [18, 18, 18, 16], assumed: an even spread}
l2_size: {value: 64768KiB, assumed: 4/8 of the whole GPU}
memory_size: {value: 89.5GiB, assumed: what nvidia-smi mig -lgip is said to list}
l2_read_bandwidth: {value: 7728GB/s, assumed: 4/8 of the whole GPU}
l2_copy_bandwidth: {value: 7032GB/s, assumed: 4/8 of the whole GPU}
dram_read_bandwidth: {value: 3477GB/s, assumed: 4/8 of the whole GPU}
dram_copy_bandwidth: {value: 3269GB/s, assumed: 4/8 of the whole GPU}
dram_pin_bandwidth: {value: 4000GB/s, assumed: 4/8 of the whole GPU}
device_copy_bandwidth: {value: 1612GB/s, assumed: 4/8 of the whole GPU}
memset_bandwidth: {value: 3415GB/s, assumed: 4/8 of the whole GPU}
