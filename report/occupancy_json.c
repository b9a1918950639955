#include <limits.h>

#include "report/code_facts.h"
#include "report/occupancy_report.h"
#include "study/occupancy_study.h"

enum {
    OCCUPANCY_FORMAT = 1
};

static void write_fit(gs_json *json, int threads, const gs_occupancy *occupancy) {
    gs_json_integer(json, "block_size", threads);
    gs_json_integer(json, "blocks_per_sm", occupancy->blocks_per_sm);
    gs_json_integer(json, "warps_per_sm", (int64_t)occupancy->blocks_per_sm * occupancy->warps);
    gs_json_number(json, "theoretical_occupancy", occupancy->theoretical);
    gs_json_text(json, "occupancy_limit", occupancy->blocks_per_sm ? gs_limit_names[occupancy->limit] : NULL);
}

static void write_cliffs(gs_json *json, const char *key, gs_cliffs cliffs, int blocks) {
    gs_json_open_object(json, key);
    gs_json_integer(json, "holds_up_to", cliffs.holds_up_to);
    gs_json_integer(json, "blocks_above", cliffs.blocks_past);
    if (cliffs.gains_at >= 0) {
        gs_json_integer(json, "gains_at", cliffs.gains_at);
        gs_json_integer(json, "blocks_below", blocks + cliffs.blocks_gained);
    }
    gs_json_close_object(json);
}

static void write_details(gs_json *json, const gs_device *device, const gs_kernel *kernel) {
    gs_occupancy occupancy = gs_occupancy_of(device, kernel);
    int64_t wave = (int64_t)occupancy.blocks_per_sm * device->sms;
    gs_json_open_object(json, "block_limits");
    for (gs_limit limit = 0; limit < GS_LIMIT_COUNT; limit++)
        if (occupancy.blocks_by_limit[limit] != INT_MAX)
            gs_json_integer(json, gs_limit_names[limit], occupancy.blocks_by_limit[limit]);
    gs_json_close_object(json);
    gs_json_integer(json, "carveout_bytes", occupancy.carveout_chosen);
    gs_json_integer(json, "carveout_needed_bytes", occupancy.carveout_needed);
    gs_json_integer(json, "blocks_per_wave", wave);
    if (kernel->blocks)
        gs_json_number(json, "waves", (double)kernel->blocks / (double)wave);
    gs_json_open_object(json, "cliffs");
    write_cliffs(json, "registers", gs_register_cliffs(device, kernel), occupancy.blocks_per_sm);
    write_cliffs(json, "shared_memory", gs_shared_memory_cliffs(device, kernel), occupancy.blocks_per_sm);
    gs_json_close_object(json);
}

static void write_block_sizes(gs_json *json, const gs_device *device, const gs_kernel *kernel) {
    gs_json_open_array(json, "block_sizes");
    for (int threads = GS_WARP_SIZE; threads <= device->threads_per_block; threads += GS_WARP_SIZE) {
        gs_occupancy occupancy = gs_occupancy_at(device, kernel, threads);
        gs_json_open_object(json, NULL);
        write_fit(json, threads, &occupancy);
        gs_json_close_object(json);
    }
    gs_json_close_array(json);
}

static void write_case(gs_json *json, const gs_device *device, const gs_occupancy_case *shown) {
    const gs_kernel *kernel = &shown->kernel;
    gs_occupancy occupancy = gs_occupancy_at(device, kernel, kernel->threads);
    if (*kernel->name)
        gs_json_text(json, "kernel", kernel->name);
    gs_json_integer(json, "registers", kernel->registers);
    if (kernel->code)
        gs_json_bool(json, "registers_estimated", gs_has_estimated_registers(kernel));
    gs_json_integer(json, "shared_memory", kernel->shared_bytes);
    write_fit(json, kernel->threads, &occupancy);
    gs_error error;
    if (gs_check_block(device, kernel, &error))
        write_details(json, device, kernel);
    else
        gs_json_text(json, "error", error.message);
    if (shown->block_chosen)
        write_block_sizes(json, device, kernel);
}

void gs_write_occupancy_json(gs_json *json, const gs_device *device, const gs_occupancy_case *cases,
                             size_t count) {
    gs_json_integer(json, "format", OCCUPANCY_FORMAT);
    gs_json_text(json, "device", device->name);
    if (count == 1)
        write_case(json, device, cases);
    if (!*cases->kernel.name)
        return;
    gs_json_open_array(json, "kernels");
    for (size_t i = 0; i < count; i++) {
        gs_json_open_object(json, NULL);
        write_case(json, device, &cases[i]);
        gs_json_close_object(json);
    }
    gs_json_close_array(json);
}
