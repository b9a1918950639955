// From .file and .loc to the user's own source line.
#include <string.h>

#include "code/ptx/reader.h"

static const char *const library_folders[] = {"-linux/include/",   "/usr/local/cuda/",
                                              "/usr/local/cuda-",  "/opt/cuda/",
                                              "/usr/include/",     "/usr/lib/",
                                              "/include/cccl/",    "/include/crt/",
                                              "/cuda/std/",        "GPU Computing Toolkit",
                                              "/triton/language/", "/nvidia/cu",
                                              "/triton_helpers",   "/cooperative_groups"};
// NVRTC names its headers without a folder.
static const char *const library_headers[] = {"cuda_fp",
                                              "cuda_bf16",
                                              "cuda_pipeline",
                                              "cuda_awbarrier",
                                              "cuda_runtime",
                                              "sm_",
                                              "vector_func",
                                              "device_atomic_func",
                                              "device_double_func",
                                              "device_func",
                                              "math_func",
                                              "mma.hpp",
                                              "__nv_nvrtc",
                                              "cooperative_groups.",
                                              "curand_",
                                              "texture_indirect_func",
                                              "surface_indirect_func"};

static bool is_library(const char *path) {
    for (size_t i = 0; i < GS_COUNT_OF(library_folders); i++)
        if (strstr(path, library_folders[i]))
            return true;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (size_t i = 0; strstr(name, ".h") && i < GS_COUNT_OF(library_headers); i++)
        if (!strncmp(name, library_headers[i], strlen(library_headers[i])))
            return true;
    return false;
}

// Undoes the escapes, and turns Windows's backslashes into slashes.
static const char *path_of(gs_ptx_reader *reader, gs_token token) {
    char *path = gs_arena_text(&reader->module->arena, token.text, token.length), *end = path;
    for (const char *at = path; *at; at++) {
        int character = (unsigned char)*at;
        if (character == '\\' && strspn(at + 1, "01234567") >= 3) {
            character = (at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0';
            at += 3;
        } else if (character == '\\' && (at[1] == '\\' || at[1] == '"')) {
            character = (unsigned char)*++at;
        }
        *end++ = (char)(character == '\\' ? '/' : (character & 0xff) < ' ' ? '?' : character);
    }
    *end = '\0';
    return path;
}

void gs_read_file_directive(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    int number = (int)gs_read_ptx_count(tokens, INT32_MAX);
    const char *path = path_of(reader, gs_expect_kind(tokens, GS_TOKEN_STRING, "a file's name"));
    if (tokens->next.kind == GS_TOKEN_STRING) { // LLVM may give the folder first
        const char *name = path_of(reader, gs_take_token(tokens));
        path = *name == '/' ? name : gs_arena_format(&reader->module->arena, "%s/%s", path, name);
    }
    while (gs_accept_token(tokens, ","))
        gs_expect_kind(tokens, GS_TOKEN_NUMBER, "a time or a size");
    gs_within_limit(reader, reader->files.count, GS_PTX_MOST_NAMES, "source files");
    *gs_map_slot(&reader->file_index, &number, sizeof number) = (int64_t)reader->files.count;
    GS_PUSH(reader->files, is_library(path) ? NULL : path);
}

static gs_location read_position(gs_tokens *tokens) {
    gs_location location = {.inlined_at = GS_PTX_NONE};
    location.file = (int)gs_read_ptx_count(tokens, INT32_MAX);
    location.line = (int)gs_read_ptx_count(tokens, INT32_MAX);
    location.column = (int)gs_read_ptx_count(tokens, INT32_MAX);
    return location;
}

// `inlined_at` names a position, and means the latest location there, which may itself be inlined.
static int note_location(gs_ptx_reader *reader, gs_location location, bool take_latest) {
    int position[] = {location.file, location.line, location.column};
    int64_t *latest = gs_map_slot(&reader->location_index, position, sizeof position);
    if (*latest == GS_ABSENT ||
        (!take_latest && reader->locations.items[*latest].inlined_at != location.inlined_at)) {
        gs_within_limit(reader, reader->locations.count, GS_PTX_MOST_NAMES, "source locations");
        *latest = (int64_t)reader->locations.count;
        GS_PUSH(reader->locations, location);
    }
    return (int)*latest;
}

void gs_read_location(gs_ptx_reader *reader) {
    gs_tokens *tokens = &reader->tokens;
    gs_location location = read_position(tokens);
    while (gs_accept_token(tokens, ",")) {
        if (gs_accept_token(tokens, "inlined_at")) {
            location.inlined_at = note_location(reader, read_position(tokens), true);
            continue;
        }
        gs_expect_token(tokens, "function_name");
        gs_take_token(tokens);
        if (gs_accept_token(tokens, "+"))
            gs_read_ptx_count(tokens, INT32_MAX);
    }
    int noted = note_location(reader, location, false);
    // Line 0 is for what the compiler moved or made up.
    if (location.line || location.inlined_at != GS_PTX_NONE)
        reader->location = noted;
}

// Triton does not say where a library function was inlined, so there the user's last line before it serves.
static void place_function(gs_ptx_reader *reader, gs_ptx_function *function, const gs_place *places) {
    gs_ptx_module *module = reader->module;
    gs_place latest = {0};
    for (int i = gs_ptx_first_instruction(module, function); i < gs_ptx_end_instruction(module, function);
         i++) {
        int location = reader->instruction_locations.items[i];
        if (location != GS_PTX_NONE && places[location].file) {
            function->place = latest.file ? function->place : places[location];
            latest = places[location];
        }
        if (latest.file)
            module->instructions.items[i].place = latest;
    }
}

void gs_resolve_places(gs_ptx_reader *reader) {
    gs_place *places = GS_NEW(gs_place, reader->locations.count);
    for (size_t i = 0; i < reader->locations.count; i++) {
        const gs_location *location = &reader->locations.items[i];
        int64_t file = gs_map_get(&reader->file_index, &location->file, sizeof location->file);
        if (file != GS_ABSENT && reader->files.items[file] && location->line)
            places[i] = (gs_place){reader->files.items[file], location->line, location->column};
        else if (location->inlined_at != GS_PTX_NONE)
            places[i] = places[location->inlined_at];
    }
    for (size_t i = 0; i < reader->module->functions.count; i++)
        place_function(reader, &reader->module->functions.items[i], places);
    gs_free(places);
}
