#include "study/infer/operands.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "study/infer/arguments.h"

const char *const gs_formula_names[GS_FORMULA_COUNT] = {"none",
                                                        "first",
                                                        "all",
                                                        "map",
                                                        "copy",
                                                        "bags",
                                                        "product",
                                                        "convolution",
                                                        "convolution_backward",
                                                        "attention",
                                                        "attention_backward"};

// Arguments past the last are zeroed, and so are no tensors.
typedef struct call {
    gs_argument of[GS_MAX_ARGUMENTS];
    int place;
    const char *symbol;
} call;

static double bytes_of(const gs_argument *argument) {
    return argument->is_tensor ? argument->elements * argument->element_bytes : 0;
}

static bool has_rank(const gs_argument *argument, int least) {
    return argument->is_tensor && argument->rank >= least && argument->elements > 0;
}

static double size_from_end(const gs_argument *argument, int place) {
    return place < argument->rank ? argument->sizes[argument->rank - 1 - place] : 1;
}

static bool of_none(const call *op, gs_operands *operands) {
    (void)op;
    (void)operands;
    return false;
}

static bool of_first(const call *op, gs_operands *operands) {
    operands->read = operands->written = bytes_of(&op->of[0]);
    return op->of[0].is_tensor;
}

static bool of_all(const call *op, gs_operands *operands) {
    for (int i = 0; i < GS_MAX_ARGUMENTS; i++)
        operands->read += bytes_of(&op->of[i]);
    return operands->read > 0;
}

// PyTorch's elementwise kernels name an array of pointers, the output's included. An `out=` tensor is among
// the arguments, and only this count tells it from an input.
static int most_inputs(const char *symbol) {
    const char *pointers = strstr(symbol, "rray<char*, ");
    return pointers ? pointers[strlen("rray<char*, ")] - '0' - 1 : GS_MAX_ARGUMENTS;
}

static bool of_map(const call *op, gs_operands *operands) {
    double broadcast[GS_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1}, element_bytes = 0, largest = 0;
    int inputs = most_inputs(op->symbol);
    bool compatible = true;
    for (const gs_argument *tensor = op->of; tensor < op->of + GS_MAX_ARGUMENTS; tensor++) {
        if (!has_rank(tensor, 1))
            continue;
        operands->read += inputs-- > 0 ? bytes_of(tensor) : 0;
        element_bytes = fmax(element_bytes, tensor->element_bytes);
        largest = fmax(largest, bytes_of(tensor));
        for (int i = 0; i < tensor->rank; i++) {
            double size = size_from_end(tensor, i);
            compatible &= size == 1 || broadcast[i] == 1 || size == broadcast[i];
            broadcast[i] = fmax(broadcast[i], size);
        }
    }
    operands->written = compatible ? element_bytes : largest;
    for (int i = 0; compatible && i < GS_MAX_RANK; i++)
        operands->written *= broadcast[i];
    return op->of[0].is_tensor;
}

static bool of_copy(const call *op, gs_operands *operands) {
    operands->written = bytes_of(&op->of[0]);
    operands->read = bytes_of(&op->of[1]);
    return op->of[0].is_tensor;
}

static bool of_bags(const call *op, gs_operands *operands) {
    const gs_argument *table = &op->of[0], *indices = &op->of[1], *offsets = &op->of[2];
    double row = size_from_end(table, 0) * table->element_bytes;
    operands->read = indices->elements * row + bytes_of(indices);
    operands->written = offsets->elements * row;
    return has_rank(table, 2) && has_rank(indices, 1) && has_rank(offsets, 1);
}

static bool take_operator(gs_operator op, const gs_argument *input, gs_operands *operands) {
    // Two fp4 numbers make an element.
    op.input_bytes = input->type == GS_FLOP_FP4 ? gs_bytes_of_type(GS_FLOP_FP4) : input->element_bytes;
    op.output_bytes = fmax(op.input_bytes, 2);
    operands->op = op;
    operands->has_operator = true;
    operands->type = op.type;
    operands->flops = gs_flops_of(&op);
    operands->read = gs_bytes_read_by(&op);
    operands->written = gs_bytes_written_by(&op);
    return op.batch * op.m * op.n * op.k * op.group > 0;
}

static bool of_product(const call *op, gs_operands *operands) {
    const gs_argument *left = &op->of[op->place], *right = left + 1;
    if (!has_rank(left, 2) || !has_rank(right, 1) ||
        size_from_end(left, 0) != size_from_end(right, right->rank > 1))
        return false;
    double rows = size_from_end(left, 1), depth = size_from_end(left, 0);
    return take_operator(gs_matmul(left->type, left->elements / rows / depth, rows,
                                   right->rank > 1 ? size_from_end(right, 0) : 1,
                                   left->type == GS_FLOP_FP4 ? 2 * depth : depth),
                         left, operands);
}

static bool take_convolution(const gs_argument *image, const gs_argument *weights, double pixels_out,
                             gs_operands *operands) {
    gs_convolution_shape shape = {.pixels_in = image->elements / image->sizes[1],
                                  .pixels_out = pixels_out,
                                  .channels_in = image->sizes[1],
                                  .channels_out = weights->sizes[0],
                                  .groups = image->sizes[1] / weights->sizes[1],
                                  .taps = weights->elements / weights->sizes[0] / weights->sizes[1]};
    return take_operator(gs_convolution(image->type, &shape), image, operands);
}

// The padding is taken to keep the size.
static bool of_convolution(const call *op, gs_operands *operands) {
    const gs_argument *image = &op->of[0], *weights = &op->of[1], *stride = &op->of[op->place];
    if (!has_rank(image, 3) || !has_rank(weights, image->rank))
        return false;
    double places = image->sizes[0];
    for (int axis = 2; axis < image->rank; axis++)
        places *= ceil(image->sizes[axis] / fmax(stride->is_tensor ? 1 : stride->sizes[axis - 2], 1));
    return take_convolution(image, weights, places, operands);
}

// For one of the two gradients, each of which has its own kernel and the forward pass's arithmetic.
static bool of_convolution_backward(const call *op, gs_operands *operands) {
    const gs_argument *gradient = &op->of[0], *image = &op->of[1], *weights = &op->of[2];
    if (!has_rank(gradient, 3) || !has_rank(image, 3) || !has_rank(weights, 3) ||
        !take_convolution(image, weights, gradient->elements / gradient->sizes[1], operands))
        return false;
    operands->read = bytes_of(gradient) + bytes_of(weights) + bytes_of(image) / 2;
    operands->written = bytes_of(image) / 2;
    return true;
}

// Every variant has its dropout rate as its first fraction, and the causal mask right after it.
static bool is_causal(const call *op) {
    for (int i = 0; i + 1 < GS_MAX_ARGUMENTS; i++)
        if (op->of[i].is_fraction)
            return op->of[i + 1].sizes[0] > 0 && !op->of[i + 1].is_fraction;
    return false;
}

static bool of_attention_from(const call *op, const gs_argument *query, bool backward,
                              gs_operands *operands) {
    const gs_argument *keys = query + 1, *values = query + 2;
    if (op->place > 3 || !has_rank(query, 4) || !has_rank(keys, 4) || !has_rank(values, 4))
        return false;
    double heads = query->sizes[3 - op->place];
    gs_operator attention =
        gs_attention(query->type, query->sizes[0] * heads, heads / keys->sizes[3 - op->place],
                     query->sizes[op->place], keys->sizes[op->place], query->sizes[3]);
    attention.weights = keys->elements + values->elements;
    attention.causal = is_causal(op);
    attention.backward = backward;
    return take_operator(attention, query, operands);
}

static bool of_attention(const call *op, gs_operands *operands) {
    return of_attention_from(op, &op->of[0], false, operands);
}

static bool of_attention_backward(const call *op, gs_operands *operands) {
    return of_attention_from(op, &op->of[1], true, operands);
}

static void note_largest(const call *op, gs_operands *operands) {
    const gs_argument *largest = op->of;
    for (const gs_argument *tensor = op->of; tensor < op->of + GS_MAX_ARGUMENTS; tensor++)
        largest = bytes_of(tensor) > bytes_of(largest) ? tensor : largest;
    operands->largest = (gs_tensor_outline){largest->rank, fmax(largest->sizes[0], 1), largest->elements};
    operands->element_bytes = largest->element_bytes;
    operands->is_float = largest->is_float;
}

bool gs_operands_of(gs_shape_rule rule, const char *inputs, const char *symbol, gs_operands *operands) {
    static bool (*const formulas[GS_FORMULA_COUNT])(const call *, gs_operands *) = {of_none,
                                                                                    of_first,
                                                                                    of_all,
                                                                                    of_map,
                                                                                    of_copy,
                                                                                    of_bags,
                                                                                    of_product,
                                                                                    of_convolution,
                                                                                    of_convolution_backward,
                                                                                    of_attention,
                                                                                    of_attention_backward};
    call op = {.place = rule.place, .symbol = symbol};
    gs_read_arguments(inputs, symbol, op.of);
    *operands = (gs_operands){.type = op.of[0].type};
    note_largest(&op, operands);
    return formulas[rule.formula](&op, operands) &&
           isfinite(operands->read + operands->written + operands->flops);
}
