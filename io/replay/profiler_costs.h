// What the PyTorch profiler costs. Times are nanoseconds. validate/pytorch/fit_profiler_cost.py prints the
// fitted and checked values from our recordings: PyTorch 2.11 and CUDA 13.0, on two hosts with an H100.
#pragma once

// clang-format off

// Fitted: the host time that each of these adds, after its key in JSON. The first six are counts, and their
// costs hold on a host whose launch calls take GS_PROFILER_LAUNCH_CALL under the profiler. The last two are the
// nanoseconds that follow an event, in which the program runs more slowly.
#define GS_PROFILER_TERMS(X) \
    X(CALL,        "calls",           1264) \
    X(OPERATOR,    "operators",       299) \
    X(ARGUMENT,    "arguments",       111) \
    X(FRAME,       "frames",          579) \
    X(ALLOCATION,  "memory_events",   0) \
    X(GRAPH_NODE,  "graph_nodes",     638) \
    X(AFTER_CALL,  "after_calls_ns",  0.227) \
    X(AFTER_OTHER, "after_others_ns", 0.381)

#define GS_PROFILER_LAUNCH_CALL 5000   // a unit, not a measurement
#define GS_PROFILER_GPU_GAP     152    // fitted: added on the GPU, for each kernel, copy or memset
#define GS_PROFILER_REACH       200000 // chosen on the fitted models: for how long an event slows its thread
#define GS_PROFILER_MOST_SCALE  2.0    // assumed: launch calls further from the unit say nothing of the CPU
#define GS_PROFILER_MOST_SHARE  0.9    // assumed: the profiler's largest part of any stretch of host time

// Checked on the held-out models: the true host time over its estimate, 9 times in 10, and their launch calls
// in the unit above.
#define GS_PROFILER_LOW_FACTOR  0.83
#define GS_PROFILER_HIGH_FACTOR 1.10
#define GS_PROFILER_LOW_SCALE   0.77
#define GS_PROFILER_HIGH_SCALE  1.53

// clang-format on
