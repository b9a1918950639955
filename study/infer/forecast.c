#include "study/infer/forecast.h"

#include <math.h>
#include <string.h>

#include "study/infer/assumptions.h"
#include "study/infer/likely_operator.h"

gs_kinship gs_kinship_of(const gs_device *recording, const gs_device *device) {
    if (!strcmp(recording->name, device->name))
        return GS_SAME_GPU;
    bool same_sms =
        recording->compute_capability == device->compute_capability && recording->sms == device->sms;
    return same_sms ? GS_SAME_CHIP : GS_OTHER_CHIP;
}

// Below 16 bits only the products with weights change. PyTorch's switch for TF32 leaves attention alone.
static bool takes_precision(const gs_operator *op, gs_flop_type type) {
    if (gs_bytes_of_type(type) < 2)
        return op->kind == GS_OP_MATMUL && op->batch == 1;
    return type != GS_FLOP_TF32 || op->kind != GS_OP_ATTENTION || op->input_bytes != gs_bytes_of_type(type);
}

static bool change_type(gs_operator *op, gs_flop_type type) {
    gs_operator before = *op;
    if (type == GS_UNKNOWN_TYPE || !takes_precision(op, type))
        return false;
    gs_set_operator_type(op, type == GS_FLOP_FP16 ? GS_FLOP_BF16 : type);
    return op->type != before.type || op->input_bytes != before.input_bytes;
}

static void scale_operator(gs_operator *op, gs_batch_role role, double scale) {
    if (op->kind == GS_OP_ATTENTION || (op->kind == GS_OP_MATMUL && op->batch > 1)) {
        op->batch *= scale;
        op->weights *= scale;
    } else if (role == GS_BATCH_SUMMED) {
        op->k *= scale;
        op->weights *= scale;
        op->outputs /= scale;
    } else {
        op->m *= scale;
    }
    op->inputs *= scale;
    op->outputs *= scale;
}

static double batch_scale_of(const gs_measured_launch *launch, const gs_change *change) {
    return launch->batch_role == GS_BATCH_ABSENT && !change->batch_is_given ? 1 : change->batch_scale;
}

static bool read_new_inputs(const gs_kernel *kernel, const gs_evidence *evidence, gs_operands *operands,
                            gs_error *error) {
    const gs_measured *measured = kernel->measured;
    if (!evidence->has_operands)
        return gs_fail_at(
            error, kernel->place,
            "kernel '%.200s' has 'inputs', but its work does not follow from a 'measured.operator' and "
            "'measured.inputs'; use 'scale_batch' or 'precision'",
            kernel->name);
    return gs_operands_of(evidence->traits.shapes, measured->change.inputs, gs_symbol_of(kernel), operands) ||
           gs_fail_at(error, kernel->place,
                      "the 'inputs' of kernel '%.200s' do not suit %.100s; write them like those that were "
                      "measured: %.300s",
                      kernel->name, measured->operation ? measured->operation : "it", measured->inputs);
}

// Whatever its name, a kernel that a framework picked for such an operator is a library's.
static bool find_operator(const gs_kernel *kernel, const gs_evidence *evidence, gs_time alone,
                          gs_operator *op) {
    const gs_traits *traits = &evidence->traits;
    gs_kernel_class kind = evidence->counts.kernel_class;
    bool tiled = kind == GS_CLASS_GEMM ||
                 ((kind == GS_CLASS_CONVOLUTION || kind == GS_CLASS_ATTENTION) && traits->is[GS_FLAG_MATH]);
    *op = evidence->operands.op;
    if (evidence->operands.has_operator)
        return tiled || kernel->measured->planned;
    if (!tiled || !traits->is[GS_FLAG_LIBRARY] || evidence->source != GS_FROM_NAME)
        return false;
    *op = gs_likely_operator(kernel, evidence, alone);
    return true;
}

// A time of attention may take in a serving engine's small kernels, as far as it leaves room for them.
static gs_operator with_its_company(const gs_measured *measured, gs_operator op, gs_time alone) {
    const gs_device *device = measured->device;
    if (op.kind != GS_OP_ATTENTION || op.approximate || measured->planned ||
        device->library.serving_cycles <= 0)
        return op;
    double room = (double)alone / GS_SECOND - gs_plan_operator(device, measured->sms, &op).seconds;
    op.serving = fmin(fmax(room * device->clock / device->library.serving_cycles, 0), 1);
    return op;
}

// Of a kernel's arithmetic on the same chip, beyond what the peaks show.
static double slowdown_by_power(const gs_device *recording, const gs_device *device,
                                const gs_forecast *forecast) {
    const gs_library_plan *before = &forecast->recorded_plan, *after = &forecast->plan;
    if (recording->power_limit == device->power_limit)
        return after->throttling / before->throttling;
    return before->rate / recording->peak_flops[before->type] /
           (after->rate / device->peak_flops[after->type]);
}

// On the same chip, a library picks the same kernel for the same shape.
static void replan(const gs_device *device, const gs_measured_launch *launch, const gs_measured *measured,
                   gs_operator recorded, const gs_operands *inputs, gs_forecast *forecast) {
    gs_operator *op = &forecast->op;
    *op = inputs ? inputs->op : recorded;
    if (inputs && op->input_bytes == recorded.input_bytes)
        op->type = recorded.type;
    op->serving = recorded.serving;
    double scale = batch_scale_of(launch, &measured->change);
    forecast->changed = change_type(op, measured->change.precision) || inputs || scale != 1;
    scale_operator(op, launch->batch_role, scale);
    forecast->size = scale;
    forecast->replanned = forecast->changed || forecast->kinship == GS_OTHER_CHIP;
    forecast->asked_type = op->type;
    gs_flop_type type = gs_library_type(device, op->type);
    if (gs_bytes_of_type(type) > gs_bytes_of_type(op->type))
        gs_set_operator_type(op, type);
    forecast->recorded_plan = gs_plan_operator(measured->device, measured->sms, &recorded);
    forecast->plan = gs_plan_operator(device, device->sms, op);
    if (!forecast->replanned && forecast->kinship == GS_SAME_CHIP)
        forecast->throttling = slowdown_by_power(measured->device, device, forecast);
}

static void keep_code(const gs_model *model, const gs_measured_launch *launch, const gs_kernel *kernel,
                      const gs_evidence *evidence, const gs_operands *inputs, gs_forecast *forecast) {
    const gs_change *change = &kernel->measured->change;
    const gs_operands *old = &evidence->operands;
    forecast->size = batch_scale_of(launch, change);
    if (inputs && old->read + old->written > 0) {
        forecast->width = inputs->element_bytes / old->element_bytes;
        forecast->size *= (inputs->read + inputs->written) / (old->read + old->written) / forecast->width;
    }
    if (change->precision != GS_UNKNOWN_TYPE && gs_bytes_of_type(change->precision) >= 2 &&
        evidence->float_bytes > 0)
        forecast->width = gs_bytes_of_type(change->precision) / evidence->float_bytes;
    forecast->changed = forecast->size != 1 || forecast->width != 1;
    const gs_device *device = &model->device;
    double scale = forecast->size * forecast->width;
    if (evidence->source != GS_FROM_SHAPES || !evidence->has_operands)
        return;
    forecast->cold =
        gs_is_cold(&evidence->traits, device, evidence->footprint * scale * gs_assumed.margin_in_l2);
    if (evidence->traits.of[GS_TRAIT_REREADS] <= 0)
        return;
    gs_kernel resized = *kernel;
    resized.blocks = (int64_t)ceil((double)kernel->blocks * forecast->size);
    forecast->rereads =
        gs_read_passes(evidence, &resized, device, gs_sms_of_launch(model, launch).sm_count,
                       old->read * scale) /
        gs_read_passes(evidence, kernel, kernel->measured->device, kernel->measured->sms, old->read);
}

bool gs_make_forecast(const gs_model *model, const gs_measured_launch *launch, const gs_kernel *kernel,
                      const gs_evidence *evidence, gs_forecast *forecast, gs_error *error) {
    const gs_measured *measured = kernel->measured;
    *forecast = (gs_forecast){.kinship = gs_kinship_of(measured->device, &model->device),
                              .asked_type = evidence->type,
                              .size = 1,
                              .width = 1,
                              .rereads = 1,
                              .throttling = 1,
                              .cold = true};
    if (evidence->traits.is[GS_FLAG_HOLDS])
        return true;
    gs_operands new_inputs;
    const gs_operands *inputs = measured->change.inputs ? &new_inputs : NULL;
    if (inputs && !read_new_inputs(kernel, evidence, &new_inputs, error))
        return false;
    gs_operator recorded;
    if ((forecast->kinship != GS_SAME_GPU || gs_changes_anything(&measured->change)) &&
        find_operator(kernel, evidence, launch->alone, &recorded))
        replan(&model->device, launch, measured, with_its_company(measured, recorded, launch->alone), inputs,
               forecast);
    else
        keep_code(model, launch, kernel, evidence, inputs, forecast);
    return true;
}

// A small miss of the plan on the recording GPU is mostly that library's luck with the shape, and stays
// behind. A large one has a cause that goes along, such as a fused epilogue, a mask or misaligned rows.
gs_time gs_forecast_time(const gs_forecast *forecast, gs_time alone) {
    const gs_library_plan *before = &forecast->recorded_plan, *after = &forecast->plan;
    double miss = log((double)GS_MAX(alone, 1) / GS_SECOND / before->seconds),
           large = miss / gs_assumed.large_miss;
    double kept =
        forecast->kinship == GS_OTHER_CHIP ? gs_assumed.kept_on_other_chips : gs_assumed.kept_in_other_shapes;
    // Convolutions and attention have kernels of quite another design in another type.
    if (forecast->op.kind != GS_OP_MATMUL && before->type != after->type)
        large = 0;
    double factor = exp(miss * (1 - (1 - kept) * exp(-large * large / 2)));
    double seconds = after->seconds * factor;
    return llround(fmin(seconds * GS_SECOND, GS_MAX_TIME));
}
