// How the work differs over the whole grid, from the timed blocks of the sample.
#pragma once

#include "code/count/sampling.h"

// Their mean is 1 over the blocks that have work. `wave` is the number of blocks that run at once.
gs_block_weights gs_weights_of_sample(const gs_event_counter *counter, const gs_sampling *sampling,
                                      int64_t blocks, int64_t wave, gs_arena *arena);
