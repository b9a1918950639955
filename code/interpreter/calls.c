// Frames, calls and returns. Parameters are in local memory, after each frame's variables.
#include "code/interpreter/machine.h"

#define MOST_DEPTH 1024
#define CALL_EFFORT 8

static int free_frame(gs_interpreter *machine, gs_warp *warp) {
    for (size_t i = 0; i < warp->frames.count; i++)
        if (!warp->frames.items[i].lanes) {
            machine->effort += (int64_t)i / 4;
            return (int)i;
        }
    int loops = machine->program.most_loops;
    if (!gs_claim_bytes(machine, sizeof(gs_frame) + loops * sizeof(gs_loop_run)))
        return GS_PTX_NONE;
    GS_PUSH(warp->frames, (gs_frame){.runs = NULL});
    warp->frames.items[warp->frames.count - 1].runs = GS_NEW(gs_loop_run, loops);
    return (int)warp->frames.count - 1;
}

static bool make_rows(gs_interpreter *machine, gs_warp *warp, size_t count) {
    if (count <= warp->row_count)
        return true;
    count += warp->row_count / 2;
    if (!gs_claim_bytes(machine, (count - warp->row_count) * sizeof(gs_row)))
        return false;
    warp->rows = gs_reallocate(warp->rows, count, sizeof(gs_row));
    memset(warp->rows + warp->row_count, 0, (count - warp->row_count) * sizeof(gs_row));
    warp->row_count = count;
    return true;
}

static int enter(gs_interpreter *machine, gs_warp *warp, gs_frame frame) {
    const gs_ptx_function *function = &machine->module->functions.items[frame.function];
    int index = free_frame(machine, warp);
    if (index == GS_PTX_NONE ||
        !make_rows(machine, warp, frame.first_row + machine->program.functions[frame.function].rows + 1))
        return GS_PTX_NONE;
    frame.end = frame.address + function->frame_bytes;
    frame.runs = warp->frames.items[index].runs;
    warp->frames.items[index] = frame;
    gs_add_path(machine, warp,
                (gs_path){.lanes = frame.lanes, .frame = index, .block = function->first_block}, GS_PTX_NONE);
    return index;
}

bool gs_enter_kernel(gs_interpreter *machine, gs_warp *warp) {
    for (size_t i = 0; i < warp->frames.count; i++) {
        warp->frames.items[i].lanes = 0;
        for (int k = 0; k < machine->program.most_loops; k++)
            warp->frames.items[i].runs[k].entries = 0;
    }
    if (warp->rows)
        memset(warp->rows, 0, warp->row_count * sizeof(gs_row));
    if (warp->local)
        memset(warp->local, 0, warp->local_bytes * GS_LANES);
    warp->path_count = warp->waiting_paths = 0;
    warp->clock = warp->last_drawn = warp->skipped_draws = 0;
    int64_t budget = machine->options.loop_budget > 0 ? machine->options.loop_budget : INT64_MAX;
    gs_frame frame = {.lanes = warp->alive,
                      .function = machine->launch->entry,
                      .caller = GS_PTX_NONE,
                      .context = {1, budget}};
    return enter(machine, warp, frame) != GS_PTX_NONE;
}

// The step is in the inner frame, whose memory includes the caller's.
static void pass_parameter(gs_step *step, const gs_frame *from, int given, const gs_frame *to, int taken) {
    gs_interpreter *machine = step->machine;
    if (given == GS_PTX_NONE || taken == GS_PTX_NONE ||
        !gs_is_computed(&machine->program, machine->program.flow.first_variable + taken))
        return;
    const gs_ptx_variable *source = &machine->module->variables.items[given],
                          *target = &machine->module->variables.items[taken];
    uint64_t size = GS_MIN(source->bytes, target->bytes);
    int piece = 1 << __builtin_ctzll(size | source->address | target->address | 8);
    for (uint64_t at = 0; at < size && machine->effort <= machine->most_effort;
         at += piece, machine->effort += 2 * (int64_t)GS_LANES)
        GS_EACH_OF (lane, step->lanes)
            gs_store_bytes(
                step, lane, GS_PTX_LOCAL, to->address + target->address + at, piece,
                gs_load_bytes(step, lane, GS_PTX_LOCAL, from->address + source->address + at, piece));
}

static void call_function(gs_interpreter *machine, gs_warp *warp, gs_path path, int function) {
    gs_step *step = &machine->step;
    const gs_ptx_instruction *call = gs_instruction_of(step);
    const gs_ptx_function *callee = &machine->module->functions.items[function];
    const gs_frame *caller = step->frame = &warp->frames.items[path.frame];
    if (caller->depth == MOST_DEPTH) {
        gs_fault(step, __builtin_ctz(path.lanes),
                 "calls are nested more than %d deep here; does the recursion end?", MOST_DEPTH);
        return;
    }
    machine->effort += CALL_EFFORT;
    int index =
        enter(machine, warp,
              (gs_frame){.lanes = path.lanes,
                         .function = function,
                         .depth = caller->depth + 1,
                         .caller = path.frame,
                         .call_block = path.block,
                         .first_row = caller->first_row + machine->program.functions[caller->function].rows,
                         .address = caller->end,
                         .context =
                             gs_context_at(machine, caller, machine->module->blocks.items[path.block].loop)});
    if (index == GS_PTX_NONE)
        return;
    step->frame = &warp->frames.items[index];
    step->lanes = path.lanes;
    const gs_ptx_operand *arguments = call->sources + (call->callee == GS_PTX_NONE);
    for (int i = 0; i < callee->parameter_count; i++)
        pass_parameter(step, &warp->frames.items[path.frame], arguments[i].variable, step->frame,
                       callee->parameters[i].variable);
}

static bool can_be_called(const gs_interpreter *machine, uint64_t function, int arguments) {
    if (function >= machine->module->functions.count)
        return false;
    const gs_ptx_function *callee = &machine->module->functions.items[function];
    return callee->address_taken && callee->block_count && callee->parameter_count == arguments;
}

void gs_call(gs_interpreter *machine, gs_warp *warp, gs_path path) {
    gs_step *step = &machine->step;
    const gs_ptx_instruction *call = gs_instruction_of(step);
    if (call->callee != GS_PTX_NONE) {
        call_function(machine, warp, path, call->callee);
        return;
    }
    gs_row pointers;
    memcpy(pointers, gs_source_row(machine, gs_rows_of(warp, step->frame), step->operation->in[0]),
           sizeof pointers);
    for (uint32_t rest = path.lanes; rest && !machine->failed; rest &= ~path.lanes) {
        uint32_t first = __builtin_ctz(rest);
        path.lanes = 0;
        GS_EACH_OF (lane, rest)
            path.lanes |= (uint32_t)(pointers[lane] == pointers[first]) << lane;
        step->frame = &warp->frames.items[path.frame];
        if (can_be_called(machine, pointers[first] - GS_FUNCTION_WINDOW, call->source_count - 1))
            call_function(machine, warp, path, (int)(pointers[first] - GS_FUNCTION_WINDOW));
        else
            gs_fault(step, first,
                     "this call goes through a pointer that leads to no fitting function; one that the host "
                     "would set cannot be given as an argument");
    }
}

void gs_return(gs_interpreter *machine, gs_warp *warp, gs_path path) {
    gs_step *step = &machine->step;
    gs_frame *frame = step->frame;
    if (frame->caller == GS_PTX_NONE) {
        gs_exit_lanes(warp, path.lanes);
        return;
    }
    step->lanes = path.lanes;
    pass_parameter(step, frame, machine->module->functions.items[frame->function].result,
                   &warp->frames.items[frame->caller],
                   gs_ptx_last_of(machine->module, frame->call_block)->returned);
    frame->lanes &= ~path.lanes;
    path.frame = frame->caller;
    path.block = machine->module->blocks.items[frame->call_block].successors[1];
    gs_add_path(machine, warp, path, frame->call_block);
}
