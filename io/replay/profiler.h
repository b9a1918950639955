// An estimate of the time that a profiler added to the program that it recorded.
#pragma once

#include <stdbool.h>

#include "base/time.h"
#include "io/replay/profiler_costs.h"
#include "io/trace/trace.h"

typedef enum gs_profiler_term {
#define GS_AS_ENUMERATOR(name, key, ...) GS_TERM_##name,
    GS_PROFILER_TERMS(GS_AS_ENUMERATOR)
#undef GS_AS_ENUMERATOR
    GS_TERM_COUNT
} gs_profiler_term;

// Their names in JSON.
extern const char *const gs_profiler_term_names[GS_TERM_COUNT];

typedef struct gs_profiler_estimate {
    bool is_known;                 // false for other profilers, and for a trace with no host side
    bool is_removed;               // from the description
    gs_unprofiled_process process; // against which the costs count
    int64_t amounts[GS_TERM_COUNT];
    double scale;      // of the counts' costs: above 1 on a slow host
    gs_time host_time; // as recorded, in which no thread was blocked on the GPU; summed over programs
    gs_time host_cost; // the profiler's part of that
    gs_time gpu_cost;  // its part of each gap between two pieces of queued work
    gs_time span_cost; // roughly how much longer all this made the recorded span
    gs_time unprofiled_host_times[GS_PROCESS_COUNT];
} gs_profiler_estimate;

// Where the unprofiled host time lay, 9 times in 10 that it was checked.
typedef struct gs_host_time_range {
    gs_time low, high;
} gs_host_time_range;

gs_host_time_range gs_unprofiled_host_range(const gs_profiler_estimate *estimate);
