# A grid-stride loop in a grid that leaves most SMs idle.
format: 1
device: h100-sxm
kernels:
  increment:
    grid: 64
    block: 256
    code:
      file: ../code/increment.ptx
      entry: increment_loop
      registers: 16
      args: [{buffer: f32, count: 16777216}, 16777216]
program:
  - {launch: increment}
