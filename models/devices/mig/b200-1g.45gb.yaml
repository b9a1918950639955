format: 1
name: b200-1g.45gb
title: NVIDIA B200 MIG 1g.45gb
extends: b200
notes: The MIG slice 1g.45gb of b200.
sources:
  listing: "nvidia-smi mig -lgip in NVIDIA/mig-parted#187"
sms: {value: 30, published: listing}
gpcs: {value: [16, 14], assumed: an even spread}
l2_size: {value: 32384KiB, assumed: 2/8 of the whole GPU}
memory_size: {value: 44.25GiB, published: listing}
l2_read_bandwidth: {value: 3864GB/s, assumed: 2/8 of the whole GPU}
l2_copy_bandwidth: {value: 3516GB/s, assumed: 2/8 of the whole GPU}
dram_read_bandwidth: {value: 1738GB/s, assumed: 2/8 of the whole GPU}
dram_copy_bandwidth: {value: 1634GB/s, assumed: 2/8 of the whole GPU}
dram_pin_bandwidth: {value: 2000GB/s, assumed: 2/8 of the whole GPU}
device_copy_bandwidth: {value: 806GB/s, assumed: 2/8 of the whole GPU}
memset_bandwidth: {value: 1708GB/s, assumed: 2/8 of the whole GPU}
