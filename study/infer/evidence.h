// What is known of one launch's work, from the best source that the profile has.
#pragma once

#include "models/cost.h"
#include "study/infer.h"
#include "study/infer/knowledge.h"

// What is not known is negative.
typedef struct gs_evidence {
    gs_source source;
    gs_traits traits;     // with what the counters say in place of the table's parameters
    double loads, stores; // bytes of the whole launch
    double footprint;
    bool cold;
    double flops;
    gs_flop_type type;
    gs_counts counts; // the part of all this that is no guess

    bool has_operands; // the operator's shapes are this kernel's
    gs_operands operands;
    double float_bytes; // of the floating-point numbers that it works on; 0 if it is not known to
} gs_evidence;

// For a kernel that takes `time` alone on its recording device.
gs_evidence gs_gather_evidence(gs_knowledge *knowledge, const gs_kernel *kernel, gs_time time);
// The same for an operator as a library would run it, with what the kernel's name showed of its manner.
gs_evidence gs_evidence_of_operator(const gs_traits *traits, const gs_device *device,
                                    const gs_operator *asked);
// How often it loads the `bytes` that it reads, on `sms` of that device.
double gs_read_passes(const gs_evidence *evidence, const gs_kernel *kernel, const gs_device *device, int sms,
                      double bytes);
// Whether none of its data is taken to be in L2 when it starts.
bool gs_is_cold(const gs_traits *traits, const gs_device *device, double footprint);
// The bytes per second at which queueing makes a round trip `slowdown` times as long.
double gs_bandwidth_at(const gs_device *device, gs_level level, double store_share, double slowdown);
