#include "study/sweep.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/parallel.h"
#include "study/assumed_parameters.h"
#include "study/infer/forecast.h"
#include "study/sweep_checks.h"
#include "study/verdict.h"
#include "workload/stand_ins.h"

typedef struct sweep_work {
    const gs_variants *variants;
    gs_sweep *sweep;
} sweep_work;

static bool has_forecasts(const gs_model *model) {
    const gs_device *recording = NULL;
    for (size_t i = 0; i < model->kernels.count; i++) {
        const gs_measured *measured = model->kernels.items[i].measured;
        if (!measured)
            continue;
        if (measured->planned || gs_changes_anything(&measured->change) ||
            (measured->device != recording && gs_kinship_of(measured->device, &model->device) != GS_SAME_GPU))
            return true;
        recording = measured->device;
    }
    return false;
}

static void find_range(gs_sweep_point *point, gs_metric_basis basis, const gs_outcome *outcome,
                       gs_run_options options) {
    gs_error ignored; // the point then has no range
    gs_inference *inference = gs_inference_of(outcome, &options, &ignored);
    if (!inference)
        return;
    bool of_span = basis == GS_FOLLOWS_SPAN;
    gs_range ends = of_span ? inference->span : inference->kernel_time;
    gs_likely_range range = {of_span ? (double)outcome->span : outcome->kernel_time, ends.low, ends.high};
    if (of_span && gs_may_have_notable_delays(outcome)) {
        gs_delay_doubt doubt = gs_delay_doubt_of(outcome, inference, options);
        point->has_delays = doubt.notable;
        if (point->has_delays)
            range = gs_stretched_range(range, gs_delay_shift(&doubt, doubt.changes.span, range.likely));
    }
    point->low = point->values[0] * range.low / range.likely;
    point->high = point->values[0] * range.high / range.likely;
    gs_inference_free(inference);
}

static void run_point(void *context, int64_t position, int worker) {
    (void)worker;
    const sweep_work *work = context;
    const gs_sweep_plan *plan = work->sweep->plan;
    gs_sweep_point *point = &work->sweep->points[position];
    gs_arena arena = {0};
    gs_variant variant = gs_sweep_variant(&arena, plan, point->index);
    gs_variant_run run;
    gs_error error;
    if (gs_run_variant(work->variants, &variant, &run, &error)) {
        point->span = run.outcome->span;
        point->assumed = gs_assumed_parameters_of(run.outcome).count > 0;
        point->stand_in = gs_has_stand_ins(run.model);
        point->estimates_registers = gs_estimates_registers(run.model);
        point->memory_fit = gs_memory_fit_of(run.model);
        const gs_kernel_totals *top = gs_top_kernel(&plan->metrics.items[0], run.outcome);
        point->bound = top ? gs_bound_name(top->bound) : NULL;
        const gs_measured *measured = top ? run.model->kernels.items[top->kernel].measured : NULL;
        point->planned = measured && measured->planned;
        point->inferred = measured && !measured->planned;
        point->gpu = gs_hash_bytes(run.model->device.name, strlen(run.model->device.name));
        point->is_forecast = has_forecasts(run.model);
    } else {
        const char *cause = gs_cause_of_failure(&error, &variant);
        size_t size = strlen(cause) + 1;
        point->error = memcpy(gs_allocate(size, 1), cause, size);
    }
    for (size_t i = 0; i < plan->metrics.count; i++)
        point->values[i] = point->error ? NAN : gs_metric_value(&plan->metrics.items[i], run.outcome);
    gs_metric_basis basis = gs_basis_of_metric(&plan->metrics.items[0]);
    if (point->is_forecast && basis != GS_FOLLOWS_NEITHER)
        find_range(point, basis, run.outcome, gs_run_options_of(work->variants));
    gs_release_variant_run(&run);
    gs_arena_release(&arena);
}

static void lay_out_points(gs_sweep *sweep) {
    const gs_sweep_plan *plan = sweep->plan;
    int64_t stride = GS_MAX(plan->shards, 1), first = GS_MAX(plan->shard, 1) - 1;
    sweep->count = (sweep->whole_count - first + stride - 1) / stride;
    sweep->points = gs_arena_allocate(&sweep->arena, sweep->count, sizeof *sweep->points);
    double *values = gs_arena_allocate(&sweep->arena, sweep->count * plan->metrics.count, sizeof *values);
    for (int64_t i = 0; i < sweep->count; i++)
        sweep->points[i] = (gs_sweep_point){
            .index = first + i * stride, .values = values + i * plan->metrics.count, .low = NAN, .high = NAN};
}

static void find_best(gs_sweep *sweep) {
    double sign = sweep->plan->metrics.items[0].kind->more_is_better ? -1 : 1;
    for (const gs_sweep_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        sweep->failures += point->error != NULL;
        if (!isnan(point->values[0]) && point->memory_fit != GS_MEMORY_EXCEEDED &&
            (!sweep->best || sign * point->values[0] < sign * sweep->best->values[0]))
            sweep->best = point;
    }
}

static gs_likely_range range_of(const gs_sweep_point *point) {
    return (gs_likely_range){point->values[0], fmin(point->low, point->values[0]),
                             fmax(point->high, point->values[0])};
}

// Points on one GPU share most of their error, so their ranges say little of which is better.
static void find_close_points(gs_sweep *sweep) {
    const gs_sweep_point *best = sweep->best;
    for (gs_sweep_point *point = sweep->points; best && point < sweep->points + sweep->count; point++) {
        point->close_to_best = !point->error && point->memory_fit != GS_MEMORY_EXCEEDED &&
                               point->gpu != best->gpu && !(isnan(point->low) && isnan(best->low)) &&
                               gs_is_too_close(gs_ratio_of(range_of(point), range_of(best)));
        sweep->close_to_best += point->close_to_best;
    }
}

static void warn_of_stand_ins(const gs_sweep *sweep, const gs_listener *listener) {
    long long count = 0;
    for (int64_t i = 0; i < sweep->count; i++)
        count += sweep->points[i].stand_in;
    if (count)
        gs_warn_at(listener, (gs_place){0},
                   "at %lld of the points the GPU lacks a number type that the kernels ask for, such as bf16 "
                   "or fp8, so another stands in; `gpusim run` names it",
                   count);
}

static void warn_of_memory(const gs_sweep *sweep, const gs_listener *listener) {
    long long counts[GS_MEMORY_FIT_COUNT] = {0};
    for (int64_t i = 0; i < sweep->count; i++)
        counts[sweep->points[i].memory_fit]++;
    if (counts[GS_MEMORY_EXCEEDED])
        gs_warn_at(listener, (gs_place){0},
                   "at %lld of the points the work does not fit in the GPU's memory; such a point is "
                   "simulated as if it did, and is never the best",
                   counts[GS_MEMORY_EXCEEDED]);
    if (counts[GS_MEMORY_TIGHT] + counts[GS_MEMORY_UNCERTAIN])
        gs_warn_at(listener, (gs_place){0},
                   "at %lld of the points the work may not fit in the GPU's memory; `gpusim run` with a "
                   "point's settings says why",
                   counts[GS_MEMORY_TIGHT] + counts[GS_MEMORY_UNCERTAIN]);
}

gs_sweep *gs_run_sweep(const gs_variants *variants, const gs_sweep_plan *plan, const gs_listener *listener,
                       gs_error *error) {
    bool may_forecast = false;
    if (!gs_check_sweep_size(plan, error) || !gs_check_sweep(variants, plan, listener, &may_forecast, error))
        return NULL;
    gs_sweep *sweep = GS_NEW(gs_sweep, 1);
    *sweep =
        (gs_sweep){.plan = plan, .whole_count = gs_count_sweep_points(plan), .may_forecast = may_forecast};
    lay_out_points(sweep);
    gs_in_parallel(sweep->count, run_point, &(sweep_work){variants, sweep}, listener, "sweeping");
    find_best(sweep);
    find_close_points(sweep);
    warn_of_stand_ins(sweep, listener);
    warn_of_memory(sweep, listener);
    return sweep;
}

void gs_sweep_free(gs_sweep *sweep) {
    for (int64_t i = 0; i < sweep->count; i++)
        gs_free(sweep->points[i].error);
    gs_arena_release(&sweep->arena);
    gs_free(sweep);
}
