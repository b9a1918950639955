// A warp's requests to memory: checked, and shown to the observer.
#include "code/interpreter/machine.h"

// Lanes whose addresses, `bases` plus `offset`, are in one space.
typedef struct part {
    gs_ptx_space space;
    uint32_t lanes;
    const uint64_t *bases;
    uint64_t offset;
} part;

// Returns whether all are aligned, and within what the first one is in.
GS_VECTORISED static bool find_addresses(const gs_step *step, const part *asked, int bytes,
                                         uint64_t *addresses) {
    uint64_t width = asked->space == GS_PTX_GLOBAL ? UINT64_MAX : UINT32_MAX, offset;
    uint64_t first = (asked->bases[__builtin_ctz(asked->lanes)] + asked->offset) & width;
    uint64_t last = gs_extent_at(step, asked->space, first, &offset) - (uint64_t)bytes,
             start = first - offset;
    uint64_t beyond = 0, offsets = 0;
    const uint64_t *bases = asked->bases, added = asked->offset;
    const uint64_t *masks = gs_lane_masks(step->machine, asked->lanes);
    GS_EACH_LANE (lane) {
        uint64_t address = addresses[lane] = (bases[lane] + added) & width;
        uint64_t own = (address - start) & masks[lane];
        beyond |= last - own;
        offsets |= own;
    }
    return !((beyond | offsets) >> 63) && !(offsets & (uint64_t)(bytes - 1));
}

// An address that skipped trips or a guess may have led astray is no fault of the kernel, and is left out.
static uint32_t good_lanes(const gs_step *step, const gs_request *request, gs_ptx_space space,
                           const uint64_t *addresses, uint32_t lanes) {
    const gs_interpreter *machine = step->machine;
    bool excused = machine->misled || (machine->inexact && step->operation->may_stray);
    step->machine->effort += GS_LANES / 2;
    GS_EACH_OF (lane, lanes) {
        int length = request->lengths ? request->lengths[lane] : request->bytes;
        uint64_t offset, size = gs_extent_at(step, space, addresses[lane], &offset);
        if (offset < size && (uint64_t)length <= size - offset && !(offset & (uint64_t)(request->bytes - 1)))
            continue;
        lanes &= ~(UINT32_C(1) << lane);
        if (!excused)
            gs_report_bad_access(step, lane, space, addresses[lane], request->bytes);
    }
    return lanes;
}

static inline uint32_t request_part(gs_step *step, const gs_request *request, const part *asked,
                                    uint64_t *addresses) {
    const gs_interpreter *machine = step->machine;
    uint32_t lanes = asked->lanes;
    if (lanes && !find_addresses(step, asked, request->bytes, addresses))
        lanes = good_lanes(step, request, asked->space, addresses, lanes);
    if (lanes && machine->observer.accessed && !machine->failed && !step->operation->unobserved &&
        asked->space != GS_PTX_PARAMETER) {
        gs_warp_access access = {
            step->warp->index, step->operation->instruction, asked->space, lanes, request->bytes, addresses,
            step->weight};
        machine->observer.accessed(machine->observer.context, &access);
    }
    return lanes;
}

static void request_generic(gs_step *step, gs_request *request, const uint64_t *bases, uint64_t offset) {
    uint32_t by_space[GS_PTX_PARAMETER + 1] = {0};
    for (int lane = 0; lane < GS_LANES; lane++) {
        request->addresses[lane] = bases[lane] + offset;
        by_space[gs_space_of_address(request->addresses[lane])] |= request->lanes & UINT32_C(1) << lane;
    }
    step->machine->effort += GS_LANES / 4;
    request->lanes = 0;
    gs_row within_space;
    for (int space = GS_PTX_GLOBAL; space <= GS_PTX_PARAMETER; space++)
        request->lanes |=
            request_part(step, request, &(part){(gs_ptx_space)space, by_space[space], request->addresses, 0},
                         within_space);
}

static void request_from(gs_step *step, gs_request *request, const uint64_t *bases, uint64_t offset) {
    if (request->space == GS_PTX_GENERIC)
        request_generic(step, request, bases, offset);
    else
        request->lanes = request_part(step, request, &(part){request->space, request->lanes, bases, offset},
                                      request->addresses);
}

void gs_make_request(gs_step *step, gs_request *request) {
    request_from(step, request, request->addresses, 0);
}

void gs_request_own_addresses(gs_step *step, gs_request *request) {
    request->space = step->operation->space;
    request->lanes = step->lanes;
    request->bytes = step->operation->bytes;
    request->lengths = NULL;
    request_from(step, request, step->in[0], step->operation->offset);
}
