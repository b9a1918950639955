format: 1
name: b200-1g.23gb
title: NVIDIA B200 MIG 1g.23gb
extends: b200
notes: The MIG slice 1g.23gb of b200.
sources:
  listing: "nvidia-smi mig -lgip in NVIDIA/mig-parted#187"
sms: {value: 18, published: listing}
gpcs: {value: [18], assumed: an even spread}
l2_size: {value: 16192KiB, assumed: 1/8 of the whole GPU}
memory_size: {value: 20.5GiB, published: listing}
l2_read_bandwidth: {value: 1932GB/s, assumed: 1/8 of the whole GPU}
l2_copy_bandwidth: {value: 1758GB/s, assumed: 1/8 of the whole GPU}
dram_read_bandwidth: {value: 869GB/s, assumed: 1/8 of the whole GPU}
dram_copy_bandwidth: {value: 817GB/s, assumed: 1/8 of the whole GPU}
dram_pin_bandwidth: {value: 1000GB/s, assumed: 1/8 of the whole GPU}
device_copy_bandwidth: {value: 403GB/s, assumed: 1/8 of the whole GPU}
memset_bandwidth: {value: 854GB/s, assumed: 1/8 of the whole GPU}
