// Declarations of registers, variables and parameters, with their initial values.
#include <string.h>

#include "code/ptx/reader.h"

#define MOST_DIMENSIONS 8
#define MOST_ALIGNMENT (1 << 20)
#define MOST_GLOBAL_BYTES (INT64_C(1) << 38)
#define MOST_OTHER_BYTES (1 << 24)

static const struct {
    const char *name;
    gs_ptx_space space;
} spaces[] = {{".reg", GS_PTX_GENERIC}, {".global", GS_PTX_GLOBAL},  {".shared", GS_PTX_SHARED},
              {".local", GS_PTX_LOCAL}, {".const", GS_PTX_CONSTANT}, {".param", GS_PTX_PARAMETER}};

typedef struct declaration {
    gs_ptx_space space; // generic for registers
    gs_token type;
    int bits, vector, alignment;
    int dimension_count;
    uint64_t sizes[MOST_DIMENSIONS + 1]; // in bytes: of the whole, and of what each further index selects
} declaration;

static int find_space(gs_token token) {
    for (size_t i = 0; i < GS_COUNT_OF(spaces); i++)
        if (gs_token_is(token, spaces[i].name))
            return (int)i;
    return GS_PTX_NONE;
}

bool gs_starts_declaration(gs_token token) {
    return find_space(token) != GS_PTX_NONE;
}

static int read_alignment(gs_tokens *tokens) {
    gs_place place = tokens->next.place;
    int alignment = (int)gs_read_ptx_count(tokens, MOST_ALIGNMENT);
    if (!alignment || alignment & (alignment - 1))
        gs_reject_ptx(tokens, place, "an alignment must be a power of two");
    return alignment;
}

static void read_attributes(gs_tokens *tokens, declaration *declared) {
    bool of_pointee = false;
    while (tokens->next.kind == GS_TOKEN_DIRECTIVE) {
        gs_token word = gs_take_token(tokens);
        int bits = gs_ptx_type_bits(word.text + 1, word.length - 1);
        if (gs_token_is(word, ".texref") || gs_token_is(word, ".surfref") || gs_token_is(word, ".samplerref"))
            bits = 64;
        if (bits) {
            declared->type = word;
            declared->bits = bits;
        } else if (gs_token_is(word, ".align")) {
            int alignment = read_alignment(tokens);
            declared->alignment = of_pointee ? declared->alignment : alignment;
        } else if (gs_token_is(word, ".v2") || gs_token_is(word, ".v4") || gs_token_is(word, ".v8")) {
            declared->vector = word.text[2] - '0';
        } else if (gs_token_is(word, ".attribute")) {
            gs_skip_group(tokens, "(", ")");
        } else if (gs_token_is(word, ".ptr")) {
            of_pointee = true;
        } else if (!of_pointee || !gs_starts_declaration(word)) {
            gs_reject_ptx(tokens, word.place, "'%.*s' is no type that gpusim knows", GS_SHOW_TOKEN(word));
        }
    }
    if (!declared->bits)
        gs_reject_next(tokens, "a type");
}

static declaration read_type(gs_tokens *tokens) {
    declaration declared = {.vector = 1, .type = {.text = ".b8", .length = 3}};
    int space = find_space(gs_take_token(tokens));
    declared.space = space == GS_PTX_NONE ? GS_PTX_PARAMETER : spaces[space].space;
    read_attributes(tokens, &declared);
    return declared;
}

static int element_bytes(const declaration *declared) {
    return GS_MAX(declared->bits / 8, 1);
}

static void read_dimensions(gs_tokens *tokens, declaration *declared) {
    gs_place place = tokens->next.place;
    int count = 0;
    while (count < MOST_DIMENSIONS - 1 && gs_accept_token(tokens, "[")) {
        declared->sizes[count++] = gs_token_is(tokens->next, "]") ? 0 : gs_read_ptx_constant(tokens).value;
        gs_expect_token(tokens, "]");
    }
    if (declared->vector > 1)
        declared->sizes[count++] = declared->vector;
    declared->dimension_count = count;
    declared->sizes[count] = element_bytes(declared);
    uint64_t most = declared->space == GS_PTX_GLOBAL ? MOST_GLOBAL_BYTES : MOST_OTHER_BYTES;
    for (uint64_t *size = &declared->sizes[count]; size-- > declared->sizes;)
        if (__builtin_mul_overflow(*size, size[1], size) || *size > most) {
            gs_reject_ptx(tokens, place, "this variable is larger than any GPU allows");
            *size = 0;
        }
}

static void extend_initial(gs_ptx_reader *reader, uint64_t size) {
    if (!gs_within_limit(reader, reader->initial_bytes + size, GS_PTX_MOST_BYTES, "bytes of initial values"))
        return;
    while (reader->initial.count < size)
        GS_PUSH(reader->initial, 0);
}

static uint64_t bits_as_declared(gs_ptx_operand number, const declaration *declared) {
    if (gs_token_is(declared->type, ".f32") || gs_token_is(declared->type, ".f64"))
        return gs_ptx_floating_bits(&number, declared->bits);
    return number.value;
}

// sym, generic(sym)+4, or one byte of either, as in 0xff00(sym).
static void read_address(gs_ptx_reader *reader, gs_ptx_relocation relocation) {
    gs_tokens *tokens = &reader->tokens;
    gs_place place = tokens->next.place;
    relocation.generic = gs_accept_token(tokens, "generic");
    if (relocation.generic)
        gs_expect_token(tokens, "(");
    bool has_selector;
    relocation.symbol = gs_read_named_operand(reader, &has_selector);
    if (relocation.generic)
        gs_expect_token(tokens, ")");
    if (gs_token_is(tokens->next, "+"))
        relocation.symbol.addend = (int64_t)gs_read_ptx_constant(tokens).value;
    if (relocation.symbol.kind != GS_PTX_SYMBOL)
        gs_reject_ptx(tokens, place, "an initial value must be a number or an address");
    if (gs_within_limit(reader, reader->module->relocations.count, GS_PTX_MOST_NAMES, "initial addresses"))
        GS_PUSH(reader->module->relocations, relocation);
}

static void read_element(gs_ptx_reader *reader, const declaration *declared) {
    gs_tokens *tokens = &reader->tokens;
    size_t offset = reader->initial.count;
    gs_ptx_relocation relocation = {.variable = (int)reader->module->variables.count - 1,
                                    .offset = offset,
                                    .bytes = GS_MIN(element_bytes(declared), 8)};
    extend_initial(reader, offset + element_bytes(declared));
    if (!gs_starts_ptx_constant(tokens->next)) {
        read_address(reader, relocation);
        return;
    }
    uint64_t bits = bits_as_declared(gs_read_ptx_constant(tokens), declared);
    if (bits && gs_accept_token(tokens, "(")) {
        relocation.shift = __builtin_ctzll(bits);
        read_address(reader, relocation);
        gs_expect_token(tokens, ")");
    } else if (!tokens->failed) {
        memcpy(reader->initial.items + offset, &bits, relocation.bytes);
    }
}

static void read_initial(gs_ptx_reader *reader, const declaration *declared, int dimension) {
    gs_tokens *tokens = &reader->tokens;
    size_t start = reader->initial.count;
    gs_place place = tokens->next.place;
    if (dimension == declared->dimension_count || !gs_accept_token(tokens, "{")) {
        read_element(reader, declared);
        return;
    }
    if (!gs_token_is(tokens->next, "}"))
        do
            read_initial(reader, declared, dimension + 1);
        while (gs_accept_token(tokens, ","));
    gs_expect_token(tokens, "}");
    if (declared->sizes[dimension] && reader->initial.count - start > declared->sizes[dimension])
        gs_reject_ptx(tokens, place, "there are more initial values than elements");
    if (dimension)
        extend_initial(reader, start + declared->sizes[dimension]);
}

static void keep_initial(gs_ptx_reader *reader, const declaration *declared, gs_ptx_variable *variable) {
    if (declared->space != GS_PTX_GLOBAL && declared->space != GS_PTX_CONSTANT)
        gs_reject_ptx(&reader->tokens, reader->tokens.next.place,
                      "only .global and .const variables can have initial values");
    reader->initial.count = 0;
    read_initial(reader, declared, 0);
    size_t size = reader->initial.count;
    uint8_t *kept = gs_arena_allocate(&reader->module->arena, size + 1, 1);
    variable->initial = size ? memcpy(kept, reader->initial.items, size) : kept;
    variable->initial_bytes = size;
    variable->bytes = GS_MAX(variable->bytes, size);
    reader->initial_bytes += size;
}

// Shared variables get their addresses for each entry, once the module is read.
static void place_variable(gs_ptx_reader *reader, gs_ptx_variable *variable, gs_place place) {
    uint64_t *used = variable->space == GS_PTX_GLOBAL     ? &reader->module->global_bytes
                     : variable->space == GS_PTX_CONSTANT ? &reader->module->constant_bytes
                     : variable->space == GS_PTX_LOCAL    ? &reader->local_bytes
                     : variable->in_frame                 ? &reader->parameter_bytes
                                                          : &reader->launch_bytes;
    if (variable->space == GS_PTX_SHARED)
        return;
    variable->address = gs_align_up(*used, variable->alignment);
    *used = variable->address + variable->bytes;
    if (*used > (variable->space == GS_PTX_GLOBAL ? MOST_GLOBAL_BYTES : MOST_OTHER_BYTES))
        gs_reject_ptx(&reader->tokens, place, "the variables up to this one are larger than any GPU allows");
    reader->most_parameter_bytes = GS_MAX(reader->most_parameter_bytes, reader->parameter_bytes);
}

static gs_ptx_variable *read_variable(gs_ptx_reader *reader, declaration *declared, bool in_frame) {
    gs_ptx_module *module = reader->module;
    gs_token name = gs_expect_kind(&reader->tokens, GS_TOKEN_WORD, "a name");
    read_dimensions(&reader->tokens, declared);
    // A variable may be declared .extern before it is defined.
    gs_binding earlier = gs_find_name(reader, name);
    if (reader->scope || earlier.kind != GS_NAME_VARIABLE ||
        !module->variables.items[earlier.index].is_external)
        gs_bind_name(reader, name, GS_NAME_VARIABLE, (int)module->variables.count, 0);
    else
        gs_rebind_name(reader, name, (int)module->variables.count);
    GS_PUSH(module->variables,
            (gs_ptx_variable){.name = gs_arena_text(&module->arena, name.text, name.length),
                              .space = declared->space,
                              .bytes = declared->sizes[0],
                              .alignment =
                                  GS_MAX(declared->alignment, element_bytes(declared) * declared->vector),
                              .in_frame = in_frame});
    gs_ptx_variable *variable = &module->variables.items[module->variables.count - 1];
    if (gs_accept_token(&reader->tokens, "="))
        keep_initial(reader, declared, variable);
    place_variable(reader, variable, name.place);
    return variable;
}

static void read_register(gs_ptx_reader *reader, const declaration *declared) {
    gs_tokens *tokens = &reader->tokens;
    gs_token name = gs_expect_kind(tokens, GS_TOKEN_WORD, "a register's name");
    if (gs_accept_token(tokens, "<")) {
        int count = (int)gs_read_ptx_count(tokens, INT32_MAX);
        gs_bind_name(reader, name, GS_NAME_REGISTER_RANGE, count, declared->bits);
        gs_expect_token(tokens, ">");
    } else {
        // An instruction on a whole vector register has too few operands, so none is misread.
        gs_bind_name(reader, name, GS_NAME_REGISTER, gs_new_register(reader, declared->bits), 0);
    }
}

void gs_read_declaration(gs_ptx_reader *reader, bool external) {
    gs_tokens *tokens = &reader->tokens;
    gs_token first = tokens->next;
    declaration declared = read_type(tokens);
    bool in_frame = declared.space == GS_PTX_LOCAL || declared.space == GS_PTX_PARAMETER;
    if (!reader->scope && (in_frame || declared.space == GS_PTX_GENERIC))
        gs_reject_ptx(tokens, first.place, "'%.*s' can be declared only in a function", GS_SHOW_TOKEN(first));
    do {
        if (declared.space == GS_PTX_GENERIC)
            read_register(reader, &declared);
        else
            read_variable(reader, &declared, in_frame)->is_external = external;
    } while (gs_accept_token(tokens, ","));
    gs_expect_token(tokens, ";");
}

gs_ptx_parameter gs_read_parameter(gs_ptx_reader *reader, bool in_frame) {
    gs_tokens *tokens = &reader->tokens;
    if (!gs_token_is(tokens->next, ".param"))
        gs_reject_next(tokens, "'.param'");
    declaration declared = read_type(tokens);
    const gs_ptx_variable *variable = read_variable(reader, &declared, in_frame);
    return (gs_ptx_parameter){
        .name = variable->name,
        .type = gs_arena_text(&reader->module->arena, declared.type.text + 1, declared.type.length - 1),
        .offset = (int)variable->address,
        .bytes = (int)variable->bytes,
        .is_struct = declared.dimension_count > 0,
        .variable = (int)reader->module->variables.count - 1};
}
