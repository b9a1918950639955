// Whether a workload's peak memory fits its GPU.
#pragma once

#include "workload/model.h"

typedef enum gs_memory_fit {
    GS_MEMORY_UNKNOWN, // the peak or the GPU's memory is not known
    GS_MEMORY_FITS,
    GS_MEMORY_TIGHT, // it leaves little for what the peak does not count
    GS_MEMORY_EXCEEDED,
    GS_MEMORY_FIT_COUNT
} gs_memory_fit;

extern const char *const gs_memory_fit_names[GS_MEMORY_FIT_COUNT];

gs_memory_fit gs_memory_fit_of(const gs_model *model);
// If it is tight or exceeded.
void gs_warn_of_memory(const gs_model *model, const gs_listener *listener);
