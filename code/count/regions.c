// The branches that ptxas turns into predicates, and the loops that it unrolls once more.
#include "code/count/machine_code.h"

// In machine instructions, as seen in the output of ptxas 13 for bodies of growing size.
enum {
    MOST_PREDICATED = 7,
    MOST_PREDICATED_WITH_LOADS = 18,
    MOST_UNROLLED = 50,
    RECONVERGENCE = 2 // BSSY and BSYNC
};

typedef struct extent {
    float size;
    bool loads, branches;
} extent;

static int last_of(const gs_ptx_basic_block *block) {
    return block->first + block->count - 1;
}

static bool ends_with(const gs_machine_code *code, const gs_ptx_basic_block *block, const char *start) {
    return block->count && gs_mnemonic_begins(&code->module->instructions.items[last_of(block)], start);
}

static bool ends_with_branch(const gs_machine_code *code, const gs_ptx_basic_block *block, bool conditional) {
    return ends_with(code, block, "bra") &&
           (code->module->instructions.items[last_of(block)].guard != GS_PTX_NONE) == conditional;
}

static bool falls_through(const gs_machine_code *code, const gs_ptx_basic_block *block) {
    return !block->count || !GS_BEGINS_ANY(&code->module->instructions.items[last_of(block)], "bra", "brx",
                                           "call", "ret", "exit", "bar", "trap");
}

static extent extent_of(const gs_machine_code *code, const gs_ptx_basic_block *block) {
    extent sum = {0};
    for (int i = block->first; i <= last_of(block); i++) {
        const gs_ptx_instruction *instruction = &code->module->instructions.items[i];
        sum.size += gs_mix_size(&code->instructions[i].sequence.mix);
        sum.loads |= instruction->access == GS_PTX_LOAD && gs_reaches_l2(instruction);
        sum.branches |= code->instructions[i].sequence.branches;
    }
    return sum;
}

static bool can_predicate(const gs_machine_code *code, const int *predecessors, int block) {
    extent body = extent_of(code, &code->module->blocks.items[block]);
    return predecessors[block] == 1 && !body.branches &&
           body.size <= (body.loads ? MOST_PREDICATED_WITH_LOADS : MOST_PREDICATED);
}

// The last basic block that joins the region which so far ends at `last`.
static int extend(const gs_machine_code *code, const int *predecessors, int last) {
    const gs_ptx_basic_block *block = &code->module->blocks.items[last];
    const gs_ptx_function *function = &code->module->functions.items[block->function];
    int left = function->first_block + function->block_count - 1 - last;
    if (left >= 1 && falls_through(code, block) && predecessors[last + 1] == 1)
        return last + 1;
    if (left < 2 || !ends_with_branch(code, block, true) || block->successors[0] != last + 2 ||
        !can_predicate(code, predecessors, last + 1))
        return last;
    if (falls_through(code, block + 1))
        return predecessors[last + 2] == 2 ? last + 2 : last;
    bool has_else = left >= 3 && ends_with_branch(code, block + 1, false) &&
                    block[1].successors[0] == last + 3 && can_predicate(code, predecessors, last + 2) &&
                    falls_through(code, block + 2) && predecessors[last + 3] == 2;
    return has_else ? last + 3 : last;
}

// Marks the additions of a constant to a register itself, and returns whether the exit compares one.
static bool mark_trip_counting(gs_machine_code *code, const gs_ptx_basic_block *block) {
    const gs_ptx_instruction *instructions = code->module->instructions.items;
    int comparison = code->facts[instructions[last_of(block)].guard].definition;
    if (comparison < block->first || !instructions[comparison].source_count ||
        !gs_mnemonic_begins(&instructions[comparison], "setp."))
        return false;
    bool compared = false;
    for (int i = block->first; i < last_of(block); i++) {
        const gs_ptx_instruction *step = &instructions[i];
        if (!gs_mnemonic_begins(step, "add.s") || step->source_count != 2 || step->result_count != 1 ||
            step->sources[0].kind != GS_PTX_REGISTER || step->sources[0].index != step->results[0] ||
            step->sources[1].kind != GS_PTX_IMMEDIATE)
            continue;
        code->instructions[i].counts_trips = true;
        const gs_ptx_operand *counter = instructions[comparison].sources;
        compared |= counter->kind == GS_PTX_REGISTER && counter->index == step->results[0];
    }
    code->instructions[comparison].counts_trips = code->instructions[last_of(block)].counts_trips = true;
    return compared;
}

static bool is_unrolled(gs_machine_code *code, int index) {
    const gs_ptx_basic_block *block = &code->module->blocks.items[index];
    if (block->loop == GS_PTX_NONE || block->successors[0] != index || !ends_with_branch(code, block, true) ||
        code->module->loops.items[block->loop].no_unroll)
        return false;
    extent body = extent_of(code, block);
    return !body.branches && body.size <= MOST_UNROLLED && mark_trip_counting(code, block);
}

// Lanes that may part at a branch are brought together again by two more instructions, unless they leave.
static void charge_branch(gs_machine_code *code, int index) {
    const gs_ptx_basic_block *block = &code->module->blocks.items[index];
    if (!ends_with_branch(code, block, true))
        return;
    if (block->successors[0] <= index) {
        code->instructions[last_of(block)]
            .sequence.mix.of[GS_MACHINE_OTHER]++; // a taken branch costs a slot more
        return;
    }
    const gs_ptx_basic_block *target = &code->module->blocks.items[block->successors[0]];
    int guard = code->module->instructions.items[last_of(block)].guard;
    if ((code->facts[guard].origins & GS_ORIGIN_THREAD) &&
        !(target->count == 1 && ends_with(code, target, "ret")))
        code->instructions[last_of(block)].sequence.mix.of[GS_MACHINE_OTHER] += RECONVERGENCE;
}

void gs_form_regions(gs_machine_code *code) {
    const gs_ptx_basic_block *blocks = code->module->blocks.items;
    int count = (int)code->module->blocks.count;
    int *predecessors = gs_arena_allocate(&code->arena, count + 1, sizeof(int));
    for (int block = 0; block < count; block++)
        for (int i = 0; i < 2; i++)
            if (blocks[block].successors[i] != GS_PTX_NONE)
                predecessors[blocks[block].successors[i]]++;
    for (int first = 0, last = 0; first < count; first = ++last) {
        for (int next; (next = extend(code, predecessors, last)) != last;)
            last = next;
        for (int block = first; block <= last; block++) {
            code->region_of_block[block] = (int)code->regions.count;
            if (block < last && ends_with(code, &blocks[block], "bra"))
                code->instructions[last_of(&blocks[block])].sequence = (gs_machine_sequence){0};
        }
        charge_branch(code, last);
        GS_PUSH(code->regions, (gs_region){.last_block = last,
                                           .first = blocks[first].first,
                                           .count = last_of(&blocks[last]) + 1 - blocks[first].first,
                                           .unrolled = first == last && is_unrolled(code, first)});
    }
}
