#include "code/interpreter/machine.h"

// A block is given up after this much effort, which takes about a second.
#define USUAL_MOST_EFFORT 150e6

static uint32_t lanes_of_warp(const gs_code_launch *launch, int warp) {
    return (uint32_t)gs_low_bits(launch->block[0] * launch->block[1] * launch->block[2] - warp * GS_LANES);
}

static bool make_warps(gs_interpreter *machine, gs_error *error) {
    const int *block = machine->launch->block;
    double threads = (double)block[0] * block[1] * block[2];
    if (threads < 1 || threads > GS_MOST_WARPS * GS_LANES)
        return gs_fail(error, "a block must have 1 to %d threads", GS_MOST_WARPS * GS_LANES);
    int count = ((int)threads + GS_LANES - 1) / GS_LANES;
    machine->warps = GS_NEW(gs_warp, count);
    machine->warp_count = count;
    for (int thread = 0; thread < count * GS_LANES; thread++) {
        gs_warp *warp = &machine->warps[thread / GS_LANES];
        warp->index = thread / GS_LANES;
        warp->thread_index[0][thread % GS_LANES] = (uint64_t)(thread % block[0]);
        warp->thread_index[1][thread % GS_LANES] = (uint64_t)(thread / block[0] % block[1]);
        warp->thread_index[2][thread % GS_LANES] = (uint64_t)(thread / block[0] / block[1]);
    }
    return true;
}

gs_interpreter *gs_interpreter_new(const gs_code_launch *launch, const gs_interpreter_options *options,
                                   gs_error *error) {
    gs_interpreter *machine = GS_NEW(gs_interpreter, 1);
    machine->launch = launch;
    machine->module = launch->module;
    machine->options = *options;
    machine->most_effort = (int64_t)(USUAL_MOST_EFFORT * (options->patience > 0 ? options->patience : 1));
    machine->step.machine = machine;
    machine->deciding_clock = machine->unanswered_wait = GS_PTX_NONE;
    machine->agreements = GS_NEW(gs_loop_agreement, launch->module->loops.count);
    if (gs_prepare_program(&machine->program, launch, options->exact, error) &&
        gs_start_memory(machine, error) && make_warps(machine, error))
        return machine;
    gs_interpreter_free(machine);
    return NULL;
}

static void release_warp(gs_warp *warp, int loops) {
    for (size_t i = 0; i < warp->frames.count; i++) {
        for (int k = 0; k < loops; k++)
            gs_free(warp->frames.items[i].runs[k].survey);
        gs_free(warp->frames.items[i].runs);
    }
    gs_free(warp->frames.items);
    gs_free(warp->rows);
    gs_free(warp->local);
}

void gs_interpreter_free(gs_interpreter *interpreter) {
    if (!interpreter)
        return;
    for (int i = 0; i < interpreter->warp_count; i++)
        release_warp(&interpreter->warps[i], interpreter->program.most_loops);
    gs_free(interpreter->warps);
    gs_free(interpreter->agreements);
    gs_release_memory(&interpreter->memory);
    gs_release_program(&interpreter->program);
    gs_free(interpreter);
}

static void start_block(gs_interpreter *machine, int64_t block) {
    const int *grid = machine->launch->grid;
    machine->block = block;
    machine->block_index[0] = (int)(block % grid[0]);
    machine->block_index[1] = (int)(block / grid[0] % grid[1]);
    machine->block_index[2] = (int)(block / grid[0] / grid[1]);
    machine->run = (gs_block_run){0};
    machine->effort = 0;
    machine->failed = machine->inexact = machine->misled = machine->has_drawn = false;
    machine->stuck_warps = 0;
    machine->live_warps = machine->ready_warps = (uint32_t)gs_low_bits(machine->warp_count);
    memset(machine->barriers, 0, sizeof machine->barriers);
    memset(machine->agreements, 0, machine->module->loops.count * sizeof *machine->agreements);
    gs_reset_memory(machine);
    for (int i = 0; i < machine->warp_count && !machine->failed; i++) {
        machine->warps[i].alive = lanes_of_warp(machine->launch, i);
        gs_enter_kernel(machine, &machine->warps[i]);
    }
}

bool gs_interpret_block(gs_interpreter *interpreter, int64_t block, const gs_warp_observer *observer,
                        gs_block_run *run, gs_error *error) {
    gs_interpreter *machine = interpreter;
    machine->observer = observer ? *observer : (gs_warp_observer){0};
    machine->error = error;
    start_block(machine, block);
    while (machine->live_warps && !machine->failed) {
        if (!machine->ready_warps)
            gs_report_deadlock(machine);
        else if (machine->effort > machine->most_effort)
            gs_report_endless(machine);
        GS_EACH_OF (index, machine->ready_warps)
            gs_take_turn(machine, &machine->warps[index]);
    }
    *run = machine->run;
    return !machine->failed;
}

int gs_deciding_clock(const gs_interpreter *interpreter) {
    return interpreter->deciding_clock;
}
