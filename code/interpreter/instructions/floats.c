// Floating-point arithmetic. What IEEE 754 defines for float and double, the processor does.
#include <fenv.h>
#include <math.h>

#include "code/interpreter/instructions/decoder.h"

// The first seven have handlers of their own.
#define OPCODES "add sub mul fma div sqrt rcp rsqrt sin cos lg2 ex2 tanh abs neg min max copysign testp"
enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    FUSED,
    DIVIDE,
    ROOT,
    RECIPROCAL,
    RECIPROCAL_ROOT,
    SINE,
    COSINE,
    LOGARITHM,
    POWER,
    TANH,
    ABSOLUTE,
    NEGATE,
    MINIMUM,
    MAXIMUM,
    COPY_SIGN,
    TEST
};
// The `second_mode` of min and max.
enum {
    KEEP_NAN = 1,
    BY_SIZE = 2,
    XOR_SIGNS = 4
};

GS_LANEWISE(add_single, gs_single_bits(gs_single(a) + gs_single(b)))
GS_LANEWISE(subtract_single, gs_single_bits(gs_single(a) - gs_single(b)))
GS_LANEWISE(multiply_single, gs_single_bits(gs_single(a) * gs_single(b)))
GS_LANEWISE(fuse_single, gs_single_bits(fmaf(gs_single(a), gs_single(b), gs_single(c))))
GS_LANEWISE(divide_single, gs_single_bits(gs_single(a) / gs_single(b)))
GS_LANEWISE(root_single, gs_single_bits(sqrtf(gs_single(a))))
GS_LANEWISE(invert_single, gs_single_bits(1 / gs_single(a)))
GS_LANEWISE(add_double, gs_double_bits(gs_double(a) + gs_double(b)))
GS_LANEWISE(subtract_double, gs_double_bits(gs_double(a) - gs_double(b)))
GS_LANEWISE(multiply_double, gs_double_bits(gs_double(a) * gs_double(b)))
GS_LANEWISE(fuse_double, gs_double_bits(fma(gs_double(a), gs_double(b), gs_double(c))))
GS_LANEWISE(divide_double, gs_double_bits(gs_double(a) / gs_double(b)))
GS_LANEWISE(root_double, gs_double_bits(sqrt(gs_double(a))))
GS_LANEWISE(invert_double, gs_double_bits(1 / gs_double(a)))
GS_LANEWISE(clear_sign, a &mask >> 1)
GS_LANEWISE(flip_sign, a ^ (mask ^ mask >> 1))
GS_LANEWISE(negate_single, gs_single_bits(-gs_single(a)))
GS_LANEWISE(copy_sign, (b & mask >> 1) | (a & ~(mask >> 1)))

static gs_handler *exact_handler(int mode, bool is_double) {
    static gs_handler *const handlers[][2] = {
        {add_single, add_double},      {subtract_single, subtract_double}, {multiply_single, multiply_double},
        {fuse_single, fuse_double},    {divide_single, divide_double},     {root_single, root_double},
        {invert_single, invert_double}};
    return handlers[mode][is_double];
}

static uint64_t finish(const gs_operation *operation, uint64_t bits) {
    gs_type type = operation->type;
    if (operation->flush)
        bits = gs_flush(type, bits);
    if (!operation->saturate && !operation->relu)
        return bits;
    double value = gs_widen(type, bits);
    if (operation->relu)
        return value <= 0 ? 0 : bits;
    return value > 1 ? gs_narrow(type, 1, GS_TO_NEAREST, false) : value > 0 ? bits : 0;
}

// The compiler cannot move the arithmetic across the change of rounding, since it is behind a pointer.
static void run_with_modifiers(gs_step *step) {
    static const int directions[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    const gs_operation *operation = step->operation;
    gs_row flushed[GS_LEAST_SOURCES];
    const uint64_t *sources[GS_LEAST_SOURCES];
    memcpy(sources, step->in, sizeof sources);
    for (int i = 0; operation->flush && i < GS_LEAST_SOURCES; i++) {
        GS_EACH_LANE (lane)
            flushed[i][lane] = sources[i][lane] & (sources[i][lane] & 0x7f800000 ? UINT32_MAX : 0x80000000);
        step->in[i] = flushed[i];
    }
    if (operation->rounding != GS_TO_NEAREST)
        fesetround(directions[operation->rounding]);
    operation->plain(step);
    if (operation->rounding != GS_TO_NEAREST)
        fesetround(FE_TONEAREST);
    memcpy(step->in, sources, sizeof sources);
    if (operation->flush || operation->saturate)
        GS_EACH_OF (lane, step->lanes)
            step->out[0][lane] = finish(operation, step->out[0][lane]);
}

static uint64_t sign_bit(gs_type type) {
    return UINT64_C(1) << (type.bits - 1);
}

uint64_t gs_float_extreme(gs_type type, uint64_t a, uint64_t b, bool maximum) {
    double left = gs_widen(type, a), right = gs_widen(type, b);
    if (isnan(left) || isnan(right))
        return !isnan(left) ? a : !isnan(right) ? b : gs_narrow(type, NAN, GS_TO_NEAREST, false);
    bool less = left < right || (left == right && a & sign_bit(type));
    return less != maximum ? a : b;
}

static uint64_t extreme(const gs_operation *operation, uint64_t a, uint64_t b) {
    gs_type type = operation->type;
    uint64_t kept = operation->second_mode & BY_SIZE ? ~sign_bit(type) : UINT64_MAX;
    int nans = !!isnan(gs_widen(type, a)) + !!isnan(gs_widen(type, b));
    if (nans == 2 || (nans && operation->second_mode & KEEP_NAN))
        return gs_narrow(type, NAN, GS_TO_NEAREST, false);
    uint64_t result = gs_float_extreme(type, a & kept, b & kept, operation->mode == MAXIMUM);
    return operation->second_mode & XOR_SIGNS ? result | ((a ^ b) & sign_bit(type)) : result;
}

uint64_t gs_float_sum(gs_type type, uint64_t a, uint64_t b, bool flush) {
    double left = gs_widen(type, flush ? gs_flush(type, a) : a),
           right = gs_widen(type, flush ? gs_flush(type, b) : b);
    uint64_t sum = gs_narrow(type, left + right, GS_TO_NEAREST, false);
    return flush ? gs_flush(type, sum) : sum;
}

static double evaluate(int mode, double a, double b, double c) {
    static double (*const functions[])(double) = {gs_sin, gs_cos, gs_log2, gs_exp2, gs_tanh};
    switch (mode) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case FUSED:
        return gs_sum_for_narrowing(a * b, c);
    case DIVIDE: // div.approx multiplies by a reciprocal, and flushes that
        return fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
    case RECIPROCAL:
        return 1 / a;
    case RECIPROCAL_ROOT:
        return 1 / sqrt(a);
    case ABSOLUTE:
        return fabs(a);
    case NEGATE:
        return -a;
    default:
        return functions[mode - SINE](a);
    }
}

static uint64_t element_of(const gs_operation *operation, uint64_t packed, int index) {
    uint64_t bits = packed >> index * operation->type.bits & gs_low_bits(operation->type.bits);
    return operation->flush ? gs_flush(operation->type, bits) : bits;
}

static uint64_t by_elements(const gs_operation *operation, const uint64_t *in) {
    gs_type type = operation->type;
    uint64_t result = 0;
    for (int i = 0; i < type.count; i++) {
        uint64_t a = element_of(operation, in[0], i), b = element_of(operation, in[1], i);
        uint64_t c = element_of(operation, in[2], i), bits;
        if (operation->mode >= MINIMUM) {
            bits = operation->constant ? extreme(operation, extreme(operation, a, b), c)
                                       : extreme(operation, a, b);
        } else {
            double value = evaluate(operation->mode, gs_widen(type, a), gs_widen(type, b), gs_widen(type, c));
            bits = finish(operation, gs_narrow(type, value, operation->rounding, false));
        }
        result |= bits << i * type.bits;
    }
    return result;
}

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 read and write only the upper word.
static uint64_t by_upper_word(const gs_operation *operation, const uint64_t *in) {
    uint64_t upper = ~(uint64_t)UINT32_MAX, sources[] = {in[0] & upper, 0, 0};
    return by_elements(operation, sources) & upper;
}

static uint64_t test_class(const gs_operation *operation, const uint64_t *in) {
    double value = gs_widen(operation->type, in[0]);
    bool subnormal = gs_flush(operation->type, in[0]) != in[0];
    bool classes[] = {
        isfinite(value), isinf(value), !isnan(value), isnan(value), isfinite(value) && !subnormal, subnormal};
    return classes[operation->second_mode];
}

static bool decode_extreme(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    operation->second_mode = gs_take(decoder, "NaN") * KEEP_NAN + gs_take(decoder, "abs") * BY_SIZE +
                             gs_take(decoder, "xorsign") * XOR_SIGNS;
    operation->constant = decoder->instruction->source_count == 3;
    return gs_use_lane_function(decoder, by_elements, operation->constant ? 3 : 2);
}

static bool decode_rounded(gs_decoder *decoder, bool native) {
    gs_operation *operation = decoder->operation;
    int mode = operation->mode, sources = mode == FUSED ? 3 : mode <= DIVIDE ? 2 : 1;
    int rounding = gs_take_one_of(decoder, "rn rz rm rp"),
        approximation = gs_take_one_of(decoder, "approx full");
    operation->rounding = (gs_rounding)GS_MAX(rounding, GS_TO_NEAREST);
    operation->saturate = gs_take(decoder, "sat");
    operation->relu = !native && gs_take(decoder, "relu");
    if (operation->type.bits == 64 && operation->flush)
        return (mode == RECIPROCAL || mode == RECIPROCAL_ROOT) &&
               gs_use_lane_function(decoder, by_upper_word, 1);
    if (!native || mode > RECIPROCAL || (mode == DIVIDE && approximation == 0))
        return mode != ROOT && gs_use_lane_function(decoder, by_elements, sources);
    operation->plain = exact_handler(mode, operation->type.bits == 64);
    bool modified = operation->flush || operation->saturate || operation->rounding != GS_TO_NEAREST;
    operation->effort = modified ? GS_LANE_BY_LANE_EFFORT : 3;
    return gs_use_handler(decoder, modified ? run_with_modifiers : operation->plain, sources);
}

bool gs_decode_float(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    gs_type type = operation->type;
    int mode = operation->mode = gs_opcode_is(decoder, "mad") ? FUSED : gs_opcode_among(decoder, OPCODES);
    if (mode == GS_PTX_NONE || decoder->type_count != 1 || type.kind > GS_BFLOAT)
        return false;
    bool native = type.bits >= 32 && type.count == 1;
    if (mode == TEST) {
        operation->second_mode =
            gs_take_one_of(decoder, "finite infinite number notanumber normal subnormal");
        return operation->second_mode != GS_PTX_NONE && gs_use_lane_function(decoder, test_class, 1);
    }
    if (mode == COPY_SIGN)
        return native && gs_use_handler(decoder, copy_sign, 2);
    operation->flush = gs_take(decoder, "ftz");
    if (mode >= MINIMUM)
        return decode_extreme(decoder);
    if (mode >= ABSOLUTE && native && !operation->flush)
        return gs_use_handler(decoder,
                              mode == ABSOLUTE  ? clear_sign
                              : type.bits == 32 ? negate_single
                                                : flip_sign,
                              1);
    return decode_rounded(decoder, native);
}
