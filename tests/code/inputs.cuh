// Inputs that each thread makes for itself: every pair of twelve special values, and then random ones.
#pragma once

#include "rows.h"

typedef unsigned long long u64;

#define KERNEL(name) extern "C" __global__ void name(u64 *out)

struct Rows {
    u64 *next;
    __device__ explicit Rows(u64 *out) : next(out + threadIdx.x) {
    }
    __device__ void put(u64 value) {
        *next = value;
        next += ROW_THREADS;
    }
    __device__ void put_close(double value) {
        put(__double_as_longlong(value));
    }
};

__device__ __noinline__ u64 random_bits(unsigned stream, unsigned index = threadIdx.x) {
    u64 bits = (index + 1 + ((u64)stream << 20)) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
    return (bits ^ bits >> 27) * 0x94d049bb133111ebULL ^ bits >> 31;
}

// From 0 to 11, or more for a thread that takes a random value.
__device__ inline unsigned special_index(int operand) {
    unsigned t = threadIdx.x;
    return t >= 144 ? 12 : operand == 0 ? t % 12 : operand == 1 ? t / 12 : (t * 5 + t / 12) % 12;
}

__device__ __noinline__ u64 integer_input(int operand, int bits) {
    u64 top = 1ULL << (bits - 1), random = random_bits(operand + bits);
    u64 special[] = {0, 1, 7, 31, 32, 33, 0x1ff, top - 1, top, top + 1, ~1ULL, ~0ULL};
    unsigned index = special_index(operand);
    return index < 12 ? special[index] : random % 4 ? random >> 2 : random >> 58;
}

// Random ones lie near 1, or far from it, and some are cut short so that they round to ties.
__device__ __noinline__ u64 float_input(int operand, int exponent_bits, int fraction_bits) {
    u64 unit = 1ULL << fraction_bits, sign = unit << exponent_bits, one = sign / 2 - unit,
        infinity = sign - unit;
    u64 special[] = {0,
                     sign,
                     one,
                     sign | one | unit / 2,
                     one + unit + unit / 4,
                     infinity,
                     sign - 1,
                     sign | infinity,
                     1,
                     sign | (unit - 1),
                     infinity - 1,
                     2 * unit};
    unsigned index = special_index(operand);
    if (index < 12)
        return special[index];
    u64 random = random_bits(operand + fraction_bits), choice = random_bits(operand + 99);
    u64 spread = choice % 4          ? 4
                 : exponent_bits > 5 ? 66
                                     : 15,
        exponent = one / unit + (choice >> 8) % (2 * spread) - spread;
    u64 fraction = random & (unit - 1) & ~0ULL << (choice & 16 ? (choice >> 32) % fraction_bits : 0);
    return (random >> 63 ? sign : 0) | exponent * unit | fraction;
}

// From -1 up to 1.
__device__ inline float signed_share(unsigned stream, unsigned index = threadIdx.x) {
    return (int)(random_bits(stream, index) >> 32) * 0x1p-31f;
}
