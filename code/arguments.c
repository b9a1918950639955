#include "code/arguments.h"

const char *const gs_element_type_names[] = {"f16", "bf16", "f32", "f64", "i8",  "u8",
                                             "i16", "u16",  "i32", "u32", "i64", "u64"};

int gs_element_bytes(gs_element_type type) {
    static const int bytes[GS_ELEMENT_TYPE_COUNT] = {2, 2, 4, 8, 1, 1, 2, 2, 4, 4, 8, 8};
    return bytes[type];
}
