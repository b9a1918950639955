#include "models/collective.h"

#include <string.h>

#include "base/memory.h"

// A bare "all_reduce" would not do: Inductor names local kernels after the operators around them.
static const char *const marks[] = {
    "nccl",
    "nvshmem",
    "multimem_all_", // PyTorch's symmetric memory
    "_shot_all_reduce",
    "cross_device_reduce", // vLLM and SGLang
    "ShotAllReduce",       // TensorRT-LLM and FlashInfer
    "shotAllreduce",
    "allreduce_fusion_kernel",
    "shot_allreduce_kernel",
    "AllToAllKernel",
    "moeA2ADispatch",
    "moeA2ACombine",
    "userbuffers_", // Transformer Engine
    "deep_ep::int", // DeepEP's intranode and internode kernels
};

bool gs_names_collective(const char *symbol) {
    for (size_t i = 0; i < GS_COUNT_OF(marks); i++)
        if (strstr(symbol, marks[i]))
            return true;
    return false;
}
