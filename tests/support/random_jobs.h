// Seeded random scenarios with jobs, host threads and every way of sharing a GPU.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct job_mix {
    int most_waves; // of a grid
    bool uneven;    // lists of block times with lengths hundreds of times apart
    bool flawed;    // some kernels have bank conflicts, spills and the like
} job_mix;

// Each launch step has a kernel of its own. In most programs each step runs once; the rest serve requests
// with a repeat of short kernels. Release with gs_free.
char *random_jobs(uint64_t seed, job_mix mix);
