// From an instruction to its operation. Each part of a mnemonic must be taken by the decoder of its family,
// or the instruction is unknown.
#pragma once

#include "code/interpreter/operation.h"

enum {
    GS_MOST_PARTS = 24,
    GS_MOST_TYPES = 4,
    // As an operation's `effort`.
    GS_LANE_BY_LANE_EFFORT = 16,
    GS_REQUEST_EFFORT = 10,
    GS_MOVED_ELEMENT_EFFORT = 40,
};

typedef struct gs_decoder {
    const gs_ptx_module *module;
    const gs_ptx_instruction *instruction;
    gs_operation *operation; // its `type` is the first in the mnemonic, and its `source_type` the last
    gs_arena *arena;
    char opcode[GS_PTX_LONGEST_MNEMONIC + 1];
    const char *parts[GS_MOST_PARTS]; // but for the types; null once taken
    int part_count;
    gs_type types[GS_MOST_TYPES];
    int type_count;
} gs_decoder;

// Fails with the instruction's name if gpusim lacks it.
bool gs_decode(const gs_ptx_module *module, int index, gs_arena *arena, gs_operation *operation,
               gs_error *error);

// Lists have a space between their words. These give a word's place in the list, or GS_PTX_NONE.
int gs_opcode_among(const gs_decoder *decoder, const char *list);
int gs_take_one_of(gs_decoder *decoder, const char *list);
bool gs_opcode_is(const gs_decoder *decoder, const char *opcode);
bool gs_take(gs_decoder *decoder, const char *part);
void gs_take_all_of(gs_decoder *decoder, const char *list);
// State spaces, scopes, orderings and cache hints, none of which changes a result.
void gs_take_memory_parts(gs_decoder *decoder);
bool gs_has_operands(const gs_decoder *decoder, int destinations, int sources);
// Both return whether it has one result and that many sources.
bool gs_use_handler(gs_decoder *decoder, gs_handler *handler, int sources);
bool gs_use_lane_function(gs_decoder *decoder, gs_lane_function *function, int sources);
// Loads and conversions extend their results to this.
uint64_t gs_result_register_mask(const gs_decoder *decoder);

// Each is given the opcodes that decode.c lists for it, and returns whether it knows the instruction.
bool gs_decode_integer(gs_decoder *decoder);
bool gs_decode_bits(gs_decoder *decoder);
bool gs_decode_video(gs_decoder *decoder);
bool gs_decode_float(gs_decoder *decoder);
bool gs_decode_conversion(gs_decoder *decoder);
bool gs_decode_comparison(gs_decoder *decoder);
bool gs_decode_move(gs_decoder *decoder);
bool gs_decode_load_or_store(gs_decoder *decoder);
bool gs_decode_copy(gs_decoder *decoder);
bool gs_decode_atomic(gs_decoder *decoder);
bool gs_decode_mbarrier(gs_decoder *decoder);
bool gs_decode_collective(gs_decoder *decoder);
bool gs_decode_matrix_move(gs_decoder *decoder);
bool gs_decode_fragment_move(gs_decoder *decoder);
bool gs_decode_matrix_product(gs_decoder *decoder);
bool gs_decode_control(gs_decoder *decoder);

// comparisons.c. The outcomes for which a comparison holds, as bits; 0 if it has none of these parts.
enum {
    GS_IF_LESS = 1,
    GS_IF_EQUAL = 2,
    GS_IF_GREATER = 4,
    GS_IF_UNORDERED = 8,
};
int gs_take_comparison(gs_decoder *decoder);

// floats.c
uint64_t gs_float_sum(gs_type type, uint64_t a, uint64_t b, bool flush);
uint64_t gs_float_extreme(gs_type type, uint64_t a, uint64_t b, bool maximum);

// Operations that put a source into a row before the instruction that needs it.
bool gs_decode_special(const char *name, gs_operation *operation);
void gs_copy_source(gs_step *step);
void gs_negate_predicate(gs_step *step);
void gs_add_frame_address(gs_step *step);
