#include "models/memory.h"

#include <math.h>

#include "base/memory.h"

#define FULL_LOAD (1 - 1e-9)
#define TOLERANCE 1e-3 // of a latency
enum {
    MAX_ROUNDS = 24,
    MAX_STEPS = 60
};

// Latency is its unloaded value times 1 + slope * u + queueing * u / (1 - u) at load u.
typedef struct curve {
    double latency, slope, queueing;
} curve;

static const gs_memory_level *parameters_of(const gs_device *device, gs_level level) {
    return level == GS_L2 ? &device->l2 : &device->dram;
}

// Turning the bus round costs most at an even mix, and a few stores already cost much of that.
static double between(double read, double copy, double store_share) {
    return read + (copy - read) * 4 * store_share * (1 - store_share);
}

static curve curve_of(const gs_device *device, gs_level level, double store_share) {
    const gs_memory_level *parameters = parameters_of(device, level);
    return (curve){parameters->latency, between(parameters->read_slope, parameters->copy_slope, store_share),
                   between(parameters->read_queueing, parameters->copy_queueing, store_share)};
}

static double delay_at(const curve *shape, double use) {
    return shape->latency * use * (shape->slope + shape->queueing / (1 - use));
}

static double delay_of(const gs_device *device, gs_level level, const gs_memory_load *load) {
    curve shape = curve_of(device, level, load->store_share[level]);
    return delay_at(&shape, load->use[level]);
}

// Loads and stores reach L2 on paths of their own, so their loads add up as the sides of a right triangle do.
static double two_way_bandwidth(const gs_memory_level *level, double store_share) {
    double load_time = 1 / level->read_bandwidth, copy_time = 2 / level->copy_bandwidth;
    double store_time_squared = GS_MAX(copy_time * copy_time - load_time * load_time, load_time * load_time);
    double loading = (1 - store_share) * load_time;
    return 1 / sqrt(loading * loading + store_share * store_share * store_time_squared);
}

double gs_level_bandwidth(const gs_device *device, gs_level level, double store_share) {
    return level == GS_L2 ? two_way_bandwidth(&device->l2, store_share)
                          : between(device->dram.read_bandwidth, device->dram.copy_bandwidth, store_share);
}

double gs_level_latency(const gs_device *device, gs_level level, const gs_memory_load *load) {
    double through_l2 = delay_of(device, GS_L2, load);
    return parameters_of(device, level)->latency + through_l2 +
           (level == GS_DRAM ? delay_of(device, GS_DRAM, load) : 0);
}

// An item takes the longer of the two: its waits in a row, or all its bytes at so many in flight.
typedef struct item_time {
    double waiting, streaming;
} item_time;

static inline item_time time_of_item(const gs_device *device, const gs_cost *cost, const double *delay) {
    double latency = device->l2.latency + delay[GS_L2] +
                     cost->dram_share * (device->dram.latency - device->l2.latency + delay[GS_DRAM]);
    return (item_time){cost->cycles + cost->round_trips * latency + cost->exposure * delay[GS_DRAM],
                       cost->flights * latency};
}

double gs_item_cycles(const gs_device *device, const gs_cost *cost, const gs_memory_load *load) {
    const double delay[GS_LEVEL_COUNT] = {delay_of(device, GS_L2, load), delay_of(device, GS_DRAM, load)};
    item_time time = time_of_item(device, cost, delay);
    return GS_MAX(time.waiting, time.streaming);
}

double gs_load_of_item(const gs_device *device, double bandwidth_share, const gs_cost *cost, gs_level level,
                       const gs_memory_load *load) {
    double bytes =
        (cost->loads[level] + cost->stores[level] * (1 - cost->late_stores)) * (1 + cost->waste[level]);
    return bytes * device->clock /
           (bandwidth_share * gs_level_bandwidth(device, level, load->store_share[level]));
}

typedef struct flow {
    double bytes, stores; // a cycle
    double change;        // of `bytes`, for a cycle more of the level's delay
} flow;

// Sets each kernel's pace for these queueing delays, and sums what then passes through `level`.
__attribute__((always_inline)) static inline flow flow_at(const gs_device *device, gs_traffic *traffic,
                                                          int count, const double *delay, gs_level level) {
    flow sum = {0};
    for (int i = 0; i < count; i++) {
        const gs_cost *cost = traffic[i].cost;
        item_time time = time_of_item(device, cost, delay);
        double unqueued = GS_MAX(time.waiting, time.streaming),
               in_turn = traffic[i].warps * cost->serial_cycles;
        traffic[i].item_cycles = GS_MAX(unqueued, in_turn);
        double pace = 1 / traffic[i].item_cycles;
        double items = traffic[i].warps * pace * (1 + cost->waste[level]);
        double stores = items * cost->stores[level] * (1 - cost->late_stores);
        double bytes = items * cost->loads[level] + stores;
        sum.bytes += bytes;
        sum.stores += stores;
        if (in_turn > unqueued)
            continue;
        double trips = time.waiting > time.streaming ? cost->round_trips : cost->flights;
        sum.change -= bytes * pace * (level == GS_DRAM ? trips * cost->dram_share + cost->exposure : trips);
    }
    return sum;
}

// Newton's method on one level's load, kept within a bracket. Returns whether its latency moved.
static bool balance_level(const gs_device *device, double bandwidth_share, gs_traffic *traffic, int count,
                          gs_level level, gs_memory_load *load, double *delay) {
    double before = delay[level], low = 0, high = FULL_LOAD, use = load->use[level];
    flow now = flow_at(device, traffic, count, delay, level);
    load->store_share[level] = now.bytes > 0 ? now.stores / now.bytes : 0;
    curve shape = curve_of(device, level, load->store_share[level]);
    double per_capacity =
        device->clock / (bandwidth_share * gs_level_bandwidth(device, level, load->store_share[level]));
    for (int step = 0; step < MAX_STEPS; step++) {
        double excess = now.bytes * per_capacity - use;
        if (step)
            *(excess > 0 ? &low : &high) = use;
        double steepness = shape.latency * (shape.slope + shape.queueing / ((1 - use) * (1 - use)));
        use += excess / (1 - now.change * per_capacity * steepness);
        if (use < low || use > high)
            use = (low + high) / 2;
        double last = delay[level];
        delay[level] = delay_at(&shape, use);
        if (fabs(delay[level] - last) < TOLERANCE * (shape.latency + last) && fabs(excess) < 10 * TOLERANCE)
            break;
        now = flow_at(device, traffic, count, delay, level);
    }
    load->use[level] = use;
    return fabs(delay[level] - before) > 10 * TOLERANCE * (shape.latency + before);
}

void gs_balance_memory(const gs_device *device, double bandwidth_share, gs_traffic *traffic, int count,
                       gs_memory_load *load) {
    double delay[GS_LEVEL_COUNT] = {delay_of(device, GS_L2, load), delay_of(device, GS_DRAM, load)};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        balance_level(device, bandwidth_share, traffic, count, GS_DRAM, load, delay);
        if (!balance_level(device, bandwidth_share, traffic, count, GS_L2, load, delay))
            break;
    }
    flow_at(device, traffic, count, delay, GS_L2);
}

// Loads are served evenly. Stores back up into the chip's network, which shares by branch and not by SM.
double gs_sm_latency_spread(const gs_device *device, double bandwidth_share, const gs_cost *cost,
                            double warps) {
    if (cost->stores[GS_DRAM] <= 0)
        return device->sm_latency_spread;
    gs_traffic traffic = {.cost = cost, .warps = warps};
    gs_memory_load load = {0};
    gs_balance_memory(device, bandwidth_share, &traffic, 1, &load);
    double waiting =
        (gs_item_cycles(device, cost, &load) - cost->cycles) / fmax(cost->round_trips, cost->flights);
    double backed_up = fmin(fmax(waiting / device->dram.latency - device->store_backlog_from, 0) /
                                fmax(device->store_backlog_to - device->store_backlog_from, TOLERANCE),
                            1);
    return device->sm_latency_spread +
           between(0, device->store_unfairness, load.store_share[GS_DRAM]) * backed_up;
}
