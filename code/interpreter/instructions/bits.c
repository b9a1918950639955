// Logic, shifts and bit fields.
#include "code/interpreter/instructions/decoder.h"

#define NOT_FOUND UINT32_MAX

GS_LANEWISE(both, a &b)
GS_LANEWISE(either, a | b)
GS_LANEWISE(different, a ^ b)
GS_LANEWISE(invert, ~a)
GS_LANEWISE(is_zero, !a)
GS_LANEWISE(shift_left, b < 64 ? a << b : 0)
GS_LANEWISE(shift_right, b < 64 ? a >> b : 0)
GS_LANEWISE(shift_right_signed, (int64_t)gs_extend(a, sign) >> GS_MIN(b, 63))

// Most shifts are by an immediate, and all processors have those for vectors.
GS_VECTORISED static void shift_left_alike(gs_step *step) {
    const uint64_t *a = step->in[0], mask = step->operation->mask;
    uint64_t *result = step->out[0];
    int distance = step->operation->mode;
    GS_EACH_LANE (lane)
        result[lane] = a[lane] << distance & mask;
}

GS_VECTORISED static void shift_right_alike(gs_step *step) {
    const uint64_t *a = step->in[0], mask = step->operation->mask, sign = step->operation->sign;
    uint64_t *result = step->out[0];
    int distance = step->operation->mode;
    GS_EACH_LANE (lane)
        result[lane] = (((a[lane] ^ sign) >> distance) - (sign >> distance)) & mask;
}

static uint64_t limited(const gs_operation *operation, uint64_t count) {
    return operation->saturate ? GS_MIN(count, 32) : count & 31;
}

static uint64_t funnel_shift(const gs_operation *operation, const uint64_t *in) {
    uint64_t joined = in[1] << 32 | in[0], distance = limited(operation, in[2]);
    return operation->mode ? joined >> distance : joined << distance >> 32;
}

static uint64_t look_up(const gs_operation *operation, const uint64_t *in) {
    (void)operation;
    uint64_t result = 0;
    for (int row = 0; row < 8; row++)
        if (in[3] >> row & 1)
            result |= (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) & (row & 1 ? in[2] : ~in[2]);
    return result;
}

static uint64_t permute(const gs_operation *operation, const uint64_t *in) {
    static const uint16_t selectors[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123}, {0x0000, 0x1111, 0x2222, 0x3333},
        {0x3210, 0x3211, 0x3222, 0x3333}, {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    uint64_t bytes = in[1] << 32 | in[0], result = 0;
    uint64_t selector = operation->mode == GS_PTX_NONE ? in[2] : selectors[operation->mode][in[2] & 3];
    for (int i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = bytes >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

static int significant_bits(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

static uint64_t count_ones(const gs_operation *operation, const uint64_t *in) {
    (void)operation;
    return __builtin_popcountll(in[0]);
}

static uint64_t count_leading_zeros(const gs_operation *operation, const uint64_t *in) {
    return operation->type.bits - significant_bits(in[0]);
}

static uint64_t reverse(const gs_operation *operation, const uint64_t *in) {
    uint64_t bits = __builtin_bswap64(in[0]);
    bits = (bits & UINT64_C(0x0f0f0f0f0f0f0f0f)) << 4 | (bits >> 4 & UINT64_C(0x0f0f0f0f0f0f0f0f));
    bits = (bits & UINT64_C(0x3333333333333333)) << 2 | (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits & UINT64_C(0x5555555555555555)) << 1 | (bits >> 1 & UINT64_C(0x5555555555555555));
    return bits >> (64 - operation->type.bits);
}

static uint64_t find_top_bit(const gs_operation *operation, const uint64_t *in) {
    int bits = significant_bits(in[0] & operation->sign ? ~in[0] & operation->mask : in[0]);
    return !bits ? NOT_FOUND : (uint32_t)(operation->mode ? operation->type.bits - bits : bits - 1);
}

static uint64_t extract_field(const gs_operation *operation, const uint64_t *in) {
    int bits = operation->type.bits, start = (int)(in[1] & 0xff), length = (int)(in[2] & 0xff);
    if (!length)
        return 0;
    uint64_t kept = gs_low_bits(GS_MAX(GS_MIN(length, bits - start), 0));
    bool negative = operation->sign && in[0] >> GS_MIN(start + length - 1, bits - 1) & 1;
    return (in[0] >> (start & 63) & kept) | (negative ? ~kept : 0);
}

static uint64_t insert_field(const gs_operation *operation, const uint64_t *in) {
    int start = (int)(in[2] & 0xff);
    if (start >= operation->type.bits)
        return in[1];
    uint64_t field = gs_low_bits((int)(in[3] & 0xff)) << start;
    return (in[1] & ~field) | (in[0] << start & field);
}

static uint64_t find_nth_one(const gs_operation *operation, const uint64_t *in) {
    (void)operation;
    int64_t offset = (int32_t)in[2], direction = offset > 0 ? 1 : -1, passed = offset * direction;
    for (int64_t at = (uint32_t)in[1]; at >= 0 && at < 32; at += direction) {
        if (in[0] >> at & 1 && --passed <= 0)
            return (uint64_t)at;
        if (!offset)
            break;
    }
    return NOT_FOUND;
}

static uint64_t extend_field(const gs_operation *operation, const uint64_t *in) {
    int bits = (int)limited(operation, in[1]);
    return bits ? (uint64_t)gs_integer_at(in[0], 0, (gs_type){operation->type.kind, bits, 1}) : 0;
}

static uint64_t make_mask(const gs_operation *operation, const uint64_t *in) {
    return gs_low_bits((int)limited(operation, in[1])) << limited(operation, in[0]);
}

static bool decode_shift(gs_decoder *decoder, bool right) {
    gs_operation *operation = decoder->operation;
    if (!gs_has_operands(decoder, 1, 2))
        return false;
    const gs_ptx_operand *distance = &decoder->instruction->sources[1];
    if (distance->kind == GS_PTX_IMMEDIATE && distance->value < (uint64_t)operation->type.bits) {
        operation->mode = (int)distance->value;
        return gs_use_handler(decoder, right ? shift_right_alike : shift_left_alike, 2);
    }
    operation->effort = 3;
    return gs_use_handler(decoder,
                          !right            ? shift_left
                          : operation->sign ? shift_right_signed
                                            : shift_right,
                          2);
}

bool gs_decode_bits(gs_decoder *decoder) {
    static gs_handler *const logic[] = {both, either, different, invert, is_zero};
    static const struct {
        const char *opcode;
        gs_lane_function *function;
        int sources;
        const char *modes;
    } others[] = {{"shf", funnel_shift, 3, "l r"},
                  {"lop3", look_up, 4, ""},
                  {"prmt", permute, 3, "f4e b4e rc8 ecl ecr rc16"},
                  {"popc", count_ones, 1, ""},
                  {"clz", count_leading_zeros, 1, ""},
                  {"brev", reverse, 1, ""},
                  {"bfind", find_top_bit, 1, ""},
                  {"bfe", extract_field, 3, ""},
                  {"bfi", insert_field, 4, ""},
                  {"fns", find_nth_one, 3, ""},
                  {"szext", extend_field, 2, ""},
                  {"bmsk", make_mask, 2, ""}};
    gs_operation *operation = decoder->operation;
    if (decoder->type_count != 1 || operation->type.count != 1)
        return false;
    int place = gs_opcode_among(decoder, "and or xor not cnot");
    if (place != GS_PTX_NONE)
        return gs_use_handler(decoder, logic[place], place < 3 ? 2 : 1);
    if ((place = gs_opcode_among(decoder, "shl shr")) != GS_PTX_NONE)
        return decode_shift(decoder, place);
    operation->saturate = gs_take_one_of(decoder, "clamp wrap") == 0;
    for (size_t i = 0; i < GS_COUNT_OF(others); i++)
        if (gs_opcode_is(decoder, others[i].opcode)) {
            operation->mode = others[i].function == find_top_bit ? gs_take(decoder, "shiftamt")
                                                                 : gs_take_one_of(decoder, others[i].modes);
            return gs_use_lane_function(decoder, others[i].function, others[i].sources);
        }
    return false;
}
