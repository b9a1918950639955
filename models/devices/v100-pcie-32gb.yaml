format: 1
name: v100-pcie-32gb
title: Tesla V100-PCIE-32GB
extends: v100-pcie
notes: V100 as a PCIe card with 32 GB.
sources:
  specs: gmasse/gpu-specs, data sheets
memory_size: {value: 32GiB, published: specs}
