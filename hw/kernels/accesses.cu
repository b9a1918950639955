// The kernels of hw/probes/accesses.c, which mirrors these two structs.
struct block_times {
    unsigned long long start, end, cycles, sm;
};

// Request r of warp w is at (w * warp_step + r * request_step) & mask, and its lanes are `stride` bytes
// apart.
struct pattern {
    unsigned long long warp_step, request_step, mask;
    unsigned stride, lanes, requests;
    unsigned words; // that scattered lanes draw from
};

enum {
    UNROLLED = 8,
    APART = 1024 // bytes between the unrolled requests of a loop that stays in place
};

__constant__ unsigned constants[1024];

struct stopwatch {
    unsigned long long start;
    long long first_cycle;

    __device__ static unsigned long long nanoseconds() {
        unsigned long long time;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        return time;
    }

    __device__ stopwatch() {
        __syncthreads();
        start = nanoseconds();
        first_cycle = clock64();
    }

    // The result is kept so that the loads are.
    __device__ void stop(block_times *times, unsigned result) {
        int any = __syncthreads_or(result == 0x12345);
        unsigned long long cycles = clock64() - first_cycle;
        if (threadIdx.x == 0)
            times[blockIdx.x] = {start, nanoseconds(), cycles, (unsigned long long)any};
    }
};

#define PROBE(name)                                                                                          \
    extern "C" __global__ void __launch_bounds__(1024) name(block_times *times, char *data, pattern p)

template <typename Access> __device__ void in_place(block_times *times, pattern p, Access access) {
    unsigned lane = threadIdx.x % 32, offset = lane * p.stride, result = 0;
    stopwatch watch;
#pragma unroll 1
    for (unsigned request = 0; lane < p.lanes && request < p.requests; request += UNROLLED) {
#pragma unroll
        for (unsigned i = 0; i < UNROLLED; i++)
            result ^= access(offset, i);
        offset += (unsigned)p.request_step; // 0, but the compiler does not know
    }
    watch.stop(times, result);
}

template <typename Access>
__device__ void in_order(block_times *times, char *data, pattern p, Access access) {
    unsigned long long at = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * p.warp_step;
    unsigned result = 0;
    data += threadIdx.x % 32 * p.stride;
    stopwatch watch;
#pragma unroll 1
    for (unsigned request = 0; threadIdx.x % 32 < p.lanes && request < p.requests; request += UNROLLED)
#pragma unroll
        for (unsigned i = 0; i < UNROLLED; i++, at += p.request_step)
            result ^= access(data + (at & p.mask));
    __threadfence();
    watch.stop(times, result);
}

__device__ static unsigned load_word(const char *address) {
    unsigned word;
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(word) : "l"(address));
    return word;
}

__device__ static unsigned scrambled(unsigned value) {
    value *= 0x9e3779b1;
    value = (value ^ value >> 15) * 0x85ebca6b;
    return value ^ value >> 13;
}

extern __shared__ char shared[];

PROBE(l1_loads) {
    in_place(times, p, [&](unsigned offset, unsigned i) { return load_word(data + offset + i * APART); });
}

PROBE(shared_loads) {
    in_place(times, p,
             [](unsigned offset, unsigned i) { return *(volatile unsigned *)(shared + offset + i * APART); });
}

PROBE(constant_loads) {
    in_place(times, p,
             [](unsigned offset, unsigned i) { return *(unsigned *)((char *)constants + offset + 4 * i); });
}

PROBE(shared_integer_atomics) {
    in_place(times, p, [](unsigned offset, unsigned i) {
        atomicAdd((unsigned *)(shared + offset + i * APART), threadIdx.x);
        return 0;
    });
}

PROBE(shared_float_atomics) {
    in_place(times, p, [](unsigned offset, unsigned i) {
        atomicAdd((float *)(shared + offset + threadIdx.x / 32 * 128 + i * 4 * APART), 1.0f);
        return 0;
    });
}

PROBE(barriers) {
    stopwatch watch;
#pragma unroll 1
    for (unsigned request = 0; request < p.requests; request += 8 * UNROLLED)
#pragma unroll
        for (unsigned i = 0; i < 8 * UNROLLED; i++)
            __syncthreads();
    watch.stop(times, 0);
}

PROBE(branches) {
    unsigned value = threadIdx.x;
    stopwatch watch;
#pragma unroll 1
    for (unsigned request = 0; request < p.requests; request++)
        asm volatile("mad.lo.u32 %0, %0, %0, %0;" : "+r"(value));
    watch.stop(times, value);
}

// One thread follows a ring of `words` lines.
PROBE(chase) {
    for (unsigned line = 0; line < p.words; line++)
        *(char **)(data + line * 128) = data + (line + 1) % p.words * 128;
    __threadfence();
    char *at = data;
    for (unsigned line = 0; line < 2 * p.words; line++)
        asm volatile("ld.global.u64 %0, [%0];" : "+l"(at));
    stopwatch watch;
#pragma unroll 32
    for (unsigned request = 0; request < p.requests; request++)
        asm volatile("ld.global.u64 %0, [%0];" : "+l"(at));
    watch.stop(times, (unsigned)(unsigned long long)at);
}

PROBE(word_loads) {
    in_order(times, data, p, load_word);
}

PROBE(wide_loads) {
    in_order(times, data, p, [](char *address) {
        uint4 words;
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                     : "l"(address));
        return words.x ^ words.y ^ words.z ^ words.w;
    });
}

PROBE(word_stores) {
    in_order(times, data, p, [](char *address) { return *(unsigned *)address = scrambled(threadIdx.x); });
}

// It also fills the data for the loads, since zeros may travel faster.
PROBE(wide_stores) {
    in_order(times, data, p, [](char *address) {
        unsigned word = scrambled(threadIdx.x);
        *(uint4 *)address = {word, word * 3, word * 5, word * 7};
        return 0;
    });
}

PROBE(integer_atomics) {
    in_order(times, data, p, [](char *address) {
        asm volatile("red.global.add.u32 [%0], 1;" ::"l"(address));
        return 0;
    });
}

PROBE(float_atomics) {
    in_order(times, data, p, [](char *address) {
        asm volatile("red.global.add.f32 [%0], 1.0;" ::"l"(address));
        return 0;
    });
}

PROBE(scattered_loads) {
    unsigned state = scrambled(scrambled(blockIdx.x * blockDim.x + threadIdx.x) + (unsigned)p.warp_step);
    in_order(times, data, p, [&](char *) {
        state = state * 1664525 + 1013904223;
        return load_word(data + 4ull * __umulhi(state, p.words));
    });
}
