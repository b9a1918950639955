// A warp's requests to memory: checked, and shown to the observer.
#include "code/interpreter/machine.h"

// Whether all lanes are aligned, and within what the first one is in.
static bool all_fit(const gs_step *step, gs_ptx_space space, const uint64_t *addresses, uint32_t lanes,
                    int bytes) {
    uint64_t first = addresses[__builtin_ctz(lanes)], offset,
             size = gs_extent_at(step, space, first, &offset);
    uint64_t base = first - offset, last = size - (uint64_t)bytes, signs = 0, all = 0;
    if (lanes == GS_ALL_LANES) {
        GS_EACH_LANE (lane) {
            signs |= last - (addresses[lane] - base);
            all |= addresses[lane] - base;
        }
    } else {
        const uint64_t *masks = gs_lane_masks(step->machine, lanes);
        GS_EACH_LANE (lane) {
            signs |= (last - (addresses[lane] - base)) & masks[lane];
            all |= (addresses[lane] - base) & masks[lane];
        }
    }
    return !((signs | all) >> 63) && !(all & (uint64_t)(bytes - 1));
}

// An address that skipped trips may have led astray is no fault of the kernel, and is left out.
static uint32_t good_lanes(const gs_step *step, const gs_request *request, gs_ptx_space space,
                           const uint64_t *addresses, uint32_t lanes) {
    const gs_interpreter *machine = step->machine;
    bool excused = machine->misled || (machine->skipped_inexactly && step->operation->may_stray);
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

static uint32_t request_in_space(gs_step *step, const gs_request *request, gs_ptx_space space,
                                 uint32_t lanes) {
    const gs_interpreter *machine = step->machine;
    const uint64_t *addresses = request->addresses;
    gs_row narrowed;
    if (space != GS_PTX_GLOBAL) {
        GS_EACH_LANE (lane)
            narrowed[lane] = (uint32_t)addresses[lane];
        addresses = narrowed;
    }
    if (!all_fit(step, space, addresses, lanes, request->bytes))
        lanes = good_lanes(step, request, space, addresses, lanes);
    if (lanes && machine->observer.accessed && !machine->failed && !step->operation->unobserved &&
        space != GS_PTX_PARAMETER) {
        gs_warp_access access = {
            step->warp->index, step->operation->instruction, space, lanes, request->bytes, addresses,
            step->weight};
        machine->observer.accessed(machine->observer.context, &access);
    }
    return lanes;
}

void gs_make_request(gs_step *step, gs_request *request) {
    if (request->space != GS_PTX_GENERIC) {
        request->lanes = request->lanes ? request_in_space(step, request, request->space, request->lanes) : 0;
        return;
    }
    uint32_t by_space[GS_PTX_PARAMETER + 1] = {0};
    GS_EACH_OF (lane, request->lanes)
        by_space[gs_space_of_address(request->addresses[lane])] |= UINT32_C(1) << lane;
    step->machine->effort += GS_LANES / 4;
    request->lanes = 0;
    for (int space = GS_PTX_GLOBAL; space <= GS_PTX_PARAMETER; space++)
        if (by_space[space])
            request->lanes |= request_in_space(step, request, (gs_ptx_space)space, by_space[space]);
}

void gs_request_own_addresses(gs_step *step, gs_request *request) {
    const uint64_t *bases = step->in[0], offset = (uint64_t)gs_instruction_of(step)->offset;
    request->space = step->operation->space;
    request->lanes = step->lanes;
    request->bytes = step->operation->bytes;
    request->lengths = NULL;
    GS_EACH_LANE (lane)
        request->addresses[lane] = bases[lane] + offset;
    gs_make_request(step, request);
}
