#include "code/interpreter/program.h"

#include "code/interpreter/instructions/decoder.h"

#define MOST_INSTRUCTIONS 300000

bool gs_refuse_size(const gs_program *program, const char *what, gs_error *error) {
    return gs_fail_at(
        error, program->module->functions.items[program->launch->entry].place,
        "this kernel has more %s than gpusim can interpret; unroll less, or give its time with `measured`",
        what);
}

uint64_t gs_symbol_address(const gs_program *program, const gs_ptx_operand *symbol, bool generic) {
    if (symbol->variable == GS_PTX_NONE)
        return GS_FUNCTION_WINDOW + (uint64_t)symbol->function;
    const gs_ptx_variable *variable = &program->module->variables.items[symbol->variable];
    uint64_t window = generic ? gs_window_of(variable->in_frame ? GS_PTX_LOCAL : variable->space) : 0;
    return window + program->variable_addresses[symbol->variable] + (uint64_t)symbol->addend;
}

static void place_symbols(gs_program *program) {
    const gs_ptx_module *module = program->module;
    const gs_arguments *arguments = &program->launch->arguments;
    for (size_t i = 0; i < module->variables.count; i++)
        program->variable_addresses[i] =
            module->variables.items[i].address + (module->variables.items[i].space == GS_PTX_GLOBAL
                                                      ? gs_buffer_address(arguments->buffer_count)
                                                      : 0);
    uint64_t dynamic_address;
    program->shared_bytes =
        gs_ptx_lay_out_shared(module, program->launch->entry, program->variable_addresses, &dynamic_address);
    if (arguments->parameter_bytes)
        memcpy(program->parameters, arguments->parameters, arguments->parameter_bytes);
    for (int i = 0; i < arguments->buffer_count; i++) {
        uint64_t address = gs_buffer_address(i);
        memcpy(program->parameters + arguments->buffers[i].parameter_offset, &address, sizeof address);
    }
}

static bool decode_function(gs_program *program, int index, int *decoded_count, gs_error *error) {
    const gs_ptx_module *module = program->module;
    const gs_ptx_function *function = &module->functions.items[index];
    int first = gs_ptx_first_instruction(module, function), end = gs_ptx_end_instruction(module, function);
    program->functions[index].reached = true;
    *decoded_count += end - first;
    if (*decoded_count > MOST_INSTRUCTIONS)
        return gs_refuse_size(program, "instructions", error);
    gs_operation *operations = gs_arena_allocate(&program->arena, end - first, sizeof *operations);
    for (int i = first; i < end; i++) {
        gs_operation *operation = program->decoded[i] = &operations[i - first];
        if (!gs_decode(module, i, &program->arena, operation, error))
            return false;
        if (operation->space == GS_PTX_PARAMETER &&
            (!function->is_entry ||
             gs_frame_parameter_of(module, &module->instructions.items[i]) != GS_PTX_NONE))
            operation->space = GS_PTX_LOCAL;
    }
    return true;
}

bool gs_prepare_program(gs_program *program, const gs_code_launch *launch, bool exact, gs_error *error) {
    const gs_ptx_module *module = launch->module;
    *program = (gs_program){.launch = launch, .module = module, .exact = exact};
    gs_arena *arena = &program->arena;
    program->parameters = gs_arena_allocate(arena, launch->arguments.parameter_bytes, 1);
    program->variable_addresses = gs_arena_allocate(arena, module->variables.count, sizeof(uint64_t));
    program->reached = gs_arena_allocate(arena, module->functions.count, sizeof(int));
    program->decoded = gs_arena_allocate(arena, module->instructions.count, sizeof(gs_operation *));
    program->emitted = gs_arena_allocate(arena, module->instructions.count, sizeof(gs_operation *));
    program->blocks = gs_arena_allocate(arena, module->blocks.count, sizeof(gs_program_block));
    program->loops = gs_arena_allocate(arena, module->loops.count, sizeof(gs_program_loop));
    program->functions = gs_arena_allocate(arena, module->functions.count, sizeof(gs_program_function));
    program->reached_count = gs_ptx_reach(module, launch->entry, program->reached);
    place_symbols(program);
    for (int i = 0, decoded_count = 0; i < program->reached_count; i++)
        if (!decode_function(program, program->reached[i], &decoded_count, error))
            return false;
    gs_build_flow(program);
    gs_slice_program(program);
    return gs_find_counters(program, error) && gs_emit_program(program, error);
}

void gs_release_program(gs_program *program) {
    gs_release_flow(&program->flow);
    gs_free(program->constants.items);
    gs_arena_release(&program->arena);
}
