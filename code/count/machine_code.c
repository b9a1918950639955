#include "code/count/machine_code.h"

#include "base/map.h"

static bool bypasses_l1(const gs_ptx_instruction *instruction) {
    static const char *const words[] = {"cg", "cv", "volatile", "relaxed", "acquire"};
    for (size_t i = 0; i < GS_COUNT_OF(words); i++)
        if (gs_ptx_has(instruction, words[i]))
            return true;
    return instruction->access == GS_PTX_ATOMIC;
}

// A module has few different mnemonics, so each is looked up once.
static void translate(gs_machine_code *code) {
    gs_map first_with[2] = {{0}}; // by whether the last operand is an immediate
    for (int i = 0; i < (int)code->module->instructions.count; i++) {
        const gs_ptx_instruction *instruction = &code->module->instructions.items[i];
        bool constant = gs_ends_with_immediate(instruction);
        int64_t *first =
            gs_map_slot(&first_with[constant], instruction->mnemonic, strlen(instruction->mnemonic));
        gs_machine_instruction *made = &code->instructions[i];
        if (*first == GS_ABSENT) {
            *first = i;
            made->sequence = gs_machine_sequence_of(code->device, instruction);
            made->bypasses_l1 = instruction->access && bypasses_l1(instruction);
        } else {
            *made = code->instructions[*first];
        }
        made->leader = i;
        made->bytes = instruction->bytes;
        int address = instruction->access == GS_PTX_ASYNC_COPY;
        made->origins = instruction->access && instruction->source_count > address
                            ? (uint8_t)gs_origins_of(code->facts, &instruction->sources[address])
                            : 0;
    }
    gs_map_release(&first_with[0]);
    gs_map_release(&first_with[1]);
}

// Loads that write the same register, as a prefetch before a loop and within it do, share a slot.
static void assign_slots(gs_machine_code *code) {
    for (size_t i = 0; i < code->module->register_bits.count; i++)
        code->slot_of_register[i] = GS_PTX_NONE;
    for (size_t i = 0; i < code->module->instructions.count; i++) {
        const gs_ptx_instruction *instruction = &code->module->instructions.items[i];
        if (!gs_reaches_l2(instruction) || !gs_returns_data(code, instruction))
            continue;
        int slot = code->slot_of_register[instruction->results[0]];
        if (slot == GS_PTX_NONE) {
            slot = code->slot_count;
            code->slot_count += GS_UNROLLED_TRIPS;
        }
        for (int result = 0; result < instruction->result_count; result++)
            code->slot_of_register[instruction->results[result]] = slot;
    }
}

void gs_make_machine_code(const gs_ptx_module *module, const gs_device *device, int registers,
                          gs_machine_code *code) {
    *code = (gs_machine_code){.module = module, .device = device, .registers = registers};
    code->facts = gs_analyse_data_flow(module);
    code->instructions =
        gs_arena_allocate(&code->arena, module->instructions.count + 1, sizeof *code->instructions);
    code->region_of_block = gs_arena_allocate(&code->arena, module->blocks.count + 1, sizeof(int));
    code->slot_of_register = gs_arena_allocate(&code->arena, module->register_bits.count + 1, sizeof(int));
    translate(code);
    gs_fold_instructions(code);
    gs_form_regions(code);
    assign_slots(code);
}

void gs_release_machine_code(gs_machine_code *code) {
    gs_free(code->facts);
    gs_free(code->regions.items);
    gs_arena_release(&code->arena);
}

void gs_prepare_region(gs_machine_code *code, int index) {
    gs_region *region = &code->regions.items[index];
    region->prepared = true;
    for (int i = region->first; i < region->first + region->count; i++) {
        const gs_machine_instruction *instruction = &code->instructions[i];
        gs_add_mix(&region->mix, &instruction->sequence.mix,
                   region->unrolled && instruction->counts_trips ? 1.0F / GS_UNROLLED_TRIPS : 1);
    }
    region->size = gs_mix_size(&region->mix);
    region->once = gs_schedule_region(code, region, 1);
    if (region->unrolled)
        region->several = gs_schedule_region(code, region, GS_UNROLLED_TRIPS);
}
