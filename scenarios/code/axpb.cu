// y = m * x + b on arrays of half2, for the half precision puzzle.
#include <cuda_fp16.h>

extern "C" __global__ void axpb(half2 *y, const half2 *m, const half2 *x, const half2 *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = __hfma2(m[i], x[i], b[i]);
}
