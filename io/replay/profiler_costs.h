// What the PyTorch profiler costs. validate/pytorch/fit_profiler_cost.py prints the fitted values, from the
// recordings in validate/pytorch/profiler: PyTorch 2.11 and CUDA 13.0 on two hosts with an H100.
#pragma once

// clang-format off

// Fitted: the host time that each of these adds, in nanoseconds, with its key in JSON. The first are counts,
// and their costs hold on a host whose launch calls take GS_PROFILER_LAUNCH_CALL under the profiler. The last
// two are nanoseconds that follow an event, in which the program runs more slowly.
#define GS_PROFILER_TERMS(X) \
    X(CALL,           "calls",             1305) \
    X(OPERATOR,       "operators",         312) \
    X(ARGUMENT,       "arguments",         110) \
    X(FRAME,          "frames",            583) \
    X(ALLOCATION,     "memory_events",     0) \
    X(GRAPH_NODE,     "graph_nodes",       638) \
    X(AFTER_CALL,     "after_calls_ns",    0.227) \
    X(AFTER_OPERATOR, "after_others_ns",   0.377)

#define GS_PROFILER_GPU_GAP      152   // fitted: nanoseconds added on the GPU, to each kernel, copy or memset
#define GS_PROFILER_LOW_FACTOR   0.83  // checked: 9 times in 10, a held-out model's true host time lay between
#define GS_PROFILER_HIGH_FACTOR  1.10  // these multiples of the estimate

#define GS_PROFILER_LAUNCH_CALL  5000   // the unit of the costs above, in nanoseconds
#define GS_PROFILER_REACH        200000 // chosen on the fitted models: for how many nanoseconds an event slows
#define GS_PROFILER_MOST_SCALE   2.0    // assumed: launch calls further off than this tell of the driver, not the CPU
#define GS_PROFILER_MOST_SHARE   0.9    // assumed: of any stretch of host time

// clang-format on
