// The kernels that read the GPU's clocks, compare its memory and empty its cache.
using u64 = unsigned long long;

__device__ u64 nanoseconds() {
    u64 time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
    return time;
}

// Answers each of the host's questions with the time. It gives up if the host falls silent.
extern "C" __global__ void tell_time(volatile u64 *question, volatile u64 *answer, u64 rounds, u64 timeout) {
    u64 deadline = nanoseconds() + timeout;
    for (u64 round = 1; round <= rounds; round++) {
        while (*question != round)
            if (nanoseconds() > deadline)
                return;
        *answer = nanoseconds();
    }
}

// Fills a gs_clock_reading.
extern "C" __global__ void watch(u64 *reading, u64 duration) {
    u64 before = nanoseconds(), start = before;
    while (start == before)
        start = nanoseconds();
    u64 first_cycle = clock64(), now = start, step = ~0ull;
    while (now - start < duration) {
        u64 next = nanoseconds();
        if (next != now)
            step = min(step, next - now);
        now = next;
    }
    u64 cycles = clock64() - first_cycle;
    unsigned sm_numbers;
    asm("mov.u32 %0, %%nsmid;" : "=r"(sm_numbers));
    reading[0] = start;
    reading[1] = now;
    reading[2] = cycles;
    reading[3] = step;
    reading[4] = sm_numbers;
}

// Fills a gs_mark, as a generated kernel stamps its start and end.
extern "C" __global__ void gpusim_mark(u64 *stamps) {
    u64 start = nanoseconds();
    stamps[0] = start;
    while (nanoseconds() - start < 2000)
        continue;
    stamps[1] = nanoseconds();
}

extern "C" __global__ void compare(const char *first, const char *second, u64 size, u64 *differ) {
    bool found = false;
    for (u64 i = (u64)blockIdx.x * blockDim.x + threadIdx.x; i < size; i += (u64)gridDim.x * blockDim.x)
        found |= first[i] != second[i];
    if (__syncthreads_or(found) && threadIdx.x == 0)
        *differ = 1;
}

// Reading leaves no dirty lines, which the next kernel would have to write back.
extern "C" __global__ void flush_cache(uint4 *zeros, u64 count) {
    for (u64 i = (u64)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += (u64)gridDim.x * blockDim.x) {
        uint4 value = __ldcg(zeros + i);
        if (value.x | value.y | value.z | value.w)
            zeros[i] = uint4{};
    }
}
