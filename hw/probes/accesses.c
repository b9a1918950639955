// What requests, atomics, barriers and branches cost in real code.
#include <math.h>

#include "hw/probes/session.h"

enum {
    REPEATS = 4,
    THREADS = 1024,
    WARPS = THREADS / GS_WARP_SIZE,
    LINE = 128,
    SHARED_BYTES = 40 << 10,
    REQUESTS = 512,
    DRAM_TIMES_L2 = 16,
    POOL_TIMES_L2 = 3,
};

typedef struct pattern {
    uint64_t warp_step, request_step, mask;
    uint32_t stride, lanes, requests, words;
} pattern;

typedef struct trial {
    const char *kernel;
    pattern accesses;
    int threads, shared_bytes;
    bool whole_gpu; // else one block
} trial;

typedef struct prober {
    gs_probe_session *session;
    CUmodule module;
    CUdeviceptr data;
    uint64_t size, l2_sized; // powers of two: of the data, and of a part that L2 keeps
    bool ok;
} prober;

static int blocks_of(const gs_device *device, const trial *plan) {
    return plan->whole_gpu ? device->sms * GS_MAX(device->warps_per_sm / WARPS, 1) : 1;
}

// Cycles for each request of one warp, after a launch to warm up. 0 once anything has failed.
static double run(prober *state, trial plan) {
    gs_probe_session *session = state->session;
    CUfunction function;
    int blocks = blocks_of(session->device, &plan);
    plan.accesses.lanes = plan.accesses.lanes ? plan.accesses.lanes : GS_WARP_SIZE;
    plan.accesses.requests = plan.accesses.requests ? plan.accesses.requests : REQUESTS;
    void *arguments[] = {&session->times, &state->data, &plan.accesses};
    state->ok =
        state->ok &&
        GS_CUDA(session->gpu, session->error, cuModuleGetFunction, &function, state->module, plan.kernel) &&
        GS_CUDA(session->gpu, session->error, cuFuncSetAttribute, function,
                CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, plan.shared_bytes);
    for (int launch = 0; state->ok && launch < 2; launch++)
        state->ok =
            GS_CUDA(session->gpu, session->error, cuLaunchKernel, function, blocks, 1, 1,
                    plan.threads ? plan.threads : THREADS, 1, 1, plan.shared_bytes, NULL, arguments, NULL) &&
            gs_gpu_finish(session->gpu, session->error);
    if (!state->ok)
        return 0;
    const gs_block_times *times = session->times, *longest = times;
    uint64_t start = times->start, end = times->end;
    for (int i = 1; i < blocks; i++) {
        start = GS_MIN(start, times[i].start);
        end = GS_MAX(end, times[i].end);
        longest = times[i].cycles > longest->cycles ? &times[i] : longest;
    }
    double span = blocks > 1 ? (double)(end - start) / fmax((double)(longest->end - longest->start), 1) : 1;
    return span * (double)longest->cycles / plan.accesses.requests;
}

// Of the SM or, on the whole GPU, of the chip: between two requests of any of its warps.
static double interval(prober *state, trial plan) {
    return run(state, plan) / WARPS / blocks_of(state->session->device, &plan);
}

static void add(prober *state, const char *probe, double first, double second) {
    if (state->ok)
        gs_add_sample(state->session, probe, (double[]){first, second}, 2);
}

// Each warp streams through a part of its own.
static trial in_l2(const prober *state, const char *kernel, uint32_t stride, bool whole_gpu) {
    uint64_t span = (uint64_t)GS_WARP_SIZE * stride;
    return (trial){kernel,
                   .accesses = {.warp_step = span * (REQUESTS + 1),
                                .request_step = span,
                                .mask = state->l2_sized - 1,
                                .stride = stride},
                   .whole_gpu = whole_gpu};
}

static void probe_sm(prober *state) {
    for (uint32_t lines = 1; lines < GS_WARP_SIZE; lines = lines == 1 ? 9 : 2 * lines - 1)
        add(state, "l1_lines", lines,
            interval(state, (trial){.kernel = "l1_loads", .accesses = {.stride = 4 * lines}}));
    for (uint32_t ways = 2; ways <= GS_WARP_SIZE; ways *= 4)
        add(state, "bank_conflict", ways,
            interval(state, (trial){.kernel = "shared_loads",
                                    .accesses = {.stride = 4 * ways},
                                    .shared_bytes = SHARED_BYTES}));
    add(state, "constant", 8,
        interval(state, (trial){.kernel = "constant_loads", .accesses = {.stride = 4, .lanes = 8}}));
    add(state, "shared_integer_atomic", GS_WARP_SIZE,
        interval(state, (trial){.kernel = "shared_integer_atomics", .shared_bytes = SHARED_BYTES}));
    add(state, "shared_float_atomic", GS_WARP_SIZE,
        interval(state, (trial){.kernel = "shared_float_atomics",
                                .accesses = {.requests = 32},
                                .shared_bytes = SHARED_BYTES}));
    for (int warps = 1; warps <= WARPS; warps *= 2)
        add(state, "barrier", warps,
            run(state, (trial){.kernel = "barriers",
                               .accesses = {.requests = 4096},
                               .threads = warps * GS_WARP_SIZE}));
    add(state, "loop", 1,
        run(state, (trial){.kernel = "branches", .accesses = {.requests = 4096}, .threads = GS_WARP_SIZE}));
}

// With all the shared memory taken, L1 has only its reserve.
static void probe_l1_size(prober *state) {
    for (uint32_t bytes = 2 << 10; bytes <= 64 << 10; bytes += 2 << 10)
        add(state, "chase", bytes,
            run(state, (trial){.kernel = "chase",
                               .accesses = {.requests = 2048, .words = bytes / LINE},
                               .threads = 1,
                               .shared_bytes = state->session->device->shared_per_block}));
}

static void probe_l2(prober *state) {
    double whole_stores = interval(state, in_l2(state, "wide_stores", 16, true));
    add(state, "sm_store", 16 * GS_WARP_SIZE, interval(state, in_l2(state, "wide_stores", 16, false)));
    add(state, "sm_load", 16 * GS_WARP_SIZE, interval(state, in_l2(state, "wide_loads", 16, false)));
    add(state, "sm_request", GS_WARP_SIZE, interval(state, in_l2(state, "word_loads", LINE, false)));
    double whole_lines = interval(state, in_l2(state, "word_loads", 32, true));
    add(state, "l2_request", whole_lines, interval(state, in_l2(state, "word_loads", LINE, true)));
    add(state, "partial_store", whole_stores, interval(state, in_l2(state, "word_stores", 16, true)));
    trial one_address = {.kernel = "integer_atomics",
                         .accesses = {.stride = 4, .lanes = 1, .requests = 64},
                         .whole_gpu = true};
    add(state, "integer_atomic", 1, interval(state, one_address));
    one_address.kernel = "float_atomics";
    add(state, "float_atomic", 1, interval(state, one_address));
}

static void probe_dram(prober *state, int repeat) {
    const gs_device *device = state->session->device;
    uint64_t span = UINT64_C(64) * GS_WARP_SIZE, warps = (uint64_t)device->sms * device->warps_per_sm;
    trial ordered = {.kernel = "word_loads",
                     .accesses = {.warp_step = span,
                                  .request_step = span * warps,
                                  .mask = state->size - 1,
                                  .stride = 64,
                                  .requests = 128},
                     .whole_gpu = true};
    trial scattered = {.kernel = "scattered_loads",
                       .accesses = {.warp_step = (uint64_t)repeat, .requests = 128},
                       .whole_gpu = true};
    scattered.accesses.words = (uint32_t)(device->l2_size * DRAM_TIMES_L2 / 4);
    double far = interval(state, scattered);
    add(state, "scattered", interval(state, ordered), far);
    scattered.accesses.words = (uint32_t)(device->l2_size * POOL_TIMES_L2 / 4);
    add(state, "pool", interval(state, scattered), far);
}

bool gs_probe_accesses(gs_probe_session *session) {
    prober state = {.session = session, .size = 1 << 20, .l2_sized = 1 << 16};
    while (state.size < (uint64_t)session->device->l2_size * DRAM_TIMES_L2)
        state.size *= 2;
    while (state.l2_sized * 6 <= (uint64_t)session->device->l2_size)
        state.l2_sized *= 2;
    if (!gs_load_probe_kernels(session, "accesses.cu", &state.module) ||
        !GS_CUDA(session->gpu, session->error, cuMemAlloc, &state.data, state.size + (1 << 20)))
        return false;
    state.ok = true;
    probe_l1_size(&state);
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        probe_sm(&state);
        probe_l2(&state);
        probe_dram(&state, repeat);
    }
    session->gpu->cuMemFree(state.data);
    return state.ok;
}
