#pragma once

#include <cuda.h>
#include <stdint.h>

// The fake driver tells of each kernel that it runs. `node` is its place in a graph.
void fake_cupti_record(const char *name, const CUlaunchConfig *config, uint32_t call, uint64_t node,
                       uint64_t start, uint64_t end);
