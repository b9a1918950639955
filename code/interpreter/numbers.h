// PTX's types, and conversions between its floating-point formats that are the same on every processor.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef __int128 gs_int128;
__extension__ typedef unsigned __int128 gs_uint128;

typedef enum gs_type_kind {
    GS_UNSIGNED, // also plain bits and predicates
    GS_SIGNED,
    GS_FLOAT,
    GS_BFLOAT,
    GS_TF32,
    GS_E4M3,
    GS_E5M2,
} gs_type_kind;

typedef struct gs_type {
    gs_type_kind kind;
    int bits, count; // of an element, and the elements in a register
} gs_type;

// As .rn, .rz, .rm, .rp and .rna.
typedef enum gs_rounding {
    GS_TO_NEAREST,
    GS_TO_ZERO,
    GS_DOWNWARD,
    GS_UPWARD,
    GS_TIES_AWAY,
} gs_rounding;

#define GS_SINGLE_NAN UINT64_C(0x7fffffff)
#define GS_DOUBLE_NAN UINT64_C(0xfff8000000000000)

static inline bool gs_is_float(gs_type type) {
    return type.kind >= GS_FLOAT;
}

static inline float gs_single(uint64_t bits) {
    uint32_t low = (uint32_t)bits;
    float value;
    memcpy(&value, &low, sizeof value);
    return value;
}

static inline double gs_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Processors differ in the NaNs that they make, so these give the GPU's.
static inline uint64_t gs_single_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x7fffffff) > 0x7f800000 ? (uint32_t)GS_SINGLE_NAN : bits;
}

static inline uint64_t gs_double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits << 1 > UINT64_C(0x7ff) << 53 ? GS_DOUBLE_NAN : bits;
}

// Of the element in the low bits.
double gs_widen(gs_type type, uint64_t bits);
// With `finite`, what is too large becomes the largest number instead of infinity.
uint64_t gs_narrow(gs_type type, double value, gs_rounding rounding, bool finite);
uint64_t gs_narrow_integer(gs_type type, bool negative, uint64_t size, gs_rounding rounding);
// A subnormal number becomes a zero of its sign.
uint64_t gs_flush(gs_type type, uint64_t bits);
// Rounded to odd, so that rounding it again to a narrower type gives what one rounding would.
double gs_sum_for_narrowing(double a, double b);

// approximations.c: far closer than the GPU's approximate instructions, and without the C library.
double gs_exp2(double x);
double gs_log2(double x);
double gs_sin(double x);
double gs_cos(double x);
double gs_tanh(double x);
