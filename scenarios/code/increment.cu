// a[i] += 1, in the two ways of the block size puzzle.

extern "C" __global__ void increment(float *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] += 1;
}

extern "C" __global__ void increment_loop(float *a, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        a[i] += 1;
}
