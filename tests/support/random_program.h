// Seeded random scenarios that use every kind of step.
#pragma once

#include "workload/model.h"

typedef struct program_mix {
    int most_waves; // of a grid
    int repeats;    // of the whole program
    bool work;      // kernels with `work` too
    bool small_gpu; // 16 SMs, so that the reference engine is quick
    bool weights;   // some kernels have `block_work`
} program_mix;

// One host thread, so launches count in the order of the text. Release with gs_free.
char *random_program(uint64_t seed, program_mix mix);
