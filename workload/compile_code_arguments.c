// Lays a `code`'s `args` out as the kernel's parameters.
#include <string.h>

#include "base/random.h"
#include "code/reach.h"
#include "workload/compile_code.h"

enum {
    POINTER_BYTES = 8,
    MOST_BUFFERS = 4096,
};

typedef struct argument_layout {
    gs_code_reader *reader;
    uint8_t *bytes;
    GS_ARRAY(gs_buffer) buffers;
    // Of the parameter in hand.
    int index;
    const gs_ptx_parameter *parameter;
    const char *source_type; // or null
} argument_layout;

static const char *type_of(const gs_code_reader *reader, int index) {
    const gs_ptx_parameter *parameter = &reader->function->parameters[index];
    if (reader->signature.type_count == reader->function->parameter_count)
        return reader->signature.types[index];
    return parameter->is_struct ? "a struct" : parameter->type;
}

// Puts the parameter before the cause, which the error holds.
static bool blame(const argument_layout *layout, const gs_node *node) {
    const gs_code_reader *reader = layout->reader;
    return gs_fail_at(reader->error, node->place, "parameter %d of %.200s is %.200s: %s", layout->index + 1,
                      reader->signature.name, type_of(reader, layout->index), reader->error->message);
}

static bool refuse(const argument_layout *layout, const gs_node *node, const char *cause) {
    gs_fail(layout->reader->error, "%s", cause);
    return blame(layout, node);
}

static bool is_pointer(const char *type) {
    return type && (strchr(type, '\0')[-1] == '*' || strstr(type, "(*)"));
}

// False for an enum, a struct, a pointer and an unknown type.
static bool find_source_type(const char *name, gs_element_type *type) {
    static const char *const names[GS_ELEMENT_TYPE_COUNT][2] = {
        {"__half", ""},       {"__nv_bfloat16", ""},   {"float", ""},
        {"double", ""},       {"signed char", "char"}, {"unsigned char", "bool"},
        {"short", ""},        {"unsigned short", ""},  {"int", ""},
        {"unsigned int", ""}, {"long", "long long"},   {"unsigned long", "unsigned long long"}};
    for (*type = 0; name && *type < GS_ELEMENT_TYPE_COUNT; ++*type)
        if (!strcmp(name, names[*type][0]) || !strcmp(name, names[*type][1]))
            return true;
    return false;
}

static bool is_buffer(const gs_node *node) {
    return gs_node_get(node, "buffer");
}

// As in {i32: 5}.
static bool is_typed(const gs_node *node, gs_element_type *type) {
    return node->kind == GS_NODE_MAP && node->count == 1 && gs_find_element_type(node->first->key, type);
}

static bool put_number(argument_layout *layout, const gs_node *node, gs_element_type type, bool either_sign,
                       int64_t offset) {
    const char *text = "";
    uint64_t bits = 0;
    if (!gs_read_text(node, &text, layout->reader->error))
        return false;
    bool parsed = gs_parse_element(text, type, either_sign, &bits, layout->reader->error);
    if (!parsed && !is_pointer(layout->source_type))
        return blame(layout, node);
    if ((bits || !parsed) && is_pointer(layout->source_type))
        return refuse(layout, node,
                      node->place.line ? "give it a buffer, as in {buffer: f32, count: 4096}, or 0"
                                       : "give it a buffer, as in f32[4096], or 0");
    if (bits > 1 && layout->source_type && !strcmp(layout->source_type, "bool"))
        return refuse(layout, node, "give it true or false");
    memcpy(layout->bytes + layout->parameter->offset + offset, &bits, gs_element_bytes(type));
    return true;
}

// Signs do not matter, and a pointer to bytes may lead to anything.
static void warn_of_other_type(const argument_layout *layout, const gs_node *node, gs_element_type given) {
    gs_code_reader *reader = layout->reader;
    const char *pointer = layout->source_type;
    if (!is_pointer(pointer) || strchr(pointer, '*') != strrchr(pointer, '*'))
        return;
    const char *end = strchr(pointer, '*');
    const char *qualifiers[] = {strstr(pointer, " const"), strstr(pointer, " volatile")};
    for (size_t i = 0; i < GS_COUNT_OF(qualifiers); i++)
        end = qualifiers[i] && qualifiers[i] < end ? qualifiers[i] : end;
    gs_element_type type;
    if (!find_source_type(gs_arena_text(&reader->scratch, pointer, end - pointer), &type) || type == given ||
        gs_element_bytes(type) == 1 ||
        (!gs_is_floating(type) && !gs_is_floating(given) &&
         gs_element_bytes(type) == gs_element_bytes(given)))
        return;
    const void **warned = gs_kept_for(reader->compiler, layout->parameter);
    if (!*warned)
        gs_warn_at(reader->compiler->listener, node->place,
                   "parameter %d of %.200s is %.200s, and its buffer is of %s; did you mean %s?",
                   layout->index + 1, reader->signature.name, pointer, gs_element_type_names[given],
                   gs_element_type_names[type]);
    *warned = layout->parameter;
}

static bool put_buffer(argument_layout *layout, const gs_node *node, int64_t offset, const char *name) {
    gs_buffer buffer;
    if (layout->buffers.count == MOST_BUFFERS)
        return refuse(layout, node, "the launch has too many buffers");
    if (!gs_read_buffer_keys(layout->reader, node, &buffer))
        return false;
    warn_of_other_type(layout, node, buffer.type);
    buffer.seed = gs_mix(layout->buffers.count + 1);
    buffer.parameter_offset = layout->parameter->offset + (int)offset;
    buffer.name = gs_keep_text(layout->reader->compiler, name);
    GS_PUSH(layout->buffers, buffer);
    return true;
}

typedef struct extent {
    int64_t size, alignment;
} extent;

static int64_t align(int64_t offset, int64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

// The size is 0 for what is no member.
static extent extent_of(const gs_node *node) {
    gs_element_type type;
    if (is_buffer(node))
        return (extent){POINTER_BYTES, POINTER_BYTES};
    if (is_typed(node, &type))
        return (extent){gs_element_bytes(type), gs_element_bytes(type)};
    extent whole = {0, 1};
    if (node->kind != GS_NODE_LIST)
        return whole;
    GS_EACH_CHILD (member, node) {
        extent part = extent_of(member);
        if (!part.size)
            return part;
        whole =
            (extent){align(whole.size, part.alignment) + part.size, GS_MAX(whole.alignment, part.alignment)};
    }
    whole.size = GS_MAX(align(whole.size, whole.alignment), 1); // as in C++, an empty struct has one byte
    return whole;
}

static bool put_member(argument_layout *layout, const gs_node *node, int64_t offset, const char *name) {
    gs_element_type type;
    if (is_buffer(node))
        return put_buffer(layout, node, offset, name);
    if (is_typed(node, &type))
        return put_number(layout, node->first, type, false, offset);
    int number = 1;
    GS_EACH_CHILD (member, node) {
        extent part = extent_of(member);
        offset = align(offset, part.alignment);
        if (!put_member(layout, member, offset,
                        gs_arena_format(&layout->reader->scratch, "member %d of %s", number++, name)))
            return false;
        offset += part.size;
    }
    return true;
}

static bool put_struct(argument_layout *layout, const gs_node *node, const char *name) {
    int64_t size = node->kind == GS_NODE_LIST ? extent_of(node).size : 0;
    if (!size)
        return refuse(
            layout, node,
            node->place.line
                ? "give it a list of buffers and typed numbers, as in [{i32: 5}, {buffer: f32, count: 64}]"
                : "give it a list of buffers and typed numbers, as in {i32=5,f32[64]}");
    if (size == layout->parameter->bytes)
        return put_member(layout, node, 0, name);
    gs_fail(
        layout->reader->error,
        "it has %d bytes, and these members make %lld; list them all in their order, with any padding that "
        "alignas adds",
        layout->parameter->bytes, (long long)size);
    return blame(layout, node);
}

// PTX tells only a parameter's size, and mostly whether it is a floating-point number.
static gs_element_type guess_type(const gs_ptx_parameter *parameter, const gs_node *node) {
    bool has_point = node->kind == GS_NODE_SCALAR && strchr(node->text, '.');
    char letter = *parameter->type == 'f' || (*parameter->type == 'b' && has_point) ? 'f' : 'u';
    for (gs_element_type type = 0; type < GS_ELEMENT_TYPE_COUNT; type++)
        if (*gs_element_type_names[type] == letter && gs_element_bytes(type) == parameter->bytes)
            return type;
    return GS_ELEMENT_TYPE_COUNT;
}

static bool put_argument(argument_layout *layout, const gs_node *node) {
    const gs_ptx_parameter *parameter = layout->parameter;
    const char *name = gs_arena_format(&layout->reader->scratch, "argument %d", layout->index + 1);
    gs_element_type type, given;
    bool is_known =
        find_source_type(layout->source_type, &type) && gs_element_bytes(type) == parameter->bytes;
    type = is_known ? type : guess_type(parameter, node);
    if ((parameter->is_struct && !is_known) || type == GS_ELEMENT_TYPE_COUNT)
        return put_struct(layout, node, name);
    bool takes_buffer = parameter->bytes == POINTER_BYTES && !is_known && *parameter->type != 'f';
    bool spells_buffer = node->kind == GS_NODE_SCALAR && strchr(node->text, '[');
    if ((is_buffer(node) || spells_buffer) && !takes_buffer)
        return refuse(layout, node, "give it a number, not a buffer");
    if (spells_buffer)
        return refuse(layout, node,
                      "only --arg takes that form; here, write a buffer as in {buffer: f32, count: 4096}");
    if (is_buffer(node))
        return put_buffer(layout, node, 0, name);
    if (node->kind == GS_NODE_SCALAR)
        return put_number(layout, node, type, !is_known, 0);
    if (!is_typed(node, &given))
        return refuse(layout, node,
                      !takes_buffer      ? "give it a number"
                      : node->place.line ? "give it a buffer, as in {buffer: f32, count: 4096}"
                                         : "give it a buffer, as in f32[4096]");
    bool suits = gs_element_bytes(given) == parameter->bytes &&
                 (gs_is_floating(given) == gs_is_floating(type) || (!is_known && *parameter->type == 'b'));
    return suits ? put_number(layout, node->first, given, false, 0)
                 : refuse(layout, node, "the number is of another type; leave its type out");
}

// Triton adds pointers to scratch memory, which most kernels never read.
static int count_needed(const gs_code_reader *reader) {
    const gs_ptx_function *function = reader->function;
    int count = function->parameter_count;
    while (
        count && function->required_block[0] && !*reader->signature.parameters &&
        function->parameters[count - 1].bytes == POINTER_BYTES &&
        !gs_uses_name(reader->compiled->module, gs_entry_index(reader), function->parameters[count - 1].name))
        count--;
    return count;
}

static bool check_count(gs_code_reader *reader, int given, gs_place place) {
    int count = reader->function->parameter_count, needed = given < count ? count_needed(reader) : count;
    if (given >= needed && given <= count)
        return true;
    const char *types = "";
    for (int i = 0; i < needed && strlen(types) < sizeof(gs_error) / 2; i++)
        types = gs_arena_format(&reader->scratch, "%s%s%.200s", types, i ? ", " : "", type_of(reader, i));
    return gs_fail_at(reader->error, place, "%.200s(%s) takes %d argument%s, not %d; give %s for each",
                      reader->signature.name, types, needed, needed == 1 ? "" : "s", given,
                      place.line ? "one item of 'args'" : "one --arg");
}

bool gs_lay_out_arguments(gs_code_reader *reader) {
    const gs_node *list = reader->keys[GS_CODE_ARGS];
    const gs_ptx_function *function = reader->function;
    if (!gs_expect_list(list, reader->error) ||
        !check_count(reader, list ? list->count : 0, (list ? list : reader->map)->place))
        return false;
    gs_arena *arena = &reader->compiler->model->arena;
    argument_layout layout = {.reader = reader,
                              .bytes = gs_arena_allocate(arena, function->parameter_bytes, 1)};
    bool ok = true, types_known = reader->signature.type_count == function->parameter_count;
    for (const gs_node *node = list ? list->first : NULL; node && ok; node = node->next, layout.index++) {
        layout.parameter = &function->parameters[layout.index];
        layout.source_type = types_known ? reader->signature.types[layout.index] : NULL;
        ok = put_argument(&layout, node);
    }
    gs_buffer *buffers = gs_arena_allocate(arena, layout.buffers.count, sizeof *buffers);
    for (size_t i = 0; i < layout.buffers.count; i++)
        buffers[i] = layout.buffers.items[i];
    reader->code->arguments =
        (gs_arguments){layout.bytes, function->parameter_bytes, buffers, (int)layout.buffers.count};
    gs_free(layout.buffers.items);
    return ok;
}
