#include "library/failing_malloc.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// These are called before AddressSanitizer is ready.
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define REPLACEMENT EARLY __attribute__((visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__libc_calloc(size_t count, size_t size), *__libc_realloc(void *memory, size_t size),
    __libc_free(void *memory);
__attribute__((weak)) void *__interceptor_calloc(size_t count, size_t size);
__attribute__((weak)) void *__interceptor_realloc(void *memory, size_t size);
__attribute__((weak)) void __interceptor_free(void *memory);

// LeakSanitizer knows what the loader keeps by the caller of malloc, which this file hides from it.
REPLACEMENT const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:_dl_map_object_deps";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

static _Atomic int64_t made, live;
static int64_t first_to_fail = INT64_MAX, last_to_fail;
static allocation_census *counting;
static bool place_seen[1 << 20];

void take_allocation_census(allocation_census *census) {
    memset(place_seen, 0, sizeof place_seen);
    census->count = census->place_count = 0;
    counting = census;
}

void fail_allocations(int64_t first, bool and_all_later) {
    made = 0;
    first_to_fail = first;
    last_to_fail = and_all_later ? INT64_MAX : first;
}

void stop_allocations_failing(void) {
    counting = NULL;
    first_to_fail = INT64_MAX;
}

int64_t live_allocations(void) {
    return __interceptor_free ? 0 : live;
}

EARLY static bool fails(const void *caller) {
    static _Thread_local int spared; // AddressSanitizer cannot start a thread without its first few
    if (__interceptor_free && spared < 4) {
        spared++;
        return false;
    }
    if (counting) {
        uintptr_t place = (uintptr_t)caller * 8191 + (uintptr_t)__builtin_frame_address(0) / 16;
        bool *seen = &place_seen[place % sizeof place_seen];
        if (!*seen && counting->place_count < MOST_PLACES)
            counting->firsts[counting->place_count++] = counting->count;
        *seen = true;
        counting->count++;
    }
    int64_t number = made++;
    if (number < first_to_fail || number > last_to_fail)
        return false;
    errno = ENOMEM;
    return true;
}

EARLY static void *resize(void *memory, size_t size, const void *caller) {
    void *moved = fails(caller) ? NULL : REAL(realloc)(memory, size ? size : 1);
    live += moved && !memory;
    return moved;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
REPLACEMENT void *malloc(size_t size) {
    return resize(NULL, size, __builtin_return_address(0));
}

REPLACEMENT void *realloc(void *memory, size_t size) {
    return resize(memory, size, __builtin_return_address(0));
}

REPLACEMENT void *reallocarray(void *memory, size_t count, size_t size) {
    return resize(memory, count * size, __builtin_return_address(0));
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    void *memory = fails(__builtin_return_address(0)) ? NULL : REAL(calloc)(count, size);
    live += memory != NULL;
    return memory;
}

REPLACEMENT void free(void *memory) {
    live -= memory != NULL;
    REAL(free)(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
