// When trips are skipped, only the registers with fixed steps are brought forward. This finds what the rest,
// and the stores that were left out, can go on to decide.
#include "code/interpreter/program.h"

static void mark_stale_state(const gs_program *program, int index, bool *marks) {
    const gs_ptx_module *module = program->module;
    const gs_ptx_loop *loop = &module->loops.items[index];
    int function = module->blocks.items[loop->header].function;
    for (int i = 0; i < loop->carried_count; i++) {
        int node = program->flow.first_register + loop->carried[i].index;
        marks[node] = loop->carried[i].change != GS_PTX_FIXED_STEP && program->deciding[node];
    }
    for (int b = 0; program->loops[index].effects & GS_STORES && b < (int)module->blocks.count; b++) {
        const gs_ptx_basic_block *block = &module->blocks.items[b];
        if (block->function == function && !gs_ptx_loop_holds(module, index, b))
            continue;
        for (int i = block->first; i < block->first + block->count; i++) {
            const gs_ptx_instruction *instruction = &module->instructions.items[i];
            if (program->decoded[i] && program->decoded[i]->deciding &&
                instruction->space != GS_PTX_PARAMETER &&
                (instruction->access > GS_PTX_LOAD || program->decoded[i]->uses_mbarrier))
                marks[program->flow.first_instruction + i] = true;
        }
    }
}

static bool is_steered_by(const gs_program *program, int instruction, const bool *marks) {
    int nodes[GS_MOST_STEERING];
    for (int i = gs_steering_nodes(program, instruction, nodes); i--;)
        if (marks[nodes[i]])
            return true;
    return false;
}

int64_t gs_judge_loop(gs_program *program, int index) {
    const gs_ptx_module *module = program->module;
    const gs_ptx_loop *loop = &module->loops.items[index];
    gs_program_loop *judged = &program->loops[index];
    if (judged->judged)
        return 0;
    bool *marks = GS_NEW(bool, program->flow.node_count);
    mark_stale_state(program, index, marks);
    int64_t steps = gs_spread_marks(&program->flow, GS_FORWARD, program->deciding, marks);
    judged->judged = true;
    judged->inexact = judged->misleads = loop->ends_by_data;
    judged->reluctant = loop->ends_by_data || judged->effects & GS_STORES;
    int function = module->blocks.items[loop->header].function;
    for (int b = 0; b < (int)module->blocks.count; b++) {
        const gs_ptx_basic_block *block = &module->blocks.items[b];
        for (int i = block->first; i < block->first + block->count; i++) {
            if (!program->emitted[i] || !is_steered_by(program, i, marks))
                continue;
            judged->inexact = program->emitted[i]->may_stray = true;
            if (program->emitted[i]->transfer == GS_GO_ON)
                continue;
            judged->misleads = true;
            judged->reluctant |= block->function == function && !gs_ptx_loop_holds(module, index, b);
        }
    }
    gs_free(marks);
    return steps;
}
