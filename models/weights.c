#include "models/weights.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"

// A distribution is cut into this many equally likely parts, and each run of as many blocks takes the middle
// of every part once. So the work of a grid of any size is known exactly, and has little luck in it.
enum {
    PART_BITS = 10,
    PARTS = 1 << PART_BITS,
    SHUFFLE_ROUNDS = 3
};

// Each step is one-to-one, and each run has an order of its own.
static int part_of_block(int64_t block) {
    uint64_t run = (uint64_t)block >> PART_BITS, key = gs_random(&run), part = (uint64_t)block;
    for (int round = 0; round < SHUFFLE_ROUNDS; round++, key >>= 2 * PART_BITS) {
        part = (part + key) * (key >> PART_BITS | 1) % PARTS;
        part ^= part >> PART_BITS / 2;
    }
    return (int)part;
}

// Abramowitz and Stegun, 26.2.23.
static double normal_quantile(double share) {
    double t = sqrt(-2 * log(GS_MIN(share, 1 - share)));
    double z =
        t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
    return share < 0.5 ? -z : z;
}

static double weight_on_ramp(const gs_grid_weights *weights, int64_t block) {
    double position = (double)block * weights->scale;
    int segment = GS_MIN((int)position, weights->given.count - 2);
    const double *ends = &weights->given.entries[segment];
    return ends[0] + (ends[1] - ends[0]) * GS_MIN(position - segment, 1);
}

double gs_weight_of_block(const gs_grid_weights *weights, int64_t block) {
    const double *entries = weights->given.entries;
    switch (weights->given.kind) {
    case GS_WEIGHTS_LIST:
        return entries[block % weights->given.count];
    case GS_WEIGHTS_RAMP:
        return weight_on_ramp(weights, block);
    case GS_WEIGHTS_UNIFORM:
        return entries[0] + (entries[1] - entries[0]) * (part_of_block(block) + 0.5) / PARTS;
    case GS_WEIGHTS_LOGNORMAL:
        return weights->scale * exp(entries[0] * normal_quantile((part_of_block(block) + 0.5) / PARTS));
    default:
        return 1;
    }
}

gs_grid_weights gs_weights_on_grid(gs_block_weights given, int64_t blocks) {
    gs_grid_weights weights = {given, 1};
    if (given.kind == GS_WEIGHTS_RAMP && (given.count < 2 || blocks < 2))
        weights.given.kind = GS_WEIGHTS_LIST;
    else if (given.kind == GS_WEIGHTS_RAMP)
        weights.scale = (given.count - 1) / (double)(blocks - 1);
    else if (given.kind == GS_WEIGHTS_LOGNORMAL)
        weights.scale = PARTS / gs_summarize_weights(&weights, 0, PARTS).sum;
    return weights;
}

int64_t gs_period_of_weights(const gs_grid_weights *weights) {
    return gs_are_drawn(weights) ? PARTS : weights->given.kind == GS_WEIGHTS_LIST ? weights->given.count : 1;
}

int64_t gs_end_of_segment(const gs_grid_weights *weights, int64_t block) {
    double next_point = floor((double)block * weights->scale) + 1;
    return GS_MAX((int64_t)fmin(ceil(next_point / weights->scale), 0x1p63 - 1024), block + 1);
}

static void add_weight(gs_weight_summary *summary, double weight, double times) {
    summary->sum += weight * times;
    summary->least = GS_MIN(summary->least, weight);
    summary->most = GS_MAX(summary->most, weight);
}

static void add_blocks(gs_weight_summary *summary, const gs_grid_weights *weights, int64_t first, int64_t end,
                       double times) {
    for (int64_t block = first; block < end; block++)
        add_weight(summary, gs_weight_of_block(weights, block), times);
}

static void add_ramp(gs_weight_summary *summary, const gs_grid_weights *weights, int64_t first, int64_t end) {
    for (int64_t next; first < end; first = next) {
        next = GS_MIN(gs_end_of_segment(weights, first), end);
        add_weight(summary, weight_on_ramp(weights, first), (double)(next - first) / 2);
        add_weight(summary, weight_on_ramp(weights, next - 1), (double)(next - first) / 2);
    }
}

gs_weight_summary gs_summarize_weights(const gs_grid_weights *weights, int64_t first, int64_t end) {
    if (first >= end)
        return (gs_weight_summary){0};
    gs_weight_summary summary = {.least = INFINITY};
    int64_t period = gs_period_of_weights(weights), first_run = first / period + 1,
            runs = end / period - first_run;
    if (weights->given.kind == GS_WEIGHTS_RAMP) {
        add_ramp(&summary, weights, first, end);
    } else if (runs <= 0) {
        add_blocks(&summary, weights, first, end, 1);
    } else {
        add_blocks(&summary, weights, first, first_run * period, 1);
        add_blocks(&summary, weights, 0, period, (double)runs);
        add_blocks(&summary, weights, end - end % period, end, 1);
    }
    return summary;
}

static int falling(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

gs_block_weights gs_longest_first(gs_block_weights given, int64_t blocks, gs_arena *arena) {
    enum {
        MOST_SORTED = 16 * PARTS
    };
    if (given.kind == GS_WEIGHTS_EVEN)
        return given;
    gs_grid_weights weights = gs_weights_on_grid(given, blocks);
    int count = (int)GS_MIN(blocks, GS_MAX(given.count, MOST_SORTED));
    // Other weights repeat, so the first blocks stand for all.
    double step = given.kind == GS_WEIGHTS_RAMP && count < blocks ? (double)(blocks - 1) / (count - 1) : 1;
    double *entries = gs_arena_allocate(arena, count, sizeof *entries);
    for (int i = 0; i < count; i++)
        entries[i] = gs_weight_of_block(&weights, llround(i * step));
    qsort(entries, count, sizeof *entries, falling);
    gs_block_weights sorted = {GS_WEIGHTS_RAMP, count, entries};
    gs_grid_weights laid = gs_weights_on_grid(sorted, blocks);
    double before = gs_summarize_weights(&weights, 0, blocks).sum,
           after = gs_summarize_weights(&laid, 0, blocks).sum;
    for (int i = 0; i < count && count < blocks && after > 0; i++)
        entries[i] *= before / after;
    return sorted;
}
