// A model's measured kernels, in the order that lets launches of one kernel share a fit.
#pragma once

#include "study/infer/knowledge.h"
#include "workload/model.h"

// Where a kernel's operands have the batch.
typedef enum gs_batch_role {
    GS_BATCH_IN_ROWS,
    GS_BATCH_SUMMED, // in the k of a product, as for the gradient of weights
    GS_BATCH_ABSENT,
} gs_batch_role;

typedef struct gs_measured_launch {
    int kernel;                              // in the model
    uint64_t kin;                            // the same for launches that differ only in their time
    gs_time alone;                           // the measured time, less what other kernels added to it
    int kin_count;                           // how many have that kin
    const struct gs_measured_launch *fitted; // the one whose fit it shares, which may be itself
    int job;
    int partition;            // the smallest that it runs on, or GS_NONE
    gs_batch_role batch_role; // found only if a batch is scaled
} gs_measured_launch;

typedef GS_ARRAY(gs_measured_launch) gs_measured_launches;

// Of a measured kernel, as recorded. Such a grid takes long to simulate, so it is stretched to spare fits.
static inline bool gs_has_large_grid(const gs_kernel *kernel) {
    return kernel->measured->shape.blocks >= 2048;
}

// By kin, and then by time alone.
gs_measured_launches gs_list_measured_launches(const gs_model *model, gs_knowledge *knowledge);

gs_partition gs_sms_of_launch(const gs_model *model, const gs_measured_launch *launch);

// Shares all with `model` but its kernels, so that they can be inferred anew.
gs_model gs_model_with_own_kernels(const gs_model *model);
void gs_release_own_kernels(gs_model *model);
