// The text of --arg: `4096`, `i32=5`, `f32[4096]`, `i32[4096]=0..256`, or a struct of those in braces.
#pragma once

#include "workload/document.h"

// Appends it to `list` as an item of a scenario's `args`. Compilation checks its types and numbers.
bool gs_add_argument(gs_document *document, gs_node *list, const char *text, gs_error *error);
