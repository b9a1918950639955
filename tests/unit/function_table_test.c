// How the report of a long, measured program names and sums its kernels.
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/text_stream.h"
#include "report/inference.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "support/scenario.h"

typedef struct views {
    const char *text, *json;
} views;

static gs_arena arena;

static int release(void **state) {
    (void)state;
    gs_arena_release(&arena);
    return 0;
}

static const char *keep(gs_text_stream *gathered) {
    char *text = gs_text_stream_close(gathered);
    const char *kept = gs_arena_text(&arena, text, strlen(text));
    gs_free(text);
    return kept;
}

// One launch of each, by what its `measured` says.
static views report_on(const char *const *measured, size_t count) {
    const char *kernels = "", *program = "";
    for (size_t i = 0; i < count; i++) {
        kernels = gs_arena_format(&arena, "%sk%zu: {grid: 864, block: 256, measured: {%s}}, ", kernels, i,
                                  measured[i]);
        program = gs_arena_format(&arena, "%s{launch: k%zu}, ", program, i);
    }
    gs_model *model = compile_format("{device: a100-80gb, kernels: {%s}, program: [%s]}", kernels, program);
    gs_outcome *outcome = gs_study(model, &(gs_outcome_options){.run.accounting = true}, &(gs_error){0});
    assert_non_null(outcome);
    gs_inference *inference = gs_inference_of(outcome, NULL, &(gs_error){0});
    views shown;
    gs_text_stream gathered;
    gs_page page = gs_plain_page(gs_text_stream_open(&gathered));
    gs_print_launches(&page, outcome, true);
    gs_print_inference(&page, model, inference, false);
    shown.text = keep(&gathered);
    gs_json json = gs_json_start(gs_text_stream_open(&gathered), false);
    gs_json_open_object(&json, NULL);
    gs_write_run_json(&json, outcome, false);
    gs_json_close_object(&json);
    gs_json_finish(&json);
    shown.json = keep(&gathered);
    gs_inference_free(inference);
    gs_outcome_free(outcome);
    gs_model_free(model);
    return shown;
}

#define REPORT_ON(...)                                                                                       \
    report_on((const char *const[]){__VA_ARGS__}, GS_COUNT_OF(((const char *const[]){__VA_ARGS__})))

// The line that starts so, with single spaces.
static const char *row_of(views shown, const char *start) {
    start = gs_arena_format(&arena, "\n%s", start);
    assert_contains(shown.text, start);
    const char *next = strstr(shown.text, start) + 1;
    char *row = gs_arena_allocate(&arena, strlen(next) + 1, 1);
    for (char *end = row; *next != '\n'; next++)
        if (*next != ' ' || next[1] != ' ')
            *end++ = *next;
    return row;
}

static void instances_of_a_template_go_by_their_operator_or_their_functor(void **state) {
    (void)state;
    views shown = REPORT_ON(
        "time: 40us, symbol: 'void at::map<4, at::AddOp<float> >(int)', operator: 'aten::add'",
        "time: 30us, symbol: 'void at::map<4, at::AddOp<float> >(int)', operator: 'aten::add_'",
        "time: 10us, symbol: 'void at::map<4, at::Binary<at::MulOp> >(int)'",
        "time: 10us, symbol: 'void at::map<4, at::Binary<at::DivOp> >(int)', operator: 'aten::div'",
        "time: 10us, symbol: 'void at::map<4, at::Binary<at::DivOp> >(int)', operator: 'aten::mean'");
    assert_contains(row_of(shown, "map (add)"), " 2 70 us 70% ");
    assert_contains(row_of(shown, "map (DivOp)"), " 2 20 us 20% ");
    assert_contains(row_of(shown, "map (MulOp)"), " 1 10 us 10% ");
}

static void mangled_names_are_read(void **state) {
    (void)state;
    views shown = REPORT_ON("time: 30us, symbol: _ZN3lib5scaleIfEEvPT_",
                            "time: 10us, symbol: _ZN7cutlass6KernelINS_4conv6kernel8ImplicitIfEEEEvv");
    assert_contains(row_of(shown, "scale "), " 1 30 us 75% ");
    assert_contains(row_of(shown, "Implicit "), " 1 10 us 25% ");
}

static void long_names_that_differ_in_the_middle_are_given_whole(void **state) {
    (void)state;
#define LONG_NAME(part)                                                                                      \
    "a_library_generated_this_kernel_for_scaled_dot_products_" part "_with_tiles_of_128_by_128_by_64"
    views shown =
        REPORT_ON("time: 40us, symbol: " LONG_NAME("forward"), "time: 90us, symbol: " LONG_NAME("backward"));
    assert_contains(shown.text, "\n" LONG_NAME("forward") "\n");
    assert_contains(shown.text, "\n" LONG_NAME("backward") "\n");
}

static void a_large_rest_is_given_by_class(void **state) {
    (void)state;
    const char *measured[50];
    for (int i = 0; i < 50; i++)
        measured[i] = gs_arena_format(&arena, "time: %dus, symbol: %s_%d", i < 20 ? 35 : 10,
                                      i < 38   ? "gemm"
                                      : i < 48 ? "softmax"
                                               : "own",
                                      i);
    views shown = report_on(measured, 50);
    assert_contains(row_of(shown, "18 other GEMM kernels"), " 18 180 us 18%");
    assert_contains(row_of(shown, "10 other normalisation kernels"), " 10 100 us 10%");
    assert_contains(row_of(shown, "2 other kernels"), " 2 20 us 2%");
    assert_string_equal(row_of(shown, "GEMM "), "GEMM 38 880 us 88%");
}

static void a_share_is_shown_only_of_the_peak_that_is_named(void **state) {
    (void)state;
    views shown = REPORT_ON("time: 100us, symbol: gemm");
    assert_contains(shown.json,
                    "\"peak_share\":null,\"peak\":null,\"flops_per_second\":null,\"bytes_per_second\":null");
    assert_contains(shown.text, "For 100%, the bottleneck is unknown.");

    // With most of its operator's time, it has all of the FLOPs, but its bytes are not known.
    shown = REPORT_ON("time: 85us, symbol: gemm_bf16, operator: 'aten::mm', share: 0.9,"
                      " inputs: 'c10::BFloat16[16,8192]; c10::BFloat16[8192,8192]'");
    assert_contains(shown.json, "\"peak\":\"tensor\"");
    assert_string_equal(strrchr(row_of(shown, "gemm_bf16"), ' '), " DRAM?");

    shown = REPORT_ON("time: 100us, symbol: scale, dram_percent: 88");
    assert_contains(row_of(shown, "scale"), " DRAM 9");
    assert_null(strstr(shown.text, "unknown"));
}

static void functions_of_one_name_are_numbered_in_the_programs_order(void **state) {
    (void)state;
    views shown =
        REPORT_ON("time: 10us, symbol: 'void map<2>(int)'", "time: 30us, symbol: 'void map<4>(int)'");
    assert_contains(row_of(shown, "map [2]"), " 1 30 us 75% ");
    shown = REPORT_ON("time: 30us, symbol: 'void map<2>(int)'", "time: 10us, symbol: 'void map<4>(int)'");
    assert_contains(row_of(shown, "map [2]"), " 1 10 us 25% ");
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_of_a_template_go_by_their_operator_or_their_functor),
        cmocka_unit_test(mangled_names_are_read),
        cmocka_unit_test(long_names_that_differ_in_the_middle_are_given_whole),
        cmocka_unit_test(a_large_rest_is_given_by_class),
        cmocka_unit_test(a_share_is_shown_only_of_the_peak_that_is_named),
        cmocka_unit_test(functions_of_one_name_are_numbered_in_the_programs_order),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
