#include "models/demand.h"

#include <math.h>

#include "base/memory.h"

static gs_work_layout layout_of(const gs_kernel *kernel) {
    if (kernel->timing == GS_TIMING_FIXED)
        return (gs_work_layout){.block_times = kernel->block_times,
                                .block_time_count = kernel->block_time_count};
    double threads = (double)kernel->blocks * kernel->threads, each = floor(kernel->items / threads);
    double longer = ceil((kernel->items - each * threads) / kernel->threads);
    return (gs_work_layout){.items = each, .longer_blocks = (int64_t)fmin(longer, (double)kernel->blocks)};
}

gs_demand gs_demand_of(const gs_kernel *kernel) {
    // Totals and measured times stand for tuned code, which is pipelined by hand.
    bool tuned = kernel->from_total;
    return (gs_demand){.shape = gs_shape_of(kernel),
                       .layout = layout_of(kernel),
                       .work = kernel->work,
                       .items = kernel->items,
                       .footprint = kernel->footprint,
                       .unit_efficiency = tuned ? kernel->work.efficiency : 1,
                       .dispatch_speedup = kernel->dispatch_speedup,
                       .stretch = kernel->stretch,
                       .drain = kernel->drain,
                       .tiles = GS_MAX(kernel->tiles, 1),
                       .cold = kernel->cold,
                       .bulk_accesses = tuned,
                       .staggered = tuned,
                       .inferred = kernel->measured && kernel->timing != GS_TIMING_FIXED,
                       .reads_timer = kernel->timing == GS_TIMING_FIXED && !kernel->measured};
}

gs_work_pattern gs_work_pattern_from(const gs_demand *demand, int64_t block) {
    const gs_work_layout *layout = &demand->layout;
    gs_work_pattern pattern = {.period = GS_MAX(layout->block_time_count, 1),
                               .end = block < layout->longer_blocks ? layout->longer_blocks
                                                                    : demand->shape.blocks};
    for (int64_t i = 0; i < layout->block_time_count; i++) {
        gs_time time = layout->block_times[i];
        pattern.shortest = i ? GS_MIN(pattern.shortest, time) : time;
        pattern.longest = GS_MAX(pattern.longest, time);
        pattern.mean += (double)time;
    }
    pattern.mean /= (double)pattern.period;
    return pattern;
}
