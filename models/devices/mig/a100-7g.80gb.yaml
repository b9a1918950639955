format: 1
name: a100-7g.80gb
title: NVIDIA A100-SXM4-80GB MIG 7g.80gb
extends: a100-80gb
notes: The MIG slice 7g.80gb of a100-80gb.
sources:
  listing: output of nvidia-smi mig -lgip
  mig: NVIDIA's MIG user guide, supported profiles
sms: {value: 98, published: listing}
gpcs: {value: [14, 14, 14, 14, 14, 14, 14], assumed: an even spread}
memory_size: {value: 80GiB, published: mig}
