// Fits the parameters of models/library.h to measured times of operators.
#pragma once

#include "models/library.h"
#include "models/parameters.h"
#include "workload/document.h"

typedef struct gs_timed_operator {
    int gpu; // in the table
    gs_operator op;
    double seconds;
} gs_timed_operator;

typedef struct gs_timed_gpu {
    gs_device device;               // after the fit, with its parameters
    bool fitted[GS_MAX_PARAMETERS]; // for this GPU alone
    int operators;                  // matrix products and attention
    double error, error_from_sheet; // mean; the latter with this GPU left out of the data sheets' fit
    double spread_from_sheet;
} gs_timed_gpu;

typedef struct gs_operator_table {
    GS_ARRAY(gs_timed_gpu) gpus;
    GS_ARRAY(gs_timed_operator) rows;
    gs_device defaults;             // after the fit, with the parameters of a GPU that was not measured
    bool fitted[GS_MAX_PARAMETERS]; // in those
} gs_operator_table;

// From a list of {device: NAME, time: TIME, operator: {...}}.
bool gs_add_timed_operators(gs_operator_table *table, const gs_node *list, gs_error *error);
// The table needs at least one row.
void gs_fit_libraries(gs_operator_table *table);
// Sets the errors from the data sheet. It needs two GPUs, and takes a fit for each.
void gs_leave_each_gpu_out(gs_operator_table *table);
void gs_operator_table_release(gs_operator_table *table);
