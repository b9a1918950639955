#include "code/count/caches.h"

#include <math.h>

#include "models/cost.h"

enum {
    BISECTIONS = 40,
    MANY_LINES = 4,   // of a request, whose sectors then come from unrelated places
    FEW_OVERLAPS = 8, // between sampled blocks: fewer than these prove nothing by their absence
};
#define SCATTERED_BELOW 1.15 // of a range's lines in use; from a half down, no neighbour helps
#define FAR_FEWER 0.3 // times the overlaps of an even spread: the blocks keep to their own parts of a buffer

// One buffer's sites, for one block.
typedef struct buffer_sum {
    double requests, lines; // of all its sites
    double new_sectors, overlap, chances;
    double new_loads, reloads, lost_reloads; // sectors from L2; those that L2 has lost again
    double stored_sectors;
} buffer_sum;

typedef struct estimate {
    const gs_event_counter *counter;
    const gs_residence *residence;
    gs_misses *misses;
    double per_block;              // from a sum over the sample
    double held[GS_REUSE_BUCKETS]; // lines that a block touches within that reuse time
    buffer_sum *sums;
} estimate;

// The lines touched within a time are the sum, over its steps, of the chance that a touch is not repeated
// sooner.
static void find_held_lines(estimate *state) {
    const gs_event_counter *counter = state->counter;
    double later = 1, lines = 0, time = 0, new_lines = 0;
    for (size_t i = 0; i < counter->sites.count; i++)
        new_lines += counter->sites.items[i].new_lines * state->per_block;
    for (int bucket = 0; bucket < GS_REUSE_BUCKETS; bucket++) {
        double middle = ldexp(bucket % 2 ? 1.75 : 1.25, bucket / 2);
        lines += (middle - time) * later;
        time = middle;
        state->held[bucket] = fmin(lines, new_lines);
        later -= counter->line_reuses[bucket] / fmax(counter->line_touches, 1);
    }
}

// The chance that another block touches what a site is the first to touch in its own.
static double sharing_of(gs_overlap_count overlap) {
    return overlap.chances > 0 ? fmin(overlap.hits / overlap.chances, 1) : 0;
}

// Of this many blocks, the mean number whose touches of such a sector are its first.
static double distinct_of(double blocks, double sharing) {
    return sharing > 1e-9 ? (1 - pow(1 - sharing, blocks)) / sharing : blocks;
}

// How many blocks' lines L1 holds.
static double blocks_in_l1(const estimate *state) {
    double low = 0, high = 1e6;
    for (int step = 0; step < BISECTIONS; step++) {
        double blocks = (low + high) / 2, lines = 0;
        for (size_t i = 0; i < state->counter->sites.count; i++) {
            const gs_site *site = &state->counter->sites.items[i];
            lines += site->new_lines * state->per_block *
                     (blocks > 1 ? distinct_of(blocks, sharing_of(site->line_overlap)) : blocks);
        }
        *(lines * GS_LINE_BYTES > state->residence->l1_bytes ? &high : &low) = blocks;
    }
    return low;
}

static void estimate_reuse_in_l1(estimate *state) {
    const gs_residence *residence = state->residence;
    double lines = 0, shared = 0;
    for (size_t i = 0; i < state->counter->sites.count; i++) {
        lines += state->counter->sites.items[i].new_lines;
        shared += state->counter->sites.items[i].new_lines *
                  sharing_of(state->counter->sites.items[i].line_overlap);
    }
    double rivals = distinct_of(ceil(residence->wave / residence->sms), shared / fmax(lines, 1));
    for (int bucket = 0; bucket < GS_REUSE_BUCKETS; bucket++) {
        double fill = state->held[bucket] * rivals * GS_LINE_BYTES / fmax(residence->l1_bytes, 1);
        state->misses->reuse_in_l1[bucket] = gs_share_lost_in_l1(fill);
    }
}

// An SM's first blocks find nothing, and later ones what the last `kept` have left.
static double new_sector_misses(double sharing, double kept, double blocks_of_sm) {
    double warming = fmin(kept + 1, blocks_of_sm);
    return (distinct_of(warming, sharing) + (blocks_of_sm - warming) * pow(1 - sharing, kept)) / blocks_of_sm;
}

// The bytes that `blocks` blocks touch: no more than their sum, nor than lie between the first and the last.
static double bytes_touched(const estimate *state, const gs_buffer_use *use, double sectors, double blocks) {
    if (use->lines <= 0)
        return 0;
    double sum = blocks * sectors * state->per_block * GS_SECTOR_BYTES;
    double range = (double)(use->last_line - use->first_line + 1) * GS_LINE_BYTES;
    return use->origins & GS_ORIGIN_DATA && sum > range ? range * (1 - exp(-2 * sum / range))
                                                        : fmin(sum, range);
}

static double wave_bytes(const estimate *state, double *summed) {
    double bytes = 0;
    for (int i = 0; i < state->counter->buffer_count; i++) {
        const gs_buffer_uses *uses = &state->counter->buffers[i];
        const gs_buffer_use *use = uses->loads.sectors > uses->stores.sectors ? &uses->loads : &uses->stores;
        double sum = state->residence->wave * use->sectors * state->per_block * GS_SECTOR_BYTES;
        *summed += sum;
        bytes += i == gs_local_buffer(state->counter)
                     ? sum
                     : bytes_touched(state, use, use->sectors, state->residence->wave);
    }
    return bytes;
}

static double lost_in_l2(const estimate *state, double bytes) {
    return 1 - gs_share_kept_in_l2(state->counter->device, bytes, state->residence->l2_size);
}

static void estimate_sites(estimate *state) {
    const gs_event_counter *counter = state->counter;
    double kept = blocks_in_l1(state), summed = 0, wave = wave_bytes(state, &summed);
    double blocks_of_sm = fmax(state->residence->blocks / state->residence->sms, 1);
    double bytes_per_line =
        state->held[GS_REUSE_BUCKETS - 1] > 0 ? wave / state->held[GS_REUSE_BUCKETS - 1] : 0;
    for (size_t i = 0; i < counter->sites.count; i++) {
        const gs_site *site = &counter->sites.items[i];
        gs_site_misses *misses = &state->misses->sites[i];
        if (site->sectors <= 0)
            continue;
        bool stores = gs_instruction_of(counter, site)->access == GS_PTX_STORE;
        bool passes = stores || counter->code->instructions[site->instruction].bypasses_l1;
        misses->new_in_l1 =
            passes ? 1 : new_sector_misses(sharing_of(site->sector_overlap), kept, blocks_of_sm);
        misses->independent = (counter->code->instructions[site->instruction].origins & GS_ORIGIN_DATA) &&
                              site->lines > MANY_LINES * site->requests;
        double fresh = site->new_sectors * misses->new_in_l1 * state->per_block, again = 0, lost = 0;
        for (int bucket = 0; bucket < GS_REUSE_BUCKETS; bucket++) {
            double sectors = site->reused_sectors[bucket] * state->per_block *
                             (passes ? 1 : state->misses->reuse_in_l1[bucket]);
            again += sectors;
            lost += sectors > 0 ? sectors * lost_in_l2(state, state->held[bucket] * bytes_per_line) : 0;
        }
        misses->l2_sectors = fresh + again;
        buffer_sum *sum = &state->sums[site->buffer];
        sum->requests += site->requests;
        sum->lines += site->lines;
        sum->new_sectors += site->new_sectors;
        sum->overlap += site->sector_overlap.hits;
        sum->chances += site->sector_overlap.chances;
        sum->stored_sectors += stores ? misses->l2_sectors : 0;
        sum->new_loads += stores ? 0 : fresh;
        sum->reloads += stores ? 0 : again;
        sum->lost_reloads += stores ? 0 : lost;
        // For now, the sectors that L2 has lost; share_out_misses completes it.
        misses->in_l2 = lost;
    }
}

// Whether data decides the addresses, and every block draws from the whole buffer.
static bool is_pool(const estimate *state, int buffer) {
    const gs_buffer_uses *uses = &state->counter->buffers[buffer];
    const gs_buffer_traffic *traffic = &state->misses->buffers[buffer];
    const buffer_sum *sum = &state->sums[buffer];
    if (!((uses->loads.origins | uses->stores.origins) & GS_ORIGIN_DATA) ||
        buffer == gs_local_buffer(state->counter))
        return false;
    double each = sum->new_sectors * state->per_block * GS_SECTOR_BYTES,
           size = fmax(traffic->loaded, traffic->stored);
    double expected = sum->chances * each / fmax(size, 1);
    return sum->new_sectors > 0 && (expected < FEW_OVERLAPS || sum->overlap > FAR_FEWER * expected);
}

static double l2_bytes_of(const estimate *state, int buffer) {
    const buffer_sum *sum = &state->sums[buffer];
    return (sum->new_loads + sum->reloads + sum->stored_sectors) * GS_SECTOR_BYTES * state->residence->blocks;
}

// The share of the launch whose data L2 holds at one time. Pools that are drawn from often stay in it.
static double span_of_l2(const estimate *state) {
    const gs_device *device = state->counter->device;
    double low = 0, high = 1;
    for (int step = 0; step < BISECTIONS; step++) {
        double span = (low + high) / 2, bytes = 0;
        for (int i = 0; i < state->counter->buffer_count; i++) {
            double size = fmax(state->misses->buffers[i].loaded, state->misses->buffers[i].stored);
            bytes += is_pool(state, i) ? size * (1 - exp(-span * l2_bytes_of(state, i) / size)) : span * size;
        }
        *(bytes > device->code.l2_pool_share * (double)state->residence->l2_size ? &high : &low) = span;
    }
    return low;
}

// What every row of the grid reads again.
static bool is_read_by_all(const estimate *state, int buffer) {
    const gs_buffer_use *loads = &state->counter->buffers[buffer].loads;
    int own = state->residence->has_rows ? GS_ORIGIN_BLOCK_YZ : GS_ORIGIN_BLOCK_X;
    return loads->sectors > 0 && !(loads->origins & (own | GS_ORIGIN_DATA)) &&
           buffer != gs_local_buffer(state->counter);
}

static void estimate_footprints(estimate *state) {
    for (int i = 0; i < state->counter->buffer_count; i++) {
        const gs_buffer_uses *uses = &state->counter->buffers[i];
        gs_buffer_traffic *traffic = &state->misses->buffers[i];
        traffic->loaded =
            bytes_touched(state, &uses->loads, uses->loads.fetched_sectors, state->residence->blocks);
        traffic->stored =
            bytes_touched(state, &uses->stores, uses->stores.fetched_sectors, state->residence->blocks);
        // Each block's local memory takes the place of an earlier one's.
        if (i == gs_local_buffer(state->counter)) {
            traffic->loaded = 0;
            traffic->stored =
                uses->stores.sectors * state->per_block * GS_SECTOR_BYTES * state->residence->wave;
        }
        state->misses->footprint += fmax(traffic->loaded, traffic->stored);
    }
}

static void estimate_pool(const estimate *state, int buffer, double span, double cold) {
    const gs_buffer_uses *uses = &state->counter->buffers[buffer];
    gs_buffer_traffic *traffic = &state->misses->buffers[buffer];
    const buffer_sum *sum = &state->sums[buffer];
    double size = fmax(traffic->loaded, traffic->stored), bytes = l2_bytes_of(state, buffer);
    double missed = cold * fmax(bytes * exp(-span * bytes / size), fmin(size, bytes));
    double fetched = uses->loads.sectors > 0 ? uses->loads.fetched_sectors / uses->loads.sectors : 1;
    double loading = (sum->new_loads + sum->reloads) / (sum->new_loads + sum->reloads + sum->stored_sectors);
    traffic->dram_loads = fmax(traffic->dram_loads, missed * loading * (missed > size ? fetched : 1));
    traffic->dram_stores =
        fmax(traffic->dram_stores,
             traffic->stored > 0
                 ? missed * (missed > size ? uses->stores.fetched_sectors / uses->stores.sectors : 1)
                 : 0);
}

// The share of DRAM's pieces that are alone in their line, where the lines nearby are not used at about the
// same time.
static double scattered_share(const estimate *state, int buffer) {
    const gs_buffer_uses *uses = &state->counter->buffers[buffer];
    const gs_buffer_use *use = uses->loads.sectors > uses->stores.sectors ? &uses->loads : &uses->stores;
    if (use->lines <= 0)
        return 0;
    double alone = 2 * (2 * use->lines) / use->fetched_sectors - 1;
    if (is_pool(state, buffer))
        return alone;
    double density = use->lines * state->per_block * state->residence->blocks /
                     (double)(use->last_line - use->first_line + 1);
    return alone * fmin(fmax(SCATTERED_BELOW - density, 0) / (SCATTERED_BELOW - 0.5), 1);
}

static void estimate_dram(estimate *state) {
    const gs_residence *residence = state->residence;
    double cold = residence->cold ? 1 : lost_in_l2(state, state->misses->footprint), read_by_all = 0;
    for (int i = 0; i < state->counter->buffer_count; i++)
        read_by_all += is_read_by_all(state, i) ? state->misses->buffers[i].loaded : 0;
    double span = span_of_l2(state);
    for (int i = 0; i < state->counter->buffer_count; i++) {
        const gs_buffer_uses *uses = &state->counter->buffers[i];
        gs_buffer_traffic *traffic = &state->misses->buffers[i];
        traffic->dram_loads = cold * traffic->loaded;
        traffic->dram_stores = cold * traffic->stored;
        traffic->scattered = scattered_share(state, i);
        if (is_pool(state, i)) {
            estimate_pool(state, i, span, cold);
        } else {
            traffic->dram_loads += state->sums[i].lost_reloads * GS_SECTOR_BYTES * residence->blocks;
            if (is_read_by_all(state, i))
                traffic->dram_loads +=
                    lost_in_l2(state, read_by_all) * (residence->blocks / residence->wave - 1) *
                    bytes_touched(state, &uses->loads, uses->loads.sectors, residence->wave);
        }
        // A sector that is stored only in part must be read, unless it has been already.
        double asked = uses->stores.asked_bytes * state->per_block * residence->blocks;
        if (uses->loads.sectors <= 0 && traffic->dram_stores > 0)
            traffic->dram_loads =
                traffic->dram_stores * fmin(fmax(2 * (1 - asked / traffic->dram_stores), 0), 1);
    }
}

static void share_out_misses(estimate *state) {
    for (size_t i = 0; i < state->counter->sites.count; i++) {
        const gs_site *site = &state->counter->sites.items[i];
        gs_site_misses *misses = &state->misses->sites[i];
        const buffer_sum *sum = &state->sums[site->buffer];
        const gs_buffer_use *loads = &state->counter->buffers[site->buffer].loads;
        if (misses->l2_sectors <= 0 || loads->sectors <= 0)
            continue;
        double missed =
            state->misses->buffers[site->buffer].dram_loads / GS_SECTOR_BYTES / state->residence->blocks;
        if (is_pool(state, site->buffer)) {
            misses->in_l2 =
                missed * loads->sectors / loads->fetched_sectors / (sum->new_loads + sum->reloads);
        } else {
            double fresh = site->new_sectors * misses->new_in_l1 * state->per_block;
            double share = fmin(fmax(missed - sum->lost_reloads, 0) / fmax(sum->new_loads, 1e-9), 1);
            misses->in_l2 = (misses->in_l2 + fresh * share) / misses->l2_sectors;
        }
        misses->in_l2 = fmin(misses->in_l2, 1);
    }
}

void gs_estimate_misses(const gs_event_counter *counter, const gs_residence *residence, gs_misses *misses) {
    gs_arena *arena = &counter->code->arena;
    *misses =
        (gs_misses){.sites = gs_arena_allocate(arena, counter->sites.count + 1, sizeof *misses->sites),
                    .buffers = gs_arena_allocate(arena, counter->buffer_count, sizeof *misses->buffers)};
    estimate state = {counter, residence, misses, .per_block = 1.0 / counter->counted_blocks};
    state.sums = gs_arena_allocate(arena, counter->buffer_count, sizeof *state.sums);
    find_held_lines(&state);
    estimate_reuse_in_l1(&state);
    estimate_sites(&state);
    estimate_footprints(&state);
    estimate_dram(&state);
    share_out_misses(&state);
}
