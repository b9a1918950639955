// Kernels that go wrong. interpreter_test.c knows their lines.
#include <cassert>
#include <cstdio>
#include <cuda_fp16.h>

#define KERNEL(name) extern "C" __global__ void name(float *out, int *in, int n)

KERNEL(overruns) {
    out[blockIdx.x * blockDim.x + threadIdx.x + n] = 1;
}

KERNEL(overruns_shared) {
    extern __shared__ float dynamic[];
    dynamic[threadIdx.x] = n;
}

KERNEL(overruns_local) {
    volatile float own[4] = {};
    *out = own[n];
}

KERNEL(misaligned) {
    *(float4 *)(out + n) = {};
}

KERNEL(follows_pointer) {
    *out = **(float **)in;
}

KERNEL(overruns_in_library) {
    atomicAdd((half2 *)out + n, half2(1.0f, 1.0f));
}

KERNEL(asserts) {
    printf("%d\n", n);
    assert(threadIdx.x < n);
}

KERNEL(traps) {
    if (n)
        __trap();
}

KERNEL(endless) {
    for (;;)
        *(volatile float *)out = 1;
}

KERNEL(cycles) {
    for (unsigned i = 1; i != n; i = i * 5 % 64)
        *(volatile float *)out = 1;
}

KERNEL(waits_for_block) {
    while (!*(volatile int *)in)
        continue;
}

KERNEL(splits_barrier) {
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1;");
    else
        __syncthreads();
}

__device__ __noinline__ int descend(int depth) {
    return depth ? depth ^ 3 * descend(depth + 1) : 0;
}

KERNEL(recurses) {
    *out = descend(n);
}

KERNEL(allocates) {
    *(void **)out = malloc(n);
}

KERNEL(samples_texture) {
    *out = tex1Dfetch<float>(*(cudaTextureObject_t *)in, n);
}

KERNEL(gathers) {
    out[threadIdx.x] = out[in[threadIdx.x]];
}
