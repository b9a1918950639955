// What one request of a warp touches, and how many passes it needs through the banks of L1 or shared memory.
#pragma once

#include "models/real_code.h"

enum {
    GS_LINE_BYTES = 128,
    GS_LINE_SECTORS = GS_LINE_BYTES / GS_SECTOR_BYTES,
};

typedef struct gs_line_use {
    uint64_t line;                        // its address over GS_LINE_BYTES
    uint32_t bytes_used[GS_LINE_SECTORS]; // a bit for each byte of each sector
    uint32_t words_used;
    int most_lanes[GS_LINE_SECTORS]; // on one address; counted only for atomics
} gs_line_use;

typedef enum gs_request_kind {
    GS_REQUEST_PLAIN,
    GS_REQUEST_SHARED_LOAD,
    GS_REQUEST_MATRIX, // the eight rows of ldmatrix or stmatrix
    GS_REQUEST_ATOMIC
} gs_request_kind;

typedef struct gs_request_cost {
    gs_line_use lines[GS_WARP_SIZE];
    int line_count, sectors;
    int partial_lines; // with a sector that is used only in part
    int bytes;         // different ones
    int wavefronts, ideal_wavefronts;
    int most_lanes, most_lanes_in_bank; // counted only for atomics
} gs_request_cost;

// `addresses` are by lane, and aligned to `bytes`.
void gs_analyse_request(const uint64_t *addresses, uint32_t lanes, int bytes, gs_request_kind kind,
                        gs_request_cost *request);
