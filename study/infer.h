// From measured times to work.
#pragma once

#include "sim/skip/lone_cache.h"

// Where the evidence leaves a kernel's bound open, the two outer guesses give the range.
typedef enum gs_guess {
    GS_GUESS_LIKELY,
    GS_GUESS_COMPUTE,
    GS_GUESS_MEMORY
} gs_guess;

// The evidence for a kernel's work, best first.
typedef enum gs_source {
    GS_FROM_COUNTERS,
    GS_FROM_SHAPES, // or from totals that the user gave
    GS_FROM_NAME,
    GS_FROM_PLAN, // an operator that was not measured
    GS_SOURCE_COUNT
} gs_source;

// What is taken to bound a kernel on its recording device.
typedef enum gs_limiter {
    GS_BY_BANDWIDTH,
    GS_BY_LATENCY,
    GS_BY_ARITHMETIC,
    GS_BY_INSTRUCTIONS,
    GS_BY_DISPATCH,
    GS_BY_WAITING, // for other ranks
    GS_LIMITER_COUNT
} gs_limiter;

// Gives every measured kernel the work that takes its measured time on its recording device.
// It may be called again with another guess.
bool gs_infer_work(gs_model *model, gs_guess guess, const gs_listener *listener, gs_error *error);
// Later runs that use the same cache, which may be null, are spared the simulations of this one.
bool gs_infer_work_cached(gs_model *model, gs_guess guess, gs_lone_cache *cache, const gs_listener *listener,
                          gs_error *error);
