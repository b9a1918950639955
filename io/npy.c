#include "io/npy.h"

#include <ctype.h>
#include <string.h>

#include "io/input.h"
#include "workload/limits.h"

#define MAGIC "\x93NUMPY"

enum {
    VERSION_AT = 6,
    LENGTH_AT = 8,
};

// The header is a Python dict.
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool read_type(const char *header, gs_element_type *type, bool *big_endian, gs_error *error) {
    // A bool is a byte, and two bytes of no type are what ml_dtypes writes for bfloat16.
    static const char *const codes[GS_ELEMENT_TYPE_COUNT] = {"f2", "V2", "f4", "f8", "i1", "u1",
                                                             "i2", "u2", "i4", "u4", "i8", "u8"};
    const char *given = value_of(header, "descr"), *code = given + (*given && strchr("<>|=", *given));
    size_t length = strcspn(code, "'\"");
    *big_endian = *given == '>';
    for (*type = 0; length == 2 && *type < GS_ELEMENT_TYPE_COUNT; ++*type)
        if (!strncmp(strncmp(code, "b1", 2) ? code : "u1", codes[*type], 2))
            return true;
    return gs_fail(error,
                   "its elements are no plain integers or floating-point numbers; convert it with astype");
}

static bool read_count(const char *header, int64_t *count, gs_error *error) {
    const char *at = value_of(header, "shape");
    double elements = 1;
    int long_axes = 0;
    bool opened = *at == '(';
    for (at += opened; opened && isdigit((unsigned char)*(at += strspn(at, ", L")));) {
        char *end = NULL;
        double size = (double)strtoull(at, &end, 10);
        elements = GS_MIN(elements * size, (double)GS_MAX_BYTES);
        long_axes += size > 1;
        at = end;
    }
    *count = (int64_t)elements;
    if (!opened || *at != ')')
        return gs_fail(error, "its header has no shape; save it again with numpy.save");
    if (long_axes > 1 && *value_of(header, "fortran_order") == 'T')
        return gs_fail(error, "it is in Fortran order; save its ravel(), in the order that the kernel reads");
    return *count || gs_fail(error, "it has no elements");
}

static void swap_bytes(char *data, int64_t count, int bytes) {
    for (char *element = data; element < data + count * bytes; element += bytes)
        for (int i = 0; i < bytes / 2; i++) {
            char first = element[i];
            element[i] = element[bytes - 1 - i];
            element[bytes - 1 - i] = first;
        }
}

static bool parse(char *bytes, size_t size, gs_arena *arena, gs_buffer *array, gs_error *error) {
    if (size < LENGTH_AT + sizeof(uint32_t) || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
        return gs_fail(error, "this is no .npy file; save one array with numpy.save");
    uint32_t length = 0;
    size_t length_bytes = bytes[VERSION_AT] == 1 ? sizeof(uint16_t) : sizeof length;
    memcpy(&length, bytes + LENGTH_AT, length_bytes);
    size_t start = LENGTH_AT + length_bytes + length;
    if (start > size)
        return gs_fail(error, "it is cut short; copy it or save it again");
    const char *header = gs_arena_text(arena, bytes + start - length, length);
    bool big_endian = false;
    if (!read_type(header, &array->type, &big_endian, error) || !read_count(header, &array->count, error))
        return false;
    if ((size_t)gs_buffer_bytes(array) != size - start)
        return gs_fail(error, "its header announces %lld bytes, and %zu follow; copy it or save it again",
                       (long long)gs_buffer_bytes(array), size - start);
    if (big_endian)
        swap_bytes(bytes + start, array->count, gs_element_bytes(array->type));
    array->data = bytes + start;
    return true;
}

bool gs_read_npy(const char *path, gs_arena *arena, gs_buffer *array, gs_error *error) {
    size_t size = 0;
    char *bytes = gs_read_whole(path, GS_MAX_ARRAY_BYTES, arena, &size, error);
    return bytes && (parse(bytes, size, arena, array, error) ||
                     gs_fail_at(error, (gs_place){.file = path}, "%s", error->message));
}
