// The numbers and buffers that a kernel's code is given.
#include <errno.h>
#include <math.h>
#include <string.h>

#include "code/interpreter.h"
#include "workload/compile_code.h"

#define LARGEST_EXACT 0x1p53

bool gs_find_element_type(const char *name, gs_element_type *type) {
    for (*type = 0; *type < GS_ELEMENT_TYPE_COUNT; ++*type)
        if (!strcasecmp(name, gs_element_type_names[*type]))
            return true;
    return false;
}

static bool is_signed(gs_element_type type) {
    return *gs_element_type_names[type] == 'i';
}

static uint64_t largest_of(gs_element_type type) {
    return UINT64_MAX >> (64 - 8 * gs_element_bytes(type) + is_signed(type));
}

static bool parse_floating(const char *text, gs_element_type type, double *value, gs_error *error) {
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    if (!strcasecmp(word, "inf") || !strcasecmp(word, "nan")) {
        *value = !strcasecmp(word, "nan") ? NAN : *text == '-' ? -INFINITY : INFINITY;
        return true;
    }
    if (!gs_parse_quantity(text, GS_UNIT_NUMBER, value, error))
        return false;
    return isfinite(gs_floating_value(type, gs_element_bits(type, *value))) ||
           gs_fail(error, "%.80s is too large for %s", text, gs_element_type_names[type]);
}

// Digits alone are read exactly, which a double could not do for 64 bits.
static bool parse_whole(const char *text, bool *negative, uint64_t *size, gs_error *error) {
    *negative = *text == '-';
    const char *digits = text + (*negative || *text == '+');
    bool is_hexadecimal = !strncasecmp(digits, "0x", 2);
    digits += is_hexadecimal ? 2 : 0;
    double value = !strcasecmp(text, "true");
    if (*digits && !digits[strspn(digits, is_hexadecimal ? "0123456789abcdefABCDEF" : "0123456789")]) {
        errno = 0;
        *size = strtoull(digits, NULL, is_hexadecimal ? 16 : 10);
        return !errno || gs_fail(error, "%.80s does not fit 64 bits", text);
    }
    if (value == 0 && strcasecmp(text, "false") != 0 &&
        !gs_parse_quantity(text, GS_UNIT_NUMBER, &value, error))
        return false;
    if (value != floor(value))
        return gs_fail(error, "%.80s is no whole number", text);
    if (fabs(value) >= 0x1p64)
        return gs_fail(error, "%.80s does not fit 64 bits", text);
    *size = (uint64_t)fabs(value);
    return true;
}

// The length without a suffix of C, as in 2.0f and 4096u.
static size_t length_of_number(const char *text) {
    const char *letters = strpbrk(text, ".eE") && !strpbrk(text, "xX") ? "fF" : "uUlL";
    size_t length = strlen(text);
    while (length && strchr(letters, text[length - 1]))
        length--;
    return length && strchr(*letters == 'f' ? "0123456789." : "0123456789abcdefABCDEF", text[length - 1]) &&
                   strpbrk(text, "0123456789")
               ? length
               : strlen(text);
}

static bool parse_element(const char *text, gs_element_type type, bool either_sign, uint64_t *bits,
                          gs_error *error) {
    if (gs_is_floating(type)) {
        double value = 0;
        bool parsed = parse_floating(text, type, &value, error);
        *bits = gs_element_bits(type, value);
        return parsed;
    }
    bool negative = false;
    uint64_t size = 0, all = UINT64_MAX >> (64 - 8 * gs_element_bytes(type));
    uint64_t lowest = is_signed(type) || either_sign ? all / 2 + 1 : 0;
    if (!parse_whole(text, &negative, &size, error))
        return false;
    if (size > (negative ? lowest : largest_of(type)))
        return gs_fail(error, "%.80s is out of its range, %s%llu to %llu", text, lowest ? "-" : "",
                       (unsigned long long)lowest, (unsigned long long)largest_of(type));
    *bits = (negative ? -size : size) & all;
    return true;
}

bool gs_parse_element(const char *text, gs_element_type type, bool either_sign, uint64_t *bits,
                      gs_error *error) {
    gs_arena arena = {0};
    bool parsed =
        parse_element(gs_arena_text(&arena, text, length_of_number(text)), type, either_sign, bits, error);
    gs_arena_release(&arena);
    return parsed;
}

static bool read_constant(const gs_node *node, gs_buffer *buffer, gs_error *error) {
    const char *text = "";
    uint64_t bits = 0;
    if (!gs_read_text(node, &text, error))
        return false;
    if (!gs_parse_element(text, buffer->type, false, &bits, error))
        return gs_fail_at(error, node->place, "the fill of a buffer of %s: %s",
                          gs_element_type_names[buffer->type], error->message);
    bool negative = is_signed(buffer->type) && bits > largest_of(buffer->type);
    if (gs_is_floating(buffer->type))
        buffer->from = gs_floating_value(buffer->type, bits);
    else
        buffer->from = negative ? -(double)(-bits & (2 * largest_of(buffer->type) + 1)) : (double)bits;
    return (buffer->from < 0x1p64 && gs_element_bits(buffer->type, buffer->from) == bits) ||
           gs_is_floating(buffer->type) ||
           gs_fail_at(
               error, node->place,
               "a fill holds 53 significant bits, and %.80s has more; use a .npy file, or a narrower type",
               text);
}

static bool has_value_between(const gs_buffer *buffer) {
    double value = gs_floating_value(buffer->type, gs_initial_element(buffer, 0));
    return value >= buffer->from && value < buffer->to && isfinite(buffer->to - buffer->from) &&
           isfinite(gs_floating_value(buffer->type, gs_element_bits(buffer->type, buffer->from))) &&
           isfinite(gs_floating_value(buffer->type, gs_element_bits(buffer->type, buffer->to)));
}

static bool read_uniform(const gs_node *node, gs_buffer *buffer, gs_error *error) {
    buffer->fill = GS_FILL_UNIFORM;
    if (node->kind != GS_NODE_LIST || node->count != 2)
        return gs_fail_at(error, node->place, "'uniform' takes two numbers, as in [0, 256]");
    if (!gs_read_quantity(node->first, GS_UNIT_NUMBER, -INFINITY, INFINITY, &buffer->from, error) ||
        !gs_read_quantity(node->last, GS_UNIT_NUMBER, -INFINITY, INFINITY, &buffer->to, error))
        return false;
    const char *type = gs_element_type_names[buffer->type];
    if (buffer->from >= buffer->to)
        return gs_fail_at(error, node->place,
                          "a uniform fill goes from its first number up to but not including its second, so "
                          "that must be larger");
    if (gs_is_floating(buffer->type))
        return has_value_between(buffer) ||
               gs_fail_at(error, node->place, "%s cannot hold the range from %g to %g; use a wider type",
                          type, buffer->from, buffer->to);
    double end = ldexp(1, 8 * gs_element_bytes(buffer->type) - is_signed(buffer->type));
    double start = is_signed(buffer->type) ? -end : 0;
    return (buffer->from == floor(buffer->from) && buffer->to == floor(buffer->to) && buffer->from >= start &&
            buffer->to <= end) ||
           gs_fail_at(error, node->place, "a uniform fill of %s takes whole numbers from %.0f to %.0f", type,
                      start, end);
}

typedef struct array_request {
    const gs_toolchain *toolchain;
    const char *path;
} array_request;

static const void *make_array(const void *context, gs_cached *kept, gs_error *error) {
    const array_request *request = context;
    gs_buffer *array = gs_arena_allocate(&kept->arena, 1, sizeof *array);
    return request->toolchain->read_array(request->path, &kept->arena, array, error) ? array : NULL;
}

static bool read_array(gs_code_reader *reader, const gs_node *node, gs_buffer *buffer) {
    const char *name = "";
    array_request request = {gs_toolchain_for(reader, node->place), NULL};
    if (!request.toolchain || !gs_read_text(node, &name, reader->error))
        return false;
    request.path = gs_node_path(node, &reader->scratch);
    gs_cache_key key = {0};
    gs_add_text_to_key(&key, request.path);
    const gs_buffer *array = gs_make_once(reader->cache, &key, make_array, &request, reader->error);
    if (!array)
        return gs_fail_at(reader->error, node->place, "%s", reader->error->message);
    // NumPy has no bfloat16, so those are saved as their bits.
    if (array->type != buffer->type && (array->type != GS_ELEMENT_U16 || buffer->type != GS_ELEMENT_BF16))
        return gs_fail_at(
            reader->error, node->place,
            "%.200s holds %s, and the buffer is of %s; save it as the type that the kernel reads", name,
            gs_element_type_names[array->type], gs_element_type_names[buffer->type]);
    if (buffer->count && buffer->count != array->count)
        return gs_fail_at(reader->error, node->place,
                          "%.200s has %lld elements, and the buffer %lld; leave the count out", name,
                          (long long)array->count, (long long)buffer->count);
    buffer->fill = GS_FILL_DATA;
    buffer->count = array->count;
    buffer->data = array->data;
    return true;
}

static const void *make_bytes(const void *context, gs_cached *kept, gs_error *error) {
    (void)error;
    const char *digits = context;
    uint8_t *bytes = gs_arena_allocate(&kept->arena, strlen(digits) / 2, 1);
    for (size_t i = 0; digits[i]; i++)
        bytes[i / 2] =
            (uint8_t)(bytes[i / 2] << 4 | (digits[i] <= '9' ? digits[i] - '0' : (digits[i] & 7) + 9));
    return bytes;
}

// The bytes themselves, as a measurement keeps those of a .npy file.
static bool read_hex(gs_code_reader *reader, const gs_node *node, gs_buffer *buffer) {
    const char *digits = "";
    if (!gs_read_text(node, &digits, reader->error))
        return false;
    int64_t length = (int64_t)strlen(digits), each = INT64_C(2) * gs_element_bytes(buffer->type);
    buffer->count = buffer->count ? buffer->count : length / each;
    if (!length || length != buffer->count * each || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return gs_fail_at(reader->error, node->place,
                          "'hex' takes two hexadecimal digits for each byte of the buffer");
    gs_cache_key key = {0};
    gs_add_text_to_key(&key, digits);
    buffer->fill = GS_FILL_DATA;
    buffer->data = gs_make_once(reader->cache, &key, make_bytes, digits, reader->error);
    return true;
}

static bool read_fill(gs_code_reader *reader, const gs_node *node, gs_buffer *buffer) {
    enum {
        UNIFORM,
        STEP,
        ARRAY,
        HEX,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = {"uniform", "step", "file", "hex"};
    const gs_node *found[KEY_COUNT] = {0};
    buffer->fill_given = true;
    if (node->kind == GS_NODE_SCALAR)
        return read_constant(node, buffer, reader->error);
    if (node->kind != GS_NODE_MAP || node->count != 1)
        return gs_fail_at(reader->error, node->place,
                          "'fill' takes a number, {uniform: [a, b]}, {step: s} or {file: x.npy}");
    if (!gs_read_keys(node, keys, KEY_COUNT, found, reader->error))
        return false;
    if (found[UNIFORM])
        return read_uniform(found[UNIFORM], buffer, reader->error);
    if (found[ARRAY])
        return read_array(reader, found[ARRAY], buffer);
    if (found[HEX])
        return read_hex(reader, found[HEX], buffer);
    buffer->fill = GS_FILL_STEP;
    double largest =
        gs_is_floating(buffer->type) ? INFINITY : LARGEST_EXACT / (double)GS_MAX(buffer->count, 1);
    return gs_read_quantity(found[STEP], GS_UNIT_NUMBER, -largest, largest, &buffer->from, reader->error);
}

bool gs_read_buffer_keys(gs_code_reader *reader, const gs_node *map, gs_buffer *buffer) {
    enum {
        TYPE,
        COUNT,
        FILL,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = {"buffer", "count", "fill"};
    const gs_node *found[KEY_COUNT] = {0};
    int type = 0;
    if (!gs_read_keys(map, keys, KEY_COUNT, found, reader->error))
        return false;
    gs_node named = *found[TYPE];
    named.key = "element type";
    if (!gs_read_choice(&named, gs_element_type_names, GS_ELEMENT_TYPE_COUNT, &type, reader->error))
        return false;
    *buffer = (gs_buffer){.type = type, .place = gs_keep_place(reader->compiler, map->place)};
    // Half of a buffer's addresses stay free, so that an access past its end is in no other.
    int64_t most = (INT64_C(1) << (GS_BUFFER_ADDRESS_BITS - 1)) / gs_element_bytes(buffer->type);
    return gs_read_int64(found[COUNT], 1, most, &buffer->count, reader->error) &&
           (!found[FILL] || read_fill(reader, found[FILL], buffer)) &&
           (buffer->count || gs_require(map, "count", "4096", &found[COUNT], reader->error));
}
