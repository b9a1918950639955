// What one --vary says: a path, and its values as lists and ranges.
#pragma once

#include "base/memory.h"
#include "base/units.h"

#define GS_MAX_SWEEP_POINTS INT64_C(1000000)

// One value as typed, or a range, whose values are spelled out only when asked for.
typedef struct gs_axis_part {
    const char *text; // null for a range
    double first, step;
    bool geometric;
    gs_unit unit;
    int64_t count;
} gs_axis_part;

typedef struct gs_sweep_axis {
    const char *path;
    const gs_axis_part *parts;
    int64_t count; // of values
} gs_sweep_axis;

// Reads "PATH=64,128..1024:x2" or "PATH=1us..10us:500ns".
bool gs_parse_axis(gs_arena *arena, const char *text, gs_sweep_axis *axis, gs_error *error);
const char *gs_axis_value(gs_arena *arena, const gs_sweep_axis *axis, int64_t index);

// The next item of a comma-separated list, trimmed. Commas within brackets or quotes do not separate.
// `*rest` becomes null after the last item.
char *gs_next_list_item(gs_arena *arena, const char **rest);
// Finds the first unit in which every text is a quantity, and fills `values[count]`.
bool gs_parse_alike(const char *const *texts, int64_t count, gs_unit *unit, double *values);
// Whether a setting's path ends in this key.
bool gs_is_path_of(const char *path, const char *key);
