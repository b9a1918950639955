#include "code/count/requests.h"

#include "base/memory.h"

enum {
    WORD_BYTES = 4,
    BANKS = GS_LINE_BYTES / WORD_BYTES
};

static uint32_t run_of_bits(int count, int first) {
    return (uint32_t)(((UINT64_C(1) << count) - 1) << first);
}

static int find_line(gs_request_cost *request, uint64_t line) {
    int index = request->line_count - 1;
    while (index >= 0 && request->lines[index].line != line)
        index--;
    if (index < 0) {
        index = request->line_count++;
        request->lines[index] = (gs_line_use){.line = line};
    }
    return index;
}

// A bank gives one word per pass. Each mask has the banks that one line needs.
static int deepest_bank(const uint32_t *words, int count) {
    uint32_t at_least[GS_WARP_SIZE];
    int depth = 0;
    for (int line = 0; line < count; line++) {
        uint32_t carried = words[line];
        for (int level = 0; carried && level < depth; level++) {
            uint32_t taken = at_least[level] & carried;
            at_least[level] |= carried;
            carried = taken;
        }
        if (carried)
            at_least[depth++] = carried;
    }
    return depth;
}

static bool lanes_pair_up(const uint64_t *addresses, uint32_t lanes, int distance) {
    for (int lane = 0; lane < GS_WARP_SIZE; lane++)
        if ((lanes >> lane & lanes >> (lane ^ distance) & 1) && addresses[lane] != addresses[lane ^ distance])
            return false;
    return true;
}

// Wide accesses are served by half or quarter warps, each in a wavefront at least. A load from shared memory
// serves twice as many lanes where they ask in pairs.
static void count_wavefronts(const uint64_t *addresses, uint32_t lanes, int bytes, gs_request_kind kind,
                             const int *line_of_lane, gs_request_cost *request) {
    int group = GS_LINE_BYTES / GS_MAX(bytes, WORD_BYTES);
    if (bytes > WORD_BYTES && kind == GS_REQUEST_SHARED_LOAD &&
        (lanes_pair_up(addresses, lanes, 1) || lanes_pair_up(addresses, lanes, 2)))
        group *= 2;
    for (int first = 0; first < GS_WARP_SIZE; first += group) {
        uint32_t words[GS_WARP_SIZE], members = lanes & run_of_bits(group, first);
        request->ideal_wavefronts += members || kind != GS_REQUEST_MATRIX;
        for (int line = 0; line < request->line_count; line++)
            words[line] = group == GS_WARP_SIZE ? request->lines[line].words_used : 0;
        for (; members && group < GS_WARP_SIZE; members &= members - 1) {
            int lane = __builtin_ctz(members);
            words[line_of_lane[lane]] |=
                run_of_bits(bytes / WORD_BYTES, (int)(addresses[lane] % GS_LINE_BYTES / WORD_BYTES));
        }
        request->wavefronts += deepest_bank(words, request->line_count);
    }
    request->wavefronts = GS_MAX(request->wavefronts, request->ideal_wavefronts);
}

static void count_collisions(const uint64_t *addresses, uint32_t lanes, const int *line_of_lane,
                             gs_request_cost *request) {
    uint8_t on_word[GS_WARP_SIZE][BANKS] = {{0}}, in_bank[BANKS] = {0};
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), bank = (int)(addresses[lane] / WORD_BYTES % BANKS);
        int *most = &request->lines[line_of_lane[lane]].most_lanes[bank * WORD_BYTES / GS_SECTOR_BYTES];
        int same = ++on_word[line_of_lane[lane]][bank], beside = ++in_bank[bank];
        *most = GS_MAX(*most, same);
        request->most_lanes = GS_MAX(request->most_lanes, same);
        request->most_lanes_in_bank = GS_MAX(request->most_lanes_in_bank, beside);
    }
}

void gs_analyse_request(const uint64_t *addresses, uint32_t lanes, int bytes, gs_request_kind kind,
                        gs_request_cost *request) {
    request->line_count = request->sectors = request->partial_lines = request->bytes = 0;
    request->wavefronts = request->ideal_wavefronts = request->most_lanes = request->most_lanes_in_bank = 0;
    int line_of_lane[GS_WARP_SIZE], width = GS_MIN(bytes, GS_SECTOR_BYTES);
    for (uint32_t left = lanes; left; left &= left - 1) {
        int lane = __builtin_ctz(left), offset = (int)(addresses[lane] % GS_LINE_BYTES);
        line_of_lane[lane] = find_line(request, addresses[lane] / GS_LINE_BYTES);
        gs_line_use *line = &request->lines[line_of_lane[lane]];
        uint32_t *used = &line->bytes_used[offset / GS_SECTOR_BYTES];
        uint32_t asked = run_of_bits(width, offset % GS_SECTOR_BYTES);
        request->sectors += !*used;
        request->bytes += *used & asked ? 0 : width;
        *used |= asked;
        line->words_used |= run_of_bits(GS_MAX(width / WORD_BYTES, 1), offset / WORD_BYTES);
    }
    for (int line = 0; line < request->line_count; line++) {
        bool partial = false;
        for (int sector = 0; sector < GS_LINE_SECTORS; sector++)
            partial |= request->lines[line].bytes_used[sector] && ~request->lines[line].bytes_used[sector];
        request->partial_lines += partial;
    }
    count_wavefronts(addresses, lanes, width, kind, line_of_lane, request);
    if (kind == GS_REQUEST_ATOMIC)
        count_collisions(addresses, lanes, line_of_lane, request);
}
