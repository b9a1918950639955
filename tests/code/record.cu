// Runs the kernels of a PTX file or a cubin on a GPU, and prints what code_results_test.c compares with.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "rows.h"

static void check(CUresult result, const char *what) {
    if (result == CUDA_SUCCESS)
        return;
    const char *cause = "unknown error";
    cuGetErrorString(result, &cause);
    fprintf(stderr, "%s: %s\n", what, cause);
    exit(1);
}

static void print_row(const char *kernel, int index, const unsigned long long *row) {
    printf("%s %d", kernel, index);
    if (strncmp(kernel, "close_", 6) != 0)
        printf(" %08x", digest_of_row(row));
    else
        for (int i = 0; i < ROW_THREADS; i += CLOSE_STRIDE) {
            double value;
            memcpy(&value, &row[i], sizeof value);
            printf(" %a", value);
        }
    printf("\n");
}

static void record(CUfunction kernel, CUdeviceptr out) {
    const char *name;
    std::vector<unsigned long long> rows(MOST_ROWS * ROW_THREADS), zeros(ROW_THREADS);
    void *arguments[] = {&out};
    check(cuFuncGetName(&name, kernel), "naming a kernel");
    check(cuFuncLoad(kernel), name);
    check(cuMemsetD32(out, 0, 2 * rows.size()), name);
    check(
        cuLaunchKernel(kernel, 1, 1, 1, ROW_THREADS, 1, 1, DYNAMIC_SHARED_BYTES, nullptr, arguments, nullptr),
        name);
    check(cuMemcpyDtoH(rows.data(), out, 8 * rows.size()), name);
    for (int i = 0; i < MOST_ROWS; i++)
        if (memcmp(&rows[i * ROW_THREADS], zeros.data(), 8 * zeros.size()) != 0)
            print_row(name, i, &rows[i * ROW_THREADS]);
    fflush(stdout);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: record FILE.ptx > FILE.results\n");
        return 2;
    }
    CUcontext context;
    CUmodule module;
    CUdeviceptr out;
    char device[256];
    unsigned kernel_count;
    check(cuInit(0), "starting the driver");
    check(cuDeviceGetName(device, sizeof device, 0), "naming the GPU");
    check(cuDevicePrimaryCtxRetain(&context, 0), device);
    check(cuCtxSetCurrent(context), device);
    check(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096), device);
    check(cuModuleLoad(&module, arguments[1]), arguments[1]);
    check(cuModuleGetFunctionCount(&kernel_count, module), arguments[1]);
    std::vector<CUfunction> kernels(kernel_count);
    check(cuModuleEnumerateFunctions(kernels.data(), kernel_count, module), arguments[1]);
    check(cuMemAlloc(&out, 8 * MOST_ROWS * ROW_THREADS), "allocating the results");
    printf("%s\n", device);
    for (CUfunction kernel : kernels)
        record(kernel, out);
    return 0;
}
