// A model whose work is inferred, run again with other times. That takes no compiling and no inference.
#pragma once

#include "sim/simulate.h"

// It has its own kernels, steps and jobs, and shares the rest with the model.
typedef struct gs_retiming {
    gs_model model;
} gs_retiming;

gs_retiming gs_start_retiming(const gs_model *model);
void gs_release_retiming(gs_retiming *retiming);

// As dividing `host_speed` by the factor does.
void gs_scale_host_time(gs_retiming *retiming, double factor);
// Each launch of the kernel then takes this time, and none of the SMs.
void gs_put_placeholder(gs_retiming *retiming, size_t kernel, double time);

// In picoseconds; not a number if it cannot run.
typedef struct gs_retimed {
    double span, step;
} gs_retimed;

gs_retimed gs_run_retiming(const gs_retiming *retiming, const gs_run_options *options);
