#include <math.h>
#include <string.h>

#include "report/labels.h"
#include "report/sweep_report.h"
#include "report/table.h"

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
    for (size_t i = 0; i < plan->metrics.count; i++)
        gs_table_cell(table, "%s",
                      point->error ? "-" : gs_show_metric(&plan->metrics.items[i], point->values[i]).text);
    double behind = behind_best(sweep, point);
    if (sweep->best && point->index == sweep->best->index) {
        gs_table_text(table, "best");
        gs_table_style(table, GS_STYLE_GOOD);
    } else if (point->memory_fit == GS_MEMORY_EXCEEDED) {
        gs_table_text(table, "does not fit");
        gs_table_style(table, GS_STYLE_BAD);
    } else if (isnan(behind)) {
        gs_table_text(table, "");
    } else if (behind >= 1) {
        gs_table_cell(table, "%.1fx", 1 + behind);
    } else {
        gs_table_cell(table, "%+.1f%%", 100 * behind);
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
        as_good += sweep->points[i].memory_fit != GS_MEMORY_EXCEEDED &&
                   (sweep->points[i].values[0] == sweep->best->values[0] ||
                    fabs(behind_best(sweep, &sweep->points[i])) <= near_best);
    gs_arena arena = {0};
    const char *others =
        as_good ? gs_arena_format(&arena, " %s within %s of it.",
                                  gs_show_counted(as_good, "other point is", "other points are").text,
                                  gs_show_percent(near_best).text)
                : "";
    bool doubtful =
        sweep->best->memory_fit == GS_MEMORY_TIGHT || sweep->best->memory_fit == GS_MEMORY_UNCERTAIN;
    fputc('\n', page->stream);
    gs_print_paragraph(page, "", "The best %s%s is %s, with %s.%s%s", gs_metric_label(&arena, metric),
                       sweep->count < sweep->whole_count ? " of this shard" : "",
                       gs_show_metric(metric, sweep->best->values[0]).text,
                       gs_sweep_settings(&arena, sweep->plan, sweep->best->index),
                       doubtful ? " It may not fit in memory." : "", others);
    gs_arena_release(&arena);
}

void gs_print_sweep(const gs_page *page, const gs_sweep *sweep) {
    const gs_sweep_plan *plan = sweep->plan;
    gs_table table = {0};
    for (size_t i = 0; i < plan->axes.count; i++)
        gs_table_column(&table, plan->axes.items[i].path, GS_COLUMN_NUMBER);
    for (size_t i = 0; i < plan->metrics.count; i++)
        gs_table_column(&table, gs_metric_label(&table.arena, &plan->metrics.items[i]), GS_COLUMN_NUMBER);
    bool assumed = false, inferred = false;
    for (int64_t i = 0; i < sweep->count; i++) {
        assumed |= sweep->points[i].assumed;
        inferred |= sweep->points[i].inferred;
    }
    gs_table_column(&table, "vs. best", GS_COLUMN_NUMBER);
    gs_table_column(&table, inferred ? "top kernel bound by (inferred)" : "top kernel bound by",
                    GS_COLUMN_TEXT);
    for (int64_t i = 0; i < sweep->count; i++)
        add_row(&table, sweep, &sweep->points[i]);
    gs_table_print(&table, page);
    if (sweep->best)
        print_best(page, sweep);
    if (inferred)
        gs_print_paragraph(page, "",
                           "The bottleneck and the bytes of a measured kernel are inferred, and may be "
                           "guesses; `gpusim run` "
                           "with a point's settings says how far the result could be off.");
    if (assumed)
        gs_print_paragraph(
            page, "", "Some of the device parameters used are assumed; `gpusim devices NAME` shows which.");
}
