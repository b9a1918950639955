#include "workload/model.h"

#include "code/code.h"
#include "workload/code_cache.h"

void gs_model_free(gs_model *model) {
    if (!model)
        return;
    gs_free(model->kernels.items);
    gs_free(model->partitions.items);
    gs_free(model->streams.items);
    gs_free(model->steps.items);
    gs_free(model->threads.items);
    gs_free(model->jobs.items);
    gs_drop_code_cache(model->code_cache);
    gs_arena_release(&model->arena);
    gs_free(model);
}

bool gs_estimates_registers(const gs_model *model) {
    for (size_t i = 0; i < model->kernels.count; i++)
        if (model->kernels.items[i].code && model->kernels.items[i].code->resources.registers_estimated)
            return true;
    return false;
}
