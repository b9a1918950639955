// Arithmetic on integers.
#include "code/interpreter/instructions/decoder.h"

// As gs_take_one_of gives them.
enum {
    LOW,
    HIGH,
    WIDE
};

// A multiplication has a row of zeros as its third source, so it shares a handler with mad.
GS_LANEWISE(add, a + b)
GS_LANEWISE(subtract, a - b)
GS_LANEWISE(negate, -a)
GS_LANEWISE(absolute, (a & sign) ? -a : a)
GS_LANEWISE(minimum, gs_choose(gs_is_below(a ^ sign, b ^ sign), a, b))
GS_LANEWISE(maximum, gs_choose(gs_is_below(a ^ sign, b ^ sign), b, a))
GS_LANEWISE(multiply_add_32, (uint64_t)(uint32_t)a *(uint32_t)b + c)
GS_LANEWISE(multiply_add, gs_extend(a, sign) * gs_extend(b, sign) + c)
GS_LANEWISE(multiply_high_32, (gs_extend(a, sign) * gs_extend(b, sign) >> 32) + c)
GS_LANEWISE(add_difference, c + (gs_is_below(a ^ sign, b ^ sign) ? b - a : a - b))

static uint64_t add_saturated(const gs_operation *operation, const uint64_t *in) {
    int64_t a = (int32_t)in[0], b = (int32_t)in[1], sum = operation->mode ? a - b : a + b;
    return (uint64_t)GS_MAX(INT32_MIN, GS_MIN(sum, INT32_MAX));
}

static uint64_t product(const gs_operation *operation, uint64_t a, uint64_t b) {
    if (operation->mode != HIGH)
        return a * b & operation->mask;
    uint64_t sign = operation->sign;
    gs_uint128 whole = (((gs_uint128)a ^ sign) - sign) * (((gs_uint128)b ^ sign) - sign);
    return (uint64_t)(whole >> operation->type.bits) & operation->mask;
}

static uint64_t multiply_high(const gs_operation *operation, const uint64_t *in) {
    return product(operation, in[0], in[1]) + in[2];
}

static uint64_t multiply_24(const gs_operation *operation, const uint64_t *in) {
    gs_type type = {operation->type.kind, 24, 1};
    uint64_t whole = (uint64_t)(gs_integer_at(in[0], 0, type) * gs_integer_at(in[1], 0, type));
    return (operation->mode == HIGH ? whole >> 16 : whole) + in[2];
}

// PTX leaves open what a division by zero gives.
static uint64_t divide(const gs_operation *operation, const uint64_t *in) {
    uint64_t a = gs_extend(in[0], operation->sign), b = gs_extend(in[1], operation->sign), quotient;
    if (!b)
        return UINT64_MAX;
    if (!((a | b) >> 31))
        quotient = (uint32_t)a / (uint32_t)b;
    else if (!operation->sign)
        quotient = a / b;
    else
        quotient = b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    return operation->mode ? a - quotient * b : quotient;
}

// add, min and max, in that order, on each element.
static uint64_t packed(const gs_operation *operation, const uint64_t *in) {
    gs_type type = operation->type;
    uint64_t result = 0;
    for (int i = 0; i < type.count; i++) {
        int64_t a = gs_integer_at(in[0], i, type), b = gs_integer_at(in[1], i, type);
        int64_t value = operation->mode == 0 ? a + b : operation->mode == 1 ? GS_MIN(a, b) : GS_MAX(a, b);
        result |= ((uint64_t)(operation->relu ? GS_MAX(value, 0) : value) & gs_low_bits(type.bits))
                  << i * type.bits;
    }
    return result;
}

// `mode` is the number of products, and `second_mode` the first byte of b.
static uint64_t dot_product(const gs_operation *operation, const uint64_t *in) {
    gs_type left = {operation->type.kind, 32 / operation->mode, 1},
            right = {operation->source_type.kind, 8, 1};
    uint64_t sum = in[2];
    for (int i = 0; i < operation->mode; i++)
        sum += (uint64_t)(gs_integer_at(in[0], i, left) *
                          gs_integer_at(in[1], operation->second_mode + i, right));
    return sum;
}

// The carry is the last source and the last result. `second_mode` is 0 for add, 1 for sub and 2 for mad.
static void carry_chain(gs_step *step) {
    const gs_operation *operation = step->operation;
    bool multiplies = operation->second_mode == 2;
    GS_EACH_OF (lane, step->lanes) {
        uint64_t a = step->in[0][lane], b = step->in[1][lane];
        gs_uint128 left = multiplies ? product(operation, a, b) : a,
                   right = multiplies ? step->in[2][lane] & operation->mask : b;
        right += operation->reads_carry ? step->in[2 + multiplies][lane] : 0;
        gs_uint128 whole = operation->second_mode == 1 ? left - right : left + right;
        step->out[0][lane] = (uint64_t)whole & operation->mask;
        if (operation->writes_carry)
            step->out[1][lane] = (uint64_t)(whole >> operation->type.bits) & 1;
    }
}

static bool decode_carry(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    int place = gs_opcode_among(decoder, "add sub mad addc subc madc");
    operation->reads_carry = place >= 3;
    operation->second_mode = place % 3;
    operation->mode = gs_take_one_of(decoder, "lo hi");
    operation->effort = GS_LANE_BY_LANE_EFFORT;
    return place != GS_PTX_NONE && gs_use_handler(decoder, carry_chain, operation->second_mode == 2 ? 3 : 2);
}

static bool decode_product(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    int sources = decoder->opcode[1] == 'a' ? 3 : 2, bits = operation->type.bits;
    operation->mode = gs_take_one_of(decoder, "lo hi wide");
    operation->effort = 2;
    if (strstr(decoder->opcode, "24"))
        return operation->mode != WIDE && gs_use_lane_function(decoder, multiply_24, sources);
    // PTX says that mad.hi.sat saturates, but on an H200 it wraps around.
    gs_take(decoder, operation->mode == HIGH ? "sat" : "");
    if (operation->mode == HIGH)
        return bits == 32 ? gs_use_handler(decoder, multiply_high_32, sources)
                          : gs_use_lane_function(decoder, multiply_high, sources);
    if (operation->mode == WIDE)
        operation->mask = gs_low_bits(2 * bits);
    bool short_and_plain = bits <= 32 && (operation->mode != WIDE || !operation->sign);
    return gs_use_handler(decoder, short_and_plain ? multiply_add_32 : multiply_add, sources);
}

static bool decode_dot_product(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    operation->mode = gs_opcode_is(decoder, "dp4a") ? 4 : 2;
    operation->second_mode = operation->mode == 2 && gs_take_one_of(decoder, "lo hi") == HIGH ? 2 : 0;
    return decoder->type_count == 2 && gs_use_lane_function(decoder, dot_product, 3);
}

bool gs_decode_integer(gs_decoder *decoder) {
    static const struct {
        const char *opcode;
        gs_handler *handler;
        int sources;
    } plain[] = {{"add", add, 2},     {"sub", subtract, 2}, {"neg", negate, 1},        {"abs", absolute, 1},
                 {"min", minimum, 2}, {"max", maximum, 2},  {"sad", add_difference, 3}};
    gs_operation *operation = decoder->operation;
    if (gs_opcode_among(decoder, "dp4a dp2a") != GS_PTX_NONE)
        return decode_dot_product(decoder);
    if (decoder->type_count != 1 || operation->type.bits < 16)
        return false;
    operation->relu = operation->type.bits <= 32 && gs_take(decoder, "relu");
    if (operation->relu || operation->type.count > 1) {
        operation->mode = gs_opcode_among(decoder, "add min max");
        return operation->mode != GS_PTX_NONE && gs_use_lane_function(decoder, packed, 2);
    }
    operation->writes_carry = gs_take(decoder, "cc");
    if (operation->writes_carry || gs_opcode_among(decoder, "addc subc madc") != GS_PTX_NONE)
        return decode_carry(decoder);
    if (gs_opcode_among(decoder, "mul mad mul24 mad24") != GS_PTX_NONE)
        return decode_product(decoder);
    if ((operation->mode = gs_opcode_among(decoder, "div rem")) != GS_PTX_NONE)
        return gs_use_lane_function(decoder, divide, 2);
    if ((operation->mode = gs_opcode_among(decoder, "add sub")) != GS_PTX_NONE && gs_take(decoder, "sat"))
        return gs_use_lane_function(decoder, add_saturated, 2);
    for (size_t i = 0; i < GS_COUNT_OF(plain); i++)
        if (gs_opcode_is(decoder, plain[i].opcode))
            return gs_use_handler(decoder, plain[i].handler, plain[i].sources);
    return false;
}
