#include "code/count/sampling.h"

#include <math.h>

#include "base/random.h"

// The sample grows threefold, so that the middles of the grid's equal parts stay among those of the next
// round.
enum {
    GROWTH = 3,
    MOST_BLOCKS = 2187,
    USUAL_BLOCKS = 27,
    MOST_IN_ALL = 1 << 15,
    RAMP_POINTS = 2001,
};
// In interpreted instructions, with each line that is touched as several more.
#define USUAL_BUDGET 1.2e6
#define UNEVEN_BUDGET 12e6
#define FILE_BUDGET 24e6
#define COST_OF_LINE 4
#define WANTED_ERROR 0.015 // of the mean block
#define EVEN_SPREAD 0.03   // blocks whose deviation is below this share of their mean count as equal
#define ALONE_AT_THE_END 8 // times the mean time: such a block outlasts the others, so only its time counts
#define OUTSTANDING 2      // times its neighbours' work, from which the first or last block keeps its own

typedef struct sampler {
    const gs_code_launch *launch;
    gs_interpreter *interpreter;
    gs_event_counter *counter;
    gs_sampling *sampling;
    gs_error *error;
    int64_t blocks;
} sampler;

static bool take(sampler *state, int64_t block, double position, bool counted) {
    gs_block_run run = {0};
    bool ok =
        gs_count_block(state->counter, state->interpreter, block,
                       (gs_sampled_block){.position = position, .counted = counted}, &run, state->error);
    state->sampling->instructions += run.instructions;
    state->sampling->extrapolated |= run.extrapolated;
    state->sampling->draws_work |= run.drew_work;
    return ok;
}

static double radical_inverse(int index, int base) {
    double value = 0, unit = 1;
    for (; index; index /= base)
        value += index % base * (unit /= base);
    return value;
}

// A Halton sequence covers rows and columns evenly. The jitter keeps it out of step with every other block.
static bool take_next(sampler *state, int ordinal) {
    double position = fmod(radical_inverse(ordinal, GROWTH) + 0.5, 1);
    int64_t width = state->launch->grid[0], rows = state->blocks / width;
    uint64_t seed = (uint64_t)ordinal;
    int64_t block = (int64_t)(position * (double)state->blocks);
    if (rows > 1 && width > 1 && state->blocks == (int64_t)width * rows)
        block =
            block / width * width + (int64_t)(fmod(radical_inverse(ordinal, 2) + 0.37, 1) * (double)width);
    else if (state->blocks > INT64_C(4) * MOST_BLOCKS)
        block += gs_random_between(&seed, -2, 1);
    return take(state, GS_MAX(GS_MIN(block, state->blocks - 1), 0), position, true);
}

static int by_position(const void *a, const void *b) {
    double first = ((const gs_sampled_block *)a)->position, second = ((const gs_sampled_block *)b)->position;
    return (first > second) - (first < second);
}

// Release with gs_free.
static gs_sampled_block *counted_in_order(const gs_event_counter *counter) {
    gs_sampled_block *sorted = GS_NEW(gs_sampled_block, counter->blocks.count);
    size_t count = 0;
    for (size_t i = 0; i < counter->blocks.count; i++)
        if (counter->blocks.items[i].counted)
            sorted[count++] = counter->blocks.items[i];
    qsort(sorted, count, sizeof *sorted, by_position);
    return sorted;
}

// From second differences, since the mean of evenly spread blocks is exact for a straight trend.
static double error_of_mean(const gs_event_counter *counter) {
    gs_sampled_block *sorted = counted_in_order(counter);
    int count = counter->counted_blocks;
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        sum += sorted[i].instructions;
        if (i >= 2)
            squares +=
                pow(sorted[i].instructions - 2 * sorted[i - 1].instructions + sorted[i - 2].instructions, 2);
    }
    gs_free(sorted);
    return sum > 0 && count > 2 ? sqrt(squares / (6 * (count - 2)) * count) / sum : 0;
}

static double cost_so_far(const sampler *state) {
    return (double)state->sampling->instructions + COST_OF_LINE * (double)state->counter->tick;
}

static bool take_all(sampler *state) {
    state->sampling->whole_grid = true;
    for (int64_t block = 0; block < state->blocks; block++)
        if (!take(state, block, ((double)block + 0.5) / (double)state->blocks, true))
            return false;
    return true;
}

// Real data, unlike a generated fill, may give any one block far more work than the others.
static bool is_steered_by_file(const sampler *state) {
    const gs_arguments *arguments = &state->launch->arguments;
    for (int i = 0; i < arguments->buffer_count; i++)
        if (arguments->buffers[i].fill == GS_FILL_DATA &&
            gs_deciding_load(state->interpreter, i) != GS_PTX_NONE)
            return true;
    return false;
}

static bool ends_stand_out(const gs_event_counter *counter) {
    const gs_sampled_block *blocks = counter->blocks.items;
    return fabs(blocks[0].instructions - blocks[2].instructions) > 0.25 * blocks[2].instructions ||
           fabs(blocks[1].instructions - blocks[2].instructions) > 0.25 * blocks[2].instructions;
}

bool gs_sample_blocks(const gs_code_launch *launch, int64_t wave, gs_interpreter *interpreter,
                      gs_event_counter *counter, gs_sampling *sampling, gs_error *error) {
    sampler state = {launch,   interpreter, counter,
                     sampling, error,       (int64_t)launch->grid[0] * launch->grid[1] * launch->grid[2]};
    if (state.blocks <= GROWTH + 2)
        return take_all(&state);
    // The first and the last block show the extent of the data, and most faults in indexing.
    if (!take(&state, 0, 0, false) || !take(&state, state.blocks - 1, 1, false))
        return false;
    if (sampling->draws_work)
        state.blocks = GS_MIN(state.blocks, wave);
    sampling->steered_by_file = is_steered_by_file(&state);
    double cost_of_all = cost_so_far(&state) / 2 * (double)state.blocks;
    if (!sampling->draws_work &&
        (sampling->steered_by_file ? state.blocks <= MOST_IN_ALL && cost_of_all < FILE_BUDGET
                                   : state.blocks <= USUAL_BLOCKS && cost_of_all < USUAL_BUDGET))
        return take_all(&state);
    for (int count = GROWTH;; count *= GROWTH) {
        while (counter->counted_blocks < count)
            if (!take_next(&state, counter->counted_blocks))
                return false;
        double next_cost = cost_so_far(&state) * (GROWTH * count + 2) / (count + 2);
        bool uneven = error_of_mean(counter) > WANTED_ERROR || (count == GROWTH && ends_stand_out(counter));
        if (count >= GS_MIN(state.blocks, MOST_BLOCKS) ||
            !(uneven ? next_cost < UNEVEN_BUDGET : count < USUAL_BLOCKS && next_cost < USUAL_BUDGET))
            return true;
    }
}

// Blocks that differ take longer by their instructions where those bind, and else by their time alone.
static double weight_of(const gs_device *device, const gs_sampled_block *block, const gs_sampled_block *sum,
                        int count) {
    double time =
        block->cycles + block->l2_trips * device->l2.latency + block->dram_trips * device->dram.latency;
    double total = sum->cycles + sum->l2_trips * device->l2.latency + sum->dram_trips * device->dram.latency;
    double by_instructions = block->instructions / fmax(sum->instructions, 1e-9),
           by_time = time / fmax(total, 1e-9);
    return by_time * count > ALONE_AT_THE_END ? fmax(by_time, by_instructions)
                                              : (by_instructions + by_time) / 2;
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

gs_block_weights gs_weights_of_sample(const gs_event_counter *counter, const gs_sampling *sampling,
                                      int64_t blocks, gs_arena *arena) {
    int count = counter->counted_blocks;
    gs_sampled_block *sorted = counted_in_order(counter), sum = {0};
    for (int i = 0; i < count; i++) {
        sum.instructions += sorted[i].instructions;
        sum.cycles += sorted[i].cycles;
        sum.l2_trips += sorted[i].l2_trips;
        sum.dram_trips += sorted[i].dram_trips;
    }
    double *weights = gs_arena_allocate(arena, count, sizeof *weights), squares = 0, ends[2] = {0};
    for (int i = 0; i < count; i++) {
        weights[i] = count * weight_of(counter->device, &sorted[i], &sum, count);
        // Which loads miss is drawn by chance, so only instructions tell that blocks differ.
        squares += pow(count * sorted[i].instructions / fmax(sum.instructions, 1e-9) - 1, 2);
    }
    gs_free(sorted);
    if (sampling->draws_work || count < 2)
        return (gs_block_weights){.kind = GS_WEIGHTS_EVEN};
    for (int end = 0; end < 2 && !sampling->whole_grid; end++)
        ends[end] = count * weight_of(counter->device, &counter->blocks.items[end], &sum, count);
    if (sqrt(squares / count) < EVEN_SPREAD && fmax(ends[0], ends[1]) < OUTSTANDING)
        return (gs_block_weights){.kind = GS_WEIGHTS_EVEN};
    if (sampling->whole_grid)
        return (gs_block_weights){GS_WEIGHTS_LIST, count, weights};
    return ramp_through(weights, count, ends, blocks, arena);
}
