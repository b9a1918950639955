// ptxas tells how many bytes its spill instructions move, but not where they are. They are taken to be where
// the code needs more registers than it has.
#include <math.h>

#include "code/count/totals.h"

enum {
    NEAR_THE_PEAK = 4 // registers
};

double gs_spilled_bytes(const gs_count *count, int *worst_block) {
    const gs_code_resources *resources = count->resources;
    const gs_machine_code *code = count->counter->code;
    const double *passes = count->counter->passes;
    if (!resources->pressure)
        return 0;
    int blocks = (int)code->module->blocks.count, peak = 0;
    for (int i = 0; i < blocks; i++)
        peak = passes[code->region_of_block[i]] > 0 ? GS_MAX(peak, resources->pressure[i]) : peak;
    int room = GS_MIN(resources->registers, peak - NEAR_THE_PEAK);
    double shares = 0, executed = 0, worst = 0;
    for (int i = 0; i < blocks; i++) {
        double runs = passes[code->region_of_block[i]];
        double share =
            runs > 0 ? fmax(resources->pressure[i] - room, 0) * code->module->blocks.items[i].count : 0;
        shares += share;
        executed += share * runs;
        if (share * runs > worst) {
            worst = share * runs;
            *worst_block = i;
        }
    }
    double bytes = resources->spill_store_bytes + resources->spill_load_bytes;
    return shares > 0 ? bytes * GS_WARP_SIZE * executed / shares / count->counter->counted_blocks : 0;
}
