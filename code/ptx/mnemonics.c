// What an instruction's mnemonic tells.
#include <string.h>

#include "code/ptx/reader.h"

#define WARP_BITS_PER_LANE_BYTE 256

bool gs_ptx_is(const gs_ptx_instruction *instruction, const char *start) {
    const char *text = instruction->mnemonic;
    for (; *start; start++, text++)
        if (*text != *start)
            return false;
    return !*text || *text == '.';
}

// "shared::cta" counts as "shared".
bool gs_ptx_has(const gs_ptx_instruction *instruction, const char *part) {
    size_t length = strlen(part);
    for (const char *dot = strchr(instruction->mnemonic, '.'); dot; dot = strchr(dot + 1, '.'))
        if (!strncmp(dot + 1, part, length) && strchr(".:", dot[1 + length]))
            return true;
    return false;
}

int gs_ptx_type_bits(const char *name, size_t length) {
    static const struct {
        const char *name;
        int bits;
    } types[] = {{"u32", 32},   {"s32", 32},    {"f32", 32},    {"b32", 32},    {"u64", 64},   {"s64", 64},
                 {"b64", 64},   {"f64", 64},    {"pred", 1},    {"u16", 16},    {"s16", 16},   {"b16", 16},
                 {"f16", 16},   {"u8", 8},      {"s8", 8},      {"b8", 8},      {"bf16", 16},  {"tf32", 32},
                 {"f16x2", 32}, {"bf16x2", 32}, {"b128", 128},  {"u4", 4},      {"s4", 4},     {"b1", 1},
                 {"u16x2", 32}, {"s16x2", 32},  {"e4m3x2", 16}, {"e5m2x2", 16}, {"f32x2", 64}, {"e4m3", 8},
                 {"e5m2", 8}};
    for (size_t i = 0; length && i < GS_COUNT_OF(types); i++)
        if (*types[i].name == *name && strlen(types[i].name) == length &&
            !memcmp(types[i].name, name, length))
            return types[i].bits;
    return 0;
}

bool gs_ptx_polls(const gs_ptx_instruction *instruction) {
    if (gs_ptx_is(instruction, "ld"))
        return gs_ptx_has(instruction, "volatile") || gs_ptx_has(instruction, "relaxed") ||
               gs_ptx_has(instruction, "acquire") || gs_ptx_has(instruction, "cv");
    return gs_ptx_is(instruction, "atom") || gs_ptx_is(instruction, "mbarrier.test_wait") ||
           gs_ptx_is(instruction, "mbarrier.try_wait");
}

bool gs_ends_basic_block(const gs_ptx_instruction *instruction) {
    static const char *const transfers[] = {"bra", "brx", "call", "ret", "exit", "trap"};
    for (size_t i = 0; i < GS_COUNT_OF(transfers); i++)
        if (gs_ptx_is(instruction, transfers[i]))
            return true;
    return (gs_ptx_is(instruction, "bar") || gs_ptx_is(instruction, "barrier")) &&
           !gs_ptx_has(instruction, "warp");
}

static gs_ptx_access access_of(const gs_ptx_instruction *instruction) {
    static const struct {
        const char *start;
        gs_ptx_access access;
    } kinds[] = {{"ld", GS_PTX_LOAD},
                 {"st", GS_PTX_STORE},
                 {"ldu", GS_PTX_LOAD},
                 {"atom", GS_PTX_ATOMIC},
                 {"red", GS_PTX_ATOMIC},
                 {"ldmatrix", GS_PTX_LOAD},
                 {"stmatrix", GS_PTX_STORE},
                 {"wmma.load", GS_PTX_LOAD},
                 {"wmma.store", GS_PTX_STORE},
                 {"cp.async.ca", GS_PTX_ASYNC_COPY},
                 {"cp.async.cg", GS_PTX_ASYNC_COPY}};
    for (size_t i = 0; i < GS_COUNT_OF(kinds); i++)
        if (gs_ptx_is(instruction, kinds[i].start))
            return kinds[i].access;
    return GS_PTX_NO_ACCESS;
}

static gs_ptx_space space_of(const gs_ptx_instruction *instruction) {
    static const char *const names[] = {"generic", "global", "shared", "local", "const", "param"};
    for (size_t space = GS_PTX_GLOBAL; space < GS_COUNT_OF(names); space++)
        if (gs_ptx_has(instruction, names[space]))
            return (gs_ptx_space)space;
    return GS_PTX_GENERIC;
}

bool gs_ptx_matrix_shape(const char *text, int sides[3]) {
    for (int i = 0; i < 3; i++) {
        char *end;
        if (*text != "mnk"[i] || text[1] < '1' || text[1] > '9')
            return false;
        long side = strtol(text + 1, &end, 10);
        if (side > 256)
            return false;
        sides[i] = (int)side;
        text = end;
    }
    return !*text || *text == '.';
}

// A lane's share of a whole matrix, for those that move one.
static int bytes_of(const gs_ptx_instruction *instruction) {
    int bits = 0, count = 1, sides[3] = {0};
    for (const char *dot = strchr(instruction->mnemonic, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *part = dot + 1;
        size_t length = strcspn(part, ".");
        if (length == 2 && (*part == 'v' || *part == 'x') && part[1] >= '1' && part[1] <= '8')
            count = part[1] - '0';
        else if (!gs_ptx_matrix_shape(part, sides))
            bits = GS_MAX(bits, gs_ptx_type_bits(part, length));
    }
    if (gs_ptx_is(instruction, "ldmatrix") || gs_ptx_is(instruction, "stmatrix"))
        return 4 * count;
    if (!gs_ptx_is(instruction, "wmma"))
        return bits / 8 * count;
    int rows = sides[gs_ptx_has(instruction, "b") ? 2 : 0],
        columns = sides[gs_ptx_has(instruction, "a") ? 2 : 1];
    return rows * columns * bits / WARP_BITS_PER_LANE_BYTE;
}

void gs_describe_access(gs_ptx_instruction *instruction) {
    instruction->access = access_of(instruction);
    if (instruction->access != GS_PTX_NO_ACCESS || gs_ptx_has(instruction, "shared") ||
        gs_ptx_is(instruction, "cvta") || gs_ptx_is(instruction, "isspacep"))
        instruction->space = space_of(instruction);
    if (instruction->access == GS_PTX_ASYNC_COPY)
        instruction->bytes = instruction->source_count > 2 ? (int)(instruction->sources[2].value & 0xff) : 0;
    else if (instruction->access != GS_PTX_NO_ACCESS)
        instruction->bytes = bytes_of(instruction);
}
