// L2 and DRAM as closed queues: latency rises with load until the traffic fits the bandwidth.
#pragma once

#include "models/cost.h"

// The warps of one kernel.
typedef struct gs_traffic {
    const gs_cost *cost;
    double warps;       // each counted by the share of its own pace that its SM grants it
    double item_cycles; // result: what an item takes a warp that has its full pace, in turn with the others
                        // at a serial resource
} gs_traffic;

// The load of each level, as a share of its bandwidth. Starts zeroed.
typedef struct gs_memory_load {
    double use[GS_LEVEL_COUNT];
    double store_share[GS_LEVEL_COUNT];
} gs_memory_load;

// Finds the load at which the traffic and the latencies agree, starting from the last one.
// `bandwidth_share` is the part of the memory system that a MIG slice has.
void gs_balance_memory(const gs_device *device, double bandwidth_share, gs_traffic *traffic, int count,
                       gs_memory_load *load);

// What an item takes a warp that has its full pace, under this load and with no wait for a serial resource.
double gs_item_cycles(const gs_device *device, const gs_cost *cost, const gs_memory_load *load);
// The share of a level's bandwidth that one item per cycle takes, with the load's mix of loads and stores.
double gs_load_of_item(const gs_device *device, double bandwidth_share, const gs_cost *cost, gs_level level,
                       const gs_memory_load *load);

// Bytes per second, for traffic of which `store_share` is stores.
double gs_level_bandwidth(const gs_device *device, gs_level level, double store_share);
// Cycles of a round trip that ends at `level`.
double gs_level_latency(const gs_device *device, gs_level level, const gs_memory_load *load);
// The deviation of memory latency between the SMs of a kernel that runs this many warps.
double gs_sm_latency_spread(const gs_device *device, double bandwidth_share, const gs_cost *cost,
                            double warps);
