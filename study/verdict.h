// Which side of a comparison is the fastest and which the cheapest, as far as the ranges can tell.
#pragma once

#include "study/comparison.h"

// Fills in the sides' speedups and costs, and the verdicts. The sides have run, and have their prices.
void gs_judge(gs_comparison *comparison);

// Of two independent values: their ranges combine in quadrature, as logarithms.
gs_likely_range gs_ratio_of(gs_likely_range numerator, gs_likely_range denominator);
// Of two sides' times per step, or their costs. An error in the host time of one trace is the same on both.
gs_likely_range gs_ratio_between(const gs_side *numerator, const gs_side *denominator, gs_condition condition,
                                 gs_criterion criterion);
// Whether a ratio could be on either side of 1, or is nearer to it than the simulation is accurate.
bool gs_is_too_close(gs_likely_range ratio);
// The share of its time that it would save with the host out of the way; 0 unless the work is host-bound.
double gs_share_lost_to_host(const gs_comparison *comparison, const gs_side *side);
// The side that loses most to a profiler's part of its host time; null if that matters to no verdict.
const gs_side *gs_side_slowed_by_profiler(const gs_comparison *comparison);
// It ran, and its memory is not known to be too small.
bool gs_is_eligible(const gs_side *side);
