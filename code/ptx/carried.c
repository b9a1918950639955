// The registers that a loop changes and that are live at its header.
#include "code/ptx/graph.h"

// Each is a list of blocks.
typedef struct usage {
    gs_indices written;
    gs_indices replaced; // without a guard
    gs_indices read;     // before it is replaced there
} usage;

typedef GS_ARRAY(gs_ptx_carried) carried_list;

typedef struct search {
    gs_ptx_reader *reader;
    const gs_ptx_module *module;
    const gs_ptx_function *function;
    const gs_graph *graph;
    usage *usages;
    int *replaces, *live; // by block: the last register, plus one, of which it was so
    carried_list *carried;
} search;

static bool ends_with(const gs_indices *list, int node) {
    return list->count && list->items[list->count - 1] == node;
}

static void add_once(gs_indices *list, int node) {
    if (!ends_with(list, node))
        GS_PUSH(*list, node);
}

static void note_read(const search *s, int index, int node) {
    usage *used = &s->usages[index - s->function->first_register];
    if (!ends_with(&used->replaced, node))
        add_once(&used->read, node);
}

static void note_block(const search *s, int node) {
    const gs_ptx_basic_block *block = &s->module->blocks.items[s->function->first_block + node];
    for (int i = block->first; i < block->first + block->count; i++) {
        const gs_ptx_instruction *instruction = &s->module->instructions.items[i];
        if (instruction->guard != GS_PTX_NONE)
            note_read(s, instruction->guard, node);
        for (int k = 0; k < instruction->source_count; k++)
            if (instruction->sources[k].kind == GS_PTX_REGISTER)
                note_read(s, instruction->sources[k].index, node);
        for (int k = 0; k < instruction->result_count; k++) {
            usage *used = &s->usages[instruction->results[k] - s->function->first_register];
            if (block->loop != GS_PTX_NONE)
                add_once(&used->written, node);
            if (instruction->guard == GS_PTX_NONE)
                add_once(&used->replaced, node);
        }
    }
}

static void note_live(const search *s, int own, int node) {
    int first = s->function->first_block, loop = s->module->blocks.items[first + node].loop;
    if (loop == GS_PTX_NONE || s->module->loops.items[loop].header != first + node)
        return;
    const gs_indices *written = &s->usages[own].written;
    for (size_t i = 0; i < written->count; i++, s->reader->effort++)
        if (gs_ptx_loop_holds(s->module, loop, first + written->items[i])) {
            s->reader->effort += 32;
            GS_PUSH(s->carried[loop - s->function->first_loop],
                    (gs_ptx_carried){s->function->first_register + own, GS_PTX_IRREGULAR});
            return;
        }
}

// Backward from each read to the writes that it can see.
static void follow(const search *s, int own) {
    usage *used = &s->usages[own];
    for (size_t i = 0; i < used->replaced.count; i++)
        s->replaces[used->replaced.items[i]] = own + 1;
    gs_indices *work = &used->read;
    while (work->count && gs_spend_effort(s->reader, 2)) {
        int node = work->items[--work->count];
        if (s->live[node] == own + 1)
            continue;
        s->live[node] = own + 1;
        note_live(s, own, node);
        const gs_indices *predecessors = &s->graph->predecessors[node];
        for (size_t i = 0; i < predecessors->count; i++, s->reader->effort++) {
            int from = predecessors->items[i];
            if (s->replaces[from] != own + 1 &&
                s->module->blocks.items[s->function->first_block + from].loop != GS_PTX_NONE)
                GS_PUSH(*work, from);
        }
    }
}

void gs_find_carried(gs_ptx_reader *reader, const gs_graph *graph) {
    gs_ptx_module *module = reader->module;
    const gs_ptx_function *function = &module->functions.items[reader->function];
    search s = {reader,
                module,
                function,
                graph,
                GS_NEW(usage, function->register_count),
                GS_NEW(int, graph->count),
                GS_NEW(int, graph->count),
                GS_NEW(carried_list, function->loop_count)};
    for (int node = 0; node < function->block_count; node++)
        note_block(&s, node);
    for (int own = 0; own < function->register_count; own++) {
        if (s.usages[own].written.count)
            follow(&s, own);
        gs_free(s.usages[own].written.items);
        gs_free(s.usages[own].replaced.items);
        gs_free(s.usages[own].read.items);
    }
    for (int i = 0; i < function->loop_count; i++) {
        gs_ptx_loop *loop = &module->loops.items[function->first_loop + i];
        gs_ptx_carried *kept = gs_arena_allocate(&module->arena, s.carried[i].count, sizeof *kept);
        for (size_t k = 0; k < s.carried[i].count; k++)
            kept[loop->carried_count++] = s.carried[i].items[k];
        loop->carried = kept;
        gs_free(s.carried[i].items);
    }
    gs_free(s.carried);
    gs_free(s.live);
    gs_free(s.replaces);
    gs_free(s.usages);
}
