// What a better GPU or host would gain, estimated from one run without simulating its blocks again. Each
// kernel becomes a placeholder for the time that it took, less what the closed form of its time gains, or the
// plan of its operator if a library would pick it anew.
#pragma once

#include "study/inference.h"

// False where launches compete for the GPU, which placeholders do not.
bool gs_has_true_outline(const gs_outcome *outcome);
// The span of that outline of the run, in picoseconds. Compare it only with another such span.
double gs_outline_span(const gs_outcome *outcome, double kernel_speedup);
double gs_outline_span_on(const gs_outcome *outcome, const gs_inference *inference, const gs_device *device,
                          double host_speedup);
