#include "code/count/lines.h"

#include "base/memory.h"

enum {
    FIRST_CAPACITY = 1 << 12,
    MOST_CAPACITY = 1 << 20
};

static gs_line_state *entry_for(const gs_line_table *table, uint64_t key) {
    uint32_t at = (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    for (;; at++) {
        gs_line_state *entry = &table->entries[at & (table->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

static void grow(gs_line_table *table) {
    gs_line_table grown = {.count = table->count, .capacity = GS_MAX(4 * table->capacity, FIRST_CAPACITY)};
    grown.entries = GS_NEW(gs_line_state, grown.capacity);
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            *entry_for(&grown, table->entries[i].key) = table->entries[i];
    gs_free(table->entries);
    *table = grown;
}

gs_line_state *gs_line_state_of(gs_line_table *table, uint64_t line) {
    if (4 * table->count >= 3 * table->capacity && table->capacity < MOST_CAPACITY)
        grow(table);
    gs_line_state *entry = entry_for(table, line + 1);
    if (entry->key)
        return entry;
    if (4 * table->count >= 3 * table->capacity) {
        table->overflow = (gs_line_state){0};
        return &table->overflow;
    }
    table->count++;
    entry->key = line + 1;
    return entry;
}
