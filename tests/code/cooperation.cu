// What threads do together, and with memory. No result depends on the order in which warps run.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "inputs.cuh"

#define ALL 0xffffffffU
// The last rows serve as global memory to work in.
#define SCRATCH(type) ((type *)(out + (MOST_ROWS - 8) * ROW_THREADS))

KERNEL(warp_collectives) {
    Rows rows(out);
    unsigned lane = threadIdx.x % 32, value = random_bits(1), other = random_bits(2) % 40;
    for (int width = 8; width <= 32; width *= 4) {
        rows.put(__shfl_sync(ALL, value, other, width));
        rows.put(__shfl_up_sync(ALL, value, 3, width));
        rows.put(__shfl_down_sync(ALL, value, other % 16, width));
        rows.put(__shfl_xor_sync(ALL, random_bits(3), 13, width));
    }
    unsigned moved, valid;
    asm volatile("{.reg .pred p; shfl.sync.up.b32 %0|p, %2, 5, 0, -1; selp.b32 %1, 1, 0, p;}"
                 : "=r"(moved), "=r"(valid)
                 : "r"(value));
    rows.put((u64)moved << 1 | valid);
    rows.put(__ballot_sync(ALL, value & 1));
    rows.put(__all_sync(ALL, other) | __any_sync(ALL, !other) << 1 | __uni_sync(ALL, threadIdx.x < 100) << 2);
    rows.put(__match_any_sync(ALL, other % 5));
    rows.put(__match_any_sync(ALL, (u64)(other % 3) << 40));
    int alike;
    u64 matched = __match_all_sync(ALL, threadIdx.x / 48, &alike);
    rows.put(matched << 1 | alike);
    rows.put(__reduce_add_sync(ALL, value));
    rows.put(__reduce_min_sync(ALL, (int)value) ^ __reduce_max_sync(ALL, value));
    rows.put(__reduce_and_sync(ALL, value | 0xfff0) + __reduce_or_sync(ALL, other) +
             __reduce_xor_sync(ALL, value));
    rows.put(__reduce_add_sync(lane < 16 ? 0xffffU : 0xffff0000U, other));
    unsigned elected, masks[5];
    asm volatile("{.reg .pred p; elect.sync _|p, -1; selp.b32 %0, 1, 0, p;}" : "=r"(elected));
    rows.put(__popc(__ballot_sync(ALL, elected)));
    asm("mov.b32 %0, %%lanemask_eq; mov.b32 %1, %%lanemask_lt; mov.b32 %2, %%lanemask_le; mov.b32 %3, "
        "%%lanemask_gt; mov.b32 %4, %%lanemask_ge;"
        : "=r"(masks[0]), "=r"(masks[1]), "=r"(masks[2]), "=r"(masks[3]), "=r"(masks[4]));
    rows.put(masks[0] + 3ULL * masks[1] + 5ULL * masks[2] + 7ULL * masks[3] + 11ULL * masks[4]);
    auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
    rows.put(
        __float_as_uint(cooperative_groups::reduce(tile, (float)other, cooperative_groups::plus<float>())));
}

KERNEL(divergent_collectives) {
    __shared__ unsigned box[ROW_THREADS];
    Rows rows(out);
    unsigned lane = threadIdx.x % 32, value = random_bits(4), result;
    if (lane % 3) {
        box[threadIdx.x] = value;
        __syncwarp();
        result = __shfl_xor_sync(ALL, value, 1) + box[threadIdx.x ^ 2];
    } else {
        box[threadIdx.x] = random_bits(5);
        __syncwarp();
        result = __shfl_xor_sync(ALL, (unsigned)random_bits(6), 1) * box[threadIdx.x ^ 4];
    }
    rows.put(result);
    unsigned odd = __ballot_sync(ALL, value & 1);
    rows.put(value & 1 ? __shfl_sync(odd, value, __ffs(odd) - 1) : 0);
    if (lane >= 20 || threadIdx.x >= 192)
        return;
    rows.put(__ballot_sync(0xfffff, value & 2));
    box[threadIdx.x] = value;
    __syncthreads();
    rows.put(box[(threadIdx.x + 32) % 192]);
}

KERNEL(barriers) {
    __shared__ unsigned box[ROW_THREADS], lock, total;
    Rows rows(out);
    unsigned t = threadIdx.x, value = random_bits(7);
    lock = total = 0;
    rows.put(__syncthreads_count(value & 1));
    rows.put(!!__syncthreads_and(t < 300) | !!__syncthreads_and(t) << 1 | !!__syncthreads_or(t == 77) << 2);
    // The first two warps hand values to the next two.
    if (t < 64) {
        box[t] = value;
        __threadfence_block();
        asm volatile("bar.arrive 1, 128;" ::: "memory");
    } else if (t < 128) {
        asm volatile("bar.sync 1, 128;" ::: "memory");
        value = box[t - 64];
    }
    rows.put(value);
    while (atomicCAS(&lock, 0, 1))
        __nanosleep(20);
    __threadfence_block();
    *(volatile unsigned *)&total += value;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    rows.put(total);
}

KERNEL(asynchronous_copies) {
    __shared__ __align__(16) unsigned tile[4 * ROW_THREADS];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    Rows rows(out);
    unsigned t = threadIdx.x, *source = SCRATCH(unsigned);
    for (int i = 0; i < 4; i++)
        source[4 * t + i] = random_bits(8 + i), tile[4 * t + i] = ALL;
    if (!t)
        init(&barrier, ROW_THREADS);
    __syncthreads();
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                     (unsigned)__cvta_generic_to_shared(tile + 4 * t)),
                 "l"(__cvta_generic_to_global(source + 4 * (t ^ 5))), "r"(t % 5 * 4)
                 : "memory");
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    rows.put(tile[t] + 3ULL * tile[t + 256] + 5ULL * tile[t + 512] + 7ULL * tile[t + 768]);
#pragma unroll 1
    for (int round = 0; round < 3; round++) {
        barrier.arrive_and_wait();
        cuda::memcpy_async(tile + 2 * t, source + 2 * (t + round), cuda::aligned_size_t<8>(8), barrier);
        barrier.wait(barrier.arrive());
        rows.put(tile[511 - t]);
    }
}

// Each thread has a word of its own, for what an atomic returns, and all share one, for what adds up in any
// order.
template <typename T, typename Update>
__device__ void check_atomic(Rows &rows, u64 *cells, Update update, T first, T second) {
    T *own = (T *)(cells + threadIdx.x);
    u64 old = 0;
    cells[threadIdx.x] = 0;
    *own = first;
    *(T *)&old = update(own, second);
    __threadfence();
    rows.put(old * 0x10001 + *(volatile u64 *)own);
}

#define ATOMIC(T, call, first, second)                                                                       \
    check_atomic<T>(                                                                                         \
        rows, cells, [&](T *p, T v) { return call; }, first, second)

__device__ __forceinline__ void check_atomics(Rows &rows, u64 *cells) {
    unsigned a = integer_input(0, 32), b = integer_input(1, 32);
    u64 A = integer_input(0, 64), B = integer_input(1, 64);
    ATOMIC(unsigned, atomicAdd(p, v), a, b);
    ATOMIC(unsigned, atomicInc(p, v), a, b);
    ATOMIC(unsigned, atomicDec(p, v), a, b);
    ATOMIC(int, atomicMin(p, v), a, b);
    ATOMIC(unsigned, atomicMax(p, v), a, b);
    ATOMIC(unsigned, atomicAnd(p, v) + atomicOr(p, 9) + atomicXor(p, v), a, b);
    ATOMIC(unsigned, atomicCAS(p, v, 5), a, b);
    ATOMIC(u64, atomicAdd(p, v) + atomicExch(p, v), A, B);
    ATOMIC(long long, atomicMax(p, v), A, B);
    ATOMIC(float, atomicAdd(p, v), __uint_as_float(float_input(0, 8, 23)),
           __uint_as_float(float_input(1, 8, 23)));
    ATOMIC(double, atomicAdd(p, v), signed_share(1), 1e-9 * signed_share(2));
}

KERNEL(atomics) {
    __shared__ u64 shared[ROW_THREADS];
    Rows rows(out);
    u64 *cells = SCRATCH(u64);
    check_atomics(rows, cells);
    check_atomics(rows, shared);
    float x = signed_share(3), y = signed_share(4);
    ATOMIC(half, atomicAdd(p, v), x, y);
    ATOMIC(half2, atomicAdd(p, v), half2(x, y), half2(y, 3.0f));
    ATOMIC(nv_bfloat162, atomicAdd(p, v), nv_bfloat162(x, y), nv_bfloat162(y, 3.0f));
    ATOMIC(float2, atomicAdd(p, v), make_float2(x, y), make_float2(y, 3));
    atomicAdd(cells + ROW_THREADS + threadIdx.x % 3, random_bits(9));
}

__constant__ short constant_table[2][3] = {{-1, 2}, {300, -400, 5}};
__device__ double global_table[] = {0.5, -7, 1e300};
__device__ double *global_pointers[] = {global_table + 2, global_table};

__device__ __noinline__ unsigned read_anywhere(const unsigned *address) {
    return *address * 8 + __isGlobal(address) + 2 * __isShared(address) + 4 * __isLocal(address);
}

KERNEL(spaces) {
    extern __shared__ uint4 dynamic[];
    __shared__ signed char bytes[ROW_THREADS + 3];
    Rows rows(out);
    unsigned t = threadIdx.x, value = random_bits(10), local[9];
    for (int i = 0; i < 9; i++)
        local[i] = value * i;
    bytes[t] = value;
    dynamic[t] = make_uint4(value, ~value, t, value >> 3);
    SCRATCH(ushort4)[t] = make_ushort4(value, value >> 8, value >> 16, t);
    __syncthreads();
    rows.put(bytes[t ^ 9]);
    rows.put(((short *)dynamic)[5 * t] + ((unsigned char *)dynamic)[3 * t]);
    rows.put(((ulonglong2 *)dynamic)[255 - t].x - ((ulonglong2 *)dynamic)[255 - t].y);
    rows.put(SCRATCH(int)[t + 1]);
    rows.put(constant_table[t % 2][t % 3]);
    rows.put_close(*global_pointers[t % 2] + global_table[t % 3]);
    rows.put(read_anywhere(t % 3 == 0   ? local + value % 9
                           : t % 3 == 1 ? &dynamic[t ^ 1].y
                                        : SCRATCH(unsigned) + t));
}

struct Triple {
    char small;
    double large;
    int list[3];
};

__device__ __noinline__ Triple rotate(Triple given, int by) {
    return {(char)given.list[by % 3], given.large + given.small, {given.list[1], given.list[2], by}};
}

__device__ __noinline__ unsigned branching_sum(unsigned depth, unsigned seed) {
    unsigned kept[3] = {seed, seed * 3, depth};
    return depth < 2
               ? seed
               : branching_sum(depth - 1, kept[seed % 3] + 1) ^ 5 * branching_sum(depth - 2, kept[depth % 3]);
}

__device__ unsigned twice(unsigned value) {
    return 2 * value;
}

__device__ unsigned square(unsigned value) {
    return value * value;
}

__device__ unsigned (*functions[])(unsigned) = {twice, square};

KERNEL(calls_and_branches) {
    Rows rows(out);
    unsigned value = random_bits(11), steps = 0, chosen;
    Triple triple = rotate({(char)value, signed_share(5), {1, (int)value, 3}}, threadIdx.x);
    rows.put(__double_as_longlong(triple.large) + triple.small + triple.list[0] + triple.list[2]);
    rows.put(branching_sum(value % 7, value));
    rows.put(functions[value % 2](value));
    for (unsigned n = threadIdx.x + 1; n != 1 && steps < 100; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    rows.put(steps);
    asm volatile(
        "{list: .branchtargets first, second, third; brx.idx %1, list; first: mov.b32 %0, 10; bra done;"
        "second: mov.b32 %0, 20; bra done; third: mov.b32 %0, 30; done: }"
        : "=r"(chosen)
        : "r"(value % 3));
    rows.put(chosen);
}
