#include "models/measured.h"

const char *const gs_counter_names[GS_COUNTER_COUNT] = {"dram_percent", "l2_percent", "sm_percent",
                                                        "tensor_percent"};

const char *const gs_kernel_class_names[GS_CLASS_COUNT] = {
    "other",     "gemm",          "attention", "convolution", "elementwise",
    "reduction", "normalisation", "copy",      "indexing",    "communication"};

gs_measured gs_default_measured(void) {
    gs_measured measured = {.start = -1,
                            .share = 1,
                            .flops = -1,
                            .bytes = -1,
                            .type = GS_UNKNOWN_TYPE,
                            .dram_bytes = -1,
                            .change = {GS_UNKNOWN_TYPE, .batch_scale = 1}};
    for (gs_counter counter = 0; counter < GS_COUNTER_COUNT; counter++)
        measured.counters[counter] = -1;
    return measured;
}
