// A kernel's `work`: what one thread does for one item, and how its blocks differ.
#include <stddef.h>

#include "workload/compiler.h"

#define MOST_FOR_AN_ITEM 1e12
#define MOST_WEIGHT 1e9
#define MOST_SIGMA 2

// Counts replace what the model would estimate, so a kernel has keys of only one of those two groups.
typedef enum key_group {
    ALWAYS,
    ESTIMATED,
    COUNTED
} key_group;

typedef struct field {
    const char *key;
    size_t offset;
    key_group group;
    gs_unit unit;
    double min, max;
} field;

#define FIELD(member, group, unit, min, max)                                                                 \
    { #member, offsetof(gs_work, member), group, GS_UNIT_##unit, min, max }
#define AMOUNT(member, group, unit) FIELD(member, group, unit, 0, MOST_FOR_AN_ITEM)

static const field fields[] = {
    AMOUNT(other, ALWAYS, NUMBER),
    FIELD(ilp, ESTIMATED, NUMBER, 1, 1e6),
    AMOUNT(load_bytes, ALWAYS, BYTES),
    AMOUNT(store_bytes, ALWAYS, BYTES),
    AMOUNT(round_trips, ALWAYS, NUMBER),
    AMOUNT(barriers, ALWAYS, NUMBER),
    FIELD(efficiency, ALWAYS, NUMBER, GS_LEAST_EFFICIENCY, 1),
    FIELD(sectors_per_request, ESTIMATED, NUMBER, 1, GS_WARP_SIZE),
    FIELD(l1_hit_rate, ESTIMATED, NUMBER, 0, 1),
    AMOUNT(l1_working_set, ESTIMATED, BYTES),
    FIELD(bank_conflicts, ESTIMATED, NUMBER, 1, GS_WARP_SIZE),
    FIELD(active_lanes, ESTIMATED, NUMBER, 1, GS_WARP_SIZE),
    AMOUNT(atomics, ESTIMATED, NUMBER),
    FIELD(atomic_addresses, ESTIMATED, NUMBER, 1, 1e18),
    AMOUNT(spill_bytes, ALWAYS, BYTES),
    FIELD(chain_cycles, COUNTED, NUMBER, 1e-3, MOST_FOR_AN_ITEM),
    AMOUNT(l1_cycles, COUNTED, NUMBER),
    AMOUNT(l2_load_requests, COUNTED, NUMBER),
    AMOUNT(l2_store_requests, COUNTED, NUMBER),
    AMOUNT(partial_stores, COUNTED, NUMBER),
    AMOUNT(dram_round_trips, COUNTED, NUMBER),
    AMOUNT(scattered_bytes, COUNTED, BYTES),
    AMOUNT(dram_load_bytes, COUNTED, BYTES),
    AMOUNT(dram_store_bytes, COUNTED, BYTES),
    AMOUNT(atomic_cycles, COUNTED, NUMBER),
};

// The keys are the pipes, the fields, and `block_work`.
enum {
    FIELD_COUNT = GS_COUNT_OF(fields),
    BLOCK_WORK = GS_PIPE_COUNT + FIELD_COUNT,
    KEY_COUNT
};

static bool read_fields(const gs_node *const *found, gs_work *work, gs_error *error) {
    for (int i = 0; i < FIELD_COUNT; i++)
        if (found[i] && !gs_read_quantity(found[i], fields[i].unit, fields[i].min, fields[i].max,
                                          (double *)((char *)work + fields[i].offset), error))
            return false;
    bool counted = work->chain_cycles > 0;
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (found[i] && fields[i].group == COUNTED && !counted)
            return gs_fail_at(error, found[i]->place,
                              "'%s' is a count of the hardware's events, which holds only beside "
                              "'chain_cycles'; add that, or remove it",
                              fields[i].key);
        if (found[i] && fields[i].group == ESTIMATED && counted)
            return gs_fail_at(error, found[i]->place,
                              "'%s' and 'chain_cycles' exclude each other, since counted work already holds "
                              "its effect; keep one",
                              fields[i].key);
    }
    return true;
}

// These would have no effect.
static bool check_companion(const gs_node *work, const char *key, const char *needed, const char *example,
                            gs_error *error) {
    const gs_node *node = gs_node_get(work, key);
    return !node || gs_node_get(work, needed) ||
           gs_fail_at(error, node->place, "'%s' needs '%s'; add it, as in '%s: %s'", key, needed, needed,
                      example);
}

static bool read_factors(gs_compiler *compiler, const gs_node *list, gs_block_weights *weights) {
    weights->count = list->count;
    const void **kept = gs_kept_for_equal_lists(compiler, list); // a long list may serve many launches
    weights->entries = *kept;
    if (*kept)
        return true;
    double *factors = gs_arena_allocate(&compiler->model->arena, list->count, sizeof *factors), most = 0;
    weights->entries = factors;
    GS_EACH_CHILD (item, list) {
        if (!gs_read_quantity(item, GS_UNIT_NUMBER, 0, MOST_WEIGHT, factors, compiler->error))
            return false;
        most = GS_MAX(most, *factors);
        factors++;
    }
    *kept = weights->entries;
    return most > 0 || gs_fail_at(compiler->error, list->place,
                                  "every factor of 'block_work' is 0, so no block has work; raise one");
}

static bool read_sigma(gs_compiler *compiler, const gs_node *node, gs_block_weights *weights) {
    double *sigma = gs_arena_allocate(&compiler->model->arena, 1, sizeof *sigma);
    *weights = (gs_block_weights){GS_WEIGHTS_LOGNORMAL, 1, sigma};
    return gs_read_quantity(node, GS_UNIT_NUMBER, 0, MOST_SIGMA, sigma, compiler->error);
}

static bool read_block_work(gs_compiler *compiler, const gs_node *node, gs_block_weights *weights) {
    static const char *const forms[] = {"ramp", "uniform", "lognormal"};
    const gs_node *found[GS_COUNT_OF(forms)] = {0};
    gs_error *error = compiler->error;
    if (node->kind == GS_NODE_LIST && node->count) {
        weights->kind = GS_WEIGHTS_LIST;
        return read_factors(compiler, node, weights);
    }
    if (node->kind == GS_NODE_MAP && !gs_read_keys(node, forms, GS_COUNT_OF(forms), found, error))
        return false;
    if (node->kind != GS_NODE_MAP || node->count != 1)
        return gs_fail_at(error, node->place,
                          "'block_work' takes a list of factors, or one of {ramp: [0, 2]}, "
                          "{uniform: [0.5, 1.5]} and {lognormal: 0.5}");
    const gs_node *ramp = found[0], *uniform = found[1], *form = node->first;
    if (!ramp && !uniform)
        return read_sigma(compiler, form, weights);
    if (form->kind != GS_NODE_LIST || form->count < 2 || (uniform && form->count > 2))
        return gs_fail_at(error, form->place, "'%s' takes a list of two %sfactors, as in [0.5, 1.5]",
                          form->key, ramp ? "or more " : "");
    weights->kind = ramp ? GS_WEIGHTS_RAMP : GS_WEIGHTS_UNIFORM;
    return read_factors(compiler, form, weights) &&
           (ramp || weights->entries[0] <= weights->entries[1] ||
            gs_fail_at(error, form->place, "'uniform' takes the smaller factor first; swap them"));
}

bool gs_compile_work(gs_compiler *compiler, const gs_node *node, gs_kernel *kernel) {
    gs_work *work = &kernel->work;
    gs_error *error = compiler->error;
    const char *keys[KEY_COUNT] = {[BLOCK_WORK] = "block_work"};
    const gs_node *found[KEY_COUNT] = {0};
    for (int i = 0; i < BLOCK_WORK; i++)
        keys[i] = i < GS_PIPE_COUNT ? gs_pipe_names[i] : fields[i - GS_PIPE_COUNT].key;
    if (!gs_read_keys(node, keys, KEY_COUNT, found, error))
        return false;
    for (gs_pipe pipe = 0; pipe < GS_PIPE_COUNT; pipe++)
        if (!gs_read_quantity(found[pipe], GS_UNIT_NUMBER, 0, MOST_FOR_AN_ITEM, &work->instructions[pipe],
                              error))
            return false;
    if (!read_fields(found + GS_PIPE_COUNT, work, error) ||
        !check_companion(node, "atomic_addresses", "atomics", "1", error) ||
        !check_companion(node, "l1_working_set", "l1_hit_rate", "0.5", error))
        return false;
    if (!gs_node_get(node, "round_trips"))
        work->round_trips = work->load_bytes > 0;
    return !found[BLOCK_WORK] || read_block_work(compiler, found[BLOCK_WORK], &kernel->block_weights);
}

static void describe_block_work(gs_document *document, gs_node *map, const gs_block_weights *weights) {
    gs_node *parent = weights->kind == GS_WEIGHTS_LIST ? map : gs_add_map(document, map, "block_work");
    if (weights->kind == GS_WEIGHTS_LOGNORMAL) {
        gs_add_quantity(document, parent, "lognormal", *weights->entries, GS_UNIT_NUMBER);
        return;
    }
    const char *form = weights->kind == GS_WEIGHTS_RAMP ? "ramp" : "uniform";
    gs_node *list = gs_add_list(document, parent, parent == map ? "block_work" : form);
    for (int i = 0; i < weights->count; i++)
        gs_add_quantity(document, list, NULL, weights->entries[i], GS_UNIT_NUMBER);
}

void gs_describe_work(gs_document *document, gs_node *map, const gs_kernel *kernel) {
    const gs_work *work = &kernel->work;
    gs_work implied = gs_default_kernel().work;
    implied.round_trips = work->load_bytes > 0;
    for (gs_pipe pipe = 0; pipe < GS_PIPE_COUNT; pipe++)
        if (work->instructions[pipe] > 0)
            gs_add_quantity(document, map, gs_pipe_names[pipe], work->instructions[pipe], GS_UNIT_NUMBER);
    for (const field *key = fields; key < fields + FIELD_COUNT; key++) {
        double value = *(const double *)((const char *)work + key->offset);
        if (key->group != (work->chain_cycles > 0 ? ESTIMATED : COUNTED) &&
            value != *(const double *)((const char *)&implied + key->offset))
            gs_add_quantity(document, map, key->key, value, key->unit);
    }
    if (kernel->block_weights.kind != GS_WEIGHTS_EVEN)
        describe_block_work(document, map, &kernel->block_weights);
}
