// Blocks of unequal length: their weights, and what the engine and the closed forms make of them.
#include <math.h>

#include "base/random.h"
#include "models/plan.h"
#include "sim/skip/lone_cache.h"
#include "support/run_log.h"

#define ON_H100 "device: h100-sxm\n"

static gs_model *launch_of(const char *shape, const char *work, const char *block_work) {
    return compile_format(ON_H100 "kernels: {k: {%s, work: {%s, block_work: %s}}}\nprogram: [{launch: k}]",
                          shape, work, block_work);
}

static double items_of(const char *block_work, int64_t block) {
    gs_model *model = launch_of("grid: 101, block: 32", "fp32: 1", block_work);
    gs_demand demand = gs_demand_of(model->kernels.items);
    double items = gs_work_of_block(&demand.layout, block).items;
    gs_model_free(model);
    return items;
}

static void lists_are_cycled_and_ramps_span_the_grid(void **state) {
    (void)state;
    assert_near(items_of("[1, 0, 2.5]", 5), 2.5, 0);
    assert_near(items_of("[1, 0, 2.5]", 100), 0, 0);
    assert_near(items_of("{ramp: [1, 3, 0]}", 0), 1, 0);
    assert_near(items_of("{ramp: [1, 3, 0]}", 25), 2, 1e-12);
    assert_near(items_of("{ramp: [1, 3, 0]}", 50), 3, 1e-12);
    assert_true(items_of("{ramp: [1, 3, 0]}", 100) < 1e-12);
}

static void sums_in_closed_form_are_those_of_the_blocks(void **state) {
    (void)state;
    uint64_t random = 1;
    double entries[300];
    for (int trial = 0; trial < 400; trial++) {
        gs_kernel kernel = gs_default_kernel();
        kernel.blocks = gs_random_between(&random, 1, trial % 3 ? 6000 : 8);
        kernel.items = floor((double)kernel.blocks * kernel.threads * 3 * gs_random_share(&random)) + 1;
        int count = (int)gs_random_between(&random, 2, GS_COUNT_OF(entries));
        for (int i = 0; i < count; i++)
            entries[i] = gs_random(&random) % 4 ? 3 * gs_random_share(&random) : 0;
        kernel.block_weights = (gs_block_weights){GS_WEIGHTS_LIST + trial % 4, count, entries};
        gs_demand demand = gs_demand_of(&kernel);
        int64_t first = gs_random_between(&random, 0, kernel.blocks - 1);
        double part = 0, whole = 0;
        for (int64_t block = 0; block < kernel.blocks; block++) {
            double items = gs_work_of_block(&demand.layout, block).items;
            assert_true(items >= 0);
            part += block >= first ? items : 0;
            whole += items * kernel.threads;
        }
        assert_near(gs_items_of_blocks(&demand.layout, first, kernel.blocks), part, 1e-9);
        assert_true(demand.items <= whole * (1 + 1e-9));
        assert_true(demand.items >= whole * (1 - 1e-9) - kernel.threads * demand.layout.most_weight);
    }
}

static void draws_have_the_stated_mean_and_spread_and_no_order(void **state) {
    (void)state;
    enum {
        BLOCKS = 8192
    };
    gs_grid_weights weights =
        gs_weights_on_grid((gs_block_weights){GS_WEIGHTS_LOGNORMAL, 1, (double[]){0.8}}, BLOCKS);
    assert_near(gs_summarize_weights(&weights, 0, BLOCKS).sum, BLOCKS, 1e-9);
    static const int lags[] = {0, 1, 2, 32, 132, 512, 1024};
    for (size_t i = 0; i < GS_COUNT_OF(lags); i++) {
        double covariance = 0;
        for (int block = 0; block < BLOCKS; block++)
            covariance += (log(gs_weight_of_block(&weights, block)) + 0.32) *
                          (log(gs_weight_of_block(&weights, block + lags[i])) + 0.32) / BLOCKS;
        assert_true(lags[i] ? fabs(covariance) < 0.04 : fabs(covariance - 0.64) < 0.01);
    }
}

static gs_launch_record record_of(gs_model *model) {
    run_log log = run_model(model, RUN_SKIPPING);
    gs_launch_record record = log.launches[0];
    release_log(&log);
    return record;
}

static double time_of(gs_launch_record record) {
    return (double)(record.op.end - record.op.start);
}

static void a_factor_of_three_is_three_items(void **state) {
    (void)state;
    const char *work = "fp32: 40, load_bytes: 16, store_bytes: 8";
    gs_launch_record weighted = record_of(launch_of("grid: 5000, block: 256", work, "[3]")),
                     looping = record_of(launch_of("grid: 5000, block: 256, items: 3840000", work, "[1]"));
    assert_near(time_of(weighted), time_of(looping), 0);
    assert_near(weighted.bytes[GS_L2], 3840000.0 * 24, 1e-9);
    assert_near(weighted.bottleneck.peak_share, looping.bottleneck.peak_share, 1e-6);
}

static void a_grid_whose_only_block_has_no_work_still_ends(void **state) {
    (void)state;
    gs_launch_record record =
        record_of(launch_of("grid: 1, block: 64", "fp32: 1e9, load_bytes: 4", "[0, 1]"));
    assert_true(time_of(record) < 5 * GS_US);
    assert_near(record.bytes[GS_L2], 0, 0);
    assert_near(record.bottleneck.peak_share, 0, 0);
}

static void the_longest_blocks_are_best_first(void **state) {
    (void)state;
    const char *shape = "grid: 400, block: 1024, registers: 64", *work = "fp32: 20000, ilp: 4";
    gs_launch_record rising = record_of(launch_of(shape, work, "{ramp: [0, 2]}")),
                     falling = record_of(launch_of(shape, work, "{ramp: [2, 0]}"));
    assert_true(time_of(falling) < 0.85 * time_of(rising));
}

static void the_estimate_follows_the_simulation(void **state) {
    (void)state;
    static const char *const shapes[] = {"grid: 100, block: 256", "grid: 1500, block: 256",
                                         "grid: 9000, block: 512"},
                             *const works[] = {"fp32: 9000", "other: 200, load_bytes: 256, round_trips: 8"},
                             *const weights[] = {"{ramp: [0, 2]}", "{ramp: [2, 0]}", "[0, 0, 9]",
                                                 "{lognormal: 1}"};
    for (int i = 0; i < 3 * 2 * 4; i++) {
        gs_model *model = launch_of(shapes[i % 3], works[i / 3 % 2], weights[i / 6]);
        gs_demand demand = gs_demand_of(model->kernels.items);
        gs_launch_plan plan;
        gs_plan_launch(&model->device, &demand, (gs_allotment){0, model->device.sms, 1}, &plan);
        double estimate = gs_estimated_time(&model->device, &plan);
        assert_near(estimate, time_of(record_of(model)), 0.4);
    }
}

// Each of these has a mean of 1, and keeps DRAM full.
static void the_largest_grid_is_skipped_at_the_pace_of_its_mean_block(void **state) {
    (void)state;
    static const char *const weights[] = {"{ramp: [0.5, 1.5]}", "{ramp: [1, 1.5, 0.5, 1]}", "[0.5, 0.5, 2]",
                                          "{uniform: [0.5, 1.5]}", "{lognormal: 0.5}"};
    const char *shape = "grid: 2147483647, block: 512", *work = "other: 40, load_bytes: 64";
    gs_launch_record even = record_of(launch_of(shape, work, "[1]"));
    for (size_t i = 0; i < GS_COUNT_OF(weights); i++) {
        run_log log = run_model(launch_of(shape, work, weights[i]), RUN_SKIPPING);
        assert_true(log.totals.blocks_simulated < 500000);
        assert_near(time_of(log.launches[0]), time_of(even), 0.01);
        assert_near(log.launches[0].achieved_occupancy, even.achieved_occupancy, 0.05);
        assert_int_equal(log.launches[0].bottleneck.bound, GS_BOUND_DRAM);
        release_log(&log);
    }
}

// The urgent kernel waits for blocks of the length that the ramp has then, and the last one for all of it.
static void a_ramp_is_skipped_up_to_each_arrival(void **state) {
    (void)state;
    const char *yaml =
        "device: {extends: h100-sxm, sms: 8, gpcs: [8]}\nstreams: {urgent: {priority: -1}}\nkernels:\n"
        "  ramp: {grid: 2100000, block: 256, work: {fp32: 500, block_work: {ramp: [0, 3, 0, 0, 1]}}}\n"
        "  short: {grid: 64, block: 256, work: {fp32: 500}}\n"
        "program: [{launch: ramp, stream: a}, {launch: short, stream: b}, {host: 50ms},"
        " {launch: short, stream: urgent}]\n";
    run_log fast = run_model(compile_text(yaml), RUN_SKIPPING),
            plain = run_model(compile_text(yaml), RUN_EXACT);
    assert_true(largest_difference(&fast, &plain) <= 0.005);
    assert_near(duration_us(&fast, 2), duration_us(&plain, 2), 0.25);
    assert_near(fast.launches[0].achieved_occupancy, plain.launches[0].achieved_occupancy, 0.01);
    assert_true(fast.totals.blocks_simulated < plain.totals.blocks / 4);
    release_log(&fast);
    release_log(&plain);
}

// The second model's entries may well lie where the first's did.
static void remembered_launches_are_told_apart_by_their_factors(void **state) {
    (void)state;
    gs_run_options options = {.lone_cache = gs_lone_cache_new()};
    static const char *const lists[] = {"{ramp: [0, 2]}", "{ramp: [2, 0]}", "{ramp: [0, 2]}"};
    for (size_t i = 0; i < GS_COUNT_OF(lists); i++) {
        gs_model *model = launch_of("grid: 400, block: 1024", "fp32: 20000", lists[i]);
        gs_solo *solo = gs_solo_new(&model->device, NULL, false, &options);
        double remembered = time_of(gs_solo_run(solo, model->kernels.items));
        gs_solo_free(solo);
        assert_near(remembered, time_of(record_of(model)), 0);
    }
    gs_lone_cache_free(options.lone_cache);
}

static void each_launch_keeps_its_own_factors(void **state) {
    (void)state;
    gs_model *model =
        compile_text(ON_H100 "kernels: {k: {grid: 4, block: 32, work: {fp32: 1, block_work: [1, 2]}}}\n"
                             "program: [{launch: k, work: {block_work: [3, 4]}},"
                             " {launch: k, work: {block_work: [5, 6]}}, {launch: k, work: {fp32: 2}}]");
    for (int i = 0; i < 3; i++)
        assert_near(model->kernels.items[i].block_weights.entries[1], ((double[]){4, 6, 2})[i], 0);
    gs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_cycled_and_ramps_span_the_grid),
        cmocka_unit_test(sums_in_closed_form_are_those_of_the_blocks),
        cmocka_unit_test(draws_have_the_stated_mean_and_spread_and_no_order),
        cmocka_unit_test(a_factor_of_three_is_three_items),
        cmocka_unit_test(a_grid_whose_only_block_has_no_work_still_ends),
        cmocka_unit_test(the_longest_blocks_are_best_first),
        cmocka_unit_test(the_estimate_follows_the_simulation),
        cmocka_unit_test(the_largest_grid_is_skipped_at_the_pace_of_its_mean_block),
        cmocka_unit_test(a_ramp_is_skipped_up_to_each_arrival),
        cmocka_unit_test(remembered_launches_are_told_apart_by_their_factors),
        cmocka_unit_test(each_launch_keeps_its_own_factors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
