// Loops that wait for another block, as at a grid-wide barrier. No other block runs beside this one, so once
// it is certain that nothing in the block can end the wait, the lanes leave the loop as if that had come.
#include "base/random.h"
#include "code/interpreter/machine.h"

// Of all that can make the loop's next trip differ from its last.
static uint64_t digest_of(const gs_trip *trip) {
    const gs_program_loop *loop = &trip->machine->program.loops[trip->loop];
    uint64_t digest = gs_mix((uint64_t)trip->warp->local_stores << 32 | trip->lanes);
    for (int i = 2 * loop->test_count; i < loop->watched_count; i++)
        GS_EACH_OF (lane, trip->lanes)
            digest = gs_mix(digest + trip->rows[loop->watched[i].row][lane] + 1);
    trip->machine->effort += (int64_t)4 * loop->watched_count;
    return digest;
}

static int64_t progress_of(const gs_interpreter *machine) {
    return machine->stores + machine->fresh_trips;
}

bool gs_repeats_in_vain(const gs_trip *trip) {
    gs_interpreter *machine = trip->machine;
    gs_loop_run *run = trip->run;
    uint64_t digest = digest_of(trip);
    // A path that gave way comes here again without having made a trip.
    bool same = run->trip && digest == run->digest && (run->trip != run->digested_trip || run->was_same);
    bool in_vain = same && run->progress == progress_of(machine);
    run->was_same = same;
    run->digested_trip = run->trip;
    machine->fresh_trips += !same;
    run->digest = digest;
    run->progress = progress_of(machine);
    return in_vain;
}

// Whether the kernel stores, outside the loop, to global memory that decides its end. If not, it is endless.
static bool can_be_ended(gs_interpreter *machine, int loop) {
    const gs_program *program = &machine->program;
    const gs_ptx_module *module = machine->module;
    int function = module->blocks.items[module->loops.items[loop].header].function;
    bool *deciding = GS_NEW(bool, program->flow.node_count), found = false;
    machine->effort += gs_mark_what_ends(program, loop, deciding);
    for (int b = 0; b < (int)module->blocks.count; b++) {
        const gs_ptx_basic_block *block = &module->blocks.items[b];
        if (block->function == function && gs_ptx_loop_holds(module, loop, b))
            continue;
        for (int i = block->first; i < block->first + block->count; i++)
            found |= deciding[program->flow.first_instruction + i] &&
                     module->instructions.items[i].access > GS_PTX_LOAD &&
                     module->instructions.items[i].space <= GS_PTX_GLOBAL;
    }
    gs_free(deciding);
    return found;
}

static void mark_polled(gs_interpreter *machine, int loop, bool *polled) {
    const gs_ptx_module *module = machine->module;
    const gs_flow *flow = &machine->program.flow;
    for (int b = 0; b < (int)module->blocks.count; b++) {
        const gs_ptx_basic_block *block = &module->blocks.items[b];
        for (int i = block->first; gs_may_be_within(module, loop, b) && i < block->first + block->count;
             i++) {
            const gs_ptx_instruction *instruction = &module->instructions.items[i];
            for (int k = 0; k < instruction->result_count; k++)
                polled[flow->first_register + instruction->results[k]] |=
                    gs_ptx_polls(instruction) && instruction->space <= GS_PTX_GLOBAL;
        }
    }
    machine->effort += gs_spread_marks(flow, GS_FORWARD, machine->program.deciding, polled);
}

static bool find_exit_on(const gs_program *program, int loop, const bool *polled, gs_edge *way) {
    const gs_ptx_module *module = program->module;
    const gs_ptx_loop *source = &module->loops.items[loop];
    for (int i = 0; i < source->exit_count; i++) {
        const int *successors = module->blocks.items[source->exits[i]].successors;
        for (int k = 0; k < 2; k++)
            if (successors[k] != GS_PTX_NONE && !gs_ptx_loop_holds(module, loop, successors[k]) &&
                gs_is_steered_by(program, gs_ptx_last_index(module, source->exits[i]), polled)) {
                *way = (gs_edge){source->exits[i], successors[k]};
                return true;
            }
    }
    return false;
}

// A loop around the wait may go on until the awaited value says so, as a look-back does. That is left too.
static void find_way_out(gs_interpreter *machine, int index) {
    const gs_program *program = &machine->program;
    const gs_ptx_loop *loops = machine->module->loops.items;
    gs_program_loop *loop = &program->loops[index];
    loop->way_out_sought = true;
    bool *polled = GS_NEW(bool, program->flow.node_count);
    mark_polled(machine, index, polled);
    loop->has_way_out = can_be_ended(machine, index) && find_exit_on(program, index, polled, &loop->way_out);
    int outer = loops[index].parent;
    if (outer != GS_PTX_NONE && loops[outer].ends_by_data &&
        !(program->loops[outer].effects & (GS_SYNCHRONIZES | GS_DRAWS)))
        find_exit_on(program, outer, polled, &loop->way_out);
    gs_free(polled);
}

bool gs_give_up_waiting(const gs_trip *trip, int path) {
    gs_interpreter *machine = trip->machine;
    const gs_program_loop *loop = &machine->program.loops[trip->loop];
    const int *grid = machine->launch->grid;
    if (machine->stuck_since != progress_of(machine))
        machine->stuck_warps = 0;
    machine->stuck_since = progress_of(machine);
    machine->stuck_warps |= UINT32_C(1) << trip->warp->index;
    if (machine->ready_warps & ~machine->stuck_warps || !(loop->effects & GS_POLLS_GLOBAL) ||
        (grid[0] == 1 && grid[1] == 1 && grid[2] == 1))
        return false;
    if (!loop->way_out_sought)
        find_way_out(machine, trip->loop);
    if (!loop->has_way_out)
        return false;
    gs_path leaving = gs_remove_path(trip->warp, path);
    leaving.block = loop->way_out.to;
    gs_add_path(machine, trip->warp, leaving, loop->way_out.from);
    machine->misled = true;
    if (machine->unanswered_wait == GS_PTX_NONE)
        machine->unanswered_wait = gs_ptx_last_index(machine->module, loop->way_out.from);
    return true;
}

// A loop that polls may choose by the clock how long to sleep before it polls again.
static bool is_back_off(const gs_program *program, int index, int instruction) {
    const gs_ptx_module *module = program->module;
    const gs_ptx_basic_block *block = &module->blocks.items[index];
    if (block->loop == GS_PTX_NONE || !module->loops.items[block->loop].ends_by_data ||
        (program->loops[block->loop].effects & (GS_POLLS | GS_DRAWS)) != GS_POLLS)
        return false;
    return gs_ptx_is(&module->instructions.items[instruction], "nanosleep") ||
           (program->decoded[instruction]->transfer == GS_BRANCH && block->successors[1] != GS_PTX_NONE &&
            gs_ptx_loop_holds(module, block->loop, block->successors[0]) &&
            gs_ptx_loop_holds(module, block->loop, block->successors[1]));
}

void gs_note_clock(gs_interpreter *machine, int instruction) {
    const gs_program *program = &machine->program;
    const gs_ptx_module *module = machine->module;
    if (machine->deciding_clock != GS_PTX_NONE || program->decoded[instruction]->only_backs_off)
        return;
    bool *timed = GS_NEW(bool, program->flow.node_count);
    timed[program->flow.first_instruction + instruction] = true;
    machine->effort += gs_spread_marks(&program->flow, GS_FORWARD, program->deciding, timed);
    for (int b = 0; b < (int)module->blocks.count; b++)
        for (int i = module->blocks.items[b].first; i <= gs_ptx_last_index(module, b); i++)
            if (gs_is_steered_by(program, i, timed) && !is_back_off(program, b, i))
                machine->deciding_clock = instruction;
    program->decoded[instruction]->only_backs_off = machine->deciding_clock == GS_PTX_NONE;
    gs_free(timed);
}

int gs_unanswered_wait(const gs_interpreter *interpreter) {
    return interpreter->unanswered_wait;
}
