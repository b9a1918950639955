// Turns the instructions that are needed into each basic block's list of operations on rows.
#include "base/map.h"
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/rows.h"

#define MOST_CONSTANTS 200000
#define BLOCK_EFFORT 4

typedef struct emitter {
    gs_program *program;
    const gs_ptx_module *module;
    gs_rows rows;
    gs_map constant_rows;
    int carry_row;  // plus one
    int *test_rows; // by instruction: the first of the two rows that keep a test's sides, plus one
    GS_ARRAY(gs_operation) operations; // of the block
    gs_indices borrowed;
} emitter;

static int constant_row(emitter *e, uint64_t value) {
    int64_t *row = gs_map_slot(&e->constant_rows, &value, sizeof value);
    if (*row == GS_ABSENT) {
        *row = (int64_t)e->constant_rows.count - 1;
        for (int lane = 0; *row < MOST_CONSTANTS && lane < GS_LANES; lane++)
            GS_PUSH(e->program->constants, value);
    }
    return ~(int)*row;
}

static int *new_rows(emitter *e, int count) {
    int *rows = gs_arena_allocate(&e->program->arena, GS_MAX(count, GS_LEAST_SOURCES), sizeof *rows);
    for (int i = 0; i < GS_MAX(count, GS_LEAST_SOURCES); i++)
        rows[i] = constant_row(e, 0);
    return rows;
}

static int borrow(emitter *e) {
    int row = gs_borrow_row(&e->rows);
    GS_PUSH(e->borrowed, row);
    return row;
}

// An operation of gpusim's own, from one row to another.
static int emit_helper(emitter *e, gs_operation helper, int from, int to) {
    int *in = new_rows(e, 1), *out = new_rows(e, 1);
    in[0] = from;
    out[0] = to;
    helper.in = in;
    helper.out = out;
    helper.in_count = GS_LEAST_SOURCES;
    helper.out_count = helper.effort = 1;
    helper.guard = GS_PTX_NONE;
    helper.mask = UINT64_MAX;
    GS_PUSH(e->operations, helper);
    return to;
}

static uint64_t immediate_bits(const gs_ptx_instruction *instruction, const gs_operation *operation,
                               int index) {
    const gs_ptx_operand *immediate = &instruction->sources[index];
    gs_type type = operation->source_type;
    uint64_t bits = type.kind == GS_FLOAT && type.bits >= 32 && type.count == 1
                        ? gs_ptx_floating_bits(immediate, type.bits)
                        : immediate->value;
    // Later sources may be wider than the type, and handlers cut those to size themselves.
    bool typed = index < 2 && !(operation->bytes && !index);
    return typed ? bits & gs_low_bits(type.bits * type.count) : bits;
}

static int unnegated_row(emitter *e, const gs_operation *operation, int index) {
    const gs_ptx_instruction *instruction = &e->module->instructions.items[operation->instruction];
    const gs_ptx_operand *source = &instruction->sources[index];
    gs_operation helper = {.instruction = operation->instruction, .deciding = operation->deciding};
    if (source->kind == GS_PTX_REGISTER)
        return gs_row_of_register(&e->rows, source->index);
    if (source->kind == GS_PTX_IMMEDIATE)
        return constant_row(e, immediate_bits(instruction, operation, index));
    if (source->kind == GS_PTX_SPECIAL) {
        gs_decode_special(source->name, &helper);
        e->program->uses_reserved_shared |= strstr(source->name, "reserved_smem") != NULL;
        e->program->uses_grid_workspace |= strstr(source->name, "envreg") != NULL;
    } else {
        helper.constant = gs_symbol_address(e->program, source,
                                            operation->bytes && !index && operation->space == GS_PTX_GENERIC);
        if (source->variable == GS_PTX_NONE || !e->module->variables.items[source->variable].in_frame)
            return constant_row(e, helper.constant);
        helper.run = gs_add_frame_address;
    }
    return emit_helper(e, helper, constant_row(e, 0), borrow(e));
}

static int source_row(emitter *e, const gs_operation *operation, int index) {
    int row = unnegated_row(e, operation, index);
    if (!e->module->instructions.items[operation->instruction].sources[index].negated)
        return row;
    return emit_helper(e, (gs_operation){gs_negate_predicate, .instruction = operation->instruction}, row,
                       borrow(e));
}

static int carry_row(emitter *e) {
    if (!e->carry_row)
        e->carry_row = ++e->rows.count;
    return e->carry_row - 1;
}

static void bind_sources(emitter *e, gs_operation *operation) {
    int count =
        GS_MIN(e->module->instructions.items[operation->instruction].source_count, GS_MOST_SOURCES - 1);
    int *in = new_rows(e, count + 1);
    for (int i = 0; i < count; i++)
        if (gs_reads_source(operation, i))
            in[i] = source_row(e, operation, i);
    if (operation->reads_carry)
        in[count++] = carry_row(e);
    operation->in = in;
    operation->in_count = GS_MAX(count, GS_LEAST_SOURCES);
}

static void bind_results(emitter *e, gs_operation *operation) {
    const gs_ptx_instruction *instruction = &e->module->instructions.items[operation->instruction];
    int count = operation->computed ? instruction->destination_count : 0, *out = new_rows(e, count + 1);
    for (int i = 0; i < count; i++)
        out[i] = instruction->destinations[i] == GS_PTX_NONE
                     ? borrow(e)
                     : gs_row_of_register(&e->rows, instruction->destinations[i]);
    if (operation->writes_carry)
        out[count++] = carry_row(e);
    operation->out = out;
    operation->out_count = count;
    for (int i = 0; count > 1 && i < count; i++)
        for (int k = 0; k < operation->in_count; k++)
            operation->buffered |= out[i] == operation->in[k];
}

// A kernel's parameter is known now, so reading it is a copy.
static bool fold_parameter(emitter *e, gs_operation *operation) {
    const gs_ptx_instruction *load = &e->module->instructions.items[operation->instruction];
    if (load->access != GS_PTX_LOAD || operation->space != GS_PTX_PARAMETER ||
        load->sources[0].kind != GS_PTX_SYMBOL || load->destination_count != 1)
        return false;
    uint64_t address = load->sources[0].value + (uint64_t)load->offset, bits = 0;
    uint64_t size = (uint64_t)e->program->launch->arguments.parameter_bytes;
    if (address > size || address + load->bytes > size || load->bytes > (int)sizeof bits)
        return false;
    memcpy(&bits, e->program->parameters + address, load->bytes);
    int *in = new_rows(e, 1);
    in[0] = constant_row(e, gs_extend(bits, operation->sign));
    operation->run = gs_copy_source;
    operation->in = in;
    operation->in_count = GS_LEAST_SOURCES;
    operation->effort = 1;
    operation->moved_elements = 0;
    return true;
}

static void emit_instruction(emitter *e, int index) {
    const gs_ptx_instruction *instruction = &e->module->instructions.items[index];
    gs_operation operation = *e->program->decoded[index];
    if (!fold_parameter(e, &operation))
        bind_sources(e, &operation);
    for (int side = 0; e->test_rows[index] && side < 2; side++)
        emit_helper(e, (gs_operation){gs_copy_source, .instruction = index}, operation.in[side],
                    e->test_rows[index] - 1 + side);
    bind_results(e, &operation);
    operation.guard =
        instruction->guard == GS_PTX_NONE ? GS_PTX_NONE : gs_row_of_register(&e->rows, instruction->guard);
    operation.guard_negated = instruction->guard_negated;
    operation.effort += operation.computed * operation.moved_elements * GS_MOVED_ELEMENT_EFFORT;
    GS_PUSH(e->operations, operation);
    while (e->borrowed.count)
        gs_give_row_back(&e->rows, e->borrowed.items[--e->borrowed.count]);
    gs_finish_instruction(&e->rows, index);
}

static void emit_block(emitter *e, int index) {
    const gs_ptx_basic_block *source = &e->module->blocks.items[index];
    gs_program_block *block = &e->program->blocks[index];
    bool is_header = source->loop != GS_PTX_NONE && e->module->loops.items[source->loop].header == index;
    *block = (gs_program_block){.effort = BLOCK_EFFORT, .header_of = is_header ? source->loop : GS_PTX_NONE};
    e->operations.count = 0;
    for (int i = source->first; i < source->first + source->count; i++)
        if (gs_is_emitted(e->program, i)) {
            emit_instruction(e, i);
            block->instructions++;
        }
    block->instructions = GS_MAX(block->instructions, 1);
    gs_operation *operations = gs_arena_allocate(&e->program->arena, e->operations.count, sizeof *operations);
    for (size_t i = 0; i < e->operations.count; i++) {
        operations[i] = e->operations.items[i];
        e->program->emitted[operations[i].instruction] = &operations[i]; // its helpers come before it
        block->effort += operations[i].effort;
        if (operations[i].transfer == GS_GO_ON)
            block->count++;
        else
            block->transfer = &operations[i];
    }
    block->operations = operations;
}

static void watch_tests(emitter *e, int index) {
    const gs_ptx_loop *source = &e->module->loops.items[index];
    gs_program_loop *loop = &e->program->loops[index];
    loop->tests = gs_arena_allocate(&e->program->arena, source->test_count, sizeof *loop->tests);
    loop->watched = gs_arena_allocate(&e->program->arena, 2 * source->test_count + source->carried_count,
                                      sizeof *loop->watched);
    for (int i = 0; !e->program->exact && i < source->test_count; i++) {
        const gs_ptx_loop_test *test = &source->tests[i];
        const gs_operation *comparison = e->program->decoded[test->instruction];
        if (!comparison->deciding || !(test->linear || loop->effects & GS_DRAWS))
            continue;
        loop->skippable |= test->ends_loop;
        loop->tests[loop->test_count++] = (gs_watched_test){comparison, test->ends_loop};
        e->test_rows[test->instruction] = e->rows.count + 1;
        for (int side = 0; side < 2; side++)
            loop->watched[loop->watched_count++] = (gs_watched_row){
                e->rows.count++, gs_low_bits(comparison->source_type.bits), .change = GS_PTX_FIXED_STEP};
    }
}

static void watch_carried(emitter *e, int index) {
    const gs_ptx_loop *source = &e->module->loops.items[index];
    gs_program_loop *loop = &e->program->loops[index];
    for (int i = 0; i < source->carried_count; i++) {
        gs_ptx_carried carried = source->carried[i];
        int node = e->program->flow.first_register + carried.index;
        if (e->program->deciding[node])
            loop->watched[loop->watched_count++] = (gs_watched_row){
                gs_row_of_register(&e->rows, carried.index),
                gs_low_bits(e->module->register_bits.items[carried.index]), carried.change, .node = node};
    }
}

static void emit_function(emitter *e, int index) {
    const gs_ptx_function *function = &e->module->functions.items[index];
    gs_start_rows(&e->rows, e->program, function);
    e->carry_row = 0;
    for (int i = 0; i < function->loop_count; i++) {
        watch_tests(e, function->first_loop + i);
        watch_carried(e, function->first_loop + i);
    }
    for (int i = 0; i < function->block_count; i++)
        emit_block(e, function->first_block + i);
    e->program->functions[index].rows = e->rows.count;
    e->program->most_loops = GS_MAX(e->program->most_loops, function->loop_count);
    gs_release_rows(&e->rows);
}

bool gs_emit_program(gs_program *program, gs_error *error) {
    emitter e = {program, program->module, .test_rows = GS_NEW(int, program->module->instructions.count)};
    constant_row(&e, 0);
    for (int i = 0; i < program->reached_count; i++)
        emit_function(&e, program->reached[i]);
    bool fits = e.constant_rows.count <= MOST_CONSTANTS;
    gs_map_release(&e.constant_rows);
    gs_free(e.test_rows);
    gs_free(e.operations.items);
    gs_free(e.borrowed.items);
    return fits || gs_refuse_size(program, "different constants", error);
}
