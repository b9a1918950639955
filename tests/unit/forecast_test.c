// Kernels on another GPU, in another type or size, and operators that were never measured.
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "study/inference.h"
#include "support/scenario.h"
#include "workload/stand_ins.h"

#define ONE(kernel) "device: h100-sxm\nkernels: {k: {" kernel "}}\nprogram: [{launch: k}]\n"
#define NVJET                                                                                                \
    "grid: 132, block: 384, registers: 168, shared_memory: 208KiB, measured: {symbol: "                      \
    "nvjet_tst_256x128_64x4, "
#define PRODUCT(time, left, right)                                                                           \
    NVJET "time: " time ", operator: 'aten::mm', inputs: 'c10::BFloat16[" left "]; c10::BFloat16[" right "]" \
          "'"                                                                                                \
          "}"
#define THIN ONE(PRODUCT("107.6us", "64,12288", "12288,12288"))
#define SQUARE ONE(PRODUCT("185us", "4096,4096", "4096,4096"))
#define ADD(grid, time, sizes)                                                                               \
    "grid: " grid ", block: 128, measured: {time: " time                                                     \
    ", symbol: vectorized_elementwise_kernel, operator: "                                                    \
    "'aten::add', inputs: 'float[" sizes "]; float[" sizes "]; 1'}"
#define OPERATOR(shape) ONE("operator: {" shape "}")
#define MATMUL OPERATOR("kind: matmul, m: 4096, n: 4096, k: 4096, type: bf16")
#define FORWARD "forward: {" PRODUCT("190us", "8192,2048", "2048,4096") "}"
#define RESIDUAL "residual: {" ADD("32768", "134us", "8192,4096") "}"
#define GRADIENT "gradient: {" PRODUCT("190us", "4096,8192", "8192,2048") "}"
#define UPDATE "update: {" ADD("8192", "35us", "4096,2048") "}"
#define LAYER                                                                                                \
    "device: h100-sxm\nkernels: {" FORWARD ", " RESIDUAL ", " GRADIENT ", " UPDATE "}\n"                     \
    "program: [{launch: forward}, {launch: residual}, {launch: gradient}, {launch: update}]"

typedef struct prediction {
    double us, low, high;
    double each_us[4];
    gs_kernel first;
    bool stands_in;
} prediction;

// Releases the model.
static prediction predict(gs_model *model) {
    gs_error error = {0};
    gs_outcome *outcome = gs_study(model, NULL, &error);
    assert_string_equal(error.message, "");
    gs_inference *inference = gs_inference_of(outcome, NULL, &error);
    prediction made = {outcome->kernel_time / GS_US, inference->kernel_time.low / GS_US,
                       inference->kernel_time.high / GS_US, .first = model->kernels.items[0],
                       .stands_in = gs_has_stand_ins(model)};
    for (size_t i = 0; i < GS_MIN(model->kernels.count, GS_COUNT_OF(made.each_us)); i++)
        made.each_us[i] = outcome->kernels[i].time / GS_US;
    assert_true(made.low <= made.us && made.us <= made.high);
    gs_inference_free(inference);
    gs_outcome_free(outcome);
    gs_model_free(model);
    return made;
}

#define PREDICT(...) predict(COMPILE_WITH(__VA_ARGS__))

static double width_of(prediction made) {
    return (made.high - made.low) / made.us;
}

static void a_thin_product_follows_its_measured_time_without_a_cliff(void **state) {
    (void)state;
    assert_near(PREDICT(THIN, "device=b200").us, 49, 0.08);
    const char *const devices[] = {"device=b200", "device=h200", "device=l4"};
    for (size_t i = 0; i < GS_COUNT_OF(devices); i++) {
        double last = 0;
        for (int step = 0; step < 16; step++) {
            char time[64];
            snprintf(time, sizeof time, "kernels.k.measured.time=%gus", 100 * pow(1.04, step));
            double us = PREDICT(THIN, devices[i], time).us;
            assert_true(!step || (us > 0.995 * last && us < 1.12 * last));
            last = us;
        }
    }
}

static void a_product_with_only_its_bytes_has_no_cliff_from_thin_to_square(void **state) {
    (void)state;
    const char *const changes[] = {"device=l40s", "scale_batch=0.05"};
    for (size_t i = 0; i < GS_COUNT_OF(changes); i++) {
        double last = 0;
        for (int step = 0; step < 16; step++) {
            char time[64];
            snprintf(time, sizeof time, "kernels.k.measured.time=%gus", 38 * pow(1.04, step));
            double us = PREDICT(ONE(NVJET "time: 50us, bytes: 100MB}"), changes[i], time).us;
            assert_true(!step || (us > 0.9 * last && us < 1.12 * last));
            last = us;
        }
    }
}

static void a_product_gets_the_tiles_of_the_new_gpu(void **state) {
    (void)state;
    prediction a100 = PREDICT(SQUARE, "device=a100-80gb");
    assert_near(a100.us, 2 * pow(4096, 3) / 245e6, 0.08);
    assert_int_equal(a100.first.blocks % (4096 * 4096 / (128 * 256)), 0);
    assert_true(a100.first.shared_bytes <= device_named("a100-80gb").shared_per_block);
    assert_int_equal(PREDICT(SQUARE, "device=h200").first.blocks, 132);
    assert_int_equal(PREDICT(SQUARE, "device=a100-80gb", "kernels.k.grid=54").first.blocks, 54);
}

static void a_plan_splits_a_long_sum_and_pays_for_a_partial_wave(void **state) {
    (void)state;
    gs_device gpu = device_named("a100-80gb");
    gs_operator deep = gs_matmul(GS_FLOP_BF16, 1, 128, 128, 65536);
    assert_true(gs_plan_operator(&gpu, gpu.sms, &deep).split >= 16);
    gs_operator full = gs_matmul(GS_FLOP_BF16, 1, 128 * 12, 256 * 9, 4096),
                over = gs_matmul(GS_FLOP_BF16, 1, 128 * 12 + 1, 256 * 9, 4096);
    assert_int_equal(gs_plan_operator(&gpu, gpu.sms, &full).shape.blocks, 108);
    assert_true(gs_plan_operator(&gpu, gpu.sms, &over).seconds >
                1.1 * gs_plan_operator(&gpu, gpu.sms, &full).seconds);
}

static void no_plan_beats_the_data_sheet(void **state) {
    (void)state;
    const char *const names[] = {"t4", "a100-80gb", "rtx-4090", "h20", "b300", "jetson-thor", "tesla-c2070"};
    uint64_t seed = 7;
    for (size_t i = 0; i < GS_COUNT_OF(names); i++) {
        gs_device gpu = device_named(names[i]);
        for (int draw = 0; draw < 200; draw++) {
            double sizes[3];
            for (int axis = 0; axis < 3; axis++)
                sizes[axis] = ceil(exp(10 * gs_random_share(&seed)));
            gs_operator op = draw % 2 ? gs_matmul(GS_FLOP_BF16, 1, sizes[0], sizes[1], sizes[2])
                                      : gs_attention(GS_FLOP_BF16, 32, 4, sizes[0], sizes[1], 128);
            gs_library_plan plan = gs_plan_operator(&gpu, gpu.sms, &op);
            double peak = fmax(gpu.rated_bf16, gpu.peak_flops[plan.type]) * gpu.sms;
            assert_true(plan.seconds * peak * 1.05 > gs_flops_of(&op));
            assert_true(plan.seconds * gpu.dram_pin_bandwidth * 1.01 > gs_bytes_read_by(&op));
            assert_true(isfinite(plan.seconds) && plan.shape.blocks > 0);
        }
    }
}

static void a_power_limit_lowers_the_rate_of_a_gpu_known_by_its_data_sheet(void **state) {
    (void)state;
    gs_device gpu = device_named("h100-nvl");
    double limited = gs_sustained_rate(&gpu, GS_FLOP_BF16) / gpu.rated_bf16;
    gpu.power_limit *= 3;
    gpu.peak_flops[GS_FLOP_BF16] = 0.85 * gpu.rated_bf16;
    assert_true(limited < 0.7 && gs_sustained_rate(&gpu, GS_FLOP_BF16) / gpu.rated_bf16 > 0.8);
}

static void no_better_parameter_slows_a_plan(void **state) {
    (void)state;
    const char *const settings[] = {"device.clock=2244MHz", "device.bf16_peak=3TFLOP/s",
                                    "device.fp32_peak=1TFLOP/s"};
    const char *const types[] = {"precision=tf32", "precision=bf16", "precision=fp32"};
    for (size_t type = 0; type < GS_COUNT_OF(types); type++)
        for (size_t i = 0; i < GS_COUNT_OF(settings); i++)
            assert_true(PREDICT(MATMUL, "device=a10", types[type], settings[i]).us <=
                        1.001 * PREDICT(MATMUL, "device=a10", types[type]).us);
}

static void a_kernel_far_from_its_plan_stays_as_far(void **state) {
    (void)state;
    double usual = PREDICT(SQUARE, "device=b200").us;
    assert_near(PREDICT(SQUARE, "device=b200", "kernels.k.measured.time=1850us").us, 10 * usual, 0.08);
    assert_near(PREDICT(SQUARE, "device=b200", "kernels.k.measured.time=200us").us, usual, 0.04);
}

static void a_range_widens_with_what_is_not_known(void **state) {
    (void)state;
    assert_true(width_of(predict(compile_text(SQUARE))) == 0);
    const char *relative = "device={resembles: b200, name: new, sms: 160}";
    double widths[] = {width_of(PREDICT(SQUARE, "device=h200")), width_of(PREDICT(SQUARE, "device=b200")),
                       width_of(PREDICT(SQUARE, "device=b300")), width_of(PREDICT(SQUARE, relative))};
    for (size_t i = 1; i < GS_COUNT_OF(widths); i++)
        assert_true(widths[i] > 1.3 * widths[i - 1]);
    prediction by_name = PREDICT(SQUARE, "device=b200", "kernels.k.measured.inputs=none");
    assert_true(width_of(by_name) > widths[1]);
    assert_near(by_name.us, PREDICT(SQUARE, "device=b200").us, 0.1);
}

static void types_follow_their_own_rates(void **state) {
    (void)state;
    const char *int8 = ONE("grid: [256, 8], block: 256, registers: 230, measured: {time: 800us, symbol: "
                           "cutlass_80_tensorop_i16832gemm_s8_128x256_64x3_tn}");
    assert_near(PREDICT(int8, "device=a100-80gb").us, 2400, 0.15);
    const char *fp64 = ONE("grid: [128, 128], block: 128, registers: 168, measured: {time: 18.3ms, symbol: "
                           "sm90_xmma_gemm_f64f64_f64f64_f64_nn_n_tilesize64x64x16_tensor16x8x16}");
    assert_near(PREDICT(fp64, "device=b200").us, 18300 * 67 / 37.0, 0.15);
    assert_true(PREDICT(SQUARE, "device=b200", "precision=fp4").us <
                0.7 * PREDICT(SQUARE, "device=b200", "precision=fp8").us);
}

static void precision_reaches_products_and_the_width_of_tensors(void **state) {
    (void)state;
    assert_near(PREDICT(SQUARE, "precision=fp8").us, 100, 0.1);
    assert_near(PREDICT(THIN, "kernels.k.precision=fp8").us, 58, 0.1);
    assert_near(PREDICT(SQUARE, "precision=fp16").us, 185, 1e-6);
    const char *add = ONE(ADD("65536", "264us", "67108864"));
    assert_near(PREDICT(add, "precision=fp8").us, 264, 1e-6);
    assert_true(PREDICT(add, "precision=bf16").us < 0.7 * 264);
    prediction lacking = PREDICT(SQUARE, "precision=fp8", "device=a100-80gb");
    assert_true(lacking.stands_in);
    assert_near(lacking.us, PREDICT(SQUARE, "device=a100-80gb").us, 0.01);
}

static void a_batch_grows_activations_and_not_weights(void **state) {
    (void)state;
    prediction doubled = PREDICT(LAYER, "scale_batch=2");
    const double expected[] = {380, 268, 380, 35};
    for (size_t i = 0; i < GS_COUNT_OF(expected); i++)
        assert_near(doubled.each_us[i], expected[i], 0.08);
    assert_near(PREDICT(LAYER, "kernels.update.scale_batch=2").each_us[3], 70, 0.08);
    assert_near(PREDICT(THIN, "scale_batch=2").us, 110, 0.06);
}

static void new_inputs_change_the_time(void **state) {
    (void)state;
    assert_near(PREDICT(SQUARE, "kernels.k.inputs=c10::BFloat16[8192,4096]; c10::BFloat16[4096,4096]").us,
                370, 0.05);
    assert_near(
        PREDICT(ONE(ADD("65536", "264us", "67108864")), "kernels.k.inputs=float[134217728]; float[134217728]")
            .us,
        528, 0.03);
    gs_model *model =
        COMPILE_WITH(SQUARE, "kernels.k.inputs=c10::BFloat16[4096,4096]; c10::BFloat16[77,4096]");
    gs_error error;
    assert_false(gs_infer_work(model, GS_GUESS_LIKELY, NULL, &error));
    assert_contains(error.message, "do not suit aten::mm");
    gs_model_free(model);
}

static void rows_that_outgrow_the_caches_are_read_twice(void **state) {
    (void)state;
    const char *norm =
        "device: l4\nmeasured_on: l4\nprogram: [{launch: k}]\nkernels: {k: {grid: 32768, block: 128, "
        "measured: {time: 4600us, symbol: vectorized_layer_norm_kernel, inputs: 'float[32768,4096]'}}}";
    double once = 2 * 32768 * 4096 * 4.0 / device_named("t4").dram.copy_bandwidth * 1e6;
    assert_near(PREDICT(norm, "device=t4").us, 1.5 * once, 0.1);
}

static void an_operator_needs_no_measurement(void **state) {
    (void)state;
    prediction planned = predict(compile_text(MATMUL));
    assert_true(planned.low < 185 && 185 < planned.high);
    assert_near(planned.first.counts.flops, 2 * pow(4096, 3), 1e-9);
    assert_near(PREDICT(MATMUL, "scale_batch=2").us, PREDICT(MATMUL, "kernels.k.operator.m=8192").us, 1e-3);
    assert_near(PREDICT(MATMUL, "precision=fp8").us, PREDICT(MATMUL, "kernels.k.operator.type=fp8").us, 1e-3);
    const char *attention = OPERATOR("kind: attention, heads: 32, queries: 8192, head_size: 128, type: bf16");
    assert_near(PREDICT(attention, "kernels.k.operator.causal=true").us,
                predict(compile_text(attention)).us / 2, 0.1);
    const char *convolution = OPERATOR(
        "kind: convolution, batch: 8, height: 56, in_channels: 64, out_channels: 128, filter: 3, type: tf32");
    assert_near(PREDICT(convolution, "kernels.k.operator.stride=2").first.counts.flops,
                2.0 * 8 * 28 * 28 * 64 * 128 * 9, 1e-9);
    assert_near(
        predict(compile_text(OPERATOR("kind: elementwise, elements: 67108864, inputs: 2, type: fp32"))).us,
        264, 0.1);
}

static void a_small_change_makes_a_small_difference(void **state) {
    (void)state;
    prediction slow = PREDICT(SQUARE, "kernels.k.measured.time=260us", "scale_batch=0.999");
    assert_near(slow.us, 260, 0.01);
    assert_true(width_of(slow) < 0.01);
    double planned = PREDICT(SQUARE, "device=a100-80gb").us;
    assert_near(PREDICT(SQUARE, "device=a100-80gb", "kernels.k.registers=128").us, planned, 0.08);
    assert_near(
        PREDICT(SQUARE, "device=l4", "kernels.k.measured.inputs=none", "kernels.k.measured.dram_percent=20")
            .us,
        PREDICT(SQUARE, "device=l4", "kernels.k.measured.inputs=none").us, 0.01);
    const char *thin = OPERATOR("kind: matmul, m: 1, n: 12288, k: 12288, type: fp8");
    assert_near(PREDICT(thin, "device=a100-80gb").us, PREDICT(thin, "device=a100-80gb", "precision=bf16").us,
                1e-3);
}

static void a_kernel_that_keeps_its_code_takes_the_new_type(void **state) {
    (void)state;
    const char *own = ONE("grid: 4096, block: 256, measured: {time: 3ms, flops: 137e9, type: fp32}");
    assert_true(PREDICT(own, "precision=fp64", "device=rtx-4090").us > 137e9 / 1.4e6);
    const char *adam =
        ONE("grid: 320, block: 512, measured: {time: 1ms, symbol: 'multi_tensor_apply<float>(double)'}");
    assert_near(PREDICT(adam, "precision=fp32").us, 1000, 1e-6);
}

static void an_operator_is_planned_for_its_partition(void **state) {
    (void)state;
    const char *thin = OPERATOR("kind: matmul, m: 1, n: 4096, k: 4096, type: bf16");
    assert_near(PREDICT(thin, "partitions.part=16", "streams.default.partition=part").us,
                PREDICT(thin, "device.sms=16").us, 0.01);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_refused(MATMUL, "kernels.k.operator.kind=matmull", "did you mean 'matmul'");
    assert_refused(MATMUL, "kernels.k.operator.heads=8", "unknown key 'heads'");
    assert_refused(MATMUL, "kernels.k.operator.m=0", "at least 1");
    assert_refused(MATMUL, "kernels.k.operator.batch=1e9", "past the limit");
    assert_refused(MATMUL, "kernels.k.grid=8", "remove 'grid'");
    assert_refused(OPERATOR("kind: matmul, m: 8, n: 8, type: bf16"), NULL, "'k' is missing");
    assert_refused(OPERATOR("kind: attention, heads: 12, kv_heads: 8, queries: 1, head_size: 64, type: bf16"),
                   NULL, "does not divide the 12 heads");
    assert_refused(MATMUL, "kernels.k.inputs=float[8,8]", "change the sizes in 'operator'");
    assert_refused(SQUARE, "scale_batch=0", "scale_batch");
    const char *timed = ONE("grid: 1, block: 32, block_time: 1us");
    assert_refused(timed, "precision=fp8", "here none has");
    assert_refused(timed, "kernels.k.scale_batch=2", "changes only a kernel that has");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thin_product_follows_its_measured_time_without_a_cliff),
        cmocka_unit_test(a_product_with_only_its_bytes_has_no_cliff_from_thin_to_square),
        cmocka_unit_test(a_product_gets_the_tiles_of_the_new_gpu),
        cmocka_unit_test(a_plan_splits_a_long_sum_and_pays_for_a_partial_wave),
        cmocka_unit_test(no_plan_beats_the_data_sheet),
        cmocka_unit_test(a_power_limit_lowers_the_rate_of_a_gpu_known_by_its_data_sheet),
        cmocka_unit_test(no_better_parameter_slows_a_plan),
        cmocka_unit_test(a_kernel_far_from_its_plan_stays_as_far),
        cmocka_unit_test(a_range_widens_with_what_is_not_known),
        cmocka_unit_test(types_follow_their_own_rates),
        cmocka_unit_test(precision_reaches_products_and_the_width_of_tensors),
        cmocka_unit_test(a_batch_grows_activations_and_not_weights),
        cmocka_unit_test(new_inputs_change_the_time),
        cmocka_unit_test(rows_that_outgrow_the_caches_are_read_twice),
        cmocka_unit_test(an_operator_needs_no_measurement),
        cmocka_unit_test(a_small_change_makes_a_small_difference),
        cmocka_unit_test(a_kernel_that_keeps_its_code_takes_the_new_type),
        cmocka_unit_test(an_operator_is_planned_for_its_partition),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
