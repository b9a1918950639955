// nvcc and ptxas, as workload/toolchain.h asks for them.
#pragma once

#include "workload/toolchain.h"

extern const gs_toolchain gs_cuda_toolchain;

bool gs_run_nvcc(const gs_cuda_source *source, gs_arena *arena, gs_ptx_text *ptx, gs_error *error);
bool gs_run_ptxas(const char *ptx, int architecture, int most_registers, gs_arena *arena,
                  gs_assembly *assembly, gs_error *error);
bool gs_find_assembled_kernel(const gs_assembly *assembly, const char *symbol, gs_assembled_kernel *kernel);
