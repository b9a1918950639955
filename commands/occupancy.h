// occupancy: how many blocks of a kernel an SM holds, and why no more.
#pragma once

#include "commands/occupancy_cases.h"
#include "commands/open_device.h"
#include "commands/result.h"
#include "io/kernel_options.h"
#include "workload/model.h"

typedef struct gs_occupancy_request {
    const char *file;        // code, a compiler's or Nsight Compute's output, or null
    gs_device_choice device; // none takes the one that the file names
    gs_kernel_choice kernel;
    gs_kernel_options compiler;  // for code
    const gs_listener *listener; // may be null
} gs_occupancy_request;

// As text or JSON.
typedef struct gs_occupancy_result {
    gs_result base;
    gs_facts *facts; // of the file, or null
    gs_model *code;  // in their place, for a .cu or .ptx file
    gs_profile *profile;
    gs_occupancy_cases cases;
} gs_occupancy_result;

// The first of the command's checks, which read no file.
bool gs_check_occupancy_request(const gs_occupancy_request *request, gs_error *error);
gs_occupancy_result *gs_execute_occupancy(const gs_occupancy_request *request, gs_error *error);
