// The solver needs starts of the right size, and the architecture's parameters may be those of a far larger
// GPU.
#include "calibrate/estimate.h"
#include "calibrate/fit.h"

static void guess(gs_profile *profile, const char *name, double value, const char *reason) {
    const gs_parameter *parameter = gs_find_parameter(name);
    gs_set_parameter(&profile->device, parameter, GS_MIN(GS_MAX(value, parameter->min), parameter->max));
    profile->device.basis[parameter - gs_parameters] = GS_ASSUMED;
    profile->notes[parameter - gs_parameters] = (gs_parameter_note){.origin = reason};
}

static void guess_bandwidths(gs_profile *profile) {
    static const struct {
        const char *parameter;
        double of_pins;
    } usual[] = {{"dram_read_bandwidth", 0.97},
                 {"dram_copy_bandwidth", 0.92},
                 {"l2_read_bandwidth", 2.2},
                 {"l2_copy_bandwidth", 2}};
    for (size_t i = 0; i < GS_COUNT_OF(usual); i++)
        guess(profile, usual[i].parameter, usual[i].of_pins * profile->device.dram_pin_bandwidth,
              "in proportion to the pin bandwidth");
}

// From a start at which the distributor holds nothing up, the solver would see no slope.
static void guess_dispatch_interval(gs_profile *profile, const gs_record *record) {
    size_t cursor = 0;
    gs_error ignored;
    const gs_measured_case *smallest = gs_next_case(record->kernels, "dispatch", &cursor);
    gs_model *model = smallest ? gs_model_on_profile(smallest, profile, &ignored) : NULL;
    if (model && model->kernels.count)
        guess(profile, "dispatch_interval", (double)smallest->span / (double)model->kernels.items[0].blocks,
              "at most the pace of one-warp blocks");
    gs_model_free(model);
}

void gs_guess_starts(gs_profile *profile, const gs_record *record) {
    guess_bandwidths(profile);
    guess_dispatch_interval(profile, record);
}
