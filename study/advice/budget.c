#include "study/advice/budget.h"

#include <string.h>

#include "code/code.h"

// Effort is counted in simulated blocks, never in seconds, so that advice is the same on every machine.
// The rest is weighted by how long it takes beside a block.
enum {
    BUDGET_OF_THE_FIRST = 10000000,
    BUDGET_OF_THE_REST = 2000000,
    STEP_EFFORT = 5,            // to copy and compile it
    CALL_EFFORT = 2,            // of a launch or copy
    INFERENCE_EFFORT = 20,      // of a measured kernel, whose fit is in the run's cache
    INSTRUCTIONS_PER_BLOCK = 3, // that are interpreted in the time of one
    MOST_BLOCKS_ANEW = 2000,    // of one launch; skipping spares most of a longer grid
};

// The run took a measured kernel's time from the cache. A fix loses that if it reshapes the kernel, or may
// bring another stream's beside it.
static bool runs_anew(const gs_model *model, const gs_fix *fix, const gs_kernel *kernel) {
    return fix->kernel == GS_NONE || fix->other_kernel != GS_NONE
               ? model->streams.count > 1
               : !strcmp(kernel->name, model->kernels.items[fix->kernel].name);
}

static int64_t effort_of(const gs_outcome *outcome, const gs_fix *fix) {
    const gs_model *model = outcome->model;
    const gs_run_totals *totals = &outcome->totals;
    int64_t effort = totals->blocks_simulated + STEP_EFFORT * (int64_t)model->steps.count +
                     CALL_EFFORT * (totals->launches + totals->copies);
    for (size_t i = 0; i < model->kernels.count; i++) {
        const gs_kernel *kernel = &model->kernels.items[i];
        if (kernel->measured)
            effort += INFERENCE_EFFORT +
                      (runs_anew(model, fix, kernel) ? GS_MIN(kernel->blocks, MOST_BLOCKS_ANEW) : 0);
        if (kernel->code && fix->derives &&
            !strcmp(kernel->name,
                    model->kernels.items[fix->cause == GS_ADVICE_CARVEOUT ? fix->from : fix->kernel].name))
            effort += kernel->code->derived.interpreted_instructions / INSTRUCTIONS_PER_BLOCK;
    }
    return effort;
}

void gs_keep_within_budget(const gs_outcome *outcome, gs_fix_list *fixes) {
    int64_t left = BUDGET_OF_THE_REST;
    size_t kept = 0;
    for (size_t i = 0; i < fixes->count; i++) {
        int64_t effort = effort_of(outcome, &fixes->items[i]);
        if (effort > (i ? left : BUDGET_OF_THE_FIRST))
            continue;
        left -= i ? effort : 0;
        fixes->items[kept++] = fixes->items[i];
    }
    fixes->count = kept;
}
