// What an uncertain host time does to a span. It is uncertain once a profiler's cost is taken out of it.
#pragma once

#include "study/inference.h"

// What the profilers of a workload's traces mean for its results. All zero without any.
typedef struct gs_profiler_effect {
    const char *note;      // the report's sentences, or null
    double share_of_host;  // of the host time, the part that is the profiler's and is still in
    gs_range host_factors; // where it was taken out: the true host time over the estimate, 9 times in 10
} gs_profiler_effect;

// Widens the range of the span, and sets `host_doubt`.
void gs_allow_for_host(gs_inference *inference, const gs_outcome *outcome, gs_range host_factors,
                       gs_run_options options);
