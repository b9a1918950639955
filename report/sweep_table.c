#include <math.h>
#include <string.h>

#include "report/code_facts.h"
#include "report/comparison_report.h"
#include "report/labels.h"
#include "report/sweep_report.h"
#include "report/table.h"
#include "workload/read.h"

// Points this near the best are as good as it, for all that the model can tell.
static const double near_best = 0.01;

const char *gs_metric_label(gs_arena *arena, const gs_metric *metric) {
    return metric->subject ? gs_arena_format(arena, "%s:%s", metric->kind->name, metric->subject)
                           : metric->kind->name;
}

gs_short_text gs_show_metric(const gs_metric *metric, double value) {
    gs_short_text shown = {""};
    if (isnan(value))
        return shown;
    if (metric->kind->is_share)
        return gs_show_percent(value);
    if (metric->kind->unit == GS_UNIT_TIME)
        return gs_show_time(value);
    if (metric->kind->unit == GS_UNIT_BANDWIDTH)
        snprintf(shown.text, sizeof shown.text, value < 100e9 ? "%.3g GB/s" : "%.0f GB/s", value / 1e9);
    else
        snprintf(shown.text, sizeof shown.text, fabs(value - round(value)) < 1e-9 ? "%.0f" : "%.2f", value);
    return shown;
}

const char *gs_sweep_settings(gs_arena *arena, const gs_sweep_plan *plan, int64_t index) {
    const char *text = "";
    for (size_t i = 0; i < plan->axes.count; i++)
        text = gs_arena_format(arena, "%s%s%s=%s", text, i ? ", " : "", plan->axes.items[i].path,
                               gs_sweep_value(arena, plan, index, i));
    return text;
}

// How much worse than the best the point is, as a share; not a number where that has no meaning.
static double behind_best(const gs_sweep *sweep, const gs_sweep_point *point) {
    if (!sweep->best || sweep->best->values[0] == 0)
        return NAN;
    return point->values[0] / sweep->best->values[0] - 1;
}

static void add_row(gs_table *table, const gs_sweep *sweep, const gs_sweep_point *point) {
    const gs_sweep_plan *plan = sweep->plan;
    for (size_t i = 0; i < plan->axes.count; i++)
        gs_table_text(table, gs_sweep_value(&table->arena, plan, point->index, i));
    for (size_t i = 0; i < plan->metrics.count; i++) {
        gs_table_cell(table, "%s",
                      point->error ? "-" : gs_show_metric(&plan->metrics.items[i], point->values[i]).text);
        if (!i)
            gs_table_text(table, gs_show_range(&table->arena,
                                               (gs_likely_range){point->values[0], point->low, point->high},
                                               gs_show_time));
    }
    const char *mark = point->close_to_best ? "~" : "";
    double behind = behind_best(sweep, point);
    if (sweep->best && point->index == sweep->best->index) {
        gs_table_text(table, sweep->close_to_best ? "~best" : "best");
        gs_table_style(table, GS_STYLE_GOOD);
    } else if (point->memory_fit == GS_MEMORY_EXCEEDED) {
        gs_table_text(table, "does not fit");
        gs_table_style(table, GS_STYLE_BAD);
    } else if (isnan(behind)) {
        gs_table_text(table, "");
    } else if (behind >= 1) {
        gs_table_cell(table, "%s%.1fx", mark, 1 + behind);
    } else {
        gs_table_cell(table, "%s%+.1f%%", mark, 100 * behind);
    }
    if (point->error) {
        gs_table_cell(table, "cannot run: %s", point->error);
        gs_table_style(table, GS_STYLE_BAD);
    } else {
        gs_table_text(table, point->bound ? gs_label_of_bound_name(point->bound) : "");
    }
}

static void print_best(const gs_page *page, const gs_sweep *sweep) {
    const gs_metric *metric = &sweep->plan->metrics.items[0];
    int64_t as_good = -1;
    for (int64_t i = 0; i < sweep->count; i++)
        as_good += sweep->points[i].memory_fit != GS_MEMORY_EXCEEDED && !sweep->points[i].close_to_best &&
                   (sweep->points[i].values[0] == sweep->best->values[0] ||
                    fabs(behind_best(sweep, &sweep->points[i])) <= near_best);
    gs_arena arena = {0};
    const char *others =
        as_good ? gs_arena_format(&arena, " %s within %s of it.",
                                  gs_show_counted(as_good, "other point is", "other points are").text,
                                  gs_show_percent(near_best).text)
                : "";
    const char *close = sweep->close_to_best
                            ? gs_arena_format(&arena, " %s too close to call against it (marked ~).",
                                              gs_show_counted(sweep->close_to_best, "point on another GPU is",
                                                              "points on other GPUs are")
                                                  .text)
                            : "";
    bool doubtful =
        sweep->best->memory_fit == GS_MEMORY_TIGHT || sweep->best->memory_fit == GS_MEMORY_UNCERTAIN;
    fputc('\n', page->stream);
    gs_print_paragraph(page, "", "The best %s%s is %s, with %s.%s%s%s", gs_metric_label(&arena, metric),
                       sweep->count < sweep->whole_count ? " of this shard" : "",
                       gs_show_metric(metric, sweep->best->values[0]).text,
                       gs_sweep_settings(&arena, sweep->plan, sweep->best->index),
                       doubtful ? " It may not fit in memory." : "", close, others);
    gs_arena_release(&arena);
}

static bool changes_amount_of_work(const gs_sweep_axis *axis) {
    gs_arena arena = {0};
    gs_error ignored;
    double size;
    bool is_size = gs_name_matches("*.operator.*", axis->path) &&
                   gs_parse_quantity(gs_axis_value(&arena, axis, 0), GS_UNIT_NUMBER, &size, &ignored);
    gs_arena_release(&arena);
    return axis->count > 1 && (is_size || gs_name_matches("*scale_batch", axis->path));
}

static void print_unequal_work(const gs_page *page, const gs_sweep_plan *plan) {
    for (const gs_sweep_axis *axis = plan->axes.items; axis < plan->axes.items + plan->axes.count; axis++) {
        if (!changes_amount_of_work(axis))
            continue;
        gs_print_paragraph(
            page, "", "The points do different amounts of work, since %s varies.%s", axis->path,
            strcmp(axis->path, "scale_batch") != 0 ? ""
                                                   : " The metric span_per_batch is the time per unit of "
                                                     "batch: the span divided by scale_batch.");
        return;
    }
}

// What holds for some point.
typedef struct caveats {
    bool assumed, inferred, planned, forecast, ranges, delays, estimated_registers;
} caveats;

static caveats caveats_of(const gs_sweep *sweep) {
    caveats found = {0};
    for (const gs_sweep_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        found.assumed |= point->assumed;
        found.inferred |= point->inferred;
        found.planned |= point->planned;
        found.forecast |= point->is_forecast;
        found.ranges |= point->low < point->high;
        found.estimated_registers |= point->estimates_registers;
        found.delays |= point->has_delays;
    }
    return found;
}

static void print_caveats(const gs_page *page, const gs_sweep *sweep, caveats found) {
    if (found.ranges)
        gs_print_paragraph(page, "",
                           "The ranges are those of forecasts. A difference between GPUs that lies within "
                           "them is too close to call.");
    else if (found.forecast && gs_basis_of_metric(sweep->plan->metrics.items) == GS_FOLLOWS_NEITHER)
        gs_print_paragraph(page, "",
                           "These are forecasts, so a small difference between GPUs is too close to call; "
                           "--metric span gives ranges.");
    if (found.delays)
        gs_print_paragraph(
            page, "",
            "For some of the span the GPU is idle for no recorded reason, and the trace may lack kernels. "
            "The times keep that delay, and the ranges also allow for its changing as kernels do.");
    if (found.planned)
        gs_print_paragraph(page, "",
                           "An operator is not measured: its time and bottleneck are those of the kernel "
                           "that a library would plan for it.");
    if (found.inferred)
        gs_print_paragraph(page, "",
                           "The bottleneck and the bytes of a measured kernel are inferred, and may be "
                           "guesses; `gpusim run` "
                           "with a point's settings says how far the result could be off.");
    if (found.estimated_registers)
        gs_print_paragraph(page, "", "%s", GS_ESTIMATED_REGISTERS_NOTE);
    if (found.assumed)
        gs_print_paragraph(
            page, "", "Some of the device parameters used are assumed; `gpusim devices NAME` shows which.");
}

void gs_print_sweep(const gs_page *page, const gs_sweep *sweep) {
    const gs_sweep_plan *plan = sweep->plan;
    gs_table table = {0};
    for (size_t i = 0; i < plan->axes.count; i++)
        gs_table_column(&table, plan->axes.items[i].path, GS_COLUMN_NUMBER);
    for (size_t i = 0; i < plan->metrics.count; i++) {
        gs_table_column(&table, gs_metric_label(&table.arena, &plan->metrics.items[i]), GS_COLUMN_NUMBER);
        if (!i)
            gs_table_column(&table, "range", GS_COLUMN_NUMBER);
    }
    caveats found = caveats_of(sweep);
    gs_table_column(&table, "vs. best", GS_COLUMN_NUMBER);
    gs_table_column(&table, found.inferred ? "top kernel bound by (inferred)" : "top kernel bound by",
                    GS_COLUMN_TEXT);
    for (int64_t i = 0; i < sweep->count; i++)
        add_row(&table, sweep, &sweep->points[i]);
    gs_table_print(&table, page);
    if (sweep->best)
        print_best(page, sweep);
    print_unequal_work(page, plan);
    print_caveats(page, sweep, found);
}
