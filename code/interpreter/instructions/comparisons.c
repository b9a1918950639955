// setp and set. `mode` has the outcomes for which the comparison holds, and `second_mode` joins a predicate
// to it.
#include "code/interpreter/instructions/decoder.h"

int gs_take_comparison(gs_decoder *decoder) {
    // Each name's place, plus one, is its outcomes.
    int place = gs_take_one_of(decoder, "lt eq le gt ne ge num nan ltu equ leu gtu neu geu");
    if (place == GS_PTX_NONE)
        place = gs_take_one_of(decoder, "lo - ls hi - hs");
    return place + 1;
}

GS_VECTORISED static void compare_integers(gs_step *step) {
    const uint64_t *a = step->in[0], *b = step->in[1], sign = step->operation->sign;
    uint64_t mode = step->operation->mode, if_equal = !!(mode & GS_IF_EQUAL), *result = step->out[0];
    uint64_t less_differs = !!(mode & GS_IF_LESS) ^ if_equal,
             greater_differs = !!(mode & GS_IF_GREATER) ^ if_equal;
    GS_EACH_LANE (lane) {
        uint64_t left = a[lane] ^ sign, right = b[lane] ^ sign;
        result[lane] = if_equal ^ (gs_is_below(left, right) & less_differs) ^
                       (gs_is_below(right, left) & greater_differs);
    }
}

static uint64_t holds(int mode, double a, double b) {
    int outcome = (a < b) * GS_IF_LESS + (a == b) * GS_IF_EQUAL + (a > b) * GS_IF_GREATER;
    return !!(mode & (outcome ? outcome : GS_IF_UNORDERED));
}

GS_VECTORISED static void compare_singles(gs_step *step) {
    const uint64_t *a = step->in[0], *b = step->in[1];
    uint64_t *result = step->out[0];
    int mode = step->operation->mode;
    int if_less = mode & 1, if_equal = mode >> 1 & 1, if_greater = mode >> 2 & 1,
        if_unordered = mode >> 3 & 1;
    GS_EACH_LANE (lane) {
        float left = gs_single(a[lane]), right = gs_single(b[lane]);
        int less = left<right, equal = left == right, greater = left> right;
        result[lane] = (uint32_t)((less & if_less) | (equal & if_equal) | (greater & if_greater) |
                                  (~(less | equal | greater) & if_unordered));
    }
}

static bool compare_element(const gs_operation *operation, uint64_t a, uint64_t b, int index) {
    gs_type type = operation->source_type;
    if (!gs_is_float(type))
        return holds(operation->mode, (a ^ operation->sign) > (b ^ operation->sign),
                     (a ^ operation->sign) < (b ^ operation->sign));
    a >>= index * type.bits;
    b >>= index * type.bits;
    return holds(operation->mode, gs_widen(type, operation->flush ? gs_flush(type, a) : a),
                 gs_widen(type, operation->flush ? gs_flush(type, b) : b));
}

static bool join(const gs_operation *operation, bool value, uint64_t other) {
    bool joined[] = {value, value && other, value || other, value != (other != 0)};
    return joined[operation->second_mode + 1];
}

// A second predicate gets the opposite, or the comparison of the second elements.
static void set_predicates(gs_step *step) {
    const gs_operation *operation = step->operation;
    GS_EACH_OF (lane, step->lanes) {
        uint64_t a = step->in[0][lane], b = step->in[1][lane], other = step->in[2][lane];
        bool first = compare_element(operation, a, b, 0);
        step->out[0][lane] = join(operation, first, other);
        if (operation->out_count > 1)
            step->out[1][lane] =
                join(operation,
                     operation->source_type.count > 1 ? compare_element(operation, a, b, 1) : !first, other);
    }
}

static uint64_t set_number(const gs_operation *operation, const uint64_t *in) {
    int count = operation->source_type.count, bits = operation->type.bits * operation->type.count / count;
    uint64_t truth = gs_is_float(operation->type) ? gs_narrow(operation->type, 1, GS_TO_NEAREST, false)
                                                  : gs_low_bits(bits);
    uint64_t result = 0;
    for (int i = 0; i < count; i++)
        result |= join(operation, compare_element(operation, in[0], in[1], i), in[2]) ? truth << i * bits : 0;
    return result;
}

bool gs_decode_comparison(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    gs_type type = operation->source_type;
    operation->mode = gs_take_comparison(decoder);
    operation->second_mode = gs_take_one_of(decoder, "and or xor");
    operation->flush = gs_take(decoder, "ftz");
    int sources = operation->second_mode == GS_PTX_NONE ? 2 : 3;
    if (!operation->mode || !decoder->type_count)
        return false;
    if (gs_opcode_is(decoder, "set"))
        return gs_use_lane_function(decoder, set_number, sources);
    bool plain = gs_has_operands(decoder, 1, 2) && sources == 2 && !operation->flush;
    operation->effort = 2;
    if (plain && !gs_is_float(type))
        return gs_use_handler(decoder, compare_integers, 2);
    if (plain && type.kind == GS_FLOAT && type.bits == 32)
        return gs_use_handler(decoder, compare_singles, 2);
    operation->effort = GS_LANE_BY_LANE_EFFORT;
    return gs_use_handler(decoder, set_predicates, sources) || gs_has_operands(decoder, 2, sources);
}
