// The most GPU memory that a trace shows to have been allocated at once.
#include "io/replay/nodes.h"
#include "io/replay/plan.h"
#include "workload/limits.h"

// At equal times, memory is freed first.
static int by_time(const void *left, const void *right) {
    const gs_allocation *a = left, *b = right;
    return a->time != b->time ? GS_COMPARE(a->time, b->time) : GS_COMPARE(a->change, b->change);
}

void gs_describe_peak_memory(const gs_plan *plan, gs_document *document) {
    gs_timeline *timeline = plan->timeline;
    GS_SORT(timeline->allocations, by_time);
    double level = 0, lowest = 0, highest = 0, total = 0;
    for (size_t i = 0; i < timeline->allocations.count; i++) {
        const gs_allocation *allocation = &timeline->allocations.items[i];
        if (allocation->gpu != plan->gpu)
            continue;
        level += (double)allocation->change;
        lowest = GS_MIN(lowest, level);
        highest = GS_MAX(highest, level);
        total = GS_MAX(total, (double)allocation->total);
    }
    // A level below 0 shows memory that was allocated before the recording began.
    double peak = total > 0 ? total : highest - lowest;
    if (peak > 0 && peak <= (double)GS_MAX_BYTES)
        gs_put_integer(document, document->root, "peak_memory", (int64_t)peak);
}
