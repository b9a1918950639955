#include "study/infer/arguments.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

#define MOST_ELEMENTS 1e15

// The first that occurs in a type's name holds.
static const struct {
    const char *part;
    double bytes;
    gs_flop_type type;
    bool is_float;
} element_types[] = {
    {"complex<double", 16, GS_FLOP_FP64, false},
    {"complex<float", 8, GS_FLOP_FP32, false},
    {"OpaqueType<8", 8, GS_FLOP_FP64, false},
    {"OpaqueType<4", 4, GS_FLOP_FP32, true},
    {"OpaqueType<2", 2, GS_FLOP_BF16, true},
    {"OpaqueType<1", 1, GS_FLOP_FP8, false},
    {"Float4", 1, GS_FLOP_FP4, false},
    {"Float8", 1, GS_FLOP_FP8, false},
    {"BFloat16", 2, GS_FLOP_BF16, true},
    {"bfloat16", 2, GS_FLOP_BF16, true},
    {"Half", 2, GS_FLOP_BF16, true},
    {"half", 2, GS_FLOP_BF16, true},
    {"double", 8, GS_FLOP_FP64, true},
    {"float", 4, GS_FLOP_FP32, true},
    {"long", 8, GS_FLOP_FP32, false},
    {"short", 2, GS_FLOP_FP32, false},
    {"int", 4, GS_FLOP_FP32, false},
    {"bool", 1, GS_FLOP_FP8, false},
    {"char", 1, GS_FLOP_INT8, false},
};

static bool find_type(const char *name, size_t length, gs_argument *argument) {
    for (size_t i = 0; i < GS_COUNT_OF(element_types); i++)
        if (memmem(name, length, element_types[i].part, strlen(element_types[i].part))) {
            argument->element_bytes = element_types[i].bytes;
            argument->type = element_types[i].type;
            argument->is_float = element_types[i].is_float;
            return true;
        }
    return false;
}

// The data's type comes first among the template's arguments; those of scalars follow.
double gs_float_bytes_in(const char *symbol) {
    const char *first = NULL;
    double bytes = 0;
    for (size_t i = 0; i < GS_COUNT_OF(element_types); i++) {
        const char *found = element_types[i].is_float ? strstr(symbol, element_types[i].part) : NULL;
        if (found && (!first || found < first)) {
            first = found;
            bytes = element_types[i].bytes;
        }
    }
    return bytes;
}

// The sizes are those of the last tensor of a list.
static void read_numbers(const char *text, const char *end, gs_argument *argument) {
    double product = 1;
    for (const char *at = text; at < end;) {
        if (isdigit((unsigned char)*at)) {
            char *after;
            double size = fmin((double)strtoull(at, &after, 10), MOST_ELEMENTS);
            product = fmin(product * size, MOST_ELEMENTS);
            if (argument->rank < GS_MAX_RANK)
                argument->sizes[argument->rank++] = size;
            at = after;
            continue;
        }
        if (*at == '[') {
            product = 1;
            argument->rank = 0;
        } else if (*at == ']' && at > text && at[-1] != ']') {
            argument->elements += product;
        }
        argument->is_fraction |= *at++ == '.';
    }
}

static gs_argument read_argument(const char *text, const char *end, const char *symbol) {
    gs_argument argument = {.element_bytes = 4, .type = GS_FLOP_FP32};
    const char *bracket = memchr(text, '[', (size_t)(end - text));
    argument.is_tensor = bracket && bracket > text && strncmp(text, "Scalar", strlen("Scalar")) != 0;
    // Older profilers give no sizes for a list.
    argument.is_tensor &= strncmp(text, "TensorList[]", strlen("TensorList[]")) != 0;
    if (argument.is_tensor && !find_type(text, (size_t)(bracket - text), &argument))
        find_type(symbol, strlen(symbol), &argument);
    if (!strncmp(text, "True", strlen("True")))
        argument.sizes[argument.rank++] = 1;
    else
        read_numbers(bracket ? bracket : text, end, &argument);
    return argument;
}

int gs_read_arguments(const char *text, const char *symbol, gs_argument arguments[GS_MAX_ARGUMENTS]) {
    int count = 0;
    while (count < GS_MAX_ARGUMENTS) {
        text += strspn(text, " ");
        const char *end = text + strcspn(text, ";");
        arguments[count++] = read_argument(text, end, symbol);
        if (!*end)
            break;
        text = end + 1;
    }
    return count;
}
