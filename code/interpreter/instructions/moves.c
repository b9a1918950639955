// Moves, selections, and addresses from one space to another.
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/machine.h"

GS_LANEWISE(copy, a)
GS_LANEWISE(select_by_predicate, gs_choose(c & 1, a, b))
GS_LANEWISE(make_policy, 0)

void gs_copy_source(gs_step *step) {
    copy(step);
}

void gs_negate_predicate(gs_step *step) {
    GS_EACH_LANE (lane)
        step->out[0][lane] = ~step->in[0][lane] & 1;
}

void gs_add_frame_address(gs_step *step) {
    uint64_t address = step->frame->address + step->operation->constant, *result = step->out[0];
    GS_EACH_LANE (lane)
        result[lane] = address;
}

// `mode` is the number of parts.
static uint64_t pack(const gs_operation *operation, const uint64_t *in) {
    int bits = operation->type.bits / operation->mode;
    uint64_t result = 0;
    for (int i = 0; i < operation->mode; i++)
        result |= (in[i] & gs_low_bits(bits)) << i * bits;
    return result;
}

static void unpack(gs_step *step) {
    int count = step->operation->out_count, bits = step->operation->type.bits / count;
    const uint64_t *whole = step->in[0], mask = gs_low_bits(bits);
    for (int i = 0; i < count; i++) {
        uint64_t *part = step->out[i];
        GS_EACH_LANE (lane)
            part[lane] = whole[lane] >> i * bits & mask;
    }
}

static uint64_t select_by_sign(const gs_operation *operation, const uint64_t *in) {
    if (!operation->mode)
        return (int32_t)in[2] >= 0 ? in[0] : in[1];
    return gs_single(operation->flush ? gs_flush((gs_type){GS_FLOAT, 32, 1}, in[2]) : in[2]) >= 0 ? in[0]
                                                                                                  : in[1];
}

GS_VECTORISED static void add_constant(gs_step *step) {
    const uint64_t *a = step->in[0], mask = step->operation->mask, constant = step->operation->constant;
    uint64_t *result = step->out[0];
    GS_EACH_LANE (lane)
        result[lane] = (a[lane] + constant) & mask;
}

// A kernel's parameters are within the global window.
static uint64_t is_in_space(const gs_operation *operation, const uint64_t *in) {
    gs_ptx_space space = gs_space_of_address(in[0]);
    return (int)space == operation->mode || (operation->mode == GS_PTX_GLOBAL && space == GS_PTX_PARAMETER);
}

static bool decode_address(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    gs_ptx_space space = decoder->instruction->space;
    gs_take_memory_parts(decoder);
    operation->mode = (int)space;
    if (gs_opcode_is(decoder, "isspacep"))
        return gs_use_lane_function(decoder, is_in_space, 1);
    operation->constant = gs_take(decoder, "to") ? -gs_window_of(space) : gs_window_of(space);
    return gs_use_handler(decoder, add_constant, 1);
}

static bool decode_mov(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    int sources = decoder->instruction->source_count, results = decoder->instruction->destination_count;
    if (sources == 1 && (results == 2 || results == 4)) {
        operation->run = unpack;
        return true;
    }
    operation->mode = sources;
    return sources == 2 || sources == 4 ? gs_use_lane_function(decoder, pack, sources)
                                        : gs_use_handler(decoder, copy, 1);
}

bool gs_decode_move(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    if (gs_opcode_is(decoder, "mov"))
        return decoder->type_count == 1 && decode_mov(decoder);
    if (gs_opcode_is(decoder, "selp"))
        return decoder->type_count == 1 && gs_use_handler(decoder, select_by_predicate, 3);
    if (gs_opcode_is(decoder, "createpolicy")) {
        decoder->part_count = 0;
        return gs_use_handler(decoder, make_policy, decoder->instruction->source_count);
    }
    if (!gs_opcode_is(decoder, "slct"))
        return decode_address(decoder);
    operation->mode = gs_is_float(operation->source_type);
    operation->flush = gs_take(decoder, "ftz");
    operation->source_type = (gs_type){GS_UNSIGNED, 64, 1};
    return decoder->type_count == 2 && gs_use_lane_function(decoder, select_by_sign, 3);
}
