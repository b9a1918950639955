// How a kernel's blocks take their time.
#include "workload/compiler.h"

static bool read_block_times(gs_compiler *compiler, const gs_node *node, gs_kernel *kernel) {
    bool is_list = node->kind == GS_NODE_LIST;
    if (is_list && !node->count)
        return gs_fail_at(compiler->error, node->place,
                          "'block_time' is an empty list; give at least one time");
    kernel->timing = GS_TIMING_FIXED;
    kernel->block_time_count = is_list ? node->count : 1;
    const void **kept = gs_kept_for(compiler, node); // a long list may serve many launches
    kernel->block_times = *kept;
    if (*kept)
        return true;
    gs_time *times = gs_arena_allocate(&compiler->model->arena, kernel->block_time_count, sizeof *times);
    *kept = kernel->block_times = times;
    if (!is_list)
        return gs_read_time(node, times, compiler->error);
    GS_EACH_CHILD (item, node) {
        if (!gs_read_time(item, times++, compiler->error))
            return false;
    }
    return true;
}

static bool read_total(const gs_node *node, gs_kernel *kernel, gs_error *error) {
    enum {
        FLOPS,
        TYPE,
        BYTES,
        EFFICIENCY,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = {"flops", "type", "bytes", "efficiency"};
    const gs_node *found[KEY_COUNT] = {0};
    gs_total total = {.efficiency = 1};
    int type = GS_FLOP_FP32;
    if (!gs_read_keys(node, keys, KEY_COUNT, found, error) ||
        !gs_read_quantity(found[FLOPS], GS_UNIT_NUMBER, 0, 1e21, &total.flops, error) ||
        !gs_read_choice(found[TYPE], gs_flop_type_names, GS_FLOP_TYPE_COUNT, &type, error) ||
        !gs_read_quantity(found[BYTES], GS_UNIT_BYTES, 0, 1e18, &total.bytes, error) ||
        !gs_read_quantity(found[EFFICIENCY], GS_UNIT_NUMBER, GS_LEAST_EFFICIENCY, 1, &total.efficiency,
                          error))
        return false;
    if (!found[FLOPS] && !found[BYTES])
        return gs_fail_at(error, node->place,
                          "'total' needs 'flops' or 'bytes', as in {flops: 1e9, type: fp32}");
    total.type = type;
    gs_spread_total(kernel, &total);
    return true;
}

bool gs_compile_timing(gs_compiler *compiler, const gs_kernel_keys *keys, gs_kernel *kernel) {
    if (keys->of[GS_KEY_BLOCK_TIME])
        return read_block_times(compiler, keys->of[GS_KEY_BLOCK_TIME], kernel);
    if (keys->of[GS_KEY_TOTAL])
        return read_total(keys->of[GS_KEY_TOTAL], kernel, compiler->error);
    return gs_compile_work(compiler, keys->of[GS_KEY_WORK], kernel);
}
