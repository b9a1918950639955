// What a grid's steady flow takes for each block, as a function of the items in a block.
#pragma once

#include "sim/chip/distributor.h"

// Picoseconds, and those summed over SMs and warps as in gs_statistics.
typedef struct gs_flow {
    double time, sm_time, warp_time;
} gs_flow;

enum {
    GS_MOST_FLOW_POINTS = 32
};

typedef struct gs_flow_point {
    double items;
    gs_flow block;
    double doubt; // of the straight line to the next point, as a share of the time
} gs_flow_point;

typedef struct gs_flow_curve {
    int64_t arrival;                           // of its grid
    int count;                                 // 0 if the flow could not be measured
    gs_flow_point points[GS_MOST_FLOW_POINTS]; // by items
} gs_flow_curve;

// From even grids of the same blocks, each alone on a chip like this one, with `least` to `most` items.
void gs_measure_flow(gs_chip *chip, const gs_grid *grid, double least, double most, gs_flow_curve *curve);
// The mean over blocks whose items run evenly from one number to the other.
gs_flow gs_mean_flow(const gs_flow_curve *curve, double from, double to);

static inline gs_flow gs_add_flow(gs_flow sum, gs_flow flow, double times) {
    return (gs_flow){sum.time + flow.time * times, sum.sm_time + flow.sm_time * times,
                     sum.warp_time + flow.warp_time * times};
}
