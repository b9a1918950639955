// What the parts of the PTX reader share.
#pragma once

#include "base/map.h"
#include "code/ptx/tokens.h"

typedef enum gs_name_kind {
    GS_NAME_REGISTER,
    GS_NAME_REGISTER_RANGE, // %r<100>, whose registers get their numbers when they are first used
    GS_NAME_VARIABLE,
    GS_NAME_FUNCTION,
} gs_name_kind;

typedef struct gs_binding {
    gs_token name;
    gs_name_kind kind;
    int index; // of a range, its length
    int bits;
    int scope;
    int64_t hidden; // the binding of the same name in an outer scope
} gs_binding;

typedef struct gs_scope {
    int parent, depth;
    size_t first_visible;
    uint64_t parameter_bytes; // of the frame, as it was entered
} gs_scope;

typedef struct gs_label {
    int instruction;
    int first_use, use_count; // of a .branchtargets list
} gs_label;

typedef struct gs_label_use {
    gs_token name;
    int scope;
    int instruction; // GS_PTX_NONE within a list
} gs_label_use;

typedef struct gs_location {
    int file, line, column;
    int inlined_at; // a location
} gs_location;

typedef struct gs_ptx_reader {
    gs_tokens tokens;
    gs_ptx_module *module;
    int64_t effort; // of the analyses, some of which can take quadratic time

    gs_map names, range_names, range_registers, label_names, label_index;
    GS_ARRAY(gs_binding) bindings;
    gs_indices visible; // bindings
    GS_ARRAY(gs_scope) scopes;
    int scope;

    // Of the function that is being read.
    int function, first_instruction;
    uint64_t launch_bytes, local_bytes, parameter_bytes, most_parameter_bytes;
    GS_ARRAY(gs_label) labels;
    GS_ARRAY(gs_label_use) label_uses;
    gs_indices no_unroll_marks; // instructions
    bool function_no_unroll, module_no_unroll;

    GS_ARRAY(gs_ptx_operand) sources;
    gs_indices destinations;
    size_t operand_count; // of all instructions
    GS_ARRAY(uint8_t) initial;
    size_t initial_bytes; // of all variables

    gs_map location_index, file_index;
    GS_ARRAY(const char *) files; // null for a library's
    GS_ARRAY(gs_location) locations;
    gs_indices instruction_locations;
    int location;
} gs_ptx_reader;

// module.c
bool gs_starts_module_item(gs_token token);
// Both return false once the module is refused.
bool gs_within_limit(gs_ptx_reader *reader, size_t count, int most, const char *what);
bool gs_spend_effort(gs_ptx_reader *reader, int64_t steps);
const int *gs_keep_indices(gs_ptx_reader *reader, const gs_indices *indices);

// names.c
void gs_enter_scope(gs_ptx_reader *reader);
void gs_leave_scope(gs_ptx_reader *reader);
void gs_bind_name(gs_ptx_reader *reader, gs_token name, gs_name_kind kind, int index, int bits);
// The name, which is bound, now means another of its kind.
void gs_rebind_name(gs_ptx_reader *reader, gs_token name, int index);
int gs_new_register(gs_ptx_reader *reader, int bits);
// Its index is GS_PTX_NONE if there is none. It is never a range.
gs_binding gs_find_name(gs_ptx_reader *reader, gs_token name);
void gs_define_label(gs_ptx_reader *reader, gs_token name, gs_label label);
const gs_label *gs_find_label(gs_ptx_reader *reader, const gs_label_use *use);

// variables.c
bool gs_starts_declaration(gs_token token);
// To its semicolon.
void gs_read_declaration(gs_ptx_reader *reader, bool external);
gs_ptx_parameter gs_read_parameter(gs_ptx_reader *reader, bool in_frame);

// functions.c
void gs_read_function(gs_ptx_reader *reader);
// Whether it says "nounroll".
bool gs_read_pragma(gs_tokens *tokens);

// instructions.c
void gs_read_instruction(gs_ptx_reader *reader, gs_token first);
// Reads its name.
void gs_use_label(gs_ptx_reader *reader, int instruction);
void gs_add_return(gs_ptx_reader *reader);
// A register, a special register or a symbol.
gs_ptx_operand gs_read_named_operand(gs_ptx_reader *reader, bool *has_selector);

// mnemonics.c
void gs_describe_access(gs_ptx_instruction *instruction);
bool gs_ends_basic_block(const gs_ptx_instruction *instruction);

// places.c
void gs_read_file_directive(gs_ptx_reader *reader);
void gs_read_location(gs_ptx_reader *reader);
void gs_resolve_places(gs_ptx_reader *reader);

// blocks.c: for the function that has just been read, with its loops.
void gs_find_basic_blocks(gs_ptx_reader *reader);

// layout.c
void gs_link_module(gs_ptx_reader *reader);
