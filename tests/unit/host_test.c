// Hosts, and the link between a host and its GPU.
#include <stdio.h>

#include "io/load.h"
#include "support/scenario.h"
#include "support/scratch.h"
#include "workload/host.h"

#define ONE_COPY "program: [{copy: 1GB, direction: host_to_device}]\n"
#define ON_H100 "device: h100-sxm\n" ONE_COPY
#define HOSTED(yaml, ...) device_of(COMPILE_WITH(yaml, __VA_ARGS__))

static gs_device device_of(gs_model *model) {
    gs_device device = model->device;
    gs_model_free(model);
    return device;
}

static double inward(gs_device device) {
    return device.pinned_bandwidth[GS_HOST_TO_DEVICE];
}

static void gpus_of_one_link_share_a_typical_host(void **state) {
    (void)state;
    gs_device h100 = device_named("h100"), h200 = device_named("h200"), a100 = device_named("a100");
    for (int i = 0; i < gs_parameter_count; i++)
        if (gs_belongs_to_host(&gs_parameters[i])) {
            assert_true(gs_parameter_value(&h100, &gs_parameters[i]) ==
                        gs_parameter_value(&h200, &gs_parameters[i]));
            assert_int_equal(h100.basis[i], GS_ASSUMED);
        }
    assert_int_equal(a100.costs.launch_call, h100.costs.launch_call);
    assert_near(inward(a100), inward(h100) / 2, 0.1);
    double both_ways = 256 * 0x1p20 / h100.duplex_bandwidth; // as two hosts of H100s took
    assert_true(both_ways > 6e-3 && both_ways < 7.5e-3);
}

static void every_listed_host_gives_all_its_parameters(void **state) {
    (void)state;
    int listed = 0;
    for (const gs_embedded_file *file = gs_host_files; file->name; file++) {
        gs_profile *host = gs_open_listed_host(file, &gs_file_loader, &(gs_error){0});
        assert_non_null(host);
        for (int i = 0; !host->abstract && i < gs_parameter_count; i++)
            if (gs_belongs_to_host(&gs_parameters[i]))
                assert_true(gs_parameter_value(&host->device, &gs_parameters[i]) > 0 &&
                            host->notes[i].origin);
        listed += !host->abstract;
        gs_profile_free(host);
    }
    assert_true(listed >= GS_HOST_LINK_COUNT);
}

static void the_slower_link_holds(void **state) {
    (void)state;
    assert_near(inward(HOSTED(ON_H100, "host=pcie3")), inward(device_named("t4")), 0);
    assert_near(inward(HOSTED(ON_H100, "host=nvlink-c2c")), inward(device_named("h100")), 0);
    assert_near(inward(HOSTED(ON_H100, "host=pcie5-fast")), 55.6e9, 0.01);
    assert_near(inward(HOSTED(ON_H100, "host=pcie5", "device=gh200")), inward(device_named("h100")), 0);
    gs_device t4 = HOSTED(ON_H100, "host=pcie5-fast", "device=t4");
    assert_near(inward(t4), inward(device_named("t4")), 0);
    assert_true(t4.costs.launch_call < device_named("t4").costs.launch_call);
    assert_near(inward(HOSTED(ON_H100, "host.pinned_in_bandwidth=50GB/s", "device=t4")), 14.08e9, 1e-6);
    assert_near(inward(HOSTED(ON_H100, "host=pcie3", "device=gb10")), inward(device_named("gb10")), 0);
    assert_near(inward(HOSTED(ON_H100, "host=integrated")), inward(device_named("h100")), 0);
}

static void a_higher_speed_never_gives_a_lower_one(void **state) {
    (void)state;
    static const char *const hosts[] = {"host=typical", "host=pcie4", "host=nvlink-c2c"};
    static const double most[] = {58.3e9, 28.6e9, 50e9};
    for (size_t i = 0; i < GS_COUNT_OF(hosts); i++)
        for (int speed = 11; speed < 200; speed += 24) {
            char setting[64];
            snprintf(setting, sizeof setting, "host.pinned_in_bandwidth=%dGB/s", speed);
            assert_near(inward(HOSTED(ON_H100, hosts[i], setting)), GS_MIN(speed * 1e9, most[i]), 1e-6);
        }
}

static void what_is_set_beats_the_host(void **state) {
    (void)state;
    gs_model *model =
        COMPILE_WITH(ON_H100, "device.pinned_in_bandwidth=90GB/s", "launch_call=9us", "host=pcie3");
    assert_int_equal(model->jobs.items[0].costs.launch_call, 9 * GS_US);
    gs_device device = device_of(model);
    assert_near(inward(device), 90e9, 0);
    assert_near(device.duplex_bandwidth, device_named("t4").duplex_bandwidth, 0);
    device = HOSTED(ON_H100, "host=pcie3", "host.launch_call=7us", "share=mig");
    assert_true(device.costs.launch_call == 7 * GS_US && inward(device) == inward(device_named("t4")));
}

static void a_calibration_keeps_its_host_and_can_lend_it(void **state) {
    (void)state;
    write_file(
        "mine.yaml",
        "compute_capability: 9.0\nlaunch_call: 2us\npinned_in_bandwidth: {value: 20GB/s, measured: timed}");
    assert_near(inward(HOSTED(ON_H100, "device=mine.yaml")), 20e9, 0);
    assert_near(inward(HOSTED(ON_H100, "device=mine.yaml", "host.launch_call=3us")), 20e9, 0);
    gs_device lent = HOSTED(ON_H100, "device=b200", "host=mine.yaml");
    assert_true(lent.costs.launch_call == 2 * GS_US && inward(lent) == 20e9 && lent.compute_capability == 10);
    assert_int_equal(lent.basis[gs_find_parameter("pinned_in_bandwidth") - gs_parameters], GS_MEASURED);
    gs_device moved = HOSTED(ON_H100, "device=mine.yaml", "host=typical"), usual = device_named("h100");
    assert_true(moved.costs.launch_call == usual.costs.launch_call && inward(moved) == inward(usual));
}

static double milliseconds_of_copy(const char *time, const char *device, const char *host) {
    char yaml[128];
    snprintf(yaml, sizeof yaml, "device: a100\nprogram: [{copy: 1GB, direction: host_to_device, time: %s}]",
             time);
    gs_model *model = COMPILE_WITH(yaml, device, host);
    double milliseconds = (double)model->steps.items[0].duration / GS_MS;
    gs_model_free(model);
    return milliseconds;
}

static void a_recorded_copy_follows_the_link_that_bounds_it(void **state) {
    (void)state;
    assert_near(milliseconds_of_copy("38ms", "device=a100", "host=pcie5"), 38, 0);
    assert_near(milliseconds_of_copy("40ms", "device=h100", NULL), 40, 0);
    assert_near(milliseconds_of_copy("40ms", "device=h100", "host=pcie5"), 20, 0.01);
    assert_near(milliseconds_of_copy("40ms", "device=t4", NULL), 81, 0.01);
    // As slow as from pageable memory.
    assert_near(milliseconds_of_copy("100ms", "device=h100", "host=pcie5"), 100, 0);
    assert_near(milliseconds_of_copy("100ms", "device=t4", NULL), 100, 0);
}

static void mistakes_have_a_cause(void **state) {
    (void)state;
    write_file("loop.yaml", "extends: loop.yaml");
    assert_refused(ON_H100 "host: pcie9", NULL, "3:1: unknown host 'pcie9'");
    assert_refused(ON_H100, "host=gone.yaml", "no host profile at gone.yaml");
    write_file("empty.yaml", "");
    assert_refused(ON_H100, "host=empty.yaml", "empty.yaml has no keys");
    assert_refused(ON_H100, "host=loop.yaml", "in a circle");
    assert_refused(ON_H100, "host.sms=3", "unknown key 'sms'");
    assert_refused(ON_H100, "host.link=usb", "usb");
    assert_refused(ON_H100, "host.duplex_bandwidth=5", "needs a unit");
    assert_refused(ON_H100, "host.duplex_bandwidth={times: 1, of: clock}", "cannot be a ratio");
    assert_refused(ON_H100, "host=[pcie4]", "host");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpus_of_one_link_share_a_typical_host),
        cmocka_unit_test(every_listed_host_gives_all_its_parameters),
        cmocka_unit_test(the_slower_link_holds),
        cmocka_unit_test(a_higher_speed_never_gives_a_lower_one),
        cmocka_unit_test(what_is_set_beats_the_host),
        scratch_test(a_calibration_keeps_its_host_and_can_lend_it),
        cmocka_unit_test(a_recorded_copy_follows_the_link_that_bounds_it),
        scratch_test(mistakes_have_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
