// A comparison as a chart of speed against cost.
#include <math.h>

#include "report/comparison_report.h"
#include "report/svg_plot.h"
#include "study/verdict.h"

typedef struct chart {
    const gs_comparison *comparison;
    bool by_cost; // else the sides stand next to each other
    gs_cost_unit unit;
    gs_arena arena;
} chart;

static gs_plot_point point_of(chart *c, const gs_side *side, gs_condition condition, size_t position) {
    const gs_pace *pace = &side->paces[condition];
    gs_likely_range rate = gs_rate_of(c->comparison, pace), cost = gs_scaled_range(pace->cost, c->unit.steps);
    gs_plot_point point = {.x = (double)position,
                           .y = rate.likely,
                           .y_range = {rate.low, rate.high},
                           .hollow = condition != GS_AS_IS};
    point.label = gs_arena_format(&c->arena, "%s%s: %s per %s", gs_side_label(&c->arena, c->comparison, side),
                                  point.hollow ? ", with the host out of the way" : "",
                                  gs_show_time(pace->step.likely).text, gs_step_word(c->comparison));
    if (c->by_cost) {
        point.x = cost.likely;
        point.x_range[0] = cost.low;
        point.x_range[1] = cost.high;
    }
    return point;
}

static gs_plot_series series_of(chart *c, const gs_side *side, size_t position) {
    bool has_place = !side->error && !(c->by_cost && isnan(side->price));
    size_t count = !has_place ? 0 : GS_MIN((size_t)c->comparison->condition_count, GS_WITHOUT_HOST + 1);
    gs_plot_point *points = gs_arena_allocate(&c->arena, count, sizeof *points);
    for (size_t condition = 0; condition < count; condition++) // the hollow mark lies below
        points[count - 1 - condition] = point_of(c, side, (gs_condition)condition, position);
    const char *why_not = side->error             ? " (cannot run)"
                          : !has_place            ? " (no price)"
                          : !gs_is_eligible(side) ? " (does not fit)"
                                                  : "";
    const char *name =
        gs_fit_name(&c->arena, gs_side_label(&c->arena, c->comparison, side), *why_not ? 17 : 32);
    return (gs_plot_series){gs_arena_format(&c->arena, "%s%s", name, why_not), points, count,
                            .crossed_out = !gs_is_eligible(side)};
}

void gs_write_comparison_svg(FILE *stream, const gs_comparison *comparison) {
    int prices = 0;
    GS_EACH_SIDE (side, comparison) {
        prices += !side->error && !isnan(side->price);
    }
    chart c = {.comparison = comparison, .by_cost = prices > 1};
    c.unit = gs_cost_unit_of(&c.arena, comparison);
    size_t count = comparison->sides.count;
    gs_plot_series *series = gs_arena_allocate(&c.arena, count, sizeof *series);
    const char **names = (const char **)gs_arena_allocate(&c.arena, count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        series[i] = series_of(&c, &comparison->sides.items[i], i);
        names[i] = gs_side_label(&c.arena, comparison, &comparison->sides.items[i]);
    }
    gs_plot plot = {
        .title = c.by_cost ? "Speed against cost: up and to the left is better" : "Speed",
        .note = comparison->condition_count > 1
                    ? "Bars show the ranges. Hollow marks are with the host out of the way."
                    : "Bars show the ranges.",
        .x = {.title = "", .categories = names, .category_count = (int)count},
        .y = {.title = gs_arena_format(&c.arena, "%ss per second",
                                       comparison->item ? comparison->item : gs_step_word(comparison)),
              .from_zero = true},
        .series = series,
        .series_count = count};
    if (c.by_cost)
        plot.x =
            (gs_plot_axis){.title = gs_arena_format(&c.arena, "cost per %s", c.unit.name), .from_zero = true};
    gs_write_svg_plot(stream, &plot);
    gs_arena_release(&c.arena);
}
