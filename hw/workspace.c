#include "hw/workspace.h"

#include <string.h>

enum {
    PORTABLE_CLUSTER = 8,
    DEFAULT_SHARED_LIMIT = 48 << 10,
    JIT_LOG_BYTES = 400,
};
// Below this a buffer doubles, so that a row of cases seldom allocates.
#define DOUBLING_LIMIT ((size_t)1 << 30)

static size_t grown(size_t size) {
    return size < DOUBLING_LIMIT ? 2 * size : size;
}

bool gs_reserve_on_device(gs_workspace *workspace, gs_device_buffer *buffer, size_t size, gs_error *error) {
    gs_gpu *gpu = &workspace->gpu;
    if (size <= buffer->size)
        return true;
    if (buffer->size)
        gpu->cuMemFree(buffer->address);
    buffer->size = 0;
    if (gpu->cuMemAlloc(&buffer->address, grown(size)) != CUDA_SUCCESS)
        return gs_fail(error,
                       "the GPU has no room for its %.1f GB of data; give its kernels a smaller footprint",
                       (double)size * 1e-9);
    buffer->size = grown(size);
    return GS_CUDA(gpu, error, cuMemsetD8, buffer->address, 0, buffer->size) && gs_gpu_finish(gpu, error);
}

bool gs_reserve_on_host(gs_workspace *workspace, size_t pinned, size_t pageable, gs_error *error) {
    if (pinned > workspace->pinned.size) {
        if (workspace->pinned.size)
            workspace->gpu.cuMemFreeHost(workspace->pinned.address);
        workspace->pinned.size = 0;
        if (!GS_CUDA(&workspace->gpu, error, cuMemHostAlloc, (void **)&workspace->pinned.address, pinned, 0))
            return false;
        workspace->pinned.size = pinned;
        memset(workspace->pinned.address, 0, pinned);
    }
    if (pageable > workspace->pageable.size) {
        gs_free(workspace->pageable.address);
        workspace->pageable = (gs_host_buffer){gs_allocate(pageable, 1), pageable};
        // Untouched pages would all be the system's one page of zeros.
        explicit_bzero(workspace->pageable.address, pageable);
    }
    return true;
}

static bool set_attributes(gs_gpu *gpu, CUfunction function, const gs_kernel *kernel, int opted_in,
                           gs_error *error) {
    return (!opted_in || GS_CUDA(gpu, error, cuFuncSetAttribute, function,
                                 CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, opted_in)) &&
           (kernel->carveout == GS_NO_CARVEOUT ||
            GS_CUDA(gpu, error, cuFuncSetAttribute, function,
                    CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, kernel->carveout)) &&
           (kernel->cluster <= PORTABLE_CLUSTER ||
            GS_CUDA(gpu, error, cuFuncSetAttribute, function,
                    CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
}

static bool load_ptx(const gs_gpu *gpu, const gs_code *code, CUmodule *module, gs_error *error) {
    char log[JIT_LOG_BYTES] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_MAX_REGISTERS};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers so
    void *values[] = {log, (void *)(sizeof log - 1), (void *)(uintptr_t)code->most_registers};
    gs_error cause;
    return GS_CUDA(gpu, &cause, cuModuleLoadDataEx, module, code->ptx,
                   GS_COUNT_OF(options) - !code->most_registers, options, values) ||
           gs_fail(error, "%s%s%s", cause.message, *log ? "\n" : "", log);
}

bool gs_load_function(gs_workspace *workspace, int binary, const gs_kernel *kernel, int shared_bytes,
                      CUmodule *module, CUfunction *function, gs_error *error) {
    const gs_binary *code = &workspace->binaries->list.items[binary];
    if (code->failure)
        return gs_fail(error, "%s", code->failure->message);
    // The limit holds for static and dynamic shared memory together.
    int opted_in = kernel->shared_bytes > DEFAULT_SHARED_LIMIT ? shared_bytes : 0;
    int key[] = {binary, kernel->carveout, opted_in, kernel->cluster > PORTABLE_CLUSTER,
                 kernel->code ? kernel->code->most_registers : 0};
    int64_t *index = gs_map_slot(&workspace->modules, key, sizeof key);
    if (*index == GS_ABSENT) {
        if (kernel->code ? !load_ptx(&workspace->gpu, kernel->code, module, error)
                         : !GS_CUDA(&workspace->gpu, error, cuModuleLoadData, module, code->cubin.image))
            return false;
        *index = (int64_t)workspace->loaded.count;
        GS_PUSH(workspace->loaded, *module);
    }
    *module = workspace->loaded.items[*index];
    return GS_CUDA(&workspace->gpu, error, cuModuleGetFunction, function, *module,
                   kernel->code ? kernel->code->symbol : "generated") &&
           set_attributes(&workspace->gpu, *function, kernel, opted_in, error);
}
