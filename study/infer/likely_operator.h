// The operator that a library's kernel probably ran, where the profile has no shapes.
#pragma once

#include "study/infer/evidence.h"

// The name, the grid and any counted bytes give its proportions, and its FLOPs or time its size. `kernel` has
// its recorded shape.
gs_operator gs_likely_operator(const gs_kernel *kernel, const gs_evidence *evidence, gs_time alone);
