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

// Returns whether the device would then run it otherwise.
static bool change_type(const gs_device *device, gs_operator *op, gs_flop_type type) {
    gs_operator before = gs_operator_on(device, op);
    if (type == GS_UNKNOWN_TYPE || !takes_precision(op, type))
        return false;
    gs_set_operator_type(op, type == GS_FLOP_FP16 ? GS_FLOP_BF16 : type);
    return gs_operator_on(device, op).input_bytes != before.input_bytes ||
           (gs_is_tiled(op) && gs_library_type(device, op->type) != gs_library_type(device, before.type));
}

static double novelty_of(double factor) {
    return fmin(fabs(log(factor)) / gs_assumed.new_shape, 1);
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
    if (!tiled || !traits->is[GS_FLAG_LIBRARY])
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
        return 1;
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
    forecast->size = batch_scale_of(launch, &measured->change);
    forecast->retyped = change_type(device, op, measured->change.precision) ||
                        (inputs && inputs->op.input_bytes != recorded.input_bytes);
    scale_operator(op, launch->batch_role, forecast->size);
    double growth = fmax(novelty_of(op->batch / recorded.batch), novelty_of(op->m / recorded.m));
    growth = fmax(growth, fmax(novelty_of(op->n / recorded.n), novelty_of(op->k / recorded.k)));
    forecast->novelty = forecast->retyped || op->causal != recorded.causal ? 1 : growth;
    forecast->changed = forecast->novelty > 0;
    forecast->replanned = forecast->changed || forecast->kinship == GS_OTHER_CHIP;
    forecast->sms = measured->planned ? measured->sms : device->sms;
    forecast->recorded_plan = gs_plan_operator(measured->device, measured->sms, &recorded);
    forecast->plan = gs_plan_operator(device, forecast->sms, op);
    forecast->asked_type = op->type;
    if (!forecast->replanned && forecast->kinship == GS_SAME_CHIP)
        forecast->throttling = slowdown_by_power(measured->device, device, forecast);
}

// Code stays on the kind of pipe that it used.
static gs_flop_type type_of_width(gs_flop_type recorded, double bytes) {
    bool tensor = recorded > GS_FLOP_FP16;
    if (bytes > 4)
        return GS_FLOP_FP64;
    return bytes > 2 ? (tensor ? GS_FLOP_TF32 : GS_FLOP_FP32) : tensor ? GS_FLOP_BF16 : GS_FLOP_FP16;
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
    forecast->retyped = forecast->width != 1;
    forecast->novelty = forecast->retyped ? 1 : novelty_of(forecast->size);
    forecast->changed = forecast->novelty > 0;
    if (forecast->retyped)
        forecast->type = type_of_width(evidence->type, evidence->float_bytes * forecast->width);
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
                              .type = evidence->type,
                              .cold = true};
    if (evidence->traits.is[GS_FLAG_HOLDS])
        return true;
    gs_operands new_inputs = {0};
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
    double miss = log((double)GS_MAX(alone, 1) / GS_SECOND / forecast->recorded_plan.seconds);
    // Convolutions and attention have kernels of quite another design in another type.
    bool redesigned = forecast->retyped && forecast->op.kind != GS_OP_MATMUL;
    double large = miss / (redesigned ? gs_assumed.large_miss_in_other_types : gs_assumed.large_miss);
    double dropped = forecast->kinship == GS_OTHER_CHIP
                         ? 1 - gs_assumed.kept_on_other_chips
                         : forecast->novelty * (1 - gs_assumed.kept_in_other_shapes);
    double seconds = forecast->plan.seconds * exp(miss * (1 - dropped * exp(-large * large / 2)));
    return llround(fmin(seconds * GS_SECOND, GS_MAX_TIME));
}

gs_counts gs_counts_after(const gs_forecast *forecast, const gs_counts *recorded, const gs_counts *planned) {
    gs_counts counts = *planned;
    if (forecast->op.approximate) {
        counts.flops = recorded->flops * forecast->size;
        counts.bytes = -1;
    }
    counts.flops = recorded->flops < 0 ? -1 : counts.flops;
    counts.bytes = recorded->bytes < 0 ? -1 : counts.bytes;
    return counts;
}
