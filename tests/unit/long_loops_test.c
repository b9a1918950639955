// Loops that skip trips, against the same loops run whole, and loops that draw their work.
#include <math.h>
#include <string.h>

#include "support/check.h"
#include "support/interpreted.h"

#define BUDGET 2000
#define PLENTY (INT64_C(1) << 32)

static gs_ptx_module *module;

static test_launch launch_of(const char *entry, int threads, int number) {
    return (test_launch){entry,
                         threads,
                         .blocks = 64,
                         .buffers = {zeros_of(GS_ELEMENT_F32, PLENTY), zeros_of(GS_ELEMENT_I32, PLENTY)},
                         .number = number,
                         .options = {.loop_budget = BUDGET}};
}

static test_launch with_uniform_input(test_launch launch, double to) {
    launch.buffers[1].fill = GS_FILL_UNIFORM;
    launch.buffers[1].to = to;
    return launch;
}

static interpreted *run(test_launch launch, int64_t block) {
    interpreted *kernel = start_interpreting(module, launch);
    if (!interpret(kernel, block))
        fail_msg("%s: %s", launch.entry, kernel->error.message);
    return kernel;
}

static void compare_totals(const char *entry, const double *skipped, const double *whole, size_t count,
                           double tolerance) {
    for (size_t i = 0; i < count; i++)
        if (fabs(skipped[i] - whole[i]) > tolerance * whole[i])
            fail_msg("%s: total %zu is %.10g, and not %.10g", entry, i, skipped[i], whole[i]);
}

static void weighted_totals_are_those_of_the_whole_run(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int threads, number;
        double tolerance;
    } cases[] = {
        {"strided", 96, 200003, 1e-9}, {"countdown", 33, 41, 1e-9},      {"tiled", 128, 70001, 1e-9},
        {"shrinking", 96, 3001, 1e-9}, {"square", 32, 131, 1e-9},        {"triangle", 32, 230, 0.02},
        {"ragged", 64, 600, 1e-9},     {"patterned", 32, 9999, 0.005},   {"irregular", 32, 5000, 1e-9},
        {"edges", 32, 9000, 1e-9},     {"outside_range", 32, 9000, 1e-9}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        test_launch launch =
            with_uniform_input(launch_of(cases[i].entry, cases[i].threads, cases[i].number), 8);
        interpreted *skipped = run(launch, 0);
        launch.options.exact = true;
        interpreted *whole = run(launch, 0);
        assert_true(skipped->run.extrapolated && !whole->run.extrapolated);
        assert_true(2 * skipped->run.instructions < whole->run.instructions);
        compare_totals(launch.entry, skipped->lanes_passed, whole->lanes_passed, module->blocks.count,
                       cases[i].tolerance);
        compare_totals(launch.entry, skipped->lanes_accessed, whole->lanes_accessed,
                       module->instructions.count, cases[i].tolerance);
        if (strcmp(launch.entry, "irregular") != 0)
            assert_int_equal(skipped->highest_stored, whole->highest_stored);
        finish_interpreting(skipped);
        finish_interpreting(whole);
    }
}

static void vast_loops_take_few_instructions(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int number;
        double stores; // of each thread
    } cases[] = {{"countdown", 1000000000, 0},
                 {"square", 10000, 1e8},
                 {"runs_ahead", 100000000, 1e8},
                 {"shrinking", 1000000000, 0},
                 {"timed", 2000000000, 0}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        interpreted *kernel = run(launch_of(cases[i].entry, 64, cases[i].number), 0);
        assert_in_range(kernel->run.instructions, BUDGET, 30 * BUDGET);
        if (cases[i].stores > 0)
            assert_near(kernel->stored_lanes, 64 * cases[i].stores, 1e-9);
        assert_int_equal(gs_deciding_clock(kernel->interpreter) != GS_PTX_NONE,
                         strcmp(cases[i].entry, "timed") == 0);
        finish_interpreting(kernel);
    }
}

static void blocks_with_the_same_trips_take_the_same_windows(void **state) {
    (void)state;
    interpreted *kernel = run(launch_of("tiled", 128, 50000000), 0);
    uint64_t first = kernel->digest;
    assert_true(interpret(kernel, 17));
    assert_int_equal(kernel->digest, first);
    finish_interpreting(kernel);
}

static void the_last_trip_is_checked_against_its_buffer(void **state) {
    (void)state;
    test_launch launch = launch_of("strided", 64, 100000000);
    launch.buffers[1].count = launch.number;
    finish_interpreting(run(launch, 0));
    launch.buffers[1].count--;
    interpreted *kernel = start_interpreting(module, launch);
    assert_false(interpret(kernel, 0));
    assert_contains(kernel->error.message, "(element 99999999)");
    finish_interpreting(kernel);
}

static void skipping_alone_puts_no_access_out_of_bounds(void **state) {
    (void)state;
    test_launch launch = launch_of("irregular", 32, 5000);
    launch.buffers[0].count = 1000;
    for (int exact = 0; exact < 2; exact++) {
        launch.options.exact = exact;
        interpreted *kernel = run(launch, 0);
        assert_int_equal(kernel->run.extrapolated, !exact);
        finish_interpreting(kernel);
    }
}

static void loops_that_decide_more_are_skipped_only_if_they_must_be(void **state) {
    (void)state;
    test_launch launch = with_uniform_input(launch_of("counts_then_loops", 32, 3000), 30);
    interpreted *sliced = run(launch, 0);
    launch.options.exact = true;
    interpreted *whole = run(launch, 0);
    assert_false(sliced->run.extrapolated);
    assert_true(whole->stored_lanes > 0);
    assert_near(sliced->stored_lanes, whole->stored_lanes, 0);
    finish_interpreting(sliced);
    finish_interpreting(whole);

    interpreted *vast = run(with_uniform_input(launch_of("counts_then_loops", 32, 1000000000), 30), 0);
    assert_true(vast->run.extrapolated);
    finish_interpreting(vast);

    launch = launch_of("searches", 32, 3000);
    launch.buffers[1].fill = GS_FILL_STEP;
    launch.buffers[1].from = 1;
    interpreted *search = run(launch, 0);
    assert_false(search->run.extrapolated);
    assert_int_equal(search->requests, 3001 + 1);
    finish_interpreting(search);
}

static void skipping_keeps_the_phases_of_mbarriers(void **state) {
    (void)state;
    interpreted *kernel = run(launch_of("phased", 64, 10000019), 0);
    assert_true(kernel->run.extrapolated);
    assert_near(kernel->stored_lanes, 64 * 10000019.0, 1e-9);
    // The library's wait reads the clock, but only to back off.
    assert_int_equal(gs_deciding_clock(kernel->interpreter), GS_PTX_NONE);
    finish_interpreting(kernel);
}

static void resident_blocks_share_the_draws(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int lanes_per_task, tasks_per_draw;
    } cases[] = {{"block_draws", 64, 1}, {"warp_draws", 32, 1}, {"thread_draws", 1, 32}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        test_launch launch = launch_of(cases[i].entry, 64, 1000);
        launch.options.resident_blocks = 7;
        double tasks = 0;
        for (int block = 0; block < 7; block++) {
            interpreted *kernel = run(launch, block);
            assert_true(kernel->run.drew_work);
            assert_int_equal(kernel->lowest_stored, 4 * block * cases[i].tasks_per_draw);
            tasks += kernel->stored_lanes / cases[i].lanes_per_task;
            finish_interpreting(kernel);
        }
        assert_near(tasks, 1000, 0);

        launch.number = 2000000000;
        interpreted *vast = run(launch, 3);
        assert_true(vast->run.extrapolated);
        assert_near(vast->stored_lanes / cases[i].lanes_per_task, launch.number / 7.0, 1e-6);
        finish_interpreting(vast);
    }
}

static void branches_that_drift_are_followed_for_longer(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int number;
        double patience, tolerance;
    } cases[] = {{"drifts", 4000, 1, 0}, {"keeps_best", 30000, 0.06, 0.3}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        test_launch launch = with_uniform_input(launch_of(cases[i].entry, 32, cases[i].number), 1e9);
        launch.options.patience = cases[i].patience;
        interpreted *skipped = run(launch, 0);
        launch.options = (gs_interpreter_options){.exact = true};
        interpreted *whole = run(launch, 0);
        assert_int_equal(skipped->run.extrapolated, cases[i].tolerance > 0);
        assert_true(whole->stored_lanes > 0);
        assert_near(skipped->stored_lanes, whole->stored_lanes, cases[i].tolerance);
        finish_interpreting(skipped);
        finish_interpreting(whole);
    }
}

// As nvcc writes a loop whose inner loop begins after its own counter.
static void a_loop_that_ends_by_a_constant_predicate_can_be_skipped(void **state) {
    (void)state;
    gs_ptx_module *own = read_ptx_text(
        ".version 8.0\n.target sm_90\n.entry k(.param .u64 out) {\n"
        ".reg .b32 i; .reg .b64 a; .reg .pred last, more; ld.param.u64 a, [out]; mov.u32 i, 0;\n"
        "again: add.s32 i, i, 1; setp.ge.s32 last, i, 1000001; mov.pred more, 0; @last bra end;\n"
        "st.global.u32 [a], i; mov.pred more, -1;\nend: @more bra again;\n}\n");
    interpreted *kernel =
        start_interpreting(own, (test_launch){"k", 1, .buffers = {zeros_of(GS_ELEMENT_I32, 1)},
                                              .options = {.loop_budget = BUDGET, .patience = 0.01}});
    assert_true(interpret(kernel, 0));
    assert_near(kernel->stored_lanes, 1e6, 1e-9);
    finish_interpreting(kernel);
    gs_ptx_module_free(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weighted_totals_are_those_of_the_whole_run),
        cmocka_unit_test(vast_loops_take_few_instructions),
        cmocka_unit_test(blocks_with_the_same_trips_take_the_same_windows),
        cmocka_unit_test(the_last_trip_is_checked_against_its_buffer),
        cmocka_unit_test(skipping_alone_puts_no_access_out_of_bounds),
        cmocka_unit_test(loops_that_decide_more_are_skipped_only_if_they_must_be),
        cmocka_unit_test(skipping_keeps_the_phases_of_mbarriers),
        cmocka_unit_test(resident_blocks_share_the_draws),
        cmocka_unit_test(branches_that_drift_are_followed_for_longer),
        cmocka_unit_test(a_loop_that_ends_by_a_constant_predicate_can_be_skipped),
    };
    module = read_test_ptx("loops.ptx");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gs_ptx_module_free(module);
    return failed;
}
