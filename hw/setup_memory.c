// Lays out the data of kernels and copies.
#include "hw/setup.h"

enum {
    REGION_ALIGNMENT = 4096,
    // Data is out of the cache once this many times its size has passed through.
    CACHE_TURNOVER = 3,
};

static size_t aligned(size_t size) {
    return (size + REGION_ALIGNMENT - 1) / REGION_ALIGNMENT * REGION_ALIGNMENT;
}

typedef struct layout {
    size_t region_count;
    size_t pinned, pageable; // the largest copy of each sort
} layout;

static void fit_step(gs_setup *setup, size_t action, gs_region *region, layout *needs) {
    const gs_step *step = gs_step_of(setup->unrolled, action);
    region->copies = 1;
    if (gs_is_copy(step)) {
        region->size = GS_MAX(region->size, 2 * aligned(step->amount));
        size_t *host = step->pageable ? &needs->pageable : &needs->pinned;
        if (step->kind == GS_STEP_COPY && step->direction != GS_DEVICE_TO_DEVICE)
            *host = GS_MAX(*host, aligned(step->amount));
        return;
    }
    const gs_kernel *kernel = &setup->model->kernels.items[step->subject];
    const gs_kernel_spec *spec = &setup->benchmark->specs[step->subject];
    region->size = aligned(spec->input_bytes) + aligned(spec->output_bytes);
    setup->prepared_calls[action].place_in_region = region->launches++;
    if (!kernel->cold || (!region->size && !kernel->code))
        return;
    setup->turnover =
        CACHE_TURNOVER * (size_t)gs_gpu_attribute(setup->gpu, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    if (region->size)
        region->copies = setup->turnover / region->size + 1;
    if (setup->unrolled->actions.items[action].in_graph)
        gs_record_note(setup->results,
                       "kernel '%.80s' may find its data in L2, since a graph fixes its address",
                       kernel->name);
}

static layout assign_regions(gs_setup *setup) {
    layout needs = {0};
    gs_map regions = {0};
    for (size_t i = 0; i < setup->unrolled->actions.count; i++) {
        const gs_step *step = gs_own_step(setup, i);
        if (!gs_is_launch(step) && !gs_is_copy(step))
            continue;
        int key[] = {step->stream, gs_is_launch(step) ? step->subject : GS_NONE};
        int64_t *index = gs_map_slot(&regions, key, sizeof key);
        if (*index == GS_ABSENT)
            *index = (int64_t)needs.region_count++;
        setup->prepared_calls[i].region = &setup->regions[*index];
        fit_step(setup, i, setup->prepared_calls[i].region, &needs);
    }
    gs_map_release(&regions);
    return needs;
}

bool gs_set_up_memory(gs_setup *setup, gs_error *error) {
    gs_workspace *workspace = setup->workspace;
    layout needs = assign_regions(setup);
    size_t size = setup->turnover;
    for (size_t i = 0; i < needs.region_count; i++) {
        setup->regions[i].offset = size;
        size = GS_MIN(size + setup->regions[i].copies * setup->regions[i].size, SIZE_MAX / 4);
    }
    // Copies in and out have host memory of their own.
    return gs_reserve_on_device(workspace, &workspace->data, size, error) &&
           gs_reserve_on_host(workspace, 2 * needs.pinned, 2 * needs.pageable, error);
}

static bool issue_launch(gs_setup *setup, const gs_step *step, gs_prepared_call *prepared, CUstream stream,
                         gs_error *error) {
    const gs_code *code = setup->model->kernels.items[step->subject].code;
    prepared->config.hStream = stream;
    if (code) {
        gs_address_buffers(&code->arguments, prepared);
        return GS_CUDA(setup->gpu, error, cuLaunchKernelEx, &prepared->config, prepared->function,
                       prepared->parameter_list, NULL);
    }
    gs_region *region = prepared->region;
    prepared->arguments.input =
        setup->workspace->data.address + region->offset + region->turn++ % region->copies * region->size;
    prepared->arguments.output =
        prepared->arguments.input + aligned(setup->benchmark->specs[step->subject].input_bytes);
    return GS_CUDA(setup->gpu, error, cuLaunchKernelEx, &prepared->config, prepared->function,
                   (void *[]){&prepared->arguments}, NULL);
}

static bool issue_copy(gs_setup *setup, const gs_step *step, const gs_prepared_call *prepared,
                       CUstream stream, gs_error *error) {
    const gs_gpu *gpu = setup->gpu;
    CUdeviceptr data = setup->workspace->data.address + prepared->region->offset;
    const gs_host_buffer *host = step->pageable ? &setup->workspace->pageable : &setup->workspace->pinned;
    if (step->kind == GS_STEP_MEMSET)
        return GS_CUDA(gpu, error, cuMemsetD8Async, data, 0, step->amount, stream);
    if (step->direction == GS_HOST_TO_DEVICE)
        return GS_CUDA(gpu, error, cuMemcpyHtoDAsync, data, host->address, step->amount, stream);
    if (step->direction == GS_DEVICE_TO_HOST)
        return GS_CUDA(gpu, error, cuMemcpyDtoHAsync, host->address + host->size / 2, data, step->amount,
                       stream);
    return GS_CUDA(gpu, error, cuMemcpyDtoDAsync, data + prepared->region->size / 2, data, step->amount,
                   stream);
}

bool gs_issue(gs_setup *setup, size_t action, CUstream stream, bool time_copies, gs_error *error) {
    const gs_step *step = gs_step_of(setup->unrolled, action);
    gs_prepared_call *prepared = &setup->prepared_calls[action];
    if (step->kind == GS_STEP_LAUNCH)
        return issue_launch(setup, step, prepared, stream, error);
    if (!time_copies)
        return issue_copy(setup, step, prepared, stream, error);
    unsigned flags =
        setup->unrolled->actions.items[action].in_graph ? CU_EVENT_RECORD_EXTERNAL : CU_EVENT_RECORD_DEFAULT;
    return GS_CUDA(setup->gpu, error, cuEventRecordWithFlags, prepared->before, stream, flags) &&
           issue_copy(setup, step, prepared, stream, error) &&
           GS_CUDA(setup->gpu, error, cuEventRecordWithFlags, prepared->after, stream, flags);
}
