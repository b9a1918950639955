// ldmatrix, stmatrix, movmatrix, wmma.load and wmma.store.
#include "code/interpreter/instructions/fragments.h"
#include "code/interpreter/machine.h"

#define ROWS 8
#define ROW_BYTES 16
#define ROW_LANES UINT32_C(0xff)

// Of an 8 x 8 matrix of 16-bit elements, a lane holds two neighbours in a row, or transposed, in a column.
static void move_half(gs_step *step, const gs_request *rows, int matrix, int lane, int half) {
    const gs_operation *operation = step->operation;
    int line = lane / 4, along = lane % 4 * 2 + half;
    uint64_t address = rows->addresses[ROWS * matrix + (operation->second_mode ? along : line)] +
                       2 * (uint64_t)(operation->second_mode ? line : along);
    if (!operation->out_count) {
        gs_store_bytes(step, lane, rows->space, address, 2, step->in[1 + matrix][lane] >> 16 * half);
        return;
    }
    uint64_t *packed = &step->out[matrix][lane];
    *packed = (half ? *packed : 0) | gs_load_bytes(step, lane, rows->space, address, 2) << 16 * half;
}

// `mode` is the number of matrices, and `second_mode` whether they are transposed.
static void move_matrices(gs_step *step) {
    const gs_operation *operation = step->operation;
    gs_request rows = {.space = operation->space, .bytes = ROW_BYTES};
    uint64_t offset = step->operation->offset;
    GS_EACH_LANE (lane)
        rows.addresses[lane] = step->in[0][lane] + offset;
    for (int matrix = 0; matrix < operation->mode; matrix++) {
        rows.lanes = step->lanes & ROW_LANES << ROWS * matrix;
        gs_make_request(step, &rows);
        if (operation->computed)
            GS_EACH_OF (lane, step->lanes)
                for (int half = 0; half < 2; half++)
                    move_half(step, &rows, matrix, (int)lane, half);
    }
}

static void transpose(gs_step *step) {
    gs_row given;
    memcpy(given, step->in[0], sizeof given);
    for (int lane = 0; lane < GS_LANES; lane++) {
        int column = lane / 4, first = lane % 4 * 8 + column / 2, shift = column % 2 * 16;
        step->out[0][lane] = (given[first] >> shift & 0xffff) | (given[first + 4] >> shift & 0xffff) << 16;
    }
}

bool gs_decode_matrix_move(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    gs_take_all_of(decoder, "sync aligned shared shared::cta");
    operation->second_mode = gs_take(decoder, "trans");
    if (!gs_take(decoder, "m8n8") || operation->type.bits != 16)
        return false;
    operation->source_type = (gs_type){GS_UNSIGNED, 32, 1};
    operation->effort = GS_LANE_BY_LANE_EFFORT;
    if (gs_opcode_is(decoder, "movmatrix"))
        return gs_use_handler(decoder, transpose, 1);
    int count = operation->mode = 1 << (gs_take_one_of(decoder, "x2 x4") + 1);
    gs_take(decoder, "x1");
    operation->run = move_matrices;
    operation->kept = true;
    operation->steering = 1;
    operation->effort = count * GS_REQUEST_EFFORT;
    operation->moved_elements = 2 * count;
    return gs_opcode_is(decoder, "ldmatrix") ? gs_has_operands(decoder, count, 1)
                                             : gs_has_operands(decoder, 0, 1 + count);
}

// What a lane asks for in one machine instruction, in elements from the matrix's start.
typedef struct request_pattern {
    uint32_t strides[GS_LANES], elements[GS_LANES];
} request_pattern;

typedef struct fragment_move {
    gs_fragment fragment;
    bool along_lines;  // the elements of a line are neighbours in memory
    int stride_source; // or GS_PTX_NONE
    int request_count, request_bytes;
    uint32_t request_lanes;
    request_pattern *patterns;
} fragment_move;

// As ptxas does: ldmatrix for A and B in shared memory, and else a lane's run of a line at once. Across the
// lines, 16-bit elements are moved as the transposed tile, and others one by one.
static void plan_requests(gs_decoder *decoder, gs_matrix_role role, fragment_move *move) {
    const gs_fragment *fragment = &move->fragment;
    int bits = fragment->type.bits;
    bool by_tiles = move->along_lines || bits == 16;
    bool by_rows =
        by_tiles && role != GS_ACCUMULATOR && bits < 64 && decoder->instruction->space == GS_PTX_SHARED;
    int run = by_tiles ? fragment->run : 1;
    move->request_count = fragment->elements / run;
    move->request_bytes = by_rows ? ROW_BYTES : run * bits / 8;
    move->request_lanes = by_rows ? ROW_LANES : GS_ALL_LANES;
    move->patterns = gs_arena_allocate(decoder->arena, move->request_count, sizeof *move->patterns);
    for (int request = 0; request < move->request_count; request++)
        GS_EACH_OF (lane, move->request_lanes) {
            gs_fragment_place corner = gs_place_in_fragment(fragment, 0, request * run);
            gs_fragment_place own =
                gs_place_in_fragment(fragment, (int)(by_rows ? 4 * lane : lane), request * run);
            int major = own.line, minor = own.along;
            if (!move->along_lines) {
                major = by_tiles ? corner.along + own.line - corner.line : own.along;
                minor = by_tiles ? corner.line + own.along - corner.along : own.line;
            }
            move->patterns[request].strides[lane] = major;
            move->patterns[request].elements[lane] = minor;
        }
}

static void move_elements(gs_step *step, uint64_t base, uint64_t stride) {
    const gs_operation *operation = step->operation;
    const fragment_move *move = operation->details;
    const gs_fragment *fragment = &move->fragment;
    int bytes = GS_MAX(fragment->type.bits / 8, 1);
    GS_EACH_OF (lane, step->lanes) {
        for (int element = 0; element < fragment->elements; element++) {
            gs_fragment_place place = gs_place_in_fragment(fragment, (int)lane, element);
            uint64_t index =
                move->along_lines ? place.line * stride + place.along : place.along * stride + place.line;
            uint64_t bit = index * fragment->type.bits, address = base + bit / 8;
            if (operation->out_count)
                gs_set_fragment_element(fragment, step->out, (int)lane, element,
                                        gs_load_bytes(step, lane, operation->space, address, bytes) >>
                                            bit % 8);
            else
                gs_store_bytes(step, lane, operation->space, address, bytes,
                               gs_fragment_element(fragment, step->in + 1, (int)lane, element));
        }
        for (int i = fragment->registers; i < operation->out_count; i++)
            step->out[i][lane] = step->out[i - fragment->registers][lane];
    }
}

GS_VECTORISED static void move_fragment(gs_step *step) {
    const fragment_move *move = step->operation->details;
    const gs_fragment *fragment = &move->fragment;
    int first = __builtin_ctz(step->lanes), bit_shift = __builtin_ctz(fragment->type.bits);
    uint64_t base = step->in[0][first] + step->operation->offset;
    uint32_t stride = move->stride_source != GS_PTX_NONE
                          ? (uint32_t)step->in[move->stride_source][first]
                          : (uint32_t)(move->along_lines ? fragment->line_length : fragment->lines);
    gs_request request = {.space = step->operation->space, .bytes = move->request_bytes};
    for (int i = 0; i < move->request_count; i++) {
        const request_pattern *pattern = &move->patterns[i];
        GS_EACH_LANE (lane)
            request.addresses[lane] =
                base +
                (((uint64_t)pattern->strides[lane] * stride + pattern->elements[lane]) << bit_shift >> 3);
        request.lanes = step->lanes & move->request_lanes;
        gs_make_request(step, &request);
    }
    if (step->operation->computed)
        move_elements(step, base, stride);
}

bool gs_decode_fragment_move(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    gs_take_all_of(decoder, "sync aligned global shared shared::cta");
    int sides[3], stores = gs_take_one_of(decoder, "load store"),
                  by_columns = gs_take_one_of(decoder, "row col");
    int letter = gs_take_one_of(decoder, "a b c d");
    gs_matrix_role role = (gs_matrix_role)GS_MIN(GS_MAX(letter, 0), GS_ACCUMULATOR);
    fragment_move *move = gs_arena_allocate(decoder->arena, 1, sizeof *move);
    if (stores == GS_PTX_NONE || by_columns == GS_PTX_NONE || letter == GS_PTX_NONE ||
        stores != (letter == 3) || decoder->instruction->access == GS_PTX_NO_ACCESS ||
        !gs_take_matrix_shape(decoder, sides) ||
        !gs_describe_fragment(role, sides, operation->type, &move->fragment))
        return false;
    move->along_lines = move->fragment.lines_are_columns == (bool)by_columns;
    if (!move->along_lines && operation->type.bits < 8)
        return false;
    int registers = gs_wmma_registers(role, &move->fragment), sources = stores ? 1 + registers : 1;
    bool has_stride = decoder->instruction->source_count > sources;
    move->stride_source = has_stride ? sources : GS_PTX_NONE;
    plan_requests(decoder, role, move);
    operation->run = move_fragment;
    operation->details = move;
    operation->kept = true;
    operation->steering = 1 | (uint32_t)has_stride << sources;
    operation->source_type = (gs_type){GS_UNSIGNED, 64, 1};
    operation->effort = move->request_count * GS_REQUEST_EFFORT;
    operation->moved_elements = 2 * move->fragment.elements;
    return gs_has_operands(decoder, stores ? 0 : registers, sources + has_stride);
}
