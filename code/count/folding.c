// What ptxas saves by making one machine instruction of several in the PTX.
#include "code/count/machine_code.h"

enum {
    WIDEST_ACCESS = 16,
    // In instructions.
    MERGE_REACH = 512,
    SHARING_REACH = 32,
};

static const gs_ptx_instruction *at(const gs_machine_code *code, int index) {
    return &code->module->instructions.items[index];
}

static void replace(gs_machine_code *code, int index, gs_machine_pipe pipe, float count) {
    code->instructions[index].sequence = (gs_machine_sequence){0};
    code->instructions[index].sequence.mix.of[pipe] = count;
}

static bool is_empty(const gs_machine_code *code, int index) {
    return gs_mix_size(&code->instructions[index].sequence.mix) == 0;
}

// The one instruction that writes the operand, or null.
static const gs_ptx_instruction *definition_of(const gs_machine_code *code, const gs_ptx_operand *operand) {
    int index = operand->kind == GS_PTX_REGISTER ? code->facts[operand->index].definition : GS_PTX_NONE;
    return index >= 0 ? at(code, index) : NULL;
}

static bool is_constant(const gs_machine_code *code, const gs_ptx_operand *operand) {
    const gs_ptx_instruction *definition = definition_of(code, operand);
    if (definition && gs_mnemonic_begins(definition, "mov.") && definition->source_count == 1)
        operand = definition->sources;
    return operand->kind == GS_PTX_IMMEDIATE || operand->kind == GS_PTX_SYMBOL;
}

static void fold_move(gs_machine_code *code, int index) {
    const gs_ptx_instruction *move = at(code, index);
    bool halves = gs_mnemonic_begins(move, "mov.b32");
    if (move->source_count != 1 || move->result_count != 1)
        replace(code, index, GS_MACHINE_ALU, halves && move->source_count > 1 ? 0.5F : 0);
    else if (move->sources[0].kind == GS_PTX_SPECIAL)
        replace(code, index, GS_MACHINE_OTHER, 1);
    else if (move->sources[0].kind == GS_PTX_REGISTER || code->facts[move->results[0]].definition >= 0)
        replace(code, index, GS_MACHINE_OTHER, 0);
    else
        replace(code, index, GS_MACHINE_EITHER, 0.5F); // one instruction clears two registers
}

// Whether the machine instruction of its only user can do its work too. Each takes in one other at most.
static bool joins_user(const gs_machine_code *code, const gs_ptx_instruction *instruction, bool *has_joined) {
    const gs_register_facts *result = &code->facts[instruction->results[0]];
    if (result->uses != 1 || result->definition < 0 || has_joined[result->definition] ||
        has_joined[result->last_user])
        return false;
    const gs_ptx_instruction *user = at(code, result->last_user);
    bool joins = false;
    if (GS_BEGINS_ANY(instruction, "mul.f32", "mul.f64", "mul.ftz.f32", "mul.f16", "mul.bf16"))
        joins = GS_BEGINS_ANY(user, "add.f", "sub.f", "add.bf16", "sub.bf16");
    else if (GS_BEGINS_ANY(instruction, "add.s32", "sub.s32", "mul.lo.s32", "shl.b32", "shr.u32", "neg.s32"))
        joins = GS_BEGINS_ANY(user, "add.s32", "sub.s32");
    else if (GS_BEGINS_ANY(instruction, "and.b32", "or.b32", "xor.b32", "not.b32"))
        joins = GS_BEGINS_ANY(user, "and.b32", "or.b32", "xor.b32", "not.b32", "setp.ne.s32", "setp.eq.s32");
    else if (GS_BEGINS_ANY(instruction, "cvt.s64.s32"))
        joins = GS_BEGINS_ANY(user, "add.s64");
    has_joined[result->last_user] = joins;
    return joins;
}

static void fold_arithmetic(gs_machine_code *code, int index, bool *has_joined) {
    const gs_ptx_instruction *instruction = at(code, index);
    const gs_register_facts *result = &code->facts[instruction->results[0]];
    const gs_ptx_operand *sources = instruction->sources;
    bool pair = instruction->source_count == 2, only_added = result->added == result->uses;
    bool by_constant = pair && is_constant(code, &sources[1]);
    if (GS_BEGINS_ANY(instruction, "neg.f", "abs.f", "neg.ftz", "abs.ftz", "cvt.sat.f32.f32", "not.pred",
                      "and.pred", "or.pred", "mov.pred") ||
        (only_added && (GS_BEGINS_ANY(instruction, "mul.wide") ||
                        (by_constant && GS_BEGINS_ANY(instruction, "shl.b64", "shl.b32")))) ||
        (pair && GS_BEGINS_ANY(instruction, "add.s") && result->addressed == result->uses &&
         (by_constant || is_constant(code, &sources[0]))) ||
        joins_user(code, instruction, has_joined))
        replace(code, index, GS_MACHINE_OTHER, 0);
}

// The addition that a scaled index went into is the one that pays.
static void charge_scaled_addition(gs_machine_code *code, int index) {
    const gs_ptx_instruction *addition = at(code, index);
    for (int i = 0; i < addition->source_count; i++) {
        const gs_ptx_instruction *scaling = definition_of(code, &addition->sources[i]);
        if (!scaling || !is_empty(code, (int)(scaling - at(code, 0))))
            continue;
        if (GS_BEGINS_ANY(scaling, "mul.wide"))
            code->instructions[index].sequence = gs_machine_sequence_of(code->device, scaling);
        else if (GS_BEGINS_ANY(scaling, "mul.lo"))
            replace(code, index, GS_MACHINE_IMAD, 1);
        else if (GS_BEGINS_ANY(scaling, "shl.b32"))
            replace(code, index, GS_MACHINE_EITHER, 1);
    }
}

static bool same_base(const gs_ptx_instruction *a, const gs_ptx_instruction *b) {
    const gs_ptx_operand *x = a->sources, *y = b->sources;
    return x->kind == y->kind && (x->kind == GS_PTX_REGISTER ? x->index == y->index : x->value == y->value);
}

static bool can_merge(const gs_machine_code *code, int index) {
    const gs_ptx_instruction *access = at(code, index);
    return GS_BEGINS_ANY(access, "ld.shared.", "st.shared.") && access->guard == GS_PTX_NONE &&
           access->bytes >= 4 && code->instructions[index].leader == index;
}

// The later accesses within the same `width` aligned bytes, up to whatever they cannot be moved across.
static int find_neighbours(const gs_machine_code *code, int first, int end, int width, int *neighbours) {
    const gs_ptx_instruction *leader = at(code, first);
    int count = 0, base = leader->sources[0].kind == GS_PTX_REGISTER ? leader->sources[0].index : GS_PTX_NONE;
    for (int i = first + 1; i < GS_MIN(end, first + MERGE_REACH) && count < WIDEST_ACCESS / 4 - 1; i++) {
        const gs_ptx_instruction *other = at(code, i);
        if ((other->result_count && other->results[0] == base) ||
            (other->access && other->access != leader->access &&
             (other->space == GS_PTX_SHARED || other->space == GS_PTX_GENERIC)))
            break;
        if (other->access == leader->access && other->offset != leader->offset &&
            (other->offset & -width) == (leader->offset & -width) && can_merge(code, i) &&
            same_base(leader, other))
            neighbours[count++] = i;
    }
    return count;
}

static void merge_accesses(gs_machine_code *code, int first, int end) {
    const gs_ptx_instruction *leader = at(code, first);
    int alignment = 1 << gs_zero_bits_of(code->facts, leader->sources);
    for (int width = GS_MIN(alignment, WIDEST_ACCESS); width > leader->bytes; width /= 2) {
        int neighbours[WIDEST_ACCESS / 4], count = find_neighbours(code, first, end, width, neighbours);
        int bytes = leader->bytes;
        for (int i = 0; i < count; i++)
            bytes += at(code, neighbours[i])->bytes;
        // A load may fetch a word that nothing needs.
        if (leader->access == GS_PTX_LOAD ? 2 * bytes <= width : bytes != width)
            continue;
        code->instructions[first].bytes = width;
        for (int i = 0; i < count; i++) {
            code->instructions[neighbours[i]].leader = first;
            replace(code, neighbours[i], GS_MACHINE_OTHER, 0);
        }
        return;
    }
}

static void fold_access(gs_machine_code *code, int index, int end) {
    const gs_ptx_instruction *access = at(code, index);
    // A constant at a fixed address is an operand, or one half of a uniform load.
    if (access->space == GS_PTX_CONSTANT && is_constant(code, access->sources))
        replace(code, index, GS_MACHINE_OTHER, 0.5F);
    // A call's arguments and results are in registers, and about half of them in the right ones.
    else if (access->space == GS_PTX_PARAMETER &&
             (access->access == GS_PTX_STORE ||
              !strstr(access->sources->name ? access->sources->name : "", "_param_")))
        replace(code, index, GS_MACHINE_EITHER, 0.5F);
    else if (can_merge(code, index))
        merge_accesses(code, index, end);
}

// Only the upper half of a double fits an instruction, so most constants of the math library are moved first.
// Three operands from registers cannot always be read in one cycle, since those have two banks.
static void charge_operands(gs_machine_code *code, int index) {
    const gs_ptx_instruction *instruction = at(code, index);
    float *counts = code->instructions[index].sequence.mix.of;
    int registers = 0;
    for (int i = 0; i < instruction->source_count; i++) {
        const gs_ptx_operand *source = &instruction->sources[i];
        const gs_ptx_instruction *definition = definition_of(code, source);
        if (definition && is_constant(code, source))
            source = definition->sources;
        if (counts[GS_MACHINE_FP64] > 0 && source->kind == GS_PTX_IMMEDIATE && (uint32_t)source->value)
            counts[GS_MACHINE_OTHER] += 2;
        registers += source->kind == GS_PTX_REGISTER && (i == 0 || source->index != source[-1].index);
    }
    if (registers == 3 && counts[GS_MACHINE_FP32] > 0)
        counts[GS_MACHINE_REPLAY] += (float)code->device->code.operand_conflict_cycles;
}

static bool divides(const gs_ptx_instruction *instruction) {
    return instruction->source_count == 2 &&
           GS_BEGINS_ANY(instruction, "div.u32", "div.s32", "rem.u32", "rem.s32") &&
           instruction->sources[1].kind == GS_PTX_REGISTER;
}

// An integer division begins with the divisor's reciprocal, which one just before it may have.
static void share_reciprocal(gs_machine_code *code, int index) {
    const gs_ptx_operand *divisor = &at(code, index)->sources[1];
    float *counts = code->instructions[index].sequence.mix.of;
    for (int i = index - 1; definition_of(code, divisor) && i >= GS_MAX(index - SHARING_REACH, 0); i--)
        if (divides(at(code, i)) && at(code, i)->sources[1].index == divisor->index) {
            counts[GS_MACHINE_SFU] = 0;
            counts[GS_MACHINE_IMAD] -= 1;
            counts[GS_MACHINE_EITHER] -= 3;
            return;
        }
}

void gs_fold_instructions(gs_machine_code *code) {
    const gs_ptx_module *module = code->module;
    bool *has_joined = gs_arena_allocate(&code->arena, module->instructions.count + 1, sizeof(bool));
    for (size_t block = 0; block < module->blocks.count; block++) {
        int first = module->blocks.items[block].first, end = first + module->blocks.items[block].count;
        for (int i = first; i < end; i++) {
            const gs_ptx_instruction *instruction = at(code, i);
            if (instruction->access && instruction->source_count)
                fold_access(code, i, end);
            else if (gs_mnemonic_begins(instruction, "mov.") && !gs_mnemonic_begins(instruction, "mov.pred"))
                fold_move(code, i);
            else if (instruction->result_count == 1)
                fold_arithmetic(code, i, has_joined);
            if (gs_mnemonic_begins(instruction, "add.s"))
                charge_scaled_addition(code, i);
            else
                charge_operands(code, i);
            if (divides(instruction))
                share_reciprocal(code, i);
        }
    }
}
