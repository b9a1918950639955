// Branches, calls and barriers, which the warp's scheduler carries out.
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/machine.h"

#define LONGEST_SLEEP_NS 1000000

static void do_nothing(gs_step *step) {
    (void)step;
}

static void sleep_briefly(gs_step *step) {
    uint64_t nanoseconds = (uint32_t)step->in[0][__builtin_ctz(step->lanes)];
    step->warp->clock += GS_CYCLES_PER_NANOSECOND * GS_MIN(nanoseconds, LONGEST_SLEEP_NS);
}

// `mode` is its kind, and `second_mode` whether its second source is a number of threads.
static bool decode_barrier(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    int sources = decoder->instruction->source_count;
    gs_take_all_of(decoder, "cta aligned");
    if (gs_take(decoder, "warp")) {
        operation->run = do_nothing;
        operation->synchronizes = true;
        return gs_take(decoder, "sync") && gs_has_operands(decoder, 0, 1);
    }
    operation->transfer = GS_BARRIER;
    // The block stands for its cluster.
    if (gs_take(decoder, "cluster")) {
        gs_take_memory_parts(decoder);
        int half = gs_take_one_of(decoder, "arrive wait");
        operation->transfer = half == 1 ? GS_BARRIER : GS_GO_ON;
        return half != GS_PTX_NONE && gs_has_operands(decoder, 0, 0);
    }
    bool reduces = gs_take(decoder, "red");
    int kind = gs_take_one_of(decoder, reduces ? "popc and or" : "sync arrive");
    operation->mode = reduces ? GS_BARRIER_COUNT + kind : kind;
    operation->second_mode = sources - reduces == 2;
    operation->steering = operation->second_mode ? 3 : 1;
    operation->source_type = (gs_type){GS_UNSIGNED, 32, 1};
    return kind != GS_PTX_NONE && gs_has_operands(decoder, reduces, 1 + operation->second_mode + reduces);
}

static bool is_frame_parameter(const gs_decoder *decoder, int variable) {
    const gs_ptx_variable *variables = decoder->module->variables.items;
    return variable != GS_PTX_NONE && variables[variable].in_frame &&
           variables[variable].space == GS_PTX_PARAMETER;
}

static bool decode_call(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    const gs_ptx_instruction *call = decoder->instruction;
    bool indirect = call->callee == GS_PTX_NONE;
    operation->transfer = GS_CALL;
    operation->steering = indirect;
    for (int i = indirect; i < call->source_count; i++)
        if (call->sources[i].kind != GS_PTX_SYMBOL || !is_frame_parameter(decoder, call->sources[i].variable))
            return false;
    if (call->returned != GS_PTX_NONE && !is_frame_parameter(decoder, call->returned))
        return false;
    if (indirect)
        return true;
    const gs_ptx_function *callee = &decoder->module->functions.items[call->callee];
    if (!callee->block_count) // vprintf does nothing, and any other is refused
        operation->transfer = strcmp(callee->name, "__assertfail") == 0 ? GS_FAIL_ASSERTION : GS_GO_ON;
    return callee->block_count ? call->source_count == callee->parameter_count : true;
}

bool gs_decode_control(gs_decoder *decoder) {
    static const gs_transfer transfers[] = {GS_BRANCH, GS_BRANCH_BY_TABLE, GS_RETURN, GS_EXIT, GS_TRAP};
    gs_operation *operation = decoder->operation;
    operation->kept = true;
    operation->steering = 1;
    if (gs_opcode_is(decoder, "nanosleep")) {
        operation->run = sleep_briefly;
        return gs_has_operands(decoder, 0, 1);
    }
    if (gs_opcode_among(decoder, "bar barrier") != GS_PTX_NONE)
        return decode_barrier(decoder);
    gs_take(decoder, "uni");
    if (gs_opcode_is(decoder, "call"))
        return decode_call(decoder);
    operation->transfer = transfers[gs_opcode_among(decoder, "bra brx ret exit trap")];
    bool by_table = operation->transfer == GS_BRANCH_BY_TABLE;
    return (!by_table || gs_take(decoder, "idx")) && gs_has_operands(decoder, 0, by_table);
}
