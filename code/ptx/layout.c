// What each entry can call, where its shared variables lie, and so the address of each symbol.
#include "code/ptx/reader.h"

#define DYNAMIC_SHARED_ALIGNMENT 16
#define MOST_SHARED_BYTES (1 << 30)

int gs_ptx_reach(const gs_ptx_module *module, int entry, int *functions) {
    bool *listed = GS_NEW(bool, module->functions.count), indirect_listed = false;
    int count = 0;
    listed[functions[count++] = entry] = true;
    for (int i = 0; i < count; i++) {
        const gs_ptx_function *caller = &module->functions.items[functions[i]];
        for (int k = 0; k < caller->callee_count; k++)
            if (!listed[caller->callees[k]])
                listed[functions[count++] = caller->callees[k]] = true;
        if (!caller->calls_indirectly || indirect_listed)
            continue;
        indirect_listed = true;
        for (int k = 0; k < (int)module->functions.count; k++)
            if (!listed[k] && module->functions.items[k].address_taken)
                listed[functions[count++] = k] = true;
    }
    gs_free(listed);
    return count;
}

static int compare_indices(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void sort_without_repeats(gs_indices *indices) {
    if (!indices->count)
        return;
    qsort(indices->items, indices->count, sizeof(int), compare_indices);
    size_t count = 1;
    for (size_t i = 1; i < indices->count; i++)
        if (indices->items[i] != indices->items[count - 1])
            indices->items[count++] = indices->items[i];
    indices->count = count;
}

// As ptxas does: in the order of their declarations, with the dynamic ones together at the end.
uint64_t gs_ptx_lay_out_shared(const gs_ptx_module *module, int entry, uint64_t *addresses,
                               uint64_t *dynamic_address) {
    int *functions = GS_NEW(int, module->functions.count);
    gs_indices used = {0};
    for (int i = gs_ptx_reach(module, entry, functions); i--;)
        for (int k = 0; k < module->functions.items[functions[i]].shared_variable_count; k++)
            GS_PUSH(used, module->functions.items[functions[i]].shared_variables[k]);
    sort_without_repeats(&used);
    uint64_t end = 0, dynamic_alignment = DYNAMIC_SHARED_ALIGNMENT;
    bool has_dynamic = false;
    for (size_t i = 0; i < used.count; i++) {
        const gs_ptx_variable *variable = &module->variables.items[used.items[i]];
        if (variable->is_external) {
            has_dynamic = true;
            dynamic_alignment = GS_MAX(dynamic_alignment, (uint64_t)variable->alignment);
        } else {
            addresses[used.items[i]] = gs_align_up(end, variable->alignment);
            end = addresses[used.items[i]] + variable->bytes;
        }
    }
    *dynamic_address = gs_align_up(end, dynamic_alignment);
    for (size_t i = 0; i < used.count; i++)
        if (module->variables.items[used.items[i]].is_external)
            addresses[used.items[i]] = *dynamic_address;
    gs_free(used.items);
    gs_free(functions);
    return has_dynamic ? *dynamic_address : end;
}

static void take_address(gs_ptx_module *module, int function) {
    if (function != GS_PTX_NONE && !module->functions.items[function].is_entry)
        module->functions.items[function].address_taken = true;
}

static void list_uses(gs_ptx_reader *reader, gs_ptx_function *function) {
    gs_ptx_module *module = reader->module;
    gs_indices callees = {0}, shared = {0};
    for (int i = gs_ptx_first_instruction(module, function); i < gs_ptx_end_instruction(module, function);
         i++) {
        const gs_ptx_instruction *instruction = &module->instructions.items[i];
        if (instruction->callee != GS_PTX_NONE)
            GS_PUSH(callees, instruction->callee);
        else if (gs_ptx_is(instruction, "call"))
            function->calls_indirectly = true;
        for (int k = 0; k < instruction->source_count; k++) {
            const gs_ptx_operand *source = &instruction->sources[k];
            if (source->kind != GS_PTX_SYMBOL)
                continue;
            take_address(module, source->function);
            if (source->variable != GS_PTX_NONE &&
                module->variables.items[source->variable].space == GS_PTX_SHARED)
                GS_PUSH(shared, source->variable);
        }
    }
    sort_without_repeats(&callees);
    sort_without_repeats(&shared);
    function->callees = gs_keep_indices(reader, &callees);
    function->callee_count = (int)callees.count;
    function->shared_variables = gs_keep_indices(reader, &shared);
    function->shared_variable_count = (int)shared.count;
    gs_free(callees.items);
    gs_free(shared.items);
}

static void resolve_symbols(gs_ptx_module *module, const gs_ptx_function *function,
                            const uint64_t *addresses) {
    for (int i = gs_ptx_first_instruction(module, function); i < gs_ptx_end_instruction(module, function);
         i++) {
        gs_ptx_operand *sources = (gs_ptx_operand *)module->instructions.items[i].sources;
        for (int k = 0; k < module->instructions.items[i].source_count; k++)
            if (sources[k].kind == GS_PTX_SYMBOL && sources[k].variable != GS_PTX_NONE)
                sources[k].value = addresses[sources[k].variable] + (uint64_t)sources[k].addend;
    }
}

void gs_link_module(gs_ptx_reader *reader) {
    gs_ptx_module *module = reader->module;
    for (size_t i = 0; i < module->functions.count; i++)
        list_uses(reader, &module->functions.items[i]);
    for (size_t i = 0; i < module->relocations.count; i++)
        take_address(module, module->relocations.items[i].symbol.function);
    uint64_t *addresses = GS_NEW(uint64_t, module->variables.count), dynamic_address;
    for (size_t i = 0; i < module->variables.count; i++)
        addresses[i] = module->variables.items[i].address;
    bool *resolved = GS_NEW(bool, module->functions.count);
    int *reached = GS_NEW(int, module->functions.count);
    for (int entry = 0; entry < (int)module->functions.count && !reader->tokens.failed; entry++) {
        if (!module->functions.items[entry].is_entry)
            continue;
        uint64_t bytes = gs_ptx_lay_out_shared(module, entry, addresses, &dynamic_address);
        module->functions.items[entry].shared_bytes = (int)GS_MIN(bytes, MOST_SHARED_BYTES);
        reader->function = entry;
        for (int i = gs_ptx_reach(module, entry, reached); i--;) {
            const gs_ptx_function *function = &module->functions.items[reached[i]];
            gs_spend_effort(reader,
                            4 + 2 * function->callee_count + 32 * (int64_t)function->shared_variable_count);
            if (!resolved[reached[i]])
                resolve_symbols(module, function, addresses);
            resolved[reached[i]] = true;
        }
    }
    gs_free(reached);
    gs_free(resolved);
    gs_free(addresses);
}
