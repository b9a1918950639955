// Gives a buffer on the GPU the contents that the interpreter sees in it.
#include "hw/workspace.h"

#include <string.h>

#include "base/parallel.h"

enum {
    STAGE_BYTES = 32 << 20,
    ELEMENTS_IN_TASK = 1 << 16,
};

typedef struct piece {
    const gs_buffer *buffer;
    int64_t first, count;
    char *bytes;
} piece;

static void write_elements(void *context, int64_t task, int worker) {
    const piece *self = context;
    (void)worker;
    int width = gs_element_bytes(self->buffer->type);
    for (int64_t i = task * ELEMENTS_IN_TASK; i < GS_MIN((task + 1) * ELEMENTS_IN_TASK, self->count); i++) {
        uint64_t bits = gs_initial_element(self->buffer, self->first + i);
        memcpy(self->bytes + i * width, &bits, width);
    }
}

bool gs_fill_buffer(gs_workspace *workspace, const gs_buffer *buffer, CUdeviceptr address, gs_error *error) {
    const gs_gpu *gpu = &workspace->gpu;
    if (buffer->fill == GS_FILL_CONSTANT && !gs_initial_element(buffer, 0))
        return GS_CUDA(gpu, error, cuMemsetD8, address, 0, gs_buffer_bytes(buffer));
    if (!workspace->stage && !GS_CUDA(gpu, error, cuMemHostAlloc, (void **)&workspace->stage, STAGE_BYTES, 0))
        return false;
    int64_t width = gs_element_bytes(buffer->type);
    for (piece next = {buffer, 0, 0, workspace->stage}; next.first < buffer->count;
         next.first += next.count) {
        next.count = GS_MIN(buffer->count - next.first, STAGE_BYTES / width);
        gs_in_parallel((next.count + ELEMENTS_IN_TASK - 1) / ELEMENTS_IN_TASK, write_elements, &next, NULL,
                       NULL);
        if (!GS_CUDA(gpu, error, cuMemcpyHtoD, address + next.first * width, next.bytes, next.count * width))
            return false;
    }
    return true;
}
