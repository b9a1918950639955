// What the lanes of a warp do together: shuffles, votes, matches and reductions.
#include "code/interpreter/instructions/decoder.h"

static uint32_t members_of(const gs_step *step, int lane) {
    return step->peers & (uint32_t)step->in[step->operation->mask_source][lane];
}

// PTX leaves open what a lane that takes no part gives.
static void shuffle(gs_step *step) {
    gs_row offered;
    memcpy(offered, step->offered, sizeof offered);
    for (int lane = 0; lane < GS_LANES; lane++) {
        int b = (int)(step->in[1][lane] & 31), clamp = (int)(step->in[2][lane] & 31);
        int segment = (int)(step->in[2][lane] >> 8 & 31), bound = (lane & segment) | (clamp & ~segment);
        int sources[] = {lane - b, lane + b, lane ^ b, (lane & segment) | (b & ~segment)};
        int source = sources[step->operation->mode];
        bool valid = step->operation->mode ? source <= bound : source >= bound;
        source = valid ? source : lane;
        step->out[0][lane] = step->peers >> source & 1 ? offered[source] : 0;
        if (step->operation->out_count > 1)
            step->out[1][lane] = valid;
    }
}

static void vote(gs_step *step) {
    uint32_t ayes = 0;
    GS_EACH_OF (lane, step->peers)
        ayes |= (uint32_t)(step->offered[lane] & 1) << lane;
    GS_EACH_OF (lane, step->lanes) {
        uint32_t members = members_of(step, lane), ballot = ayes & members;
        uint32_t results[] = {ballot == members, ballot != 0, !ballot || ballot == members, ballot};
        step->out[0][lane] = results[step->operation->mode];
    }
}

static void match(gs_step *step) {
    gs_row offered;
    memcpy(offered, step->offered, sizeof offered);
    GS_EACH_OF (lane, step->lanes) {
        uint32_t members = members_of(step, lane), alike = 0;
        GS_EACH_OF (other, members)
            alike |= (uint32_t)(offered[other] == offered[lane]) << other;
        step->out[0][lane] = !step->operation->mode || alike == members ? alike : 0;
        if (step->operation->out_count > 1)
            step->out[1][lane] = alike == members;
    }
}

static uint64_t reduce_members(const gs_operation *operation, const uint64_t *offered, uint32_t members) {
    uint64_t total = members ? offered[__builtin_ctz(members)] : 0;
    GS_EACH_OF (lane, members & (members - 1)) {
        uint64_t value = offered[lane];
        bool less = (value ^ operation->sign) < (total ^ operation->sign);
        uint64_t results[] = {total + value, less ? value : total, less ? total : value,
                              total & value, total | value,        total ^ value};
        total = results[operation->mode];
    }
    return total & operation->mask;
}

static void reduce(gs_step *step) {
    gs_row offered;
    memcpy(offered, step->offered, sizeof offered);
    uint32_t reduced = 0;
    uint64_t total = 0;
    GS_EACH_OF (lane, step->lanes) {
        if (members_of(step, lane) != reduced)
            total = reduce_members(step->operation, offered, reduced = members_of(step, lane));
        step->out[0][lane] = total;
    }
}

static void elect(gs_step *step) {
    GS_EACH_OF (lane, step->lanes) {
        uint32_t leader = (uint32_t)__builtin_ctz(members_of(step, lane) | UINT32_C(1) << lane);
        step->out[0][lane] = leader;
        step->out[1][lane] = leader == lane;
    }
}

static void read_active_mask(gs_step *step) {
    GS_EACH_LANE (lane)
        step->out[0][lane] = step->lanes;
}

bool gs_decode_collective(gs_decoder *decoder) {
    static const struct {
        const char *opcode, *modes;
        gs_handler *handler;
        int sources, least_results, most_results, effort;
    } kinds[] = {{"shfl", "up down bfly idx", shuffle, 4, 1, 2, 10},
                 {"vote", "all any uni ballot", vote, 2, 1, 1, 10},
                 {"match", "any all", match, 2, 1, 2, 100},
                 {"redux", "add min max and or xor", reduce, 2, 1, 1, 20},
                 {"elect", "", elect, 1, 2, 2, 5}};
    gs_operation *operation = decoder->operation;
    int results = decoder->instruction->destination_count;
    for (size_t i = 0; i < GS_COUNT_OF(kinds); i++) {
        if (!gs_opcode_is(decoder, kinds[i].opcode))
            continue;
        operation->run = kinds[i].handler;
        operation->mode = *kinds[i].modes ? gs_take_one_of(decoder, kinds[i].modes) : 0;
        operation->synchronizes = true;
        operation->mask_source = kinds[i].sources - 1;
        operation->effort = kinds[i].effort;
        return gs_take(decoder, "sync") && operation->mode != GS_PTX_NONE && !gs_is_float(operation->type) &&
               decoder->instruction->source_count == kinds[i].sources && results >= kinds[i].least_results &&
               results <= kinds[i].most_results;
    }
    return gs_use_handler(decoder, read_active_mask, 0);
}
