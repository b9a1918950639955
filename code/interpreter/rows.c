#include "code/interpreter/rows.h"

bool gs_is_emitted(const gs_program *program, int instruction) {
    const gs_operation *operation = program->decoded[instruction];
    return operation->transfer != GS_GO_ON || (operation->run && (operation->kept || operation->computed));
}

// A call finds its arguments in local memory.
bool gs_reads_source(const gs_operation *operation, int source) {
    if (source < GS_MOST_SOURCES && operation->steering >> source & 1)
        return true;
    return operation->computed && operation->transfer != GS_CALL && operation->transfer != GS_FAIL_ASSERTION;
}

static gs_row_use *use_of(const gs_rows *rows, int index) {
    return &rows->uses[index - rows->function->first_register];
}

static void note_use(gs_rows *rows, int index, int block, int instruction, bool replaces) {
    gs_row_use *use = use_of(rows, index);
    use->lasting |= use->block ? use->block != block + 1 : !replaces;
    use->block = block + 1;
    use->last = instruction;
}

static void note_instruction(gs_rows *rows, int block, int index) {
    const gs_ptx_instruction *instruction = &rows->program->module->instructions.items[index];
    const gs_operation *operation = rows->program->decoded[index];
    if (instruction->guard != GS_PTX_NONE)
        note_use(rows, instruction->guard, block, index, false);
    for (int i = 0; i < instruction->source_count; i++)
        if (instruction->sources[i].kind == GS_PTX_REGISTER && gs_reads_source(operation, i))
            note_use(rows, instruction->sources[i].index, block, index, false);
    for (int i = 0; operation->computed && i < instruction->result_count; i++)
        note_use(rows, instruction->results[i], block, index, instruction->guard == GS_PTX_NONE);
}

void gs_start_rows(gs_rows *rows, const gs_program *program, const gs_ptx_function *function) {
    *rows = (gs_rows){program, function, GS_NEW(gs_row_use, function->register_count), .count = 0};
    for (int b = function->first_block; b < function->first_block + function->block_count; b++) {
        const gs_ptx_basic_block *block = &program->module->blocks.items[b];
        for (int i = block->first; i < block->first + block->count; i++)
            if (gs_is_emitted(program, i))
                note_instruction(rows, b, i);
    }
}

int gs_borrow_row(gs_rows *rows) {
    return rows->free.count ? rows->free.items[--rows->free.count] : rows->count++;
}

void gs_give_row_back(gs_rows *rows, int row) {
    GS_PUSH(rows->free, row);
}

int gs_row_of_register(gs_rows *rows, int index) {
    gs_row_use *use = use_of(rows, index);
    if (!use->row)
        use->row = 1 + (use->lasting ? rows->count++ : gs_borrow_row(rows));
    return use->row - 1;
}

static void finish_register(gs_rows *rows, int index, int instruction) {
    gs_row_use *use = use_of(rows, index);
    if (use->row && !use->lasting && use->last == instruction) {
        gs_give_row_back(rows, use->row - 1);
        use->row = 0;
    }
}

void gs_finish_instruction(gs_rows *rows, int index) {
    const gs_ptx_instruction *instruction = &rows->program->module->instructions.items[index];
    if (instruction->guard != GS_PTX_NONE)
        finish_register(rows, instruction->guard, index);
    for (int i = 0; i < instruction->source_count; i++)
        if (instruction->sources[i].kind == GS_PTX_REGISTER)
            finish_register(rows, instruction->sources[i].index, index);
    for (int i = 0; i < instruction->result_count; i++)
        finish_register(rows, instruction->results[i], index);
}

void gs_release_rows(gs_rows *rows) {
    gs_free(rows->uses);
    gs_free(rows->free.items);
}
