// cvt
#include <math.h>

#include "code/interpreter/instructions/decoder.h"

// The source's register may be wider than its type, and the result's too.
GS_VECTORISED static void convert_integer(gs_step *step) {
    const gs_operation *operation = step->operation;
    const uint64_t *a = step->in[0], mask = operation->mask, sign = operation->sign;
    uint64_t read = gs_low_bits(operation->source_type.bits), written = gs_low_bits(operation->type.bits);
    uint64_t result_sign = gs_sign_of(operation->type), *result = step->out[0];
    GS_EACH_LANE (lane)
        result[lane] = gs_extend(gs_extend(a[lane] & read, sign) & written, result_sign) & mask;
}

GS_LANEWISE(single_from_bfloat, a << 16)
GS_LANEWISE(single_from_signed_32, gs_single_bits((float)(int32_t)a))

static gs_int128 integer_of(uint64_t bits, gs_type type) {
    int64_t value = gs_integer_at(bits, 0, type);
    return type.kind == GS_SIGNED ? (gs_int128)value : (gs_int128)(uint64_t)value;
}

static uint64_t clamp(gs_int128 value, gs_type type) {
    gs_int128 least = -(gs_int128)gs_sign_of(type), most = least + gs_low_bits(type.bits);
    return (uint64_t)GS_MAX(least, GS_MIN(value, most));
}

static uint64_t saturate_integer(const gs_operation *operation, const uint64_t *in) {
    return clamp(integer_of(in[0], operation->source_type), operation->type);
}

static uint64_t pack_integers(const gs_operation *operation, const uint64_t *in) {
    int bits = operation->type.bits;
    uint64_t upper = clamp((int32_t)in[0], operation->type), lower = clamp((int32_t)in[1], operation->type);
    return in[2] << 2 * bits | (upper & gs_low_bits(bits)) << bits | (lower & gs_low_bits(bits));
}

static double round_to_whole(double value, gs_rounding rounding) {
    static double (*const functions[])(double) = {rint, trunc, floor, ceil};
    return functions[rounding](value);
}

// .ftz holds only for f32.
static double read_float(const gs_operation *operation, uint64_t bits) {
    gs_type type = operation->source_type;
    double value = gs_widen(type, operation->flush && type.bits == 32 ? gs_flush(type, bits) : bits);
    return operation->mode ? round_to_whole(value, operation->rounding) : value;
}

static uint64_t write_float(const gs_operation *operation, double value) {
    gs_type type = operation->type;
    if (operation->saturate)
        value = value > 1 ? 1 : value > 0 ? value : 0;
    if (operation->relu && value <= 0)
        value = 0;
    uint64_t bits = gs_narrow(type, value, operation->rounding, operation->finite);
    return operation->flush && type.bits == 32 ? gs_flush(type, bits) : bits;
}

static uint64_t integer_from_float(const gs_operation *operation, const uint64_t *in) {
    double value = read_float(operation, in[0]);
    gs_type type = operation->type;
    if (isnan(value))
        return type.bits == 64 || operation->source_type.bits == 64
                   ? gs_extend(UINT64_C(1) << (type.bits - 1), gs_sign_of(type))
                   : 0;
    return clamp(fabs(value) < 0x1p62 ? (int64_t)value : (gs_int128)GS_MAX(-0x1p65, GS_MIN(value, 0x1p65)),
                 type);
}

static uint64_t float_from_integer(const gs_operation *operation, const uint64_t *in) {
    gs_int128 value = integer_of(in[0], operation->source_type);
    if (operation->source_type.bits <= 32 || operation->saturate)
        return write_float(operation, (double)(int64_t)GS_MIN(value, INT64_MAX));
    return gs_narrow_integer(operation->type, value < 0, (uint64_t)(value < 0 ? -value : value),
                             operation->rounding);
}

// Of two sources, the first gives the upper element.
static uint64_t float_from_float(const gs_operation *operation, const uint64_t *in) {
    gs_type from = operation->source_type, to = operation->type;
    uint64_t result = 0;
    for (int i = 0; i < to.count; i++) {
        uint64_t bits = from.count > 1 ? in[0] >> i * from.bits : in[to.count - 1 - i];
        result |= write_float(operation, read_float(operation, bits)) << i * to.bits;
    }
    return result;
}

static bool decode_pack(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    operation->mask = UINT32_MAX;
    return gs_take(decoder, "sat") && operation->type.bits <= 16 &&
           gs_use_lane_function(decoder, pack_integers, operation->type.bits == 16 ? 2 : 3);
}

// `mode` says whether it rounds to a whole number.
bool gs_decode_conversion(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    if (gs_take(decoder, "pack"))
        return decode_pack(decoder);
    gs_type from = operation->source_type, to = operation->type;
    int whole = gs_take_one_of(decoder, "rni rzi rmi rpi");
    int rounding = whole != GS_PTX_NONE ? whole : gs_take_one_of(decoder, "rn rz rm rp rna");
    operation->mode = whole != GS_PTX_NONE;
    operation->rounding = (gs_rounding)GS_MAX(rounding, GS_TO_NEAREST);
    operation->flush = gs_take(decoder, "ftz");
    operation->saturate = gs_take(decoder, "sat");
    operation->relu = gs_take(decoder, "relu");
    operation->finite = gs_take(decoder, "satfinite");
    if (decoder->type_count != 2)
        return false;
    if (strcmp(decoder->instruction->mnemonic, "cvt.f32.bf16") == 0) // which keeps a NaN as it is
        return gs_use_handler(decoder, single_from_bfloat, 1);
    if (gs_is_float(from) && gs_is_float(to))
        return gs_use_lane_function(decoder, float_from_float, from.count < to.count ? 2 : 1);
    if (gs_is_float(to) && to.kind == GS_FLOAT && to.bits == 32 && from.kind == GS_SIGNED &&
        from.bits == 32 && operation->rounding == GS_TO_NEAREST && !operation->saturate)
        return gs_use_handler(decoder, single_from_signed_32, 1);
    if (gs_is_float(to))
        return gs_use_lane_function(decoder, float_from_integer, 1);
    operation->mask = gs_result_register_mask(decoder);
    if (gs_is_float(from))
        return gs_use_lane_function(decoder, integer_from_float, 1);
    return operation->saturate ? gs_use_lane_function(decoder, saturate_integer, 1)
                               : gs_use_handler(decoder, convert_integer, 1);
}
