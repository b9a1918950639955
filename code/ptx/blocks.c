// The basic blocks of a function, and the edges between them.
#include "code/ptx/graph.h"

static bool can_fall_through(const gs_ptx_instruction *instruction) {
    return instruction->guard != GS_PTX_NONE ||
           !(gs_ptx_is(instruction, "bra") || gs_ptx_is(instruction, "brx") ||
             gs_ptx_is(instruction, "ret") || gs_ptx_is(instruction, "exit") ||
             gs_ptx_is(instruction, "trap"));
}

// As instructions, for now. Returns the last of them.
static int resolve_targets(gs_ptx_reader *reader, const gs_label_use *use) {
    gs_ptx_instruction *branch = &reader->module->instructions.items[use->instruction];
    const gs_label *label = gs_find_label(reader, use);
    if (label && gs_ptx_is(branch, "brx") != (label->use_count > 0))
        gs_reject_ptx(&reader->tokens, use->name.place, "bra takes a label, and brx a .branchtargets list");
    if (!label || !gs_spend_effort(reader, 64 * (int64_t)label->use_count))
        return 0;
    branch->target_count = GS_MAX(label->use_count, 1);
    int *targets = gs_arena_allocate(&reader->module->arena, branch->target_count, sizeof *targets), last = 0;
    for (int i = 0; i < branch->target_count; i++) {
        const gs_label *target =
            label->use_count ? gs_find_label(reader, &reader->label_uses.items[label->first_use + i]) : label;
        targets[i] = target ? target->instruction : 0;
        last = GS_MAX(last, targets[i]);
    }
    branch->targets = targets;
    return last;
}

static void split(gs_ptx_reader *reader, gs_ptx_function *function) {
    gs_ptx_module *module = reader->module;
    int first = reader->first_instruction, count = (int)module->instructions.count - first;
    const gs_ptx_instruction *instructions = &module->instructions.items[first];
    int *block_of = GS_NEW(int, count); // at first, whether one begins there
    for (int i = 0; i < count; i++)
        for (int k = 0; k < instructions[i].target_count; k++)
            block_of[instructions[i].targets[k] - first] = true;
    function->first_block = (int)module->blocks.count;
    for (int i = 0; i < count; i++) {
        if (!i || block_of[i] || gs_ends_basic_block(&instructions[i - 1]))
            GS_PUSH(module->blocks, (gs_ptx_basic_block){.first = first + i,
                                                         .loop = GS_PTX_NONE,
                                                         .function = reader->function,
                                                         .order = GS_PTX_NONE});
        block_of[i] = (int)module->blocks.count - 1;
        module->blocks.items[block_of[i]].count++;
    }
    function->block_count = (int)module->blocks.count - function->first_block;
    for (int block = function->first_block; block < (int)module->blocks.count; block++) {
        const gs_ptx_instruction *last = gs_ptx_last_of(module, block);
        int *targets = (int *)last->targets, *successors = module->blocks.items[block].successors;
        for (int k = 0; k < last->target_count; k++)
            targets[k] = block_of[targets[k] - first];
        successors[0] = last->target_count ? targets[0] : GS_PTX_NONE;
        successors[1] = can_fall_through(last) ? block + 1 : GS_PTX_NONE;
    }
    gs_free(block_of);
}

static void add_edge(gs_graph *graph, int from, int to) {
    GS_PUSH(graph->successors[from], to);
    GS_PUSH(graph->predecessors[to], from);
}

static gs_graph graph_of(const gs_ptx_module *module, const gs_ptx_function *function) {
    int end = function->block_count;
    gs_graph graph = {end + 1, GS_NEW(gs_indices, end + 1), GS_NEW(gs_indices, end + 1)};
    for (int node = 0; node < end; node++) {
        const gs_ptx_instruction *last = gs_ptx_last_of(module, function->first_block + node);
        for (int k = 0; k < last->target_count; k++)
            add_edge(&graph, node, last->targets[k] - function->first_block);
        if (gs_ptx_is(last, "ret") || gs_ptx_is(last, "exit") || gs_ptx_is(last, "trap"))
            add_edge(&graph, node, end);
        if (can_fall_through(last))
            add_edge(&graph, node, node + 1);
    }
    return graph;
}

void gs_find_basic_blocks(gs_ptx_reader *reader) {
    gs_ptx_module *module = reader->module;
    gs_ptx_function *function = &module->functions.items[reader->function];
    int end = (int)module->instructions.count, last_target = reader->first_instruction;
    for (size_t i = 0; i < reader->label_uses.count; i++) {
        if (reader->label_uses.items[i].instruction == GS_PTX_NONE)
            continue;
        int target = resolve_targets(reader, &reader->label_uses.items[i]);
        last_target = GS_MAX(last_target, target);
    }
    if (last_target == end || can_fall_through(&module->instructions.items[end - 1]))
        gs_add_return(reader);
    if (reader->tokens.failed)
        return;
    split(reader, function);
    gs_graph graph = graph_of(module, function);
    gs_find_loops(reader, &graph);
    for (int node = 0; node < graph.count; node++) {
        gs_free(graph.successors[node].items);
        gs_free(graph.predecessors[node].items);
    }
    gs_free(graph.successors);
    gs_free(graph.predecessors);
}
