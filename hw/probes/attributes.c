// The parameters that the driver simply states.
#include "hw/probes/session.h"

// What the driver does not know comes as 0, and is left to the architecture's profile.
static void add(gs_probe_session *session, const char *name, double value) {
    if (value <= 0)
        return;
    gs_add_number(session, gs_add_parameter(session, name, "device attribute"), "value", value,
                  gs_find_parameter(name)->unit);
}

void gs_probe_attributes(gs_probe_session *session) {
    static const struct {
        const char *parameter;
        CUdevice_attribute attribute;
        double scale;
    } stated[] = {
        {"sms", CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 1},
        {"clock", CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1e3},
        {"warps_per_sm", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1.0 / GS_WARP_SIZE},
        {"blocks_per_sm", CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 1},
        {"threads_per_block", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1},
        {"registers_per_sm", CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 1},
        {"registers_per_block", CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 1},
        {"shared_per_block", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 1},
        {"shared_reserved", CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, 1},
        {"l2_size", CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1},
    };
    const gs_gpu *gpu = session->gpu;
    gs_add_text(session->document, session->parameters, "title", gpu->title);
    add(session, "compute_capability", gpu->architecture / 10.0);
    for (size_t i = 0; i < GS_COUNT_OF(stated); i++)
        add(session, stated[i].parameter, stated[i].scale * gs_gpu_attribute(gpu, stated[i].attribute));

    double transfers = 2e3 * gs_gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
    double bus_bytes = gs_gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8.0;
    // Integrated GPUs report their memory clocks each in its own way.
    if (!gs_gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_INTEGRATED))
        add(session, "dram_pin_bandwidth", transfers * bus_bytes);
    int least, most;
    if (gpu->cuCtxGetStreamPriorityRange(&least, &most) == CUDA_SUCCESS)
        add(session, "priority_levels", least - most + 1);
    gs_add_sample(session, "highest_clock",
                  (double[]){1e3 * gs_gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_CLOCK_RATE)}, 1);
}
