// The kernels of a .cu or .ptx file with their resources, before any launch.
#pragma once

#include "workload/compile.h"

// `code` is a kernel's key of that name; with no `entry`, all of the file's kernels are taken. The model has
// only the device and the kernels. Their `threads` are 0 unless the code requires a size, and they have no
// work.
gs_model *gs_survey_code(const gs_node *code, const gs_device *device, const gs_loader *loader,
                         const gs_listener *listener, gs_error *error);
