// Atomics on one address take turns, within their own launch.
#include "models/plan.h"
#include "support/run_log.h"

#define SCENARIO                                                                                             \
    "device: h100-sxm\nkernels:\n"                                                                           \
    "  count: {grid: 4000, block: 256, cache: cold,"                                                         \
    " work: {other: 9, chain_cycles: 60, load_bytes: 64, dram_load_bytes: 64, atomic_cycles: 64}}\n"         \
    "  read: {grid: 528, block: 256, items: 5e7, work: {other: 9, load_bytes: 64}}\nprogram: "

static double us_in_turn(const gs_model *model, double warps) {
    return warps * 64 / model->device.clock * 1e6;
}

static void a_launch_takes_as_long_as_its_turns(void **state) {
    (void)state;
    static const char *const changes[] = {"", ", grid: 60000", ", block: 32, grid: 32000",
                                          ", work: {block_work: {ramp: [0, 2]}}",
                                          ", work: {load_bytes: 0, dram_load_bytes: 0}"};
    for (size_t i = 0; i < GS_COUNT_OF(changes); i++) {
        run_log log = run_model(compile_format(SCENARIO "[{launch: count%s}]", changes[i]), RUN_SKIPPING);
        const gs_device *device = &log.model->device;
        gs_demand demand = gs_demand_of(log.model->kernels.items);
        gs_launch_plan plan;
        gs_plan_launch(device, &demand, (gs_allotment){0, device->sms, 1}, &plan);
        double expected = us_in_turn(log.model, demand.items / 32);
        assert_near(duration_us(&log, 0), expected, 0.015);
        assert_near(gs_estimated_time(device, &plan) / GS_US, expected, 0.06);
        assert_string_equal(gs_bound_name(log.launches[0].bottleneck.bound), "atomics");
        assert_near(log.launches[0].bottleneck.peak_share, 1, 0.015);
        release_log(&log);
    }
}

static void each_launch_has_an_address_of_its_own(void **state) {
    (void)state;
    run_log log = run_model(compile_text(SCENARIO "[{launch: count, grid: 500, items: 1024000, stream: a},"
                                                  " {launch: count, grid: 500, items: 1024000, stream: b}]"),
                            RUN_EXACT);
    assert_near(span_us(&log), us_in_turn(log.model, 32000), 0.03);
    release_log(&log);
}

static void warps_that_wait_their_turn_leave_memory_to_others(void **state) {
    (void)state;
    run_log alone = run_model(compile_text(SCENARIO "[{launch: read}]"), RUN_EXACT);
    run_log both = run_model(
        compile_text(SCENARIO
                     "[{launch: count, grid: 500, items: 2048000, stream: a}, {launch: read, stream: b}]"),
        RUN_EXACT);
    assert_true(end_us(&both, 1) < end_us(&both, 0));
    assert_near(duration_us(&both, 1), duration_us(&alone, 0), 0.04);
    release_log(&alone);
    release_log(&both);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_takes_as_long_as_its_turns),
        cmocka_unit_test(each_launch_has_an_address_of_its_own),
        cmocka_unit_test(warps_that_wait_their_turn_leave_memory_to_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
