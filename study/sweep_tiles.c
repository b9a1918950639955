#include "study/sweep_tiles.h"

#include <string.h>

#include "base/map.h"

// So many of an axis's next values are all tried, and ever fewer of the rest.
enum {
    NEAR_VALUES = 8
};

// One launch step, over the points tried.
typedef struct launch_notes {
    const gs_kernel *kernel;
    bool block_changes, has_shared_memory, has_barriers;
} launch_notes;

typedef GS_ARRAY(launch_notes) launch_list;

static launch_list list_launches(const gs_model *model) {
    launch_list launches = {0};
    for (size_t i = 0; i < model->steps.count; i++) {
        if (model->steps.items[i].kind != GS_STEP_LAUNCH)
            continue;
        const gs_kernel *kernel = &model->kernels.items[model->steps.items[i].subject];
        if (!kernel->measured && !kernel->code)
            GS_PUSH(launches,
                    (launch_notes){.kernel = kernel,
                                   .has_shared_memory =
                                       kernel->shared_bytes || kernel->work.instructions[GS_PIPE_SHARED] > 0,
                                   .has_barriers = kernel->work.barriers > 0});
    }
    return launches;
}

static void compare_with(const gs_variants *variants, const gs_variant *variant,
                         const launch_list *launches) {
    gs_error ignored; // a point that cannot run has no result to mislead with
    gs_model *model = gs_compile_variant(variants, variant, &ignored);
    if (!model)
        return;
    launch_list others = list_launches(model);
    for (size_t i = 0; i < GS_MIN(launches->count, others.count); i++) {
        launch_notes *launch = &launches->items[i];
        const launch_notes *other = &others.items[i];
        if (strcmp(launch->kernel->name, other->kernel->name) != 0)
            continue;
        launch->block_changes |=
            memcmp(launch->kernel->block, other->kernel->block, sizeof other->kernel->block) != 0;
        launch->has_shared_memory |= other->has_shared_memory;
        launch->has_barriers |= other->has_barriers;
    }
    gs_free(others.items);
    gs_model_free(model);
}

static void try_axis(const gs_variants *variants, const gs_sweep_plan *plan, int64_t index, size_t axis,
                     const launch_list *launches) {
    gs_arena arena = {0};
    const gs_sweep_axis *values = &plan->axes.items[axis];
    for (int64_t step = 1; step < values->count; step = step < NEAR_VALUES ? step + 1 : 2 * step) {
        int64_t coordinate = (gs_sweep_coordinate(plan, index, axis) + step) % values->count;
        gs_variant other = gs_sweep_variant(&arena, plan, plan->zip ? coordinate : index);
        other.changes[axis] =
            gs_arena_format(&arena, "%s=%s", values->path, gs_axis_value(&arena, values, coordinate));
        compare_with(variants, &other, launches);
    }
    gs_arena_release(&arena);
}

static void warn(const launch_list *launches, const gs_listener *listener) {
    const launch_notes *first = NULL;
    gs_map names = {0};
    int count = 0;
    for (size_t i = 0; i < launches->count; i++) {
        const launch_notes *launch = &launches->items[i];
        if (!launch->block_changes || !(launch->has_shared_memory || launch->has_barriers))
            continue;
        int64_t *slot = gs_map_slot(&names, launch->kernel->name, strlen(launch->kernel->name));
        if (*slot == GS_ABSENT)
            *slot = count++;
        first = first ? first : launch;
    }
    gs_map_release(&names);
    if (!first)
        return;
    gs_arena arena = {0};
    gs_warn_at(
        listener, (gs_place){0},
        "the sweep changes the block size of kernel '%.100s', which has %s%s. In real code its tile would "
        "change too, which gpusim cannot infer; use --zip to give each block size its shared memory and work",
        first->kernel->name, first->has_shared_memory ? "shared memory" : "barriers",
        count > 1 ? gs_arena_format(&arena, ", and of %d more like it", count - 1) : "");
    gs_arena_release(&arena);
}

void gs_warn_of_changed_tiles(const gs_variants *variants, const gs_sweep_plan *plan, int64_t index,
                              const gs_model *model, const gs_listener *listener) {
    launch_list launches = list_launches(model);
    // Zipped axes move together, so the first stands for all.
    size_t axes = plan->zip ? 1 : plan->axes.count;
    for (size_t axis = 0; launches.count && axis < axes; axis++)
        try_axis(variants, plan, index, axis, &launches);
    warn(&launches, listener);
    gs_free(launches.items);
}
