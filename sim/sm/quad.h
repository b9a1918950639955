// One value for each sub-partition of an SM, as a SIMD vector.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef float gs_quad __attribute__((vector_size(16), aligned(4)));
typedef int32_t gs_quad_int __attribute__((vector_size(16), aligned(4)));

static inline gs_quad gs_quad_of(float value) {
    return (gs_quad){value, value, value, value};
}

static inline gs_quad gs_quad_from(gs_quad_int values) {
    return __builtin_convertvector(values, gs_quad);
}

// `mask` is the result of a comparison.
static inline gs_quad gs_quad_select(gs_quad_int mask, gs_quad yes, gs_quad no) {
    return (gs_quad)((mask & (gs_quad_int)yes) | (~mask & (gs_quad_int)no));
}

static inline gs_quad gs_quad_min(gs_quad a, gs_quad b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return gs_quad_select(a < b, a, b);
#endif
}

static inline gs_quad gs_quad_max(gs_quad a, gs_quad b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return gs_quad_select(a > b, a, b);
#endif
}

static inline float gs_quad_sum(gs_quad values) {
    return (values[0] + values[2]) + (values[1] + values[3]);
}

static inline int gs_quad_count(gs_quad_int values) {
    return (values[0] + values[2]) + (values[1] + values[3]);
}

static inline float gs_quad_least(gs_quad values) {
    gs_quad pairs = gs_quad_min(values, (gs_quad){values[2], values[3], values[0], values[1]});
    return pairs[0] < pairs[1] ? pairs[0] : pairs[1];
}

static inline bool gs_quad_any(gs_quad_int mask) {
#ifdef __SSE__
    return __builtin_ia32_movmskps((gs_quad)mask) != 0;
#else
    typedef int64_t halves __attribute__((vector_size(16)));
    return (((halves)mask)[0] | ((halves)mask)[1]) != 0;
#endif
}

// Half a quad, in double precision.
typedef double gs_pair __attribute__((vector_size(16)));
typedef int64_t gs_pair_int __attribute__((vector_size(16)));

static inline gs_pair gs_pair_min(gs_pair a, gs_pair b) {
#ifdef __SSE2__
    return __builtin_ia32_minpd(a, b);
#else
    return (gs_pair){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
#endif
}

// Of the comparisons of a quad's two halves.
static inline gs_quad_int gs_quad_of_masks(gs_pair_int low, gs_pair_int high) {
    return (gs_quad_int){((gs_quad_int)low)[0], ((gs_quad_int)low)[2], ((gs_quad_int)high)[0],
                         ((gs_quad_int)high)[2]};
}

static inline gs_pair gs_pair_select(gs_pair_int mask, gs_pair yes, gs_pair no) {
    return (gs_pair)((mask & (gs_pair_int)yes) | (~mask & (gs_pair_int)no));
}
