// Stencils and filters.

__global__ void sobel(unsigned char *out, const unsigned char *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    const unsigned char *up = in + (y - 1) * width + x, *here = up + width, *down = here + width;
    int across = up[1] + 2 * here[1] + down[1] - up[-1] - 2 * here[-1] - down[-1];
    int along = down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1];
    out[y * width + x] = min(abs(across) + abs(along), 255);
}

__global__ void median_of_nine(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n - 2 || y >= n - 2)
        return;
    float v[9];
    for (int i = 0; i < 9; i++)
        v[i] = in[(y + i / 3) * n + x + i % 3];
#pragma unroll
    for (int pass = 0; pass < 9; pass++)
#pragma unroll
        for (int i = pass % 2; i < 8; i += 2) {
            float least = fminf(v[i], v[i + 1]);
            v[i + 1] = fmaxf(v[i], v[i + 1]);
            v[i] = least;
        }
    out[y * n + x] = v[4];
}

__constant__ float bell[17] = {0.2f, 0.18f, 0.12f, 0.07f, 0.03f};

__global__ void smooth_columns(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < 17; k++)
        sum += bell[k] * in[(y + k) * n + x];
    out[y * n + x] = sum;
}

__global__ void wave_step(float *next, const float *now, const float *speed, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 2 || y < 2 || z < 2 || x >= n - 2 || y >= n - 2 || z >= n - 2)
        return;
    int i = (z * n + y) * n + x;
    float curvature = -7.5f * now[i];
    for (int d = 1; d <= 2; d++)
        curvature +=
            (d == 1 ? 4.f / 3 : -1.f / 12) * (now[i - d] + now[i + d] + now[i - d * n] + now[i + d * n] +
                                              now[i - d * n * n] + now[i + d * n * n]);
    next[i] = 2 * now[i] - next[i] + speed[i] * curvature;
}

// Several steps in shared memory. The ends of a block's piece stay as they are.
__global__ void diffuse(double *out, const double *in, int steps) {
    extern __shared__ double cells[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    double value = in[i];
    for (int step = 0; step < steps; step++) {
        double *row = cells + step % 2 * blockDim.x;
        row[t] = value;
        __syncthreads();
        if (t > 0 && t < blockDim.x - 1)
            value += 0.25 * (row[t - 1] - 2 * value + row[t + 1]);
    }
    out[i] = value;
}

// A 3 x 3 layer, with one output channel for each z.
__global__ void convolution_layer(float *out, const float *__restrict__ in, const float *__restrict__ filters,
                                  int channels, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int c = 0; c < channels; c++)
        for (int k = 0; k < 9; k++)
            sum += filters[(blockIdx.z * channels + c) * 9 + k] *
                   in[(c * (n + 2) + y + k / 3) * (n + 2) + x + k % 3];
    out[(blockIdx.z * n + y) * n + x] = fmaxf(sum, 0);
}
