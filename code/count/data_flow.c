#include "code/count/data_flow.h"

#include <string.h>

enum {
    MOST_ZERO_BITS = 8,
    MOST_ROUNDS = 12 // each carries facts once round the loops
};

bool gs_mnemonic_begins(const gs_ptx_instruction *instruction, const char *start) {
    return !strncmp(instruction->mnemonic, start, strlen(start));
}

bool gs_mnemonic_begins_any(const gs_ptx_instruction *instruction, const char *const *starts) {
    while (*starts && !gs_mnemonic_begins(instruction, *starts))
        starts++;
    return *starts;
}

int gs_origins_of(const gs_register_facts *facts, const gs_ptx_operand *operand) {
    if (operand->kind == GS_PTX_REGISTER)
        return facts[operand->index].origins;
    if (operand->kind != GS_PTX_SPECIAL || !strncmp(operand->name, "%n", 2))
        return 0;
    if (strncmp(operand->name, "%ctaid", strlen("%ctaid")) != 0)
        return GS_ORIGIN_THREAD;
    return strcmp(operand->name, "%ctaid.x") ? GS_ORIGIN_BLOCK_YZ : GS_ORIGIN_BLOCK_X;
}

int gs_zero_bits_of(const gs_register_facts *facts, const gs_ptx_operand *operand) {
    return operand->kind == GS_PTX_REGISTER  ? facts[operand->index].zero_bits
           : operand->kind == GS_PTX_SPECIAL ? 0
                                             : __builtin_ctzll(operand->value | 1U << MOST_ZERO_BITS);
}

static int zero_bits_of_result(const gs_register_facts *facts, const gs_ptx_instruction *instruction) {
    int bits[3] = {0};
    for (int i = 0; i < GS_MIN(instruction->source_count, 3); i++)
        bits[i] = gs_zero_bits_of(facts, &instruction->sources[i]);
    if (instruction->result_count != 1 || instruction->access || strstr(instruction->mnemonic, ".f"))
        return 0;
    if (gs_mnemonic_begins(instruction, "mov.") || gs_mnemonic_begins(instruction, "cvt"))
        return bits[0];
    if (gs_mnemonic_begins(instruction, "shl.") && instruction->source_count == 2)
        return bits[0] + (instruction->sources[1].kind == GS_PTX_IMMEDIATE
                              ? (int)GS_MIN(instruction->sources[1].value, MOST_ZERO_BITS)
                              : 0);
    if (gs_mnemonic_begins(instruction, "mul.lo") || gs_mnemonic_begins(instruction, "mul.wide"))
        return bits[0] + bits[1];
    if (gs_mnemonic_begins(instruction, "mad.lo") || gs_mnemonic_begins(instruction, "mad.wide"))
        return GS_MIN(bits[0] + bits[1], bits[2]);
    if (gs_mnemonic_begins(instruction, "and."))
        return GS_MAX(bits[0], bits[1]);
    if (GS_BEGINS_ANY(instruction, "add.", "sub.", "or.", "xor.", "selp."))
        return GS_MIN(bits[0], bits[1]);
    return 0;
}

static int origins_of_result(const gs_register_facts *facts, const gs_ptx_instruction *instruction) {
    int origins = instruction->access && instruction->space != GS_PTX_PARAMETER ? GS_ORIGIN_DATA : 0;
    for (int i = 0; i < instruction->source_count; i++)
        origins |= gs_origins_of(facts, &instruction->sources[i]);
    return origins;
}

static void count_uses(const gs_ptx_instruction *instruction, int index, gs_register_facts *facts) {
    bool adds = gs_mnemonic_begins(instruction, "add.s") || gs_mnemonic_begins(instruction, "add.u");
    for (int i = 0; i < instruction->source_count; i++) {
        if (instruction->sources[i].kind != GS_PTX_REGISTER)
            continue;
        gs_register_facts *used = &facts[instruction->sources[i].index];
        used->uses++;
        used->added += adds;
        used->addressed += instruction->access && i == 0;
        used->last_user = index;
    }
    if (instruction->guard != GS_PTX_NONE) {
        facts[instruction->guard].uses++;
        facts[instruction->guard].last_user = index;
    }
    for (int i = 0; i < instruction->result_count; i++) {
        int *definition = &facts[instruction->results[i]].definition;
        *definition = *definition == GS_PTX_NONE ? index : GS_SEVERAL_DEFINITIONS;
    }
}

static bool propagate(const gs_ptx_instruction *instruction, gs_register_facts *facts) {
    if (!instruction->result_count)
        return false;
    int origins = origins_of_result(facts, instruction), zero_bits = zero_bits_of_result(facts, instruction);
    bool changed = false;
    for (int i = 0; i < instruction->result_count; i++) {
        gs_register_facts *result = &facts[instruction->results[i]];
        changed |= (origins & ~result->origins) || zero_bits < result->zero_bits;
        result->origins |= (uint8_t)origins;
        result->zero_bits = (uint8_t)GS_MIN(result->zero_bits, zero_bits);
    }
    return changed;
}

gs_register_facts *gs_analyse_data_flow(const gs_ptx_module *module) {
    gs_register_facts *facts = GS_NEW(gs_register_facts, module->register_bits.count + 1);
    for (size_t i = 0; i < module->register_bits.count; i++)
        facts[i] = (gs_register_facts){.definition = GS_PTX_NONE, .zero_bits = MOST_ZERO_BITS};
    for (size_t i = 0; i < module->instructions.count; i++)
        count_uses(&module->instructions.items[i], (int)i, facts);
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (size_t i = 0; i < module->instructions.count; i++)
            changed |= propagate(&module->instructions.items[i], facts);
    }
    return facts;
}
