#include "code/derive.h"

#include <math.h>

#include "code/count/block_weights.h"
#include "code/count/replay.h"
#include "code/count/totals.h"
#include "models/occupancy.h"

static gs_residence residence_of(const gs_kernel *kernel, const gs_device *device, int sms) {
    gs_occupancy occupancy = gs_occupancy_of(device, kernel);
    return (gs_residence){.blocks = (double)kernel->blocks,
                          .wave = fmin((double)kernel->blocks, (double)occupancy.blocks_per_sm * sms),
                          .sms = sms,
                          .has_rows = kernel->blocks > kernel->grid[0],
                          .l1_bytes = gs_l1_bytes_of(device, &occupancy),
                          .l2_size = device->l2_size,
                          .cold = kernel->cold};
}

static void sum_requests(const gs_count *count, gs_derived_work *derived) {
    const gs_event_counter *counter = count->counter;
    for (const gs_site *site = counter->sites.items;
         site && site < counter->sites.items + counter->sites.count; site++) {
        gs_ptx_access access = gs_instruction_of_site(counter, site)->access;
        if (site->space == GS_PTX_GLOBAL)
            *(access == GS_PTX_STORE || access == GS_PTX_ATOMIC ? &derived->requested_store_bytes
                                                                : &derived->requested_load_bytes) +=
                site->asked_bytes / counter->counted_blocks * count->residence->blocks;
    }
}

static void describe(gs_event_counter *counter, gs_count count, const gs_sampling *sampling, gs_arena *arena,
                     gs_derived_work *derived) {
    gs_misses misses;
    gs_estimate_l1_misses(counter, count.residence, &misses);
    gs_estimate_l2_misses(counter, count.residence, &misses);
    gs_time_blocks(counter, &misses);
    count.misses = &misses;
    gs_totals totals = gs_totals_of(&count);
    *derived =
        (gs_derived_work){.work = gs_work_of_totals(&count, &totals),
                          .footprint = round(misses.footprint),
                          .sampled_blocks = (int)counter->blocks.count -
                                            (sampling->whole_grid && !counter->blocks.items->counted ? 2 : 0),
                          .interpreted_instructions = sampling->instructions,
                          .extrapolated = sampling->extrapolated,
                          .draws_work = sampling->draws_work};
    derived->may_miss_blocks = sampling->steered_by_file && !sampling->whole_grid;
    gs_find_omissions(&count, derived->omissions);
    gs_find_flaws(&count, &totals, arena, derived);
    sum_requests(&count, derived);
}

bool gs_derive_work(const gs_code_launch *launch, const gs_code_resources *resources, const gs_kernel *kernel,
                    const gs_device *device, int sms, gs_arena *arena, gs_derived_work *derived,
                    gs_error *error) {
    gs_residence residence = residence_of(kernel, device, sms);
    gs_interpreter_options options = {
        .loop_budget = GS_LOOP_BUDGET, .resident_blocks = (int64_t)residence.wave, .sms = sms};
    gs_interpreter *interpreter = gs_interpreter_new(launch, &options, error);
    if (!interpreter)
        return false;
    gs_machine_code code;
    gs_make_machine_code(launch->module, device, resources->registers, &code);
    gs_event_counter counter;
    gs_start_counter(&code, launch->arguments.buffer_count, &counter);
    gs_sampling sampling = {0};
    bool ok = gs_sample_blocks(launch, options.resident_blocks, interpreter, &counter, &sampling, error);
    if (ok) {
        residence.blocks = sampling.draws_work ? residence.wave : residence.blocks;
        describe(&counter, (gs_count){&counter, NULL, &residence, resources, kernel->threads}, &sampling,
                 arena, derived);
        derived->block_weights =
            gs_weights_of_sample(&counter, &sampling, kernel->blocks, options.resident_blocks, arena);
        int *loads = gs_arena_allocate(arena, launch->arguments.buffer_count + 1, sizeof *loads);
        for (int i = 0; i <= launch->arguments.buffer_count; i++)
            loads[i] = gs_deciding_load(interpreter, i);
        derived->deciding_loads = loads;
        derived->deciding_clock = gs_deciding_clock(interpreter);
        derived->unanswered_wait = gs_unanswered_wait(interpreter);
    }
    gs_release_counter(&counter);
    gs_release_machine_code(&code);
    gs_interpreter_free(interpreter);
    return ok;
}
