// The tensor cores. Small whole numbers make the products exact.
#include <cuda_bf16.h>
#include <mma.h>

#include "inputs.cuh"

using namespace nvcuda;

enum Format {
    F16,
    BF16,
    TF32,
    F32,
    F64,
    E4M3,
    E5M2,
    BITS
};

// A register of whole numbers from -3 to 4, or of any bits.
__device__ __noinline__ u64 operand(Format format, int stream) {
    u64 random = random_bits(stream);
    float low = (int)(random & 7) - 3, high = (int)(random >> 8 & 7) - 3;
    unsigned packed;
    if (format == F16 || format == BF16) {
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(low), "f"(high));
        return format == F16 ? packed : __float_as_uint(low) >> 16 | __float_as_uint(high);
    }
    if (format == E4M3 || format == E5M2) // 2 or 3, of either sign
        return (random & (format == E4M3 ? 0x84848484 : 0x82828282)) | 0x40404040;
    return format == F64    ? __double_as_longlong(signed_share(stream))
           : format == BITS ? random >> 32
                            : __float_as_uint(low);
}

#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define B1 "{%8}"
#define B2 "{%8, %9}"
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"

#define PRODUCT(T, constraint, form, inputs, sums, D, A, B)                                                  \
    {                                                                                                        \
        T d[4], in[6];                                                                                       \
        for (int i = 0; i < 4; i++)                                                                          \
            d[i] = operand(sums, i);                                                                         \
        for (int i = 0; i < 6; i++)                                                                          \
            in[i] = operand(inputs, 4 + i);                                                                  \
        asm volatile("mma.sync.aligned." form " " D ", " A ", " B ", " D ";"                                 \
                     : "+" constraint(d[0]), "+" constraint(d[1]), "+" constraint(d[2]),                     \
                       "+" constraint(d[3])                                                                  \
                     : constraint(in[0]), constraint(in[1]), constraint(in[2]), constraint(in[3]),           \
                       constraint(in[4]), constraint(in[5]));                                                \
        put_digest(rows, d[0], d[1], d[2], d[3]);                                                            \
    }
#define MMA(...) PRODUCT(unsigned, "r", __VA_ARGS__)

__device__ void put_digest(Rows &rows, u64 a, u64 b, u64 c, u64 d) {
    rows.put(a + b * 0x100000001ULL + c * 0x1000001ULL + d * 0x10003ULL);
}

KERNEL(products) {
    Rows rows(out);
    MMA("m16n8k8.row.col.f32.f16.f16.f32", F16, F32, D4, A2, B1)
    MMA("m16n8k16.row.col.f32.f16.f16.f32", F16, F32, D4, A4, B2)
    MMA("m16n8k16.row.col.f16.f16.f16.f16", F16, F16, D2, A4, B2)
    MMA("m16n8k16.row.col.f32.bf16.bf16.f32", BF16, F32, D4, A4, B2)
    MMA("m16n8k4.row.col.f32.tf32.tf32.f32", TF32, F32, D4, A2, B1)
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32", TF32, F32, D4, A4, B2)
    MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", E4M3, F32, D4, A4, B2)
    MMA("m16n8k32.row.col.f32.e5m2.e5m2.f32", E5M2, F32, D4, A4, B2)
    MMA("m8n8k16.row.col.s32.s8.u8.s32", BITS, BITS, D2, A1, B1)
    MMA("m16n8k32.row.col.satfinite.s32.s8.s8.s32", BITS, BITS, D4, A4, B2)
    MMA("m16n8k64.row.col.s32.s4.u4.s32", BITS, BITS, D4, A4, B2)
    MMA("m16n8k256.row.col.s32.b1.b1.s32.and.popc", BITS, BITS, D4, A4, B2)
    MMA("m8n8k4.row.col.f16.f16.f16.f16", F16, F16, D4, A2, B2)
    MMA("m8n8k4.col.row.f16.f16.f16.f16", F16, F16, D4, A2, B2)
    PRODUCT(u64, "l", "m8n8k4.row.col.f64.f64.f64.f64", F64, F64, D2, A1, B1)
    PRODUCT(u64, "l", "m16n8k8.row.col.f64.f64.f64.f64", F64, F64, D4, A4, B2)
    unsigned d[8] = {};
    asm volatile("mma.sync.aligned.m8n8k4.row.row.f32.f16.f16.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, "
                 "%9}, {%9, %8}, "
                 "{%0, %1, %2, %3, %4, %5, %6, %7};"
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]),
                   "+r"(d[7])
                 : "r"((unsigned)operand(F16, 1)), "r"((unsigned)operand(F16, 2)));
    put_digest(rows, d[0], d[1], d[2], d[3]);
    put_digest(rows, d[4], d[5], d[6], d[7]);
}

KERNEL(close_products) {
    Rows rows(out);
    unsigned in[6];
    float d[4] = {};
    for (int i = 0; i < 6; i++)
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(in[i]) : "f"(signed_share(i)), "f"(signed_share(i + 6)));
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 " D4 ", " A4 ", " B2 ", " D4 ";"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(in[0]), "r"(in[1]), "r"(in[2]), "r"(in[3]), "r"(in[4]), "r"(in[5]));
    rows.put_close(d[0]);
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 " D4 ", " A4 ", " B2 ", " D4 ";"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(in[0]), "r"(in[1]), "r"(in[2]), "r"(in[3]), "r"(in[4]), "r"(in[5]));
    rows.put_close(d[3]);
}

#define LOAD_MATRICES(form, registers)                                                                       \
    asm volatile("ldmatrix.sync.aligned.m8n8." form ".shared.b16 " registers ", [%4];"                       \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                            \
                 : "r"(row)                                                                                  \
                 : "memory");                                                                                \
    put_digest(rows, d[0], d[1], d[2], d[3])
#define STORE_MATRICES(form, registers)                                                                      \
    __syncthreads();                                                                                         \
    asm volatile("stmatrix.sync.aligned.m8n8." form ".shared.b16 [%4], " registers ";" ::"r"(d[3]),          \
                 "r"(d[2]), "r"(d[1]), "r"(d[0]), "r"(row)                                                   \
                 : "memory");                                                                                \
    __syncthreads();                                                                                         \
    put_digest(rows, tile[t].x, tile[t].y, tile[t].z, tile[t].w)

KERNEL(matrix_moves) {
    __shared__ uint4 tile[ROW_THREADS];
    Rows rows(out);
    unsigned t = threadIdx.x, d[4] = {}, row = __cvta_generic_to_shared(tile + t * 7 % ROW_THREADS);
    tile[t] = make_uint4(random_bits(1), random_bits(2), random_bits(3), random_bits(4));
    __syncthreads();
    LOAD_MATRICES("x1", "{%0}");
    LOAD_MATRICES("x2.trans", D2);
    LOAD_MATRICES("x4", D4);
    LOAD_MATRICES("x4.trans", D4);
    STORE_MATRICES("x2", D2);
    STORE_MATRICES("x4.trans", D4);
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(d[0]));
    rows.put(d[0]);
}

// Warp 0 multiplies. Its fragments are put out as well as the product, since kernels do rely on their layout.
template <int M, int N, int K, typename Input, typename Stored, typename Sum, typename LayoutA,
          typename LayoutB>
__device__ void check_fragments(Rows &rows, void *memory, wmma::layout_t layout) {
    Stored *inputs = (Stored *)memory;
    Sum *sums = (Sum *)(inputs + 2048);
    __syncthreads();
#pragma unroll 1
    for (int i = threadIdx.x; i < 2048; i += ROW_THREADS)
        inputs[i] = (float)((int)(random_bits(1, i) % 8) - 3), sums[i / 2] = (float)(i / 2 % 13);
    __syncthreads();
    u64 digest = 0;
    if (threadIdx.x < 32) {
        wmma::fragment<wmma::matrix_a, M, N, K, Input, LayoutA> a;
        wmma::fragment<wmma::matrix_b, M, N, K, Input, LayoutB> b;
        wmma::fragment<wmma::accumulator, M, N, K, Sum> c;
        wmma::load_matrix_sync(a, inputs, 32);
        wmma::load_matrix_sync(b, inputs + 1024, 32);
        wmma::load_matrix_sync(c, sums, 32, layout);
        wmma::mma_sync(c, a, b, c);
        wmma::store_matrix_sync(sums, c, 32, layout);
        for (int i = 0; i < c.num_elements; i++)
            digest = digest * 31 + (int)(float)c.x[i];
    }
    __syncthreads();
    rows.put(digest);
    digest = 0;
#pragma unroll 1
    for (int i = threadIdx.x; i < 1024; i += ROW_THREADS)
        digest = digest * 1021 + (int)(float)sums[i];
    rows.put(digest);
}

KERNEL(fragments) {
    using wmma::col_major, wmma::row_major, wmma::mem_col_major, wmma::mem_row_major;
    extern __shared__ __align__(32) char shared[];
    Rows rows(out);
    u64 *global = out + (MOST_ROWS - 16) * ROW_THREADS;
    check_fragments<16, 16, 16, half, half, float, row_major, col_major>(rows, global, mem_row_major);
    check_fragments<16, 16, 16, half, half, half, col_major, row_major>(rows, shared, mem_col_major);
    check_fragments<32, 8, 16, nv_bfloat16, nv_bfloat16, float, row_major, row_major>(rows, shared,
                                                                                      mem_col_major);
    check_fragments<8, 32, 16, half, half, float, col_major, col_major>(rows, global, mem_row_major);
    check_fragments<16, 16, 16, signed char, signed char, int, col_major, col_major>(rows, shared,
                                                                                     mem_row_major);
    check_fragments<16, 16, 8, wmma::precision::tf32, float, float, row_major, row_major>(rows, global,
                                                                                          mem_row_major);
    check_fragments<8, 8, 4, double, double, double, row_major, col_major>(rows, global, mem_col_major);
}
