// Kernels' names as the source has them, and which of a module's kernels a user means.
#pragma once

#include "code/ptx.h"

typedef struct gs_signature {
    const char *name;         // "ns::price<float>"; the symbol itself where that is not mangled
    const char *parameters;   // "(float*, int)", or "" if the symbol does not tell
    const char *const *types; // of each parameter
    int type_count;
} gs_signature;

gs_signature gs_signature_of(const char *symbol, gs_arena *arena);

// Returns how many of the module's kernels `written` fits best, and sets `*entry` to one of them. Null fits
// all. Scopes, template arguments and parameters may be left out.
int gs_match_entry(const gs_ptx_module *module, const char *written, int *entry);
// "a, b<float> and c", with parameters where they alone tell two apart: those that gs_match_entry counts.
// If it counts none, all are listed, the nearest to `written` first.
const char *gs_list_entries(const gs_ptx_module *module, const char *written, gs_arena *arena);

// Whether the text is a name with template arguments, and can be nothing else in C++.
bool gs_is_template_instance(const char *written);
