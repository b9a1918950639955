// The backward slice: all that can decide an address, a branch or the guard of an access.
#include "code/interpreter/program.h"

#define MOST_STEERING (GS_MOST_SOURCES + 1)

static void add_call_edges(const gs_program *program, const gs_ptx_instruction *call, gs_edges *edges) {
    int first = program->flow.first_variable;
    bool indirect = call->callee == GS_PTX_NONE;
    const gs_ptx_function *callee = indirect ? NULL : &program->module->functions.items[call->callee];
    for (int i = indirect; i < call->source_count; i++)
        GS_PUSH(*edges,
                (gs_edge){first + call->sources[i].variable,
                          indirect ? GS_INDIRECT_ARGUMENTS_NODE : first + callee->parameters[i].variable});
    if (call->returned != GS_PTX_NONE && (indirect || callee->result != GS_PTX_NONE))
        GS_PUSH(*edges, (gs_edge){indirect ? GS_INDIRECT_RESULTS_NODE : first + callee->result,
                                  first + call->returned});
}

static void add_indirect_edges(const gs_program *program, const gs_ptx_function *callee, gs_edges *edges) {
    int first = program->flow.first_variable;
    for (int i = 0; i < callee->parameter_count; i++)
        GS_PUSH(*edges, (gs_edge){GS_INDIRECT_ARGUMENTS_NODE, first + callee->parameters[i].variable});
    if (callee->result != GS_PTX_NONE)
        GS_PUSH(*edges, (gs_edge){first + callee->result, GS_INDIRECT_RESULTS_NODE});
}

// A parameter whose address is taken is part of local memory.
static void add_escape_edges(const gs_program *program, const gs_ptx_instruction *instruction,
                             gs_edges *edges) {
    const gs_ptx_module *module = program->module;
    for (int i = gs_frame_parameter_of(module, instruction) != GS_PTX_NONE; i < instruction->source_count;
         i++) {
        const gs_ptx_operand *source = &instruction->sources[i];
        if (source->kind != GS_PTX_SYMBOL || source->variable == GS_PTX_NONE)
            continue;
        const gs_ptx_variable *variable = &module->variables.items[source->variable];
        if (variable->in_frame && variable->space == GS_PTX_PARAMETER) {
            GS_PUSH(*edges, (gs_edge){program->flow.first_variable + source->variable, GS_LOCAL_REGION});
            GS_PUSH(*edges, (gs_edge){GS_LOCAL_REGION, program->flow.first_variable + source->variable});
        }
    }
}

static gs_edges parameter_edges(const gs_program *program) {
    const gs_ptx_module *module = program->module;
    gs_edges edges = {0};
    for (size_t i = 0; i < module->instructions.count; i++) {
        if (program->decoded[i] && program->decoded[i]->transfer == GS_CALL)
            add_call_edges(program, &module->instructions.items[i], &edges);
        else if (program->decoded[i] && !gs_ptx_is(&module->instructions.items[i], "call"))
            add_escape_edges(program, &module->instructions.items[i], &edges);
    }
    for (int i = 0; i < program->reached_count; i++)
        if (module->functions.items[program->reached[i]].address_taken)
            add_indirect_edges(program, &module->functions.items[program->reached[i]], &edges);
    return edges;
}

static void connect_node(gs_edges *edges, int instruction, int node, bool reads, bool writes) {
    if (reads)
        GS_PUSH(*edges, (gs_edge){node, instruction});
    if (writes)
        GS_PUSH(*edges, (gs_edge){instruction, node});
}

static void add_instruction_edges(const gs_program *program, int index, const uint64_t regions[2],
                                  gs_edges *edges) {
    const gs_ptx_instruction *instruction = &program->module->instructions.items[index];
    const gs_operation *operation = program->decoded[index];
    const gs_flow *flow = &program->flow;
    int node = flow->first_instruction + index;
    connect_node(edges, node, flow->first_register + instruction->guard, instruction->guard != GS_PTX_NONE,
                 false);
    for (int i = 0; i < instruction->source_count; i++)
        connect_node(edges, node, flow->first_register + instruction->sources[i].index,
                     instruction->sources[i].kind == GS_PTX_REGISTER, false);
    for (int i = 0; i < instruction->result_count; i++)
        connect_node(edges, node, flow->first_register + instruction->results[i], false, true);
    connect_node(edges, node, GS_CARRY_NODE, operation->reads_carry, operation->writes_carry);
    connect_node(edges, node, GS_MBARRIERS_NODE, operation->uses_mbarrier, operation->uses_mbarrier);
    bool reads = instruction->access == GS_PTX_LOAD || instruction->access == GS_PTX_ATOMIC;
    bool writes = instruction->access > GS_PTX_LOAD;
    int parameter = gs_frame_parameter_of(program->module, instruction);
    if (parameter != GS_PTX_NONE)
        connect_node(edges, node, flow->first_variable + parameter, reads, writes);
    for (uint64_t rest = parameter == GS_PTX_NONE ? regions[0] : 0; rest; rest &= rest - 1)
        connect_node(edges, node, __builtin_ctzll(rest), reads,
                     writes && __builtin_ctzll(rest) != GS_READ_ONLY_REGION);
    for (uint64_t rest = regions[1]; rest; rest &= rest - 1)
        connect_node(edges, node, __builtin_ctzll(rest), true, false);
}

void gs_build_flow(gs_program *program) {
    gs_number_nodes(&program->flow, program->module);
    gs_edges edges = parameter_edges(program);
    uint64_t(*regions)[2] = gs_find_regions(program, &edges);
    for (int i = 0; i < (int)program->module->instructions.count; i++)
        if (program->decoded[i])
            add_instruction_edges(program, i, regions[i], &edges);
    gs_connect_nodes(&program->flow, &edges);
    gs_free(regions);
    gs_free(edges.items);
}

// Lists the guard and the sources that the instruction needs even if it computes nothing, and returns their
// number.
static int steering_nodes(const gs_program *program, int index, int *nodes) {
    const gs_ptx_instruction *instruction = &program->module->instructions.items[index];
    const gs_operation *operation = program->decoded[index];
    int count = 0;
    if (!operation || !operation->kept)
        return 0;
    if (instruction->guard != GS_PTX_NONE)
        nodes[count++] = program->flow.first_register + instruction->guard;
    GS_EACH_OF (i, operation->steering)
        if ((int)i < instruction->source_count && instruction->sources[i].kind == GS_PTX_REGISTER)
            nodes[count++] = program->flow.first_register + instruction->sources[i].index;
    return count;
}

void gs_mark_steering(const gs_program *program, int instruction, bool *marks) {
    int nodes[MOST_STEERING];
    for (int i = steering_nodes(program, instruction, nodes); i--;)
        marks[nodes[i]] = true;
}

bool gs_is_steered_by(const gs_program *program, int instruction, const bool *marks) {
    int nodes[MOST_STEERING];
    for (int i = steering_nodes(program, instruction, nodes); i--;)
        if (marks[nodes[i]])
            return true;
    return false;
}

int64_t gs_mark_what_ends(const gs_program *program, int loop, bool *marks) {
    const gs_ptx_loop *source = &program->module->loops.items[loop];
    for (int i = 0; i < source->exit_count; i++)
        gs_mark_steering(program, gs_ptx_last_index(program->module, source->exits[i]), marks);
    return gs_spread_marks(&program->flow, GS_BACKWARD, NULL, marks);
}

static int effects_of_instruction(const gs_program *program, int index) {
    const gs_ptx_instruction *instruction = &program->module->instructions.items[index];
    const gs_operation *operation = program->decoded[index];
    if (operation->transfer == GS_CALL)
        return instruction->callee == GS_PTX_NONE ? program->indirect_effects
                                                  : program->functions[instruction->callee].effects;
    int effects = operation->transfer == GS_BARRIER ? GS_SYNCHRONIZES : 0;
    if (!operation->deciding)
        return effects;
    if (operation->uses_mbarrier)
        effects |= GS_SYNCHRONIZES | GS_USES_MBARRIER | GS_STORES;
    if (instruction->access > GS_PTX_LOAD && instruction->space != GS_PTX_PARAMETER)
        effects |= GS_STORES;
    if (gs_ptx_polls(instruction))
        effects |= GS_POLLS |
                   (instruction->space <= GS_PTX_GLOBAL && !operation->uses_mbarrier ? GS_POLLS_GLOBAL : 0);
    return effects;
}

static int effects_of_block(const gs_program *program, int index) {
    const gs_ptx_basic_block *block = &program->module->blocks.items[index];
    int effects = 0;
    for (int i = block->first; i < block->first + block->count; i++)
        effects |= effects_of_instruction(program, i);
    return effects;
}

static void spread_effects_to_callers(gs_program *program) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = program->reached_count; i--;) {
            const gs_ptx_function *function = &program->module->functions.items[program->reached[i]];
            int *effects = &program->functions[program->reached[i]].effects,
                before = *effects | program->indirect_effects << 8;
            for (int k = 0; k < function->callee_count; k++)
                *effects |= program->functions[function->callees[k]].effects;
            *effects |= function->calls_indirectly ? program->indirect_effects : 0;
            program->indirect_effects |= function->address_taken ? *effects : 0;
            changed |= before != (*effects | program->indirect_effects << 8);
        }
    }
}

static void find_effects(gs_program *program) {
    const gs_ptx_module *module = program->module;
    for (int i = 0; i < (int)module->blocks.count; i++)
        if (program->functions[module->blocks.items[i].function].reached)
            program->functions[module->blocks.items[i].function].effects |= effects_of_block(program, i);
    spread_effects_to_callers(program);
    for (int i = 0; i < (int)module->blocks.count; i++)
        if (program->functions[module->blocks.items[i].function].reached &&
            module->blocks.items[i].loop != GS_PTX_NONE)
            program->loops[module->blocks.items[i].loop].effects |= effects_of_block(program, i);
    for (size_t i = 0; i < module->loops.count; i++)
        if (module->loops.items[i].parent != GS_PTX_NONE)
            program->loops[module->loops.items[i].parent].effects |= program->loops[i].effects;
}

void gs_slice_program(gs_program *program) {
    const gs_ptx_module *module = program->module;
    const gs_flow *flow = &program->flow;
    program->deciding = gs_arena_allocate(&program->arena, flow->node_count, sizeof(bool));
    for (int i = 0; i < (int)module->instructions.count; i++) {
        gs_mark_steering(program, i, program->deciding);
        if (program->decoded[i] && program->decoded[i]->transfer == GS_FAIL_ASSERTION &&
            module->instructions.items[i].source_count)
            program->deciding[flow->first_variable + module->instructions.items[i].sources[0].variable] =
                true;
    }
    gs_spread_marks(flow, GS_BACKWARD, NULL, program->deciding);
    for (size_t i = 0; i < module->instructions.count; i++)
        if (program->decoded[i]) {
            program->decoded[i]->deciding = program->deciding[flow->first_instruction + i];
            program->decoded[i]->computed = program->exact || program->decoded[i]->deciding;
        }
    find_effects(program);
}
