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

// The chances that one sector of a site misses.
typedef struct gs_site_misses {
    double new_in_l1;  // where its block has not touched it yet
    double l2_sectors; // that the site asks L2 for, in one block
    double in_l2;      // of those
    bool independent;  // a request's sectors hit or miss each by its own chance
} gs_site_misses;

// Bytes, for the whole launch.
typedef struct gs_buffer_traffic {
    double loaded, stored; // different ones
    double dram_loads, dram_stores;
    double scattered; // the share of those that is not near others in time
} gs_buffer_traffic;

typedef struct gs_misses {
    double reuse_in_l1[GS_REUSE_BUCKETS]; // by the time since its block touched it
    gs_site_misses *sites;
    gs_buffer_traffic *buffers;
    double footprint;
} gs_misses;

// The result lives in the machine code's arena.
void gs_estimate_misses(const gs_event_counter *counter, const gs_residence *residence, gs_misses *misses);
