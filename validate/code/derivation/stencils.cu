// Stencils and convolutions.

__global__ void fir(float *out, const float *in, const float *taps, int count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += taps[k] * in[i + k];
    out[i] = sum;
}

__constant__ float weights[64] = {0.25f, 0.5f, 0.25f, 0.125f};

__global__ void fir_staged(float *out, const float *in, int count) {
    extern __shared__ float window[];
    int first = blockIdx.x * blockDim.x;
    for (int i = threadIdx.x; i < blockDim.x + count; i += blockDim.x)
        window[i] = in[first + i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += weights[k] * window[threadIdx.x + k];
    out[first + threadIdx.x] = sum;
}

__global__ void relax_nine(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    const float *p = in + y * n + x;
    out[y * n + x] =
        0.2f * (p[-1] + p[1] + p[-n] + p[n]) + 0.05f * (p[-n - 1] + p[-n + 1] + p[n - 1] + p[n + 1]);
}

__global__ void convolve(float *out, const float *__restrict__ in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++)
            sum += weights[5 * j + i] * in[min(max(y + j - 2, 0), n - 1) * n + min(max(x + i - 2, 0), n - 1)];
    out[y * n + x] = sum;
}

__global__ void convolve_staged(float *out, const float *in, int n) {
    extern __shared__ float tile[];
    int pitch = blockDim.x + 4, left = blockIdx.x * blockDim.x, top = blockIdx.y * blockDim.y;
    for (int j = threadIdx.y; j < blockDim.y + 4; j += blockDim.y)
        for (int i = threadIdx.x; i < pitch; i += blockDim.x)
            tile[j * pitch + i] = in[min(max(top + j - 2, 0), n - 1) * n + min(max(left + i - 2, 0), n - 1)];
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++)
            sum += weights[5 * j + i] * tile[(threadIdx.y + j) * pitch + threadIdx.x + i];
    out[(top + threadIdx.y) * n + left + threadIdx.x] = sum;
}

__global__ void laplace(double *out, const double *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (min(x, min(y, z)) < 1 || max(x, max(y, z)) >= n - 1)
        return;
    int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

// Each thread walks along z, and keeps three planes in registers.
__global__ void laplace_marching(double *__restrict__ out, const double *__restrict__ in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (min(x, y) < 1 || max(x, y) >= n - 1)
        return;
    int i = (n + y) * n + x;
    double below = in[i - n * n], here = in[i];
    for (int z = 1; z < n - 1; z++, i += n * n) {
        double above = in[i + n * n];
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above - 6 * here;
        below = here;
        here = above;
    }
}
