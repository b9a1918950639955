// Long loops, and loops that draw their work. All take the same arguments.
#include <cuda/barrier>

#define KERNEL(name) extern "C" __global__ void name(float *out, int *in, int n)

KERNEL(strided) {
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum += in[i];
    out[threadIdx.x] = sum;
}

KERNEL(countdown) {
    float value = threadIdx.x;
    for (long long left = 1000LL * n; left; left--)
        value = value * 0.5f + 1;
    out[threadIdx.x] = value;
}

KERNEL(tiled) {
    __shared__ float tile[128];
    float sum = 0;
    for (int first = 0; first < n; first += 128) {
        if (first + threadIdx.x < n)
            tile[threadIdx.x] = in[first + threadIdx.x];
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < 4; k++)
            sum += tile[k];
        __syncthreads();
    }
    out[threadIdx.x] = sum;
}

// Later warps leave earlier, and the others go on meeting.
KERNEL(shrinking) {
#pragma unroll 1
    for (int i = 0; i < n / (1 + threadIdx.x / 32); i++) {
        out[i] = i;
        __syncthreads();
    }
}

KERNEL(square) {
    for (int row = 0; row < n; row++)
#pragma unroll 1
        for (int column = 0; column < n; column++)
            *out++ = threadIdx.x;
}

KERNEL(triangle) {
    for (int row = 0; row < n; row++)
#pragma unroll 1
        for (int column = 0; column < row; column++)
            out[column] = row;
}

KERNEL(ragged) {
#pragma unroll 1
    for (int k = 0; k < in[threadIdx.x] * n; k++)
        out[k] = k;
}

KERNEL(patterned) {
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        if (i % 4 == 1)
            out[i] = 1;
        if (i < n / 3)
            atomicAdd(in + i, 1);
    }
}

KERNEL(edges) {
#pragma unroll 1
    for (short i = 0; i < n; i++)
        if (i < 10 || i > n - 10)
            out[i] = 1;
}

KERNEL(outside_range) {
#pragma unroll 1
    for (int i = n; i > 0; i--)
        if ((unsigned)(i - 100) >= n - 200)
            out[i] = 1;
}

// Brought forward as if they had fixed steps, `slot` would leave its array, and `back` would not keep up with
// `i`.
KERNEL(irregular) {
    int slot = 0, back = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        out[slot] = i;
        out[i - back] = i;
        slot = slot == 999 ? 0 : slot + 1;
        back = max(back + (back & 1) + 1, i & 1) - (back & 1);
    }
}

// The inner loop keeps a few trips ahead of the outer, as a pipeline's does.
KERNEL(runs_ahead) {
#pragma unroll 1
    for (int i = 0, fetched = 0; i < n; i++)
#pragma unroll 1
        for (; fetched < n && fetched < i + 2; fetched++)
            out[fetched] = i;
}

KERNEL(counts_then_loops) {
    __shared__ volatile int count;
    count = 0;
#pragma unroll 1
    for (int i = 0; !threadIdx.x && i < n; i++)
        count = count + (in[i] == 0);
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < count; i++)
        out[i] = i;
}

KERNEL(searches) {
    int i = 0;
#pragma unroll 1
    while (i < 1000000000 && in[i] != n)
        i++;
    out[threadIdx.x] = i;
}

// Ever fewer trips find a new best.
KERNEL(keeps_best) {
    int best = 0;
#pragma unroll 1
    for (int i = 0; i < n; i++)
        if (in[i * 32 + threadIdx.x] > best)
            *(volatile float *)out = best = in[i * 32 + threadIdx.x];
}

KERNEL(drifts) {
    float level = 1;
#pragma unroll 1
    for (int i = 0; i < n; i++)
        if ((level *= 1.001f) > 20)
            *(volatile float *)out = 1;
}

KERNEL(phased) {
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> stages[3];
    if (threadIdx.x < 3)
        init(&stages[threadIdx.x], blockDim.x);
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        out[i] = i;
        (void)stages[i % 3].arrive();
        stages[i % 3].wait_parity(i / 3 & 1);
    }
}

KERNEL(timed) {
    long long start = clock64();
    while (clock64() - start < n)
        continue;
}

__constant__ int limit;

KERNEL(host_limited) {
    for (int i = 0; i < limit; i++)
        out[i] = n;
}

KERNEL(block_draws) {
    __shared__ int task;
    for (;;) {
        if (!threadIdx.x)
            task = atomicAdd(in, 1);
        __syncthreads();
        int own = task;
        __syncthreads();
        if (own >= n)
            return;
        out[own] = 1;
    }
}

KERNEL(warp_draws) {
    for (;;) {
        int task = threadIdx.x % 32 ? 0 : atomicAdd(in, 1);
        task = __shfl_sync(~0U, task, 0);
        if (task >= n)
            return;
        out[task] = 1;
    }
}

KERNEL(thread_draws) {
    for (int task = atomicAdd(in, 1); task < n; task = atomicAdd(in, 1))
        out[task] = 1;
}
