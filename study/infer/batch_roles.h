// Which kernels of a model grow with its batch. A trace does not say, but its shapes mostly show it.
#pragma once

#include "study/infer/launches.h"

// The launches must still be in the order of the model's kernels.
void gs_find_batch_roles(const gs_model *model, gs_knowledge *knowledge, gs_measured_launches *launches);
