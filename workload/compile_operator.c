// A kernel's `operator`, and the changes that may be asked of it or of a measured kernel.
#include <math.h>

#include "models/library.h"
#include "workload/compiler.h"
#include "workload/operator_keys.h"

#define LARGEST_BATCH_SCALE 1024.0

// Inference then takes the plan's time as it would a measured one.
bool gs_compile_operator(gs_compiler *compiler, const gs_node *map, const gs_kernel_keys *keys, int sms,
                         gs_kernel *kernel) {
    gs_arena *arena = &compiler->model->arena;
    const gs_device *device = &compiler->model->device;
    for (gs_kernel_key key = 0; key <= GS_KEY_ITEMS; key++)
        if (keys->of[key])
            return gs_fail_at(compiler->error, keys->of[key]->place,
                              "an 'operator' is launched as a library would launch it; remove '%s', or "
                              "describe the kernel by 'total'",
                              gs_launch_keys[key]);
    if (keys->of[GS_KEY_INPUTS])
        return gs_fail_at(compiler->error, keys->of[GS_KEY_INPUTS]->place,
                          "'inputs' is for measured kernels; change the sizes in 'operator'");
    gs_operator *op = gs_arena_allocate(arena, 1, sizeof *op);
    if (!gs_read_operator(map, op, compiler->error))
        return false;
    gs_library_plan plan = gs_plan_operator(device, sms, op);
    if (!(plan.seconds < (double)GS_MAX_TIME / GS_SECOND))
        return gs_fail_at(compiler->error, map->place,
                          "kernel '%.200s' would take longer on %s than can be simulated; make it smaller",
                          kernel->name, device->name);
    gs_measured *planned = gs_arena_allocate(arena, 1, sizeof *planned);
    *planned = gs_default_measured();
    planned->time = llround(plan.seconds * GS_SECOND);
    planned->device = device;
    planned->sms = sms;
    planned->shape = plan.shape;
    planned->planned = op;
    gs_take_shape(kernel, &plan.shape);
    kernel->timing = GS_TIMING_MEASURED;
    kernel->measured = planned;
    return gs_read_change(compiler, keys, &planned->change);
}

static bool read_change(const gs_node *precision, const gs_node *scale, gs_change *change, gs_error *error) {
    int type = change->precision;
    bool ok = gs_read_choice(precision, gs_flop_type_names, GS_FLOP_TYPE_COUNT, &type, error) &&
              gs_read_quantity(scale, GS_UNIT_NUMBER, 1 / LARGEST_BATCH_SCALE, LARGEST_BATCH_SCALE,
                               &change->batch_scale, error);
    change->precision = type;
    return ok;
}

bool gs_read_change_of_job(gs_compiler *compiler, const gs_node *precision, const gs_node *scale) {
    gs_job *job = &compiler->model->jobs.items[compiler->scope.job];
    job->change = gs_default_measured().change;
    return read_change(precision, scale, &job->change, compiler->error);
}

bool gs_read_change(gs_compiler *compiler, const gs_kernel_keys *keys, gs_change *change) {
    const gs_node *inputs = keys->of[GS_KEY_INPUTS];
    *change = compiler->model->jobs.items[compiler->scope.job].change;
    if (inputs && !gs_read_text(inputs, &change->inputs, compiler->error))
        return false;
    change->inputs = inputs ? gs_keep_node_text(compiler, inputs) : NULL;
    change->batch_is_given = keys->of[GS_KEY_SCALE_BATCH];
    return read_change(keys->of[GS_KEY_PRECISION], keys->of[GS_KEY_SCALE_BATCH], change, compiler->error);
}

bool gs_refuse_change(const gs_kernel_keys *keys, gs_error *error) {
    for (gs_kernel_key key = GS_KEY_PRECISION; key <= GS_KEY_INPUTS; key++)
        if (keys->of[key])
            return gs_fail_at(error, keys->of[key]->place,
                              "'%s' changes only a kernel that has 'measured' or 'operator'; change this "
                              "one's own 'total', 'work' or 'block_time'",
                              gs_launch_keys[key]);
    return true;
}

bool gs_check_change_of_job(gs_compiler *compiler, size_t first_kernel, const gs_node *asked) {
    const gs_model *model = compiler->model;
    const gs_kernel *unreached = NULL;
    bool reached = false;
    if (!asked || !gs_changes_anything(&model->jobs.items[compiler->scope.job].change))
        return true;
    for (size_t i = model->kernels.count; i-- > first_kernel;) {
        reached |= model->kernels.items[i].measured != NULL;
        unreached = model->kernels.items[i].measured ? unreached : &model->kernels.items[i];
    }
    if (!reached && !model->has_jobs)
        return gs_fail_at(compiler->error, asked->place,
                          "'%s' changes only kernels that have 'measured' or 'operator', and here none has; "
                          "change their 'total', 'work' or 'block_time'",
                          asked->key);
    if (unreached)
        gs_warn_at(compiler->listener, asked->place,
                   "'%s' leaves kernels such as '%.100s' as they are, since they have neither 'measured' nor "
                   "'operator'",
                   asked->key, unreached->name);
    return true;
}
