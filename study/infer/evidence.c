#include "study/infer/evidence.h"

#include <math.h>

#include "models/library.h"
#include "models/memory.h"
#include "models/occupancy.h"
#include "study/infer/arguments.h"
#include "study/infer/assumptions.h"

double gs_bandwidth_at(const gs_device *device, gs_level level, double store_share, double slowdown) {
    gs_memory_load load = {0};
    load.store_share[level] = store_share;
    double unloaded = gs_level_latency(device, level, &load), low = 0, high = 1;
    for (int step = 0; step < 12; step++) {
        load.use[level] = (low + high) / 2;
        *(gs_level_latency(device, level, &load) < slowdown * unloaded ? &low : &high) = load.use[level];
    }
    return fmax(low, 0.01) * gs_level_bandwidth(device, level, store_share);
}

static double missed_share(double share_of_cache, double fits, double spills) {
    return fmin(1, fmax(0, share_of_cache - fits) / fmax(spills - fits, 0.01));
}

// A pass after the first hits if what the resident blocks read fits in their L1, or with their output in L2.
double gs_read_passes(const gs_evidence *evidence, const gs_kernel *kernel, const gs_device *device, int sms,
                      double bytes) {
    const double *trait = evidence->traits.of;
    if (trait[GS_TRAIT_REREADS] <= 0)
        return trait[GS_TRAIT_READS];
    double blocks = (double)kernel->blocks;
    double resident = bytes * fmin(1, (double)sms * gs_occupancy_of(device, kernel).blocks_per_sm / blocks);
    double of_l1 = resident / fmin(sms, blocks) / fmax(gs_largest_carveout(device), 1);
    double of_l2 = resident * (1 + gs_assumed.pending_writes) / fmax((double)device->l2_size, 1);
    return trait[GS_TRAIT_READS] +
           trait[GS_TRAIT_REREADS] *
               fmin(missed_share(of_l1, gs_assumed.l1_fits_share, 1),
                    missed_share(of_l2, device->l2_fits_share, device->l2_spills_share));
}

bool gs_is_cold(const gs_traits *traits, const gs_device *device, double footprint) {
    return !traits->is[GS_FLAG_CACHED] || footprint > device->l2_fits_share * (double)device->l2_size;
}

static bool is_once_or_never(double passes) {
    return passes == 0 || passes == 1;
}

static void use_shapes(gs_evidence *evidence, const gs_kernel *kernel, double seconds) {
    const gs_measured *measured = kernel->measured;
    const double *trait = evidence->traits.of;
    const gs_device *device = measured->device;
    gs_operands operands;
    if (!measured->inputs ||
        !gs_operands_of(evidence->traits.shapes, measured->inputs, gs_symbol_of(kernel), &operands))
        return;
    if (evidence->type == GS_UNKNOWN_TYPE)
        evidence->type = operands.type;
    evidence->float_bytes = operands.is_float ? operands.element_bytes : 0;
    double loads = operands.read * gs_read_passes(evidence, kernel, device, measured->sms, operands.read);
    double stores = operands.written * trait[GS_TRAIT_WRITES];
    double footprint = fmin(loads, operands.read) + fmin(stores, operands.written);
    bool cold = gs_is_cold(&evidence->traits, device, footprint);
    gs_level level = footprint > (double)device->l2_size ? GS_DRAM : GS_L2;
    double most = measured->share < 1 || level == GS_DRAM ? gs_assumed.unbelievable_use : INFINITY;
    if (footprint > most * gs_level_bandwidth(device, level, 0) * seconds)
        return;
    if (cold && evidence->traits.is[GS_FLAG_CACHED] && stores == 0)
        stores = fmin(gs_assumed.dirty_l2 * (double)device->l2_size, gs_assumed.dirty_l2 * loads);
    evidence->source = GS_FROM_SHAPES;
    evidence->has_operands = true;
    evidence->operands = operands;
    evidence->loads = loads;
    evidence->stores = stores;
    evidence->footprint = footprint;
    evidence->cold = cold;
    if (evidence->traits.is[GS_FLAG_MATH] && operands.flops > 0)
        evidence->flops = operands.flops;
    // The shapes are the operator's, so they are this kernel's only if it does all of the operator's work.
    if (measured->share > gs_assumed.most_of_an_operator)
        evidence->counts.flops = evidence->flops;
    // Any other number of passes is the table's estimate of tensors that the shapes leave out.
    if (measured->share >= 1 && is_once_or_never(trait[GS_TRAIT_READS]) &&
        is_once_or_never(trait[GS_TRAIT_WRITES]))
        evidence->counts.bytes = footprint;
}

// Totals do not tell loads from stores.
static void set_bytes(gs_evidence *evidence, double bytes) {
    const double *trait = evidence->traits.of;
    double reads = trait[GS_TRAIT_READS],
           writes = evidence->traits.is[GS_FLAG_MATH] ? 0 : trait[GS_TRAIT_WRITES];
    double store_share = evidence->stores > 0 ? evidence->stores / (evidence->loads + evidence->stores)
                                              : writes / fmax(reads + writes, 1);
    evidence->loads = bytes * (1 - store_share);
    evidence->stores = bytes * store_share;
    evidence->footprint = bytes;
}

static void use_totals(gs_evidence *evidence, const gs_measured *measured) {
    double *trait = evidence->traits.of;
    if (measured->type != GS_UNKNOWN_TYPE) {
        evidence->type = measured->type;
        evidence->float_bytes = gs_bytes_of_type(measured->type) >= 2 ? gs_bytes_of_type(measured->type) : 0;
    }
    if (measured->flops >= 0) {
        evidence->source = GS_FROM_SHAPES;
        evidence->counts.flops = evidence->flops = measured->flops;
        evidence->traits.is[GS_FLAG_MATH] = measured->flops > 0;
    }
    if (measured->bytes >= 0) {
        evidence->source = GS_FROM_SHAPES;
        evidence->counts.bytes = measured->bytes;
        double passes =
            evidence->traits.is[GS_FLAG_HOLDS] ? trait[GS_TRAIT_READS] + trait[GS_TRAIT_WRITES] : 1;
        set_bytes(evidence, measured->bytes * passes);
        evidence->cold = gs_is_cold(&evidence->traits, measured->device, measured->bytes);
    }
}

static void use_memory_counters(gs_evidence *evidence, const gs_measured *measured, double seconds) {
    const gs_device *device = measured->device;
    double dram = measured->dram_bytes, percent = measured->counters[GS_COUNTER_DRAM];
    if (dram < 0 && percent >= 0)
        dram = percent / 100 * device->dram_pin_bandwidth * seconds;
    double l2 = measured->counters[GS_COUNTER_L2] / 100 * gs_level_bandwidth(device, GS_L2, 0) * seconds;
    if (dram < 0)
        return;
    evidence->source = GS_FROM_COUNTERS;
    evidence->counts.bytes = dram;
    evidence->cold = true;
    evidence->traits.of[GS_TRAIT_FULL] = fmin(evidence->traits.of[GS_TRAIT_FULL], gs_assumed.counted_full);
    set_bytes(evidence, dram);
    // The counter is that of L2's busiest part, so only a clear excess over DRAM means reuse.
    if (l2 > 2 * dram) {
        evidence->loads = l2;
        evidence->stores = 0;
        evidence->footprint = fmax(dram, 1);
    }
}

// Nsight Compute averages over all SMs, idle ones too.
static void use_sm_counters(gs_evidence *evidence, const gs_measured *measured, double seconds) {
    double *trait = evidence->traits.of;
    double tensor = measured->counters[GS_COUNTER_TENSOR] / 100, sm = measured->counters[GS_COUNTER_SM] / 100;
    if (tensor > 0.5 * fmax(sm, 0.1)) {
        evidence->traits.is[GS_FLAG_MATH] = true;
        if (evidence->type == GS_UNKNOWN_TYPE || evidence->type < GS_FLOP_TF32)
            evidence->type = GS_FLOP_BF16;
    }
    double busiest = fmax(tensor, sm);
    if (busiest < 0)
        return;
    if (evidence->traits.is[GS_FLAG_MATH]) {
        evidence->type = evidence->type == GS_UNKNOWN_TYPE ? GS_FLOP_FP32 : evidence->type;
        double peak = measured->device->peak_flops[gs_type_on(measured->device, evidence->type)];
        evidence->flops = busiest * peak * measured->sms * seconds;
        return;
    }
    double issue = fmin(0.95, busiest * measured->sms / fmin((double)measured->shape.blocks, measured->sms));
    trait[GS_TRAIT_ISSUE] = issue;
    trait[GS_TRAIT_WAITS] = evidence->loads + evidence->stores == 0 ? 0 : 0.9 * (1 - issue);
}

static void settle_type(gs_evidence *evidence, const gs_measured *measured, double seconds) {
    const gs_device *device = measured->device;
    if (evidence->type == GS_UNKNOWN_TYPE)
        evidence->type = GS_FLOP_FP32;
    // Only tensor cores could have been so quick.
    if (evidence->type == GS_FLOP_FP32 && measured->type == GS_UNKNOWN_TYPE &&
        evidence->flops > 1.2 * device->peak_flops[GS_FLOP_FP32] * measured->sms * seconds)
        evidence->type = GS_FLOP_TF32;
    evidence->type = gs_type_on(device, evidence->type);
    evidence->operands.op.type = evidence->counts.asked_type = evidence->type;
}

gs_evidence gs_evidence_of_operator(const gs_traits *traits, const gs_device *device,
                                    const gs_operator *asked) {
    const gs_operator widened = gs_operator_on(device, asked), *op = &widened;
    double read = gs_bytes_read_by(op), written = gs_bytes_written_by(op);
    double flops = gs_is_tiled(op) ? gs_flops_of(op) : -1;
    gs_traits manner = *traits;
    // Attention of a few queries waits for its keys, even where it does not fill memory.
    if (op->kind == GS_OP_ATTENTION && op->m * op->group <= GS_WARP_SIZE) {
        manner.is[GS_FLAG_MATH] = false;
        manner.of[GS_TRAIT_WAITS] = gs_assumed.guessed_extreme;
    }
    return (gs_evidence){.source = GS_FROM_SHAPES,
                         .traits = manner,
                         .loads = read,
                         .stores = written,
                         .footprint = read + written,
                         .cold = true,
                         .flops = flops,
                         .type = gs_library_type(device, op->type),
                         .counts = {flops, read + written, gs_class_of(traits), true, asked->type},
                         .has_operands = true,
                         .operands = {.has_operator = true, .op = *asked}};
}

static gs_evidence evidence_of_plan(gs_knowledge *knowledge, const gs_measured *measured) {
    static const char *const typical_symbols[GS_OP_KIND_COUNT] = {
        "gemm", "fprop", "flash_fwd", "vectorized_elementwise", "softmax", "layer_norm"};
    gs_traits traits = gs_traits_of(knowledge, typical_symbols[measured->planned->kind], NULL);
    gs_evidence evidence = gs_evidence_of_operator(&traits, measured->device, measured->planned);
    evidence.source = GS_FROM_PLAN;
    return evidence;
}

gs_evidence gs_gather_evidence(gs_knowledge *knowledge, const gs_kernel *kernel, gs_time time) {
    const gs_measured *measured = kernel->measured;
    if (measured->planned)
        return evidence_of_plan(knowledge, measured);
    gs_traits traits = gs_traits_of(knowledge, gs_symbol_of(kernel), measured->operation);
    gs_evidence evidence = {.source = GS_FROM_NAME,
                            .traits = traits,
                            .loads = -1,
                            .stores = -1,
                            .footprint = -1,
                            .flops = -1,
                            .type = traits.type,
                            .float_bytes = gs_float_bytes_in(gs_symbol_of(kernel)),
                            .counts = {.flops = -1, .bytes = -1, .kernel_class = gs_class_of(&traits)}};
    double seconds = (double)time / GS_SECOND;
    use_shapes(&evidence, kernel, seconds);
    use_totals(&evidence, measured);
    use_memory_counters(&evidence, measured, seconds);
    use_sm_counters(&evidence, measured, seconds);
    settle_type(&evidence, measured, seconds);
    return evidence;
}
