#include "validate/error_report.h"

#include "report/svg_plot.h"
#include "report/table.h"

static void add_summary_row(gs_table *table, const gs_error_summary *summary) {
    gs_table_text(table, summary->group ? summary->group : "all");
    gs_table_style(table, summary->group ? GS_STYLE_PLAIN : GS_STYLE_BOLD);
    gs_table_cell(table, "%zu", summary->cases);
    const double shares[] = {summary->mean, summary->median, summary->p90, summary->max};
    for (size_t i = 0; i < GS_COUNT_OF(shares); i++)
        gs_table_cell(table, "%.1f%%", 100 * shares[i]);
    gs_table_cell(table, "%+.1f%%", 100 * summary->bias);
    gs_table_cell(table, "%.1f%%", 100 * summary->ends);
}

static void print_groups(const gs_page *page, const gs_validation *validation) {
    gs_table table = {0};
    gs_table_column(&table, "group", GS_COLUMN_NAME);
    const char *headings[] = {"cases", "mean", "median", "p90", "max", "bias", "ends"};
    for (size_t i = 0; i < GS_COUNT_OF(headings); i++)
        gs_table_column(&table, headings[i], GS_COLUMN_NUMBER);
    for (size_t i = 0; i < validation->groups.count; i++)
        add_summary_row(&table, &validation->groups.items[i]);
    if (validation->groups.count > 1)
        add_summary_row(&table, &validation->all);
    gs_table_print(&table, page);
}

static void print_worst(const gs_page *page, const gs_validation *validation, size_t count) {
    gs_table table = {0};
    gs_table_column(&table, "case", GS_COLUMN_NAME);
    const char *headings[] = {"measured", "spread", "predicted", "error", "ends"};
    for (size_t i = 0; i < GS_COUNT_OF(headings); i++)
        gs_table_column(&table, headings[i], GS_COLUMN_NUMBER);
    for (size_t i = 0; i < count; i++) {
        const gs_case_error *result = &validation->cases.items[i];
        gs_table_cell(&table, "%s/%s", result->measured->group, result->measured->name);
        gs_table_text(&table, gs_show_time((double)result->measured->span).text);
        gs_table_cell(&table, "%.1f%%", 100 * result->measured->spread);
        gs_table_text(&table, result->failure ? "failed" : gs_show_time((double)result->predicted).text);
        gs_table_cell(&table, "%+.1f%%", 100 * result->error);
        gs_table_cell(&table, "%.1f%%", 100 * result->ends);
    }
    gs_table_print(&table, page);
}

void gs_print_errors(const gs_page *page, const gs_validation *validation, size_t worst) {
    const gs_measured_gpu *gpu = &validation->measurement->gpu;
    gs_print_paragraph(page, "", "%s against %s (driver %s)",
                       *validation->device ? validation->device : "Simulation", gpu->title,
                       gpu->driver ? gpu->driver : "unknown");
    gs_print_heading(page, "Error of the span");
    print_groups(page, validation);
    if (validation->unmeasured)
        gs_print_paragraph(page, "", "The GPU could not run %s.",
                           gs_show_counted((int64_t)validation->unmeasured, "more case", "more cases").text);
    if (worst) {
        gs_print_heading(page, "Worst cases");
        print_worst(page, validation, GS_MIN(worst, validation->cases.count));
    }
}

static void write_summary(gs_json *json, const char *key, const gs_error_summary *summary) {
    gs_json_open_object(json, key);
    if (summary->group)
        gs_json_text(json, "group", summary->group);
    gs_json_integer(json, "cases", (int64_t)summary->cases);
    gs_json_number(json, "mean", summary->mean);
    gs_json_number(json, "median", summary->median);
    gs_json_number(json, "p90", summary->p90);
    gs_json_number(json, "max", summary->max);
    gs_json_number(json, "bias", summary->bias);
    gs_json_number(json, "ends", summary->ends);
    gs_json_close_object(json);
}

static void write_case(gs_json *json, const gs_case_error *result) {
    gs_json_open_object(json, NULL);
    gs_json_text(json, "group", result->measured->group);
    gs_json_text(json, "name", result->measured->name);
    gs_json_time(json, "measured_ns", result->measured->span);
    gs_json_number(json, "spread", result->measured->spread);
    if (result->failure)
        gs_json_text(json, "failure", result->failure);
    else
        gs_json_time(json, "predicted_ns", result->predicted);
    gs_json_number(json, "error", result->error);
    gs_json_number(json, "ends", result->ends);
    gs_json_close_object(json);
}

void gs_write_errors_json(gs_json *json, const gs_validation *validation) {
    gs_json_open_object(json, NULL);
    gs_json_text(json, "device", validation->device);
    gs_json_text(json, "gpu", validation->measurement->gpu.title);
    gs_json_text(json, "driver", validation->measurement->gpu.driver);
    gs_json_integer(json, "unmeasured", (int64_t)validation->unmeasured);
    write_summary(json, "all", &validation->all);
    gs_json_open_array(json, "groups");
    for (size_t i = 0; i < validation->groups.count; i++)
        write_summary(json, NULL, &validation->groups.items[i]);
    gs_json_close_array(json);
    gs_json_open_array(json, "cases");
    for (size_t i = 0; i < validation->cases.count; i++)
        write_case(json, &validation->cases.items[i]);
    gs_json_close_array(json);
    gs_json_close_object(json);
}

static gs_plot_series series_of(const gs_validation *validation, gs_arena *arena) {
    gs_plot_point *points = gs_arena_allocate(arena, validation->cases.count, sizeof *points);
    for (size_t i = 0; i < validation->cases.count; i++) {
        const gs_case_error *result = &validation->cases.items[i];
        points[i] = (gs_plot_point){.x = (double)result->measured->span,
                                    .y = (double)result->predicted,
                                    .label = gs_arena_format(arena, "%s/%s: %+.1f%%", result->measured->group,
                                                             result->measured->name, 100 * result->error)};
    }
    return (gs_plot_series){
        gs_arena_format(arena, "%s, mean error %.1f%%", validation->device, 100 * validation->all.mean),
        points, validation->cases.count, .crossed_out = false};
}

void gs_plot_errors(FILE *stream, const gs_validation *validations, size_t count) {
    gs_arena arena = {0};
    gs_plot_series *series = gs_arena_allocate(&arena, count, sizeof *series);
    for (size_t i = 0; i < count; i++)
        series[i] = series_of(&validations[i], &arena);
    gs_write_svg_plot(stream, &(gs_plot){.title = "Predicted against measured span",
                                         .x = {.title = "measured", .unit = GS_UNIT_TIME, .log_base = 10},
                                         .y = {.title = "predicted", .unit = GS_UNIT_TIME, .log_base = 10},
                                         .series = series,
                                         .series_count = count,
                                         .diagonal = true});
    gs_arena_release(&arena);
}
