// An operator and its shape: what a library is asked to do, whichever kernel it then picks.
#pragma once

#include "models/device.h"

typedef enum gs_operator_kind {
    GS_OP_MATMUL,
    GS_OP_CONVOLUTION,
    GS_OP_ATTENTION,
    GS_OP_ELEMENTWISE,
    GS_OP_SOFTMAX,
    GS_OP_NORMALISATION,
    GS_OP_KIND_COUNT
} gs_operator_kind;

extern const char *const gs_operator_kind_names[GS_OP_KIND_COUNT];

// A matmul is `batch` times [m, k] x [k, n], and a convolution the same product for each of `batch` groups.
// Attention has `batch` heads in all, each with m queries, n keys and a head size of k. The other kinds have
// m rows of n.
typedef struct gs_operator {
    gs_operator_kind kind;
    gs_flop_type type;
    double batch, m, n, k;
    double group; // query heads that share their keys
    bool causal, backward;
    double serving;   // 0 to 1: attention comes with the kernels that update and index a KV cache
    bool approximate; // the sizes are guesses, so nothing may hang on whole tiles or waves

    double inputs, weights, outputs;  // elements; `weights` is the right matrix, or the keys and values
    double input_bytes, output_bytes; // per element
} gs_operator;

// Each has its tensors in the usual width for `type`.
gs_operator gs_matmul(gs_flop_type type, double batch, double m, double n, double k);
gs_operator gs_attention(gs_flop_type type, double heads, double group, double queries, double keys,
                         double head_size);
// `inputs` tensors of that size are read, and one is written.
gs_operator gs_pass_over(gs_operator_kind kind, gs_flop_type type, double rows, double columns,
                         double inputs);

typedef struct gs_convolution_shape {
    double pixels_in, pixels_out; // over the whole batch
    double channels_in, channels_out, groups;
    double taps; // of one filter, for one channel
} gs_convolution_shape;
gs_operator gs_convolution(gs_flop_type type, const gs_convolution_shape *shape);

// Whether a library picks tiles for it.
static inline bool gs_is_tiled(const gs_operator *op) {
    return op->kind <= GS_OP_ATTENTION;
}

double gs_flops_of(const gs_operator *op);
double gs_bytes_read_by(const gs_operator *op);
double gs_bytes_written_by(const gs_operator *op);

double gs_bytes_of_type(gs_flop_type type);
// Also changes the width of its tensors.
void gs_set_operator_type(gs_operator *op, gs_flop_type type);
// The type in which the device's libraries do arithmetic that asks for `type`: the nearest that it has.
gs_flop_type gs_type_on(const gs_device *device, gs_flop_type type);
