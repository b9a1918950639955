#include "hw/kernel_trace.h"

#include <string.h>

#include "base/map.h"

uint64_t gs_kernel_identity(const char *symbol, const int grid[3], const int block[3]) {
    uint64_t parts[] = {
        gs_hash_bytes(symbol, strlen(symbol)), grid[0], grid[1], grid[2], block[0], block[1], block[2]};
    return gs_hash_bytes(parts, sizeof parts);
}

#ifdef GS_CUPTI_FOLDER
#include <cupti_activity.h>
#include <dlfcn.h>
#include <pthread.h>

enum {
    BUFFER_BYTES = 1 << 18
};

// clang-format off
#define CUPTI_FUNCTIONS(X) \
    X(cuptiGetResultString) X(cuptiActivityRegisterCallbacks) X(cuptiActivityEnable) \
    X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord)
// clang-format on

// CUPTI's callbacks take no context, and may come from a thread of its own.
static struct {
#define MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    CUPTI_FUNCTIONS(MEMBER)
#undef MEMBER
    pthread_mutex_t lock;
    gs_traced_kernels kernels;
} trace = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = GS_NEW(uint8_t, BUFFER_BYTES);
    *size = BUFFER_BYTES;
    *most_records = 0;
}

static void read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
    (void)context, (void)stream, (void)size;
    pthread_mutex_lock(&trace.lock);
    for (CUpti_Activity *record = NULL;
         trace.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
        // Later versions of the record only add to its end.
        const CUpti_ActivityKernel9 *kernel = (const CUpti_ActivityKernel9 *)record;
        if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || !kernel->name || !kernel->end)
            continue;
        int grid[] = {kernel->gridX, kernel->gridY, kernel->gridZ};
        int block[] = {kernel->blockX, kernel->blockY, kernel->blockZ};
        GS_PUSH(trace.kernels,
                (gs_traced_kernel){gs_kernel_identity(kernel->name, grid, block), kernel->correlationId,
                                   kernel->graphNodeId, (int64_t)kernel->start, (int64_t)kernel->end});
    }
    pthread_mutex_unlock(&trace.lock);
    gs_free(buffer);
}

static bool check(CUptiResult result, gs_error *error) {
    if (result == CUPTI_SUCCESS)
        return true;
    const char *cause = "unknown error";
    trace.cuptiGetResultString(result, &cause);
    return gs_fail(error, "CUPTI, which times a kernel's own code, failed: %s; is a profiler attached?",
                   cause);
}

static bool find_function(void *library, const char *symbol, void *member) {
    void *address = dlsym(library, symbol);
    memcpy(member, (const void *)&address, sizeof address);
    return address;
}

bool gs_start_kernel_trace(gs_error *error) {
    void *library = dlopen(GS_CUPTI_NAME, RTLD_NOW);
    if (!library)
        library = dlopen(GS_CUPTI_FOLDER "/" GS_CUPTI_NAME, RTLD_NOW);
#define FIND(name) &&find_function(library, #name, (void *)&trace.name)
    if (!(library CUPTI_FUNCTIONS(FIND)))
        return gs_fail(error, "timing a kernel's own code needs %s; put its folder in LD_LIBRARY_PATH (%s)",
                       GS_CUPTI_NAME, dlerror());
#undef FIND
    return check(trace.cuptiActivityRegisterCallbacks(give_buffer, read_buffer), error) &&
           check(trace.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL), error);
}

static int in_order_of_calls(const void *left, const void *right) {
    const gs_traced_kernel *a = left, *b = right;
    if (a->call != b->call)
        return a->call < b->call ? -1 : 1;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

bool gs_take_kernel_trace(gs_traced_kernels *kernels, gs_error *error) {
    if (!check(trace.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), error))
        return false;
    pthread_mutex_lock(&trace.lock);
    *kernels = trace.kernels;
    trace.kernels = (gs_traced_kernels){0};
    pthread_mutex_unlock(&trace.lock);
    if (kernels->count)
        qsort(kernels->items, kernels->count, sizeof *kernels->items, in_order_of_calls);
    return true;
}
#else
bool gs_start_kernel_trace(gs_error *error) {
    return gs_fail(error,
                   "timing a kernel's own code needs CUPTI; build gpusim-hw with a toolkit that has it");
}

bool gs_take_kernel_trace(gs_traced_kernels *kernels, gs_error *error) {
    (void)kernels;
    return gs_start_kernel_trace(error);
}
#endif
