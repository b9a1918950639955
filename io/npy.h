// NumPy's .npy files.
#pragma once

#include "base/memory.h"
#include "code/arguments.h"

// Sets the type, count and data, which is in `arena`, in the order of the file and in this machine's byte
// order.
bool gs_read_npy(const char *path, gs_arena *arena, gs_buffer *array, gs_error *error);
