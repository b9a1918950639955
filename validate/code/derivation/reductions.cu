// Reductions, scans, atomics and normalisation.

__device__ float warp_sum(float value) {
    for (int distance = 16; distance; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__device__ float block_sum(float value) {
    __shared__ float sums[32];
    value = warp_sum(value);
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0);
}

template <bool STRIDED> __global__ void dot_tree(float *partial, const float *a, const float *b) {
    extern __shared__ float terms[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    terms[t] = a[i] * b[i];
    for (int step = 1, active = blockDim.x / 2; active; step *= 2, active /= 2) {
        __syncthreads();
        if (t < active && STRIDED)
            terms[2 * step * t] += terms[2 * step * t + step];
        else if (t < active)
            terms[t] += terms[t + active];
    }
    if (t == 0)
        partial[blockIdx.x] = terms[0];
}

__global__ void dot_warps(float *total, const float *a, const float *b, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

__global__ void sum_atomically(float *total, const float *in) {
    atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void scan_doubling(int *out, const int *in) {
    extern __shared__ int sums[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = in[i];
    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        __syncthreads();
        int before = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += before;
    }
    out[i] = sums[t];
}

__device__ int warp_scan(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int before = __shfl_up_sync(~0u, value, distance);
        if (threadIdx.x % 32 >= distance)
            value += before;
    }
    return value;
}

__global__ void scan_warps(int *out, const int *in) {
    __shared__ int totals[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32;
    int value = warp_scan(in[i]);
    if (threadIdx.x % 32 == 31)
        totals[warp] = value;
    __syncthreads();
    if (warp == 0)
        totals[threadIdx.x] = warp_scan(threadIdx.x < blockDim.x / 32 ? totals[threadIdx.x] : 0);
    __syncthreads();
    out[i] = value + (warp ? totals[warp - 1] : 0);
}

template <typename T> __global__ void add_by_key(T *sums, const int *keys, const T *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&sums[keys[i]], values[i]);
}

template <typename T>
__global__ void add_by_key_staged(T *sums, const int *keys, const T *values, int n, int bins) {
    extern __shared__ char space[];
    T *own = (T *)space;
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[keys[i]], values[i]);
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        atomicAdd(&sums[bin], own[bin]);
}

__global__ void keep_above(float *out, int *count, const float *in, float least) {
    float value = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (value > least)
        out[atomicAdd(count, 1)] = value;
}

__global__ void softmax_online(float *out, const float *in, int width) {
    size_t row = (size_t)(blockIdx.x * blockDim.y + threadIdx.y) * width;
    float most = -1e30f, sum = 0;
    for (int i = threadIdx.x; i < width; i += 32) {
        float x = in[row + i], next = fmaxf(most, x);
        sum = sum * __expf(most - next) + __expf(x - next);
        most = next;
    }
    float all = most;
    for (int distance = 16; distance; distance /= 2)
        all = fmaxf(all, __shfl_xor_sync(~0u, all, distance));
    sum = warp_sum(sum * __expf(most - all));
    for (int i = threadIdx.x; i < width; i += 32)
        out[row + i] = __expf(in[row + i] - all) / sum;
}

__global__ void layer_norm(float *out, const float *in, const float *gain, int width) {
    in += (size_t)blockIdx.x * width;
    out += (size_t)blockIdx.x * width;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        sum += in[i];
    float mean = block_sum(sum) / width;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        squares += (in[i] - mean) * (in[i] - mean);
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[i] = (in[i] - mean) * scale * gain[i];
}

void *instances[] = {(void *)dot_tree<true>,         (void *)dot_tree<false>,
                     (void *)add_by_key<int>,        (void *)add_by_key<float>,
                     (void *)add_by_key_staged<int>, (void *)add_by_key_staged<float>};
