// compare: one workload on several GPUs, or several workloads.
#pragma once

#include "commands/workload.h"
#include "study/comparison.h"

typedef struct gs_price {
    const char *device; // by any of its names
    double hourly;
} gs_price;

// Each workload runs on each device. One workload and one device are compared with the workload's own.
typedef struct gs_compare_request {
    const gs_workload_request *workloads; // the first is the baseline
    size_t workload_count;
    gs_texts devices;
    const gs_price *prices;
    size_t price_count;
    double tokens_per_step, samples_per_step; // at most one is above 0
    bool skip_sensitivity;
    const gs_listener *listener; // may be null
} gs_compare_request;

// As text, JSON or SVG.
typedef struct gs_compare_result {
    gs_result base;
    gs_variants *workloads; // released already: they only tell the sides' workloads apart
    gs_comparison comparison;
} gs_compare_result;

// The first of the command's checks, which read no file.
bool gs_check_compare_request(const gs_compare_request *request, gs_error *error);
gs_compare_result *gs_execute_compare(const gs_compare_request *request, gs_error *error);
