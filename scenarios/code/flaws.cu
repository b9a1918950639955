// Small kernels that each show a finding, or a rule of the advice. transpose.cu has the other findings.

__device__ int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

extern "C" __global__ void gather(float *out, const float *table, const int *index) {
    out[thread_index()] = table[index[thread_index()]];
}

// Neighbouring threads take different paths.
extern "C" __global__ void odd_and_even(float *out, int steps) {
    float x = thread_index();
    if (threadIdx.x % 2) {
        for (int i = 0; i < steps; i++)
            x = x * x + 0.25f;
    } else {
        for (int i = 0; i < steps; i++)
            x = x * 0.5f + 1;
    }
    out[thread_index()] = x;
}

extern "C" __global__ void atomic_sum(float *sum, const float *in) {
    atomicAdd(sum, in[thread_index()]);
}

// An array that is indexed by data cannot stay in registers.
extern "C" __global__ void most_frequent(int *out, const int *in, int rows) {
    int counts[64] = {}, most = 0;
    for (int row = 0; row < rows; row++)
        most = max(most, ++counts[in[row * gridDim.x * blockDim.x + thread_index()] & 63]);
    out[thread_index()] = most;
}

// It stores one sum for each block, and needs a float of dynamic shared memory for each thread.
extern "C" __global__ void block_sums(float *sums, const float *in) {
    extern __shared__ float partial[];
    partial[threadIdx.x] = in[thread_index()];
    for (int half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}

// Each block sums up its own piece, so the results depend on the block size.
extern "C" __global__ void block_scan(float *a) {
    extern __shared__ float sums[];
    float sum = a[thread_index()];
    for (int step = 1; step < blockDim.x; step *= 2) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        sum += threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
        __syncthreads();
    }
    a[thread_index()] = sum;
}

// Each thread meets all n values, which its block loads piece by piece into dynamic shared memory.
extern "C" __global__ void all_pairs(float *out, const float *in, int n) {
    extern __shared__ float piece[];
    float own = thread_index(), sum = 0;
    for (int start = 0; start < n; start += blockDim.x) {
        piece[threadIdx.x] = in[start + threadIdx.x];
        __syncthreads();
        for (int i = 0; i < blockDim.x; i++)
            sum += __cosf(own * piece[i]) * __sinf(own + piece[i]);
        __syncthreads();
    }
    out[thread_index()] = sum;
}

// Later blocks have more to do.
extern "C" __global__ void triangle(float *out) {
    float x = threadIdx.x;
    for (int i = 0; i < 16 * blockIdx.x; i++)
        x = x * 0.5f + 1;
    out[thread_index()] = x;
}

// Its block size is written into it, so no other will do.
extern "C" __global__ void fixed_block(float *a) {
    a[blockIdx.x * 32 + threadIdx.x] += 1;
}
