#include "study/sweep.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "study/assumed_parameters.h"
#include "study/sweep_checks.h"
#include "workload/stand_ins.h"

typedef struct sweep_work {
    const gs_variants *variants;
    gs_sweep *sweep;
} sweep_work;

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
        point->memory_fit = gs_memory_fit_of(run.model);
        const gs_kernel_totals *top = gs_top_kernel(&plan->metrics.items[0], run.outcome);
        point->bound = top ? gs_bound_name(top->bound) : NULL;
        point->inferred = top && run.model->kernels.items[top->kernel].measured;
    } else {
        const char *cause = gs_cause_of_failure(&error, &variant);
        size_t size = strlen(cause) + 1;
        point->error = memcpy(gs_allocate(size, 1), cause, size);
    }
    for (size_t i = 0; i < plan->metrics.count; i++)
        point->values[i] = point->error ? NAN : gs_metric_value(&plan->metrics.items[i], run.outcome);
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
        sweep->points[i] =
            (gs_sweep_point){.index = first + i * stride, .values = values + i * plan->metrics.count};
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
    if (!gs_check_sweep_size(plan, error) || !gs_check_sweep(variants, plan, listener, error))
        return NULL;
    gs_sweep *sweep = GS_NEW(gs_sweep, 1);
    *sweep = (gs_sweep){.plan = plan, .whole_count = gs_count_sweep_points(plan)};
    lay_out_points(sweep);
    gs_in_parallel(sweep->count, run_point, &(sweep_work){variants, sweep}, listener, "sweeping");
    find_best(sweep);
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
