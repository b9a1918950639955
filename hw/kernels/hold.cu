// A `block_time` kernel. It follows frame.cu.

INLINE void hold(const gs_kernel_arguments &arguments) {
    u64 start = nanoseconds();
    u64 duration = arguments.block_time;
    if (arguments.block_time_count > 1)
        duration = __ldg((const u64 *)arguments.block_table + blockIdx.x % arguments.block_time_count);
    if ((u64)blockIdx.x * blockDim.x < arguments.head_threads)
        stamp_start(arguments, start);
    for (u64 now = start; now - start < duration;)
        now = nanoseconds();
}

// One thread watches the time. The others sleep at the barrier, and leave the issue slots to their
// neighbours.
extern "C" __global__ void generated(const gs_kernel_arguments arguments) {
    if (threadIdx.x == 0)
        hold(arguments);
    __syncthreads();
    if (threadIdx.x == 0)
        stamp_end(arguments, nanoseconds());
    if (arguments.zero[0])
        carry_ballast();
}
