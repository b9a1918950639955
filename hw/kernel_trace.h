// CUPTI's records of the kernels that this process has run. They time code that writes no stamps.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct gs_traced_kernel {
    uint64_t identity;   // gs_kernel_identity
    uint64_t call, node; // these rise from one call to the next, and from one node of a graph to the next
    int64_t start, end;  // nanoseconds, on CUPTI's own clock
} gs_traced_kernel;

typedef GS_ARRAY(gs_traced_kernel) gs_traced_kernels;

uint64_t gs_kernel_identity(const char *symbol, const int grid[3], const int block[3]);
// Once for a process, before it opens the GPU.
bool gs_start_kernel_trace(gs_error *error);
// Those since the last time, in the order of their calls. The GPU must be idle. Release the items with
// gs_free.
bool gs_take_kernel_trace(gs_traced_kernels *kernels, gs_error *error);
