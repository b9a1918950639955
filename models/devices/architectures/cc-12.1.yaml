# Blackwell (GB10).
format: 1
name: cc-12.1
extends: cc-12.0
abstract: true
sources:
  guide: CUDA C++ Programming Guide, technical specifications per compute capability
compute_capability: {value: 12.1, published: guide}
link: {value: integrated, assumed: all GPUs of this architecture share the memory of their CPU}
