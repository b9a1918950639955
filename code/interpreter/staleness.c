// When trips are skipped, only the registers with fixed steps are brought forward. This finds what the rest,
// and the stores that were left out, can go on to decide.
#include "code/interpreter/program.h"

typedef struct judgement {
    gs_program *program;
    int index;
    gs_program_loop *loop;
    // By node: what follows from stale state, what follows from the counters, and what leads to a branch on
    // both.
    bool *stale, *counted, *mixed;
} judgement;

static void mark_registers(const judgement *j) {
    for (int i = 2 * j->loop->test_count; i < j->loop->watched_count; i++)
        (j->loop->watched[i].change == GS_PTX_FIXED_STEP ? j->counted : j->stale)[j->loop->watched[i].node] =
            true;
}

static void mark_stores(const judgement *j) {
    const gs_ptx_module *module = j->program->module;
    for (int b = 0; b < (int)module->blocks.count; b++) {
        const gs_ptx_basic_block *block = &module->blocks.items[b];
        for (int i = block->first;
             gs_may_be_within(j->program->module, j->index, b) && i < block->first + block->count; i++) {
            const gs_ptx_instruction *instruction = &module->instructions.items[i];
            const gs_operation *operation = j->program->decoded[i];
            j->stale[j->program->flow.first_instruction + i] =
                operation && operation->deciding && instruction->space != GS_PTX_PARAMETER &&
                (instruction->access > GS_PTX_LOAD || operation->uses_mbarrier);
        }
    }
}

// State that only feeds on itself, as a random number generator's does, goes on as it would have. But it is
// wrong after the loop, and out of step with the counters.
static void judge_instruction(const judgement *j, int block, int instruction) {
    gs_operation *operation = j->program->emitted[instruction];
    if (!operation || !gs_is_steered_by(j->program, instruction, j->stale))
        return;
    j->loop->inexact = operation->may_stray = true;
    if (operation->transfer == GS_GO_ON)
        return;
    bool within = gs_may_be_within(j->program->module, j->index, block),
         mixed = within && gs_is_steered_by(j->program, instruction, j->counted);
    j->loop->misleads = true;
    j->loop->reluctant |= !within || mixed;
    if (mixed)
        gs_mark_steering(j->program, instruction, j->mixed);
}

int64_t gs_judge_loop(gs_program *program, int index) {
    const gs_ptx_module *module = program->module;
    const gs_ptx_loop *source = &module->loops.items[index];
    gs_program_loop *loop = &program->loops[index];
    if (loop->judged)
        return 0;
    const gs_flow *flow = &program->flow;
    size_t count = flow->node_count;
    bool *marks = GS_NEW(bool, 3 * count);
    judgement j = {program, index, loop, marks, marks + count, marks + 2 * count};
    mark_registers(&j);
    if (loop->effects & GS_STORES)
        mark_stores(&j);
    int64_t steps = gs_spread_marks(flow, GS_FORWARD, program->deciding, j.stale) +
                    gs_spread_marks(flow, GS_FORWARD, program->deciding, j.counted);
    loop->judged = true;
    loop->inexact = loop->misleads = source->ends_by_data;
    loop->reluctant = source->ends_by_data || loop->effects & GS_STORES;
    for (int b = 0; b < (int)module->blocks.count; b++)
        for (int i = 0; i < module->blocks.items[b].count; i++)
            judge_instruction(&j, b, module->blocks.items[b].first + i);
    steps += gs_spread_marks(flow, GS_BACKWARD, j.stale, j.mixed);
    for (int i = 2 * loop->test_count; i < loop->watched_count; i++)
        loop->watched[i].keeps_up = j.mixed[loop->watched[i].node] && !(loop->effects & GS_DRAWS);
    gs_free(marks);
    return steps;
}
