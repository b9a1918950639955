#include "support/scenario.h"

#define ON_H100 "device: h100-sxm\n"

static gs_model *launch_of(const char *kernel) {
    return compile_format(ON_H100 "kernels: {k: {%s}}\nprogram: [{launch: k}]", kernel);
}

static void assert_blocks(const char *kernel, int64_t blocks) {
    gs_model *model = launch_of(kernel);
    assert_int_equal(model->kernels.items[0].blocks, blocks);
    gs_model_free(model);
}

static void grids_take_every_form(void **state) {
    (void)state;
    assert_blocks("grid: [2, 3, 4], block: [8, 8], block_time: 1us", 24);
    assert_blocks("grid: 2147483647, block: 32, block_time: 1us", INT32_MAX);
    assert_blocks("grid: fill, block: 256, block_time: 1us", INT64_C(132) * 8);
    assert_blocks("waves: 1.5, block: 1024, block_time: 1us", INT64_C(132) * 3);
    assert_blocks("items: 1000, block: 256, work: {fp32: 1}", 4);
    assert_blocks("grid: auto, items: 1025, cluster: 2, block: 256, work: {fp32: 1}", 6);
}

static void work_has_the_stated_defaults(void **state) {
    (void)state;
    gs_model *model = launch_of("grid: 4, block: 64, work: {int: 3, load_bytes: 8}");
    const gs_kernel *kernel = model->kernels.items;
    assert_int_equal(kernel->registers, 32);
    assert_int_equal(kernel->carveout, GS_NO_CARVEOUT);
    assert_near(kernel->items, 256, 0);
    assert_near(kernel->work.instructions[GS_PIPE_INT], 3, 0);
    assert_near(kernel->work.round_trips, 1, 0);
    assert_near(kernel->work.ilp, 1, 0);
    gs_model_free(model);
    model = launch_of("grid: 4, block: 64, items: 1e6, cache: cold, work: {store_bytes: 8}");
    assert_near(model->kernels.items[0].items, 1e6, 0);
    assert_near(model->kernels.items[0].work.round_trips, 0, 0);
    assert_true(model->kernels.items[0].cold);
    gs_model_free(model);
}

static void totals_are_spread_over_the_threads(void **state) {
    (void)state;
    gs_model *model = launch_of("grid: 4, block: 64, total: {flops: 512, type: BF16, bytes: 1KiB}");
    assert_near(model->kernels.items[0].work.flops, 2, 0);
    assert_int_equal(model->kernels.items[0].work.type, GS_FLOP_BF16);
    gs_model_free(model);
}

static void launches_override_their_kernel(void **state) {
    (void)state;
    gs_model *model = compile_text(
        ON_H100
        "kernels: {k: {waves: 2, block: 1024, work: {fp32: 5, other: 2}}}\n"
        "program: [{launch: k}, {launch: k, grid: 40}, {launch: k, grid: 40}, {launch: k, work: {fp32: 9}},\n"
        "  {launch: k, block_time: [1us, 2us], name: held}]");
    const gs_kernel *kernels = model->kernels.items;
    assert_int_equal(model->kernels.count, 4);
    assert_int_equal(kernels[0].blocks, 528);
    assert_int_equal(kernels[1].blocks, 40);
    assert_near(kernels[2].work.instructions[GS_PIPE_FP32], 9, 0);
    assert_near(kernels[2].work.other, 2, 0);
    assert_int_equal(kernels[3].block_times[1], 2 * GS_US);
    assert_string_equal(kernels[3].name, "held");
    gs_model_free(model);
}

static void a_measured_time_belongs_to_the_shape_beside_it(void **state) {
    (void)state;
    gs_model *model = compile_text(
        ON_H100 "kernels: {k: {grid: 8, block: 64, measured: {time: 9us, device: t4, dram_percent: 70}}}\n"
                "program: [{launch: k, grid: 2}, {launch: k, grid: 4, measured: {time: 3us}}]");
    const gs_measured *what_if = model->kernels.items[0].measured,
                      *remeasured = model->kernels.items[1].measured;
    assert_int_equal(what_if->shape.blocks, 8);
    assert_int_equal(remeasured->shape.blocks, 4);
    assert_int_equal(remeasured->time, 3 * GS_US);
    assert_near(remeasured->counters[GS_COUNTER_DRAM], 70, 0);
    assert_string_equal(remeasured->device->name, "t4");
    assert_ptr_equal(remeasured->device, what_if->device);
    gs_model_free(model);
}

static void grids_sized_to_the_chip_follow_their_sms(void **state) {
    (void)state;
    gs_model *model = COMPILE_WITH(
        ON_H100 "partitions: {p: 11}\nstreams: {a: {partition: p}}\n"
                "kernels: {fill: {grid: fill, block: 1024, block_time: 1us},\n"
                "  k: {grid: 264, block: 128, persistent: true, total: {flops: 1e9}}}\n"
                "program: [{launch: fill}, {launch: fill, stream: a}, {launch: k}, {launch: k, stream: a}]",
        "device.sms=66");
    const gs_kernel *kernels = model->kernels.items;
    assert_int_equal(kernels[0].blocks, 132);
    assert_int_equal(kernels[1].blocks, 22);
    assert_int_equal(kernels[2].blocks, 132);
    assert_int_equal(kernels[3].blocks, 22);
    assert_near(kernels[3].work.flops * kernels[3].items, 1e9, 1e-12);
    gs_model_free(model);
}

static void mistakes_have_a_cause_and_a_fix(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"grid: 1, block: 32, regs: 9, block_time: 1us",
         "test.yaml:2:35: unknown key 'regs'; did you mean 'registers'?"},
        {"grid: 1, block: 32, smem: 9, block_time: 1us", "did you mean 'shared_memory'?"},
        {"grid: 1, block: 32, block_time: 1", "needs a unit"},
        {"grid: 1, block: 32, block_time: -1us", "must be at least 0"},
        {"grid: 1, block: 32, block_time: []", "empty list"},
        {"grid: 1, block: 32", "has no time"},
        {"grid: 1, block: 32, block_time: 1us, work: {}", "'block_time' and 'work' exclude each other"},
        {"grid: 1, block_time: 1us", "has no block size"},
        {"block: 32, block_time: 1us", "has no size"},
        {"grid: 0, block: 32, block_time: 1us", "grid is 0; it must be at least 1"},
        {"grid: 1.5, block: 32, block_time: 1us", "a whole number"},
        {"grid: 2147483648, block: 32, block_time: 1us", "at most 2147483647"},
        {"grid: [1, 65536], block: 32, block_time: 1us", "grid y is 65536; it must be at most 65535"},
        {"grid: [1, 1, 1, 1], block: 32, block_time: 1us", "[x, y, z]"},
        {"grid: 1, block: [1, 1, 65], block_time: 1us", "block z is 65"},
        {"items: 1e12, block: 32, work: {}", "CUDA allows 2147483647"},
        {"grid: 4, waves: 2, block: 32, block_time: 1us", "'waves' goes with 'grid: fill'"},
        {"grid: 1, block: 2048, block_time: 1us", "kernel 'k' cannot launch: a block has 2048 threads"},
        {"grid: fill, block: 1024, registers: 128, block_time: 1us", "kernel 'k' cannot launch"},
        {"grid: [3, 2], cluster: 2, block: 32, block_time: 1us", "does not divide grid x"},
        {"grid: 1, block: 32, carveout: 101, block_time: 1us", "at most 100"},
        {"grid: 1, block: 32, work: {fp23: 1}", "did you mean 'fp32'?"},
        {"grid: 1, block: 32, work: {efficiency: 0}", "efficiency is 0"},
        {"grid: 1, block: 32, work: {block_work: 2}", "takes a list of factors, or one of"},
        {"grid: 1, block: 32, work: {block_work: []}", "takes a list of factors, or one of"},
        {"grid: 1, block: 32, work: {block_work: [1, -1]}", "at least 0"},
        {"grid: 1, block: 32, work: {block_work: [0, 0]}", "no block has work"},
        {"grid: 1, block: 32, work: {block_work: {ramp: [1]}}", "two or more factors"},
        {"grid: 1, block: 32, work: {block_work: {rmap: [1, 2]}}", "did you mean 'ramp'?"},
        {"grid: 1, block: 32, work: {block_work: {uniform: [2, 1]}}", "the smaller factor first"},
        {"grid: 1, block: 32, work: {block_work: {lognormal: 4}}", "at most 2"},
        {"grid: 1, block: 32, work: {block_work: {lognormal: 1, ramp: [1, 2]}}", "or one of"},
        {"grid: 1, block: 32, work: {bank_conflicts: 33}", "at most 32"},
        {"grid: 1, block: 32, work: {atomic_addresses: 1}", "needs 'atomics'"},
        {"grid: 1, block: 32, work: {l1_cycles: 4}", "only beside 'chain_cycles'"},
        {"grid: 1, block: 32, work: {chain_cycles: 9, ilp: 2}",
         "'ilp' and 'chain_cycles' exclude each other"},
        {"grid: 1, block: 32, work: 5", "'work' takes a map"},
        {"grid: 1, block: 32, total: {type: fp32}", "needs 'flops' or 'bytes'"},
        {"grid: 1, block: 32, total: {flops: 1, type: double}", "choose from fp64, fp32"},
        {"grid: 1, block: 32, measured: {device: t4}", "needs a time"},
    };
    gs_arena arena = {0};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++)
        assert_refused(
            gs_arena_format(&arena, ON_H100 "kernels: {k: {%s}}\nprogram: [{launch: k}]", cases[i][0]), NULL,
            cases[i][1]);
    gs_arena_release(&arena);
}

static void an_unlaunched_kernel_is_checked_but_need_not_fit(void **state) {
    (void)state;
    assert_refused(ON_H100 "kernels: {k: {block_time: 4}}\nprogram: []", NULL, "needs a unit");
    gs_model *model = compile_text(
        ON_H100 "kernels: {k: {grid: 1, block: 4096, block_time: 4us}, part: {block: 1}}\nprogram: []");
    assert_int_equal(model->kernels.count, 0);
    gs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_take_every_form),
        cmocka_unit_test(work_has_the_stated_defaults),
        cmocka_unit_test(totals_are_spread_over_the_threads),
        cmocka_unit_test(launches_override_their_kernel),
        cmocka_unit_test(a_measured_time_belongs_to_the_shape_beside_it),
        cmocka_unit_test(grids_sized_to_the_chip_follow_their_sms),
        cmocka_unit_test(mistakes_have_a_cause_and_a_fix),
        cmocka_unit_test(an_unlaunched_kernel_is_checked_but_need_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
