// Entries and device functions: their heads and the statements of their bodies.
#include <string.h>

#include "code/ptx/reader.h"

#define FRAME_ALIGNMENT 16
#define MOST_HINT (1 << 20)

static gs_ptx_function *current(gs_ptx_reader *reader) {
    return &reader->module->functions.items[reader->function];
}

bool gs_read_pragma(gs_tokens *tokens) {
    bool no_unroll = false;
    do {
        gs_token text = gs_expect_kind(tokens, GS_TOKEN_STRING, "a string");
        text.kind = GS_TOKEN_WORD;
        no_unroll |= gs_token_is(text, "nounroll");
    } while (gs_accept_token(tokens, ","));
    gs_expect_token(tokens, ";");
    return no_unroll;
}

static void read_parameters(gs_ptx_reader *reader, gs_ptx_function *head) {
    gs_tokens *tokens = &reader->tokens;
    if (!gs_accept_token(tokens, "(") || gs_accept_token(tokens, ")"))
        return;
    GS_ARRAY(gs_ptx_parameter) parameters = {0};
    do {
        gs_ptx_parameter parameter = gs_read_parameter(reader, !head->is_entry);
        head->parameter_bytes = parameter.offset + parameter.bytes;
        GS_PUSH(parameters, parameter);
    } while (gs_accept_token(tokens, ","));
    gs_expect_token(tokens, ")");
    gs_ptx_parameter *kept = gs_arena_allocate(&reader->module->arena, parameters.count, sizeof *kept);
    head->parameters = memcpy(kept, parameters.items, parameters.count * sizeof *kept);
    head->parameter_count = (int)parameters.count;
    gs_free(parameters.items);
}

static void read_hints(gs_ptx_reader *reader, gs_ptx_function *head) {
    gs_tokens *tokens = &reader->tokens;
    while (tokens->next.kind == GS_TOKEN_DIRECTIVE && !gs_starts_module_item(tokens->next)) {
        gs_token hint = gs_take_token(tokens);
        if (gs_token_is(hint, ".pragma")) {
            reader->function_no_unroll |= gs_read_pragma(tokens);
            continue;
        }
        int values[3] = {1, 1, 1};
        for (int i = 0; i < 3 && (i ? gs_accept_token(tokens, ",") : tokens->next.kind == GS_TOKEN_NUMBER);
             i++)
            values[i] = (int)gs_read_ptx_count(tokens, MOST_HINT);
        if (gs_token_is(hint, ".maxntid"))
            head->most_threads = (int)GS_MIN((int64_t)values[0] * values[1] * values[2], MOST_HINT);
        else if (gs_token_is(hint, ".reqntid"))
            memcpy(head->required_block, values, sizeof values);
        else if (gs_token_is(hint, ".reqnctapercluster"))
            memcpy(head->required_cluster, values, sizeof values);
        else if (gs_token_is(hint, ".minnctapersm"))
            head->least_blocks = values[0];
        else if (gs_token_is(hint, ".maxnreg"))
            head->most_registers = values[0];
    }
}

static void read_label(gs_ptx_reader *reader, gs_token name) {
    gs_tokens *tokens = &reader->tokens;
    gs_label label = {(int)reader->module->instructions.count, (int)reader->label_uses.count, 0};
    if (gs_accept_token(tokens, ".branchtargets")) {
        do {
            gs_use_label(reader, GS_PTX_NONE);
            label.use_count++;
        } while (gs_accept_token(tokens, ","));
        gs_expect_token(tokens, ";");
    } else if (gs_accept_token(tokens, ".callprototype") || gs_accept_token(tokens, ".calltargets")) {
        while (tokens->next.kind != GS_TOKEN_END && !gs_token_is(tokens->next, ";"))
            gs_take_token(tokens);
        gs_expect_token(tokens, ";");
    }
    gs_define_label(reader, name, label);
}

static void read_statement(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    if (tokens->next.kind == GS_TOKEN_WORD || gs_token_is(tokens->next, "@")) {
        gs_token first = gs_take_token(tokens);
        if (first.kind == GS_TOKEN_WORD && gs_accept_token(tokens, ":"))
            read_label(reader, first);
        else
            gs_read_instruction(reader, first);
    } else if (gs_accept_token(tokens, ".loc")) {
        gs_read_location(reader);
    } else if (gs_starts_declaration(tokens->next)) {
        gs_read_declaration(reader, false);
    } else if (gs_accept_token(tokens, ".extern") && gs_starts_declaration(tokens->next)) {
        gs_read_declaration(reader, true);
    } else if (gs_accept_token(tokens, ".file")) {
        gs_read_file_directive(reader);
    } else if (gs_accept_token(tokens, ".pragma")) {
        if (gs_read_pragma(tokens))
            GS_PUSH(reader->no_unroll_marks, (int)reader->module->instructions.count);
    } else if (!gs_accept_token(tokens, ";")) {
        gs_reject_next(tokens, "an instruction, a declaration or '}'");
    }
}

static void read_body(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    int outside = reader->scope;
    do {
        if (gs_accept_token(tokens, "{"))
            gs_enter_scope(reader);
        else if (gs_accept_token(tokens, "}"))
            gs_leave_scope(reader);
        else
            read_statement(reader);
    } while (reader->scope != outside && !tokens->failed);
}

// The parameters of calls follow the local variables, whose size is known only now.
static void finish_frame(gs_ptx_reader *reader, size_t first_variable) {
    gs_ptx_module *module = reader->module;
    uint64_t start = gs_align_up(reader->local_bytes, FRAME_ALIGNMENT);
    for (size_t i = first_variable; i < module->variables.count; i++)
        if (module->variables.items[i].in_frame && module->variables.items[i].space == GS_PTX_PARAMETER)
            module->variables.items[i].address += start;
    current(reader)->local_bytes = (int)reader->local_bytes;
    current(reader)->frame_bytes = (int)gs_align_up(start + reader->most_parameter_bytes, FRAME_ALIGNMENT);
}

static void define(gs_ptx_reader *reader, const gs_ptx_function *head, size_t first_variable) {
    gs_ptx_module *module = reader->module;
    gs_ptx_function *function = current(reader);
    if (function->block_count)
        gs_reject_ptx(&reader->tokens, head->place, "'%.80s' is defined twice", head->name);
    *function = *head;
    function->first_register = (int)module->register_bits.count;
    reader->first_instruction = (int)module->instructions.count;
    reader->location = GS_PTX_NONE;
    reader->labels.count = reader->label_uses.count = reader->no_unroll_marks.count = 0;
    read_body(reader);
    function->register_count = (int)module->register_bits.count - function->first_register;
    finish_frame(reader, first_variable);
    if (!reader->tokens.failed)
        gs_find_basic_blocks(reader);
}

// The name belongs to the module's scope, but comes after the result, which belongs to the function's.
static gs_token name_after_result(gs_tokens tokens) {
    if (gs_token_is(tokens.next, "("))
        gs_skip_group(&tokens, "(", ")");
    return tokens.next;
}

static void declare(gs_ptx_reader *reader, gs_token name) {
    gs_ptx_module *module = reader->module;
    gs_binding earlier = gs_find_name(reader, name);
    reader->function = earlier.kind == GS_NAME_FUNCTION ? earlier.index : (int)module->functions.count;
    if (earlier.kind == GS_NAME_FUNCTION)
        return;
    gs_within_limit(reader, module->functions.count + 1, GS_PTX_MOST_FUNCTIONS, "functions");
    gs_bind_name(reader, name, GS_NAME_FUNCTION, reader->function, 0);
    GS_PUSH(module->functions,
            (gs_ptx_function){.name = gs_arena_text(&module->arena, name.text, name.length),
                              .place = name.place,
                              .result = GS_PTX_NONE});
}

void gs_read_function(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    gs_ptx_function head = {.is_entry = gs_token_is(gs_take_token(tokens), ".entry"), .result = GS_PTX_NONE};
    if (gs_accept_token(tokens, ".attribute"))
        gs_skip_group(tokens, "(", ")");
    declare(reader, name_after_result(*tokens));
    size_t first_variable = reader->module->variables.count;
    reader->launch_bytes = reader->local_bytes = reader->most_parameter_bytes = 0;
    reader->function_no_unroll = reader->module_no_unroll;
    gs_enter_scope(reader);
    int scope = reader->scope;
    if (gs_accept_token(tokens, "(") && !gs_accept_token(tokens, ")")) {
        head.result = gs_read_parameter(reader, true).variable;
        gs_expect_token(tokens, ")");
    }
    head.name = current(reader)->name;
    head.place = gs_expect_kind(tokens, GS_TOKEN_WORD, "the function's name").place;
    read_parameters(reader, &head);
    read_hints(reader, &head);
    if (gs_token_is(tokens->next, "{"))
        define(reader, &head, first_variable);
    else if (!gs_accept_token(tokens, ";") && !gs_starts_module_item(tokens->next))
        gs_expect_token(tokens, "{");
    reader->scope = scope;
    gs_leave_scope(reader);
}
