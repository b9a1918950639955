format: 1
name: a100-1g.20gb
title: NVIDIA A100-SXM4-80GB MIG 1g.20gb
extends: a100-80gb
notes: The MIG slice 1g.20gb of a100-80gb.
sources:
  mig: NVIDIA's MIG user guide, supported profiles
sms: {value: 14, assumed: what nvidia-smi mig -lgip is said to list}
gpcs: {value: [14], assumed: an even spread}
l2_size: {value: 10MiB, published: mig}
l2_read_bandwidth: {value: 1344GB/s, assumed: 2/8 of the whole GPU}
l2_copy_bandwidth: {value: 994GB/s, assumed: 2/8 of the whole GPU}
dram_read_bandwidth: {value: 479GB/s, assumed: 2/8 of the whole GPU}
dram_copy_bandwidth: {value: 473GB/s, assumed: 2/8 of the whole GPU}
dram_pin_bandwidth: {value: 510GB/s, assumed: 2/8 of the whole GPU}
device_copy_bandwidth: {value: 217GB/s, assumed: 2/8 of the whole GPU}
memset_bandwidth: {value: 444GB/s, assumed: 2/8 of the whole GPU}
memory_size: {value: 19.5GiB, assumed: what nvidia-smi mig -lgip is said to list}
