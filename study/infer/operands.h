// The bytes and FLOPs that an operator's shapes imply.
#pragma once

#include "models/measured.h"

typedef enum gs_formula {
    GS_FORMULA_NONE,
    GS_FORMULA_FIRST, // reads and writes as much as its first tensor holds
    GS_FORMULA_ALL,   // touches each tensor once
    GS_FORMULA_MAP,   // reads each, and writes their broadcast
    GS_FORMULA_COPY,
    GS_FORMULA_BAGS, // reads a row of a table for each index, and writes one for each bag
    GS_FORMULA_PRODUCT,
    GS_FORMULA_CONVOLUTION,
    GS_FORMULA_CONVOLUTION_BACKWARD,
    GS_FORMULA_ATTENTION,
    GS_FORMULA_ATTENTION_BACKWARD,
    GS_FORMULA_COUNT
} gs_formula;

extern const char *const gs_formula_names[GS_FORMULA_COUNT];

typedef struct gs_shape_rule {
    gs_formula formula;
    int place; // of a product's left matrix or a convolution's stride; of attention, the axis of the sequence
} gs_shape_rule;

typedef struct gs_tensor_outline {
    int rank;
    double rows, elements; // the first is its first size
} gs_tensor_outline;

typedef struct gs_operands {
    double read, written; // distinct bytes
    double flops;         // 0 if the formula counts none
    gs_flop_type type;

    gs_tensor_outline largest; // of the tensors among the arguments
    double element_bytes;      // of that one
    bool is_float;

    bool has_operator; // of a product, a convolution or attention
    gs_operator op;
} gs_operands;

// False if the arguments are not those that the formula expects.
bool gs_operands_of(gs_shape_rule rule, const char *inputs, const char *symbol, gs_operands *operands);
