format: 1
name: a100-2g.10gb
title: NVIDIA A100-SXM4-40GB MIG 2g.10gb
extends: a100-40gb
notes: The MIG slice 2g.10gb of a100-40gb.
sources:
  mig: NVIDIA's MIG user guide, supported profiles
sms: {value: 28, assumed: what nvidia-smi mig -lgip is said to list}
gpcs: {value: [14, 14], assumed: an even spread}
l2_size: {value: 10MiB, published: mig}
l2_read_bandwidth: {value: 1344GB/s, assumed: 2/8 of the whole GPU}
l2_copy_bandwidth: {value: 994GB/s, assumed: 2/8 of the whole GPU}
dram_read_bandwidth: {value: 386GB/s, assumed: 2/8 of the whole GPU}
dram_copy_bandwidth: {value: 364GB/s, assumed: 2/8 of the whole GPU}
dram_pin_bandwidth: {value: 389GB/s, assumed: 2/8 of the whole GPU}
device_copy_bandwidth: {value: 173GB/s, assumed: 2/8 of the whole GPU}
memset_bandwidth: {value: 375GB/s, assumed: 2/8 of the whole GPU}
memory_size: {value: 9.75GiB, assumed: what nvidia-smi mig -lgip is said to list}
