// Times the launches of `code` kernels from CUPTI's records. A record starts before the first block and ends
// after the last, on a clock of its own. The marks on each side of a run have both stamps and records, and so
// give both corrections.
#include "hw/setup.h"

#include <math.h>

#include "hw/kernel_trace.h"

typedef struct issued {
    int64_t call;
    size_t action;
} issued;

static int in_order_of_calls(const void *left, const void *right) {
    const issued *a = left, *b = right;
    if (a->call != b->call)
        return a->call < b->call ? -1 : 1;
    return (a->action > b->action) - (a->action < b->action);
}

static int64_t interpolate(int64_t at, int64_t first, int64_t last, int64_t at_first, int64_t at_last) {
    return at_first +
           llround((double)(at - first) / (double)GS_MAX(last - first, 1) * (double)(at_last - at_first));
}

typedef struct marked_run {
    gs_traced_kernel *before, *after; // the records of the marks; the run's own lie between
    gs_action_times stamped[2];       // the same marks, from the program's start
} marked_run;

static bool find_marks(const gs_traced_kernels *kernels, marked_run *run) {
    const int one[] = {1, 1, 1};
    uint64_t mark = gs_kernel_identity(GS_MARK_SYMBOL, one, one);
    int seen = 0;
    for (size_t i = kernels->count; i-- > 0 && !run->before;) {
        if (kernels->items[i].identity != mark)
            continue;
        if (seen == 0)
            run->after = &kernels->items[i];
        if (seen++ == GS_MARK_LAUNCHES)
            run->before = &kernels->items[i];
    }
    return run->before;
}

static bool time_launch(const marked_run *run, const gs_kernel *kernel, gs_traced_kernel **first_unused,
                        gs_action_times *times) {
    uint64_t identity = gs_kernel_identity(kernel->code->symbol, kernel->grid, kernel->block);
    gs_traced_kernel *record = *first_unused;
    while (record < run->after && record->identity != identity)
        record++;
    if (record == run->after)
        return false;
    times->start = interpolate(record->start, run->before->start, run->after->start, run->stamped[0].start,
                               run->stamped[1].start);
    times->end =
        interpolate(record->end, run->before->end, run->after->end, run->stamped[0].end, run->stamped[1].end);
    times->end = GS_MAX(times->end, times->start + 1);
    record->identity = 0;
    while (!(*first_unused)->identity)
        ++*first_unused;
    return true;
}

static bool time_launches(const gs_setup *setup, const marked_run *run, gs_action_times *times,
                          gs_error *error) {
    GS_ARRAY(issued) launches = {0};
    for (size_t i = 0; i < setup->unrolled->actions.count; i++)
        if (gs_launched_code(setup, i))
            GS_PUSH(launches, (issued){times[i].call, i});
    if (launches.count)
        qsort(launches.items, launches.count, sizeof *launches.items, in_order_of_calls);
    gs_traced_kernel *first_unused = run->before + 1;
    bool timed = true;
    for (size_t i = 0; timed && i < launches.count; i++) {
        const gs_kernel *kernel = gs_launched_code(setup, launches.items[i].action);
        timed = time_launch(run, kernel, &first_unused, &times[launches.items[i].action]) ||
                gs_fail(error, "CUPTI has no record of a launch of kernel '%s'", kernel->name);
    }
    gs_free(launches.items);
    return timed;
}

bool gs_collect_traced_times(gs_setup *setup, int run, uint64_t origin, gs_error *error) {
    gs_mark marks[] = {setup->first_mark, {0}};
    gs_traced_kernels kernels = {0};
    if (!gs_set_mark(setup->workspace, &marks[1], error) || !gs_take_kernel_trace(&kernels, error))
        return false;
    marked_run marked = {0};
    for (size_t i = 0; i < GS_COUNT_OF(marks); i++)
        marked.stamped[i] = (gs_action_times){.start = (int64_t)(marks[i].start - origin),
                                              .end = (int64_t)(marks[i].end - origin)};
    bool timed = find_marks(&kernels, &marked)
                     ? time_launches(setup, &marked, gs_times_of_run(setup->results, run), error)
                     : gs_fail(error, "CUPTI records no kernels on this machine");
    gs_free(kernels.items);
    return timed;
}
