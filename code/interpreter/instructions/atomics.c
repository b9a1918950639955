// atom and red. The lanes of a warp take their turns from the lowest up.
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/machine.h"

#define OPERATIONS "add inc dec min max and or xor exch cas"
enum {
    ADD,
    INCREMENT,
    DECREMENT,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    EXCHANGE,
    COMPARE_AND_SWAP
};

static uint64_t combine_floats(const gs_operation *operation, uint64_t old, uint64_t b, bool global) {
    gs_type type = operation->type;
    uint64_t result = 0, mask = gs_low_bits(type.bits);
    for (int i = 0; i < type.count; i++) {
        uint64_t left = old >> i * type.bits & mask, right = b >> i * type.bits & mask;
        uint64_t element = operation->mode == ADD
                               ? gs_float_sum(type, left, right, global && type.bits == 32)
                               : gs_float_extreme(type, left, right, operation->mode == MAXIMUM);
        result |= element << i * type.bits;
    }
    return result;
}

static uint64_t combine(const gs_operation *operation, uint64_t old, uint64_t b, uint64_t c) {
    switch (operation->mode) {
    case ADD:
        return old + b;
    case INCREMENT:
        return old >= b ? 0 : old + 1;
    case DECREMENT:
        return !old || old > b ? b : old - 1;
    case MINIMUM:
    case MAXIMUM:
        return ((old ^ operation->sign) < (b ^ operation->sign)) == (operation->mode == MINIMUM) ? old : b;
    case AND:
        return old & b;
    case OR:
        return old | b;
    case XOR:
        return old ^ b;
    case EXCHANGE:
        return b;
    default:
        return old == b ? c : old;
    }
}

static uint64_t after_earlier_blocks(gs_step *step, uint64_t address, uint64_t old, uint64_t b) {
    const gs_operation *operation = step->operation;
    if (operation->mode == ADD)
        return (old + gs_added_by_earlier_blocks(step, address, (int32_t)b)) & operation->mask;
    uint64_t earlier = gs_added_by_earlier_blocks(step, address, 1);
    return earlier && b < UINT64_MAX ? (old + earlier) % (b + 1) : old;
}

static void update(gs_step *step) {
    const gs_operation *operation = step->operation;
    gs_request request;
    gs_request_own_addresses(step, &request);
    if (!operation->computed)
        return;
    int count = operation->second_mode, bytes = request.bytes / count;
    uint64_t added = 0;
    bool global = false;
    GS_EACH_OF (lane, step->lanes) {
        global = (request.space == GS_PTX_GENERIC ? gs_space_of_address(request.addresses[lane])
                                                  : request.space) == GS_PTX_GLOBAL;
        for (int i = 0; i < count; i++) {
            uint64_t address = request.addresses[lane] + (uint64_t)i * bytes, b = step->in[1 + i][lane];
            uint64_t old = gs_load_bytes(step, lane, request.space, address, bytes);
            uint64_t updated = gs_is_float(operation->type) && operation->mode <= MAXIMUM
                                   ? combine_floats(operation, old, b, global)
                                   : combine(operation, old, b, step->in[2][lane]) & operation->mask;
            if (updated != old)
                gs_store_bytes(step, lane, request.space, address, bytes, updated);
            added += operation->mode == INCREMENT ? 1 : b;
            if (operation->counts && !operation->draws && global)
                old = after_earlier_blocks(step, request.addresses[lane], old, b);
            if (operation->out_count)
                step->out[i][lane] = old;
        }
    }
    if (operation->draws && global)
        gs_share_draws(step, &request, added);
}

// `second_mode` is the number of elements.
bool gs_decode_atomic(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    const gs_ptx_instruction *instruction = decoder->instruction;
    bool returns = gs_opcode_is(decoder, "atom");
    gs_take_memory_parts(decoder);
    gs_take(decoder, "noftz");
    operation->mode = gs_take_one_of(decoder, OPERATIONS);
    int count = operation->second_mode = 1 << (gs_take_one_of(decoder, "v2 v4 v8") + 1);
    int sources =
        1 + count + (operation->mode == COMPARE_AND_SWAP) + gs_ptx_has(instruction, "L2::cache_hint");
    operation->run = update;
    operation->kept = true;
    operation->steering = 1;
    operation->effort = GS_REQUEST_EFFORT;
    operation->moved_elements = 2 * count;
    if (operation->mode == GS_PTX_NONE || decoder->type_count != 1 || operation->type.bits < 16 ||
        instruction->space > GS_PTX_SHARED || !gs_has_operands(decoder, returns ? count : 0, sources))
        return false;
    const gs_ptx_operand *amount = &instruction->sources[1];
    operation->counts = instruction->result_count == 1 && operation->mode <= INCREMENT &&
                        !gs_is_float(operation->type) && instruction->space != GS_PTX_SHARED &&
                        (amount->kind != GS_PTX_IMMEDIATE || amount->value);
    return true;
}
