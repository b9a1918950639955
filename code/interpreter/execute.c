// Runs the operations of a basic block for some lanes of a warp.
#include "code/interpreter/machine.h"

#define FOUR_BITS(first)                                                                                     \
    UINT64_C(1) << (first), UINT64_C(2) << (first), UINT64_C(4) << (first), UINT64_C(8) << (first)

static const gs_row lane_bits = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                 FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

GS_VECTORISED static void expand_lanes(uint32_t lanes, uint64_t *masks) {
    GS_EACH_LANE (lane)
        masks[lane] = (((lanes & lane_bits[lane]) - 1) >> 63) - 1;
}

const uint64_t *gs_lane_masks(gs_interpreter *machine, uint32_t lanes) {
    if (lanes != machine->masked_lanes)
        expand_lanes(lanes, machine->lane_masks);
    machine->masked_lanes = lanes;
    return machine->lane_masks;
}

GS_VECTORISED static uint32_t lanes_set(const uint64_t *predicates) {
    uint64_t set = 0;
    GS_EACH_LANE (lane)
        set |= -predicates[lane] & lane_bits[lane];
    return (uint32_t)set;
}

uint32_t gs_guarded_lanes(const gs_operation *operation, gs_row *rows, uint32_t lanes) {
    if (operation->guard == GS_PTX_NONE)
        return lanes;
    uint32_t set = lanes_set(rows[operation->guard]);
    return lanes & (operation->guard_negated ? ~set : set);
}

GS_VECTORISED static void keep_lanes(gs_interpreter *machine, const gs_operation *operation, gs_row *rows,
                                     uint32_t lanes) {
    const uint64_t *masks = gs_lane_masks(machine, lanes);
    for (int i = 0; i < operation->out_count; i++) {
        const uint64_t *computed = machine->scratch[i];
        uint64_t *result = rows[operation->out[i]];
        GS_EACH_LANE (lane)
            result[lane] ^= (result[lane] ^ computed[lane]) & masks[lane];
    }
}

// The lanes that have exited may be overwritten.
static inline void run(gs_interpreter *machine, const gs_operation *operation, gs_row *rows, uint32_t lanes,
                       uint32_t alive) {
    gs_step *step = &machine->step;
    bool direct = lanes == alive && !operation->buffered;
    step->operation = operation;
    step->lanes = lanes;
    for (int i = 0; i < operation->in_count; i++)
        step->in[i] = gs_source_row(machine, rows, operation->in[i]);
    for (int i = 0; i < operation->out_count; i++)
        step->out[i] = direct ? rows[operation->out[i]] : machine->scratch[i];
    operation->run(step);
    if (!direct && operation->out_count)
        keep_lanes(machine, operation, rows, lanes);
}

void gs_begin_steps(gs_interpreter *machine, gs_warp *warp, const gs_path *path) {
    gs_step *step = &machine->step;
    step->warp = warp;
    step->frame = &warp->frames.items[path->frame];
    step->weight =
        gs_context_at(machine, step->frame, machine->module->blocks.items[path->block].loop).weight;
}

static uint32_t named_lanes(const uint64_t *masks, uint32_t lanes) {
    uint32_t named = 0;
    GS_EACH_OF (lane, lanes)
        named |= (uint32_t)masks[lane];
    return named;
}

bool gs_run_operations(gs_interpreter *machine, gs_warp *warp, gs_path *path) {
    const gs_program_block *block = &machine->program.blocks[path->block];
    gs_row *rows = gs_rows_of(warp, machine->step.frame);
    uint32_t alive = warp->alive, present = path->lanes;
    for (int next = path->next; next < block->count; next++) {
        const gs_operation *operation = &block->operations[next];
        uint32_t lanes = gs_guarded_lanes(operation, rows, present);
        if (!lanes)
            continue;
        if (operation->synchronizes) {
            const uint64_t *masks = gs_source_row(machine, rows, operation->in[operation->mask_source]);
            path->awaited = present == alive ? 0 : named_lanes(masks, lanes);
            if (path->awaited & alive & ~present) {
                path->next = next;
                path->state = GS_AWAITING_LANES;
                warp->waiting_paths++;
                return false;
            }
            machine->step.peers = lanes;
            machine->step.offered = gs_source_row(machine, rows, operation->in[0]);
        }
        run(machine, operation, rows, lanes, alive);
    }
    return !machine->failed;
}

void gs_run_together(gs_interpreter *machine, gs_warp *warp, uint32_t paths) {
    machine->step.peers = 0;
    machine->step.offered = machine->exchange;
    for (int offering = 1; offering >= 0; offering--)
        GS_EACH_OF (index, paths) {
            gs_path *path = &warp->paths[index];
            const gs_operation *operation = &machine->program.blocks[path->block].operations[path->next];
            gs_begin_steps(machine, warp, path);
            gs_row *rows = gs_rows_of(warp, machine->step.frame);
            uint32_t lanes = gs_guarded_lanes(operation, rows, path->lanes);
            if (offering) {
                machine->step.peers |= lanes;
                GS_EACH_OF (lane, lanes)
                    machine->exchange[lane] = gs_source_row(machine, rows, operation->in[0])[lane];
            } else {
                run(machine, operation, rows, lanes, warp->alive);
                path->next++;
            }
        }
}
