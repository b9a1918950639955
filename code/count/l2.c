// What passes through DRAM: the launch's data once, and again what L2 has lost before its next use.
#include <math.h>

#include "code/count/caches.h"
#include "models/cost.h"

enum {
    NEIGHBOURS = 8,  // blocks, at most, that share data because they are side by side
    FEW_OVERLAPS = 8 // between sampled blocks: fewer than these prove nothing by their absence
};
#define FAR_FEWER 0.3 // times the overlaps of an even spread: the blocks keep to their own parts of a buffer
#define SCATTERED_BELOW 1.15 // of a range's lines in use; from a half down, no neighbour helps

// One buffer's sites, in sectors of one block.
typedef struct buffer_sum {
    double new_sectors;
    gs_overlap_count overlap;
    double new_loads, reloads, stores; // through L2
    double lost_reloads, lost_stores;  // whose sectors L2 has lost since the block's last touch
    bool is_pool; // data decides the addresses, and every block draws from the whole buffer
} buffer_sum;

typedef struct estimate {
    const gs_event_counter *counter;
    const gs_residence *residence;
    gs_misses *misses;
    double per_block;              // from a sum over the sample
    double lost[GS_REUSE_BUCKETS]; // the chance, by reuse time
    double room;                   // that all the data takes
    bool keeps_to_sms;             // each launch gives every SM the same data, and that to few others
    buffer_sum *sums;
} estimate;

static const gs_buffer_use *main_use(const estimate *state, int buffer) {
    const gs_buffer_uses *uses = &state->counter->buffers[buffer];
    return uses->loads.sectors > uses->stores.sectors ? &uses->loads : &uses->stores;
}

static double size_of(const estimate *state, int buffer) {
    return fmax(state->misses->buffers[buffer].loaded, state->misses->buffers[buffer].stored);
}

// Those between the first and the last, but no more than if every block found as many new ones as the sampled
// did.
static double lines_in_range(const estimate *state, const gs_buffer_use *use) {
    double range = (double)(use->last_line - use->first_line + 1), later = state->counter->counted_blocks - 1;
    double found =
        use->lines * state->per_block + state->residence->blocks * use->unseen_lines / fmax(later, 1);
    return later > 0 && found > 0 ? fmin(range, found) : range;
}

// DRAM moves sectors in pairs.
static double fetched_per_sector(const gs_buffer_use *use) {
    return use->sectors > 0 ? use->fetched_sectors / use->sectors : 1;
}

// The bytes that `blocks` blocks touch: no more than their sum, nor than lie between the first and the last.
static double bytes_touched(const estimate *state, const gs_buffer_use *use, double blocks) {
    double sum = blocks * use->fetched_sectors * state->per_block * GS_SECTOR_BYTES;
    double range = lines_in_range(state, use) * GS_LINE_BYTES;
    bool at_random = (use->origins & GS_ORIGIN_DATA) && use->lines > use->sectors / 2;
    return at_random ? range * (1 - exp(-sum / range)) : fmin(sum, range);
}

// L2 sets a whole line aside for any of its sectors.
static double room_of(const estimate *state, int buffer) {
    const gs_buffer_use *use = main_use(state, buffer);
    double lines = use->lines * state->per_block * state->residence->blocks;
    if (buffer == gs_local_buffer(state->counter) || lines <= 0)
        return size_of(state, buffer);
    return fmax(size_of(state, buffer), fmin(lines, lines_in_range(state, use)) * GS_LINE_BYTES);
}

static void estimate_footprints(estimate *state) {
    double summed = 0;
    for (int i = 0; i < state->counter->buffer_count; i++) {
        const gs_buffer_uses *uses = &state->counter->buffers[i];
        gs_buffer_misses *buffer = &state->misses->buffers[i];
        buffer->loaded = bytes_touched(state, &uses->loads, state->residence->blocks);
        buffer->stored = bytes_touched(state, &uses->stores, state->residence->blocks);
        // Each block's local memory takes the place of an earlier one's.
        if (i == gs_local_buffer(state->counter)) {
            buffer->loaded = 0;
            buffer->stored =
                uses->stores.sectors * state->per_block * GS_SECTOR_BYTES * state->residence->wave;
        }
        state->misses->footprint += size_of(state, i);
        state->room += room_of(state, i);
        summed += main_use(state, i)->lines * state->per_block * state->residence->blocks * GS_LINE_BYTES;
    }
    state->keeps_to_sms = state->residence->blocks <= state->residence->wave && summed < 2 * state->room;
}

// Data that only one SM reads is not copied into both halves of L2, so more of it fits.
static double lost_in_l2(const estimate *state, double bytes, bool same_sms) {
    const gs_device *device = state->counter->device;
    double size = (double)state->residence->l2_size, fits = device->code.l2_own_share * size;
    if (!same_sms)
        return 1 - gs_share_kept_in_l2(device, bytes, state->residence->l2_size);
    return fmin(fmax((bytes - fits) / fmax(device->l2_spills_share * size - fits, 1), 0), 1);
}

// Within a block's reuse time, every other block of the wave touches as much.
static void estimate_lost_reuse(estimate *state) {
    for (int bucket = 0; bucket < GS_REUSE_BUCKETS; bucket++) {
        double bytes = 0;
        for (int i = 0; i < state->counter->buffer_count; i++)
            bytes += fmin(state->misses->buffers[i].held[bucket] * GS_LINE_BYTES * state->residence->wave,
                          size_of(state, i));
        state->lost[bucket] = lost_in_l2(state, bytes, true);
    }
}

static double lost_sectors_of(const estimate *state, int index) {
    double lost = 0;
    for (int bucket = 0; bucket < GS_REUSE_BUCKETS; bucket++)
        lost += state->counter->sites.items[index].reused_sectors[bucket] * state->lost[bucket] *
                (state->misses->sites[index].passes_l1 ? 1 : state->misses->reuse_in_l1[bucket]);
    return lost * state->per_block;
}

static bool is_pool(const estimate *state, int buffer) {
    const gs_buffer_uses *uses = &state->counter->buffers[buffer];
    const buffer_sum *sum = &state->sums[buffer];
    if (!((uses->loads.origins | uses->stores.origins) & GS_ORIGIN_DATA) || sum->new_sectors <= 0 ||
        buffer == gs_local_buffer(state->counter))
        return false;
    double touched = sum->new_sectors * GS_SECTOR_BYTES, size = fmax(size_of(state, buffer), 1);
    bool read_once = main_use(state, buffer)->lines <= main_use(state, buffer)->sectors / 2 &&
                     fabs(touched * state->residence->blocks / size - 1) < FAR_FEWER;
    double expected = sum->overlap.chances * touched / size;
    return !read_once && (expected < FEW_OVERLAPS || sum->overlap.hits > FAR_FEWER * expected);
}

static void sum_sites(estimate *state) {
    for (int i = 0; i < (int)state->counter->sites.count; i++) {
        const gs_site *site = &state->counter->sites.items[i];
        const gs_site_misses *missed = &state->misses->sites[i];
        buffer_sum *sum = &state->sums[site->buffer];
        sum->new_sectors += site->new_sectors * state->per_block;
        sum->overlap.hits += site->sector_overlap.hits;
        sum->overlap.chances += site->sector_overlap.chances;
        if (gs_instruction_of_site(state->counter, site)->access == GS_PTX_STORE) {
            sum->stores += gs_l2_sectors_of(missed);
            sum->lost_stores += lost_sectors_of(state, i);
        } else {
            sum->new_loads += missed->new_sectors;
            sum->reloads += missed->reused_sectors;
            sum->lost_reloads += lost_sectors_of(state, i);
        }
    }
    for (int i = 0; i < state->counter->buffer_count; i++)
        state->sums[i].is_pool = is_pool(state, i);
}

static double launch_bytes(const estimate *state, double sectors) {
    return sectors * GS_SECTOR_BYTES * state->residence->blocks;
}

// A sector that is loaded and then stored is drawn once.
static double drawn_bytes(const estimate *state, int buffer) {
    const buffer_sum *sum = &state->sums[buffer];
    return launch_bytes(state, fmax(sum->new_loads + sum->reloads, sum->stores)) *
           fetched_per_sector(main_use(state, buffer));
}

static double pool_size(const estimate *state, int buffer) {
    return lines_in_range(state, main_use(state, buffer)) * GS_LINE_BYTES;
}

// The share of the launch whose data L2 holds at one time. Pools that are drawn from often stay in it.
static double span_of_l2(const estimate *state) {
    double low = 0, high = 1,
           room = state->counter->device->code.l2_pool_share * (double)state->residence->l2_size;
    for (int step = 0; step < GS_BISECTIONS; step++) {
        double span = (low + high) / 2, bytes = 0;
        for (int i = 0; i < state->counter->buffer_count; i++)
            bytes +=
                state->sums[i].is_pool
                    ? pool_size(state, i) * (1 - exp(-span * drawn_bytes(state, i) / pool_size(state, i)))
                    : span * size_of(state, i);
        *(bytes > room ? &high : &low) = span;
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

// The share of DRAM's pieces that are alone in their line, where the lines nearby are not used at about the
// same time.
static double scattered_share(const estimate *state, int buffer) {
    const gs_buffer_use *use = main_use(state, buffer);
    if (use->lines <= 0)
        return 0;
    double alone = GS_LINE_SECTORS * use->lines / use->fetched_sectors - 1;
    double density = use->lines * state->per_block * state->residence->blocks /
                     (double)(use->last_line - use->first_line + 1);
    return state->sums[buffer].is_pool
               ? alone
               : alone * fmin(fmax(SCATTERED_BELOW - density, 0) / (SCATTERED_BELOW - 0.5), 1);
}

// Sectors that L2 has lost come back request by request.
static void add_lost_reuse(const estimate *state, int index, gs_buffer_misses *buffer) {
    const buffer_sum *sum = &state->sums[index];
    const gs_buffer_uses *uses = &state->counter->buffers[index];
    double whole = fmin((uses->loads.asked_bytes + uses->stores.asked_bytes) / fmax(uses->line_touches, 1) /
                            (2 * GS_SECTOR_BYTES),
                        1);
    double loads = launch_bytes(state, sum->lost_reloads) * (2 - whole);
    // A store that follows a load of its sector is lost with it.
    double lost_stores = fmax(sum->lost_stores, fmin(sum->lost_reloads, sum->stores));
    double stores = launch_bytes(state, lost_stores) * (2 - whole),
           before = buffer->dram_loads + buffer->dram_stores;
    buffer->dram_loads += loads;
    buffer->dram_stores += stores;
    if (loads + stores > 0)
        buffer->scattered =
            (buffer->scattered * before + (1 - whole) * (loads + stores)) / (before + loads + stores);
}

// Blocks that run for long drift apart, so L2 loses a part of what neighbours share.
static void add_lost_overlap(const estimate *state, int index, gs_buffer_misses *buffer) {
    const gs_code_parameters *parameters = &state->counter->device->code;
    const gs_buffer_use *loads = &state->counter->buffers[index].loads;
    double summed = launch_bytes(state, loads->fetched_sectors * state->per_block), wave = 0;
    if (summed > NEIGHBOURS * buffer->loaded)
        return;
    for (int i = 0; i < state->counter->buffer_count; i++)
        wave += bytes_touched(state, main_use(state, i), state->residence->wave);
    buffer->dram_loads += parameters->lost_overlap_share * (summed - buffer->loaded) *
                          lost_in_l2(state, parameters->block_drift * wave, true);
}

// A sector that is stored only in part must be read, unless it has been already.
static void add_fills(const estimate *state, int index, gs_buffer_misses *buffer) {
    const gs_buffer_uses *uses = &state->counter->buffers[index];
    if (uses->loads.sectors > 0 || buffer->dram_stores <= 0)
        return;
    double sectors = buffer->dram_stores / fetched_per_sector(&uses->stores);
    double asked = uses->stores.asked_bytes * state->per_block * state->residence->blocks;
    double partial = fmin(fmax(2 * (1 - asked / fmax(sectors, 1)), 0), 1);
    buffer->dram_loads = partial * (sectors + buffer->scattered * (buffer->dram_stores - sectors));
}

static void estimate_dram(estimate *state) {
    const gs_residence *residence = state->residence;
    double cold = residence->cold ? 1 : lost_in_l2(state, state->room, state->keeps_to_sms), read_by_all = 0;
    for (int i = 0; i < state->counter->buffer_count; i++)
        read_by_all += is_read_by_all(state, i) ? state->misses->buffers[i].loaded : 0;
    double span = span_of_l2(state);
    for (int i = 0; i < state->counter->buffer_count; i++) {
        gs_buffer_misses *buffer = &state->misses->buffers[i];
        buffer->dram_loads = cold * buffer->loaded;
        buffer->dram_stores = cold * buffer->stored;
        buffer->scattered = scattered_share(state, i);
        if (state->sums[i].is_pool) {
            double drawn = drawn_bytes(state, i), missed = drawn * exp(-span * drawn / pool_size(state, i));
            missed *= span < 1 - 1e-6;
            buffer->dram_loads = fmax(buffer->dram_loads, buffer->loaded > 0 ? missed : 0);
            buffer->dram_stores = fmax(buffer->dram_stores, buffer->stored > 0 ? missed : 0);
        } else {
            add_lost_reuse(state, i, buffer);
            add_lost_overlap(state, i, buffer);
        }
        if (is_read_by_all(state, i))
            buffer->dram_loads += lost_in_l2(state, read_by_all, false) *
                                  (residence->blocks / residence->wave - 1) *
                                  bytes_touched(state, &state->counter->buffers[i].loads, residence->wave);
        add_fills(state, i, buffer);
    }
}

static void share_out_misses(estimate *state) {
    for (int i = 0; i < (int)state->counter->sites.count; i++) {
        int index = state->counter->sites.items[i].buffer;
        const buffer_sum *sum = &state->sums[index];
        const gs_buffer_use *loads = &state->counter->buffers[index].loads;
        gs_site_misses *missed = &state->misses->sites[i];
        if (gs_l2_sectors_of(missed) <= 0 || sum->new_loads + sum->reloads <= 0)
            continue;
        double sectors = state->misses->buffers[index].dram_loads / launch_bytes(state, 1);
        if (sum->is_pool) {
            missed->in_l2 = fmin(sectors / fetched_per_sector(loads) / (sum->new_loads + sum->reloads), 1);
        } else {
            double share = fmin(fmax(sectors - sum->lost_reloads, 0) / fmax(sum->new_loads, 1e-9), 1);
            missed->in_l2 =
                (lost_sectors_of(state, i) + share * missed->new_sectors) / gs_l2_sectors_of(missed);
        }
    }
}

void gs_estimate_l2_misses(const gs_event_counter *counter, const gs_residence *residence,
                           gs_misses *misses) {
    estimate state = {counter, residence, misses, .per_block = 1.0 / counter->counted_blocks};
    state.sums = gs_arena_allocate(&counter->code->arena, counter->buffer_count, sizeof *state.sums);
    estimate_footprints(&state);
    estimate_lost_reuse(&state);
    sum_sites(&state);
    estimate_dram(&state);
    share_out_misses(&state);
}
