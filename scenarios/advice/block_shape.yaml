# Blocks of 32 threads end faster than the GPU starts them. The kernel reads blockDim.x, so it can have others.
format: 1
device: h100-sxm
kernels:
  increment:
    grid: 524288
    block: 32
    code:
      file: ../code/increment.ptx
      entry: increment
      registers: 16
      args: [{buffer: f32, count: 16777216}, 16777216]
program:
  - {launch: increment}
