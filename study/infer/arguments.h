// An operator's arguments, from text such as "c10::Half[8,512]; TensorList[[2,3],[4,3]]; [1, 1]; True".
#pragma once

#include "models/measured.h"

enum {
    GS_MAX_RANK = 8,
    GS_MAX_ARGUMENTS = 24,
};

typedef struct gs_argument {
    bool is_tensor;
    int rank; // of any other argument: how many numbers it holds
    double sizes[GS_MAX_RANK];
    double elements; // of all the tensors of a list
    double element_bytes;
    gs_flop_type type; // in which a matrix product of it is done
    bool is_float;     // a tensor of floating-point numbers of 16 bits or more
    bool is_fraction;  // a number with a point
} gs_argument;

// Of the floating-point numbers that a kernel's name shows it to work on; 0 if it shows none.
double gs_float_bytes_in(const char *symbol);
// Returns how many it read. What it cannot make out is an argument that is no tensor and holds no number.
// `symbol` gives the type of tensors for which the text names none.
int gs_read_arguments(const char *text, const char *symbol, gs_argument arguments[GS_MAX_ARGUMENTS]);
