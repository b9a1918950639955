// import: a trace, or the work of kernels' code, as a scenario to read and edit.
#pragma once

#include "commands/workload.h"

// As YAML, the scenario; as text, its notes.
typedef struct gs_import_result {
    gs_result base;
    gs_document *description;
    char *notes; // each trace, and what was dropped from it or guessed
} gs_import_result;

gs_import_result *gs_execute_import(const gs_workload_request *request, gs_error *error);
