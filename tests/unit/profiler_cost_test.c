// --without-profiler. Times are microseconds.
#include <math.h>
#include <string.h>

#include "io/load.h"
#include "report/profiler_cost.h"
#include "study/retiming.h"
#include "support/trace_text.h"

#define RECORDINGS GPUSIM_SOURCE_DIR "/validate/pytorch/profiler/"

static const gs_trace_options without_profiler = {.without_profiler = true};

#define AS_COST(name, key, cost, stopped) cost,
static const double costs[] = {GS_PROFILER_TERMS(AS_COST)};

static double replayed_span(const imported *import) {
    run_log log = REPLAY(import, NULL);
    double span = span_us(&log);
    release_log(&log);
    return span;
}

static double in_us(gs_time time) {
    return (double)time / GS_US;
}

static gs_model *compile_import(const imported *import) {
    gs_model *model = gs_compile(import->description, &gs_file_loader, NULL, &(gs_error){0});
    assert_non_null(model);
    return model;
}

// Inferring the kernels' work and simulating their blocks is most of a replay's cost, and gives these times
// back.
static double span_with_recorded_kernels(const imported *import) {
    gs_model *model = compile_import(import);
    gs_retiming retiming = gs_start_retiming(model);
    for (size_t i = 0; i < model->kernels.count; i++)
        gs_put_placeholder(&retiming, i, (double)model->kernels.items[i].measured->time);
    double span = gs_run_retiming(&retiming, &(gs_run_options){0}).span / GS_US;
    gs_release_retiming(&retiming);
    gs_model_free(model);
    return span;
}

static double held_out_error(gs_unprofiled_process process) {
    FILE *results = fopen(RECORDINGS "unprofiled.tsv", "r");
    assert_non_null(results);
    const char *settings[] = {"cuda", "shapes", "stacks"};
    double errors = 0, recorded_errors = 0;
    int count = 0;
    for (char line[256]; fgets(line, sizeof line, results);) {
        int name_length = (int)strcspn(line, "\t");
        char *column = line + name_length;
        double truth = 0;
        for (gs_unprofiled_process i = 0; i <= process; i++)
            truth = strtod(column, &column) / 1000;
        for (size_t i = 0; i < GS_COUNT_OF(settings); i++, count++) {
            char path[1024];
            snprintf(path, sizeof path, RECORDINGS "%.*s.%s.json.gz", name_length, line, settings[i]);
            imported import =
                import_file(path, &(gs_trace_options){.without_profiler = true, .process = process});
            double span = span_with_recorded_kernels(&import),
                   recorded = in_us(import.summary->recorded.span);
            print_message("%-36s %+.1f%%\n", basename(path), 100 * (span / truth - 1));
            errors += fabs(span / truth - 1);
            recorded_errors += fabs(recorded / truth - 1);
            // What a run without the flag says of it, with no second simulation.
            assert_near(recorded - in_us(import.summary->profiler.span_cost), span, 0.05);
            release_import(&import);
        }
    }
    fclose(results);
    print_message("mean: %.1f%%; as recorded: %.1f%%\n", 100 * errors / count, 100 * recorded_errors / count);
    assert_int_equal(count, 33);
    return errors / count;
}

static void held_out_models_are_within_6_percent(void **state) {
    (void)state;
    assert_true(held_out_error(GS_NEVER_PROFILED) < 0.06);
}

static void so_are_their_steps_after_a_profile(void **state) {
    (void)state;
    assert_true(held_out_error(GS_PROFILER_STOPPED) < 0.06);
}

static void recorded_kernel_times_give_the_span_of_a_whole_replay(void **state) {
    (void)state;
    imported import = import_file(RECORDINGS "encoder_graph.cuda.json.gz", &without_profiler);
    assert_near(span_with_recorded_kernels(&import), replayed_span(&import), 0.005);
    release_import(&import);
}

// Eleven launches, `period` apart, each in an operator with two arguments and a Python frame.
static imported import_chain(double period, double kernel_time, double call_time) {
    trace_text trace;
    start_trace(&trace);
    double end = 0;
    for (int i = 0; i <= 10; i++) {
        double called = 100 + i * period, start = GS_MAX(called + call_time + TRACE_LATENCY_US, end + 1);
        add_event(&trace, "python_function", "forward", called - 4, call_time + 6, "\"Python id\": 1");
        add_event(&trace, "cpu_op", "aten::add", called - 2, call_time + 3, "\"Input Dims\": [[8, 8], []]");
        add_call(&trace, "cudaLaunchKernel", called, call_time);
        add_kernel(&trace, "add", 7, start, kernel_time);
        end = start + kernel_time;
    }
    return import_trace(&trace, &without_profiler);
}

static double cost_of_link(double scale, double after_call) {
    double counts =
        costs[GS_TERM_CALL] + costs[GS_TERM_OPERATOR] + 2 * costs[GS_TERM_ARGUMENT] + costs[GS_TERM_FRAME];
    return scale * counts / 1000 + after_call * costs[GS_TERM_AFTER_CALL] + 4 * costs[GS_TERM_AFTER_OTHER];
}

static void costs_follow_the_events_and_the_hosts_speed(void **state) {
    (void)state;
    const double calls[] = {5, 7, 20}, scales[] = {1, 1.4, GS_PROFILER_MOST_SCALE};
    for (size_t i = 0; i < GS_COUNT_OF(calls); i++) {
        imported import = import_chain(40, 2, calls[i]);
        const gs_profiler_estimate *estimate = &import.summary->profiler;
        assert_int_equal(estimate->amounts[GS_TERM_FRAME], 10);
        assert_int_equal(estimate->amounts[GS_TERM_ARGUMENT], 20);
        assert_near(in_us(estimate->host_time), 400, 1e-9);
        assert_near(replayed_span(&import), 402 - 10 * cost_of_link(scales[i], 36), 0.005);
        assert_near(in_us(import.summary->recorded.span), 402, 1e-9);
        gs_arena arena = {0};
        assert_int_equal(strstr(gs_profiler_note(&arena, import.summary), "no host") != NULL, calls[i] == 20);
        gs_arena_release(&arena);
        release_import(&import);
    }
}

// As shares of the span.
static gs_range range_of_chain(double kernel_time) {
    imported import = import_chain(40, kernel_time, 5);
    gs_error error;
    gs_model *model = compile_import(&import);
    gs_outcome *outcome = gs_study(model, &(gs_outcome_options){0}, &error);
    gs_inference *inference = gs_inference_of(outcome, NULL, &error);
    gs_profiler_effect effect = gs_profiler_effect_of(&inference->arena, &import.log);
    gs_allow_for_host(inference, outcome, effect.host_factors, (gs_run_options){0});
    gs_range range = {inference->span.low / (double)outcome->span,
                      inference->span.high / (double)outcome->span};
    gs_inference_free(inference);
    gs_outcome_free(outcome);
    gs_model_free(model);
    release_import(&import);
    return range;
}

static void the_range_has_the_doubt_about_the_host_where_it_sets_the_pace(void **state) {
    (void)state;
    const double low[] = GS_PROFILER_LOW_FACTORS, high[] = GS_PROFILER_HIGH_FACTORS;
    gs_range host_bound = range_of_chain(2), busy = range_of_chain(100);
    assert_near(host_bound.low, low[GS_NEVER_PROFILED], 0.005);
    assert_near(host_bound.high, high[GS_NEVER_PROFILED], 0.005);
    assert_near(busy.low, 1, 1e-4);
    assert_near(busy.high, 1, 1e-4);
}

// As when the host waits for a data loader.
static void time_far_from_any_event_stays(void **state) {
    (void)state;
    imported import = import_chain(50000, 2, 5);
    assert_near(in_us(import.summary->profiler.host_cost), 10 * cost_of_link(1, GS_PROFILER_REACH / 1e3),
                0.005);
    release_import(&import);
}

static void a_busy_gpu_gains_only_its_gaps(void **state) {
    (void)state;
    imported import = import_chain(40, 100, 5);
    assert_int_equal(import.summary->profiler.span_cost, 0);
    assert_near(replayed_span(&import), 1110 - 10 * GS_PROFILER_GPU_GAP / 1e3, 1e-4);
    release_import(&import);
}

static void time_blocked_in_a_sync_is_not_the_profilers(void **state) {
    (void)state;
    trace_text trace;
    start_trace(&trace);
    add_launch(&trace, "long", 7, 0, 7, 1000);
    add_call(&trace, "cudaDeviceSynchronize", 10, 1000);
    add_launch(&trace, "short", 7, 1020, 1027, 10);
    imported import = import_trace(&trace, &without_profiler);
    assert_near(in_us(import.summary->profiler.host_time), 5 + 5 + 10 + 5, 1e-9);
    assert_near(replayed_span(&import), 1030 - in_us(import.summary->profiler.span_cost), 1e-4);
    release_import(&import);
}

static void no_host_time_becomes_negative(void **state) {
    (void)state;
    trace_text trace;
    start_trace(&trace);
    add_launch(&trace, "first", 7, 0, 7, 1);
    for (int i = 0; i < 1000; i++)
        add_event(&trace, "python_function", "f", 6 + i * 0.05, 0.01, "\"Python id\": 1");
    add_launch(&trace, "second", 7, 105, 112, 1);
    imported import = import_trace(&trace, &without_profiler);
    char *yaml = yaml_of(&import);
    assert_non_null(strstr(yaml, "{host: 10us}"));
    gs_free(yaml);
    release_import(&import);
}

// The profiler makes its call slow, for each node.
static void a_large_graph_does_not_fill_the_launch_queue(void **state) {
    (void)state;
    const int nodes = 300;
    trace_text trace;
    start_trace(&trace);
    add_call(&trace, "cudaGraphLaunch", 0, 300);
    for (int i = 0; i < nodes; i++)
        add_kernel(&trace, "node", 7, 302 + 2 * i, 1.5);
    imported import = import_trace(&trace, &without_profiler);
    assert_false(has_note(&import, "full launch queue"));
    assert_int_equal(import.summary->profiler.amounts[GS_TERM_GRAPH_NODE], nodes);
    assert_true(in_us(import.summary->profiler.host_cost) > nodes * costs[GS_TERM_GRAPH_NODE] / 1000);
    release_import(&import);
}

static void a_trace_with_no_calls_is_refused(void **state) {
    (void)state;
    trace_text trace;
    start_trace(&trace);
    add_kernel(&trace, "alone", 7, 0, 10);
    imported import = import_trace(&trace, &without_profiler);
    assert_null(import.description);
    assert_non_null(strstr(import.error.message, "this has no calls"));
    release_import(&import);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_out_models_are_within_6_percent),
        cmocka_unit_test(so_are_their_steps_after_a_profile),
        cmocka_unit_test(recorded_kernel_times_give_the_span_of_a_whole_replay),
        cmocka_unit_test(the_range_has_the_doubt_about_the_host_where_it_sets_the_pace),
        cmocka_unit_test(costs_follow_the_events_and_the_hosts_speed),
        cmocka_unit_test(time_far_from_any_event_stays),
        cmocka_unit_test(a_busy_gpu_gains_only_its_gaps),
        cmocka_unit_test(time_blocked_in_a_sync_is_not_the_profilers),
        cmocka_unit_test(no_host_time_becomes_negative),
        cmocka_unit_test(a_large_graph_does_not_fill_the_launch_queue),
        cmocka_unit_test(a_trace_with_no_calls_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
