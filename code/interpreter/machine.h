// The state of the block that is being interpreted, and the parts that work on it.
#pragma once

#include "code/interpreter/overlay.h"
#include "code/interpreter/program.h"
#include "code/interpreter/trips.h"

enum {
    GS_MOST_WARPS = 32,
    GS_BARRIERS = 16,
    GS_RESERVED_SHARED_BYTES = 1024, // for cooperative groups, here after all the rest
    GS_GRID_WORKSPACE_BYTES = 32,    // for their grid-wide barrier, here after the global variables
    // What %clock and %globaltimer show. Only that they advance is of any meaning.
    GS_CYCLES_PER_INSTRUCTION = 8,
    GS_CYCLES_PER_NANOSECOND = 2,
};

// A call that some lanes of a warp are in. The frames of different lanes may overlap in their rows and
// addresses.
typedef struct gs_frame {
    uint32_t lanes; // 0 if it is free
    int function, depth;
    int caller, call_block; // a frame and a basic block
    size_t first_row;
    uint64_t address, end; // in local memory
    gs_loop_context context;
    gs_loop_run *runs; // of the function's loops
} gs_frame;

typedef enum gs_path_state {
    GS_READY,
    GS_GIVING_WAY, // it spins, so the warp's other paths go first
    GS_AWAITING_LANES,
    GS_AT_BARRIER,
} gs_path_state;

// Lanes that are at the same place, and run together.
typedef struct gs_path {
    uint32_t lanes;
    int frame, block;
    int next;     // operation of the block
    int order;    // of the block, or of the loop whose next trip it awaits
    bool repeats; // it came by a backward branch
    gs_path_state state;
    uint32_t awaited; // lanes
    int barrier, barrier_threads;
} gs_path;

typedef struct gs_warp {
    int index;
    uint32_t alive;
    gs_path paths[GS_LANES];
    int path_count;
    int waiting_paths; // that are not ready
    GS_ARRAY(gs_frame) frames;
    gs_row *rows;
    size_t row_count;
    uint8_t *local;     // in pieces of 16 bytes for each lane, as far as it was written
    size_t local_bytes; // of one lane
    gs_row thread_index[3];
    uint64_t clock;
    uint64_t last_drawn, skipped_draws;
    uint32_t local_stores;
} gs_warp;

typedef struct gs_memory {
    uint8_t *shared, *constant;
    bool *constant_given; // by byte: it has an initial value
    uint64_t shared_bytes;
    bool shared_written;
    uint64_t *sizes; // of the buffers, and then of the global variables
    int *deciding_loads;
    gs_overlay written, initial_variables;
    gs_overlay added_by_first_block; // to each counter
} gs_memory;

typedef struct gs_barrier {
    uint32_t arrived, waiting; // warps
    int arrivals;
    int threads; // 0 for all that have not exited
} gs_barrier;

struct gs_interpreter {
    const gs_code_launch *launch;
    const gs_ptx_module *module;
    gs_interpreter_options options;
    gs_program program;
    gs_memory memory;
    gs_warp *warps;
    int warp_count;
    gs_loop_agreement *agreements; // by loop
    int64_t most_effort;
    size_t claimed_bytes;
    int deciding_clock, unanswered_wait;

    // Of the block.
    int64_t block;
    int block_index[3];
    gs_warp_observer observer;
    uint32_t live_warps, ready_warps;
    gs_barrier barriers[GS_BARRIERS];
    gs_block_run run;
    int64_t effort, stores;
    int64_t fresh_trips; // of any loop, that may differ from the one before
    uint32_t stuck_warps;
    int64_t stuck_since; // the sum of `stores` and `fresh_trips` at which they were
    bool has_drawn;
    bool inexact, misled; // as a skipped loop's `inexact` and `misleads`
    bool failed;
    gs_error *error;

    gs_step step;
    gs_row scratch[GS_MOST_RESULTS], exchange, lane_masks;
    uint32_t masked_lanes;
};

static inline const gs_ptx_instruction *gs_instruction_of(const gs_step *step) {
    return &step->machine->module->instructions.items[step->operation->instruction];
}

static inline gs_row *gs_rows_of(const gs_warp *warp, const gs_frame *frame) {
    return warp->rows + frame->first_row;
}

static inline const uint64_t *gs_source_row(const gs_interpreter *machine, gs_row *rows, int row) {
    return row >= 0 ? rows[row] : machine->program.constants.items + (size_t)~row * GS_LANES;
}

static inline gs_loop_run *gs_run_of(const gs_interpreter *machine, const gs_frame *frame, int loop) {
    return &frame->runs[loop - machine->module->functions.items[frame->function].first_loop];
}

// Within that loop of the frame's function, or outside all for GS_PTX_NONE.
static inline gs_loop_context gs_context_at(const gs_interpreter *machine, const gs_frame *frame, int loop) {
    return loop == GS_PTX_NONE ? frame->context : gs_run_of(machine, frame, loop)->inner;
}

static inline uint64_t gs_grid_workspace_offset(const gs_interpreter *machine) {
    return gs_align_up(machine->module->global_bytes, GS_GRID_WORKSPACE_BYTES);
}

// execute.c
// All ones in each of these lanes, until the next call.
const uint64_t *gs_lane_masks(gs_interpreter *machine, uint32_t lanes);
uint32_t gs_guarded_lanes(const gs_operation *operation, gs_row *rows, uint32_t lanes);
// Sets the machine's step to that path.
void gs_begin_steps(gs_interpreter *machine, gs_warp *warp, const gs_path *path);
// The rest of the path's basic block, but for its transfer. False if it failed, or has to wait for other
// lanes.
bool gs_run_operations(gs_interpreter *machine, gs_warp *warp, gs_path *path);
// These paths, as bits, do together the operations at which they wait.
void gs_run_together(gs_interpreter *machine, gs_warp *warp, uint32_t paths);

// warps.c
void gs_take_turn(gs_interpreter *machine, gs_warp *warp);
// Adds a ready path at the start of the basic block, unless it has no lanes. `from` is the block that it
// comes from within the same frame, or GS_PTX_NONE.
void gs_add_path(gs_interpreter *machine, gs_warp *warp, gs_path path, int from);
gs_path gs_remove_path(gs_warp *warp, int index);
void gs_exit_lanes(gs_warp *warp, uint32_t lanes);

// calls.c
bool gs_enter_kernel(gs_interpreter *machine, gs_warp *warp);
void gs_call(gs_interpreter *machine, gs_warp *warp, gs_path path);
void gs_return(gs_interpreter *machine, gs_warp *warp, gs_path path);

// barriers.c
void gs_wait_at_barrier(gs_interpreter *machine, gs_warp *warp, gs_path path);
// For a warp none of whose paths can go on.
void gs_arrive(gs_interpreter *machine, gs_warp *warp);

// memory.c
bool gs_start_memory(gs_interpreter *machine, gs_error *error);
void gs_reset_memory(gs_interpreter *machine);
void gs_release_memory(gs_memory *memory);
// Up to 8 bytes. What is out of bounds reads as 0 and is not written: requests report it.
uint64_t gs_load_bytes(const gs_step *step, uint32_t lane, gs_ptx_space space, uint64_t address, int bytes);
void gs_store_bytes(const gs_step *step, uint32_t lane, gs_ptx_space space, uint64_t address, int bytes,
                    uint64_t bits);
uint64_t gs_initial_bits(const gs_interpreter *machine, uint64_t global_address, int bytes);
// The size of the space, or of the buffer, that the address is nearest to. `offset` is the address within it.
uint64_t gs_extent_at(const gs_step *step, gs_ptx_space space, uint64_t address, uint64_t *offset);

// requests.c
typedef struct gs_request {
    gs_ptx_space space;
    uint32_t lanes;
    int bytes;
    const uint8_t *lengths; // by lane, if some ask for less
    gs_row addresses;
} gs_request;

// Checks it and shows it to the observer. The lanes that are left have good addresses.
void gs_make_request(gs_step *step, gs_request *request);
// The same, for the operation's first address.
void gs_request_own_addresses(gs_step *step, gs_request *request);

// counters.c. `drawn` is what all the lanes add together.
void gs_share_draws(gs_step *step, const gs_request *request, uint64_t drawn);
// To a counter that gives out no work, and to which a lane now adds `amount`.
uint64_t gs_added_by_earlier_blocks(gs_step *step, uint64_t address, int32_t amount);

// waits.c. Whether the trip that begins is sure to do just what the last one did.
bool gs_repeats_in_vain(const gs_trip *trip);
// For a warp that can do nothing else. Returns whether the path has left the loop.
bool gs_give_up_waiting(const gs_trip *trip, int path);
// For a reading of the clock that can decide an address or a branch.
void gs_note_clock(gs_interpreter *machine, int instruction);

// faults.c. Each makes the machine fail, unless it already has.
__attribute__((format(printf, 3, 4))) void gs_fault(const gs_step *step, uint32_t lane, const char *format,
                                                    ...);
void gs_report_bad_access(const gs_step *step, uint32_t lane, gs_ptx_space space, uint64_t address,
                          int bytes);
void gs_report_trap(gs_interpreter *machine, uint32_t lanes);
void gs_report_deadlock(gs_interpreter *machine);
void gs_report_endless(gs_interpreter *machine);
// For what grows while blocks run.
bool gs_claim_bytes(gs_interpreter *machine, size_t bytes);
