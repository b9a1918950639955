// What a kernel is given: its parameters, and the buffers that they point to.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef enum gs_element_type {
    GS_ELEMENT_F16,
    GS_ELEMENT_BF16,
    GS_ELEMENT_F32,
    GS_ELEMENT_F64,
    GS_ELEMENT_I8,
    GS_ELEMENT_U8,
    GS_ELEMENT_I16,
    GS_ELEMENT_U16,
    GS_ELEMENT_I32,
    GS_ELEMENT_U32,
    GS_ELEMENT_I64,
    GS_ELEMENT_U64,
    GS_ELEMENT_TYPE_COUNT
} gs_element_type;

typedef enum gs_fill {
    GS_FILL_CONSTANT, // `from`
    GS_FILL_UNIFORM,  // from `from` up to but not including `to`
    GS_FILL_STEP,     // the index times `from`
    GS_FILL_DATA,
} gs_fill;

typedef struct gs_buffer {
    gs_element_type type;
    int64_t count;
    gs_fill fill;
    bool fill_given;
    double from, to;
    const void *data;     // `count` elements of `type`
    uint64_t seed;        // differs between the buffers of a launch
    int parameter_offset; // where its address goes
    const char *name;     // for messages: "argument 2"
    gs_place place;
} gs_buffer;

typedef struct gs_arguments {
    const uint8_t *parameters; // as the kernel reads them, with zeros for the buffers' addresses
    int parameter_bytes;
    const gs_buffer *buffers;
    int buffer_count;
} gs_arguments;

extern const char *const gs_element_type_names[GS_ELEMENT_TYPE_COUNT];
int gs_element_bytes(gs_element_type type);
// Rounded to the nearest floating-point number. For an integer it is cut towards zero and wraps, and must lie
// from -2^63 up to 2^64. The bits above the type's are 0.
uint64_t gs_element_bits(gs_element_type type, double value);
double gs_floating_value(gs_element_type type, uint64_t bits);
// The bits of an element before the launch: a pure function of its index.
uint64_t gs_initial_element(const gs_buffer *buffer, int64_t index);

static inline bool gs_is_floating(gs_element_type type) {
    return type <= GS_ELEMENT_F64;
}

static inline int64_t gs_buffer_bytes(const gs_buffer *buffer) {
    return buffer->count * gs_element_bytes(buffer->type);
}
