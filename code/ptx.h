// A PTX module, read and checked. Instructions, basic blocks and registers are numbered over the whole
// module.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

#define GS_PTX_NONE (-1)

typedef enum gs_ptx_space {
    GS_PTX_GENERIC,
    GS_PTX_GLOBAL,
    GS_PTX_SHARED,
    GS_PTX_LOCAL,
    GS_PTX_CONSTANT,
    GS_PTX_PARAMETER,
} gs_ptx_space;

typedef enum gs_ptx_access {
    GS_PTX_NO_ACCESS,
    GS_PTX_LOAD, // also ldmatrix and wmma.load
    GS_PTX_STORE,
    GS_PTX_ATOMIC,     // atom and red
    GS_PTX_ASYNC_COPY, // cp.async, from global to shared memory
} gs_ptx_access;

typedef enum gs_ptx_operand_kind {
    GS_PTX_REGISTER,
    GS_PTX_IMMEDIATE,
    GS_PTX_SYMBOL,  // the address of a variable or parameter
    GS_PTX_SPECIAL, // such as %tid.x
} gs_ptx_operand_kind;

typedef struct gs_ptx_operand {
    gs_ptx_operand_kind kind;
    int index;        // of a register
    uint64_t value;   // an immediate's bits, or a symbol's address within its space
    const char *name; // of a symbol, or of a special register, as in "%tid.x"
} gs_ptx_operand;

typedef struct gs_ptx_instruction {
    const char *mnemonic; // as written: "ld.global.nc.v4.f32"
    int guard;            // a predicate register, or GS_PTX_NONE
    const int *results;   // registers, with vectors flattened and without sinks
    int result_count;
    const gs_ptx_operand *sources; // flattened. The base of an address is the first; cp.async has two
    int source_count;
    gs_ptx_access access;
    gs_ptx_space space;
    int bytes;      // of an access, for one lane
    int64_t offset; // added to the first base
    gs_place
        place; // the user's own source line if the PTX tells it, never a toolkit header's; else the PTX's
} gs_ptx_instruction;

// A branch, call, return, exit or block barrier is the last instruction of its basic block.
typedef struct gs_ptx_basic_block {
    int first, count;  // instructions
    int successors[2]; // a branch's target, then the next in line; GS_PTX_NONE for each that it lacks
    int loop;          // the innermost that holds it, or GS_PTX_NONE
    int function;
} gs_ptx_basic_block;

typedef struct gs_ptx_loop {
    int header, latch; // basic blocks
    int parent;        // a loop, or GS_PTX_NONE
    bool counted;      // it ends when a register that grows by a fixed step reaches a bound
    bool constant_step;
    bool no_unroll; // it has `.pragma "nounroll"`
} gs_ptx_loop;

typedef struct gs_ptx_parameter {
    const char *name;
    const char *type;  // "u64", "f32"; "b8" for a struct
    int offset, bytes; // within the launch's parameters
    bool is_struct;
} gs_ptx_parameter;

typedef struct gs_ptx_function {
    const char *name; // mangled
    bool is_entry;
    int first_block, block_count;
    const gs_ptx_parameter *parameters;
    int parameter_count, parameter_bytes;
    int shared_bytes; // static, of an entry and all that it calls
    int local_bytes;
    int most_threads, least_blocks, most_registers; // .maxntid, .minnctapersm, .maxnreg; 0 if absent
    int required_block[3];                          // .reqntid; 0 if absent
    gs_place place;
} gs_ptx_function;

typedef struct gs_ptx_module {
    int target; // 90 for sm_90 and sm_90a
    GS_ARRAY(gs_ptx_function) functions;
    GS_ARRAY(gs_ptx_basic_block) blocks;
    GS_ARRAY(gs_ptx_instruction) instructions;
    GS_ARRAY(gs_ptx_loop) loops;
    GS_ARRAY(uint8_t) register_bits; // of each register; 1 for a predicate
    gs_arena arena;
} gs_ptx_module;

// `name` is the file for messages. An instruction that gpusim lacks is an error only once a kernel that can
// reach it is run.
gs_ptx_module *gs_read_ptx(const char *name, const char *text, size_t size, gs_error *error);
void gs_ptx_module_free(gs_ptx_module *module);
