#include "fuzz/fuzz.h"
#include "io/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gs_arena arena = {0};
    gs_buffer array = {.fill = GS_FILL_DATA};
    gs_error error = {""};
    if (gs_read_npy(fuzz_file(data, size), &arena, &array, &error)) {
        fuzz_require(array.count > 0, "an array has elements");
        gs_initial_element(&array, array.count - 1);
    } else {
        fuzz_require(*error.message, "a refusal has a message");
    }
    gs_arena_release(&arena);
    return 0;
}
