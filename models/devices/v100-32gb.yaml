format: 1
name: v100-32gb
title: Tesla V100-SXM2-32GB
aliases: [Tesla V100-DGXS-32GB]
extends: v100
notes: V100 SXM2 with 32 GB.
memory_size: {value: 32501MiB, assumed: what PyTorch is said to report}
