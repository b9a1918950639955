// Which buffers and variables each address can come from, as regions in bits.
#include "code/interpreter/program.h"

// Pointers that need more passes than this to reach their uses may be anywhere.
#define MOST_PASSES 32
#define BIT(region) (UINT64_C(1) << (region))
#define SHARED_REGIONS (BIT(GS_FIRST_BUFFER_REGION) - BIT(GS_DYNAMIC_SHARED_REGION))
#define GLOBAL_REGIONS (~(BIT(GS_FIRST_BUFFER_REGION) - 1) | BIT(GS_VARIABLES_REGION))

typedef struct search {
    const gs_program *program;
    uint64_t *origins; // by node. Of a region, those of the pointers that are stored in it
    uint64_t *variable_regions;
    uint64_t possible; // the regions that this launch has
    bool changed;
} search;

static uint64_t region_of_buffer(int buffer) {
    return BIT(GS_FIRST_BUFFER_REGION + buffer % (GS_REGION_COUNT - GS_FIRST_BUFFER_REGION));
}

static void assign_regions(search *s) {
    const gs_ptx_module *module = s->program->module;
    static const uint64_t by_space[] = {[GS_PTX_GLOBAL] = BIT(GS_VARIABLES_REGION),
                                        [GS_PTX_SHARED] = BIT(GS_DYNAMIC_SHARED_REGION),
                                        [GS_PTX_LOCAL] = BIT(GS_LOCAL_REGION),
                                        [GS_PTX_CONSTANT] = BIT(GS_READ_ONLY_REGION),
                                        [GS_PTX_PARAMETER] = BIT(GS_READ_ONLY_REGION)};
    s->possible = BIT(GS_FIRST_SHARED_REGION) - 1;
    for (size_t i = 0, shared = 0; i < module->variables.count; i++) {
        const gs_ptx_variable *variable = &module->variables.items[i];
        s->variable_regions[i] = variable->in_frame ? BIT(GS_LOCAL_REGION) : by_space[variable->space];
        if (variable->space == GS_PTX_SHARED && !variable->is_external)
            s->variable_regions[i] =
                BIT(GS_FIRST_SHARED_REGION + shared++ % (GS_FIRST_BUFFER_REGION - GS_FIRST_SHARED_REGION));
        s->possible |= s->variable_regions[i];
    }
    for (int i = 0; i < s->program->launch->arguments.buffer_count; i++) {
        s->possible |= region_of_buffer(i);
        s->origins[GS_READ_ONLY_REGION] |= region_of_buffer(i);
    }
    if (module->relocations.count) {
        s->origins[GS_VARIABLES_REGION] = BIT(GS_VARIABLES_REGION) | BIT(GS_READ_ONLY_REGION);
        s->origins[GS_READ_ONLY_REGION] |= s->origins[GS_VARIABLES_REGION];
    }
}

static uint64_t origin_of(const search *s, const gs_ptx_operand *operand) {
    if (operand->kind == GS_PTX_REGISTER)
        return s->origins[s->program->flow.first_register + operand->index];
    if (operand->kind == GS_PTX_SPECIAL && strstr(operand->name, "envreg"))
        return BIT(GS_VARIABLES_REGION);
    return operand->kind == GS_PTX_SYMBOL && operand->variable != GS_PTX_NONE
               ? s->variable_regions[operand->variable]
               : 0;
}

static uint64_t regions_at(const search *s, const gs_ptx_operand *address, gs_ptx_space space) {
    static const uint64_t of_space[] = {
        UINT64_MAX,           GLOBAL_REGIONS,           SHARED_REGIONS,
        BIT(GS_LOCAL_REGION), BIT(GS_READ_ONLY_REGION), BIT(GS_READ_ONLY_REGION)};
    uint64_t known = origin_of(s, address) & of_space[space];
    return (known ? known : of_space[space]) & s->possible;
}

static void add_origins(search *s, int node, uint64_t origins) {
    s->changed |= (origins & ~s->origins[node]) != 0;
    s->origins[node] |= origins;
}

static uint64_t pointers_in_parameters(const search *s, const gs_ptx_instruction *load) {
    const gs_arguments *arguments = &s->program->launch->arguments;
    uint64_t start = load->sources[0].value + (uint64_t)load->offset, origins = 0;
    for (int i = 0; i < arguments->buffer_count; i++) {
        uint64_t pointer = (uint64_t)arguments->buffers[i].parameter_offset;
        origins |= start < pointer + 8 && pointer < start + load->bytes ? region_of_buffer(i) : 0;
    }
    return origins;
}

// Returns the origins of what it loads.
static uint64_t follow_access(search *s, const gs_ptx_instruction *access, gs_ptx_space space,
                              uint64_t stored) {
    int parameter = gs_frame_parameter_of(s->program->module, access);
    if (parameter != GS_PTX_NONE) {
        add_origins(s, s->program->flow.first_variable + parameter, stored);
        return s->origins[s->program->flow.first_variable + parameter];
    }
    if (space == GS_PTX_PARAMETER && access->sources[0].kind == GS_PTX_SYMBOL)
        return pointers_in_parameters(s, access);
    // While an address has no origin yet, taking it to be anywhere would spread pointers for good.
    uint64_t loaded = 0,
             regions = origin_of(s, &access->sources[0]) ? regions_at(s, &access->sources[0], space) : 0;
    for (; regions; regions &= regions - 1) {
        add_origins(s, __builtin_ctzll(regions), stored);
        loaded |= s->origins[__builtin_ctzll(regions)];
    }
    return loaded;
}

static void follow(search *s, int index) {
    const gs_program *program = s->program;
    const gs_ptx_instruction *instruction = &program->module->instructions.items[index];
    bool accesses = instruction->access != GS_PTX_NO_ACCESS;
    uint64_t origins = 0;
    for (int i = accesses; i < instruction->source_count; i++)
        origins |= origin_of(s, &instruction->sources[i]);
    bool stores_source = instruction->access == GS_PTX_STORE || instruction->access == GS_PTX_ATOMIC;
    if (accesses)
        origins = follow_access(s, instruction, program->decoded[index]->space, stores_source ? origins : 0);
    for (int i = 0; i < instruction->result_count; i++)
        if (program->module->register_bits.items[instruction->results[i]] > 1)
            add_origins(s, program->flow.first_register + instruction->results[i], origins);
}

uint64_t (*gs_find_regions(const gs_program *program, const gs_edges *calls))[2] {
    const gs_ptx_module *module = program->module;
    search s = {program, GS_NEW(uint64_t, program->flow.first_instruction),
                GS_NEW(uint64_t, module->variables.count), .changed = true};
    assign_regions(&s);
    for (int pass = 0; s.changed && pass < MOST_PASSES; pass++) {
        s.changed = false;
        for (int i = 0; i < (int)module->instructions.count; i++)
            if (program->decoded[i])
                follow(&s, i);
        for (size_t i = 0; i < calls->count; i++)
            add_origins(&s, calls->items[i].to, s.origins[calls->items[i].from]);
    }
    if (s.changed)
        memset(s.origins, 0, program->flow.first_instruction * sizeof *s.origins);
    uint64_t(*regions)[2] = gs_allocate(module->instructions.count, sizeof *regions);
    for (size_t i = 0; i < module->instructions.count; i++) {
        const gs_ptx_instruction *instruction = &module->instructions.items[i];
        if (!program->decoded[i] || instruction->access == GS_PTX_NO_ACCESS)
            continue;
        regions[i][0] = regions_at(&s, &instruction->sources[0], program->decoded[i]->space);
        if (instruction->access == GS_PTX_ASYNC_COPY)
            regions[i][1] = regions_at(&s, &instruction->sources[1], GS_PTX_GLOBAL);
    }
    gs_free(s.variable_regions);
    gs_free(s.origins);
    return regions;
}
