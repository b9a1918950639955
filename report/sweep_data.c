// A point's record never depends on the other points, so the shards' rows together equal the whole.
#include <math.h>

#include "io/csv_writer.h"
#include "io/json_writer.h"
#include "report/sweep_report.h"

static const char *key_of(gs_arena *arena, const gs_metric *metric) {
    gs_unit unit = metric->kind->unit;
    return gs_arena_format(arena, "%s%s%s%s", metric->kind->name,
                           unit == GS_UNIT_TIME        ? "_ns"
                           : unit == GS_UNIT_BANDWIDTH ? "_gb_per_s"
                                                       : "",
                           metric->subject ? ":" : "", metric->subject ? metric->subject : "");
}

// Short times keep their picoseconds, since a block can take less than a nanosecond.
static double in_key_unit(const gs_metric *metric, double value) {
    if (metric->kind->unit == GS_UNIT_TIME)
        return value < GS_US ? round(value) / GS_NS : round(value / GS_NS);
    return round((metric->kind->unit == GS_UNIT_BANDWIDTH ? value / 1e9 : value) * 1e6) / 1e6;
}

static bool is_number(const char *text, double *number) {
    gs_error ignored;
    return gs_parse_quantity(text, GS_UNIT_NUMBER, number, &ignored);
}

static void write_json_number(gs_json *json, const char *key, double number) {
    if (number == round(number) && fabs(number) < 0x1p53)
        gs_json_integer(json, key, (int64_t)number);
    else
        gs_json_number(json, key, number);
}

static void write_json_point(gs_json *json, const gs_sweep_plan *plan, const gs_sweep_point *point) {
    gs_arena arena = {0};
    gs_json_open_object(json, NULL);
    gs_json_integer(json, "point", point->index);
    gs_json_open_object(json, "set");
    for (size_t i = 0; i < plan->axes.count; i++) {
        const char *value = gs_sweep_value(&arena, plan, point->index, i);
        double number;
        if (is_number(value, &number))
            write_json_number(json, plan->axes.items[i].path, number);
        else
            gs_json_text(json, plan->axes.items[i].path, value);
    }
    gs_json_close_object(json);
    if (point->error)
        gs_json_text(json, "span_ns", NULL);
    else
        gs_json_time(json, "span_ns", point->span);
    gs_json_open_object(json, "metrics");
    for (size_t i = 0; i < plan->metrics.count; i++) {
        const gs_metric *metric = &plan->metrics.items[i];
        write_json_number(json, key_of(&arena, metric), in_key_unit(metric, point->values[i]));
    }
    gs_json_close_object(json);
    if (!isnan(point->low)) {
        write_json_number(json, "range_low", in_key_unit(plan->metrics.items, point->low));
        write_json_number(json, "range_high", in_key_unit(plan->metrics.items, point->high));
    }
    gs_json_text(json, "bound", point->bound);
    gs_json_bool(json, "bound_inferred", point->inferred);
    if (point->error) {
        gs_json_text(json, "error", point->error);
    } else {
        gs_json_bool(json, "rests_on_assumed", point->assumed);
        if (point->memory_fit != GS_MEMORY_UNKNOWN)
            gs_json_text(json, "memory_fit", gs_memory_fit_names[point->memory_fit]);
    }
    gs_json_close_object(json);
    gs_arena_release(&arena);
}

void gs_write_sweep_json(FILE *stream, const gs_sweep *sweep) {
    gs_arena arena = {0};
    gs_json json = gs_json_start(stream, true);
    gs_json_open_object(&json, NULL);
    gs_json_integer(&json, "format", 1);
    gs_json_text(&json, "metric", key_of(&arena, &sweep->plan->metrics.items[0]));
    gs_json_integer(&json, "points_in_study", sweep->whole_count);
    gs_json_number(&json, "best", sweep->best ? (double)sweep->best->index : NAN);
    if (sweep->close_to_best) {
        gs_json_open_array(&json, "as_good");
        for (int64_t i = 0; i < sweep->count; i++)
            if (sweep->points[i].close_to_best)
                gs_json_integer(&json, NULL, sweep->points[i].index);
        gs_json_close_array(&json);
    }
    gs_json_open_array(&json, "points");
    for (int64_t i = 0; i < sweep->count; i++)
        write_json_point(&json, sweep->plan, &sweep->points[i]);
    gs_json_close_array(&json);
    gs_json_close_object(&json);
    gs_json_finish(&json);
    gs_arena_release(&arena);
}

static void write_csv_row(gs_csv *csv, const gs_sweep *sweep, const gs_sweep_point *point) {
    const gs_sweep_plan *plan = sweep->plan;
    gs_arena arena = {0};
    gs_csv_number(csv, (double)point->index);
    for (size_t i = 0; i < plan->axes.count; i++) {
        const char *value = gs_sweep_value(&arena, plan, point->index, i);
        double number;
        if (is_number(value, &number))
            gs_csv_number(csv, number);
        else
            gs_csv_text(csv, value);
    }
    for (size_t i = 0; i < plan->metrics.count; i++)
        gs_csv_number(csv, in_key_unit(&plan->metrics.items[i], point->values[i]));
    gs_csv_text(csv, point->bound);
    gs_csv_text(csv, point->error);
    if (sweep->may_forecast) {
        gs_csv_number(csv, in_key_unit(plan->metrics.items, point->low));
        gs_csv_number(csv, in_key_unit(plan->metrics.items, point->high));
    }
    gs_csv_end_row(csv);
    gs_arena_release(&arena);
}

void gs_write_sweep_csv(FILE *stream, const gs_sweep *sweep) {
    const gs_sweep_plan *plan = sweep->plan;
    gs_arena arena = {0};
    gs_csv csv = {.stream = stream};
    gs_csv_text(&csv, "point");
    for (size_t i = 0; i < plan->axes.count; i++)
        gs_csv_text(&csv, plan->axes.items[i].path);
    for (size_t i = 0; i < plan->metrics.count; i++)
        gs_csv_text(&csv, key_of(&arena, &plan->metrics.items[i]));
    gs_csv_text(&csv, "bound");
    gs_csv_text(&csv, "error");
    if (sweep->may_forecast) {
        gs_csv_text(&csv, "range_low");
        gs_csv_text(&csv, "range_high");
    }
    gs_csv_end_row(&csv);
    for (int64_t i = 0; i < sweep->count; i++)
        write_csv_row(&csv, sweep, &sweep->points[i]);
    gs_arena_release(&arena);
}
