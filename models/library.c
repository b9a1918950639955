#include "models/library.h"

#include <math.h>

#include "base/memory.h"
#include "models/kernel.h"

enum {
    LARGEST_SPLIT = 128,
    TILE_DEPTH_BYTES = 128, // of k, in one stage of the pipeline
    TILE_STAGES = 4,
    MMA_ROWS = 8,         // the fewest that a tensor instruction computes
    ATTENTION_KEYS = 128, // that a block takes at a time
    STREAMING_THREADS = 128,
    VECTOR_BYTES = 16,
    LEAST_BLOCK_ELEMENTS = 1024, // short rows share a block
};

typedef struct tile {
    int rows, columns;
} tile;

static const tile product_tiles[] = {{128, 256}, {256, 128}, {128, 128}, {64, 128}, {128, 64}, {64, 64}};
static const tile attention_tiles[] = {{128, ATTENTION_KEYS}, {64, ATTENTION_KEYS}};

// What one candidate asks of the SMs.
typedef struct tiling {
    double blocks;
    double block_seconds, longest_seconds; // with an SM to itself
    double partial_bytes;                  // that the blocks of a split leave for a second kernel to sum
} tiling;

typedef struct planner {
    const gs_device *device;
    const gs_library_parameters *library;
    const gs_operator *op;
    double sms, rate;
    bool on_tensor_cores;
} planner;

// Near the larger of the two, and the nearer the higher the power.
static double smooth_max(double a, double b, double power) {
    double larger = fmax(a, b);
    return larger > 0 ? larger * pow(1 + pow(fmin(a, b) / larger, power), 1 / power) : 0;
}

static bool is_tensor_type(gs_flop_type type) {
    return type > GS_FLOP_FP16;
}

gs_flop_type gs_library_type(const gs_device *device, gs_flop_type type) {
    if (type == GS_FLOP_FP64)
        type = GS_FLOP_FP64_TENSOR;
    return gs_type_on(device, type == GS_FLOP_FP16 ? GS_FLOP_BF16 : type);
}

// `allowed` is 0 if the limit is not known.
static double under_power_limit(const gs_device *device, double rate, double allowed) {
    return allowed > 0 ? 1 / smooth_max(1 / rate, 1 / allowed, device->library.power_knee) : rate;
}

static double sustained_fp32_rate(const gs_device *device, double peak) {
    const gs_library_parameters *library = &device->library;
    if (library->fp32_share > 0)
        return peak * library->fp32_share;
    // With an FMA in every cycle, the loads of the operands take issue slots from them. The lanes that
    // allow it spend half the energy per FLOP.
    bool fills_issue = device->pipe_interval[GS_PIPE_FP32] < 2;
    double allowed = (fills_issue ? 2 : 1) * library->fp32_per_joule * device->power_limit / device->sms;
    return under_power_limit(device, fills_issue ? peak * library->best_full_rate_share : peak, allowed);
}

// Larger tensor cores, and narrower numbers, spend less energy per FLOP.
static double sustained_tensor_rate(const gs_device *device, gs_flop_type type) {
    const gs_library_parameters *library = &device->library;
    double peak = device->peak_flops[type];
    if (library->tensor_share > 0)
        return peak * library->tensor_share;
    double rated = fmax(device->rated_bf16, device->peak_flops[GS_FLOP_BF16]);
    double at_full_voltage =
        library->tensor_per_joule * sqrt(rated / 1e12) * device->power_limit / device->sms;
    // A lower clock takes a lower voltage, so the rate falls more slowly than the power.
    double allowed = rated > 0 ? cbrt(rated * at_full_voltage * at_full_voltage) : 0;
    return under_power_limit(device, peak * library->best_tensor_share, allowed * 2 / gs_bytes_of_type(type));
}

double gs_sustained_rate(const gs_device *device, gs_flop_type type) {
    if (type == GS_FLOP_FP64 || type == GS_FLOP_FP64_TENSOR)
        return device->peak_flops[type];
    return is_tensor_type(type) ? sustained_tensor_rate(device, type)
                                : sustained_fp32_rate(device, device->peak_flops[type]);
}

static double whole(const planner *plan, double count) {
    return plan->op->approximate ? fmax(count, 1) : ceil(count);
}

// A tile that overhangs a thin matrix skips the instructions that lie wholly outside it.
static double computed(const planner *plan, double tile_size, double size) {
    double step = plan->on_tensor_cores ? MMA_ROWS : 1;
    return size < tile_size / 2 ? step * whole(plan, size / step) : tile_size;
}

static tiling tile_product(const planner *plan, tile size, double split) {
    const gs_library_parameters *library = plan->library;
    const gs_operator *op = plan->op;
    double rows = computed(plan, size.rows, op->m), columns = computed(plan, size.columns, op->n);
    double depth = op->k / split, clock = plan->device->clock;
    // Each step of k loads rows + columns operands for rows x columns products. The largest tile sets the
    // rate.
    double overhead = library->tile_overhead * (1.0 / size.rows + 1.0 / size.columns - 1.0 / 128 - 1.0 / 256);
    double math = 2 * rows * columns * depth * (1 + overhead) / plan->rate;
    double loads = (size.rows + size.columns) * depth * op->input_bytes / library->tile_load_bytes / clock;
    double ends = library->tile_cycles + rows * columns * op->output_bytes / library->tile_store_bytes;
    double seconds = fmax(math, loads) + ends / clock;
    return (tiling){op->batch * whole(plan, op->m / size.rows) * whole(plan, op->n / size.columns) * split,
                    seconds, seconds, split > 1 ? 2 * sizeof(float) * op->outputs * split : 0};
}

// A few queries take a tile together with those of the other heads of their group.
static tiling tile_attention(const planner *plan, tile size, double split) {
    const gs_device *device = plan->device;
    const gs_operator *op = plan->op;
    bool packed = op->m * op->group <= size.rows;
    double queries = packed ? op->m * op->group : op->m, heads = packed ? op->batch / op->group : op->batch;
    double rows = computed(plan, size.rows, queries);
    double keys = op->causal ? fmin(op->n - (fmin(op->m, op->n) - size.columns) / 2, op->n) : op->n;
    // Every score also takes an exponential.
    double exponential = device->pipe_interval[GS_PIPE_SFU] / (GS_WARP_SIZE * device->subpartitions);
    double per_key = rows * ((op->backward ? 10 : 4) * op->k / plan->rate + exponential / device->clock) /
                     plan->library->attention_share;
    double loading = 2 * op->k * op->input_bytes / plan->library->tile_load_bytes / device->clock;
    double ends = plan->library->attention_block_cycles * rows / attention_tiles[0].rows / device->clock;
    per_key = fmax(per_key, loading) / split;
    return (tiling){heads * whole(plan, queries / size.rows) * split, per_key * keys + ends,
                    per_key * op->n + ends, split > 1 ? 2 * sizeof(float) * op->outputs * split : 0};
}

// A library evens out part of a last wave, with other tiles or by splitting its k.
static double seconds_in_waves(const planner *plan, const tiling *blocks) {
    double waves = blocks->blocks / plan->sms, kept = plan->library->last_wave_share;
    return fmax((waves + kept * (whole(plan, waves) - waves)) * blocks->block_seconds,
                blocks->longest_seconds);
}

static gs_launch_shape shape_of_tiles(const planner *plan, tile size, double blocks) {
    int threads = size.rows * size.columns >= 128 * 128 ? 256 : 128;
    int stages = plan->on_tensor_cores ? TILE_STAGES : 1;
    return (gs_launch_shape){
        .blocks = (int64_t)fmin(ceil(blocks), INT32_MAX),
        .threads = threads,
        .registers = GS_MIN(size.rows * size.columns / threads + 64, plan->device->registers_per_thread),
        .shared_bytes =
            GS_MIN(stages * (size.rows + size.columns) * TILE_DEPTH_BYTES, plan->device->shared_per_block),
        .carveout = GS_NO_CARVEOUT,
        .cluster = 1};
}

static bool is_on_offer(const planner *plan, tile size, int split) {
    int only = plan->library->batched_fp32_tile;
    bool restricted = only && plan->op->kind == GS_OP_MATMUL && plan->op->batch > 1 && !plan->on_tensor_cores;
    return !restricted || (size.rows == only && size.columns == only && split == 1);
}

static void plan_tiles(const planner *plan, gs_library_plan *best) {
    const gs_library_parameters *library = plan->library;
    bool attends = plan->op->kind == GS_OP_ATTENTION;
    const tile *tiles = attends ? attention_tiles : product_tiles;
    size_t count = attends ? GS_COUNT_OF(attention_tiles) : GS_COUNT_OF(product_tiles);
    double fixed =
        (double)library->fixed_time / GS_SECOND +
        (attends ? library->attention_start_cycles + plan->op->serving * library->serving_cycles : 0) /
            plan->device->clock;
    for (const tile *size = tiles; size < tiles + count; size++)
        for (int split = 1; split <= LARGEST_SPLIT && is_on_offer(plan, *size, split); split *= 2) {
            tiling blocks = (attends ? tile_attention : tile_product)(plan, *size, split);
            double math = seconds_in_waves(plan, &blocks);
            double summing = split == 1 ? 0
                                        : (double)library->split_time / GS_SECOND +
                                              blocks.partial_bytes / library->split_bytes / plan->sms /
                                                  plan->device->clock;
            double seconds = fixed + summing +
                             smooth_max(math, best->memory_seconds,
                                        attends ? library->attention_overlap : library->overlap);
            if (seconds < best->seconds) {
                best->seconds = seconds;
                best->math_seconds = math;
                best->split = split;
                best->shape = shape_of_tiles(plan, *size, blocks.blocks);
            }
            if (blocks.blocks > 4 * plan->sms)
                break;
        }
}

// As PyTorch launches them: a vector per thread, or a block for one row or a few.
static void plan_pass(const planner *plan, gs_library_plan *best) {
    const gs_device *device = plan->device;
    const gs_operator *op = plan->op;
    const gs_library_parameters *library = plan->library;
    bool by_rows = op->kind != GS_OP_ELEMENTWISE;
    double blocks = by_rows ? op->m / ceil(LEAST_BLOCK_ELEMENTS / op->n)
                            : gs_bytes_written_by(op) / (STREAMING_THREADS * VECTOR_BYTES);
    double read = gs_bytes_read_by(op), written = gs_bytes_written_by(op),
           sms = fmin(ceil(blocks), plan->sms);
    double left_in_l2 = fmin(written, device->l2_fits_share * (double)device->l2_size);
    double per_element = op->kind == GS_OP_SOFTMAX ? library->softmax_cycles : library->normalisation_cycles;
    double cycles = by_rows ? op->outputs * per_element : 0;
    best->memory_seconds =
        (read + written - left_in_l2) / device->dram.copy_bandwidth / library->pass_bandwidth_share;
    best->math_seconds = fmax((read + written) / device->sm_bandwidth, cycles / device->clock) / sms;
    // A block walks along its row, however many SMs are idle.
    if (by_rows)
        best->math_seconds += op->n * library->row_latency / device->clock;
    best->seconds = (double)(by_rows ? library->row_time : library->pass_time) / GS_SECOND +
                    smooth_max(best->math_seconds, best->memory_seconds, library->overlap);
    best->shape = (gs_launch_shape){(int64_t)fmin(ceil(blocks), INT32_MAX), STREAMING_THREADS,
                                    .registers = 32, .carveout = GS_NO_CARVEOUT, .cluster = 1};
}

// The power limit acts on an average, so it takes a long product to lower the clock in full.
static double throttling(const gs_library_parameters *library, double seconds) {
    double long_run = pow(seconds * GS_SECOND / (double)library->throttling_time, 2);
    return 1 + (library->throttling - 1) * long_run / (1 + long_run);
}

gs_operator gs_operator_on(const gs_device *device, const gs_operator *op) {
    gs_operator widened = *op;
    gs_flop_type type = gs_library_type(device, op->type);
    if (gs_is_tiled(op) && gs_bytes_of_type(type) > gs_bytes_of_type(op->type))
        gs_set_operator_type(&widened, type);
    return widened;
}

gs_library_plan gs_plan_operator(const gs_device *device, int sms, const gs_operator *asked) {
    const gs_operator widened = gs_operator_on(device, asked), *op = &widened;
    const gs_library_parameters *library = &device->library;
    gs_library_plan best = {.seconds = INFINITY, .type = gs_library_type(device, op->type), .split = 1};
    planner plan = {
        device, library, op, sms, gs_sustained_rate(device, best.type), is_tensor_type(best.type)};
    if (!gs_is_tiled(op)) {
        plan_pass(&plan, &best);
        return best;
    }
    if (op->kind == GS_OP_CONVOLUTION)
        plan.rate *= library->convolution_share;
    if (op->kind != GS_OP_ATTENTION && plan.on_tensor_cores && best.type != GS_FLOP_FP64_TENSOR)
        plan.rate /= throttling(library, gs_flops_of(op) / (plan.rate * sms));
    best.rate = plan.rate;
    double share =
        op->kind == GS_OP_ATTENTION ? library->attention_bandwidth_share : library->bandwidth_share;
    best.memory_seconds =
        (gs_bytes_read_by(op) + gs_bytes_written_by(op)) / (share * device->dram.read_bandwidth);
    plan_tiles(&plan, &best);
    return best;
}
