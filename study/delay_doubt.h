// What a trace's unexplained delays do to a prediction. They are simulated as recorded, but may be kernels
// that the trace lacks, and would then change with the GPU.
#pragma once

#include "study/inference.h"
#include "study/retiming.h"

// Of the span, the least that is worth a word and a wider range.
#define GS_NOTABLE_DELAY 0.1

typedef struct gs_delay_doubt {
    double share;       // of the span, that the delays take
    bool notable;       // here, or beside the kernels as they were recorded
    double factor;      // on them, if they changed as much as any of the main kernels
    gs_retimed changes; // what that would add to the span and to a step
} gs_delay_doubt;

// Takes no run.
bool gs_may_have_notable_delays(const gs_outcome *outcome);
gs_delay_doubt gs_delay_doubt_of(const gs_outcome *outcome, const gs_inference *inference,
                                 gs_run_options options);
// The logarithm by which one of its `changes` moves a time.
double gs_delay_shift(const gs_delay_doubt *doubt, double change, double time);
// Widens the range of a forecast's span, if the delays are notable.
void gs_allow_for_delays(gs_inference *inference, const gs_outcome *outcome, gs_run_options options);
