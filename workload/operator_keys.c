#include "workload/operator_keys.h"

#include <math.h>

#include "workload/read.h"

#define LARGEST_SIZE INT64_C(1000000000000)
#define MOST_ELEMENTS 1e13

enum {
    MOST_SIZES = 8,
    MOST_KEYS = 11, // those of attention
    NEEDED = 0,     // in place of a default
    AS_PREVIOUS = -1,
};

typedef struct size_key {
    const char *key;
    double otherwise;
} size_key;

static const size_key size_keys[GS_OP_KIND_COUNT][MOST_SIZES] = {
    [GS_OP_MATMUL] = {{"batch", 1}, {"m", NEEDED}, {"n", NEEDED}, {"k", NEEDED}},
    [GS_OP_CONVOLUTION] = {{"batch", 1},
                           {"height", NEEDED},
                           {"width", AS_PREVIOUS},
                           {"in_channels", NEEDED},
                           {"out_channels", NEEDED},
                           {"filter", NEEDED},
                           {"stride", 1},
                           {"groups", 1}},
    [GS_OP_ATTENTION] = {{"batch", 1},
                         {"heads", NEEDED},
                         {"kv_heads", AS_PREVIOUS},
                         {"queries", NEEDED},
                         {"keys", AS_PREVIOUS},
                         {"head_size", NEEDED}},
    [GS_OP_ELEMENTWISE] = {{"elements", NEEDED}, {"inputs", 1}},
    [GS_OP_SOFTMAX] = {{"rows", NEEDED}, {"columns", NEEDED}},
    [GS_OP_NORMALISATION] = {{"rows", NEEDED}, {"columns", NEEDED}},
};

static bool check_keys(const gs_node *map, gs_operator_kind kind, gs_error *error) {
    const char *keys[MOST_KEYS] = {"kind", "type"};
    int count = 2;
    for (int i = 0; i < MOST_SIZES && size_keys[kind][i].key; i++)
        keys[count++] = size_keys[kind][i].key;
    if (kind == GS_OP_ATTENTION) {
        keys[count++] = "causal";
        keys[count++] = "backward";
        keys[count++] = "serving";
    }
    return gs_check_keys(map, keys, count, error);
}

static bool read_sizes(const gs_node *map, const size_key *keys, double *sizes, gs_error *error) {
    for (int i = 0; i < MOST_SIZES && keys[i].key; i++) {
        const gs_node *node = gs_node_get(map, keys[i].key);
        int64_t size = (int64_t)(i && keys[i].otherwise == AS_PREVIOUS ? sizes[i - 1] : keys[i].otherwise);
        if ((size == NEEDED && !gs_require(map, keys[i].key, "128", &node, error)) ||
            !gs_read_int64(node, 1, LARGEST_SIZE, &size, error))
            return false;
        sizes[i] = (double)size;
    }
    return true;
}

static bool check_divides(const gs_node *map, const char *key, double part, double whole, const char *of,
                          gs_error *error) {
    return fmod(whole, part) == 0 ||
           gs_fail_at(error, gs_node_get(map, key)->place,
                      "'%s' is %.0f, which does not divide the %.0f %s; change one", key, part, whole, of);
}

// The padding keeps the size of the image.
static bool make_convolution(const gs_node *map, gs_flop_type type, const double *sizes, gs_operator *op,
                             gs_error *error) {
    double batch = sizes[0], height = sizes[1], width = sizes[2], stride = sizes[6];
    gs_convolution_shape shape = {.pixels_in = batch * height * width,
                                  .pixels_out = batch * ceil(height / stride) * ceil(width / stride),
                                  .channels_in = sizes[3],
                                  .channels_out = sizes[4],
                                  .taps = sizes[5] * sizes[5],
                                  .groups = sizes[7]};
    *op = gs_convolution(type, &shape);
    return check_divides(map, "groups", shape.groups, shape.channels_in, "in_channels", error) &&
           check_divides(map, "groups", shape.groups, shape.channels_out, "out_channels", error);
}

static bool make_operator(const gs_node *map, gs_operator_kind kind, gs_flop_type type, const double *sizes,
                          gs_operator *op, gs_error *error) {
    if (kind == GS_OP_CONVOLUTION)
        return make_convolution(map, type, sizes, op, error);
    if (kind == GS_OP_ATTENTION) {
        *op = gs_attention(type, sizes[0] * sizes[1], sizes[1] / sizes[2], sizes[3], sizes[4], sizes[5]);
        bool serving = false;
        bool ok = check_divides(map, "kv_heads", sizes[2], sizes[1], "heads", error) &&
                  gs_read_bool(gs_node_get(map, "causal"), &op->causal, error) &&
                  gs_read_bool(gs_node_get(map, "backward"), &op->backward, error) &&
                  gs_read_bool(gs_node_get(map, "serving"), &serving, error);
        op->serving = serving;
        return ok;
    }
    *op = kind == GS_OP_MATMUL        ? gs_matmul(type, sizes[0], sizes[1], sizes[2], sizes[3])
          : kind == GS_OP_ELEMENTWISE ? gs_pass_over(kind, type, 1, sizes[0], sizes[1])
                                      : gs_pass_over(kind, type, sizes[0], sizes[1], 1);
    return true;
}

static bool read_kind(const gs_node *node, int *kind, gs_error *error) {
    *kind = gs_node_is(node, "gemm") ? GS_OP_MATMUL : GS_OP_NORMALISATION;
    return gs_node_is(node, "gemm") || gs_node_is(node, "normalization") ||
           gs_read_choice(node, gs_operator_kind_names, GS_OP_KIND_COUNT, kind, error);
}

bool gs_read_operator(const gs_node *map, gs_operator *op, gs_error *error) {
    const gs_node *kind_node = NULL, *type_node = NULL;
    int kind = 0, type = 0;
    double sizes[MOST_SIZES] = {0};
    if (map->kind != GS_NODE_MAP)
        return gs_fail_at(
            error, map->place,
            "'operator' takes a map, as in {kind: matmul, m: 512, n: 4096, k: 4096, type: bf16}");
    if (!gs_require(map, "kind", "matmul", &kind_node, error) || !read_kind(kind_node, &kind, error) ||
        !check_keys(map, kind, error) || !read_sizes(map, size_keys[kind], sizes, error) ||
        !gs_require(map, "type", "bf16", &type_node, error) ||
        !gs_read_choice(type_node, gs_flop_type_names, GS_FLOP_TYPE_COUNT, &type, error) ||
        !make_operator(map, kind, type, sizes, op, error))
        return false;
    double elements = op->inputs + op->weights + op->outputs;
    return elements <= MOST_ELEMENTS ||
           gs_fail_at(error, map->place,
                      "the operator's tensors hold %.3g elements, past the limit of %.0e; make it smaller",
                      elements, MOST_ELEMENTS);
}
