// The lines of memory that the sampled blocks have touched, and when.
#pragma once

#include "code/count/requests.h"

typedef struct gs_sector_state {
    uint32_t tick;       // of its last touch, counted over all blocks; 0 if there was none
    float elapsed;       // the same within its block, with the touches that extrapolation stands for
    uint16_t blocks;     // that have touched it
    bool loaded, stored; // by the last of those
} gs_sector_state;

typedef struct gs_line_state {
    uint64_t key; // the line plus 1; 0 in a free entry
    gs_sector_state sectors[GS_LINE_SECTORS];
    int blocks; // that have touched it
} gs_line_state;

// Starts zeroed; release with gs_free(entries).
typedef struct gs_line_table {
    gs_line_state *entries;
    uint32_t count, capacity;
    gs_line_state overflow;
} gs_line_table;

// The pointer holds until the next call. Once the table is full, each new line looks untouched.
gs_line_state *gs_line_state_of(gs_line_table *table, uint64_t line);
