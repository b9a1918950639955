#include "models/operator.h"

#include <math.h>

const char *const gs_operator_kind_names[GS_OP_KIND_COUNT] = {"matmul",      "convolution", "attention",
                                                              "elementwise", "softmax",     "normalisation"};

double gs_bytes_of_type(gs_flop_type type) {
    static const double bytes[GS_FLOP_TYPE_COUNT] = {
        [GS_FLOP_FP64] = 8, [GS_FLOP_FP64_TENSOR] = 8, [GS_FLOP_FP32] = 4,
        [GS_FLOP_TF32] = 4, [GS_FLOP_FP16] = 2,        [GS_FLOP_BF16] = 2,
        [GS_FLOP_FP8] = 1,  [GS_FLOP_INT8] = 1,        [GS_FLOP_FP4] = 0.5};
    return bytes[type];
}

// Products of narrower types are still written in 16 bits.
void gs_set_operator_type(gs_operator *op, gs_flop_type type) {
    op->type = type;
    op->input_bytes = gs_bytes_of_type(type);
    op->output_bytes = gs_is_tiled(op) ? fmax(op->input_bytes, 2) : op->input_bytes;
}

static gs_operator in_type(gs_operator op, gs_flop_type type) {
    gs_set_operator_type(&op, type);
    return op;
}

gs_operator gs_matmul(gs_flop_type type, double batch, double m, double n, double k) {
    return in_type((gs_operator){GS_OP_MATMUL, .batch = batch, .m = m, .n = n, .k = k, .group = 1,
                                 .inputs = batch * m * k, .weights = batch * k * n, .outputs = batch * m * n},
                   type);
}

gs_operator gs_convolution(gs_flop_type type, const gs_convolution_shape *shape) {
    gs_operator op = gs_matmul(type, shape->groups, shape->pixels_out, shape->channels_out / shape->groups,
                               shape->channels_in / shape->groups * shape->taps);
    op.kind = GS_OP_CONVOLUTION;
    op.inputs = shape->pixels_in * shape->channels_in;
    return op;
}

gs_operator gs_attention(gs_flop_type type, double heads, double group, double queries, double keys,
                         double head_size) {
    double elements = heads * queries * head_size;
    return in_type((gs_operator){GS_OP_ATTENTION, .batch = heads, .m = queries, .n = keys, .k = head_size,
                                 .group = group, .inputs = elements,
                                 .weights = 2 * heads / group * keys * head_size, .outputs = elements},
                   type);
}

gs_operator gs_pass_over(gs_operator_kind kind, gs_flop_type type, double rows, double columns,
                         double inputs) {
    return in_type((gs_operator){kind, .batch = 1, .m = rows, .n = columns, .k = 1, .group = 1,
                                 .inputs = inputs * rows * columns, .outputs = rows * columns},
                   type);
}

// A causal mask hides the keys after each query, and the queries are the last of the sequence.
// The backward pass has five products for the forward pass's two.
double gs_flops_of(const gs_operator *op) {
    if (op->kind != GS_OP_ATTENTION)
        return gs_is_tiled(op) ? 2 * op->batch * op->m * op->n * op->k : 0;
    double keys = op->causal ? op->n - fmin(op->m, op->n) / 2 : op->n;
    return (op->backward ? 10 : 4) * op->batch * op->m * keys * op->k;
}

// The backward pass also reads the output's gradient, and writes one for each input.
double gs_bytes_read_by(const gs_operator *op) {
    return (op->inputs + op->weights + (op->backward ? op->outputs : 0)) * op->input_bytes;
}

double gs_bytes_written_by(const gs_operator *op) {
    return (op->backward ? op->inputs + op->weights : op->outputs) * op->output_bytes;
}

gs_flop_type gs_type_on(const gs_device *device, gs_flop_type type) {
    static const gs_flop_type wider[GS_FLOP_TYPE_COUNT] = {
        [GS_FLOP_FP4] = GS_FLOP_FP8,   [GS_FLOP_INT8] = GS_FLOP_BF16, [GS_FLOP_FP64_TENSOR] = GS_FLOP_FP64,
        [GS_FLOP_FP8] = GS_FLOP_BF16,  [GS_FLOP_BF16] = GS_FLOP_FP16, [GS_FLOP_FP16] = GS_FLOP_FP32,
        [GS_FLOP_TF32] = GS_FLOP_FP32, [GS_FLOP_FP64] = GS_FLOP_FP32};
    while (type != GS_FLOP_FP32 && device->peak_flops[type] <= 0)
        type = wider[type];
    return type;
}
