// One instruction: its guard, mnemonic and operands. What they mean is for the interpreter to say.
#include <string.h>

#include "code/ptx/reader.h"

// By their starts.
static const char *const special_registers[] = {"%tid.",
                                                "%ntid.",
                                                "%ctaid.",
                                                "%nctaid.",
                                                "%laneid",
                                                "%warpid",
                                                "%nwarpid",
                                                "%smid",
                                                "%nsmid",
                                                "%gridid",
                                                "%lanemask_",
                                                "%clock",
                                                "%globaltimer",
                                                "%pm",
                                                "%envreg",
                                                "%cluster",
                                                "%nclusterid",
                                                "%is_explicit_cluster",
                                                "%total_smem",
                                                "%aggr_smem",
                                                "%dynamic_smem",
                                                "%reserved_smem",
                                                "%current_graph_exec"};

static bool is_special(gs_token name) {
    for (size_t i = 0; i < GS_COUNT_OF(special_registers); i++)
        if (name.length >= strlen(special_registers[i]) &&
            !memcmp(name.text, special_registers[i], strlen(special_registers[i])))
            return true;
    return false;
}

gs_ptx_operand gs_read_named_operand(gs_ptx_reader *reader, bool *has_selector) {
    gs_ptx_module *module = reader->module;
    gs_token whole = gs_expect_kind(&reader->tokens, GS_TOKEN_WORD, "an operand"), name = whole;
    const char *dot = memchr(name.text, '.', name.length);
    name.length = dot ? (size_t)(dot - name.text) : name.length;
    gs_binding found = gs_find_name(reader, name);
    gs_ptx_operand operand = {
        .kind = GS_PTX_SYMBOL, .index = GS_PTX_NONE, .variable = GS_PTX_NONE, .function = GS_PTX_NONE};
    if (found.index == GS_PTX_NONE) {
        if (!is_special(whole))
            gs_reject_ptx(&reader->tokens, name.place, "'%.*s' is not declared", GS_SHOW_TOKEN(whole));
        operand.kind = GS_PTX_SPECIAL;
        operand.name = gs_arena_text(&module->arena, whole.text, whole.length);
        return operand;
    }
    if (dot)
        *has_selector = true;
    if (found.kind == GS_NAME_REGISTER) {
        operand.kind = GS_PTX_REGISTER;
        operand.index = found.index;
    } else if (found.kind == GS_NAME_VARIABLE) {
        operand.variable = found.index;
        operand.name = module->variables.items[found.index].name;
    } else {
        operand.function = found.index;
        operand.name = module->functions.items[found.index].name;
    }
    return operand;
}

static int64_t read_offset(gs_tokens *tokens) {
    bool given = gs_token_is(tokens->next, "+") || gs_token_is(tokens->next, "-");
    return given ? (int64_t)gs_read_ptx_constant(tokens).value : 0;
}

static void add_source(gs_ptx_reader *reader, gs_ptx_operand source) {
    if (gs_within_limit(reader, reader->sources.count + 1, GS_PTX_MOST_OPERANDS,
                        "operands in one instruction"))
        GS_PUSH(reader->sources, source);
}

static gs_ptx_operand read_value(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_tokens *tokens = &reader->tokens;
    bool negated = gs_accept_token(tokens, "!");
    gs_ptx_operand value;
    if (gs_accept_token(tokens, "_")) // st may leave an element out
        value = (gs_ptx_operand){GS_PTX_SPECIAL, .index = GS_PTX_NONE, .name = "_"};
    else if (gs_starts_ptx_constant(tokens->next))
        value = gs_read_ptx_constant(tokens);
    else
        value = gs_read_named_operand(reader, &instruction->has_selector);
    value.negated = negated;
    return value;
}

static void read_source(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_tokens *tokens = &reader->tokens;
    bool vector = gs_accept_token(tokens, "{");
    do {
        gs_ptx_operand value = read_value(reader, instruction);
        if (value.kind == GS_PTX_SYMBOL)
            value.addend = read_offset(tokens);
        add_source(reader, value);
    } while (vector && gs_accept_token(tokens, ","));
    if (vector)
        gs_expect_token(tokens, "}");
}

// A texture's or a tensor's address has coordinates after its base.
static void read_address(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_tokens *tokens = &reader->tokens;
    int64_t *offset = reader->sources.count ? &instruction->second_offset : &instruction->offset;
    add_source(reader, read_value(reader, instruction));
    *offset = read_offset(tokens);
    while (gs_accept_token(tokens, ","))
        read_source(reader, instruction);
    gs_expect_token(tokens, "]");
    gs_accept_token(tokens, ".unified");
}

static int read_register(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_token name = reader->tokens.next;
    gs_ptx_operand operand = gs_read_named_operand(reader, &instruction->has_selector);
    if (operand.kind != GS_PTX_REGISTER)
        gs_reject_ptx(&reader->tokens, name.place, "expected a register, but found '%.*s'",
                      GS_SHOW_TOKEN(name));
    return operand.index;
}

static void read_destination(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    int index = gs_accept_token(&reader->tokens, "_") ? GS_PTX_NONE : read_register(reader, instruction);
    if (gs_within_limit(reader, reader->destinations.count + 1, GS_PTX_MOST_OPERANDS,
                        "operands in one instruction"))
        GS_PUSH(reader->destinations, index);
}

static void read_destinations(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_tokens *tokens = &reader->tokens;
    bool vector = gs_accept_token(tokens, "{");
    do
        read_destination(reader, instruction);
    while (vector && gs_accept_token(tokens, ","));
    if (vector)
        gs_expect_token(tokens, "}");
    if (gs_accept_token(tokens, "|"))
        read_destination(reader, instruction);
}

static bool writes_first_operand(gs_ptx_reader *reader, const gs_ptx_instruction *instruction) {
    gs_token first = reader->tokens.next;
    if (gs_ptx_is(instruction, "bar") || gs_ptx_is(instruction, "barrier"))
        return gs_ptx_has(instruction, "red");
    if (gs_ptx_is(instruction, "nanosleep") || gs_ptx_is(instruction, "stackrestore"))
        return false;
    return gs_token_is(first, "{") || (first.kind == GS_TOKEN_WORD && !gs_starts_ptx_constant(first));
}

static void read_operands(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_tokens *tokens = &reader->tokens;
    if (gs_token_is(tokens->next, ";"))
        return;
    if (writes_first_operand(reader, instruction)) {
        read_destinations(reader, instruction);
        if (!gs_accept_token(tokens, ","))
            return;
    }
    do {
        if (gs_accept_token(tokens, "["))
            read_address(reader, instruction);
        else
            read_source(reader, instruction);
    } while (gs_accept_token(tokens, ","));
}

// call (result), function, (arguments), prototype
static void read_call(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_tokens *tokens = &reader->tokens;
    if (gs_accept_token(tokens, "(")) {
        gs_place place = tokens->next.place;
        instruction->returned = gs_read_named_operand(reader, &instruction->has_selector).variable;
        if (instruction->returned == GS_PTX_NONE)
            gs_reject_ptx(tokens, place, "the result of a call must be a .param variable");
        gs_expect_token(tokens, ")");
        gs_expect_token(tokens, ",");
    }
    gs_ptx_operand callee = gs_read_named_operand(reader, &instruction->has_selector);
    instruction->callee = callee.function;
    if (callee.function == GS_PTX_NONE)
        add_source(reader, callee);
    while (gs_accept_token(tokens, ",")) {
        if (!gs_accept_token(tokens, "(")) {
            gs_expect_kind(tokens, GS_TOKEN_WORD, "a prototype");
        } else if (!gs_accept_token(tokens, ")")) {
            do
                read_source(reader, instruction);
            while (gs_accept_token(tokens, ","));
            gs_expect_token(tokens, ")");
        }
    }
}

void gs_use_label(gs_ptx_reader *reader, int instruction) {
    gs_token name = gs_expect_kind(&reader->tokens, GS_TOKEN_WORD, "a label");
    if (gs_within_limit(reader, reader->label_uses.count, GS_PTX_MOST_NAMES, "branch targets"))
        GS_PUSH(reader->label_uses, (gs_label_use){name, reader->scope, instruction});
}

// Inline assembly may have spaces between the parts.
static const char *read_mnemonic(gs_ptx_reader *reader, gs_token first) {
    char text[GS_PTX_LONGEST_MNEMONIC];
    size_t length = 0;
    for (gs_token part = first;; part = gs_take_token(&reader->tokens)) {
        if (!gs_within_limit(reader, length + part.length, GS_PTX_LONGEST_MNEMONIC,
                             "characters in a mnemonic"))
            break;
        memcpy(text + length, part.text, part.length);
        length += part.length;
        if (reader->tokens.next.kind != GS_TOKEN_DIRECTIVE)
            break;
    }
    return gs_arena_text(&reader->module->arena, text, length);
}

static void add_instruction(gs_ptx_reader *reader, gs_ptx_instruction *instruction) {
    gs_ptx_module *module = reader->module;
    if (!gs_within_limit(reader, module->instructions.count + 1, GS_PTX_MOST_INSTRUCTIONS, "instructions"))
        return;
    reader->operand_count += reader->sources.count + reader->destinations.count;
    gs_within_limit(reader, reader->operand_count, 4 * GS_PTX_MOST_INSTRUCTIONS, "operands");
    gs_ptx_operand *sources = gs_arena_allocate(&module->arena, reader->sources.count, sizeof *sources);
    for (size_t i = 0; i < reader->sources.count; i++)
        sources[instruction->source_count++] = reader->sources.items[i];
    instruction->sources = sources;
    instruction->destinations = gs_keep_indices(reader, &reader->destinations);
    instruction->destination_count = (int)reader->destinations.count;
    int *results = gs_arena_allocate(&module->arena, reader->destinations.count, sizeof *results);
    for (size_t i = 0; i < reader->destinations.count; i++)
        if (reader->destinations.items[i] != GS_PTX_NONE)
            results[instruction->result_count++] = reader->destinations.items[i];
    instruction->results = results;
    gs_describe_access(instruction);
    GS_PUSH(module->instructions, *instruction);
    GS_PUSH(reader->instruction_locations, reader->location);
}

static gs_ptx_instruction begin_instruction(gs_ptx_reader *reader, gs_place place) {
    reader->sources.count = reader->destinations.count = 0;
    return (gs_ptx_instruction){.mnemonic = "ret",
                                .guard = GS_PTX_NONE,
                                .callee = GS_PTX_NONE,
                                .returned = GS_PTX_NONE,
                                .place = place};
}

void gs_add_return(gs_ptx_reader *reader) {
    gs_ptx_instruction instruction =
        begin_instruction(reader, reader->module->functions.items[reader->function].place);
    add_instruction(reader, &instruction);
}

void gs_read_instruction(gs_ptx_reader *reader, gs_token first) {
    gs_tokens *tokens = &reader->tokens;
    gs_ptx_instruction instruction = begin_instruction(reader, first.place);
    if (gs_token_is(first, "@")) {
        instruction.guard_negated = gs_accept_token(tokens, "!");
        instruction.guard = read_register(reader, &instruction);
        first = gs_expect_kind(tokens, GS_TOKEN_WORD, "an instruction");
    }
    instruction.mnemonic = read_mnemonic(reader, first);
    if (gs_ptx_is(&instruction, "brx")) {
        add_source(reader, read_value(reader, &instruction));
        gs_expect_token(tokens, ",");
    }
    if (gs_ptx_is(&instruction, "bra") || gs_ptx_is(&instruction, "brx"))
        gs_use_label(reader, (int)reader->module->instructions.count);
    else if (gs_ptx_is(&instruction, "call"))
        read_call(reader, &instruction);
    else
        read_operands(reader, &instruction);
    gs_expect_token(tokens, ";");
    add_instruction(reader, &instruction);
}
