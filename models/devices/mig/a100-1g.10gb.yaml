format: 1
name: a100-1g.10gb
title: NVIDIA A100-SXM4-80GB MIG 1g.10gb
extends: a100-80gb
notes: The MIG slice 1g.10gb of a100-80gb.
sources:
  mig: NVIDIA's MIG user guide, supported profiles
sms: {value: 14, assumed: what nvidia-smi mig -lgip is said to list}
gpcs: {value: [14], assumed: an even spread}
l2_size: {value: 5MiB, published: mig}
l2_read_bandwidth: {value: 672GB/s, assumed: 1/8 of the whole GPU}
l2_copy_bandwidth: {value: 497GB/s, assumed: 1/8 of the whole GPU}
dram_read_bandwidth: {value: 239GB/s, assumed: 1/8 of the whole GPU}
dram_copy_bandwidth: {value: 237GB/s, assumed: 1/8 of the whole GPU}
dram_pin_bandwidth: {value: 255GB/s, assumed: 1/8 of the whole GPU}
device_copy_bandwidth: {value: 108GB/s, assumed: 1/8 of the whole GPU}
memset_bandwidth: {value: 222GB/s, assumed: 1/8 of the whole GPU}
memory_size: {value: 9.75GiB, assumed: what nvidia-smi mig -lgip is said to list}
