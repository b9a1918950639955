// Each kernel here runs as one block, and fills rows of 64-bit results, one for each thread.
#pragma once

enum {
    ROW_THREADS = 256,
    MOST_ROWS = 256,
    CLOSE_STRIDE = 7, // of a kernel named close_*, only every seventh result is kept, as a double
    DYNAMIC_SHARED_BYTES = 8192,
};

// Of a row that must match bit for bit.
static inline unsigned digest_of_row(const unsigned long long *row) {
    unsigned long long digest = 0;
    for (int i = 0; i < ROW_THREADS; i++)
        digest = ((digest ^ digest >> 29) + row[i]) * 0xbf58476d1ce4e5b9ULL;
    return (unsigned)(digest >> 32);
}
