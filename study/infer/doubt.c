#include "study/infer/doubt.h"

#include <math.h>

#include "models/occupancy.h"
#include "models/parameters.h"
#include "study/infer/assumptions.h"

static bool is_assumed(const gs_device *device, size_t offset) {
    for (int i = gs_parameter_count; i-- > 0;)
        if (gs_parameters[i].offset == offset)
            return device->basis[i] == GS_ASSUMED;
    return true;
}

gs_acquaintance gs_acquaintance_with(const gs_device *device) {
    if (!is_assumed(device, offsetof(gs_device, library.spread)))
        return GS_OPERATORS_MEASURED;
    bool guessed = is_assumed(device, offsetof(gs_device, power_limit)) &&
                   is_assumed(device, offsetof(gs_device, rated_bf16)) &&
                   is_assumed(device, offsetof(gs_device, peak_flops[GS_FLOP_BF16]));
    return guessed ? GS_RELATIVE_ONLY : GS_DATA_SHEET_ONLY;
}

static double spread_of_code(double spread, const gs_device *device, const gs_device *recording) {
    bool measured = gs_acquaintance_with(device) == GS_OPERATORS_MEASURED &&
                    gs_acquaintance_with(recording) == GS_OPERATORS_MEASURED;
    return measured ? spread : spread + gs_assumed.code_on_data_sheets;
}

// How many times as fast it would be with a kernel as good as those of other GPUs.
static double attention_headroom(const gs_device *device, const gs_operator *op) {
    gs_device at_par = *device;
    gs_library_parameters *library = &at_par.library;
    double *shares[] = {&library->attention_share, &library->attention_bandwidth_share};
    bool weak = false;
    for (size_t i = 0; i < GS_COUNT_OF(shares); i++)
        if (*shares[i] < gs_assumed.weak_attention) {
            *shares[i] = gs_assumed.usual_attention;
            weak = true;
        }
    return weak ? gs_plan_operator(device, device->sms, op).seconds /
                      gs_plan_operator(&at_par, device->sms, op).seconds
                : 1;
}

static void add(gs_doubt *doubt, gs_side_of_range side, double deviation, double common_share) {
    doubt->common[side] += common_share * deviation * deviation;
    doubt->own[side] += (1 - common_share) * deviation * deviation;
}

static void add_to_both(gs_doubt *doubt, double deviation, double common_share) {
    add(doubt, GS_FASTER, deviation, common_share);
    add(doubt, GS_SLOWER, deviation, common_share);
}

// Whether times of such operators were fitted for this GPU.
static bool is_fitted_for(const gs_device *device, const gs_operator *op, const gs_library_plan *plan) {
    size_t offset = op->kind == GS_OP_ATTENTION  ? offsetof(gs_device, library.attention_share)
                    : plan->type == GS_FLOP_FP32 ? offsetof(gs_device, library.fp32_share)
                                                 : offsetof(gs_device, library.tensor_share);
    return !is_assumed(device, offset);
}

// `weight` is how much the plan on this GPU counts in the forecast.
static void doubt_plan(gs_doubt *doubt, const gs_device *device, const gs_operator *op,
                       const gs_library_plan *plan, double weight) {
    if (op->kind == GS_OP_ELEMENTWISE) {
        add_to_both(doubt, spread_of_code(gs_assumed.code_on_other_chips, device, device),
                    gs_assumed.common_of_data_sheets);
        return;
    }
    // cuBLASLt runs int8 on Hopper, and TF32 in most layouts, with the instructions of Ampere.
    if ((plan->type == GS_FLOP_INT8 || plan->type == GS_FLOP_TF32) && device->compute_capability == 9)
        add(doubt, GS_SLOWER, weight * gs_assumed.older_instructions, 1);
    if (!gs_is_tiled(op))
        add_to_both(doubt, gs_assumed.row_spread, gs_assumed.common_of_data_sheets);
    bool is_16_or_32 = plan->type == GS_FLOP_BF16 || plan->type == GS_FLOP_FP32;
    double spread = fmax(device->library.spread, gs_assumed.least_spread);
    if (is_fitted_for(device, op, plan))
        add_to_both(doubt, weight * spread, gs_assumed.common_of_plans);
    else
        add_to_both(doubt, weight * fmax(spread, gs_assumed.data_sheet_spread),
                    gs_assumed.common_of_data_sheets);
    if (op->kind != GS_OP_ATTENTION && (op->kind != GS_OP_MATMUL || !is_16_or_32))
        add_to_both(doubt, weight * gs_assumed.unfitted_spread, gs_assumed.common_of_data_sheets);
}

// Between them lie the times of kernels that the SMs alone, and that memory alone, bound.
static void doubt_bottleneck(gs_doubt *doubt, double one, double other, double recorded, double predicted,
                             double weight) {
    double fixed = fmin(gs_assumed.fixed_seconds * GS_SECOND, recorded);
    double least = fixed + (recorded - fixed) * fmin(one, other),
           most = fixed + (recorded - fixed) * fmax(one, other);
    add(doubt, GS_FASTER, weight * fmax(log(predicted / least), 0), gs_assumed.common_of_bottlenecks);
    add(doubt, GS_SLOWER, weight * fmax(log(most / predicted), 0), gs_assumed.common_of_bottlenecks);
}

static double bandwidth_ratio(const gs_measured *measured, const gs_device *device) {
    return measured->device->dram.copy_bandwidth / device->dram.copy_bandwidth;
}

static void doubt_attention(gs_doubt *doubt, const gs_device *device, const gs_forecast *forecast) {
    double headroom = attention_headroom(device, &forecast->op);
    add(doubt, GS_FASTER, log(headroom) / GS_NINE_IN_TEN, 1);
    doubt->weak_attention = headroom * gs_assumed.weak_attention > gs_assumed.usual_attention;
    // From Hopper on, the plan takes kernels that were written for the architecture, which a program may not
    // use.
    if (device->compute_capability >= 9 && device->compute_capability < 11 &&
        forecast->plan.math_seconds > forecast->plan.memory_seconds)
        add(doubt, GS_SLOWER, gs_assumed.older_attention, 1);
}

static void doubt_operator(gs_doubt *doubt, const gs_device *device, const gs_measured *measured,
                           const gs_forecast *forecast, double recorded, double predicted) {
    const gs_operator *op = &forecast->op;
    bool other_chip = forecast->kinship == GS_OTHER_CHIP;
    double weight = other_chip || forecast->plan.type != forecast->recorded_plan.type
                        ? 1
                        : forecast->novelty * gs_assumed.weight_of_new_shapes;
    doubt_plan(doubt, device, op, &forecast->plan, weight);
    if (forecast->plan.type != forecast->recorded_plan.type)
        add_to_both(doubt, gs_assumed.retyped_spread, 1);
    if (op->kind == GS_OP_ATTENTION && other_chip)
        doubt_attention(doubt, device, forecast);
    double miss = fabs(log(recorded / GS_SECOND / forecast->recorded_plan.seconds));
    add_to_both(doubt, weight * gs_assumed.doubt_of_miss * fmin(miss, 1), gs_assumed.common_of_plans);
    if (!op->approximate)
        return;
    // The size came from the time, so the plan on the recording GPU counts in full.
    if (other_chip)
        doubt_plan(doubt, measured->device, op, &forecast->recorded_plan, gs_assumed.weight_without_shapes);
    double rates = gs_sustained_rate(measured->device, forecast->recorded_plan.type) * measured->sms /
                   (gs_sustained_rate(device, forecast->plan.type) * device->sms);
    double width = gs_bytes_of_type(forecast->plan.type) / gs_bytes_of_type(forecast->recorded_plan.type);
    double traffic = op->kind == GS_OP_ATTENTION ? forecast->size : 1;
    doubt_bottleneck(doubt, rates * forecast->size, bandwidth_ratio(measured, device) * width * traffic,
                     recorded, predicted, gs_assumed.weight_of_likely_shapes);
}

static void doubt_code(gs_doubt *doubt, const gs_device *device, const gs_kernel *kernel,
                       const gs_evidence *evidence, const gs_forecast *forecast, bool open, double recorded,
                       double predicted) {
    const gs_measured *measured = kernel->measured;
    const gs_device *recording = measured->device;
    double blocks = (double)kernel->blocks, in_sms = 1, in_memory = 1;
    if (forecast->kinship != GS_SAME_GPU) {
        bool math = evidence->traits.is[GS_FLAG_MATH];
        if (math && forecast->kinship == GS_SAME_CHIP)
            add_to_both(doubt, gs_assumed.library_on_same_chip, gs_assumed.common_of_bottlenecks);
        in_sms = forecast->throttling * fmin(blocks, measured->sms) / fmin(blocks, device->sms) *
                 (math ? recording->peak_flops[evidence->type] /
                             device->peak_flops[gs_type_on(device, evidence->type)]
                       : recording->clock / device->clock);
        in_memory = bandwidth_ratio(measured, device);
        double spread =
            forecast->kinship == GS_SAME_CHIP ? gs_assumed.code_on_same_chip : gs_assumed.code_on_other_chips;
        add_to_both(doubt, spread_of_code(spread, device, recording), gs_assumed.common_of_data_sheets);
    }
    in_sms *= forecast->size;
    in_memory *= forecast->size * forecast->width * forecast->rereads;
    // The more traffic is known, the less the SMs can gain, and the likelier it is that memory bounds it.
    double use = open ? fmax(evidence->loads + evidence->stores, 0) * evidence->cold /
                            (recording->dram.copy_bandwidth * recorded / GS_SECOND)
                      : 1;
    double weight = gs_assumed.weight_when_open * (use > 0 ? 0.5 + 1.5 * fmin(use, 1) : 1);
    if (!open)
        weight = gs_assumed.weight_when_settled;
    else if (use == 0 && evidence->counts.kernel_class == GS_CLASS_OTHER)
        weight = gs_assumed.weight_when_unknown;
    else if (use == 0 && forecast->kinship == GS_OTHER_CHIP)
        weight = gs_assumed.weight_by_name;
    doubt_bottleneck(doubt, fmax(in_sms, fmin(use, 1) * in_memory), in_memory, recorded, predicted, weight);
    if (!forecast->changed)
        return;
    add_to_both(doubt, forecast->novelty * gs_assumed.code_when_changed, gs_assumed.common_of_data_sheets);
    // With no shapes it may work on weights; a small grid may stay as it is, with longer blocks.
    if (!evidence->has_operands)
        doubt_bottleneck(doubt, 1, 1 / forecast->size, predicted, predicted, gs_assumed.weight_when_settled);
}

gs_doubt gs_doubt_of(const gs_device *device, const gs_kernel *kernel, const gs_evidence *evidence,
                     const gs_forecast *forecast, bool open, double recorded, double predicted) {
    const gs_measured *measured = kernel->measured;
    gs_doubt doubt = {0};
    if (evidence->traits.is[GS_FLAG_HOLDS] || recorded <= 0 || predicted <= 0)
        return doubt;
    if (measured->planned) {
        gs_forecast own = {.op = forecast->replanned ? forecast->op : *measured->planned};
        own.plan = gs_plan_operator(device, measured->sms, &own.op);
        doubt_plan(&doubt, device, &own.op, &own.plan, 1);
        if (own.op.kind == GS_OP_ATTENTION)
            doubt_attention(&doubt, device, &own);
    } else if (forecast->replanned) {
        doubt_operator(&doubt, device, measured, forecast, recorded, predicted);
    } else if (forecast->kinship != GS_SAME_GPU || forecast->changed) {
        doubt_code(&doubt, device, kernel, evidence, forecast, open, recorded, predicted);
    }
    if ((measured->planned || forecast->kinship != GS_SAME_GPU) &&
        (gs_acquaintance_with(device) == GS_RELATIVE_ONLY ||
         gs_acquaintance_with(measured->device) == GS_RELATIVE_ONLY))
        add_to_both(&doubt, gs_assumed.relative_spread, 1);
    return doubt;
}
