// The time of a step on each side of a comparison: as it is, and with what holds the GPU back taken away.
#pragma once

#include "study/comparison.h"

// The sides have run. Fails if tokens or samples are counted per step, and the sides' steps may differ.
bool gs_check_items_per_step(const gs_comparison *comparison, gs_error *error);
// The sides have run. Sets `by_step`, `condition_count` and the `step` of each pace.
void gs_time_conditions(gs_comparison *comparison, const gs_listener *listener);
