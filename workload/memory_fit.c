#include "workload/memory_fit.h"

#include "base/units.h"

static const double tight_share = 0.9;

const char *const gs_memory_fit_names[GS_MEMORY_FIT_COUNT] = {"unknown", "fits", "tight", "exceeded"};

gs_memory_fit gs_memory_fit_of(const gs_model *model) {
    if (!model->peak_memory || !model->device.memory_size)
        return GS_MEMORY_UNKNOWN;
    double share = (double)model->peak_memory / (double)model->device.memory_size;
    return share > 1 ? GS_MEMORY_EXCEEDED : share > tight_share ? GS_MEMORY_TIGHT : GS_MEMORY_FITS;
}

void gs_warn_of_memory(const gs_model *model, const gs_listener *listener) {
    gs_memory_fit fit = gs_memory_fit_of(model);
    if (fit == GS_MEMORY_TIGHT || fit == GS_MEMORY_EXCEEDED)
        gs_warn_at(listener, (gs_place){0}, "the peak memory of %s %s the %s of %s; %s",
                   gs_show_quantity((double)model->peak_memory, GS_UNIT_BYTES).text,
                   fit == GS_MEMORY_TIGHT ? "nearly fills" : "does not fit in",
                   gs_show_quantity((double)model->device.memory_size, GS_UNIT_BYTES).text,
                   model->device.name,
                   fit == GS_MEMORY_TIGHT ? "with the CUDA context and the allocator's cache it may not fit"
                                          : "its times are simulated as if it did");
}
