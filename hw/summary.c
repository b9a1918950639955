// From the raw times of several runs to medians and spreads.
#include "hw/raw_results.h"

#include <stddef.h>
#include <string.h>

// A call that took this many times as long as the quicker ones had blocked on a full queue.
#define BLOCKED_FACTOR 2.5
#define QUICK_ONE_IN 50

typedef struct quartiles {
    gs_time low, median, high;
} quartiles;

typedef struct summary {
    const gs_unrolled *unrolled;
    const gs_raw_results *results;
    int runs;         // of each sort: with copies timed, and without
    int64_t *origins; // by run
    int64_t *values;  // scratch, one for each run
    gs_time origin;   // their median
} summary;

static int compare_times(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

// Sorts the nanoseconds.
static quartiles quartiles_of(int64_t *values, size_t count) {
    qsort(values, count, sizeof *values, compare_times);
    return (quartiles){values[count / 4] * GS_NS, (values[(count - 1) / 2] + values[count / 2]) * GS_NS / 2,
                       values[count - 1 - count / 4] * GS_NS};
}

static const gs_action_times *times_of(const summary *all, int run, bool copies_timed) {
    return gs_times_of_run(all->results, all->results->times_copies ? 2 * run + copies_timed : run);
}

static gs_time host_median(const summary *all, size_t action, bool returned) {
    for (int run = 0; run < all->runs; run++) {
        const gs_action_times *times = &times_of(all, run, false)[action];
        all->values[run] = returned ? times->returned : times->call;
    }
    return quartiles_of(all->values, all->runs).median;
}

// Each run counts from its own first start, which keeps the jitter of the first call out of all GPU times.
static gs_time gpu_median(const summary *all, size_t action, bool end, gs_time *spread) {
    bool copy = gs_is_copy(gs_step_of(all->unrolled, action));
    for (int run = 0; run < all->runs; run++) {
        const gs_action_times *times = &times_of(all, run, copy)[action];
        all->values[run] = (end ? times->end : times->start) - all->origins[run];
    }
    quartiles found = quartiles_of(all->values, all->runs);
    *spread = found.high - found.low;
    return all->origin + found.median;
}

static int64_t span_of_run(const summary *all, int run, int64_t *first_start) {
    const gs_action_times *times = times_of(all, run, true);
    int64_t last_end = INT64_MIN;
    *first_start = INT64_MAX;
    for (size_t i = 0; i < all->results->actions; i++) {
        const gs_step *step = gs_step_of(all->unrolled, i);
        if (gs_is_launch(step) || gs_is_copy(step)) {
            *first_start = GS_MIN(*first_start, times[i].start);
            last_end = GS_MAX(last_end, times[i].end);
        }
    }
    return last_end - *first_start;
}

// Returns the run whose span is the median.
static int summarise_spans(summary *all, gs_measured_case *measured) {
    int64_t first_start = 0;
    for (int run = 0; run < all->runs; run++) {
        all->values[run] = span_of_run(all, run, &first_start);
        all->origins[run] = all->results->times_copies ? 0 : first_start;
    }
    quartiles spans = quartiles_of(all->values, all->runs);
    measured->span = spans.median;
    measured->spread = (double)(spans.high - spans.low) / (double)GS_MAX(spans.median, 1);
    int typical = 0;
    while (span_of_run(all, typical, &first_start) != all->values[all->runs / 2])
        typical++;
    memcpy(all->values, all->origins, all->runs * sizeof *all->values);
    all->origin = quartiles_of(all->values, all->runs).median;
    return typical;
}

static gs_time call_cost(const summary *all, gs_step_kind kind, gs_step_kind other_kind) {
    GS_ARRAY(int64_t) costs = {0};
    for (size_t i = 0; i < all->results->actions; i++) {
        const gs_step *step = gs_step_of(all->unrolled, i);
        if (!step || (step->kind != kind && step->kind != other_kind) || step->pageable ||
            all->unrolled->actions.items[i].in_graph)
            continue;
        for (int run = 0; run < all->runs; run++)
            all->values[run] = times_of(all, run, false)[i].returned - times_of(all, run, false)[i].call;
        GS_PUSH(costs, quartiles_of(all->values, all->runs).median / GS_NS);
    }
    if (!costs.count)
        return 0;
    // The mean, since what matters is where a row of calls ends.
    qsort(costs.items, costs.count, sizeof *costs.items, compare_times);
    int64_t quick = costs.items[costs.count / QUICK_ONE_IN];
    double most = BLOCKED_FACTOR * (double)quick;
    int64_t sum = 0, count = 0;
    for (size_t i = 0; i < costs.count && (double)costs.items[i] <= most; i++, count++)
        sum += costs.items[i];
    gs_free(costs.items);
    return sum / GS_MAX(count, 1) * GS_NS;
}

static void copy_blocks(const summary *all, size_t action, int run, gs_timed_call *call, gs_arena *arena) {
    const gs_raw_results *results = all->results;
    const gs_timed_block *blocks = results->blocks +
                                   (results->times_copies ? 2 * run : run) * results->block_count +
                                   all->unrolled->actions.items[action].first_block;
    gs_time shift = all->origin - all->origins[run] * GS_NS;
    call->block_count =
        all->unrolled->model->kernels.items[gs_step_of(all->unrolled, action)->subject].blocks;
    call->blocks = gs_arena_allocate(arena, call->block_count, sizeof *call->blocks);
    for (int64_t i = 0; i < call->block_count; i++)
        call->blocks[i] = (gs_timed_block){blocks[i].sm, blocks[i].start + shift, blocks[i].end + shift};
}

static void summarise_calls(summary *all, int typical_run, gs_measured_case *measured, gs_arena *arena) {
    gs_time first_start = GS_NEVER, last_end = -GS_NEVER;
    for (size_t i = 0; i < all->results->actions; i++) {
        const gs_step *step = gs_step_of(all->unrolled, i);
        const gs_action *action = &all->unrolled->actions.items[i];
        gs_timed_call call = {
            .step = action->step, .thread = action->thread, .returned = host_median(all, i, true)};
        measured->host_end = GS_MAX(measured->host_end, call.returned);
        if (!gs_is_launch(step) && !gs_is_copy(step))
            continue;
        call.call = host_median(all, i, false);
        call.start = gpu_median(all, i, false, &call.start_spread);
        call.end = gpu_median(all, i, true, &call.end_spread);
        first_start = GS_MIN(first_start, call.start);
        last_end = GS_MAX(last_end, call.end);
        if (gs_is_launch(step) && all->results->blocks &&
            !all->unrolled->model->kernels.items[step->subject].code)
            copy_blocks(all, i, typical_run, &call, arena);
        if (gs_is_launch(step))
            GS_PUSH(measured->launches, call);
        else
            GS_PUSH(measured->copies, call);
    }
    if (all->results->times_copies)
        measured->span = last_end - first_start;
}

void gs_summarise_runs(const gs_unrolled *unrolled, const gs_raw_results *results, gs_measured_case *measured,
                       gs_arena *arena) {
    for (int i = 0; i < GS_MIN(results->note_count, GS_MAX_NOTES); i++)
        GS_PUSH(measured->notes, gs_arena_format(arena, "%s", results->notes[i]));
    if (results->failed) {
        measured->failure = gs_arena_format(arena, "%s", results->failure.message);
        return;
    }
    int runs = results->times_copies ? results->runs / 2 : results->runs;
    summary all = {unrolled, results, runs, GS_NEW(int64_t, runs), GS_NEW(int64_t, runs), 0};
    measured->runs = runs;
    measured->clock = results->clock;
    summarise_calls(&all, summarise_spans(&all, measured), measured, arena);
    measured->launch_call = call_cost(&all, GS_STEP_LAUNCH, GS_STEP_LAUNCH);
    measured->event_call = call_cost(&all, GS_STEP_RECORD, GS_STEP_WAIT);
    measured->copy_call = call_cost(&all, GS_STEP_COPY, GS_STEP_COPY);
    measured->graph_call = call_cost(&all, GS_STEP_GRAPH, GS_STEP_GRAPH);
    for (size_t i = 0; i < unrolled->model->kernels.count; i++)
        GS_PUSH(measured->kernels, results->kernels[i]);
    gs_free(all.origins);
    gs_free(all.values);
}
