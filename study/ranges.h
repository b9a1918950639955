// The ranges of a prediction from measured kernels, which are meant to hold the truth nine times in ten.
#pragma once

#include "study/inference.h"

// Widens the ranges of `inference`, which start as the outcome's own times.
bool gs_find_ranges(gs_inference *inference, const gs_outcome *outcome, gs_run_options options,
                    gs_error *error);
