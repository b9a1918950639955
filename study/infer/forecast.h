// What becomes of a recorded kernel on the simulated GPU, and under a change of type or batch size.
// A library picks a new kernel for a matrix product, a convolution or attention, so those are planned anew.
// Any other kernel keeps its code, and so its work.
#pragma once

#include "models/library.h"
#include "study/infer/evidence.h"
#include "study/infer/launches.h"

// How the simulated GPU stands to the recording one.
typedef enum gs_kinship {
    GS_SAME_GPU,  // perhaps with some parameters set
    GS_SAME_CHIP, // with other memory, clocks or power
    GS_OTHER_CHIP,
} gs_kinship;

typedef struct gs_forecast {
    gs_kinship kinship;
    bool changed; // in type or size
    bool retyped;
    gs_flop_type asked_type; // which the GPU may lack
    double novelty; // 0 for the recorded shape and type, up to 1 for those that tell nothing of each other
    bool replanned;

    // If it is replanned.
    gs_operator op;
    int sms; // for which it is planned
    gs_library_plan plan, recorded_plan;

    // Factors on its recorded work.
    double size, width; // its elements, and the bytes of each
    double rereads;     // its loads, for what L2 holds between its passes
    double throttling;  // its arithmetic, for another power limit
    gs_flop_type type;  // of that arithmetic
    bool cold;          // false if its data would now be in L2
} gs_forecast;

gs_kinship gs_kinship_of(const gs_device *recording, const gs_device *device);
// `kernel` has its recorded shape. Fails if its new inputs do not suit its operator.
bool gs_make_forecast(const gs_model *model, const gs_measured_launch *launch, const gs_kernel *kernel,
                      const gs_evidence *evidence, gs_forecast *forecast, gs_error *error);
// Of a replanned launch that took `alone`.
gs_time gs_forecast_time(const gs_forecast *forecast, gs_time alone);
// What is known of a replanned launch, given what was known of the recorded one and what its operator
// implies.
gs_counts gs_counts_after(const gs_forecast *forecast, const gs_counts *recorded, const gs_counts *planned);
