// Kernels' code in a measurement. Its scenarios hold `{stored: N}` in place of each module's PTX and each
// array's bytes, so that they need no file and no compiler, and cases share what they have in common.
#pragma once

#include "io/measurement.h"
#include "workload/setting.h"

// Rewrites each `code` that `uses` lists. `built` has the driver's registers, by kernel.
void gs_store_code(gs_measurement *measurement, gs_document *description, const gs_model *model,
                   const gs_launch_uses *uses, const gs_built_kernel *built);
// Puts the texts back. They must outlive the description.
bool gs_restore_code(const gs_measurement *measurement, gs_document *description, gs_error *error);
