// What the user is told when a kernel goes wrong.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "code/interpreter/machine.h"

#define MOST_CLAIMED_BYTES (192 << 20)
#define LONGEST_ASSERTION 200
#define NULL_PAGE_BYTES (UINT64_C(1) << 32)

typedef struct phrase {
    char text[160];
} phrase;

// A library's function has no line of the user's, but one of its callers may.
static gs_place place_of(const gs_interpreter *machine, const gs_warp *warp, const gs_frame *frame,
                         const gs_ptx_instruction *instruction) {
    gs_place place = instruction->place;
    for (; place.file == machine->module->name && frame->caller != GS_PTX_NONE;
         frame = &warp->frames.items[frame->caller])
        place = gs_ptx_last_of(machine->module, frame->call_block)->place;
    return place.file == machine->module->name ? instruction->place : place;
}

static phrase show_index(const char *what, const int sizes[3], int x, int y, int z) {
    phrase shown;
    if (sizes[2] > 1)
        snprintf(shown.text, sizeof shown.text, "%s (%d, %d, %d)", what, x, y, z);
    else if (sizes[1] > 1)
        snprintf(shown.text, sizeof shown.text, "%s (%d, %d)", what, x, y);
    else
        snprintf(shown.text, sizeof shown.text, "%s %d", what, x);
    return shown;
}

static phrase show_block(const gs_interpreter *machine) {
    const int *index = machine->block_index;
    return show_index("block", machine->launch->grid, index[0], index[1], index[2]);
}

void gs_fault(const gs_step *step, uint32_t lane, const char *format, ...) {
    gs_interpreter *machine = step->machine;
    if (machine->failed)
        return;
    char cause[sizeof machine->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gs_row *index = step->warp->thread_index;
    phrase thread = show_index("thread", machine->launch->block, (int)index[0][lane], (int)index[1][lane],
                               (int)index[2][lane]);
    machine->failed = true;
    gs_fail_at(machine->error, place_of(machine, step->warp, step->frame, gs_instruction_of(step)),
               "in %s of %s, %s", thread.text, show_block(machine).text, cause);
}

static const char *name_of_access(const gs_step *step, gs_ptx_space space) {
    static const char *const names[] = {"an access", "a load", "a store", "an atomic", "a load"};
    gs_ptx_access access = gs_instruction_of(step)->access;
    return names[access == GS_PTX_ASYNC_COPY && space == GS_PTX_SHARED ? GS_PTX_STORE : access];
}

static void report_outside_buffer(const gs_step *step, uint32_t lane, const char *access, uint64_t address) {
    const gs_arguments *arguments = &step->machine->launch->arguments;
    uint64_t index = gs_nearest_window(address) - 1, offset,
             size = gs_extent_at(step, GS_PTX_GLOBAL, address, &offset);
    if (index < (uint64_t)arguments->buffer_count) {
        const gs_buffer *buffer = &arguments->buffers[index];
        gs_fault(step, lane,
                 "%s is outside %s: it is at byte %" PRId64 " (element %" PRId64
                 "), and the buffer has %" PRIu64 " bytes (%" PRId64
                 " of %s); check the buffer's count, the other arguments and the grid",
                 access, buffer->name, (int64_t)offset,
                 (int64_t)offset >> __builtin_ctz(gs_element_bytes(buffer->type)), size, buffer->count,
                 gs_element_type_names[buffer->type]);
    } else if (size) {
        gs_fault(step, lane,
                 "%s is outside the file's __device__ variables: it is at byte %" PRId64 " of %" PRIu64,
                 access, (int64_t)offset, size);
    } else {
        gs_fault(step, lane,
                 "%s goes through %s (0x%" PRIx64
                 "); give each pointer as a buffer. One that is stored in memory cannot be given",
                 access,
                 address < NULL_PAGE_BYTES ? "a null or made-up pointer" : "a pointer that is in no buffer",
                 address);
    }
}

void gs_report_bad_access(const gs_step *step, uint32_t lane, gs_ptx_space space, uint64_t address,
                          int bytes) {
    static const char *const spaces[] = {
        "", "global memory", "shared memory", "local memory", "constant memory", "the kernel's parameters"};
    phrase access;
    snprintf(access.text, sizeof access.text, "%s of %d byte%s", name_of_access(step, space), bytes,
             bytes == 1 ? "" : "s");
    uint64_t offset, size = gs_extent_at(step, space, address, &offset),
                     buffer = gs_nearest_window(address) - 1;
    const gs_arguments *arguments = &step->machine->launch->arguments;
    if (offset < size && offset % (uint64_t)bytes)
        gs_fault(step, lane, "%s is misaligned: it is at byte %" PRIu64 " of %s, which is no multiple of %d",
                 access.text, offset,
                 space == GS_PTX_GLOBAL && buffer < (uint64_t)arguments->buffer_count
                     ? arguments->buffers[buffer].name
                     : spaces[space],
                 bytes);
    else if (space == GS_PTX_GLOBAL)
        report_outside_buffer(step, lane, access.text, address);
    else if (space == GS_PTX_SHARED)
        gs_fault(step, lane,
                 "%s is outside shared memory: it is at byte %d, and the block has %" PRIu64
                 " bytes, of which %d are dynamic; check `dynamic_shared` and the block's size",
                 access.text, (int32_t)offset, size, step->machine->launch->dynamic_shared);
    else
        gs_fault(step, lane, "%s is outside %s: it is at byte %d of %" PRIu64 "; check the index",
                 access.text, spaces[space], (int32_t)offset, size);
}

void gs_report_trap(gs_interpreter *machine, uint32_t lanes) {
    const gs_step *step = &machine->step;
    const gs_ptx_instruction *instruction = gs_instruction_of(step);
    uint32_t lane = __builtin_ctz(lanes);
    if (step->operation->transfer == GS_TRAP || !instruction->source_count) {
        gs_fault(step, lane, "the kernel traps; check its arguments and their fills");
        return;
    }
    char text[LONGEST_ASSERTION + 1] = "";
    uint64_t address =
        gs_load_bytes(step, lane, GS_PTX_LOCAL, step->frame->address + instruction->sources[0].value, 8);
    for (int i = 0; i < LONGEST_ASSERTION; i++) {
        uint64_t character = gs_load_bytes(step, lane, GS_PTX_GENERIC, address + i, 1);
        if (character < ' ' || character > '~')
            break;
        text[i] = (char)character;
    }
    gs_fault(step, lane, "the assertion `%s` fails; check the kernel's arguments and their fills", text);
}

void gs_report_deadlock(gs_interpreter *machine) {
    const gs_warp *warp = &machine->warps[__builtin_ctz(machine->live_warps)];
    const gs_path *path = &warp->paths[0];
    const gs_barrier *barrier = &machine->barriers[path->barrier];
    int expected =
        path->barrier_threads ? path->barrier_threads : __builtin_popcount(machine->live_warps) * GS_LANES;
    machine->failed = true;
    gs_fail_at(machine->error,
               place_of(machine, warp, &warp->frames.items[path->frame],
                        gs_ptx_last_of(machine->module, path->block)),
               "in %s, this barrier (number %d) never completes: it waits for %d threads, %d have arrived in "
               "whole warps, and the others "
               "have exited or wait at another barrier; check the block's size and the conditions around it",
               show_block(machine).text, path->barrier, expected, barrier->arrivals * GS_LANES);
}

typedef struct suspect {
    int loop;
    int64_t trips;
    const gs_warp *warp;
    const gs_frame *frame;
} suspect;

// Of the loops that the path is in, also through its calls, the one that has really run the most trips.
static void find_suspect(const gs_interpreter *machine, const gs_warp *warp, const gs_path *path,
                         suspect *found) {
    const gs_ptx_module *module = machine->module;
    int block = path->block;
    for (int index = path->frame; index != GS_PTX_NONE; index = warp->frames.items[index].caller) {
        const gs_frame *frame = &warp->frames.items[index];
        for (int loop = module->blocks.items[block].loop; loop != GS_PTX_NONE;
             loop = module->loops.items[loop].parent) {
            const gs_loop_run *run = gs_run_of(machine, frame, loop);
            if (run->entries && run->trip - run->skipped > found->trips)
                *found = (suspect){loop, run->trip - run->skipped, warp, frame};
        }
        block = frame->call_block;
    }
}

static const char *explain_endless(const gs_interpreter *machine, int loop) {
    int effects = machine->program.loops[loop].effects;
    bool by_data = machine->module->loops.items[loop].ends_by_data;
    if (!machine->module->loops.items[loop].exit_count)
        return "It is endless: nothing leads out of it";
    if (by_data && effects & GS_POLLS_GLOBAL && !(effects & GS_DRAWS))
        return "It may be endless, or wait for the host, another kernel or another block in a way that "
               "gpusim "
               "cannot follow; in that case give the kernel's time with `measured`";
    if (by_data && effects & GS_POLLS && !(effects & GS_DRAWS))
        return "It seems to wait for something that no thread of the block does; check the block's size and "
               "the arguments";
    return "It may be endless, or only too long to follow; check the arguments and their fills, or give the "
           "kernel's time with `measured`";
}

static phrase name_missing_fill(const gs_interpreter *machine, int loop) {
    const gs_flow *flow = &machine->program.flow;
    const gs_arguments *arguments = &machine->launch->arguments;
    bool *deciding = GS_NEW(bool, flow->node_count);
    gs_mark_what_ends(&machine->program, loop, deciding);
    phrase hint = {""};
    for (int i = 0; i < arguments->buffer_count && !*hint.text; i++) {
        int load = machine->memory.deciding_loads[i];
        if (!arguments->buffers[i].fill_given && load != GS_PTX_NONE &&
            deciding[flow->first_instruction + load])
            snprintf(hint.text, sizeof hint.text,
                     "Its end depends on %s, which holds zeros as its fill was not given. ",
                     arguments->buffers[i].name);
    }
    gs_free(deciding);
    return hint;
}

void gs_report_endless(gs_interpreter *machine) {
    suspect found = {.loop = GS_PTX_NONE};
    GS_EACH_OF (index, machine->live_warps)
        for (int i = 0; i < machine->warps[index].path_count; i++)
            find_suspect(machine, &machine->warps[index], &machine->warps[index].paths[i], &found);
    machine->failed = true;
    if (found.loop == GS_PTX_NONE) {
        gs_fail_at(machine->error, machine->module->functions.items[machine->launch->entry].place,
                   "%s has not ended after %" PRId64
                   " instructions. It may be endless, or only too long to follow; check the "
                   "arguments, or give the kernel's time with `measured`",
                   show_block(machine).text, machine->run.instructions);
        return;
    }
    const gs_ptx_instruction *branch =
        gs_ptx_last_of(machine->module, machine->module->loops.items[found.loop].latch);
    gs_fail_at(machine->error, place_of(machine, found.warp, found.frame, branch),
               "in %s, this loop has not ended after %" PRId64 " trips. %s%s", show_block(machine).text,
               found.trips, name_missing_fill(machine, found.loop).text,
               explain_endless(machine, found.loop));
}

bool gs_claim_bytes(gs_interpreter *machine, size_t bytes) {
    if (machine->claimed_bytes + bytes <= MOST_CLAIMED_BYTES) {
        machine->claimed_bytes += bytes;
        return true;
    }
    if (!machine->failed)
        gs_refuse_size(&machine->program, "registers and local memory in one block", machine->error);
    machine->failed = true;
    return false;
}
