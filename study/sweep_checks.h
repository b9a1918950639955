// Finds what is wrong with a sweep as a whole, before its points run.
#pragma once

#include "study/sweep_plan.h"

// Also gives the workload's warnings, once, and fills the cache of inferred work.
// Sets `*may_forecast` if the workload has measured kernels or operators.
bool gs_check_sweep(const gs_variants *variants, const gs_sweep_plan *plan, const gs_listener *listener,
                    bool *may_forecast, gs_error *error);
