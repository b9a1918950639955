// The counts of a launch's mean block, and its work.
#pragma once

#include "code/count/caches.h"
#include "code/derive.h"

// Of all the warps of one block.
typedef struct gs_totals {
    gs_instruction_mix mix;
    double shared_wavefronts, l1_cycles;
    double loaded_sectors, stored_sectors, load_requests, store_requests, partial_stores; // through L2
    double dram_loads, dram_stores, scattered;                                            // bytes
    double atomic_cycles; // on what the whole launch contends for
    double spill_bytes;
    double barriers;
    double cycles, l2_trips, dram_trips; // of the slowest warp
} gs_totals;

// All that is known of a launch once its sample has been counted and timed.
typedef struct gs_count {
    const gs_event_counter *counter;
    const gs_misses *misses;
    const gs_residence *residence;
    const gs_code_resources *resources;
    int threads;
} gs_count;

// totals.c
gs_totals gs_totals_of(const gs_count *count);
// Adds `times` of the part of one site, by its index, in them.
void gs_add_site(const gs_count *count, int index, double times, gs_totals *totals);
// The cycles of one block for which the site's atomics hold a line that the whole launch contends for.
double gs_contention_of(const gs_count *count, const gs_site *site);
// The part of a block's cycles that stands for the last wave's atomics.
double gs_last_atomics_cycles(const gs_count *count);
gs_work gs_work_of_totals(const gs_count *count, const gs_totals *totals);

// spills.c: the bytes that one block's spills move, and the basic block that moves most of them.
double gs_spilled_bytes(const gs_count *count, int *worst_block);

// omissions.c
void gs_find_omissions(const gs_count *count, int *instructions);

// flaws.c. It needs the omissions.
void gs_find_flaws(const gs_count *count, const gs_totals *totals, gs_arena *arena, gs_derived_work *derived);
