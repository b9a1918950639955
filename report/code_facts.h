// What reports say of kernels that are given by their code.
#pragma once

#include "io/json_writer.h"
#include "report/page.h"
#include "study/outcome.h"

#define GS_ESTIMATED_REGISTERS_NOTE                                                                          \
    "Registers are estimated where no ptxas here compiles the code for the GPU."

// The key `code`, if the kernel has that.
void gs_write_code_json(gs_json *json, const gs_kernel *kernel);
// Says which kernels' registers are estimated, if any are.
void gs_print_estimated_registers(const gs_page *page, const gs_model *model);
bool gs_has_estimated_registers(const gs_kernel *kernel);
// For the kernels with most time, where their work is an estimate from a sample that could mislead.
void gs_print_sampling(const gs_page *page, const gs_outcome *outcome);
