#include "io/measurement.h"

#include <math.h>
#include <string.h>

#include "io/load.h"
#include "io/measurement_code.h"
#include "io/yaml.h"

gs_measurement *gs_measurement_new(void) {
    return GS_NEW(gs_measurement, 1);
}

void gs_measurement_free(gs_measurement *measurement) {
    if (!measurement)
        return;
    for (size_t i = 0; i < measurement->cases.count; i++) {
        gs_measured_case *measured = &measurement->cases.items[i];
        gs_free(measured->launches.items);
        gs_free(measured->copies.items);
        gs_free(measured->kernels.items);
        gs_free(measured->notes.items);
    }
    gs_free(measurement->cases.items);
    gs_free((void *)measurement->stored.items);
    gs_arena_release(&measurement->arena);
    gs_free(measurement);
}

bool gs_describes_gpu(const gs_device *device, const gs_measured_gpu *gpu) {
    return device->sms == gpu->sms && device->l2_size == gpu->l2_size &&
           fabs(device->compute_capability - gpu->compute_capability) < 0.01;
}

static bool set_call_costs(gs_document *description, const gs_measured_case *measured, gs_error *error) {
    const struct {
        const char *key;
        gs_time cost;
    } costs[] = {{"launch_call", measured->launch_call},
                 {"event_call", measured->event_call},
                 {"copy_call", measured->copy_call},
                 {"graph_call", measured->graph_call}};
    for (size_t i = 0; i < GS_COUNT_OF(costs); i++) {
        const char *setting = gs_arena_format(&description->arena, "%s=%lldns", costs[i].key,
                                              (long long)(costs[i].cost / GS_NS));
        if (costs[i].cost > 0 && !gs_apply_setting(description, setting, &gs_file_loader, error))
            return false;
    }
    return true;
}

gs_model *gs_measured_case_model_on(const gs_measured_case *measured, const gs_node *device,
                                    gs_error *error) {
    gs_document *description =
        gs_yaml_read_text(measured->name, measured->scenario, strlen(measured->scenario), error);
    if (!description)
        return NULL;
    if (device && description->root->kind == GS_NODE_MAP)
        gs_replace_device(description, device);
    // It has all its code, so it names no source and starts no compiler.
    gs_loader loader = gs_file_loader;
    loader.toolchain = NULL;
    gs_model *model =
        gs_restore_code(measured->whole, description, error) && set_call_costs(description, measured, error)
            ? gs_compile(description, &loader, NULL, error)
            : NULL;
    gs_document_free(description);
    return model;
}

gs_model *gs_measured_case_model(const gs_measured_case *measured, const char *device, gs_error *error) {
    gs_node name = {.kind = GS_NODE_SCALAR, .text = device};
    return gs_measured_case_model_on(measured, device ? &name : NULL, error);
}
