format: 1
name: a100-7g.80gb
title: NVIDIA A100-SXM4-80GB MIG 7g.80gb
extends: a100-80gb
notes: The MIG slice 7g.80gb of a100-80gb.
sms: {value: 98, assumed: what nvidia-smi mig -lgip is said to list}
gpcs: {value: [14, 14, 14, 14, 14, 14, 14], assumed: an even spread}
memory_size: {value: 79GiB, assumed: a little less than the whole GPU}
