format: 1
name: a100-7g.40gb
title: NVIDIA A100-SXM4-40GB MIG 7g.40gb
extends: a100-40gb
notes: The MIG slice 7g.40gb of a100-40gb.
sms: {value: 98, assumed: what nvidia-smi mig -lgip is said to list}
gpcs: {value: [14, 14, 14, 14, 14, 14, 14], assumed: an even spread}
memory_size: {value: 39.25GiB, assumed: what nvidia-smi mig -lgip is said to list}
