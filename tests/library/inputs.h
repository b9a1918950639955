// The files that the library's tests read.
#pragma once

#include <gpusim/gpusim.h>

#define TWO_GEMM GPUSIM_SOURCE_DIR "/scenarios/two_gemm.yaml"
#define PARTIAL_WAVE GPUSIM_SOURCE_DIR "/scenarios/advice/partial_wave.yaml"
#define TRACES GPUSIM_SOURCE_DIR "/tests/traces/"
#define TRACE TRACES "h100-sxm/two_streams.json.gz"
#define FACTS GPUSIM_SOURCE_DIR "/tests/fixtures/facts/"
#define CODE GPUSIM_SOURCE_DIR "/tests/fixtures/code/"
#define STORED GPUSIM_SOURCE_DIR "/tests/releases/format-1/"

#define ARGS(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})
#define TEXTS(...) ((const char *const[]){__VA_ARGS__})

static inline gpusim_workload *load(const char *path, gpusim_error *error) {
    return gpusim_workload_load(&path, 1, NULL, error);
}
