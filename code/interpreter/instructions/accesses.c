// Loads, stores and asynchronous copies. A copy is done at once, so there is never one to wait for.
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/machine.h"

#define ADDRESS_SOURCE 1U

static void load(gs_step *step) {
    const gs_operation *operation = step->operation;
    gs_request request;
    gs_request_own_addresses(step, &request);
    if (!operation->computed)
        return;
    int bytes = request.bytes / operation->mode;
    for (int i = 0; i < operation->mode; i++)
        GS_EACH_OF (lane, step->lanes) {
            uint64_t bits = gs_load_bytes(step, lane, request.space,
                                          request.addresses[lane] + (uint64_t)i * bytes, bytes);
            step->out[i][lane] = gs_extend(bits, operation->sign) & operation->mask;
        }
}

static void store(gs_step *step) {
    const gs_operation *operation = step->operation;
    gs_request request;
    gs_request_own_addresses(step, &request);
    if (!operation->computed)
        return;
    int bytes = request.bytes / operation->mode;
    GS_EACH_OF (lane, request.lanes)
        for (int i = 0; i < operation->mode; i++)
            gs_store_bytes(step, lane, request.space, request.addresses[lane] + (uint64_t)i * bytes, bytes,
                           step->in[1 + i][lane]);
}

// `mode` is the number of elements.
bool gs_decode_load_or_store(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    const gs_ptx_instruction *instruction = decoder->instruction;
    bool loads = instruction->access == GS_PTX_LOAD;
    gs_take_memory_parts(decoder);
    int count = operation->mode = 1 << (gs_take_one_of(decoder, "v2 v4 v8") + 1);
    int policies = gs_ptx_has(instruction, "L2::cache_hint");
    operation->run = loads ? load : store;
    operation->mask = gs_result_register_mask(decoder);
    operation->kept = instruction->space != GS_PTX_PARAMETER;
    operation->steering = ADDRESS_SOURCE;
    operation->effort = GS_REQUEST_EFFORT;
    operation->moved_elements = count;
    operation->unobserved = !operation->kept;
    if (decoder->type_count != 1 || operation->type.bits < 8)
        return false;
    return loads ? gs_has_operands(decoder, count, 1 + policies)
                 : gs_has_operands(decoder, 0, 1 + count + policies) && instruction->space != GS_PTX_CONSTANT;
}

// The fourth source, if there is one, says how much of the source is read. The rest becomes zeros.
enum {
    READ_ALL,
    READ_SIZE,
    READ_UNLESS
};

static int bytes_read(const gs_step *step, int lane, int bytes) {
    if (step->operation->mode == READ_ALL)
        return bytes;
    uint64_t given = step->in[3][lane];
    return step->operation->mode == READ_SIZE ? (int)GS_MIN(given, (uint64_t)bytes) : given ? 0 : bytes;
}

static void copy_to_shared(gs_step *step) {
    const gs_ptx_instruction *instruction = gs_instruction_of(step);
    int bytes = instruction->bytes;
    uint8_t lengths[GS_LANES];
    gs_request from = {.space = GS_PTX_GLOBAL, .bytes = bytes, .lengths = lengths}, to;
    for (int lane = 0; lane < GS_LANES; lane++) {
        lengths[lane] = (uint8_t)bytes_read(step, lane, bytes);
        from.lanes |= lengths[lane] ? step->lanes & UINT32_C(1) << lane : 0;
        from.addresses[lane] = step->in[1][lane] + (uint64_t)instruction->second_offset;
    }
    gs_make_request(step, &from);
    gs_request_own_addresses(step, &to);
    if (!step->operation->computed)
        return;
    GS_EACH_OF (lane, to.lanes)
        for (int at = 0; at < bytes; at += 4) {
            int length = GS_MAX(0, GS_MIN(lengths[lane] - at, 4));
            uint64_t word =
                length ? gs_load_bytes(step, lane, GS_PTX_GLOBAL, from.addresses[lane] + at, length) : 0;
            gs_store_bytes(step, lane, GS_PTX_SHARED, to.addresses[lane] + at, 4, word);
        }
}

bool gs_decode_copy(gs_decoder *decoder) {
    gs_operation *operation = decoder->operation;
    const gs_ptx_instruction *instruction = decoder->instruction;
    if (!gs_take(decoder, "async"))
        return false;
    if (gs_take(decoder, "commit_group wait_group wait_all"))
        return !instruction->destination_count;
    if (gs_take(decoder, "mbarrier"))
        return gs_decode_mbarrier(decoder);
    gs_take_memory_parts(decoder);
    int policies = gs_ptx_has(instruction, "L2::cache_hint"), bytes = instruction->bytes;
    operation->run = copy_to_shared;
    operation->kept = true;
    operation->steering = UINT32_MAX;
    operation->effort = 3 * GS_REQUEST_EFFORT;
    operation->moved_elements = bytes / 2;
    if (instruction->access != GS_PTX_ASYNC_COPY || (bytes != 4 && bytes != 8 && bytes != 16))
        return false;
    operation->space = GS_PTX_SHARED;
    if (!gs_has_operands(decoder, 0, 4 + policies))
        return gs_has_operands(decoder, 0, 3 + policies);
    const gs_ptx_operand *fourth = &instruction->sources[3];
    bool is_predicate =
        fourth->kind == GS_PTX_REGISTER && decoder->module->register_bits.items[fourth->index] == 1;
    operation->mode = is_predicate ? READ_UNLESS : READ_SIZE;
    return true;
}
