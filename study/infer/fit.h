// Corrects an estimate by simulation.
#pragma once

#include "study/infer/estimate.h"
#include "study/infer/launches.h"

// Runs kernels on one recording device after another. Start with {.cache = CACHE}, which may be null.
typedef struct gs_fitter {
    gs_lone_cache *cache;
    const gs_device *device;
    int sms;

    gs_solo *solo;
} gs_fitter;

// How far the closed form was off: a good start for the same kernel at another time. Start with {1, 1}.
typedef struct gs_correction {
    double work, dispatch;
} gs_correction;

// Of a profiler's time, the part from the first block's start to the last one's end.
gs_time gs_time_in_blocks(gs_time time);

// Gives `kernel`, which has its recorded shape, work that takes a little less than `time` alone on its
// recording device, and returns what it takes without its stretch.
gs_time gs_fit_work(gs_fitter *fitter, gs_kernel *kernel, const gs_evidence *evidence, gs_time time,
                    gs_guess guess, gs_correction *correction);
// The same for a kernel that holds its SMs: each block takes `*block_time`, to which the kernel points.
gs_time gs_fit_hold(gs_fitter *fitter, gs_kernel *kernel, const gs_evidence *evidence, gs_time time,
                    gs_time *block_time);
void gs_fitter_release(gs_fitter *fitter);
