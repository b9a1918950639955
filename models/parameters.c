#include "models/parameters.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

const char *const gs_pipe_names[] = {"fp32", "int", "fp16", "fp64", "sfu", "tensor", "shared"};
const char *const gs_flop_type_names[] = {"fp64", "fp32", "fp16", "tf32",       "bf16",
                                          "fp8",  "int8", "fp4",  "fp64_tensor"};
const char *const gs_direction_names[] = {"host_to_device", "device_to_host", "device_to_device"};
const char *const gs_block_order_names[] = {"by_room", "in_pairs", "by_gpc"};
const char *const gs_host_link_names[] = {"pcie2", "pcie3", "pcie4", "pcie5", "nvlink-c2c", "integrated"};
const char *const gs_basis_names[] = {"assumed", "published", "measured"};
const char *const gs_parameter_group_names[] = {"limits", "host",   "processes", "dispatch",
                                                "pipes",  "memory", "copies",    "data_sheet"};

#define PARAMETER(name, group, member, storage, unit, min, max, meaning)                                     \
    {                                                                                                        \
        name, GS_GROUP_##group, offsetof(gs_device, member), GS_STORE_##storage, GS_UNIT_##unit, min, max,   \
            meaning, NULL                                                                                    \
    }

const gs_parameter gs_parameters[] = {
    PARAMETER("compute_capability", LIMITS, compute_capability, DOUBLE, NUMBER, 1, 99, "compute capability"),
    PARAMETER("sms", LIMITS, sms, INT, NUMBER, 1, GS_MAX_SMS, "streaming multiprocessors"),
    PARAMETER("clock", LIMITS, clock, DOUBLE, FREQUENCY, 1e6, 1e11, "SM clock under load"),
    PARAMETER("gpcs", LIMITS, gpcs, LIST, NUMBER, 1, GS_MAX_SMS,
              "SMs of each GPC; any further SMs take only clusters of up to 2"),
    PARAMETER("max_cluster", LIMITS, max_cluster, INT, NUMBER, 1, 32, "most blocks per cluster"),
    PARAMETER("cluster_blocks_per_sm", LIMITS, cluster_blocks_per_sm, INT, NUMBER, 1, GS_MAX_BLOCKS_PER_SM,
              "resident blocks per SM that belong to clusters"),
    PARAMETER("subpartitions", LIMITS, subpartitions, INT, NUMBER, 1, GS_SUBPARTITIONS,
              "warp schedulers per SM, each with its own registers"),
    PARAMETER("warps_per_sm", LIMITS, warps_per_sm, INT, NUMBER, 4, 128, "resident warps per SM"),
    PARAMETER("blocks_per_sm", LIMITS, blocks_per_sm, INT, NUMBER, 1, GS_MAX_BLOCKS_PER_SM,
              "resident blocks per SM"),
    PARAMETER("threads_per_block", LIMITS, threads_per_block, INT, NUMBER, 32, 2048,
              "most threads per block"),
    PARAMETER("registers_per_sm", LIMITS, registers_per_sm, INT, NUMBER, 1024, 1048576, "registers per SM"),
    PARAMETER("registers_per_block", LIMITS, registers_per_block, INT, NUMBER, 1024, 1048576,
              "most registers per block"),
    PARAMETER("registers_per_thread", LIMITS, registers_per_thread, INT, NUMBER, 1, 1024,
              "most registers per thread"),
    PARAMETER("register_unit", LIMITS, register_unit, INT, NUMBER, 1, 4096,
              "a warp gets registers in multiples of this"),
    PARAMETER("shared_per_block", LIMITS, shared_per_block, INT, BYTES, 0, 1e8,
              "most shared memory per block, with opt-in"),
    PARAMETER("shared_unit", LIMITS, shared_unit, INT, BYTES, 1, 65536,
              "a block gets shared memory in multiples of this"),
    PARAMETER("shared_reserved", LIMITS, shared_reserved, INT, BYTES, 0, 65536,
              "shared memory that the driver adds to each block"),
    PARAMETER("carveouts", LIMITS, carveouts, LIST, BYTES, 0, 1e8,
              "shared-memory settings of an SM, ascending"),
    PARAMETER("l2_size", MEMORY, l2_size, INT64, BYTES, 0, 1e12, "L2 cache"),
    PARAMETER("launch_call", HOST, costs.launch_call, INT64, TIME, 0, 1e12, "host time of a launch call"),
    PARAMETER("event_call", HOST, costs.event_call, INT64, TIME, 0, 1e12,
              "host time of an event record or wait"),
    PARAMETER("copy_call", HOST, costs.copy_call, INT64, TIME, 0, 1e12, "host time of a copy call"),
    PARAMETER("graph_call", HOST, costs.graph_call, INT64, TIME, 0, 1e12, "host time of a graph launch"),
    PARAMETER("launch_latency", HOST, costs.launch_latency, INT64, TIME, -1e12, 1e12,
              "from a launch call's return to its first block on an idle GPU"),
    PARAMETER("stream_gap", HOST, costs.stream_gap, INT64, TIME, 0, 1e12,
              "from a kernel's end to the start of the next in its stream"),
    PARAMETER("event_gap", HOST, costs.event_gap, INT64, TIME, 0, 1e12, "the same through an event"),
    PARAMETER("graph_gap", HOST, costs.graph_gap, INT64, TIME, 0, 1e12, "the same within a graph"),
    PARAMETER("programmatic_gap", HOST, costs.programmatic_gap, INT64, TIME, 0, 1e12,
              "the same with programmatic dependent launch"),
    PARAMETER("sync_latency", HOST, costs.sync_latency, INT64, TIME, 0, 1e12,
              "from a kernel's end to the return of a sync"),
    PARAMETER("crowded_gap", HOST, crowded_gap, INT64, TIME, 0, 1e12,
              "what a hand-over takes longer when many connections wait"),
    PARAMETER("watched_connections", HOST, watched_connections, INT, NUMBER, 1, 1e6,
              "connections that the GPU watches at once; with more waiting, crowded_gap applies"),
    PARAMETER("queue_depth", HOST, queue_depth, INT, NUMBER, 1, 65536,
              "launches outstanding on a connection before a call blocks"),
    PARAMETER("parameter_buffer", HOST, parameter_buffer, DOUBLE, BYTES, 1, 1e12,
              "room of a connection for the parameters of outstanding launches"),
    PARAMETER("parameter_overhead", HOST, parameter_overhead, DOUBLE, BYTES, 0, 1e9,
              "what a launch takes of that room besides its parameters"),
    PARAMETER("resident_kernels", HOST, resident_kernels, INT, NUMBER, 1, 1024, "kernels on the GPU at once"),
    PARAMETER("priority_levels", HOST, priority_levels, INT, NUMBER, 1, 64,
              "stream priorities, from 0 downwards"),
    PARAMETER("time_slice", PROCESSES, time_slice, INT64, TIME, 1e6, 1e13, "turn of a process without MPS"),
    PARAMETER("context_switch", PROCESSES, context_switch, INT64, TIME, 0, 1e12, "switch between processes"),
    PARAMETER("dispatch_interval", DISPATCH, dispatch_interval, INT64, TIME, 0, 1e9,
              "time between two blocks, over the chip"),
    PARAMETER("dispatch_warp_interval", DISPATCH, dispatch_warp_interval, INT64, TIME, 0, 1e9,
              "the same for each warp of a block; the longer holds"),
    PARAMETER("sm_block_cycles", DISPATCH, sm_block_cycles, DOUBLE, NUMBER, 0, 1e6,
              "cycles between two blocks on one SM"),
    PARAMETER("sm_warp_cycles", DISPATCH, sm_warp_cycles, DOUBLE, NUMBER, 0, 1e6,
              "the same for each warp of a block; the longer holds"),
    PARAMETER("refill_cycles", DISPATCH, refill_cycles, DOUBLE, NUMBER, 0, 1e6,
              "cycles from a slot's release to its next block"),
    PARAMETER("refill_warp_cycles", DISPATCH, refill_warp_cycles, DOUBLE, NUMBER, 0, 1e6,
              "what each warp of the block adds to that"),
    PARAMETER("timed_block_cycles", DISPATCH, timed_block_cycles, DOUBLE, NUMBER, 0, 1e6,
              "cycles that a block_time block spends reading its timer"),
    {"block_order", GS_GROUP_DISPATCH, offsetof(gs_device, block_order), GS_STORE_INT, GS_UNIT_NUMBER, 0,
     GS_BLOCK_ORDER_COUNT - 1,
     "how a first wave's blocks are numbered over the SMs: by_room, in_pairs or by_gpc",
     gs_block_order_names},
    PARAMETER("loose_sm_turns", DISPATCH, loose_sm_turns, DOUBLE, NUMBER, 0.1, 8,
              "turns of the SMs outside the GPCs in a first wave, for each turn of a GPC"),
    PARAMETER("carveout_headroom", DISPATCH, carveout_headroom, DOUBLE, NUMBER, 1, 64,
              "the driver sets this many times the shared memory that a kernel needs"),
    PARAMETER("carveout_headroom_limit", DISPATCH, carveout_headroom_limit, INT, BYTES, 0, 1e8,
              "but takes no more than this for headroom"),
    PARAMETER("fp32_latency", PIPES, pipe_latency[GS_PIPE_FP32], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one fp32 instruction"),
    PARAMETER("fp32_interval", PIPES, pipe_interval[GS_PIPE_FP32], DOUBLE, NUMBER, 0, 1e6,
              "cycles between fp32 warp instructions on a sub-partition"),
    PARAMETER("int_latency", PIPES, pipe_latency[GS_PIPE_INT], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one int instruction"),
    PARAMETER("int_interval", PIPES, pipe_interval[GS_PIPE_INT], DOUBLE, NUMBER, 0, 1e6,
              "cycles between int warp instructions on a sub-partition"),
    PARAMETER("fp16_latency", PIPES, pipe_latency[GS_PIPE_FP16], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one fp16 instruction"),
    PARAMETER("fp16_interval", PIPES, pipe_interval[GS_PIPE_FP16], DOUBLE, NUMBER, 0, 1e6,
              "cycles between fp16 warp instructions on a sub-partition"),
    PARAMETER("fp64_latency", PIPES, pipe_latency[GS_PIPE_FP64], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one fp64 instruction"),
    PARAMETER("fp64_interval", PIPES, pipe_interval[GS_PIPE_FP64], DOUBLE, NUMBER, 0, 1e6,
              "cycles between fp64 warp instructions on a sub-partition"),
    PARAMETER("sfu_latency", PIPES, pipe_latency[GS_PIPE_SFU], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one sfu instruction"),
    PARAMETER("sfu_interval", PIPES, pipe_interval[GS_PIPE_SFU], DOUBLE, NUMBER, 0, 1e6,
              "cycles between sfu warp instructions on a sub-partition"),
    PARAMETER("tensor_latency", PIPES, pipe_latency[GS_PIPE_TENSOR], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one tensor instruction"),
    PARAMETER("tensor_interval", PIPES, pipe_interval[GS_PIPE_TENSOR], DOUBLE, NUMBER, 0, 1e6,
              "cycles between tensor warp instructions on a sub-partition; 0 without tensor cores"),
    PARAMETER("shared_latency", PIPES, pipe_latency[GS_PIPE_SHARED], DOUBLE, NUMBER, 0, 1e6,
              "cycles until the result of one shared instruction"),
    PARAMETER("shared_interval", PIPES, pipe_interval[GS_PIPE_SHARED], DOUBLE, NUMBER, 0, 1e6,
              "cycles between shared warp instructions on an SM"),
    PARAMETER("fp64_peak", PIPES, peak_flops[GS_FLOP_FP64], DOUBLE, FLOPS, 0, 1e18,
              "fp64 rate that one SM reaches; 0 if it has none"),
    PARAMETER("fp32_peak", PIPES, peak_flops[GS_FLOP_FP32], DOUBLE, FLOPS, 0, 1e18,
              "fp32 rate that one SM reaches; 0 if it has none"),
    PARAMETER("fp16_peak", PIPES, peak_flops[GS_FLOP_FP16], DOUBLE, FLOPS, 0, 1e18,
              "fp16 rate that one SM reaches; 0 if it has none"),
    PARAMETER("tf32_peak", PIPES, peak_flops[GS_FLOP_TF32], DOUBLE, FLOPS, 0, 1e18,
              "tf32 rate that one SM reaches on tensor cores; 0 if it has none"),
    PARAMETER("bf16_peak", PIPES, peak_flops[GS_FLOP_BF16], DOUBLE, FLOPS, 0, 1e18,
              "bf16 rate that one SM reaches on tensor cores; 0 if it has none"),
    PARAMETER("fp8_peak", PIPES, peak_flops[GS_FLOP_FP8], DOUBLE, FLOPS, 0, 1e18,
              "fp8 rate that one SM reaches on tensor cores; 0 if it has none"),
    PARAMETER("issue_interval", PIPES, issue_interval, DOUBLE, NUMBER, 0.01, 100,
              "cycles between instructions of a sub-partition"),
    PARAMETER("other_latency", PIPES, other_latency, DOUBLE, NUMBER, 0, 1e4,
              "cycles that a lone warp takes for an instruction outside the pipes"),
    PARAMETER("barrier_cycles", PIPES, barrier_cycles, DOUBLE, NUMBER, 0, 1e6,
              "cycles that a block loses at a barrier"),
    PARAMETER("greedy_issue_share", PIPES, greedy_issue_share, DOUBLE, NUMBER, 0, 10,
              "share of its cycles in which a warp must be able to issue to keep the warp scheduler"),
    PARAMETER("greedy_full_share", PIPES, greedy_full_share, DOUBLE, NUMBER, 0, 10,
              "share of the issue slots that one block of such warps must fill for greedy_luck to apply"),
    PARAMETER("prologue_instructions", PIPES, prologue_instructions, DOUBLE, NUMBER, 0, 1e6,
              "most instructions that a thread with no item runs"),
    PARAMETER("drift_items", PIPES, drift_items, DOUBLE, NUMBER, 1e-3, 1e9,
              "items after which the warps of a loop are halfway to being out of step"),
    PARAMETER("barrier_fairness", PIPES, barrier_fairness, DOUBLE, NUMBER, 0, 1,
              "how evenly blocks with barriers share an SM; 0 is oldest first"),
    PARAMETER("greedy_fairness", PIPES, greedy_fairness, DOUBLE, NUMBER, 0, 1,
              "the same for blocks whose warps never stall"),
    PARAMETER("greedy_luck", PIPES, greedy_luck, DOUBLE, NUMBER, 0, 20,
              "how much more of the scheduler the most favoured of such blocks wins"),
    PARAMETER("streaming_fairness", PIPES, streaming_fairness, DOUBLE, NUMBER, 0, 1,
              "as barrier_fairness, for blocks that loop over memory"),
    PARAMETER("port_cycles", PIPES, port_cycles, DOUBLE, NUMBER, 1, 1e3,
              "most cycles for which an fp64 or tensor instruction keeps others from all pipes"),
    PARAMETER("mixed_issue_cycles", PIPES, mixed_issue_cycles, DOUBLE, NUMBER, 0, 1e3,
              "issue cycles lost where a kernel's fp32 instruction alternates with int, fp16 or fp64"),
    PARAMETER("mixed_latency", PIPES, mixed_latency, DOUBLE, NUMBER, 0, 1e3,
              "cycles that a warp loses each time it turns to another pipe"),
    PARAMETER("tensor_mix_cycles", PIPES, tensor_mix_cycles, DOUBLE, NUMBER, 0, 1e3,
              "cycles that the tensor pipe loses to each instruction between a kernel's MMAs"),
    PARAMETER("tensor_mix_latency", PIPES, tensor_mix_latency, DOUBLE, NUMBER, 0, 1e3,
              "cycles that an MMA's result takes longer to reach another pipe than the next MMA"),
    PARAMETER("shared_queue_depth", PIPES, shared_queue_depth, DOUBLE, NUMBER, 1, 1e4,
              "shared-memory accesses that an SM queues and serves in order"),
    PARAMETER("trickle_share", PIPES, trickle_share, DOUBLE, NUMBER, 0, 1,
              "pace that a streaming kernel keeps when older warps fill the int or shared pipe"),
    PARAMETER("block_startup_cycles", PIPES, block_startup_cycles, DOUBLE, NUMBER, 0, 1e6,
              "cycles before a block with work reaches its first item"),
    PARAMETER("cold_start_cycles", PIPES, cold_start_cycles, DOUBLE, NUMBER, 0, 1e6,
              "cycles from a launch's start until its code and constants are in the caches"),
    PARAMETER("contention_knee", PIPES, contention_knee, DOUBLE, NUMBER, 0, 1,
              "load of a pipe above which warps that wait for memory collide on it"),
    PARAMETER("loop_contention_knee", PIPES, loop_contention_knee, DOUBLE, NUMBER, 0, 1,
              "the same for warps that loop over many items, and so fall into step"),
    PARAMETER("sm_speed_spread", PIPES, sm_speed_spread, DOUBLE, NUMBER, 0, 0.25,
              "deviation of speed between SMs"),
    PARAMETER("l2_latency", MEMORY, l2.latency, DOUBLE, NUMBER, 1, 1e6,
              "cycles of an unloaded round trip to L2"),
    PARAMETER("l2_read_bandwidth", MEMORY, l2.read_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "most that L2 gives to loads"),
    PARAMETER("l2_copy_bandwidth", MEMORY, l2.copy_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "the same with as many stores as loads"),
    PARAMETER("l2_read_slope", MEMORY, l2.read_slope, DOUBLE, NUMBER, 0, 100,
              "growth of L2 latency in proportion to the load"),
    PARAMETER("l2_copy_slope", MEMORY, l2.copy_slope, DOUBLE, NUMBER, 0, 100,
              "the same with as many stores as loads"),
    PARAMETER("l2_read_queueing", MEMORY, l2.read_queueing, DOUBLE, NUMBER, 1e-4, 100,
              "growth of L2 latency as the load nears the bandwidth"),
    PARAMETER("l2_copy_queueing", MEMORY, l2.copy_queueing, DOUBLE, NUMBER, 1e-4, 100,
              "the same with as many stores as loads"),
    PARAMETER("dram_latency", MEMORY, dram.latency, DOUBLE, NUMBER, 1, 1e6,
              "cycles of an unloaded round trip to DRAM"),
    PARAMETER("dram_read_bandwidth", MEMORY, dram.read_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "most that DRAM gives to loads"),
    PARAMETER("dram_copy_bandwidth", MEMORY, dram.copy_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "the same with as many stores as loads"),
    PARAMETER("dram_read_slope", MEMORY, dram.read_slope, DOUBLE, NUMBER, 0, 100,
              "growth of DRAM latency in proportion to the load"),
    PARAMETER("dram_copy_slope", MEMORY, dram.copy_slope, DOUBLE, NUMBER, 0, 100,
              "the same with as many stores as loads"),
    PARAMETER("dram_read_queueing", MEMORY, dram.read_queueing, DOUBLE, NUMBER, 1e-4, 100,
              "growth of DRAM latency as the load nears the bandwidth"),
    PARAMETER("dram_copy_queueing", MEMORY, dram.copy_queueing, DOUBLE, NUMBER, 1e-4, 100,
              "the same with as many stores as loads"),
    PARAMETER("dram_pin_bandwidth", MEMORY, dram_pin_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "memory clock times bus width, which profilers take as 100%"),
    PARAMETER("sm_bandwidth", MEMORY, sm_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16, "most traffic of one SM"),
    PARAMETER("warp_bytes_in_flight", MEMORY, warp_bytes_in_flight, DOUBLE, BYTES, 32, 1e9,
              "traffic that a warp can have under way without waiting"),
    PARAMETER("bulk_bytes_in_flight", MEMORY, bulk_bytes_in_flight, DOUBLE, BYTES, 32, 1e9,
              "the same with the wide or asynchronous accesses of tuned code"),
    PARAMETER("cache_line", MEMORY, cache_line, DOUBLE, BYTES, 4, 1e6,
              "bytes that one global access of a warp moves at a time"),
    PARAMETER("l2_fits_share", MEMORY, l2_fits_share, DOUBLE, NUMBER, 0, 10,
              "data up to this share of L2 stays in it between launches"),
    PARAMETER("l2_spills_share", MEMORY, l2_spills_share, DOUBLE, NUMBER, 0, 100,
              "from this share on, none of it does"),
    PARAMETER("prefetch_exposure", MEMORY, prefetch_exposure, DOUBLE, NUMBER, 0, 10,
              "share of the queueing delay of memory that a prefetch across a barrier fails to hide"),
    PARAMETER("sm_latency_spread", MEMORY, sm_latency_spread, DOUBLE, NUMBER, 0, 0.25,
              "deviation of memory latency between SMs"),
    PARAMETER("sm_latency_limit", MEMORY, sm_latency_limit, DOUBLE, NUMBER, 0, 4,
              "most deviations by which one SM differs"),
    PARAMETER("store_unfairness", MEMORY, store_unfairness, DOUBLE, NUMBER, 0, 0.5,
              "what stores add to that when they fill DRAM"),
    PARAMETER("store_backlog_from", MEMORY, store_backlog_from, DOUBLE, NUMBER, 0, 1e3,
              "wait, in unloaded DRAM latencies, from which stores begin to add that"),
    PARAMETER("store_backlog_to", MEMORY, store_backlog_to, DOUBLE, NUMBER, 0, 1e3,
              "and from which they add all of it"),
    PARAMETER("block_latency_spread", MEMORY, block_latency_spread, DOUBLE, NUMBER, 0, 0.25,
              "deviation of one round trip between blocks"),
    PARAMETER("warp_latency_spread", MEMORY, warp_latency_spread, DOUBLE, NUMBER, 0, 10,
              "the same between the warps of a block, which waits for the slowest"),
    PARAMETER("dram_latency_spread", MEMORY, dram_latency_spread, DOUBLE, NUMBER, 0, 10,
              "what DRAM's rows and refreshes add to warp_latency_spread"),
    PARAMETER("dram_delay_spread", MEMORY, dram_delay_spread, DOUBLE, NUMBER, 0, 10,
              "how unevenly DRAM's queueing delay falls on the lines that a warp or block waits for"),
    PARAMETER("dram_scatter", MEMORY, dram_scatter, DOUBLE, NUMBER, 0, 10,
              "DRAM time that a loop of one-line loads and stores loses as its warps drift apart"),
    PARAMETER("late_store_share", MEMORY, late_store_share, DOUBLE, NUMBER, 0, 1,
              "share of the stores of a kernel's last items that drain after its end"),
    PARAMETER("copy_latency", COPIES, copy_latency, INT64, TIME, 0, 1e12,
              "time of the smallest copy or memset"),
    PARAMETER("pinned_in_bandwidth", COPIES, pinned_bandwidth[GS_HOST_TO_DEVICE], DOUBLE, BANDWIDTH, 1e6,
              1e16, "pinned copy to the device"),
    PARAMETER("pinned_out_bandwidth", COPIES, pinned_bandwidth[GS_DEVICE_TO_HOST], DOUBLE, BANDWIDTH, 1e6,
              1e16, "pinned copy to the host"),
    PARAMETER("duplex_bandwidth", COPIES, duplex_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "each direction, with both at once"),
    PARAMETER("pageable_in_bandwidth", COPIES, pageable_bandwidth[GS_HOST_TO_DEVICE], DOUBLE, BANDWIDTH, 1e6,
              1e16, "pageable copy to the device"),
    PARAMETER("pageable_out_bandwidth", COPIES, pageable_bandwidth[GS_DEVICE_TO_HOST], DOUBLE, BANDWIDTH, 1e6,
              1e16, "pageable copy to the host"),
    PARAMETER("device_copy_bandwidth", COPIES, device_copy_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "bytes copied within the device"),
    PARAMETER("memset_bandwidth", COPIES, memset_bandwidth, DOUBLE, BANDWIDTH, 1e6, 1e16,
              "bytes set by a memset"),
    PARAMETER("copy_dram_share", COPIES, copy_dram_share, DOUBLE, NUMBER, 0.01, 0.999,
              "most of the DRAM bandwidth that one of those two takes"),
    PARAMETER("copy_kernel_threads", COPIES, copy_kernel_threads, INT, NUMBER, 32, 2048,
              "threads of the block for which they wait for room"),
    PARAMETER("inline_copy_bytes", COPIES, inline_copy_bytes, DOUBLE, BYTES, 0, 1e12,
              "largest pageable copy to the device that does not block the host"),
    PARAMETER("int8_peak", PIPES, peak_flops[GS_FLOP_INT8], DOUBLE, FLOPS, 0, 1e18,
              "int8 rate that one SM reaches on tensor cores; 0 if it has none"),
    PARAMETER("fp4_peak", PIPES, peak_flops[GS_FLOP_FP4], DOUBLE, FLOPS, 0, 1e18,
              "fp4 rate that one SM reaches on tensor cores; 0 if it has none"),
    PARAMETER("fp64_tensor_peak", PIPES, peak_flops[GS_FLOP_FP64_TENSOR], DOUBLE, FLOPS, 0, 1e18,
              "fp64 rate that one SM reaches on tensor cores; 0 if it has none"),
    PARAMETER("memory_size", DATA_SHEET, memory_size, INT64, BYTES, 0, 1e15, "device memory; 0 if not known"),
    PARAMETER("power_limit", DATA_SHEET, power_limit, DOUBLE, POWER, 0, 1e5,
              "most power that the whole board draws; 0 if not known"),
    PARAMETER("rated_bf16", DATA_SHEET, rated_bf16, DOUBLE, FLOPS, 0, 1e18,
              "dense 16-bit tensor rate with fp32 accumulation, for one SM; 0 without tensor cores"),
    {"link", GS_GROUP_DATA_SHEET, offsetof(gs_device, link), GS_STORE_INT, GS_UNIT_NUMBER, 0,
     GS_HOST_LINK_COUNT - 1, "the GPU's link to its host: pcie2 to pcie5, nvlink-c2c or integrated",
     gs_host_link_names},
};
const int gs_parameter_count = GS_COUNT_OF(gs_parameters);
_Static_assert(GS_COUNT_OF(gs_parameters) <= GS_MAX_PARAMETERS, "raise GS_MAX_PARAMETERS");

const gs_parameter *gs_find_parameter(const char *name) {
    for (int i = 0; i < gs_parameter_count; i++)
        if (!strcmp(gs_parameters[i].name, name))
            return &gs_parameters[i];
    return NULL;
}

static bool lies_in(const gs_parameter *parameter, size_t first, size_t last) {
    return parameter->offset >= first && parameter->offset <= last;
}

#define LIES_IN(parameter, first, last)                                                                      \
    lies_in(parameter, offsetof(gs_device, first), offsetof(gs_device, last))

bool gs_is_unprobed_peak(const gs_parameter *parameter) {
    return LIES_IN(parameter, peak_flops[GS_FLOP_INT8], peak_flops[GS_FLOP_FP64_TENSOR]);
}

bool gs_is_from_data_sheet(const gs_parameter *parameter) {
    return parameter->group == GS_GROUP_DATA_SHEET || gs_is_unprobed_peak(parameter) ||
           parameter->offset == offsetof(gs_device, dram_pin_bandwidth);
}

bool gs_belongs_to_host(const gs_parameter *parameter) {
    return LIES_IN(parameter, costs.launch_call, costs.graph_call) ||
           LIES_IN(parameter, pinned_bandwidth, duplex_bandwidth);
}

double gs_parameter_value(const gs_device *device, const gs_parameter *parameter) {
    const void *member = (const char *)device + parameter->offset;
    if (parameter->storage == GS_STORE_INT)
        return *(const int *)member;
    if (parameter->storage == GS_STORE_INT64)
        return (double)*(const int64_t *)member;
    return *(const double *)member;
}

const char *gs_parameter_choice(const gs_device *device, const gs_parameter *parameter) {
    return parameter->choices ? parameter->choices[(int)gs_parameter_value(device, parameter)] : NULL;
}

void gs_set_parameter(gs_device *device, const gs_parameter *parameter, double value) {
    void *member = (char *)device + parameter->offset;
    if (parameter->storage == GS_STORE_INT)
        *(int *)member = (int)lround(value);
    else if (parameter->storage == GS_STORE_INT64)
        *(int64_t *)member = llround(value);
    else
        *(double *)member = value;
}
