// A comparison as public records.
#include <math.h>

#include "api/report.h"
#include "report/comparison_report.h"
#include "workload/memory_fit.h"

_Static_assert((int)GPUSIM_WITHOUT_HOST == GS_WITHOUT_HOST &&
                   (int)GPUSIM_WITHOUT_HOST_OR_COLLECTIVES == GS_WITHOUT_HOST_OR_COLLECTIVES,
               "conditions are indices of both kinds");

static gpusim_side public_side(const gs_side *side) {
    if (side->error)
        return (gpusim_side){
            .size = sizeof(gpusim_side), .file = side->file, .device = side->device, .error = side->error};
    return (gpusim_side){.size = sizeof(gpusim_side),
                         .file = side->file,
                         .device = side->run.model->device.name,
                         .span_ns = side->span.likely / GS_NS,
                         .span_low_ns = side->span.low / GS_NS,
                         .span_high_ns = side->span.high / GS_NS,
                         .speedup = side->speedup.likely,
                         .speedup_low = side->speedup.low,
                         .speedup_high = side->speedup.high,
                         .kernel_time_ns = side->run.outcome->kernel_time / GS_NS,
                         .cost_per_run = gs_cost_of_a_run(side),
                         .steps = side->run.model->iterations.count,
                         .steps_found_by = gs_iteration_source_name(side->run.model->iterations.source),
                         .peak_memory_bytes = side->run.model->peak_memory,
                         .memory_bytes = side->run.model->device.memory_size,
                         .memory_fit = gs_memory_fit_names[gs_memory_fit_of(side->run.model)]};
}

static gpusim_pace public_pace(const gs_comparison *comparison, const gs_pace *pace) {
    double items = comparison->item ? comparison->items_per_step : NAN;
    gs_likely_range cost = gs_scaled_range(pace->cost, GS_MILLION);
    return (gpusim_pace){.size = sizeof(gpusim_pace),
                         .step_ns = pace->step.likely / GS_NS,
                         .step_low_ns = pace->step.low / GS_NS,
                         .step_high_ns = pace->step.high / GS_NS,
                         .speedup = pace->speedup.likely,
                         .speedup_low = pace->speedup.low,
                         .speedup_high = pace->speedup.high,
                         .cost_per_million_steps = cost.likely,
                         .cost_per_million_steps_low = cost.low,
                         .cost_per_million_steps_high = cost.high,
                         .items_per_second = items * GS_SECOND / pace->step.likely,
                         .cost_per_million_items = cost.likely / items,
                         .speed_too_close = pace->close_to_baseline[GS_BY_SPEED],
                         .cost_too_close = pace->close_to_baseline[GS_BY_COST],
                         .as_fast_as_fastest = pace->close_to_best[GS_BY_SPEED],
                         .as_cheap_as_cheapest = pace->close_to_best[GS_BY_COST]};
}

static int index_of(const gs_comparison *comparison, const gs_side *side) {
    return side ? (int)(side - comparison->sides.items) : -1;
}

static gpusim_verdict public_verdict(gs_arena *arena, const gs_comparison *comparison,
                                     gs_condition condition) {
    const gs_verdict *verdicts = comparison->verdicts[condition];
    return (gpusim_verdict){.size = sizeof(gpusim_verdict),
                            .text = gs_verdict_text(arena, comparison, condition),
                            .by_step = comparison->by_step,
                            .fastest = index_of(comparison, verdicts[GS_BY_SPEED].best),
                            .cheapest = index_of(comparison, verdicts[GS_BY_COST].best),
                            .speed_too_close = verdicts[GS_BY_SPEED].too_close,
                            .cost_too_close = verdicts[GS_BY_COST].too_close};
}

gpusim_report *gs_report_of_compare(gs_compare_result *result) {
    if (!result)
        return NULL;
    const gs_comparison *comparison = &result->comparison;
    gs_arena *arena = &result->base.arena;
    gpusim_report *report = gs_report_of(&result->base);
    size_t sides = report->side_count = comparison->sides.count;
    size_t conditions = report->verdict_count = (size_t)comparison->condition_count;
    report->sides = gs_arena_allocate(arena, sides, sizeof *report->sides);
    report->verdicts = gs_arena_allocate(arena, conditions, sizeof *report->verdicts);
    report->paces = gs_arena_allocate(arena, conditions * sides, sizeof *report->paces);
    for (size_t i = 0; i < sides; i++)
        report->sides[i] = public_side(&comparison->sides.items[i]);
    for (gs_condition condition = 0; condition < conditions; condition++) {
        report->verdicts[condition] = public_verdict(arena, comparison, condition);
        for (size_t i = 0; i < sides; i++)
            if (!comparison->sides.items[i].error)
                report->paces[condition * sides + i] =
                    public_pace(comparison, &comparison->sides.items[i].paces[condition]);
    }
    return report;
}
