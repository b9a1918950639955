// Which parameters of the device a result rests on: each is made a little better, and the workload run again.
// With many kernels, only its outline is (study/gain_estimate.h).
#pragma once

#include "study/inference.h"
#include "study/variant.h"

#define GS_SENSITIVITY_STEP 0.1

typedef struct gs_sensitivity {
    const char *parameter; // as in a profile; `*` stands for parameters that are changed together
    bool of_device;        // or of the host
    gs_basis basis;        // the weakest of those parameters'
    bool estimated;        // from the outline, and not a new run
    double gain; // share of the span saved; not a number if it bears on too little, or stops the run
} gs_sensitivity;

extern const int gs_sensitivity_count;

// `device` is a setting such as "device=h200", or null; `outcome` is the run with nothing else changed, and
// has a span. Fills in gs_sensitivity_count of them, greatest gain first.
void gs_find_sensitivities(const gs_variants *variants, const char *device, const gs_outcome *outcome,
                           const gs_inference *inference, const gs_listener *listener,
                           gs_sensitivity *sensitivities);
