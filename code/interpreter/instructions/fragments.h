// How the lanes of a warp hold a matrix for the tensor cores. mma defines this. For wmma it is opaque, and
// gpusim takes the layout that ptxas gives it from sm_80 on.
#pragma once

#include "code/interpreter/instructions/decoder.h"

typedef enum gs_matrix_role {
    GS_MATRIX_A,
    GS_MATRIX_B,
    GS_ACCUMULATOR,
} gs_matrix_role;

// The matrix is cut into tiles of 8 lines. Four lanes share a line, and each has `run` elements of it in a
// row.
typedef struct gs_fragment {
    gs_type type;
    int lines, line_length;
    bool lines_are_columns;
    bool paired; // tiles come in pairs, one below the other
    int run;
    int elements, registers; // of a lane
} gs_fragment;

typedef struct gs_fragment_place {
    int line, along;
} gs_fragment_place;

// Takes the part that gives m, n and k.
bool gs_take_matrix_shape(gs_decoder *decoder, int sides[3]);
// False if no fragment has that shape.
bool gs_describe_fragment(gs_matrix_role role, const int sides[3], gs_type type, gs_fragment *fragment);
gs_fragment_place gs_place_in_fragment(const gs_fragment *fragment, int lane, int element);
uint64_t gs_fragment_element(const gs_fragment *fragment, const uint64_t *const *registers, int lane,
                             int element);
// The elements of a lane must be set in their order.
void gs_set_fragment_element(const gs_fragment *fragment, uint64_t *const *registers, int lane, int element,
                             uint64_t bits);
// In wmma, A and B of f16 have eight registers whatever their shape, and repeat their elements.
int gs_wmma_registers(gs_matrix_role role, const gs_fragment *fragment);
