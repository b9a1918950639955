// mma and wmma.mma. Sums of floating-point products are made in double and rounded once, where tensor cores
// keep fewer bits; PTX leaves their order and rounding open.
#include <math.h>

#include "code/interpreter/instructions/fragments.h"

#define MOST_ELEMENTS 4096 // of A or B

typedef struct product {
    gs_fragment a, b, c, d;
    int first_of_b, first_of_c; // sources
    bool exclusive_or;          // of single bits
} product;

static double value_of(gs_type type, uint64_t bits) {
    return gs_is_float(type) ? gs_widen(type, bits) : (double)gs_integer_at(bits, 0, type);
}

static void gather(const gs_fragment *fragment, const uint64_t *const *registers, double *lines) {
    for (int lane = 0; lane < GS_LANES; lane++)
        for (int element = 0; element < fragment->elements; element++) {
            gs_fragment_place place = gs_place_in_fragment(fragment, lane, element);
            lines[place.line * fragment->line_length + place.along] =
                value_of(fragment->type, gs_fragment_element(fragment, registers, lane, element));
        }
}

static double accumulate(const product *shape, double sum, const double *row, const double *column) {
    for (int k = 0; k < shape->a.line_length; k++)
        sum = shape->exclusive_or        ? sum + (row[k] != column[k])
              : shape->a.type.bits == 64 ? fma(row[k], column[k], sum)
                                         : sum + row[k] * column[k];
    return sum;
}

static uint64_t bits_of(const gs_operation *operation, gs_type type, double sum) {
    if (gs_is_float(type))
        return gs_narrow(type, sum, GS_TO_NEAREST, false);
    return (uint64_t)(int64_t)(operation->finite ? GS_MAX(INT32_MIN, GS_MIN(sum, INT32_MAX)) : sum);
}

static void multiply(gs_step *step) {
    const product *shape = step->operation->details;
    int depth = shape->a.line_length;
    double rows[MOST_ELEMENTS], columns[MOST_ELEMENTS];
    gather(&shape->a, step->in, rows);
    gather(&shape->b, step->in + shape->first_of_b, columns);
    for (int lane = 0; lane < GS_LANES; lane++) {
        double sums[2 * GS_MOST_RESULTS];
        for (int element = 0; element < shape->d.elements; element++) {
            gs_fragment_place place = gs_place_in_fragment(&shape->d, lane, element);
            size_t row = shape->d.lines_are_columns ? place.along : place.line;
            size_t column = shape->d.lines_are_columns ? place.line : place.along;
            double start = value_of(
                shape->c.type, gs_fragment_element(&shape->c, step->in + shape->first_of_c, lane, element));
            sums[element] = accumulate(shape, start, &rows[row * depth], &columns[column * depth]);
        }
        for (int element = 0; element < shape->d.elements; element++)
            gs_set_fragment_element(&shape->d, step->out, lane, element,
                                    bits_of(step->operation, shape->d.type, sums[element]));
    }
}

// Volta's m8n8k4 of f16 is four products, each by two groups of four lanes that are 16 apart. `mode` and
// `second_mode` say whether A and B are given by columns.
static double quad_element(const gs_step *step, int first_source, int lane, bool by_depth, int line, int k) {
    int holder = (lane & 12) + line / 4 * 16 + (by_depth ? k : line % 4), element = by_depth ? line % 4 : k;
    return gs_widen((gs_type){GS_FLOAT, 16, 1},
                    step->in[first_source + element / 2][holder] >> element % 2 * 16);
}

static void multiply_in_quads(gs_step *step) {
    const gs_operation *operation = step->operation;
    const product *shape = operation->details;
    for (int lane = 0; lane < GS_LANES; lane++)
        for (int i = 0; i < 8; i++) {
            bool halves = shape->d.type.bits == 16;
            int row = (halves ? lane % 4 : (lane & 1) + (i & 2)) + lane / 16 * 4;
            int column = halves ? i : (i & 5) + (lane & 2);
            double sum = gs_widen(shape->c.type, gs_fragment_element(&shape->c, step->in + 4, lane, i));
            for (int k = 0; k < 4; k++)
                sum += quad_element(step, 0, lane, operation->mode, row, k) *
                       quad_element(step, 2, lane, !operation->second_mode, column, k);
            gs_set_fragment_element(&shape->d, step->out, lane, i, bits_of(operation, shape->d.type, sum));
        }
}

static bool decode_quads(gs_decoder *decoder, product *shape, const gs_type *types) {
    int bits = types[0].bits;
    shape->c.type = shape->d.type = types[0];
    decoder->operation->run = multiply_in_quads;
    return types[0].kind == GS_FLOAT && types[0].count == 1 && bits == types[3].bits && bits <= 32 &&
           gs_has_operands(decoder, bits / 4, 4 + bits / 4);
}

static bool describe(product *shape, const int sides[3], const gs_type *types) {
    bool floating = gs_is_float(types[0]);
    for (int i = 1; i < 4; i++)
        if (gs_is_float(types[i]) != floating || (!floating && types[i].bits > (i < 3 ? 8 : 32)))
            return false;
    return gs_describe_fragment(GS_ACCUMULATOR, sides, types[0], &shape->d) &&
           gs_describe_fragment(GS_MATRIX_A, sides, types[1], &shape->a) &&
           gs_describe_fragment(GS_MATRIX_B, sides, types[2], &shape->b) &&
           gs_describe_fragment(GS_ACCUMULATOR, sides, types[3], &shape->c) &&
           GS_MAX(sides[0], sides[1]) * sides[2] <= MOST_ELEMENTS;
}

bool gs_decode_matrix_product(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    product *shape = gs_arena_allocate(decoder->arena, 1, sizeof *shape);
    bool is_wmma = gs_opcode_is(decoder, "wmma");
    gs_take_all_of(decoder, "sync aligned rn and popc");
    shape->exclusive_or = gs_take(decoder, "xor");
    operation->finite = gs_take(decoder, "satfinite");
    operation->mode = gs_take_one_of(decoder, "row col");
    operation->second_mode = gs_take_one_of(decoder, "row col");
    operation->details = shape;
    operation->run = multiply;
    operation->source_type = (gs_type){GS_UNSIGNED, 64, 1};
    int sides[3];
    if (!gs_take_matrix_shape(decoder, sides) ||
        decoder->type_count != (is_wmma && decoder->type_count == 2 ? 2 : 4))
        return false;
    operation->effort = 500 + sides[0] * sides[1] * sides[2] / 4;
    gs_type half = {GS_FLOAT, 16, 1}, of_halves[] = {decoder->types[0], half, half, decoder->types[1]};
    const gs_type *types = decoder->type_count == 2 ? of_halves : decoder->types;
    if (!is_wmma && sides[0] == 8 && sides[2] == 4 && types[1].bits == 16)
        return decode_quads(decoder, shape, types);
    if (!describe(shape, sides, types))
        return false;
    shape->first_of_b = is_wmma ? gs_wmma_registers(GS_MATRIX_A, &shape->a) : shape->a.registers;
    shape->first_of_c =
        shape->first_of_b + (is_wmma ? gs_wmma_registers(GS_MATRIX_B, &shape->b) : shape->b.registers);
    return gs_has_operands(decoder, shape->d.registers, shape->first_of_c + shape->c.registers);
}
