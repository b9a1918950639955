// Kernels whose blocks count together or wait for each other. All take the same arguments.
#include <cooperative_groups.h>

#define KERNEL(name) extern "C" __global__ void name(float *out, int *in, int n)

KERNEL(takes_ticket) {
    __shared__ int ticket;
    if (!threadIdx.x)
        ticket = atomicAdd(in, 1);
    __syncthreads();
    out[ticket * blockDim.x + threadIdx.x] = 1;
}

KERNEL(last_finishes) {
    if (!threadIdx.x && atomicInc((unsigned *)in, gridDim.x - 1) == gridDim.x - 1)
        *out = 1;
}

// Block 0 keeps more than the others.
KERNEL(filters) {
    if (!blockIdx.x || !threadIdx.x)
        out[atomicAdd(in, 1)] = 1;
}

KERNEL(fills_up) {
#pragma unroll 1
    for (int i = 0; i < 10; i++) {
        int slot = atomicAdd(in, 1);
        if (slot >= n)
            break;
        out[slot] = 1;
    }
}

KERNEL(overflows_bins) {
    int bin = out[threadIdx.x], slot;
    while ((slot = atomicAdd(in + bin, 1)) >= 8)
        bin = (bin + 1) % n;
    out[64 + 8 * bin + slot] = 1;
}

KERNEL(flags_the_end) {
    __shared__ volatile int task, done;
    done = 0;
    for (;;) {
        __syncthreads();
        if (!threadIdx.x) {
            int drawn = atomicAdd(in, 1);
            if (drawn < n)
                task = drawn;
            else
                done = 1;
        }
        __syncthreads();
        if (done)
            return;
        out[task] = 1;
    }
}

KERNEL(syncs_grid) {
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        out[threadIdx.x] = i;
        cooperative_groups::this_grid().sync();
    }
}

KERNEL(looks_back) {
    volatile int *states = in;
    if (threadIdx.x < 32) {
        int state, at = blockIdx.x;
        do {
            at--;
            do
                state = states[at];
            while (__any_sync(~0U, !state));
        } while (__all_sync(~0U, state != 2));
        states[blockIdx.x] = 2;
    }
    __syncthreads();
    out[threadIdx.x] = 1;
}

KERNEL(waits_for_own_warp) {
    volatile int *flag = in;
    if (threadIdx.x < 32) {
        while (!*flag)
            continue;
        out[*flag] = 1;
    } else {
#pragma unroll 1
        for (int i = 0; i < n; i++)
            __nanosleep(1);
        *flag = 5;
    }
}

// Nothing changes in memory while it probes, but it is no wait.
KERNEL(probes) {
    volatile int *table = in;
    int at = 0;
    while (threadIdx.x == 1 && table[at] != n)
        at++;
    __syncthreads();
    out[at] = table[n + 1] = 1;
}
