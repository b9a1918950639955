// Divergence, local memory, calls and blocks of unequal length.

__global__ void shade(float *out, const int *materials, int bounces) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float light = 1e-6f * i;
    if (materials[i] == 0)
        for (int k = 0; k < bounces; k++)
            light = light * 0.9f + 0.05f;
    else if (materials[i] == 1)
        for (int k = 0; k < bounces; k++)
            light = __sinf(light) + 0.3f;
    else
        for (int k = 0; k < bounces; k++)
            light = fminf(light * light + 0.1f, 0.8f) - 0.01f * k;
    out[i] = light;
}

__global__ void collatz(int *steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
    for (unsigned long long x = i + 1; x != 1; count++)
        x = x % 2 ? 3 * x + 1 : x / 2;
    steps[i] = count;
}

template <int BINS> __global__ void commonest(int *out, const int *samples, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, seen[BINS] = {}, most = 0;
    for (int k = 0; k < count; k++)
        most = max(most, ++seen[samples[k * gridDim.x * blockDim.x + i] & (BINS - 1)]);
    out[i] = most;
}

// Its 56 values do not fit the registers that 8 blocks per SM leave it.
template <int BLOCKS> __global__ void __launch_bounds__(256, BLOCKS) springs(float *out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x[56], sum = 0;
#pragma unroll
    for (int k = 0; k < 56; k++)
        x[k] = 1e-6f * i + k;
#pragma unroll 1
    for (int step = 0; step < steps; step++)
#pragma unroll
        for (int k = 0; k < 56; k++)
            x[k] += 0.01f * (x[(k + 1) % 56] - x[(k + 23) % 56]);
#pragma unroll
    for (int k = 0; k < 56; k++)
        sum += x[k];
    out[i] = sum;
}

__device__ __noinline__ float slope(float t, float y) {
    return t / (1 + y * y) - y;
}

__global__ void runge_kutta(float *out, float h, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float y = 1e-6f * i, t = 1;
    for (int step = 0; step < steps; step++, t += h)
        y += h * slope(t + h / 2, y + h / 2 * slope(t, y));
    out[i] = y;
}

__global__ void rank_among_earlier(int *ranks, const float *scores, int reversed) {
    int i = (reversed ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * blockDim.x + threadIdx.x, rank = 0;
    for (int j = 0; j < i; j++)
        rank += scores[j] > scores[i];
    ranks[i] = rank;
}

__device__ int escape_time(int column, int row, int n, int limit) {
    float x = 3.2f * column / n - 1.6f, y = 3.2f * row / n - 1.6f;
    int count = 0;
    for (; count < limit && x * x + y * y < 4; count++) {
        float next = x * x - y * y - 0.123f;
        y = 2 * x * y + 0.745f;
        x = next;
    }
    return count;
}

__global__ void julia(int *out, int n, int limit) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * n + x] = escape_time(x, y, n, limit);
}

__global__ void julia_persistent(int *out, int *next_tile, int n, int limit) {
    __shared__ int tile;
    int across = n / blockDim.x, tiles = across * (n / blockDim.y);
    for (;;) {
        if (threadIdx.x == 0 && threadIdx.y == 0)
            tile = atomicAdd(next_tile, 1);
        __syncthreads();
        if (tile >= tiles)
            return;
        int x = tile % across * blockDim.x + threadIdx.x, y = tile / across * blockDim.y + threadIdx.y;
        out[y * n + x] = escape_time(x, y, n, limit);
        __syncthreads();
    }
}

__device__ unsigned next_piece;

// Each warp draws its own pieces.
__global__ void square_persistent(float *out, const float *in, unsigned pieces, int piece_size) {
    for (;;) {
        unsigned piece = 0;
        if (threadIdx.x % 32 == 0)
            piece = atomicAdd(&next_piece, 1);
        piece = __shfl_sync(~0u, piece, 0);
        if (piece >= pieces)
            return;
        for (int i = threadIdx.x % 32; i < piece_size; i += 32)
            out[piece * piece_size + i] = in[piece * piece_size + i] * in[piece * piece_size + i];
    }
}

void *instances[] = {(void *)commonest<16>, (void *)commonest<128>, (void *)springs<2>, (void *)springs<8>};
