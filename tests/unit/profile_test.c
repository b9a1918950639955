#include <string.h>
#include <sys/stat.h>

#include "io/load.h"
#include "io/yaml.h"
#include "support/scenario.h"
#include "support/scratch.h"
#include "workload/profile_ratios.h"

#define MEASURED_CHIP                                                                                        \
    "compute_capability: 8.0\nsources: {sheet: The data sheet}\nclock: {value: 1GHz, published: sheet}\n"    \
    "sms: {value: 10, measured: counted, interval: [9, 11], residual: 0.01}\n"

static gs_profile *open_profile(const char *name) {
    gs_error error;
    gs_profile *profile = gs_profile_open(name, &gs_file_loader, &error);
    if (!profile)
        fail_msg("%s", error.message);
    return profile;
}

static gs_basis basis_of(const gs_profile *profile, const char *parameter) {
    return profile->device.basis[gs_find_parameter(parameter) - gs_parameters];
}

static const gs_parameter_note *note_of(const gs_profile *profile, const char *parameter) {
    return &profile->notes[gs_find_parameter(parameter) - gs_parameters];
}

static void a_gpu_answers_to_its_name_title_and_aliases(void **state) {
    (void)state;
    assert_string_equal(device_named("H100-SXM").name, "h100-sxm");
    assert_string_equal(device_named("h100").name, "h100-sxm");
    gs_profile *profile = gs_profile_for_title("NVIDIA H100 80GB HBM3", &gs_file_loader);
    assert_string_equal(profile->device.name, "h100-sxm");
    gs_profile_free(profile);
    assert_null(gs_profile_for_title("NVIDIA H100 80", &gs_file_loader));
    assert_null(gs_profile_for_title("", &gs_file_loader));
}

static void a_profile_builds_on_its_architecture(void **state) {
    (void)state;
    write_file("chip.yaml", MEASURED_CHIP);
    gs_profile *profile = open_profile("chip.yaml");
    assert_string_equal(profile->device.name, "chip");
    assert_int_equal(profile->device.shared_per_block, 163 << 10);
    assert_int_equal(basis_of(profile, "shared_per_block"), GS_PUBLISHED);
    assert_string_equal(note_of(profile, "clock")->origin, "The data sheet");
    assert_near(note_of(profile, "sms")->high, 11, 0);
    gs_profile_free(profile);
}

static void an_unknown_architecture_takes_the_nearest_as_assumed(void **state) {
    (void)state;
    write_file("chip.yaml", "compute_capability: 7.2");
    gs_profile *profile = open_profile("chip.yaml");
    assert_near(profile->device.compute_capability, 7.2, 0);
    assert_int_equal(profile->device.warps_per_sm, 64);
    assert_int_equal(basis_of(profile, "warps_per_sm"), GS_ASSUMED);
    gs_profile_free(profile);
}

static void a_stored_profile_gets_the_types_of_its_architecture_at_its_own_rates(void **state) {
    (void)state;
    write_file("chip.yaml", MEASURED_CHIP "bf16_peak: 2TFLOP/s\nfp64_peak: 100GFLOP/s");
    gs_device chip = device_named("chip.yaml");
    assert_near(chip.peak_flops[GS_FLOP_INT8], 4e12, 0);
    assert_near(chip.peak_flops[GS_FLOP_FP64_TENSOR], 190e9, 0);
    assert_near(chip.rated_bf16, 2.5e12, 0);
    assert_true(chip.peak_flops[GS_FLOP_FP4] == 0 && chip.memory_size == 0 && chip.power_limit == 0);
    write_file("other.yaml", "resembles: h100-sxm\ncompute_capability: 12.0\nbf16_peak: 2TFLOP/s");
    gs_device other = device_named("other.yaml");
    assert_true(other.peak_flops[GS_FLOP_FP4] == 8e12 && other.peak_flops[GS_FLOP_FP64_TENSOR] == 0);
}

static void a_calibration_takes_the_data_sheet_of_its_gpu_from_the_catalogue(void **state) {
    (void)state;
    write_file("mine.yaml", "title: NVIDIA GeForce RTX 4090\ncompute_capability: 8.9\nbf16_peak: 1TFLOP/s");
    gs_profile *mine = open_profile("mine.yaml");
    assert_true(mine->device.memory_size == 24210LL << 20 && mine->device.power_limit == 450);
    assert_int_equal(basis_of(mine, "power_limit"), GS_PUBLISHED);
    assert_near(mine->device.peak_flops[GS_FLOP_INT8], 4e12, 0);
    gs_profile_free(mine);
    write_file("small.yaml", "title: Orin\ncompute_capability: 8.7\nsms: 8");
    assert_true(device_named("small.yaml").memory_size == 0);
}

static gs_profile *parse_profile(const char *yaml) {
    gs_error error;
    gs_document *document = gs_yaml_read_text("map", yaml, strlen(yaml), &error);
    gs_profile *profile = gs_profile_from_node(document->root, &gs_file_loader, &error);
    if (!profile)
        fail_msg("%s", error.message);
    gs_document_free(document);
    return profile;
}

static double value_in(const char *yaml, const char *parameter) {
    gs_profile *profile = parse_profile(yaml);
    double value = gs_parameter_value(&profile->device, gs_find_parameter(parameter));
    gs_profile_free(profile);
    return value;
}

static void a_stored_profile_changes_only_what_it_names(void **state) {
    (void)state;
    static const char *const bases[] = {"extends: a100-80gb", "extends: rtx-4090, name: mine",
                                        "resembles: rtx-5080", "compute_capability: 8.6"};
    static const char *const changes[] = {"clock: 705MHz", "bf16_peak: 0.7TFLOP/s",
                                          "dram_pin_bandwidth: 500GB/s", "dram_read_bandwidth: 400GB/s",
                                          "l2_read_bandwidth: 999GB/s"};
    for (size_t base = 0; base < GS_COUNT_OF(bases); base++)
        for (size_t change = 0; change < GS_COUNT_OF(changes); change++) {
            char yaml[128];
            snprintf(yaml, sizeof yaml, "{%s}", bases[base]);
            gs_profile *plain = parse_profile(yaml);
            snprintf(yaml, sizeof yaml, "{%s, %s}", bases[base], changes[change]);
            write_file("stored.yaml", yaml);
            gs_device stored = device_named("stored.yaml");
            int changed = 0;
            for (const gs_parameter *p = gs_parameters; p < gs_parameters + gs_parameter_count; p++)
                changed += gs_predates_ratios(p) && p->storage != GS_STORE_LIST &&
                           gs_parameter_value(&stored, p) != gs_parameter_value(&plain->device, p);
            assert_int_equal(changed, 1);
            gs_profile_free(plain);
        }
    assert_near(value_in("{compute_capability: 8.6, clock: 1GHz}", "dram_read_bandwidth"), 3280e9, 0);
    assert_near(value_in("{compute_capability: 8.6, clock: 1GHz}", "memset_bandwidth"), 2900e9, 0);
}

// As gpusim_device_set does it.
static void a_written_profile_changes_only_what_is_edited(void **state) {
    (void)state;
    gs_profile *a100 = open_profile("a100");
    gs_document *written = gs_profile_to_document(a100);
    gs_node_remove(written->root, "clock");
    gs_add_text(written, written->root, "clock", "100MHz");
    gs_profile *slow = gs_profile_from_node(written->root, &gs_file_loader, &(gs_error){0});
    assert_non_null(slow);
    assert_memory_equal(slow->device.peak_flops, a100->device.peak_flops, sizeof a100->device.peak_flops);
    gs_profile_free(a100);
    gs_profile_free(slow);
    gs_document_free(written);
}

static void rates_follow_a_data_sheet_and_a_users_own_ratio(void **state) {
    (void)state;
    const char *sheet =
        "{compute_capability: 8.9, clock: 2GHz, dram_pin_bandwidth: 1TB/s, rated_bf16: 1TFLOP/s}";
    assert_near(value_in(sheet, "fp32_peak"), 512e9, 0);
    assert_near(value_in(sheet, "fp8_peak"), 1.7e12, 0.1);
    assert_near(value_in(sheet, "dram_read_bandwidth"), 920e9, 0);
    assert_near(value_in("{extends: a30, rated_bf16: 2TFLOP/s}", "tf32_peak"),
                value_in("{extends: a30, rated_bf16: 2TFLOP/s}", "bf16_peak") / 2, 1e-3);
    assert_near(value_in("{extends: a100, bf16_peak: 1TFLOP/s}", "int8_peak"), 2e12, 0);
    assert_near(value_in("{extends: a100-80gb, fp32_peak: {times: 4, of: clock}}", "fp32_peak"), 5.64e9, 0);
    write_file("own.yaml", "extends: a100\nfp32_peak: {times: 4, of: clock}");
    assert_near(value_in("{extends: own.yaml, clock: 1GHz}", "fp32_peak"), 4e9, 0);
}

static void the_peak_of_a_whole_gpu_opens_with_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{extends: rtx-3060, bf16_peak: 25TFLOP/s}", "bf16_peak is per SM"},
        {"{extends: t4, fp32_peak: 8TFLOP/s}", "give 200 GFLOP/s for each of its 40 SMs"},
        {"{extends: b200, fp4_peak: 9000TFLOP/s}", "fp4_peak is per SM"}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        gs_profile *profile = parse_profile(cases[i][0]);
        assert_non_null(profile->warning);
        assert_contains(profile->warning, cases[i][1]);
        gs_profile_free(profile);
    }
}

static void extending_keeps_marks_and_resembling_drops_them(void **state) {
    (void)state;
    mkdir("gpus", 0777);
    write_file("gpus/chip.yaml", MEASURED_CHIP);
    write_file("gpus/variant.yaml", "extends: chip.yaml\nclock: 2GHz");
    write_file("gpus/other.yaml", "resembles: chip.yaml");
    gs_profile *variant = open_profile("gpus/variant.yaml"), *other = open_profile("gpus/other.yaml");
    assert_int_equal(basis_of(variant, "sms"), GS_MEASURED);
    assert_int_equal(basis_of(variant, "clock"), GS_ASSUMED);
    assert_null(note_of(variant, "clock")->origin);
    assert_int_equal(other->device.sms, 10);
    assert_int_equal(basis_of(other, "sms"), GS_ASSUMED);
    assert_string_equal(note_of(other, "sms")->origin, "as on chip");
    assert_false(note_of(other, "sms")->has_interval);
    assert_int_equal(basis_of(other, "shared_per_block"), GS_PUBLISHED);
    gs_profile_free(variant);
    gs_profile_free(other);
}

static void nothing_measured_passes_to_another_gpu(void **state) {
    (void)state;
    write_file("chip.yaml", MEASURED_CHIP "title: Chip\nstream_gap: {value: 2us, measured: timed}\n"
                                          "warps_per_sm: {value: 64, measured: asked}\n"
                                          "blocks_per_sm: {value: 7, measured: asked}\n");
    static const struct {
        const char *change;
        bool another;
    } cases[] = {{"name: mine", false},
                 {"title: Chip", false},
                 {"sms: 10", false},
                 {"clock: 2GHz", false},
                 {"title: Chip MIG 1g", true},
                 {"sms: 4", true},
                 {"sms: {value: 4, published: a list}", true},
                 {"compute_capability: 8.6", true}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "extends: chip.yaml\ngraph_gap: {value: 1us, measured: here}\n%s",
                 cases[i].change);
        write_file("variant.yaml", text);
        gs_profile *variant = open_profile("variant.yaml");
        bool another = cases[i].another;
        assert_int_equal(variant->device.costs.stream_gap, 2 * GS_US);
        assert_int_equal(basis_of(variant, "stream_gap"), another ? GS_ASSUMED : GS_MEASURED);
        assert_string_equal(note_of(variant, "stream_gap")->origin, another ? "as on chip" : "timed");
        // The architecture publishes the one value, but not the other.
        assert_int_equal(basis_of(variant, "warps_per_sm"), another ? GS_PUBLISHED : GS_MEASURED);
        assert_int_equal(basis_of(variant, "blocks_per_sm"), another ? GS_ASSUMED : GS_MEASURED);
        assert_int_equal(basis_of(variant, "graph_gap"), GS_MEASURED);
        gs_profile_free(variant);
    }
}

static void nothing_is_measured_in_a_run_on_mig_slices(void **state) {
    (void)state;
    const char *jobs = "device: h100-sxm\nkernels: {k: {grid: 1, block: 32, block_time: 1us}}\n"
                       "jobs: {a: {program: [{launch: k}]}, b: {program: [{launch: k}]}}\n";
    gs_model *slices = COMPILE_WITH(jobs, "share=mig"), *whole = COMPILE_WITH(jobs, "share=mps");
    assert_null(memchr(slices->device.basis, GS_MEASURED, gs_parameter_count));
    assert_non_null(memchr(whole->device.basis, GS_MEASURED, gs_parameter_count));
    gs_model_free(slices);
    gs_model_free(whole);
}

static void too_wide_an_interval_is_no_measurement(void **state) {
    (void)state;
    static const struct {
        const char *parameter, *value, *interval;
        gs_basis basis;
    } cases[] = {
        {"refill_cycles", "300", "100, 1000", GS_MEASURED},
        {"refill_cycles", "300", "100, 1001", GS_ASSUMED},
        {"refill_cycles", "300", "0, 400", GS_ASSUMED},
        {"refill_cycles", "0", "0, 0", GS_MEASURED},
        {"greedy_fairness", "0.9", "0.6, 1", GS_MEASURED},
        {"greedy_fairness", "0.9", "0.4, 1", GS_ASSUMED},
        {"launch_latency", "0", "-100ns, 100ns", GS_MEASURED},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "compute_capability: 9.0\n%s: {value: %s, measured: a fit, interval: [%s]}",
                 cases[i].parameter, cases[i].value, cases[i].interval);
        write_file("chip.yaml", text);
        gs_profile *profile = open_profile("chip.yaml");
        const gs_parameter_note *note = note_of(profile, cases[i].parameter);
        assert_int_equal(basis_of(profile, cases[i].parameter), cases[i].basis);
        assert_string_equal(note->origin, cases[i].basis == GS_MEASURED
                                              ? "a fit"
                                              : "interval too wide to count as measured: a fit");
        assert_true(note->has_interval);
        assert_near(gs_parameter_value(&profile->device, gs_find_parameter(cases[i].parameter)),
                    strtod(cases[i].value, NULL), 0);
        gs_profile_free(profile);
    }
}

static void a_written_profile_reads_back_the_same(void **state) {
    (void)state;
    gs_profile *original = open_profile("h200");
    gs_document *document = gs_profile_to_document(original);
    FILE *stream = fopen("copy.yaml", "w");
    assert_true(gs_yaml_write(stream, document, NULL, &(gs_error){0}));
    fclose(stream);
    gs_profile *copy = open_profile("copy.yaml");
    assert_string_equal(copy->device.title, original->device.title);
    size_t names = offsetof(gs_device, compute_capability);
    assert_memory_equal((char *)&copy->device + names, (char *)&original->device + names,
                        sizeof(gs_device) - names);
    assert_string_equal(note_of(copy, "sms")->origin, note_of(original, "sms")->origin);
    gs_profile_free(copy);
    gs_profile_free(original);
    gs_document_free(document);
}

static void mistakes_have_a_place_and_a_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"sms: 4", "needs 'extends' or 'compute_capability'"},
        {"extends: h200\nsmss: 4", "p.yaml:2:1: unknown device key 'smss'; did you mean 'sms'?"},
        {"extends: h2000", "unknown device 'h2000'; did you mean 'h200'?"},
        {"extends: h10", "did you mean 'h100'?"},
        {"extends: pcie4", "'pcie4' is a host"},
        {"compute_capability: 12.0\nsms: 70\nrated_bf16: 87.9TFLOP/s", "p.yaml:3:1: rated_bf16 is per SM"},
        {"extends: gone.yaml", "no device profile at gone.yaml"},
        {"extends: p.yaml", "in a circle"},
        {"extends: h200\nresembles: t4", "exclude each other"},
        {"extends: h200\nsms: 0", "sms is 0; it must be at least 1"},
        {"extends: h200\nsms: {value: 1.5}", "'sms' takes a whole number"},
        {"extends: h200\nsms: {measured: x}", "'value' is missing"},
        {"extends: h200\nsms: {value: 1, measured: x, assumed: y}", "only one of"},
        {"extends: h200\nclock: 1980", "needs a unit"},
        {"extends: h200\ncarveouts: [64KiB, 8KiB]", "do not ascend"},
        {"extends: h200\ngpcs: []", "takes a list of 1 to"},
        {"extends: h200\nwarps_per_sm: 63", "multiple of its 4 subpartitions"},
        {"extends: h200\nfp8_peak: {times: 2}", "'of' is missing"},
        {"extends: h200\nfp8_peak: {times: 2, of: gpcs}", "p.yaml:2:22: 'of' takes another parameter"},
        {"extends: h200\nsms: {times: 2, of: clock}", "'sms' cannot be a ratio"},
        {"extends: h200\nclock: {times: 2, of: sms}", "clock would be 264"},
        {"format: 2\nnovelty: 1", "format 2 is newer"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        write_file("p.yaml", cases[i][0]);
        gs_error error;
        assert_null(gs_profile_open("p.yaml", &gs_file_loader, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_answers_to_its_name_title_and_aliases),
        scratch_test(a_profile_builds_on_its_architecture),
        scratch_test(an_unknown_architecture_takes_the_nearest_as_assumed),
        scratch_test(extending_keeps_marks_and_resembling_drops_them),
        scratch_test(a_stored_profile_changes_only_what_it_names),
        cmocka_unit_test(a_written_profile_changes_only_what_is_edited),
        scratch_test(rates_follow_a_data_sheet_and_a_users_own_ratio),
        cmocka_unit_test(the_peak_of_a_whole_gpu_opens_with_a_warning),
        scratch_test(a_calibration_takes_the_data_sheet_of_its_gpu_from_the_catalogue),
        scratch_test(a_stored_profile_gets_the_types_of_its_architecture_at_its_own_rates),
        scratch_test(nothing_measured_passes_to_another_gpu),
        cmocka_unit_test(nothing_is_measured_in_a_run_on_mig_slices),
        scratch_test(too_wide_an_interval_is_no_measurement),
        scratch_test(a_written_profile_reads_back_the_same),
        scratch_test(mistakes_have_a_place_and_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
