// What the toolkit's programs gave, kept between runs in XDG_CACHE_HOME/gpusim. A file there appears whole or
// not at all, and one that cannot be read or written only costs a compilation.
#pragma once

#include <stdbool.h>

#include "base/memory.h"

// `key` says all that the texts depend on.
bool gs_recall(const char *key, const char **texts, int count, gs_arena *arena);
void gs_store(const char *key, const char *const *texts, int count);
