// The video instructions, on whole words or on their halves or bytes, without selectors.
#include "code/interpreter/instructions/decoder.h"

#define OPCODES "vadd vsub vabsdiff vmin vmax vavrg vset vshl vshr"
enum {
    ADD,
    SUBTRACT,
    DISTANCE,
    MINIMUM,
    MAXIMUM,
    AVERAGE,
    COMPARE,
    SHIFT_LEFT,
    SHIFT_RIGHT
};

typedef struct video {
    gs_type result, a, b;
    int comparison;
    bool clamps_shift;
} video;

static int64_t combine(const gs_operation *operation, int64_t a, int64_t b) {
    const video *details = operation->details;
    int64_t distance = details->clamps_shift ? GS_MIN((uint32_t)b, 32) : b & 31;
    switch (operation->mode) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case DISTANCE:
        return a < b ? b - a : a - b;
    case MINIMUM:
        return GS_MIN(a, b);
    case MAXIMUM:
        return GS_MAX(a, b);
    case AVERAGE:
        return (a + b + (a + b >= 0)) >> 1;
    case COMPARE:
        return !!(details->comparison & (a < b ? GS_IF_LESS : a > b ? GS_IF_GREATER : GS_IF_EQUAL));
    case SHIFT_LEFT: // the machine keeps 34 bits
        return gs_integer_at((uint64_t)a << distance, 0, (gs_type){GS_SIGNED, 34, 1});
    default:
        return a >> distance;
    }
}

// `second_mode` joins the result with c: by add, min or max.
static uint64_t video_lane(const gs_operation *operation, const uint64_t *in) {
    const video *details = operation->details;
    gs_type type = details->result;
    int64_t least = -(int64_t)gs_sign_of(type), most = least + (int64_t)gs_low_bits(type.bits);
    int64_t joined = gs_integer_at(in[2], 0, (gs_type){type.kind, 32, 1});
    uint64_t merged = 0;
    for (int i = 0; i < type.count; i++) {
        int64_t value =
            combine(operation, gs_integer_at(in[0], i, details->a), gs_integer_at(in[1], i, details->b));
        if (operation->saturate)
            value = GS_MAX(least, GS_MIN(value, most));
        merged |= ((uint64_t)value & gs_low_bits(type.bits)) << i * type.bits;
        joined = operation->second_mode == 1   ? GS_MIN(joined, value)
                 : operation->second_mode == 2 ? GS_MAX(joined, value)
                                               : joined + value;
    }
    return operation->second_mode == GS_PTX_NONE ? merged : (uint64_t)joined;
}

bool gs_decode_video(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    char *last = decoder->opcode + strlen(decoder->opcode) - 1;
    int count = *last == '2' || *last == '4' ? *last - '0' : 1;
    if (count > 1)
        *last = '\0';
    operation->mode = gs_opcode_among(decoder, OPCODES);
    bool compares = operation->mode == COMPARE;
    if (operation->mode == GS_PTX_NONE || decoder->type_count != 3 - compares)
        return false;
    video *details = gs_arena_allocate(decoder->arena, 1, sizeof *details);
    details->result = (gs_type){compares ? GS_UNSIGNED : operation->type.kind, 32 / count, count};
    details->a = (gs_type){decoder->types[!compares].kind, 32 / count, count};
    details->b = (gs_type){operation->source_type.kind, 32 / count, count};
    details->comparison = compares ? gs_take_comparison(decoder) : 0;
    details->clamps_shift = gs_take_one_of(decoder, "clamp wrap") == 0;
    operation->details = details;
    operation->saturate = gs_take(decoder, "sat");
    operation->second_mode = gs_take_one_of(decoder, "add min max");
    return gs_use_lane_function(decoder, video_lane,
                                count > 1 || operation->second_mode != GS_PTX_NONE ? 3 : 2);
}
