format: 1
name: a100-4g.20gb
title: NVIDIA A100-SXM4-40GB MIG 4g.20gb
extends: a100-40gb
notes: The MIG slice 4g.20gb of a100-40gb.
sources:
  mig: NVIDIA's MIG user guide, supported profiles
sms: {value: 56, assumed: what nvidia-smi mig -lgip is said to list}
gpcs: {value: [14, 14, 14, 14], assumed: an even spread}
l2_size: {value: 20MiB, published: mig}
l2_read_bandwidth: {value: 2687GB/s, assumed: 4/8 of the whole GPU}
l2_copy_bandwidth: {value: 1988GB/s, assumed: 4/8 of the whole GPU}
dram_read_bandwidth: {value: 772GB/s, assumed: 4/8 of the whole GPU}
dram_copy_bandwidth: {value: 728GB/s, assumed: 4/8 of the whole GPU}
dram_pin_bandwidth: {value: 778GB/s, assumed: 4/8 of the whole GPU}
device_copy_bandwidth: {value: 346GB/s, assumed: 4/8 of the whole GPU}
memset_bandwidth: {value: 750GB/s, assumed: 4/8 of the whole GPU}
memory_size: {value: 19.5GiB, assumed: what nvidia-smi mig -lgip is said to list}
