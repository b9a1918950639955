#include "code/interpreter/flow.h"

void gs_number_nodes(gs_flow *flow, const gs_ptx_module *module) {
    flow->first_variable = GS_FIXED_NODES;
    flow->first_register = flow->first_variable + (int)module->variables.count;
    flow->first_instruction = flow->first_register + (int)module->register_bits.count;
    flow->node_count = flow->first_instruction + (int)module->instructions.count;
}

void gs_connect_nodes(gs_flow *flow, const gs_edges *edges) {
    for (int direction = GS_FORWARD; direction <= GS_BACKWARD; direction++) {
        int *starts = flow->starts[direction] = GS_NEW(int, flow->node_count + 1);
        int *neighbours = flow->neighbours[direction] = GS_NEW(int, edges->count);
        for (size_t i = 0; i < edges->count; i++)
            starts[direction == GS_FORWARD ? edges->items[i].from : edges->items[i].to]++;
        for (int node = 0; node < flow->node_count; node++)
            starts[node + 1] += starts[node];
        for (size_t i = 0; i < edges->count; i++) {
            gs_edge edge = edges->items[i];
            neighbours[--starts[direction == GS_FORWARD ? edge.from : edge.to]] =
                direction == GS_FORWARD ? edge.to : edge.from;
        }
    }
}

int64_t gs_spread_marks(const gs_flow *flow, gs_direction direction, const bool *within, bool *marks) {
    gs_indices work = {0};
    int64_t steps = flow->node_count;
    for (int node = 0; node < flow->node_count; node++)
        if (marks[node])
            GS_PUSH(work, node);
    while (work.count) {
        int node = work.items[--work.count];
        for (int i = flow->starts[direction][node]; i < flow->starts[direction][node + 1]; i++, steps++) {
            int next = flow->neighbours[direction][i];
            if (!marks[next] && (!within || within[next])) {
                marks[next] = true;
                GS_PUSH(work, next);
            }
        }
    }
    gs_free(work.items);
    return steps;
}

void gs_release_flow(gs_flow *flow) {
    for (int direction = GS_FORWARD; direction <= GS_BACKWARD; direction++) {
        gs_free(flow->starts[direction]);
        gs_free(flow->neighbours[direction]);
    }
}

int gs_frame_parameter_of(const gs_ptx_module *module, const gs_ptx_instruction *instruction) {
    if (instruction->access == GS_PTX_NO_ACCESS || instruction->space != GS_PTX_PARAMETER ||
        instruction->sources[0].kind != GS_PTX_SYMBOL)
        return GS_PTX_NONE;
    int variable = instruction->sources[0].variable;
    return variable != GS_PTX_NONE && module->variables.items[variable].in_frame ? variable : GS_PTX_NONE;
}
