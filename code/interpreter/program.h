// A kernel and all that it calls, made ready to run: decoded, cut down to what is needed, and given rows.
#pragma once

#include "code/interpreter.h"
#include "code/interpreter/flow.h"

// What a loop or a function may do, with all that it calls, as bits.
enum {
    GS_SYNCHRONIZES = 1, // at a barrier
    GS_USES_MBARRIER = 2,
    GS_STORES = 4, // what is computed
    GS_POLLS = 8,  // memory, for what decides a branch
    GS_POLLS_GLOBAL = 16,
    GS_DRAWS = 32, // of a loop: its work, from a counter
};

typedef struct gs_program_block {
    const gs_operation *operations; // without the transfer
    int count;
    const gs_operation *transfer; // null if it only goes on
    int instructions;
    int64_t effort;
    int header_of; // a loop, or GS_PTX_NONE
} gs_program_block;

// A row that is followed from trip to trip before a loop skips some.
typedef struct gs_watched_row {
    int row;
    uint64_t mask;
    gs_ptx_change change;
    int node;      // of a register
    bool keeps_up; // an irregular one that a branch compares with a counter, and so may have to follow it
} gs_watched_row;

typedef struct gs_watched_test {
    const gs_operation *comparison;
    bool ends_loop;
} gs_watched_test;

typedef struct gs_program_loop {
    int effects;
    bool skippable;
    // The two sides of each test, and then the carried registers.
    gs_watched_row *watched;
    int watched_count;
    gs_watched_test *tests;
    int test_count;

    // What skipped trips would leave stale, once a run has needed to know (staleness.c).
    bool judged;
    bool inexact;   // anything that is computed
    bool misleads;  // a branch, after which no address can be trusted
    bool reluctant; // so much that it is skipped only if the block could not otherwise finish

    // Once it has waited in vain (waits.c).
    bool way_out_sought, has_way_out;
    gs_edge way_out; // between basic blocks
} gs_program_loop;

typedef struct gs_program_function {
    int rows; // of a frame
    int effects;
    bool reached;
} gs_program_function;

typedef struct gs_program {
    const gs_code_launch *launch;
    const gs_ptx_module *module;
    bool exact;
    uint8_t *parameters;          // with the buffers' addresses
    uint64_t *variable_addresses; // within their spaces, or frames
    uint64_t shared_bytes;        // without the launch's dynamic bytes
    bool uses_reserved_shared, uses_grid_workspace;
    bool counters_mislead;       // what other blocks add to a counter can decide a branch
    int *reached, reached_count; // functions

    // By the module's numbers.
    gs_operation **decoded; // of each instruction that can be reached
    gs_operation **emitted; // of each that runs
    gs_program_block *blocks;
    gs_program_loop *loops;
    gs_program_function *functions;
    int most_loops; // of a function
    int indirect_effects;

    gs_flow flow;
    bool *deciding;               // by node of the flow
    GS_ARRAY(uint64_t) constants; // in rows
    gs_arena arena;
} gs_program;

// It must be released even if this fails.
bool gs_prepare_program(gs_program *program, const gs_code_launch *launch, bool exact, gs_error *error);
void gs_release_program(gs_program *program);
// Says that the kernel has too many of these, and returns false.
bool gs_refuse_size(const gs_program *program, const char *what, gs_error *error);

static inline bool gs_is_computed(const gs_program *program, int node) {
    return program->exact || program->deciding[node];
}

// Any other function may be one that the loop calls.
static inline bool gs_may_be_within(const gs_ptx_module *module, int loop, int block) {
    int function = module->blocks.items[module->loops.items[loop].header].function;
    return module->blocks.items[block].function != function || gs_ptx_loop_holds(module, loop, block);
}

// A buffer's, or with the number of buffers, that of the module's global variables.
static inline uint64_t gs_buffer_address(int buffer) {
    return (uint64_t)(buffer + 1) << GS_BUFFER_ADDRESS_BITS;
}

// Generic addresses of the other spaces, and the addresses of functions, lie in windows above all buffers.
#define GS_FIRST_WINDOW 0x7f00
#define GS_FUNCTION_WINDOW ((uint64_t)GS_FIRST_WINDOW << GS_BUFFER_ADDRESS_BITS)

static inline uint64_t gs_window_of(gs_ptx_space space) {
    return space <= GS_PTX_GLOBAL ? 0 : (uint64_t)(GS_FIRST_WINDOW + space) << GS_BUFFER_ADDRESS_BITS;
}

// An address a little before a window or a buffer counts to it.
static inline uint64_t gs_nearest_window(uint64_t address) {
    return (address + (UINT64_C(1) << (GS_BUFFER_ADDRESS_BITS - 1))) >> GS_BUFFER_ADDRESS_BITS;
}

static inline gs_ptx_space gs_space_of_address(uint64_t generic) {
    uint64_t space = gs_nearest_window(generic) - GS_FIRST_WINDOW;
    return space > GS_PTX_GLOBAL && space <= GS_PTX_PARAMETER ? (gs_ptx_space)space : GS_PTX_GLOBAL;
}

// Without the address of its frame, if it has one.
uint64_t gs_symbol_address(const gs_program *program, const gs_ptx_operand *symbol, bool generic);

// origins.c: for each instruction, the regions that its first and its second address may be in.
uint64_t (*gs_find_regions(const gs_program *program, const gs_edges *calls))[2];
// slice.c
void gs_build_flow(gs_program *program);
void gs_slice_program(gs_program *program);
// An instruction is steered by its guard, and by the sources that it needs even if it computes nothing.
void gs_mark_steering(const gs_program *program, int instruction, bool *marks);
bool gs_is_steered_by(const gs_program *program, int instruction, const bool *marks);
// All that can decide whether the loop ends. Returns the steps that it took.
int64_t gs_mark_what_ends(const gs_program *program, int loop, bool *marks);
// counters.c
bool gs_find_counters(gs_program *program, gs_error *error);
// emit.c
bool gs_emit_program(gs_program *program, gs_error *error);
// staleness.c. Returns the effort that it took.
int64_t gs_judge_loop(gs_program *program, int index);
