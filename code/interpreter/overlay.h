// The bytes that were written over a far larger memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

#define GS_OVERLAY_MOST_BYTES (32 << 20)

// Starts zeroed.
typedef struct gs_overlay {
    GS_ARRAY(struct gs_overlay_sector) sectors;
    uint32_t *index; // a hash table of sectors, each plus one
    size_t capacity;
} gs_overlay;

// Neither may cross a multiple of 32 bytes. Writing fails if the overlay is full.
bool gs_write_overlay(gs_overlay *overlay, uint64_t address, int bytes, uint64_t bits);
// Replaces the bytes of `bits` that were written, and returns whether all were.
bool gs_read_overlay(const gs_overlay *overlay, uint64_t address, int bytes, uint64_t *bits);
// It is then as it started.
void gs_release_overlay(gs_overlay *overlay);
