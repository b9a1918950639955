// A whole PTX file.
#include <string.h>

#include "code/ptx/reader.h"

#define MOST_EFFORT 200000000
#define MOST_TARGET 9999

bool gs_within_limit(gs_ptx_reader *reader, size_t count, int most, const char *what) {
    if (count > (size_t)most)
        gs_reject_ptx(&reader->tokens, reader->tokens.next.place,
                      "gpusim reads at most %d %s; compile the kernel in a file of its own, or unroll less",
                      most, what);
    return !reader->tokens.failed;
}

bool gs_spend_effort(gs_ptx_reader *reader, int64_t steps) {
    reader->effort += steps;
    if (reader->effort > MOST_EFFORT)
        gs_reject_ptx(
            &reader->tokens, reader->module->functions.items[reader->function].place,
            "the branches and calls of this file are too intricate for gpusim to analyse; compile the "
            "kernel in a file of its own, or unroll less");
    return !reader->tokens.failed;
}

const int *gs_keep_indices(gs_ptx_reader *reader, const gs_indices *indices) {
    int *kept = gs_arena_allocate(&reader->module->arena, indices->count, sizeof *kept);
    return indices->count ? memcpy(kept, indices->items, indices->count * sizeof *kept) : kept;
}

static bool is_linkage(gs_token token) {
    return gs_token_is(token, ".visible") || gs_token_is(token, ".extern") || gs_token_is(token, ".weak") ||
           gs_token_is(token, ".common");
}

static bool starts_function(gs_token token) {
    return gs_token_is(token, ".entry") || gs_token_is(token, ".func");
}

bool gs_starts_module_item(gs_token token) {
    return is_linkage(token) || starts_function(token) || gs_starts_declaration(token);
}

static void read_target(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    do {
        gs_token name = gs_expect_kind(tokens, GS_TOKEN_WORD, "a target, such as sm_90");
        const char *text = gs_arena_text(&reader->module->arena, name.text, name.length);
        if (!strncmp(text, "sm_", 3) || !strncmp(text, "compute_", 8))
            reader->module->target = (int)GS_MIN(strtol(strchr(text, '_') + 1, NULL, 10), MOST_TARGET);
    } while (gs_accept_token(tokens, ","));
}

static void read_head(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    if (!gs_accept_token(tokens, ".version"))
        gs_reject_ptx(tokens, tokens->next.place,
                      "this is not PTX, which begins with .version; `nvcc -ptx -lineinfo` makes it");
    gs_expect_kind(tokens, GS_TOKEN_NUMBER, "a version");
    gs_expect_token(tokens, ".target");
    read_target(reader);
    gs_place place = tokens->next.place;
    if (gs_accept_token(tokens, ".address_size") && gs_read_ptx_count(tokens, INT32_MAX) != 64)
        gs_reject_ptx(tokens, place, "gpusim reads only PTX with 64-bit addresses");
}

static void read_alias(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    gs_token alias = gs_expect_kind(tokens, GS_TOKEN_WORD, "a function");
    gs_expect_token(tokens, ",");
    gs_binding meant = gs_find_name(reader, gs_expect_kind(tokens, GS_TOKEN_WORD, "a function"));
    if (meant.kind != GS_NAME_FUNCTION || gs_find_name(reader, alias).kind != GS_NAME_FUNCTION)
        gs_reject_ptx(tokens, alias.place, "both names of an .alias must be declared as functions");
    else
        gs_rebind_name(reader, alias, meant.index);
    gs_expect_token(tokens, ";");
}

static void read_item(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    bool external = false;
    while (is_linkage(tokens->next))
        external |= gs_token_is(gs_take_token(tokens), ".extern");
    if (starts_function(tokens->next)) {
        gs_read_function(reader);
    } else if (gs_starts_declaration(tokens->next)) {
        gs_read_declaration(reader, external);
    } else if (gs_accept_token(tokens, ".file")) {
        gs_read_file_directive(reader);
    } else if (gs_accept_token(tokens, ".loc")) {
        gs_read_location(reader);
    } else if (gs_accept_token(tokens, ".section")) {
        gs_take_token(tokens);
        gs_skip_group(tokens, "{", "}");
    } else if (gs_accept_token(tokens, ".pragma")) {
        reader->module_no_unroll |= gs_read_pragma(tokens);
    } else if (gs_accept_token(tokens, ".alias")) {
        read_alias(reader);
    } else if (!gs_accept_token(tokens, ";")) {
        gs_reject_next(tokens, "a function or a variable");
    }
}

static void release_reader(gs_ptx_reader *reader) {
    gs_map *maps[] = {&reader->names,       &reader->range_names, &reader->range_registers,
                      &reader->label_names, &reader->label_index, &reader->location_index,
                      &reader->file_index};
    for (size_t i = 0; i < GS_COUNT_OF(maps); i++)
        gs_map_release(maps[i]);
    void *arrays[] = {
        reader->bindings.items, reader->visible.items,      reader->scopes.items,
        reader->labels.items,   reader->label_uses.items,   reader->no_unroll_marks.items,
        reader->sources.items,  reader->destinations.items, reader->initial.items,
        reader->files.items,    reader->locations.items,    reader->instruction_locations.items};
    for (size_t i = 0; i < GS_COUNT_OF(arrays); i++)
        gs_free(arrays[i]);
}

gs_ptx_module *gs_read_ptx(const char *name, const char *text, size_t size, gs_error *error) {
    if (size > GS_PTX_MOST_BYTES) {
        gs_fail_at(error, (gs_place){name, 0, 0},
                   "gpusim reads at most %d MiB of PTX; compile the kernel in a file of its own",
                   GS_PTX_MOST_BYTES >> 20);
        return NULL;
    }
    gs_ptx_module *module = GS_NEW(gs_ptx_module, 1);
    module->name = gs_arena_copy(&module->arena, name);
    gs_ptx_reader reader = {.module = module};
    gs_start_tokens(&reader.tokens, module->name, size ? text : "", size, error);
    gs_enter_scope(&reader);
    read_head(&reader);
    while (reader.tokens.next.kind != GS_TOKEN_END)
        read_item(&reader);
    if (!reader.tokens.failed) {
        gs_link_module(&reader);
        gs_resolve_places(&reader);
    }
    release_reader(&reader);
    if (!reader.tokens.failed)
        return module;
    gs_ptx_module_free(module);
    return NULL;
}

void gs_ptx_module_free(gs_ptx_module *module) {
    if (!module)
        return;
    gs_free(module->functions.items);
    gs_free(module->blocks.items);
    gs_free(module->instructions.items);
    gs_free(module->loops.items);
    gs_free(module->register_bits.items);
    gs_free(module->variables.items);
    gs_free(module->relocations.items);
    gs_arena_release(&module->arena);
    gs_free(module);
}
