// A block's barriers. A warp arrives once all its lanes that have not exited are there, and counts as 32
// threads.
#include "code/interpreter/machine.h"

static const gs_operation *barrier_of(const gs_interpreter *machine, const gs_path *path) {
    return machine->program.blocks[path->block].transfer;
}

void gs_wait_at_barrier(gs_interpreter *machine, gs_warp *warp, gs_path path) {
    const gs_step *step = &machine->step;
    gs_row *rows = gs_rows_of(warp, step->frame);
    uint32_t first = __builtin_ctz(path.lanes);
    uint64_t barrier = gs_source_row(machine, rows, step->operation->in[0])[first];
    uint64_t threads =
        step->operation->second_mode ? gs_source_row(machine, rows, step->operation->in[1])[first] : 0;
    if (barrier >= GS_BARRIERS)
        gs_fault(step, first, "there is no barrier %u; a block has 0 to %d", (unsigned)barrier,
                 GS_BARRIERS - 1);
    if (threads % GS_LANES || threads > (uint64_t)GS_MOST_WARPS * GS_LANES)
        gs_fault(step, first,
                 "a barrier cannot wait for %u threads; give a multiple of 32, up to the block's size",
                 (unsigned)threads);
    path.state = GS_AT_BARRIER;
    path.barrier = (int)(barrier % GS_BARRIERS);
    path.barrier_threads = threads == (uint64_t)machine->warp_count * GS_LANES ? 0 : (int)threads;
    warp->paths[warp->path_count++] = path;
    warp->waiting_paths++;
}

static void leave_barrier(gs_interpreter *machine, gs_warp *warp) {
    gs_path waiting[GS_LANES];
    int count = warp->path_count;
    memcpy(waiting, warp->paths, count * sizeof *waiting);
    warp->path_count = warp->waiting_paths = 0;
    for (int i = 0; i < count; i++) {
        int from = waiting[i].block;
        waiting[i].block = machine->module->blocks.items[from].successors[1];
        gs_add_path(machine, warp, waiting[i], from);
    }
    machine->ready_warps |= UINT32_C(1) << warp->index;
}

// First counts the threads whose predicate is set, and those that took part. Then gives each thread its
// result.
static void reduce_path(gs_interpreter *machine, gs_warp *warp, const gs_path *path, int counts[2],
                        bool counting) {
    const gs_operation *operation = barrier_of(machine, path);
    if (!operation->out_count)
        return;
    gs_row *rows = gs_rows_of(warp, &warp->frames.items[path->frame]);
    const uint64_t *predicates = gs_source_row(machine, rows, operation->in[1 + operation->second_mode]);
    int result = operation->mode == GS_BARRIER_COUNT ? counts[1]
                 : operation->mode == GS_BARRIER_ALL ? !counts[0]
                                                     : counts[1] > 0;
    GS_EACH_OF (lane, path->lanes) {
        if (counting)
            counts[predicates[lane] & 1]++;
        else
            rows[operation->out[0]][lane] = (uint64_t)result;
    }
}

static void release(gs_interpreter *machine, gs_barrier *barrier) {
    uint32_t warps = barrier->waiting;
    *barrier = (gs_barrier){0};
    int counts[2] = {0};
    for (int counting = 1; counting >= 0; counting--)
        GS_EACH_OF (index, warps)
            for (int i = 0; i < machine->warps[index].path_count; i++)
                reduce_path(machine, &machine->warps[index], &machine->warps[index].paths[i], counts,
                            counting);
    GS_EACH_OF (index, warps)
        leave_barrier(machine, &machine->warps[index]);
    if (warps && machine->observer.released)
        machine->observer.released(machine->observer.context, warps);
}

static void release_if_complete(gs_interpreter *machine, gs_barrier *barrier) {
    if (barrier->threads ? barrier->arrivals * GS_LANES >= barrier->threads
                         : barrier->arrivals && barrier->arrivals >= __builtin_popcount(machine->live_warps |
                                                                                        barrier->arrived))
        release(machine, barrier);
}

void gs_arrive(gs_interpreter *machine, gs_warp *warp) {
    uint32_t own = UINT32_C(1) << warp->index;
    machine->ready_warps &= ~own;
    if (!warp->alive) {
        machine->live_warps &= ~own;
        for (int i = 0; i < GS_BARRIERS; i++)
            release_if_complete(machine, &machine->barriers[i]);
        return;
    }
    const gs_path *first = &warp->paths[0];
    for (int i = 1; i < warp->path_count; i++)
        if (warp->paths[i].barrier != first->barrier)
            return;
    gs_barrier *barrier = &machine->barriers[first->barrier];
    barrier->arrived |= own;
    barrier->arrivals++;
    barrier->threads = first->barrier_threads;
    if (barrier_of(machine, first)->mode == GS_BARRIER_ARRIVE)
        leave_barrier(machine, warp);
    else
        barrier->waiting |= own;
    release_if_complete(machine, barrier);
}
