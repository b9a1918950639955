// The part of the fake driver that stands in for CUPTI. Like the real one, it has a clock of its own, and its
// records begin early and end late. They come in reverse order.
#include "fake_cupti.h"

#include <cupti_activity.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RECORDS = 512,
    CLOCK_BEHIND = 123456789,
    EARLY_NS = 300,
    LATE_NS = 700,
};

static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc return_buffer;
static CUpti_ActivityKernel9 records[MOST_RECORDS];
static size_t record_count;

void fake_cupti_record(const char *name, const CUlaunchConfig *config, uint32_t call, uint64_t node,
                       uint64_t start, uint64_t end) {
    if (request_buffer && record_count < MOST_RECORDS)
        records[MOST_RECORDS - ++record_count] =
            (CUpti_ActivityKernel9){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                    .name = name,
                                    .correlationId = call,
                                    .graphNodeId = node,
                                    .gridX = (int)config->gridDimX,
                                    .gridY = (int)config->gridDimY,
                                    .gridZ = (int)config->gridDimZ,
                                    .blockX = (int)config->blockDimX,
                                    .blockY = (int)config->blockDimY,
                                    .blockZ = (int)config->blockDimZ,
                                    .start = start - CLOCK_BEHIND - EARLY_NS,
                                    .end = end - CLOCK_BEHIND + LATE_NS};
}

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)

CUptiResult cuptiGetResultString(CUptiResult result, const char **text) {
    *text = "refused";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
    request_buffer = request;
    return_buffer = complete;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    return getenv("FAKE_CUPTI_IS_BUSY") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
    uint8_t *buffer = NULL;
    size_t size = 0, most = 0;
    request_buffer(&buffer, &size, &most);
    memcpy(buffer, records + MOST_RECORDS - record_count, record_count * sizeof *records);
    return_buffer(NULL, 0, buffer, size, record_count * sizeof *records);
    record_count = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, CUpti_Activity **record) {
    uint8_t *next = *record ? (uint8_t *)*record + sizeof *records : buffer;
    *record = (CUpti_Activity *)next;
    return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
// NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
