// The factors on the work of a grid's blocks: one block's, and those of many in closed form.
#pragma once

#include "base/memory.h"
#include "models/kernel.h"

// A kernel's block weights, laid over a grid. Zeroed, it gives every block a weight of 1.
typedef struct gs_grid_weights {
    gs_block_weights given;
    double scale; // of a ramp, its segments per block; of a lognormal, what brings its mean to 1
} gs_grid_weights;

gs_grid_weights gs_weights_on_grid(gs_block_weights given, int64_t blocks);
__attribute__((pure)) double gs_weight_of_block(const gs_grid_weights *weights, int64_t block);

static inline bool gs_are_drawn(const gs_grid_weights *weights) {
    return weights->given.kind == GS_WEIGHTS_UNIFORM || weights->given.kind == GS_WEIGHTS_LOGNORMAL;
}

// Each run of this many blocks has the same weights, though perhaps in another order. 1 for a ramp.
int64_t gs_period_of_weights(const gs_grid_weights *weights);
// Of a ramp: the blocks from this one up to the result lie on one straight line.
int64_t gs_end_of_segment(const gs_grid_weights *weights, int64_t block);

typedef struct gs_weight_summary {
    double sum, least, most;
} gs_weight_summary;

// Of the blocks from `first` up to `end`. Its time does not grow with their number beyond a few periods.
gs_weight_summary gs_summarize_weights(const gs_grid_weights *weights, int64_t first, int64_t end);

// The same weights in falling order. Those of a long grid become a ramp with the same sum.
gs_block_weights gs_longest_first(gs_block_weights given, int64_t blocks, gs_arena *arena);
