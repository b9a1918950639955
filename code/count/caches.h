// What L1 and L2 keep of a whole launch's accesses, estimated from those of a few blocks.
#pragma once

#include "code/count/counter.h"

// How the launch fills the GPU.
typedef struct gs_residence {
    double blocks, wave; // in all, and at once
    int sms;
    bool has_rows; // its grid has more than one dimension
    double l1_bytes;
    int64_t l2_size;
    bool cold;
} gs_residence;

// Sectors are those of one block.
typedef struct gs_site_misses {
    // The chance that a sector misses which its block has not touched yet, once L1 is warm; the share of
    // blocks that come before that.
    double new_in_l1, cold_blocks;
    double new_sectors, reused_sectors; // that go to L2
    double in_l2;                       // the chance that one of those misses
    bool passes_l1;                     // as stores and atomics do
    bool independent;                   // a request's sectors hit or miss each by its own chance
} gs_site_misses;

typedef struct gs_buffer_misses {
    double held[GS_REUSE_BUCKETS]; // the lines that a block touches within each reuse time
    double new_lines;              // of one block
    gs_overlap_count line_overlap;

    // Bytes, of the whole launch.
    double loaded, stored; // different ones
    double dram_loads, dram_stores;
    double scattered; // the share of those that is not near others in time
} gs_buffer_misses;

typedef struct gs_misses {
    double
        reuse_in_l1[GS_REUSE_BUCKETS]; // the chance of a miss, by the time since its block touched the sector
    gs_site_misses *sites;
    gs_buffer_misses *buffers;
    double footprint;
} gs_misses;

enum {
    GS_BISECTIONS = 40
};

// In this order. The result lives in the machine code's arena.
void gs_estimate_l1_misses(const gs_event_counter *counter, const gs_residence *residence, gs_misses *misses);
void gs_estimate_l2_misses(const gs_event_counter *counter, const gs_residence *residence, gs_misses *misses);

static inline double gs_l2_sectors_of(const gs_site_misses *site) {
    return site->new_sectors + site->reused_sectors;
}
