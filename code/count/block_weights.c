#include "code/count/block_weights.h"

#include <math.h>

enum {
    RAMP_POINTS = 2001,
    MOST_LISTED = 1 << 16
};
#define EVEN_SPREAD 0.03   // blocks whose deviation is below this share of their mean count as equal
#define OUTSTANDING 2      // times its neighbours' work, from which the first or last block keeps its own
#define ALONE_AT_THE_END 8 // times the mean time: such a block outlasts the others, so only its time counts

static double time_of(const gs_device *device, const gs_sampled_block *block) {
    return device->code.real_start_cycles + block->cycles + block->l2_trips * device->l2.latency +
           block->dram_trips * device->dram.latency;
}

static gs_sampled_block mean_of(const gs_sampled_block *blocks, int count) {
    gs_sampled_block mean = {.instructions = 1e-9};
    for (int i = 0; i < count; i++) {
        mean.instructions += blocks[i].instructions / count;
        mean.cycles += blocks[i].cycles / count;
        mean.l2_trips += blocks[i].l2_trips / count;
        mean.dram_trips += blocks[i].dram_trips / count;
    }
    return mean;
}

// Blocks that differ take longer by their instructions where those bind, and else by their time alone.
static double weight_of(const gs_device *device, const gs_sampled_block *block,
                        const gs_sampled_block *mean) {
    double by_time = time_of(device, block) / fmax(time_of(device, mean), 1);
    return by_time > ALONE_AT_THE_END ? by_time : (block->instructions / mean->instructions + by_time) / 2;
}

// Through the middles of `count` equal parts, and straight on to the ends.
static double on_line(const double *weights, int count, double position) {
    double at = position * count - 0.5;
    int left = GS_MAX(GS_MIN((int)floor(at), count - 2), 0);
    double value = weights[left] + (at - left) * (weights[left + 1] - weights[left]);
    return fmax(value, 0);
}

static gs_block_weights ramp_through(const double *weights, int count, const double ends[2], int64_t blocks,
                                     gs_arena *arena) {
    bool stands_out[2] = {ends[0] > OUTSTANDING * weights[0], ends[1] > OUTSTANDING * weights[count - 1]};
    int points = stands_out[0] || stands_out[1] ? RAMP_POINTS : GS_MIN(2 * count + 1, RAMP_POINTS);
    points = (int)GS_MIN(points, blocks);
    double *entries = gs_arena_allocate(arena, points, sizeof *entries), sum = 0;
    for (int i = 0; i < points; i++) {
        entries[i] = on_line(weights, count, (double)i / (points - 1));
        sum += (i && i < points - 1 ? 1 : 0.5) * entries[i];
    }
    for (int i = 0; i < points; i++)
        entries[i] = sum > 0 ? round(1e4 * entries[i] * (points - 1) / sum) / 1e4 : 1;
    entries[0] = stands_out[0] ? ends[0] : entries[0];
    entries[points - 1] = stands_out[1] ? ends[1] : entries[points - 1];
    return (gs_block_weights){GS_WEIGHTS_RAMP, points, entries};
}

// A counter evens out what its pieces differ by, so blocks differ only in how many they get. Those that begin
// after the first wave find it run out.
static gs_block_weights by_draws(const gs_sampled_block *sorted, int count, int64_t blocks, int64_t wave,
                                 gs_arena *arena) {
    double most = 0, sums[2] = {0}, counts[2] = {0};
    for (int i = 0; i < count; i++)
        most = fmax(most, sorted[i].draws);
    for (int i = 0; i < count; i++) {
        sums[sorted[i].draws == most] += sorted[i].instructions;
        counts[sorted[i].draws == most]++;
    }
    double mean = fmax(sums[0] + sums[1], 1e-9) / count, longer = sums[1] / counts[1] / mean;
    bool even = counts[0] == 0 || longer < 1 + EVEN_SPREAD;
    if (even && blocks == wave)
        return (gs_block_weights){.kind = GS_WEIGHTS_EVEN};
    int listed = (int)GS_MIN(blocks, MOST_LISTED);
    double *entries = gs_arena_allocate(arena, listed, sizeof *entries);
    for (int i = 0; i < listed; i++) {
        double position = (double)i * (double)blocks / listed / (double)wave;
        entries[i] = position >= 1                  ? 0
                     : even                         ? 1
                     : position < counts[1] / count ? longer
                                                    : sums[0] / counts[0] / mean;
    }
    return (gs_block_weights){listed == blocks ? GS_WEIGHTS_LIST : GS_WEIGHTS_RAMP, listed, entries};
}

static gs_block_weights by_work(const gs_event_counter *counter, const gs_sampled_block *sorted,
                                bool whole_grid, int64_t blocks, gs_arena *arena) {
    int count = counter->counted_blocks;
    gs_sampled_block mean = mean_of(sorted, count);
    double *weights = gs_arena_allocate(arena, count, sizeof *weights), squares = 0, ends[2] = {0};
    for (int i = 0; i < count; i++) {
        weights[i] = weight_of(counter->device, &sorted[i], &mean);
        // Which loads miss is drawn by chance, so only instructions tell that blocks differ.
        squares += pow(sorted[i].instructions / mean.instructions - 1, 2);
    }
    for (int end = 0; end < 2 && !whole_grid; end++)
        ends[end] = weight_of(counter->device, &counter->blocks.items[end], &mean);
    if (count == 1 && !whole_grid && fabs(ends[0] - ends[1]) > EVEN_SPREAD) {
        double *entries = gs_arena_allocate(arena, 3, sizeof *entries);
        memcpy(entries, (double[]){ends[0], 1, ends[1]}, 3 * sizeof *entries);
        return (gs_block_weights){GS_WEIGHTS_RAMP, 3, entries};
    }
    if (count < 2 || (sqrt(squares / count) < EVEN_SPREAD && fmax(ends[0], ends[1]) < OUTSTANDING))
        return (gs_block_weights){.kind = GS_WEIGHTS_EVEN};
    return whole_grid ? (gs_block_weights){GS_WEIGHTS_LIST, count, weights}
                      : ramp_through(weights, count, ends, blocks, arena);
}

gs_block_weights gs_weights_of_sample(const gs_event_counter *counter, const gs_sampling *sampling,
                                      int64_t blocks, int64_t wave, gs_arena *arena) {
    gs_sampled_block *sorted = gs_counted_in_order(counter);
    gs_block_weights weights = sampling->draws_work
                                   ? by_draws(sorted, counter->counted_blocks, blocks, wave, arena)
                                   : by_work(counter, sorted, sampling->whole_grid, blocks, arena);
    gs_free(sorted);
    return weights;
}
