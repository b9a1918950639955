#include "code/interpreter/instructions/fragments.h"

#define TILE_LINES 8
#define LANES_PER_LINE 4

bool gs_take_matrix_shape(gs_decoder *decoder, int sides[3]) {
    for (int i = 0; i < decoder->part_count; i++)
        if (decoder->parts[i] && gs_ptx_matrix_shape(decoder->parts[i], sides)) {
            decoder->parts[i] = NULL;
            return true;
        }
    return false;
}

static int elements_per_register(const gs_fragment *fragment) {
    return GS_MAX(32 / fragment->type.bits, 1);
}

// The hardware makes a product of 8 x 32 as its transpose.
bool gs_describe_fragment(gs_matrix_role role, const int sides[3], gs_type type, gs_fragment *fragment) {
    bool transposed = sides[1] > sides[0];
    bool columns = role == GS_MATRIX_B || (role == GS_ACCUMULATOR && transposed);
    *fragment = (gs_fragment){.type = type,
                              .lines = sides[columns],
                              .line_length = role == GS_ACCUMULATOR ? sides[!columns] : sides[2],
                              .lines_are_columns = columns};
    fragment->paired = fragment->lines > TILE_LINES && (role != GS_MATRIX_B || transposed);
    fragment->run = role == GS_ACCUMULATOR ? 2 : elements_per_register(fragment);
    fragment->elements = fragment->lines * fragment->line_length / GS_LANES;
    fragment->registers = fragment->elements / elements_per_register(fragment);
    return type.count == 1 && (fragment->lines == 8 || fragment->lines == 16 || fragment->lines == 32) &&
           fragment->line_length % (LANES_PER_LINE * fragment->run) == 0 && fragment->registers >= 1 &&
           fragment->registers <= GS_MOST_RESULTS && (role != GS_ACCUMULATOR || type.bits >= 16);
}

gs_fragment_place gs_place_in_fragment(const gs_fragment *fragment, int lane, int element) {
    int width = LANES_PER_LINE * fragment->run, across = fragment->line_length / width,
        tile = element / fragment->run;
    int down = fragment->paired ? tile % 2 + tile / (2 * across) * 2 : tile / across;
    int along = (fragment->paired ? tile / 2 : tile) % across;
    return (gs_fragment_place){down * TILE_LINES + lane / LANES_PER_LINE,
                               along * width + lane % LANES_PER_LINE * fragment->run +
                                   element % fragment->run};
}

uint64_t gs_fragment_element(const gs_fragment *fragment, const uint64_t *const *registers, int lane,
                             int element) {
    int count = elements_per_register(fragment), bits = fragment->type.bits;
    return registers[element / count][lane] >> element % count * bits & gs_low_bits(bits);
}

void gs_set_fragment_element(const gs_fragment *fragment, uint64_t *const *registers, int lane, int element,
                             uint64_t bits) {
    int count = elements_per_register(fragment), shift = element % count * fragment->type.bits;
    uint64_t *packed = &registers[element / count][lane];
    *packed = (shift ? *packed : 0) | (bits & gs_low_bits(fragment->type.bits)) << shift;
}

int gs_wmma_registers(gs_matrix_role role, const gs_fragment *fragment) {
    bool repeats = role != GS_ACCUMULATOR && fragment->type.kind == GS_FLOAT && fragment->type.bits == 16;
    return repeats ? GS_MOST_RESULTS : fragment->registers;
}
