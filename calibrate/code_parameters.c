// The parameters of real code, from the samples of hw/probes/accesses.c.
#include <math.h>

#include "calibrate/fit.h"
#include "calibrate/regression.h"
#include "models/real_code.h"

// As the probe has them.
#define DRAM_TIMES_L2 16.0
#define POOL_TIMES_L2 3.0
#define L1_MISSED 1.5 // times the latency of a hit

typedef double formula(const gs_device *device, double first, double second);

static double cycles_for_each(const gs_device *device, double count, double cycles) {
    (void)device;
    return cycles / count;
}

static double bytes_per_cycle(const gs_device *device, double bytes, double cycles) {
    return 1 / cycles_for_each(device, bytes, cycles);
}

static double of_one_line(const gs_device *device, double lines, double cycles) {
    return lines == 1 ? cycles_for_each(device, 1, cycles) : NAN;
}

static double of_further_lines(const gs_device *device, double lines, double cycles) {
    return (cycles - device->code.l1_request_cycles) / (lines - 1);
}

static double of_further_ways(const gs_device *device, double ways, double cycles) {
    return (cycles - device->pipe_interval[GS_PIPE_SHARED]) / (ways - 1);
}

static double without_warps(const gs_device *device, double warps, double cycles) {
    return cycles - warps * device->code.barrier_warp_cycles;
}

// The loop's counter is advanced and compared first.
static double without_counting(const gs_device *device, double trips, double cycles) {
    return cycles / trips - 2 * device->pipe_latency[GS_PIPE_INT];
}

// 32 sectors in whole lines, and in 32 lines.
static double bytes_of_request(const gs_device *device, double together, double apart) {
    return GS_SECTOR_BYTES * cycles_for_each(device, together, apart);
}

// Four lines, stored whole and in part.
static double bytes_of_partial_store(const gs_device *device, double whole, double partial) {
    return device->cache_line * (partial / whole - 1);
}

// A pool of n times L2 misses it 1 - share / n of the time.
static double share_of_pool(const gs_device *device, double near, double far) {
    (void)device;
    return (far - near) / (far / POOL_TIMES_L2 - near / DRAM_TIMES_L2);
}

static double share_of_scattered(const gs_device *device, double ordered, double scattered) {
    return fmin(ordered * (1 - device->code.l2_pool_share / DRAM_TIMES_L2) / scattered, 1);
}

// In the order in which they depend on each other.
static const struct {
    const char *parameter, *probe;
    formula *value;
    const char *method;
} levels[] = {
    {"l1_request_cycles", "l1_lines", of_one_line, "loads that hit L1"},
    {"l1_line_cycles", "l1_lines", of_further_lines, "loads that hit L1"},
    {"bank_conflict_cycles", "bank_conflict", of_further_ways, "strided loads from shared memory"},
    {"constant_cycles", "constant", cycles_for_each, "indexed loads from constant memory"},
    {"shared_atomic_cycles", "shared_integer_atomic", cycles_for_each, "atomics on one address"},
    {"shared_swap_cycles", "shared_float_atomic", cycles_for_each, "atomics on one address"},
    {"atomic_cycles", "integer_atomic", cycles_for_each, "atomics on one address"},
    {"float_atomic_cycles", "float_atomic", cycles_for_each, "atomics on one address"},
    {"barrier_base_cycles", "barrier", without_warps, "bare barriers"},
    {"branch_cycles", "loop", without_counting, "an empty loop"},
    {"sm_request_cycles", "sm_request", cycles_for_each, "one SM and L2"},
    {"sm_load_bytes", "sm_load", bytes_per_cycle, "one SM and L2"},
    {"sm_store_bytes", "sm_store", bytes_per_cycle, "one SM and L2"},
    {"l2_request_bytes", "l2_request", bytes_of_request, "strided loads from L2"},
    {"partial_store_bytes", "partial_store", bytes_of_partial_store, "strided stores to L2"},
    {"l2_pool_share", "pool", share_of_pool, "scattered loads"},
    {"dram_random_share", "scattered", share_of_scattered, "scattered loads"},
};

static void fit_l1(gs_profile *profile, const gs_record *record) {
    gs_samples hits = {0};
    gs_fitted size = {0}, latency;
    const gs_probe_row *row;
    for (size_t cursor = 0; size.high == 0 && (row = gs_next_probe_row(record, "chase", &cursor));) {
        if (hits.count && row->columns[1] > L1_MISSED * hits.items[0].y) {
            size.high = row->columns[0];
        } else {
            size.value = size.low = row->columns[0];
            GS_PUSH(hits, (gs_sample){.y = row->columns[1]});
        }
    }
    if (!gs_fit_level(&hits, &latency))
        return;
    gs_set_estimate(profile, "l1_latency", latency, "a chase through L1");
    if (size.high > 0)
        gs_set_estimate(profile, "l1_reserve", size, "a chase through L1");
}

void gs_fit_code_probes(gs_profile *profile, const gs_record *record) {
    fit_l1(profile, record);
    gs_samples samples = {0};
    gs_fitted fitted;
    const gs_probe_row *row;
    for (size_t cursor = 0; (row = gs_next_probe_row(record, "barrier", &cursor));)
        GS_PUSH(samples, (gs_sample){row->columns[0], row->columns[1]});
    if (gs_fit_slope(&samples, &fitted))
        gs_set_estimate(profile, "barrier_warp_cycles", fitted, "bare barriers");
    for (size_t i = 0; i < GS_COUNT_OF(levels); i++) {
        for (size_t cursor = 0; (row = gs_next_probe_row(record, levels[i].probe, &cursor));) {
            double value = levels[i].value(&profile->device, row->columns[0], row->columns[1]);
            if (isfinite(value) && value > 0)
                GS_PUSH(samples, (gs_sample){.y = value});
        }
        if (gs_fit_level(&samples, &fitted))
            gs_set_estimate(profile, levels[i].parameter, fitted, levels[i].method);
    }
}
