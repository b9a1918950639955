// Natural loops, and an order of the blocks that keeps each loop together.
#include <string.h>

#include "code/ptx/graph.h"

typedef struct search {
    gs_ptx_reader *reader;
    gs_ptx_module *module;
    gs_ptx_function *function;
    gs_ptx_basic_block *blocks; // the function's
    const gs_graph *graph;
    gs_dominators dominators;
    gs_indices *members; // of each loop, after those of no loop: its own blocks and its inner loops' headers
    gs_indices by_order;
} search;

static int header_node(const search *s, int loop) {
    return s->module->loops.items[loop].header - s->function->first_block;
}

static void add_predecessors(const search *s, int node, gs_indices *work) {
    const gs_indices *predecessors = &s->graph->predecessors[node];
    for (size_t i = 0; i < predecessors->count; i++)
        if (s->dominators.rank[predecessors->items[i]] != GS_PTX_NONE)
            GS_PUSH(*work, predecessors->items[i]);
}

// Backward from the latches in `work`. Inner loops are known already, and are taken whole.
static void gather_body(search *s, int loop, gs_indices *work) {
    gs_ptx_loop *loops = s->module->loops.items;
    s->blocks[header_node(s, loop)].loop = loop;
    while (work->count && gs_spend_effort(s->reader, 1)) {
        int node = work->items[--work->count], outermost = s->blocks[node].loop;
        if (outermost == GS_PTX_NONE) {
            s->blocks[node].loop = loop;
            add_predecessors(s, node, work);
            continue;
        }
        for (; loops[outermost].parent != GS_PTX_NONE; s->reader->effort++)
            outermost = loops[outermost].parent;
        if (outermost != loop) {
            loops[outermost].parent = loop;
            add_predecessors(s, header_node(s, outermost), work);
        }
    }
}

static void find_loop_at(search *s, int header) {
    const gs_dominators *dominators = &s->dominators;
    const gs_indices *predecessors = &s->graph->predecessors[header];
    gs_indices latches = {0};
    int last = GS_PTX_NONE, common = GS_PTX_NONE;
    for (size_t i = 0; i < predecessors->count && gs_spend_effort(s->reader, 1); i++) {
        int from = predecessors->items[i];
        if (dominators->rank[from] < dominators->rank[header] ||
            gs_common_dominator(s->reader, dominators, header, from) != header)
            continue;
        GS_PUSH(latches, from);
        common = common == GS_PTX_NONE ? from : gs_common_dominator(s->reader, dominators, common, from);
        last = last == GS_PTX_NONE || dominators->rank[from] > dominators->rank[last] ? from : last;
    }
    if (latches.count) {
        int loop = (int)s->module->loops.count, first = s->function->first_block;
        GS_PUSH(s->module->loops, (gs_ptx_loop){.header = first + header,
                                                .latch = first + last,
                                                .parent = GS_PTX_NONE,
                                                .no_unroll = s->reader->function_no_unroll});
        gather_body(s, loop, &latches);
        for (int node = common; node != dominators->nearest[header]; node = dominators->nearest[node])
            s->blocks[node].every_trip |= s->blocks[node].loop == loop;
    }
    gs_free(latches.items);
}

static gs_indices *members_of(const search *s, int loop) {
    return &s->members[loop == GS_PTX_NONE ? 0 : loop - s->function->first_loop + 1];
}

static void number_blocks(search *s, int loop, int depth) {
    if (depth > GS_PTX_MOST_NESTING) {
        gs_reject_ptx(&s->reader->tokens, s->function->place, "loops are nested more than %d deep here",
                      GS_PTX_MOST_NESTING);
        return;
    }
    const gs_indices *members = members_of(s, loop);
    for (size_t i = 0; i < members->count; i++) {
        gs_ptx_basic_block *block = &s->blocks[members->items[i]];
        if (block->loop == loop) {
            block->order = (int)s->by_order.count;
            GS_PUSH(s->by_order, s->function->first_block + members->items[i]);
        } else {
            number_blocks(s, block->loop, depth + 1);
            s->module->loops.items[block->loop].order = (int)s->by_order.count;
            GS_PUSH(s->by_order, GS_PTX_NONE);
        }
    }
}

static void order_blocks(search *s) {
    s->members = GS_NEW(gs_indices, s->function->loop_count + 1);
    for (int rank = 0; rank < s->dominators.ranked_count; rank++) {
        int node = s->dominators.ranked[rank];
        if (node == s->function->block_count)
            continue;
        int loop = s->blocks[node].loop;
        GS_PUSH(*members_of(s, loop), node);
        if (loop != GS_PTX_NONE && node == header_node(s, loop))
            GS_PUSH(*members_of(s, s->module->loops.items[loop].parent), node);
    }
    number_blocks(s, GS_PTX_NONE, 0);
    for (int i = 0; i <= s->function->loop_count; i++)
        gs_free(s->members[i].items);
    gs_free(s->members);
}

static bool fails(const gs_ptx_module *module, int block) {
    const gs_ptx_instruction *last = gs_ptx_last_of(module, block);
    return gs_ptx_is(last, "trap") || (last->callee != GS_PTX_NONE &&
                                       !strcmp(module->functions.items[last->callee].name, "__assertfail"));
}

static bool leaves(const search *s, int loop, int block) {
    int first = s->function->first_block;
    const gs_indices *successors = &s->graph->successors[block - first];
    for (size_t i = 0; i < successors->count; i++) {
        int to = successors->items[i];
        if (to == s->function->block_count
                ? !fails(s->module, block)
                : !gs_ptx_loop_holds(s->module, loop, first + to) && !fails(s->module, first + to))
            return true;
    }
    return false;
}

static void find_exits(search *s, int index) {
    gs_ptx_loop *loop = &s->module->loops.items[index];
    gs_indices exits = {0};
    for (int order = s->module->blocks.items[loop->header].order; order < loop->order; order++)
        if (s->by_order.items[order] != GS_PTX_NONE && leaves(s, index, s->by_order.items[order]))
            GS_PUSH(exits, s->by_order.items[order]);
    loop->exits = gs_keep_indices(s->reader, &exits);
    loop->exit_count = (int)exits.count;
    gs_free(exits.items);
}

static void mark_no_unroll(search *s) {
    int node = 0;
    for (size_t i = 0; i < s->reader->no_unroll_marks.count; i++) {
        while (node + 1 < s->function->block_count &&
               s->blocks[node + 1].first <= s->reader->no_unroll_marks.items[i])
            node++;
        if (s->blocks[node].loop != GS_PTX_NONE)
            s->module->loops.items[s->blocks[node].loop].no_unroll = true;
    }
}

void gs_find_loops(gs_ptx_reader *reader, const gs_graph *graph) {
    gs_ptx_module *module = reader->module;
    gs_ptx_function *function = &module->functions.items[reader->function];
    search s = {reader,   module,
                function, &module->blocks.items[function->first_block],
                graph,    .dominators = gs_find_dominators(reader, graph, 0)};
    function->first_loop = (int)module->loops.count;
    for (int rank = s.dominators.ranked_count; rank-- && !reader->tokens.failed;)
        find_loop_at(&s, s.dominators.ranked[rank]);
    function->loop_count = (int)module->loops.count - function->first_loop;
    if (!reader->tokens.failed)
        order_blocks(&s);
    if (!reader->tokens.failed && function->loop_count) {
        mark_no_unroll(&s);
        for (int loop = function->first_loop; loop < (int)module->loops.count; loop++)
            find_exits(&s, loop);
        gs_find_carried(reader, graph);
        gs_find_inductions(reader, s.by_order.items);
    }
    gs_free(s.by_order.items);
    gs_release_dominators(&s.dominators);
}
