#include "code/interpreter/numbers.h"

#include <math.h>

#include "base/memory.h"

typedef struct format {
    int exponent_bits, fraction_bits;
    int padding; // zeros below the fraction
} format;

static format format_of(gs_type type) {
    switch (type.kind) {
    case GS_BFLOAT:
        return (format){8, 7, 0};
    case GS_TF32:
        return (format){8, 10, 13};
    case GS_E4M3:
        return (format){4, 3, 0};
    case GS_E5M2:
        return (format){5, 2, 0};
    default:
        return type.bits == 64   ? (format){11, 52, 0}
               : type.bits == 32 ? (format){8, 23, 0}
                                 : (format){5, 10, 0};
    }
}

static int bias_of(format of) {
    return (1 << (of.exponent_bits - 1)) - 1;
}

static uint64_t sign_bit(format of) {
    return UINT64_C(1) << (of.exponent_bits + of.fraction_bits);
}

// e4m3 has no infinity, and only one NaN.
static uint64_t largest(gs_type type, format of) {
    return type.kind == GS_E4M3 ? sign_bit(of) - 2 : sign_bit(of) - (UINT64_C(1) << of.fraction_bits) - 1;
}

double gs_widen(gs_type type, uint64_t bits) {
    if (type.kind == GS_FLOAT && type.bits >= 32)
        return type.bits == 32 ? gs_single(bits) : gs_double(bits);
    format of = format_of(type);
    bits >>= of.padding;
    uint64_t size = bits & (sign_bit(of) - 1), one = UINT64_C(1) << of.fraction_bits;
    int exponent = (int)(size >> of.fraction_bits);
    double scale = gs_double((uint64_t)(GS_MAX(exponent, 1) - bias_of(of) - of.fraction_bits + 1023) << 52);
    double value = (double)((size & (one - 1)) | (exponent ? one : 0)) * scale;
    if (size > largest(type, of))
        value = size & (one - 1) ? NAN : INFINITY;
    return bits & sign_bit(of) ? -value : value;
}

static bool rounds_up(gs_uint128 rest, gs_uint128 half, bool odd, bool negative, gs_rounding rounding) {
    if (rounding == GS_TO_NEAREST || rounding == GS_TIES_AWAY)
        return rest > half || (rest == half && (odd || rounding == GS_TIES_AWAY));
    return rest && rounding == (negative ? GS_DOWNWARD : GS_UPWARD);
}

// The number is `significand` times two to the `scale`.
static uint64_t pack(gs_type type, bool negative, uint64_t significand, int scale, gs_rounding rounding,
                     bool finite) {
    format of = format_of(type);
    uint64_t size = 0;
    if (significand) {
        int exponent = GS_MAX(63 - __builtin_clzll(significand) + scale, 1 - bias_of(of));
        int dropped = GS_MIN(exponent - of.fraction_bits - scale, 100);
        if (dropped <= 0) {
            size = significand << (-dropped & 63);
        } else {
            gs_uint128 unit = (gs_uint128)1 << dropped;
            size = (uint64_t)((gs_uint128)significand >> dropped);
            size += rounds_up(significand & (unit - 1), unit / 2, size & 1, negative, rounding);
        }
        // The leading one, and a carry out of the fraction, add to the exponent.
        size += (uint64_t)(exponent + bias_of(of) - 1) << of.fraction_bits;
    }
    if (size > largest(type, of))
        size = largest(type, of) + (!finite && rounds_up(2, 1, false, negative, rounding));
    return (size | (negative ? sign_bit(of) : 0)) << of.padding;
}

uint64_t gs_narrow(gs_type type, double value, gs_rounding rounding, bool finite) {
    if (type.kind == GS_FLOAT && type.bits == 64)
        return gs_double_bits(value);
    if (type.kind == GS_FLOAT && type.bits == 32 && rounding == GS_TO_NEAREST)
        return gs_single_bits((float)value);
    format of = format_of(type);
    if (isnan(value))
        return (sign_bit(of) - 1) << of.padding;
    uint64_t bits = gs_double_bits(value), one = UINT64_C(1) << 52;
    int exponent = (int)(bits >> 52 & 0x7ff);
    return pack(type, bits >> 63, (bits & (one - 1)) | (exponent ? one : 0), GS_MAX(exponent, 1) - 1023 - 52,
                isinf(value) ? GS_TO_NEAREST : rounding, finite);
}

uint64_t gs_narrow_integer(gs_type type, bool negative, uint64_t size, gs_rounding rounding) {
    return pack(type, negative, size, 0, rounding, false);
}

uint64_t gs_flush(gs_type type, uint64_t bits) {
    format of = format_of(type);
    uint64_t sign = sign_bit(of) << of.padding;
    return (bits & (sign - 1)) >> (of.fraction_bits + of.padding) ? bits : bits & sign;
}

double gs_sum_for_narrowing(double a, double b) {
    double sum = a + b, from_b = sum - a, lost = (a - (sum - from_b)) + (b - from_b);
    uint64_t bits = gs_double_bits(sum);
    if (!isfinite(sum) || lost == 0 || bits & 1)
        return sum;
    return gs_double((lost > 0) == (sum > 0) ? bits + 1 : bits - 1);
}
