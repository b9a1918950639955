format: 1
name: v100-pcie-32gb
title: Tesla V100-PCIE-32GB
extends: v100-pcie
notes: V100 as a PCIe card with 32 GB.
memory_size: {value: 32501MiB, assumed: as V100 SXM2 with 32 GB}
