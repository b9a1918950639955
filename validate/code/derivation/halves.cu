// 16-bit types and tensor cores. In the products, `b` is stored transposed.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void swish_pairs(half2 *out, const half2 *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * h2rcp(__float2half2_rn(1) + h2exp(__hneg2(in[i])));
}

__global__ void blend(__nv_bfloat16 *out, const __nv_bfloat16 *a, const __nv_bfloat16 *b, float share) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float2bfloat16(share * __bfloat162float(a[i]) + (1 - share) * __bfloat162float(b[i]));
}

// Each warp has EACH x EACH fragments, and loads them straight from global memory.
template <int EACH> __global__ void product_fragments(float *c, const half *a, const half *b, int n) {
    int column = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16 * EACH;
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16 * EACH;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left[EACH];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right[EACH];
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[EACH * EACH];
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++)
        wmma::fill_fragment(sums[i], 0);
    for (int k = 0; k < n; k += 16) {
#pragma unroll
        for (int i = 0; i < EACH; i++) {
            wmma::load_matrix_sync(left[i], a + (row + 16 * i) * n + k, n);
            wmma::load_matrix_sync(right[i], b + (column + 16 * i) * n + k, n);
        }
#pragma unroll
        for (int i = 0; i < EACH * EACH; i++)
            wmma::mma_sync(sums[i], left[i / EACH], right[i % EACH], sums[i]);
    }
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++)
        wmma::store_matrix_sync(c + (row + i / EACH * 16) * n + column + i % EACH * 16, sums[i], n,
                                wmma::mem_row_major);
}

__device__ void copy_async(half *to, const half *from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)),
                 "l"(from));
}

__device__ void load_matrices(unsigned (&words)[4], const half *row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"((unsigned)__cvta_generic_to_shared(row)));
}

__device__ void multiply(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Tiles of 128 x 128 x 32 in three stages, for 8 warps. A PITCH of 32 has bank conflicts, and 40 has none.
template <int PITCH>
__global__ void __launch_bounds__(256) product_pipelined(float *c, const half *a, const half *b, int n) {
    extern __shared__ half stages[];
    int lane = threadIdx.x % 32, top = threadIdx.x / 128 * 64, left = threadIdx.x / 32 % 4 * 32;
    auto fetch = [&](int step) {
        half *stage = stages + step % 3 * 256 * PITCH;
        int k = threadIdx.x % 4 * 8;
        if (step * 32 < n)
            for (int half_tile = 0; half_tile < 2; half_tile++) {
                int row = 64 * half_tile + threadIdx.x / 4;
                copy_async(stage + row * PITCH + k, a + (blockIdx.y * 128 + row) * n + step * 32 + k);
                copy_async(stage + (128 + row) * PITCH + k, b + (blockIdx.x * 128 + row) * n + step * 32 + k);
            }
        asm volatile("cp.async.commit_group;");
    };
    float sums[4][4][4] = {};
    fetch(0);
    fetch(1);
    for (int step = 0; step < n / 32; step++) {
        asm volatile("cp.async.wait_group 1;");
        __syncthreads();
        fetch(step + 2);
        const half *stage = stages + step % 3 * 256 * PITCH + lane % 16 * PITCH + lane / 16 * 8;
#pragma unroll
        for (int k = 0; k < 32; k += 16) {
            unsigned rows[4][4], columns[2][4];
            for (int i = 0; i < 4; i++)
                load_matrices(rows[i], stage + (top + 16 * i) * PITCH + k);
            for (int j = 0; j < 2; j++)
                load_matrices(columns[j], stage + (128 + left + 16 * j) * PITCH + k);
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    multiply(sums[i][j], rows[i], columns[j / 2][j % 2], columns[j / 2][j % 2 + 2]);
        }
    }
    c += (blockIdx.y * 128 + top + lane / 4) * n + blockIdx.x * 128 + left + lane % 4 * 2;
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            *(float2 *)(c + 8 * i * n + 8 * j) = {sums[i / 2][j][i % 2 * 2], sums[i / 2][j][i % 2 * 2 + 1]};
}

void *instances[] = {(void *)product_fragments<1>, (void *)product_fragments<4>,
                     (void *)product_pipelined<32>, (void *)product_pipelined<40>};
