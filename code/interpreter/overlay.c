#include "code/interpreter/overlay.h"

#include <string.h>

#include "base/random.h"

#define SECTOR_BYTES 32
#define FIRST_CAPACITY 64

struct gs_overlay_sector {
    uint64_t number;
    uint32_t written; // a bit for each byte
    uint8_t bytes[SECTOR_BYTES];
};

static uint32_t *probe(const gs_overlay *overlay, uint64_t number) {
    for (size_t at = gs_mix(number);; at++) {
        uint32_t *entry = &overlay->index[at & (overlay->capacity - 1)];
        if (!*entry || overlay->sectors.items[*entry - 1].number == number)
            return entry;
    }
}

static void grow(gs_overlay *overlay) {
    size_t capacity = GS_MAX(2 * overlay->capacity, FIRST_CAPACITY);
    uint32_t *index = GS_NEW(uint32_t, capacity);
    gs_free(overlay->index);
    overlay->index = index;
    overlay->capacity = capacity;
    for (size_t i = 0; i < overlay->sectors.count; i++)
        *probe(overlay, overlay->sectors.items[i].number) = (uint32_t)i + 1;
}

bool gs_write_overlay(gs_overlay *overlay, uint64_t address, int bytes, uint64_t bits) {
    if (2 * overlay->sectors.count >= overlay->capacity)
        grow(overlay);
    uint32_t *entry = probe(overlay, address / SECTOR_BYTES);
    if (!*entry) {
        if (overlay->sectors.count == GS_OVERLAY_MOST_BYTES / SECTOR_BYTES)
            return false;
        GS_PUSH(overlay->sectors, (struct gs_overlay_sector){.number = address / SECTOR_BYTES});
        *entry = (uint32_t)overlay->sectors.count;
    }
    struct gs_overlay_sector *sector = &overlay->sectors.items[*entry - 1];
    memcpy(sector->bytes + address % SECTOR_BYTES, &bits, bytes);
    sector->written |= ((UINT32_C(1) << bytes) - 1) << address % SECTOR_BYTES;
    return true;
}

bool gs_read_overlay(const gs_overlay *overlay, uint64_t address, int bytes, uint64_t *bits) {
    uint32_t entry = overlay->capacity ? *probe(overlay, address / SECTOR_BYTES) : 0;
    if (!entry)
        return false;
    const struct gs_overlay_sector *sector = &overlay->sectors.items[entry - 1];
    bool all = true;
    for (size_t i = 0, at = address % SECTOR_BYTES; i < (size_t)bytes; i++, at++) {
        if (sector->written >> at & 1)
            ((uint8_t *)bits)[i] = sector->bytes[at];
        else
            all = false;
    }
    return all;
}

void gs_release_overlay(gs_overlay *overlay) {
    gs_free(overlay->sectors.items);
    gs_free(overlay->index);
    *overlay = (gs_overlay){0};
}
