// Dense and sparse products.
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

// The squared distances between all rows of `a` and all rows of `b`.
__global__ void distances(float *out, const float *a, const float *b, int n, int depth) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < depth; k++) {
        float difference = a[i * depth + k] - b[j * depth + k];
        sum += difference * difference;
    }
    out[i * n + j] = sum;
}

// Blocks of 32 x (32 / EACH) threads, each with a column of EACH results.
template <int EACH, int PAD>
__global__ void distances_staged(float *out, const float *a, const float *b, int n, int depth) {
    __shared__ float rows[32][32], others[32][32 + PAD];
    float sums[EACH] = {};
    for (int first = 0; first < depth; first += 32) {
        for (int e = 0; e < EACH; e++) {
            int row = threadIdx.y * EACH + e;
            rows[row][threadIdx.x] = a[(blockIdx.y * 32 + row) * depth + first + threadIdx.x];
            others[row][threadIdx.x] = b[(blockIdx.x * 32 + row) * depth + first + threadIdx.x];
        }
        __syncthreads();
        for (int k = 0; k < 32; k++)
            for (int e = 0; e < EACH; e++) {
                float difference = rows[threadIdx.y * EACH + e][k] - others[threadIdx.x][k];
                sums[e] += difference * difference;
            }
        __syncthreads();
    }
    for (int e = 0; e < EACH; e++)
        out[(blockIdx.y * 32 + threadIdx.y * EACH + e) * n + blockIdx.x * 32 + threadIdx.x] = sums[e];
}

// y = A x, with four bits for each weight and a warp on each row.
__global__ void gemv_nibbles(float *y, const unsigned *weights, const float *x, int words) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = threadIdx.x; k < words; k += 32) {
        unsigned word = weights[row * words + k];
        for (int i = 0; i < 8; i++)
            sum += ((int)(word >> 4 * i & 15) - 8) * x[8 * k + i];
    }
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x == 0)
        y[row] = sum;
}

// Four warps on a tile of 64 x 64, with two buffers.
template <int PAD>
__global__ void linear_layer(float *c, const __nv_bfloat16 *a, const __nv_bfloat16 *b, int n, int depth) {
    __shared__ __align__(32) __nv_bfloat16 left[2][64][32 + PAD], right[2][32][64 + PAD];
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
    int top = threadIdx.x / 64 * 32, side = threadIdx.x / 32 % 2 * 32;
    for (int i = 0; i < 4; i++)
        wmma::fill_fragment(sums[i], 0);
    for (int step = 0; step <= depth / 32; step++) {
        if (step < depth / 32)
            for (int i = threadIdx.x; i < 256; i += 128) {
                __pipeline_memcpy_async(&left[step % 2][i / 4][i % 4 * 8],
                                        a + (blockIdx.y * 64 + i / 4) * depth + step * 32 + i % 4 * 8, 16);
                __pipeline_memcpy_async(&right[step % 2][i / 8][i % 8 * 8],
                                        b + (step * 32 + i / 8) * n + blockIdx.x * 64 + i % 8 * 8, 16);
            }
        __pipeline_commit();
        if (step > 0)
#pragma unroll
            for (int k = 0; k < 32; k += 16) {
                wmma::fragment<wmma::matrix_a, 16, 16, 16, __nv_bfloat16, wmma::row_major> rows[2];
                wmma::fragment<wmma::matrix_b, 16, 16, 16, __nv_bfloat16, wmma::row_major> columns[2];
                for (int i = 0; i < 2; i++) {
                    wmma::load_matrix_sync(rows[i], &left[1 - step % 2][top + 16 * i][k], 32 + PAD);
                    wmma::load_matrix_sync(columns[i], &right[1 - step % 2][k][side + 16 * i], 64 + PAD);
                }
                for (int i = 0; i < 4; i++)
                    wmma::mma_sync(sums[i], rows[i / 2], columns[i % 2], sums[i]);
            }
        __pipeline_wait_prior(0);
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        wmma::store_matrix_sync(c + (blockIdx.y * 64 + top + i / 2 * 16) * n + blockIdx.x * 64 + side +
                                    i % 2 * 16,
                                sums[i], n, wmma::mem_row_major);
}

// Each warp scores 16 queries against all keys, 16 features deep, and keeps their sums of exponentials.
__global__ void score_keys(float *out, const uint4 *queries, const uint4 *keys, int key_count) {
    __shared__ uint4 stage[256][3];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    uint4 q = queries[i];
    float total = 0;
    for (int first = 0; first < key_count; first += 256) {
        __syncthreads();
        for (int k = threadIdx.x; k < 512; k += blockDim.x)
            stage[k / 2][k % 2] = keys[2 * first + k];
        __syncthreads();
#pragma unroll 4
        for (int key = 0; key < 256; key += 8) {
            unsigned low, high;
            float s[4] = {};
            asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                         : "=r"(low), "=r"(high)
                         : "r"((unsigned)__cvta_generic_to_shared(&stage[key + lane % 8][lane / 8 % 2])));
            asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
                "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3])
                : "r"(q.x), "r"(q.y), "r"(q.z), "r"(q.w), "r"(low), "r"(high));
            total += __expf(s[0]) + __expf(s[1]) + __expf(s[2]) + __expf(s[3]);
        }
    }
    out[i] = total;
}

// A sparse matrix times a dense one: each node adds up the features of its neighbours.
__global__ void gather_neighbours(float *out, const float *features, const int *neighbours,
                                  const int *degrees, int most, int width) {
    int node = blockIdx.x * blockDim.y + threadIdx.y;
    for (int f = threadIdx.x; f < width; f += blockDim.x) {
        float sum = 0;
        for (int k = 0; k < degrees[node]; k++)
            sum += features[neighbours[node * most + k] * width + f];
        out[node * width + f] = sum;
    }
}

// A lower triangular matrix times a vector, with a block on each row.
__global__ void triangular_product(double *y, const double *matrix, const double *x, int n) {
    double sum = 0;
    for (int k = threadIdx.x; k <= blockIdx.x; k += blockDim.x)
        sum += matrix[blockIdx.x * n + k] * x[k];
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&y[blockIdx.x], sum);
}

void *instances[] = {(void *)distances_staged<1, 0>, (void *)distances_staged<1, 1>,
                     (void *)distances_staged<8, 1>, (void *)linear_layer<0>, (void *)linear_layer<8>};
