// What a block that runs alone is told of the others: their additions to counters, and the ends of its waits.
#include "support/check.h"
#include "support/interpreted.h"

enum {
    THREADS = 64,
    BLOCKS = 100,
    RESIDENT = 10
};

static gs_ptx_module *module;

static test_launch launch_of(const char *entry, int number) {
    return (test_launch){entry,
                         THREADS,
                         BLOCKS,
                         .buffers = {zeros_of(GS_ELEMENT_F32, 100000), zeros_of(GS_ELEMENT_I32, 256)},
                         .number = number,
                         .options = {.resident_blocks = RESIDENT, .patience = 0.01}};
}

static interpreted *run(test_launch launch, int64_t block) {
    interpreted *kernel = start_interpreting(module, launch);
    if (!interpret(kernel, block))
        fail_msg("%s: %s", launch.entry, kernel->error.message);
    return kernel;
}

static void counters_hold_what_earlier_blocks_added(void **state) {
    (void)state;
    interpreted *kernel = run(launch_of("takes_ticket", 0), 0);
    assert_true(interpret(kernel, 0) && interpret(kernel, 37));
    assert_int_equal(kernel->lowest_stored, 4 * 37 * THREADS);
    assert_false(kernel->run.drew_work);
    assert_int_equal(gs_deciding_load(kernel->interpreter, 1), GS_PTX_NONE);
    finish_interpreting(kernel);

    kernel = run(launch_of("last_finishes", 0), 0);
    for (int block = 1; block < BLOCKS; block++) {
        assert_true(interpret(kernel, block));
        assert_int_equal(kernel->global_stores, block == BLOCKS - 1);
    }
    finish_interpreting(kernel);
}

static void a_guess_at_a_counter_puts_no_access_out_of_bounds(void **state) {
    (void)state;
    test_launch launch = launch_of("filters", 0);
    launch.buffers[0].count = THREADS + BLOCKS - 1;
    interpreted *kernel = run(launch, 0);
    assert_true(interpret(kernel, BLOCKS - 1));
    finish_interpreting(kernel);
}

static void work_is_drawn_only_where_a_counter_ends_the_loop(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int number, stores;
        bool draws;
    } cases[] = {{"fills_up", 100000, 10, false},
                 {"fills_up", 3 * THREADS * RESIDENT, 3, true},
                 {"overflows_bins", 8, 1, false},
                 {"flags_the_end", 7 * RESIDENT, 7, true}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        interpreted *kernel = run(launch_of(cases[i].entry, cases[i].number), 3);
        assert_int_equal(kernel->run.drew_work, cases[i].draws);
        assert_near(kernel->stored_lanes, cases[i].stores * THREADS, 0);
        finish_interpreting(kernel);
    }
}

static void a_wait_for_another_block_is_ended_and_told(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int stored_lanes, most_requests;
    } cases[] = {{"syncs_grid", 5 * THREADS, 30}, {"looks_back", THREADS + 32, 6}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        interpreted *kernel = run(launch_of(cases[i].entry, 5), 50);
        assert_int_not_equal(gs_unanswered_wait(kernel->interpreter), GS_PTX_NONE);
        assert_near(kernel->stored_lanes, cases[i].stored_lanes, 0);
        assert_true(kernel->requests <= cases[i].most_requests);
        finish_interpreting(kernel);
    }
}

static void a_loop_that_the_block_can_end_is_run_to_its_end(void **state) {
    (void)state;
    interpreted *kernel = run(launch_of("waits_for_own_warp", 50), 1);
    assert_int_equal(gs_unanswered_wait(kernel->interpreter), GS_PTX_NONE);
    assert_int_equal(kernel->lowest_stored, 4 * 5);
    finish_interpreting(kernel);

    test_launch launch = launch_of("probes", 200);
    launch.buffers[1].fill = GS_FILL_STEP;
    launch.buffers[1].from = 1;
    kernel = run(launch, 1);
    assert_int_equal(gs_unanswered_wait(kernel->interpreter), GS_PTX_NONE);
    assert_true(kernel->requests > 200);
    finish_interpreting(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_hold_what_earlier_blocks_added),
        cmocka_unit_test(a_guess_at_a_counter_puts_no_access_out_of_bounds),
        cmocka_unit_test(work_is_drawn_only_where_a_counter_ends_the_loop),
        cmocka_unit_test(a_wait_for_another_block_is_ended_and_told),
        cmocka_unit_test(a_loop_that_the_block_can_end_is_run_to_its_end),
    };
    module = read_test_ptx("grids.ptx");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gs_ptx_module_free(module);
    return failed;
}
