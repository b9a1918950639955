// Barriers in shared memory. Their bits are opaque in PTX, so the layout here is gpusim's own.
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/machine.h"

#define FIELD_BITS 21
#define FIELD_MASK ((UINT64_C(1) << FIELD_BITS) - 1)

#define OPERATIONS "init inval expect_tx complete_tx test_wait try_wait pending_count"
enum {
    INITIALISE,
    INVALIDATE,
    EXPECT,
    COMPLETE,
    TEST,
    TRY,
    PENDING_COUNT,
    ARRIVE,
    ARRIVE_AND_DROP
};

typedef struct mbarrier {
    uint64_t pending, expected, bytes, phase;
} mbarrier;

static mbarrier unpack(uint64_t bits) {
    return (mbarrier){bits & FIELD_MASK, bits >> FIELD_BITS & FIELD_MASK, bits >> 2 * FIELD_BITS & FIELD_MASK,
                      bits >> 63};
}

static uint64_t pack(mbarrier state) {
    if (!(state.pending & FIELD_MASK) && !(state.bytes & FIELD_MASK)) {
        state.phase ^= 1;
        state.pending = state.expected;
    }
    return (state.pending & FIELD_MASK) | (state.expected & FIELD_MASK) << FIELD_BITS |
           (state.bytes & FIELD_MASK) << 2 * FIELD_BITS | state.phase << 63;
}

// `second_mode` is whether an arrival expects bytes, or a wait is given a parity. `constant` is the count of
// an arrival that has no source for it.
static uint64_t changed(const gs_operation *operation, uint64_t bits, uint64_t given) {
    mbarrier state = unpack(bits);
    if (operation->mode == INITIALISE)
        return pack((mbarrier){given, given, 0, 0});
    if (operation->mode == EXPECT || operation->second_mode)
        state.bytes += given;
    if (operation->mode == COMPLETE)
        state.bytes -= given;
    uint64_t count = operation->constant ? operation->constant : given;
    state.pending -= operation->mode >= ARRIVE ? count : 0;
    state.expected -= operation->mode == ARRIVE_AND_DROP ? count : 0;
    return pack(state);
}

static void use_mbarrier(gs_step *step) {
    const gs_operation *operation = step->operation;
    gs_request request;
    gs_request_own_addresses(step, &request);
    GS_EACH_OF (lane, step->lanes) {
        uint64_t result = gs_load_bytes(step, lane, request.space, request.addresses[lane], 8),
                 given = step->in[1][lane];
        if (operation->mode == TEST || operation->mode == TRY)
            result = unpack(result).phase != (operation->second_mode ? given & 1 : unpack(given).phase);
        else
            gs_store_bytes(step, lane, request.space, request.addresses[lane], 8,
                           changed(operation, result, given));
        if (operation->out_count)
            step->out[0][lane] = result;
    }
}

GS_LANEWISE(pending_count, a &FIELD_MASK)

// Also cp.async.mbarrier.arrive, which without .noinc adds the arrival that it makes.
bool gs_decode_mbarrier(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    int sources = decoder->instruction->source_count, results = decoder->instruction->destination_count;
    gs_take_memory_parts(decoder);
    gs_take(decoder, "noComplete");
    int arrival = gs_take_one_of(decoder, "arrive arrive_drop");
    operation->mode = arrival != GS_PTX_NONE ? ARRIVE + arrival : gs_take_one_of(decoder, OPERATIONS);
    operation->second_mode = gs_take(decoder, arrival != GS_PTX_NONE ? "expect_tx" : "parity");
    operation->constant = arrival != GS_PTX_NONE && (sources == 1 || operation->second_mode);
    if (operation->mode == PENDING_COUNT)
        return gs_use_handler(decoder, pending_count, 1);
    if (operation->mode == INVALIDATE || (gs_opcode_is(decoder, "cp") && !gs_take(decoder, "noinc")))
        return gs_has_operands(decoder, 0, 1);
    operation->run = use_mbarrier;
    operation->uses_mbarrier = operation->unobserved = true;
    operation->bytes = 8;
    operation->effort = GS_MOVED_ELEMENT_EFFORT;
    return operation->mode != GS_PTX_NONE && sources >= 1 && sources <= 3 && results <= 1;
}
