// The kernels that `gpusim occupancy` is asked about in a .cu or .ptx file.
#pragma once

#include "commands/occupancy.h"

// Sets the result's cases, and the model that they refer to. Its profile must be open.
bool gs_choose_kernels_of_code(const gs_occupancy_request *request, gs_occupancy_result *result,
                               gs_error *error);
