#include "io/argument_text.h"

#include <string.h>

#define STEP "step:"

enum {
    DEEPEST_STRUCT = 16
};

typedef struct parser {
    gs_document *document;
    const char *at;
    int depth;
    gs_place place;
    gs_error *error;
} parser;

static bool take(parser *text, char character) {
    text->at += strspn(text->at, " \t");
    bool found = *text->at == character;
    text->at += found;
    return found;
}

static const char *take_until(parser *text, const char *stops) {
    const char *start = text->at;
    text->at += strcspn(start, stops);
    return gs_arena_trimmed(&text->document->arena, start, text->at);
}

// Outside a struct it runs to the end, so that a path may hold any character.
static const char *take_value(parser *text) {
    return take_until(text, text->depth ? ",}" : "");
}

static bool is_number(const char *fill) {
    char *end = NULL;
    (void)strtod(fill, &end);
    return end > fill && !end[strspn(end, "fFuUlL")];
}

static bool add_fill(parser *text, gs_node *buffer) {
    gs_document *document = text->document;
    const char *fill = take_value(text), *dots = strstr(fill, ".."), *end = strchr(fill, '\0');
    if (is_number(fill)) {
        gs_add_text(document, buffer, "fill", fill);
        return true;
    }
    gs_node *map = gs_add_map(document, buffer, "fill");
    if (strcasestr(fill, ".npy") || strchr(fill, '/')) {
        gs_add_text(document, map, "file", fill);
    } else if (!strncasecmp(fill, STEP, strlen(STEP))) {
        gs_add_text(document, map, "step", gs_arena_trimmed(&document->arena, fill + strlen(STEP), end));
    } else if (dots && dots[2] != '.') {
        gs_node *range = gs_add_list(document, map, "uniform");
        gs_add_text(document, range, NULL, gs_arena_trimmed(&document->arena, fill, dots));
        gs_add_text(document, range, NULL, gs_arena_trimmed(&document->arena, dots + 2, end));
    }
    return map->count || gs_fail_at(text->error, text->place,
                                    "'%.80s' is no fill; write =1.5, =0..256, =step:2 or =x.npy", fill);
}

static bool add_buffer(parser *text, gs_node *list, const char *type) {
    gs_node *buffer = gs_add_map(text->document, list, NULL);
    buffer->place = text->place;
    gs_add_text(text->document, buffer, "buffer", type);
    const char *count = take_until(text, "]");
    if (*count)
        gs_add_text(text->document, buffer, "count", count);
    if (!take(text, ']'))
        return gs_fail_at(text->error, text->place, "a ] is missing; write a buffer as in f32[4096]");
    if (take(text, '=') && !add_fill(text, buffer))
        return false;
    return *count || gs_node_get(gs_node_get(buffer, "fill"), "file") ||
           gs_fail_at(text->error, text->place, "the count is missing; write a buffer as in f32[4096]");
}

static bool add_value(parser *text, gs_node *list);

static bool add_struct(parser *text, gs_node *list) {
    gs_node *members = gs_add_list(text->document, list, NULL);
    members->place = text->place;
    if (++text->depth > DEEPEST_STRUCT)
        return gs_fail_at(text->error, text->place, "structs nest deeper than the limit of %d",
                          DEEPEST_STRUCT);
    for (bool first = true; !take(text, '}'); first = false) {
        if (!first && !take(text, ','))
            return gs_fail_at(text->error, text->place,
                              "a comma or a } is missing; write a struct as in {i32=5,f32[64]}");
        if (!add_value(text, members))
            return false;
    }
    text->depth--;
    return true;
}

static bool add_value(parser *text, gs_node *list) {
    if (take(text, '{'))
        return add_struct(text, list);
    const char *word = take_until(text, "[=:,}");
    if (!*word)
        return gs_fail_at(text->error, text->place,
                          "a value is missing; write a number, f32[4096] or {i32=5,f32[64]}");
    if (take(text, '['))
        return add_buffer(text, list, word);
    if (!take(text, '=') && !take(text, ':')) {
        gs_add_text(text->document, list, NULL, word)->place = text->place;
        return true;
    }
    gs_node *typed = gs_add_map(text->document, list, NULL);
    typed->place = text->place;
    gs_add_text(text->document, typed, word, take_value(text));
    return true;
}

bool gs_add_argument(gs_document *document, gs_node *list, const char *text, gs_error *error) {
    parser state = {.document = document,
                    .at = text,
                    .place.file = gs_arena_format(&document->arena, "--arg %.100s", text),
                    .error = error};
    return add_value(&state, list) &&
           (take(&state, '\0') ||
            gs_fail_at(error, state.place, "'%.80s' is left over; give each argument its own --arg",
                       state.at));
}
