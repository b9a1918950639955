// Reductions, scans, atomics and normalisation.

__global__ void column_means(float *means, const float *table, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int row = blockIdx.y; row < rows; row += gridDim.y)
        sum += table[row * columns + column];
    atomicAdd(&means[column], sum / rows);
}

__global__ void arg_max(int *winners, const float *scores, int width) {
    __shared__ float best[1024];
    __shared__ int where[1024];
    int t = threadIdx.x, own_place = 0;
    float own = -1e30f;
    for (int i = t; i < width; i += blockDim.x)
        if (scores[blockIdx.x * width + i] > own) {
            own = scores[blockIdx.x * width + i];
            own_place = i;
        }
    best[t] = own;
    where[t] = own_place;
    for (int half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (t < half && best[t + half] > best[t]) {
            best[t] = best[t + half];
            where[t] = where[t + half];
        }
    }
    if (t == 0)
        winners[blockIdx.x] = where[0];
}

template <int PAD> __global__ void exclusive_scan(float *out, const float *in) {
    extern __shared__ float tree[];
    auto at = [](int i) { return i + PAD * (i / 32); };
    int t = threadIdx.x, n = 2 * blockDim.x, first = blockIdx.x * n;
    for (int i = t; i < n; i += blockDim.x)
        tree[at(i)] = i < n - 1 ? in[first + i] : 0;
    for (int step = 1; step < n / 2; step *= 2) {
        __syncthreads();
        int i = 2 * step * (t + 1) - 1;
        if (i < n - 1)
            tree[at(i)] += tree[at(i - step)];
    }
    for (int step = n / 2; step; step /= 2) {
        __syncthreads();
        int i = 2 * step * (t + 1) - 1;
        if (i < n) {
            float left = tree[at(i - step)];
            tree[at(i - step)] = tree[at(i)];
            tree[at(i)] += left;
        }
    }
    __syncthreads();
    for (int i = t; i < n; i += blockDim.x)
        out[first + i] = tree[at(i)];
}

__global__ void count_letters(unsigned *counts, const unsigned char *text, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[text[i]], 1);
}

__global__ void count_letters_staged(unsigned *counts, const unsigned char *text, int n) {
    __shared__ unsigned own[128];
    if (threadIdx.x < 128)
        own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[text[i]], 1);
    __syncthreads();
    if (threadIdx.x < 128 && own[threadIdx.x])
        atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void deposit_charge(double *mesh, const float *positions) {
    float position = positions[blockIdx.x * blockDim.x + threadIdx.x];
    int cell = (int)position;
    atomicAdd(&mesh[cell], 1.0 - (position - cell));
    atomicAdd(&mesh[cell + 1], (double)(position - cell));
}

__global__ void count_inside(unsigned long long *count, const float2 *points, int by_block) {
    float2 p = points[blockIdx.x * blockDim.x + threadIdx.x];
    bool inside = p.x * p.x + p.y * p.y < 1;
    int found = by_block ? __syncthreads_count(inside) : __popc(__ballot_sync(~0u, inside));
    if ((by_block ? threadIdx.x : threadIdx.x % 32) == 0)
        atomicAdd(count, (unsigned long long)found);
}

__global__ void rms_norm(float4 *out, const float4 *in, int vectors) {
    __shared__ float total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    float sum = 0;
    for (int i = threadIdx.x; i < vectors; i += blockDim.x) {
        float4 v = in[blockIdx.x * vectors + i];
        sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&total, sum);
    __syncthreads();
    float scale = rsqrtf(total / (4 * vectors) + 1e-6f);
    for (int i = threadIdx.x; i < vectors; i += blockDim.x) {
        float4 v = in[blockIdx.x * vectors + i];
        out[blockIdx.x * vectors + i] = {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
    }
}

// One thread on each row.
__global__ void log_softmax(float *out, const float *in, int classes) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * classes;
    float most = in[first], sum = 0;
    for (int i = 1; i < classes; i++)
        most = fmaxf(most, in[first + i]);
    for (int i = 0; i < classes; i++)
        sum += expf(in[first + i] - most);
    for (int i = 0; i < classes; i++)
        out[first + i] = in[first + i] - most - logf(sum);
}

void *instances[] = {(void *)exclusive_scan<0>, (void *)exclusive_scan<1>};
