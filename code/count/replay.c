#include "code/count/replay.h"

#include <math.h>

enum {
    MOST_GROUPS = 16 // of asynchronous copies in flight
};

typedef enum level {
    L1_HIT,
    L2_HIT,
    L2_MISS
} level;

// A time at the latencies of an idle GPU, and how many of those it includes.
typedef struct moment {
    double cycles, l2_trips, dram_trips;
} moment;

typedef struct warp_clock {
    moment now;
    moment total;     // with the passes that extrapolation stands for
    moment *arrivals; // by slot
    moment open_group, groups[MOST_GROUPS];
    unsigned group_count;
    // Trips of an unrolled loop, which are timed together.
    const gs_pass_record *trips[GS_UNROLLED_TRIPS];
    int trip_count;
} warp_clock;

// The events that are due at one site.
typedef struct debts {
    double l1_misses, l2_misses, cold_blocks;
    bool cold; // in this block
} debts;

typedef struct replay {
    const gs_event_counter *counter;
    const gs_misses *misses;
    uint8_t *levels; // by instruction and trip
    debts *debts;    // by site
    warp_clock warps[GS_BLOCK_WARPS];
} replay;

// Spreads events of a given chance evenly, where random draws would add noise to a small sample.
static bool is_due(double *debt, double chance) {
    *debt += chance;
    bool due = *debt >= 0.5;
    *debt -= due;
    return due;
}

static double chance_of_any(double chance, int sectors, bool independent) {
    return independent && sectors > 1 ? 1 - pow(1 - chance, sectors) : sectors ? chance : 0;
}

static level level_of(replay *state, const gs_load_record *load) {
    const gs_site_misses *site = &state->misses->sites[load->site];
    debts *due = &state->debts[load->site];
    double chance = due->cold ? 1 : site->new_in_l1;
    double hit = (1 - chance_of_any(chance, load->new_sectors, site->independent)) *
                 (1 - state->misses->reuse_in_l1[load->furthest_reuse]);
    if (!is_due(&due->l1_misses, 1 - hit))
        return L1_HIT;
    int missed = GS_MAX((int)lround(load->new_sectors * chance), 1);
    return is_due(&due->l2_misses, chance_of_any(site->in_l2, missed, site->independent)) ? L2_MISS : L2_HIT;
}

static moment after_trip(const gs_device *device, moment start, level reached) {
    if (reached == L1_HIT)
        return (moment){0};
    start.cycles += reached == L2_HIT ? device->l2.latency : device->dram.latency;
    *(reached == L2_HIT ? &start.l2_trips : &start.dram_trips) += 1;
    return start;
}

static moment later_of(moment a, moment b) {
    return b.cycles > a.cycles ? b : a;
}

// Returns the time at which the warp goes on.
static moment pass_point(replay *state, warp_clock *warp, const gs_wait_point *point, moment now) {
    const gs_device *device = state->counter->device;
    switch (point->kind) {
    case GS_POINT_LOAD: {
        uint8_t *reached = &state->levels[point->instruction * GS_UNROLLED_TRIPS + point->trip];
        moment arrival = after_trip(device, now, *reached);
        *reached = L1_HIT;
        if (point->slot == GS_PTX_NONE)
            warp->open_group = later_of(warp->open_group, arrival);
        else
            warp->arrivals[point->slot] = arrival;
        return now;
    }
    case GS_POINT_USE:
        return later_of(now, warp->arrivals[point->slot]);
    case GS_POINT_COMMIT:
        warp->groups[warp->group_count++ % MOST_GROUPS] = warp->open_group;
        return now;
    case GS_POINT_WAIT_FOR_GROUPS:
        if (warp->group_count <= (unsigned)point->slot || point->slot >= MOST_GROUPS)
            return now;
        return later_of(now, warp->groups[(warp->group_count - 1 - (unsigned)point->slot) % MOST_GROUPS]);
    case GS_POINT_FENCE:
        return after_trip(device, now, L2_HIT);
    }
    return now;
}

static void advance(warp_clock *warp, moment to, double weight) {
    warp->total.cycles += weight * (to.cycles - warp->now.cycles);
    warp->total.l2_trips += weight * (to.l2_trips - warp->now.l2_trips);
    warp->total.dram_trips += weight * (to.dram_trips - warp->now.dram_trips);
    warp->now = to;
}

static void run_schedule(replay *state, warp_clock *warp, const gs_schedule *schedule,
                         const gs_pass_record *const *passes, int count) {
    double added = schedule->cycles, weight = 0;
    for (int trip = 0; trip < count; trip++) {
        const gs_pass_record *pass = passes[trip];
        added += pass->replay_cycles;
        weight += pass->weight / (double)count;
        for (uint32_t i = 0; i < pass->load_count; i++) {
            const gs_load_record *load = &state->counter->load_records.items[pass->first_load + i];
            uint8_t *reached =
                &state
                     ->levels[state->counter->sites.items[load->site].instruction * GS_UNROLLED_TRIPS + trip];
            level found = level_of(state, load);
            *reached = (uint8_t)GS_MAX(*reached, found);
        }
    }
    moment start = warp->now; // moves on by each stall
    for (int i = 0; i < schedule->point_count; i++) {
        const gs_wait_point *point = &schedule->points[i];
        start.cycles += point->at;
        start = pass_point(state, warp, point, start);
        start.cycles -= point->at;
    }
    start.cycles += added;
    advance(warp, start, weight);
}

static void finish_trips(replay *state, warp_clock *warp) {
    if (!warp->trip_count)
        return;
    const gs_region *region = &state->counter->code->regions.items[warp->trips[0]->region];
    if (warp->trip_count == GS_UNROLLED_TRIPS)
        run_schedule(state, warp, &region->several, warp->trips, GS_UNROLLED_TRIPS);
    else
        for (int trip = 0; trip < warp->trip_count; trip++)
            run_schedule(state, warp, &region->once, &warp->trips[trip], 1);
    warp->trip_count = 0;
}

static void replay_pass(replay *state, const gs_pass_record *pass) {
    warp_clock *warp = &state->warps[pass->warps];
    const gs_region *region = &state->counter->code->regions.items[pass->region];
    if (warp->trip_count && warp->trips[0]->region != pass->region)
        finish_trips(state, warp);
    warp->trips[warp->trip_count++] = pass;
    if (!region->unrolled || warp->trip_count == GS_UNROLLED_TRIPS)
        finish_trips(state, warp);
    moment end = warp->now;
    end.cycles += (pass->repeats - 1.0) *
                  (region->unrolled ? region->several.cycles / GS_UNROLLED_TRIPS : region->once.cycles);
    advance(warp, end, pass->weight);
}

static void replay_release(replay *state, const gs_pass_record *release) {
    moment last = {0};
    for (uint32_t left = release->warps; left; left &= left - 1) {
        warp_clock *warp = &state->warps[__builtin_ctz(left)];
        finish_trips(state, warp);
        last = later_of(last, warp->now);
    }
    for (uint32_t left = release->warps; left; left &= left - 1)
        advance(&state->warps[__builtin_ctz(left)], last, release->weight);
}

static void time_block(replay *state, gs_sampled_block *block, moment *arrivals) {
    const gs_event_counter *counter = state->counter;
    int slots = counter->code->slot_count;
    memset(arrivals, 0, (size_t)GS_BLOCK_WARPS * slots * sizeof *arrivals);
    for (int warp = 0; warp < GS_BLOCK_WARPS; warp++)
        state->warps[warp] = (warp_clock){.arrivals = arrivals + (size_t)warp * slots};
    for (size_t site = 0; site < counter->sites.count; site++)
        state->debts[site].cold =
            is_due(&state->debts[site].cold_blocks, state->misses->sites[site].cold_blocks);
    for (size_t i = block->first_pass; i < block->end_pass; i++) {
        const gs_pass_record *pass = &counter->pass_records.items[i];
        (pass->region == GS_PTX_NONE ? replay_release : replay_pass)(state, pass);
    }
    moment slowest = {0};
    for (int warp = 0; warp < GS_BLOCK_WARPS; warp++) {
        finish_trips(state, &state->warps[warp]);
        slowest = later_of(slowest, state->warps[warp].total);
    }
    double scale = block->recorded_instructions > 0 ? block->instructions / block->recorded_instructions : 0;
    block->l2_trips = scale * fmax(slowest.l2_trips, 0);
    block->dram_trips = scale * fmax(slowest.dram_trips, 0);
    block->cycles = fmax(scale * slowest.cycles - block->l2_trips * counter->device->l2.latency -
                             block->dram_trips * counter->device->dram.latency,
                         0);
}

static void add_times(gs_sampled_block *to, const gs_sampled_block *from, double share) {
    to->cycles += share * from->cycles;
    to->l2_trips += share * from->l2_trips;
    to->dram_trips += share * from->dram_trips;
}

// A block past the bound on records is timed as the others, by its instructions.
static void time_unrecorded(gs_event_counter *counter) {
    gs_sampled_block sum = {0};
    for (size_t i = 0; i < counter->blocks.count; i++) {
        const gs_sampled_block *block = &counter->blocks.items[i];
        if (block->recorded_instructions > 0) {
            add_times(&sum, block, 1);
            sum.instructions += block->instructions;
        }
    }
    for (size_t i = 0; i < counter->blocks.count; i++) {
        gs_sampled_block *block = &counter->blocks.items[i];
        if (block->recorded_instructions <= 0)
            add_times(block, &sum, block->instructions / fmax(sum.instructions, 1));
    }
}

void gs_time_blocks(gs_event_counter *counter, const gs_misses *misses) {
    replay *state = GS_NEW(replay, 1);
    *state = (replay){.counter = counter, .misses = misses};
    state->levels = GS_NEW(uint8_t, (counter->code->module->instructions.count + 1) * GS_UNROLLED_TRIPS);
    state->debts = gs_allocate(counter->sites.count + 1, sizeof *state->debts);
    moment *arrivals = GS_NEW(moment, (size_t)GS_BLOCK_WARPS * counter->code->slot_count + 1);
    for (size_t i = 0; i < counter->blocks.count; i++)
        time_block(state, &counter->blocks.items[i], arrivals);
    time_unrecorded(counter);
    gs_free(arrivals);
    gs_free(state->debts);
    gs_free(state->levels);
    gs_free(state);
}
