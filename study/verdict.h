// Which side of a comparison is the fastest and which the cheapest, as far as the ranges can tell.
#pragma once

#include "study/comparison.h"

// Fills in the sides' speedups and costs, and the verdicts. The sides have run, and have their prices.
void gs_judge(gs_comparison *comparison);

// Of two independent values: their ranges combine in quadrature, as logarithms.
gs_likely_range gs_ratio_of(gs_likely_range numerator, gs_likely_range denominator);
// Whether a ratio could be on either side of 1, or is nearer to it than the simulation is accurate.
bool gs_is_too_close(gs_likely_range ratio);
// It ran, and its memory is not known to be too small.
bool gs_is_eligible(const gs_side *side);
