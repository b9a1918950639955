// Kernels that are bound by memory.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void adam(float *weights, float *mean, float *variance, const float *gradient, float rate, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float g = gradient[i];
        float m = mean[i] = 0.9f * mean[i] + 0.1f * g, v = variance[i] = 0.99f * variance[i] + 0.01f * g * g;
        weights[i] -= rate * m * rsqrtf(v + 1e-8f);
    }
}

__global__ void brighten(unsigned char *out, const unsigned char *in, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = min(in[i] + amount, 255);
}

__global__ void brighten_packed(uint4 *out, const uint4 *in, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned four = amount * 0x01010101u;
    uint4 v = in[i];
    out[i] = {__vaddus4(v.x, four), __vaddus4(v.y, four), __vaddus4(v.z, four), __vaddus4(v.w, four)};
}

__global__ void dequantize(half *out, const signed char *in, const float *scales) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float2half(in[i] * scales[i / 128]);
}

__global__ void gated_gelu(__nv_bfloat162 *out, const __nv_bfloat162 *in, const __nv_bfloat162 *gate) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float2 x = __bfloat1622float2(in[i]);
    x.x *= 0.5f + 0.5f * erff(0.70710678f * x.x);
    x.y *= 0.5f + 0.5f * erff(0.70710678f * x.y);
    out[i] = __hmul2(__float22bfloat162_rn(x), gate[i]);
}

__global__ void interleave_by_frame(float *out, const float *planes, int channels, int frames) {
    int frame = blockIdx.x * blockDim.x + threadIdx.x;
    for (int channel = 0; channel < channels; channel++)
        out[frame * channels + channel] = planes[channel * frames + frame];
}

__global__ void interleave_by_sample(float *out, const float *planes, int channels, int frames) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = planes[i % channels * frames + i / channels];
}

struct Vertex {
    float3 position, normal;
    float2 texture;
};

__global__ void rotate_vertices(Vertex *out, const Vertex *in, float cosine, float sine) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Vertex v = in[i];
    v.position = {cosine * v.position.x - sine * v.position.y, sine * v.position.x + cosine * v.position.y,
                  v.position.z};
    out[i] = v;
}

__global__ void interpolate(float *out, const float *curve, const float *positions) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, knot = (int)positions[i];
    out[i] = curve[knot] + (positions[i] - knot) * (curve[knot + 1] - curve[knot]);
}

__global__ void lower_bound(int *out, const int *sorted, const int *queries, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < queries[i])
            low = middle + 1;
        else
            high = middle;
    }
    out[i] = low;
}

__global__ void reverse_bits(float2 *out, const float2 *in, int bits, int scatters) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = __brev(i) >> (32 - bits);
    out[scatters ? j : i] = in[scatters ? i : j];
}

__global__ void mark_visited(unsigned char *visited, const int *nodes) {
    visited[nodes[blockIdx.x * blockDim.x + threadIdx.x]] = 1;
}

__global__ void channels_last(half *out, const half *in, int channels, int pixels) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x, channel = blockIdx.y * blockDim.y + threadIdx.y;
    out[(blockIdx.z * pixels + pixel) * channels + channel] =
        in[(blockIdx.z * channels + channel) * pixels + pixel];
}

template <int PAD> __global__ void channels_last_staged(half *out, const half *in, int channels, int pixels) {
    __shared__ half tile[64][64 + PAD];
    int image = blockIdx.z * channels * pixels;
    for (int c = threadIdx.y; c < 64; c += blockDim.y)
        tile[c][threadIdx.x] = in[image + (blockIdx.y * 64 + c) * pixels + blockIdx.x * 64 + threadIdx.x];
    __syncthreads();
    for (int p = threadIdx.y; p < 64; p += blockDim.y)
        out[image + (blockIdx.x * 64 + p) * channels + blockIdx.y * 64 + threadIdx.x] = tile[threadIdx.x][p];
}

void *instances[] = {(void *)channels_last_staged<0>, (void *)channels_last_staged<2>};
