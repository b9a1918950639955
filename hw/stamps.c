// Reads what blocks and events stamped during a run.
#include "hw/setup.h"

#include <math.h>

#define NANOSECONDS_A_MILLISECOND 1e6

// `origin` is the program's start on the GPU's clock.
static int64_t since_start(uint64_t origin, uint64_t gpu_time) {
    // A stamp lacks the top bits of the time.
    return (int64_t)((gpu_time - origin) << GS_STAMP_SM_BITS) / (1 << GS_STAMP_SM_BITS);
}

static int64_t start_of(uint64_t origin, gs_stamp stamp) {
    return since_start(origin, ~stamp.start >> GS_STAMP_SM_BITS);
}

static int64_t end_of(uint64_t origin, gs_stamp stamp) {
    return since_start(origin, stamp.end >> GS_STAMP_SM_BITS);
}

static bool read_launch(const gs_setup *setup, int run, size_t index, const gs_stamp *stamps,
                        uint64_t origin) {
    const gs_raw_results *results = setup->results;
    const gs_action *action = &setup->unrolled->actions.items[index];
    int64_t count = results->blocks ? setup->prepared_calls[index].config.gridDimX
                                    : (int64_t)setup->workspace->first_reading.sm_numbers;
    gs_action_times *times = &gs_times_of_run(results, run)[index];
    times->start = INT64_MAX;
    times->end = INT64_MIN;
    for (int64_t i = 0; i < count; i++) {
        gs_stamp stamp = stamps[results->blocks ? action->first_block + i
                                                : i * (int64_t)setup->stamp_row + action->launch];
        if (stamp.start)
            times->start = GS_MIN(times->start, start_of(origin, stamp));
        if (stamp.end)
            times->end = GS_MAX(times->end, end_of(origin, stamp));
        if (results->blocks)
            results->blocks[run * results->block_count + action->first_block + i] =
                (gs_timed_block){(int)(~stamp.start & ((1 << GS_STAMP_SM_BITS) - 1)),
                                 start_of(origin, stamp) * GS_NS, end_of(origin, stamp) * GS_NS};
    }
    return times->start <= times->end;
}

static bool read_event(const gs_setup *setup, CUevent event, int64_t anchor, int64_t *time, gs_error *error) {
    float milliseconds = 0;
    bool read = GS_CUDA(setup->gpu, error, cuEventElapsedTime, &milliseconds, setup->anchor, event);
    *time = anchor + llround(milliseconds * NANOSECONDS_A_MILLISECOND);
    return read;
}

bool gs_collect_times(gs_setup *setup, int run, int64_t program_start, gs_instant instant,
                      uint64_t anchor_time, gs_error *error) {
    uint64_t origin = instant.gpu + (program_start - instant.host);
    int64_t anchor = since_start(origin, anchor_time);
    gs_stamp *stamps = GS_NEW(gs_stamp, setup->stamp_count);
    bool read =
        !setup->stamp_count || GS_CUDA(setup->gpu, error, cuMemcpyDtoH, stamps,
                                       setup->workspace->stamps.address, setup->stamp_count * sizeof *stamps);
    for (size_t i = 0; read && i < setup->unrolled->actions.count; i++) {
        const gs_step *step = gs_own_step(setup, i);
        gs_action_times *times = &gs_times_of_run(setup->results, run)[i];
        if (gs_is_launch(step) && !gs_launched_code(setup, i) && !read_launch(setup, run, i, stamps, origin))
            read = gs_fail(error, "kernel '%s' left no time stamp",
                           setup->model->kernels.items[step->subject].name);
        if (gs_is_copy(step) && gs_run_times_copies(setup->results, run))
            read = read_event(setup, setup->prepared_calls[i].before, anchor, &times->start, error) &&
                   read_event(setup, setup->prepared_calls[i].after, anchor, &times->end, error);
    }
    gs_free(stamps);
    return read && (!setup->benchmark->has_code || gs_collect_traced_times(setup, run, origin, error));
}
