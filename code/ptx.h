// A PTX module, read and checked. Instructions, basic blocks and registers are numbered over the whole
// module.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

#define GS_PTX_NONE (-1)

// A module past any of these is refused.
enum {
    GS_PTX_MOST_BYTES = 64 << 20,
    GS_PTX_MOST_INSTRUCTIONS = 500000,
    GS_PTX_MOST_NAMES = 1000000, // of each kind: registers, variables, labels and source locations
    GS_PTX_MOST_FUNCTIONS = 8192,
    GS_PTX_MOST_OPERANDS = 1024, // of an instruction
    GS_PTX_LONGEST_MNEMONIC = 200,
    GS_PTX_MOST_NESTING = 64, // of braces, parentheses and loops
};

typedef GS_ARRAY(int) gs_indices;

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

typedef enum gs_ptx_literal {
    GS_PTX_INTEGER,
    GS_PTX_SINGLE,
    GS_PTX_DOUBLE,
} gs_ptx_literal;

typedef struct gs_ptx_operand {
    gs_ptx_operand_kind kind;
    int index;              // of a register
    uint64_t value;         // an immediate's bits, or a symbol's address within its space
    const char *name;       // of a symbol, or of a special register, as in "%tid.x"
    gs_ptx_literal literal; // how an immediate was written
    bool negated;           // a predicate, as in !p
    int variable, function; // what a symbol names; the other is GS_PTX_NONE
    int64_t addend;         // as in table+8; `value` includes it
} gs_ptx_operand;

// A place in a variable's initial bytes that holds the address of a symbol, or one byte of it.
typedef struct gs_ptx_relocation {
    int variable;
    uint64_t offset;
    int bytes, shift;
    bool generic;
    gs_ptx_operand symbol;
} gs_ptx_relocation;

// Its address counts from the start of its space. For a global variable, that is the first of the module's.
typedef struct gs_ptx_variable {
    const char *name;
    gs_ptx_space space;
    uint64_t address, bytes;
    int alignment;
    bool in_frame;    // local, or a parameter of a call: the address counts from its function's frame
    bool is_external; // if shared, this is the dynamic shared memory
    const uint8_t *initial;
    size_t initial_bytes; // the rest is zero
} gs_ptx_variable;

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
    bool guard_negated;
    const int *destinations; // the results as written, with GS_PTX_NONE for each sink. p|q is two
    int destination_count;
    int64_t second_offset; // added to the second base
    bool has_selector;     // a register is followed by one, as in %r1.b0
    const int *targets;    // the basic blocks that a bra or brx can go to
    int target_count;
    // A call's sources are its arguments, after the register that holds the function if it is indirect.
    int callee;   // GS_PTX_NONE if indirect, or no call
    int returned; // the variable for a call's result, or GS_PTX_NONE
} gs_ptx_instruction;

// A branch, call, return, exit or block barrier is the last instruction of its basic block.
typedef struct gs_ptx_basic_block {
    int first, count;  // instructions
    int successors[2]; // a branch's target, then the next in line; GS_PTX_NONE for each that it lacks
    int loop;          // the innermost that holds it, or GS_PTX_NONE
    int function;
    // Within its function, a block comes before all that it leads to, except by a backward branch, and a
    // loop's blocks are together. GS_PTX_NONE if nothing leads to it.
    int order;
    bool every_trip; // each whole trip of its innermost loop passes through it
} gs_ptx_basic_block;

typedef enum gs_ptx_change {
    GS_PTX_FIXED_STEP,
    GS_PTX_ACCUMULATES, // by steps that are likely but not sure to be fixed, as where an inner loop makes
                        // them
    GS_PTX_IRREGULAR,
} gs_ptx_change;

// A register that takes a value from one trip of a loop to the next.
typedef struct gs_ptx_carried {
    int index;
    gs_ptx_change change;
} gs_ptx_carried;

// A comparison of integers that a loop makes on every trip.
typedef struct gs_ptx_loop_test {
    int instruction;
    bool linear; // both sides change by fixed steps. Others are listed only if they end the loop
    bool ends_loop;
} gs_ptx_loop_test;

typedef struct gs_ptx_loop {
    int header, latch; // basic blocks
    int parent;        // a loop, or GS_PTX_NONE
    bool counted;      // it ends when a register that grows by a fixed step reaches a bound
    bool constant_step;
    bool no_unroll; // it has `.pragma "nounroll"`
    int order;      // the number after those of its blocks, which no block has
    const gs_ptx_carried *carried;
    int carried_count;
    const gs_ptx_loop_test *tests;
    int test_count;
    const int *exits; // the basic blocks that can leave it, other than for a trap or a failed assertion
    int exit_count;
    bool ends_by_data; // more than its linear tests can end it
} gs_ptx_loop;

typedef struct gs_ptx_parameter {
    const char *name;
    const char *type;  // "u64", "f32"; "b8" for a struct
    int offset, bytes; // within the launch's parameters
    bool is_struct;
    int variable;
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
    int required_cluster[3]; // .reqnctapercluster; 0 if absent
    int result;              // a variable, or GS_PTX_NONE
    int frame_bytes;         // its own local variables, and then the parameters of calls
    int first_register, register_count;
    int first_loop, loop_count; // an inner loop comes before those around it
    bool address_taken, calls_indirectly;
    const int *callees, *shared_variables; // that its own instructions name
    int callee_count, shared_variable_count;
} gs_ptx_function;

typedef struct gs_ptx_module {
    int target;                          // 90 for sm_90 and sm_90a
    const char *name;                    // the `file` of each place that is in the PTX itself
    GS_ARRAY(gs_ptx_function) functions; // one that is only declared has no blocks, and is no entry
    GS_ARRAY(gs_ptx_basic_block) blocks;
    GS_ARRAY(gs_ptx_instruction) instructions;
    GS_ARRAY(gs_ptx_loop) loops;
    GS_ARRAY(uint8_t) register_bits; // of each register; 1 for a predicate
    GS_ARRAY(gs_ptx_variable) variables;
    GS_ARRAY(gs_ptx_relocation) relocations;
    uint64_t global_bytes, constant_bytes;
    gs_arena arena;
} gs_ptx_module;

// `name` is the file for messages. An instruction that gpusim lacks is an error only once a kernel that can
// reach it is run.
gs_ptx_module *gs_read_ptx(const char *name, const char *text, size_t size, gs_error *error);
void gs_ptx_module_free(gs_ptx_module *module);

// Whether the mnemonic begins with these whole parts, as "ld.global.f32" does with "ld" and "ld.global".
bool gs_ptx_is(const gs_ptx_instruction *instruction, const char *start);
// Whether it has this part after the first.
bool gs_ptx_has(const gs_ptx_instruction *instruction, const char *part);
// Of "u32" or "f16x2"; 1 for "pred"; 0 for what is no type.
int gs_ptx_type_bits(const char *name, size_t length);
// From a part such as "m16n8k16", at the start of the text.
bool gs_ptx_matrix_shape(const char *text, int sides[3]);
// An immediate as a floating-point number of 32 or 64 bits.
uint64_t gs_ptx_floating_bits(const gs_ptx_operand *immediate, int bits);
// A load or an atomic that is meant to see what other threads write.
bool gs_ptx_polls(const gs_ptx_instruction *instruction);

static inline int gs_ptx_last_index(const gs_ptx_module *module, int block) {
    return module->blocks.items[block].first + module->blocks.items[block].count - 1;
}

static inline const gs_ptx_instruction *gs_ptx_last_of(const gs_ptx_module *module, int block) {
    return &module->instructions.items[gs_ptx_last_index(module, block)];
}

static inline int gs_ptx_first_instruction(const gs_ptx_module *module, const gs_ptx_function *function) {
    return function->block_count ? module->blocks.items[function->first_block].first : 0;
}

// The one after its last.
static inline int gs_ptx_end_instruction(const gs_ptx_module *module, const gs_ptx_function *function) {
    if (!function->block_count)
        return 0;
    const gs_ptx_basic_block *last = &module->blocks.items[function->first_block + function->block_count - 1];
    return last->first + last->count;
}

static inline uint64_t gs_align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

// Also if an inner loop does. The block is of the loop's function.
static inline bool gs_ptx_loop_holds(const gs_ptx_module *module, int loop, int block) {
    const gs_ptx_loop *found = &module->loops.items[loop];
    int order = module->blocks.items[block].order;
    return order >= module->blocks.items[found->header].order && order < found->order;
}

// Lists the entry and then all that it can call, and returns their number. `functions` has room for all.
int gs_ptx_reach(const gs_ptx_module *module, int entry, int *functions);
// Sets the address, by variable, of each shared variable that the entry can reach, and returns the bytes of
// the static ones. An operand has its address for the first entry that can reach its function.
uint64_t gs_ptx_lay_out_shared(const gs_ptx_module *module, int entry, uint64_t *addresses,
                               uint64_t *dynamic_address);
