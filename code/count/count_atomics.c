// Counts how atomics queue for their addresses.
#include "code/count/counter.h"

enum {
    MOST_UNITS = 1 << 19,
    LATENCIES_PER_ROUND = 3 // of a loop round a compare-and-swap: it loads, swaps and branches
};

static bool is_float(const gs_ptx_instruction *instruction) {
    return strstr(instruction->mnemonic, ".f") || strstr(instruction->mnemonic, ".bf");
}

// ptxas adds up the lanes of an integer atomic whose address is the same in all of them.
static bool is_aggregated(const gs_event_counter *counter, const gs_site *site) {
    const gs_ptx_instruction *instruction = gs_instruction_of_site(counter, site);
    return !(counter->code->instructions[site->instruction].origins & GS_ORIGIN_THREAD) &&
           !is_float(instruction) && !gs_exchanges(instruction);
}

// An addition of 1 to a counter is one operation for all the lanes that share it. Other integer atomics take
// the lanes of a bank in turn. The rest are loops round a compare-and-swap, which one lane of a bank wins in
// each round.
void gs_count_shared_atomic(gs_event_counter *counter, gs_site *site, const gs_warp_access *access) {
    const gs_device *device = counter->device;
    const gs_ptx_instruction *instruction = gs_instruction_of_site(counter, site);
    const gs_request_cost *request = &counter->request;
    gs_analyse_request(access->addresses, access->lanes, access->bytes, GS_REQUEST_ATOMIC, &counter->request);
    const gs_ptx_operand *amount = &instruction->sources[instruction->source_count - 1];
    bool counts = gs_ptx_has(instruction, "add") && amount->kind == GS_PTX_IMMEDIATE && amount->value == 1 &&
                  access->bytes == 4 && !gs_returns_data(counter->code, instruction);
    bool combined = counts || is_aggregated(counter, site);
    bool swaps = is_float(instruction) || (access->bytes == 8 && !gs_exchanges(instruction));
    double each = swaps ? device->code.shared_swap_cycles + (request->wavefronts - 1) / 2.0
                        : device->code.shared_atomic_cycles;
    double turns = combined ? request->wavefronts : request->most_lanes_in_bank;
    double weight = access->weight * counter->scale;
    gs_count_wavefronts(counter, site, weight, each * turns, each * request->wavefronts);
    site->colliding_lanes += weight * request->most_lanes;
    if (swaps)
        counter->open_cycles += (float)(turns * LATENCIES_PER_ROUND * device->pipe_latency[GS_PIPE_SHARED]);
}

static void hold(gs_event_counter *counter, gs_site *site, gs_serial_unit kind, uint64_t unit,
                 double cycles) {
    gs_contention *contention = &site->contention[kind];
    contention->cycles += cycles;
    contention->others.chances += cycles * counter->counted_blocks;
    uint64_t key = unit * GS_SERIAL_UNIT_COUNT + kind;
    int64_t index = gs_map_get(&counter->unit_index, &key, sizeof key);
    if (index == GS_ABSENT && counter->units.count == MOST_UNITS)
        return;
    if (index == GS_ABSENT) {
        index = *gs_map_slot(&counter->unit_index, &key, sizeof key) = (int64_t)counter->units.count;
        GS_PUSH(counter->units, (gs_unit_load){0});
    }
    gs_unit_load *load = &counter->units.items[index];
    if (load->block != counter->counted_blocks)
        *load = (gs_unit_load){.cycles = load->cycles, .block = counter->counted_blocks};
    contention->own += cycles * (2 * load->own_cycles + cycles);
    contention->others.hits += cycles * (load->cycles - load->own_cycles);
    load->cycles += cycles;
    load->own_cycles += cycles;
}

// A slice of L2 works on one sector at a time, once for each of the lanes that share an address. An addition
// of floats must also wait for the last one on its sector.
void gs_count_global_atomic(gs_event_counter *counter, gs_site *site, double weight) {
    const gs_code_parameters *parameters = &counter->device->code;
    bool aggregated = is_aggregated(counter, site), floats = is_float(gs_instruction_of_site(counter, site));
    for (int i = 0; weight > 0 && i < counter->request.line_count; i++) {
        const gs_line_use *use = &counter->request.lines[i];
        double operations = 0;
        for (int sector = 0; sector < GS_LINE_SECTORS; sector++) {
            double turns = weight * (aggregated ? use->most_lanes[sector] > 0 : use->most_lanes[sector]);
            operations += turns;
            if (floats && turns > 0)
                hold(counter, site, GS_SERIAL_FLOAT_SECTOR, use->line * GS_LINE_SECTORS + (uint64_t)sector,
                     turns * parameters->float_atomic_cycles);
        }
        hold(counter, site, GS_SERIAL_SLICE, use->line * GS_LINE_BYTES / (uint64_t)parameters->l2_interleave,
             operations * parameters->atomic_cycles);
    }
}
