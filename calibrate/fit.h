// Fitting: from raw measurements to a device profile. It needs no GPU, and gives the same result each time.
#pragma once

#include "calibrate/record.h"
#include "calibrate/stages.h"

// An experiment beside its simulation with the fitted parameters.
typedef struct gs_residual {
    const gs_stage *stage;
    const gs_measured_case *measured;
    double observed, simulated;
} gs_residual;

typedef GS_ARRAY(gs_residual) gs_residuals;

// `profile` starts as the record's limits. A parameter that the record does not show keeps its value and its
// mark.
bool gs_fit_profile(gs_profile *profile, const gs_record *record, const gs_listener *listener,
                    gs_residuals *residuals, gs_error *error);

// Its steps that need no simulation.
void gs_warn_of_disturbances(const gs_record *record, const gs_listener *listener);
void gs_fit_probes(gs_profile *profile, const gs_record *record);
// Once the pipes are known.
void gs_fit_code_probes(gs_profile *profile, const gs_record *record);
void gs_fit_host(gs_profile *profile, const gs_record *record);
void gs_guess_starts(gs_profile *profile, const gs_record *record);
void gs_derive_peaks(gs_profile *profile);
