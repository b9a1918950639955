// Scopes, and what names mean in them.
#include "code/ptx/reader.h"

#define LONGEST_REGISTER_NUMBER 9

void gs_enter_scope(gs_ptx_reader *reader) {
    int depth = reader->scopes.count ? reader->scopes.items[reader->scope].depth + 1 : 0;
    gs_within_limit(reader, depth, GS_PTX_MOST_NESTING, "nested braces");
    gs_within_limit(reader, reader->scopes.count, GS_PTX_MOST_NAMES, "pairs of braces");
    GS_PUSH(reader->scopes, (gs_scope){reader->scope, depth, reader->visible.count, reader->parameter_bytes});
    reader->scope = (int)reader->scopes.count - 1;
}

// Ranges are kept apart, since %r and %r<9> may both be declared.
static int64_t *slot_of(gs_ptx_reader *reader, gs_token name, gs_name_kind kind) {
    return gs_map_slot(kind == GS_NAME_REGISTER_RANGE ? &reader->range_names : &reader->names, name.text,
                       name.length);
}

void gs_leave_scope(gs_ptx_reader *reader) {
    const gs_scope *scope = &reader->scopes.items[reader->scope];
    while (reader->visible.count > scope->first_visible) {
        const gs_binding *binding = &reader->bindings.items[reader->visible.items[--reader->visible.count]];
        *slot_of(reader, binding->name, binding->kind) = binding->hidden;
    }
    reader->parameter_bytes = scope->parameter_bytes;
    reader->scope = scope->parent;
}

void gs_bind_name(gs_ptx_reader *reader, gs_token name, gs_name_kind kind, int index, int bits) {
    if (!gs_within_limit(reader, reader->bindings.count, GS_PTX_MOST_NAMES, "declarations"))
        return;
    int64_t *slot = slot_of(reader, name, kind);
    if (*slot != GS_ABSENT && reader->bindings.items[*slot].scope == reader->scope && !gs_token_is(name, "_"))
        gs_reject_ptx(&reader->tokens, name.place, "'%.*s' is declared twice", GS_SHOW_TOKEN(name));
    GS_PUSH(reader->visible, (int)reader->bindings.count);
    GS_PUSH(reader->bindings, (gs_binding){name, kind, index, bits, reader->scope, *slot});
    *slot = (int64_t)reader->bindings.count - 1;
}

void gs_rebind_name(gs_ptx_reader *reader, gs_token name, int index) {
    reader->bindings.items[gs_map_get(&reader->names, name.text, name.length)].index = index;
}

int gs_new_register(gs_ptx_reader *reader, int bits) {
    gs_ptx_module *module = reader->module;
    gs_within_limit(reader, module->register_bits.count, GS_PTX_MOST_NAMES, "registers");
    GS_PUSH(module->register_bits, (uint8_t)bits);
    return (int)module->register_bits.count - 1;
}

// The latest range that holds the register, if it is later than the binding `plain`.
static bool find_in_range(gs_ptx_reader *reader, gs_token name, int64_t plain, gs_binding *found) {
    size_t stem = name.length;
    int64_t number = 0;
    for (int64_t unit = 1; stem > 1 && name.length - stem < LONGEST_REGISTER_NUMBER; unit *= 10) {
        if (name.text[stem - 1] < '0' || name.text[stem - 1] > '9')
            break;
        number += unit * (name.text[--stem] - '0');
    }
    int64_t range = stem < name.length ? gs_map_get(&reader->range_names, name.text, stem) : GS_ABSENT;
    while (range > plain && number >= reader->bindings.items[range].index)
        range = reader->bindings.items[range].hidden;
    if (range <= plain)
        return false;
    int64_t key[] = {range, number};
    int64_t *slot = gs_map_slot(&reader->range_registers, key, sizeof key);
    if (*slot == GS_ABSENT)
        *slot = gs_new_register(reader, reader->bindings.items[range].bits);
    *found = (gs_binding){.name = name, .kind = GS_NAME_REGISTER, .index = (int)*slot};
    return true;
}

gs_binding gs_find_name(gs_ptx_reader *reader, gs_token name) {
    int64_t plain = gs_map_get(&reader->names, name.text, name.length);
    gs_binding found = {.index = GS_PTX_NONE};
    if (!find_in_range(reader, name, plain, &found) && plain != GS_ABSENT)
        found = reader->bindings.items[plain];
    return found;
}

// A label may be used before its place, so each is kept under its scope and a number for its name.
static int64_t *label_slot(gs_ptx_reader *reader, int scope, gs_token name) {
    int64_t *number = gs_map_slot(&reader->label_names, name.text, name.length);
    if (*number == GS_ABSENT)
        *number = (int64_t)reader->label_names.count;
    int64_t key[] = {scope, *number};
    return gs_map_slot(&reader->label_index, key, sizeof key);
}

void gs_define_label(gs_ptx_reader *reader, gs_token name, gs_label label) {
    gs_within_limit(reader, reader->label_index.count, GS_PTX_MOST_NAMES, "labels");
    int64_t *slot = label_slot(reader, reader->scope, name);
    if (*slot != GS_ABSENT)
        gs_reject_ptx(&reader->tokens, name.place, "the label '%.*s' is defined twice", GS_SHOW_TOKEN(name));
    *slot = (int64_t)reader->labels.count;
    GS_PUSH(reader->labels, label);
}

const gs_label *gs_find_label(gs_ptx_reader *reader, const gs_label_use *use) {
    int64_t number = gs_map_get(&reader->label_names, use->name.text, use->name.length);
    for (int scope = use->scope; scope; scope = reader->scopes.items[scope].parent) {
        int64_t key[] = {scope, number}, label = gs_map_get(&reader->label_index, key, sizeof key);
        if (label != GS_ABSENT)
            return &reader->labels.items[label];
    }
    gs_reject_ptx(&reader->tokens, use->name.place, "there is no label '%.*s' in this function",
                  GS_SHOW_TOKEN(use->name));
    return NULL;
}
