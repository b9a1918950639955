// Counts one request: its passes through L1 or shared memory, and when its block last touched its sectors.
#include <math.h>

#include "code/count/counter.h"

enum {
    LOCAL_WARP_BITS = 30,
    RECENT_TICKS = 8192, // a reuse this soon is within one window of an extrapolated loop
    SURE_HIT_BUCKET = 6,
};

static gs_site *site_of(gs_event_counter *counter, const gs_warp_access *access) {
    int *known = &counter->site_of[2 * access->instruction + (access->space == GS_PTX_SHARED)];
    if (!*known) {
        GS_PUSH(counter->sites, (gs_site){.instruction = access->instruction, .space = access->space});
        *known = (int)counter->sites.count;
    }
    return &counter->sites.items[*known - 1];
}

void gs_count_wavefronts(gs_event_counter *counter, gs_site *site, double weight, double wavefronts,
                         double ideal) {
    site->requests += weight;
    site->l1_cycles += weight * wavefronts;
    site->ideal_l1_cycles += weight * ideal;
    counter->open_cycles += (float)(GS_REPLAY_CYCLES * fmax(wavefronts - 1, 0));
}

static gs_request_kind kind_in_shared(const gs_ptx_instruction *instruction, const gs_warp_access *access) {
    bool rows = gs_ptx_is(instruction, "ldmatrix") || gs_ptx_is(instruction, "stmatrix") ||
                (gs_ptx_is(instruction, "wmma") && access->lanes != UINT32_MAX);
    return rows                                 ? GS_REQUEST_MATRIX
           : instruction->access == GS_PTX_LOAD ? GS_REQUEST_SHARED_LOAD
                                                : GS_REQUEST_PLAIN;
}

static void count_shared(gs_event_counter *counter, gs_site *site, const gs_warp_access *access, int bytes) {
    uint32_t pattern[GS_WARP_SIZE], differs = access->lanes ^ site->pattern_lanes;
    uint32_t origin = (uint32_t)access->addresses[__builtin_ctz(access->lanes)] & -(uint32_t)GS_MAX(bytes, 4);
    for (int lane = 0; lane < GS_WARP_SIZE; lane++)
        pattern[lane] = ((uint32_t)access->addresses[lane] - origin) & -(uint32_t)bytes;
    for (uint32_t idle = ~access->lanes; idle; idle &= idle - 1)
        pattern[__builtin_ctz(idle)] = 0;
    if (differs || memcmp(pattern, site->pattern, sizeof pattern) != 0) {
        uint64_t addresses[GS_WARP_SIZE];
        for (int lane = 0; lane < GS_WARP_SIZE; lane++)
            addresses[lane] = pattern[lane];
        gs_analyse_request(addresses, access->lanes, bytes,
                           kind_in_shared(gs_instruction_of_site(counter, site), access), &counter->request);
        memcpy(site->pattern, pattern, sizeof pattern);
        site->pattern_lanes = access->lanes;
        site->pattern_wavefronts = counter->request.wavefronts;
        site->pattern_ideal = counter->request.ideal_wavefronts;
    }
    double replays =
        (site->pattern_wavefronts - site->pattern_ideal) * counter->device->code.bank_conflict_cycles;
    gs_count_wavefronts(counter, site, access->weight * counter->scale, site->pattern_ideal + replays,
                        site->pattern_ideal);
}

// The constant cache serves one address at a time.
static void count_constant(gs_event_counter *counter, gs_site *site, const gs_warp_access *access) {
    uint64_t first = access->addresses[__builtin_ctz(access->lanes)], differs = 0;
    for (uint32_t left = access->lanes; left; left &= left - 1)
        differs |= access->addresses[__builtin_ctz(left)] ^ first;
    int different = 1;
    if (differs) {
        gs_analyse_request(access->addresses, access->lanes, access->bytes, GS_REQUEST_PLAIN,
                           &counter->request);
        different = counter->request.bytes / access->bytes;
    }
    // An address that ptxas knows to be the same in all lanes takes the uniform data path.
    bool uniform =
        !(counter->code->instructions[site->instruction].origins & (GS_ORIGIN_THREAD | GS_ORIGIN_DATA));
    double cycles = uniform ? 0 : different * counter->device->code.constant_cycles;
    gs_count_wavefronts(counter, site, access->weight * counter->scale, cycles, cycles / different);
    site->colliding_lanes += access->weight * counter->scale * different;
}

static int bucket_since(const gs_event_counter *counter, const gs_sector_state *sector) {
    uint32_t ticks = counter->tick - sector->tick;
    float time = ticks < RECENT_TICKS ? (float)ticks : (float)counter->elapsed - sector->elapsed;
    uint32_t bits;
    time = GS_MAX(time, 1);
    memcpy(&bits, &time, sizeof bits);
    return GS_MIN((int)(bits >> 22) - 2 * 127, GS_REUSE_BUCKETS - 1);
}

static bool is_own(const gs_event_counter *counter, const gs_sector_state *sector) {
    return sector->tick > counter->first_tick;
}

// The sectors, as bits, that the block has moved in this direction before.
static unsigned moved_before(const gs_event_counter *counter, const gs_line_state *line, bool stores) {
    unsigned moved = 0;
    for (int i = 0; i < GS_LINE_SECTORS; i++)
        moved |= (unsigned)(is_own(counter, &line->sectors[i]) &&
                            (stores ? line->sectors[i].stored : line->sectors[i].loaded))
                 << i;
    return moved;
}

// DRAM is read in pairs of sectors.
static unsigned in_pairs(unsigned sectors) {
    return sectors | (sectors & 5) << 1 | (sectors & 10) >> 1;
}

static void extend_use(gs_buffer_use *use, uint64_t line, unsigned before, unsigned now, bool unseen,
                       double weight) {
    use->unseen_lines += unseen && !before ? weight : 0;
    use->first_line = use->last_line ? GS_MIN(use->first_line, line) : line;
    use->last_line = GS_MAX(use->last_line, line);
    use->lines += before ? 0 : weight;
    use->sectors += weight * __builtin_popcount(now & ~before);
    use->fetched_sectors += weight * __builtin_popcount(in_pairs(now) & ~in_pairs(before));
}

static void count_line_reuse(gs_event_counter *counter, gs_site *site, gs_line_state *line, double weight) {
    const gs_sector_state *latest = line->sectors;
    for (int i = 1; i < GS_LINE_SECTORS; i++)
        latest = line->sectors[i].tick > latest->tick ? &line->sectors[i] : latest;
    counter->buffers[site->buffer].line_touches += weight;
    if (is_own(counter, latest)) {
        counter->buffers[site->buffer].line_reuses[bucket_since(counter, latest)] += weight;
    } else {
        site->new_lines += weight;
        site->line_overlap.hits += weight * line->blocks;
        site->line_overlap.chances += weight * counter->counted_blocks;
        line->blocks += weight > 0 && site->space == GS_PTX_GLOBAL;
    }
}

static void touch_sector(gs_event_counter *counter, gs_site *site, gs_sector_state *sector, double weight,
                         gs_load_record *record) {
    if (is_own(counter, sector)) {
        int bucket = bucket_since(counter, sector);
        site->reused_sectors[bucket] += weight;
        record->furthest_reuse = (uint8_t)GS_MAX(record->furthest_reuse, bucket);
    } else {
        record->new_sectors++;
        site->new_sectors += weight;
        site->sector_overlap.hits += weight * sector->blocks;
        site->sector_overlap.chances += weight * counter->counted_blocks;
        if (weight > 0 && site->space == GS_PTX_GLOBAL)
            sector->blocks++;
        sector->loaded = sector->stored = false;
    }
    sector->tick = counter->tick;
    sector->elapsed = (float)counter->elapsed;
}

static void touch_lines(gs_event_counter *counter, gs_site *site, const gs_warp_access *access,
                        gs_load_record *record) {
    gs_ptx_access kind = gs_instruction_of_site(counter, site)->access;
    bool loads = kind != GS_PTX_STORE, stores = kind == GS_PTX_STORE || kind == GS_PTX_ATOMIC;
    double weight = access->weight * counter->scale;
    for (int i = 0; i < counter->request.line_count; i++) {
        const gs_line_use *use = &counter->request.lines[i];
        gs_line_state *line = gs_line_state_of(&counter->lines, use->line);
        counter->tick++;
        counter->elapsed += access->weight;
        count_line_reuse(counter, site, line, weight);
        unsigned loaded = moved_before(counter, line, false), stored = moved_before(counter, line, true),
                 now = 0;
        for (int sector = 0; sector < GS_LINE_SECTORS; sector++) {
            if (!use->bytes_used[sector])
                continue;
            now |= 1U << sector;
            touch_sector(counter, site, &line->sectors[sector], weight, record);
            line->sectors[sector].loaded |= loads;
            line->sectors[sector].stored |= stores;
        }
        bool unseen = counter->counted_blocks && line->blocks <= 1;
        gs_buffer_uses *buffer = &counter->buffers[site->buffer];
        if (loads && (now & ~(loaded | stored)))
            extend_use(&buffer->loads, use->line, loaded, now, unseen, weight);
        if (stores && (now & ~stored))
            extend_use(&buffer->stores, use->line, stored, now, unseen, weight);
    }
}

// The threads of a warp have their local memory interleaved, so that equal offsets coalesce.
static void interleave(const gs_event_counter *counter, const gs_warp_access *access, uint64_t *addresses) {
    uint64_t base = ((uint64_t)counter->buffer_count << GS_BUFFER_ADDRESS_BITS) +
                    ((uint64_t)access->warp << LOCAL_WARP_BITS);
    uint64_t unit = (uint64_t)GS_MAX(access->bytes, 4);
    for (uint32_t left = access->lanes; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        uint64_t offset = access->addresses[lane];
        addresses[lane] =
            base + (offset & -unit) * GS_WARP_SIZE + (uint64_t)lane * unit + (offset & (unit - 1));
    }
}

static double cycles_in_l1(const gs_device *device, int lines, int wavefronts) {
    return fmax(gs_l1_lookup_cycles(device, lines), wavefronts);
}

static void count_global(gs_event_counter *counter, gs_site *site, const gs_warp_access *access) {
    const gs_ptx_instruction *instruction = gs_instruction_of_site(counter, site);
    const gs_machine_instruction *machine = &counter->code->instructions[site->instruction];
    uint64_t interleaved[GS_WARP_SIZE];
    if (access->space == GS_PTX_LOCAL)
        interleave(counter, access, interleaved);
    const uint64_t *addresses = access->space == GS_PTX_LOCAL ? interleaved : access->addresses;
    const gs_request_cost *request = &counter->request;
    gs_analyse_request(addresses, access->lanes, access->bytes,
                       instruction->access == GS_PTX_ATOMIC ? GS_REQUEST_ATOMIC : GS_REQUEST_PLAIN,
                       &counter->request);
    uint64_t buffer = (addresses[__builtin_ctz(access->lanes)] >> GS_BUFFER_ADDRESS_BITS) - 1;
    site->buffer = (int)GS_MIN(buffer, (uint64_t)gs_local_buffer(counter));

    double weight = access->weight * counter->scale;
    int ideal_lines = (request->bytes + GS_LINE_BYTES - 1) / GS_LINE_BYTES;
    gs_count_wavefronts(counter, site, weight,
                        cycles_in_l1(counter->device, request->line_count, request->wavefronts),
                        cycles_in_l1(counter->device, ideal_lines, request->ideal_wavefronts));
    int ideal_sectors = (request->bytes + GS_SECTOR_BYTES - 1) / GS_SECTOR_BYTES;
    site->sectors += weight * request->sectors;
    site->ideal_sectors += weight * ideal_sectors;
    site->partial_lines += weight * request->partial_lines;
    site->lines += weight * request->line_count;
    site->colliding_lanes += weight * request->most_lanes;
    site->asked_bytes += weight * __builtin_popcount(access->lanes) * access->bytes;
    gs_buffer_uses *uses = &counter->buffers[site->buffer];
    gs_buffer_use *use = instruction->access == GS_PTX_STORE ? &uses->stores : &uses->loads;
    use->asked_bytes += weight * request->bytes;
    use->origins |= machine->origins;
    if (instruction->access == GS_PTX_ATOMIC) {
        uses->stores.origins |= machine->origins;
        gs_count_global_atomic(counter, site, weight);
        if (gs_returns_data(counter->code, instruction))
            counter->blocks.items[counter->blocks.count - 1].draws += access->weight;
    }

    gs_load_record record = {.site = (int)(site - counter->sites.items)};
    touch_lines(counter, site, access, &record);
    if (machine->bypasses_l1)
        record.new_sectors = (uint8_t)request->sectors;
    bool awaited = instruction->access == GS_PTX_ASYNC_COPY || gs_returns_data(counter->code, instruction);
    if (awaited && (record.new_sectors || record.furthest_reuse > SURE_HIT_BUCKET) && gs_has_room(counter))
        GS_PUSH(counter->load_records, record);
}

// A strided or tiled access has few different steps from one lane's address to the next.
static void note_regularity(gs_site *site, const gs_warp_access *access) {
    enum {
        MOST_EXAMINED = 32,
        MOST_REGULAR_STEPS = 6
    };
    if (site->examined == MOST_EXAMINED)
        return;
    uint64_t steps[GS_WARP_SIZE], previous = access->addresses[__builtin_ctz(access->lanes)];
    int count = 0;
    for (uint32_t left = access->lanes & (access->lanes - 1); left; left &= left - 1) {
        int known = 0;
        steps[count] = access->addresses[__builtin_ctz(left)] - previous;
        previous += steps[count];
        while (steps[known] != steps[count])
            known++;
        count += known == count;
    }
    site->examined++;
    site->irregular += count > MOST_REGULAR_STEPS;
}

void gs_count_access(void *context, const gs_warp_access *access) {
    gs_event_counter *counter = context;
    const gs_machine_instruction *machine = &counter->code->instructions[access->instruction];
    if (machine->leader != access->instruction)
        return;
    gs_site *site = site_of(counter, access);
    const gs_ptx_instruction *instruction = gs_instruction_of_site(counter, site);
    note_regularity(site, access);
    if (access->space == GS_PTX_CONSTANT)
        count_constant(counter, site, access);
    else if (access->space != GS_PTX_SHARED)
        count_global(counter, site, access);
    else if (instruction->access == GS_PTX_ATOMIC)
        gs_count_shared_atomic(counter, site, access);
    else
        count_shared(counter, site, access,
                     machine->bytes > instruction->bytes ? machine->bytes : access->bytes);
}
