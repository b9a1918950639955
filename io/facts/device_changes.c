#include "io/facts/device_changes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/load.h"
#include "workload/profile.h"

// Clocks and rates this near the catalogue's are the same, read a little differently.
#define SAME_RATE 0.02

// The peaks are in the order of gs_flop_type.
static const char *const follow_clock[] = {"fp64_peak", "fp32_peak", "fp16_peak",    "tf32_peak",
                                           "bf16_peak", "fp8_peak",  "sm_bandwidth", NULL};
static const char *const follow_chip[] = {"l2_read_bandwidth", "l2_copy_bandwidth", NULL};
static const char *const follow_pins[] = {"dram_read_bandwidth", "dram_copy_bandwidth",
                                          "device_copy_bandwidth", "memset_bandwidth", NULL};

// What a record changes of the catalogue's GPU.
typedef struct changes {
    gs_document *document;
    gs_node *map;
    gs_device base; // with the changes so far
    gs_error *error;
    bool failed;
} changes;

static void add_parameter(changes *change, const char *name, double value, gs_basis basis,
                          const char *origin) {
    const gs_parameter *parameter = gs_find_parameter(name);
    if (!change->failed && !(value >= parameter->min && value <= parameter->max))
        change->failed =
            !gs_fail_at(change->error, change->map->place,
                        "the recorded GPU would have a %s of %s, which no GPU has; check the file", name,
                        gs_show_quantity(value, parameter->unit).text);
    if (change->failed)
        return;
    gs_set_parameter(&change->base, parameter, value);
    gs_node_remove(change->map, name);
    gs_node *map = gs_add_map(change->document, change->map, name);
    gs_add_text(change->document, map, "value", gs_spell_quantity(value, parameter->unit).text);
    gs_add_text(change->document, map, gs_basis_names[basis], origin);
}

// Returns the recorded value over the base's, or 1 if the record leaves the parameter as it is.
static double take(changes *change, const char *name, double recorded, double tolerance) {
    double known = gs_parameter_value(&change->base, gs_find_parameter(name));
    if (!(recorded > 0) || fabs(recorded - known) <= tolerance * known)
        return 1;
    add_parameter(change, name, recorded, GS_PUBLISHED, "reported by the GPU");
    return known > 0 ? recorded / known : 1;
}

static double four_digits(double value) {
    double unit = pow(10, floor(log10(fmax(value, 1))) - 3);
    return round(value / unit) * unit;
}

static void scale(changes *change, const char *const *names, double factor, const char *by) {
    const char *reason =
        gs_arena_format(&change->document->arena, "as on %s, scaled by %s", change->base.name, by);
    for (; *names && factor != 1; names++) {
        double known = gs_parameter_value(&change->base, gs_find_parameter(*names));
        if (known > 0)
            add_parameter(change, *names, four_digits(known * factor), GS_ASSUMED, reason);
    }
}

static void take_shared_memory(changes *change, const gs_device_record *record) {
    const gs_list *known = &change->base.carveouts;
    int per_block = record->shared_per_block;
    if (record->shared_per_sm > change->base.shared_reserved &&
        record->shared_per_sm != known->items[known->count - 1]) {
        gs_node_remove(change->map, "carveouts");
        gs_node *list = gs_add_list(change->document, change->map, "carveouts");
        for (int i = 0; i < GS_MIN(known->count, GS_MAX_LIST - 1) && known->items[i] < record->shared_per_sm;
             i++)
            gs_add_text(change->document, list, NULL, gs_spell_quantity(known->items[i], GS_UNIT_BYTES).text);
        gs_add_text(change->document, list, NULL,
                    gs_spell_quantity(record->shared_per_sm, GS_UNIT_BYTES).text);
        per_block = per_block ? per_block : record->shared_per_sm - change->base.shared_reserved;
    }
    take(change, "shared_per_block", per_block, 0);
}

static gs_profile *open_architecture(double compute_capability) {
    gs_short_text text = gs_spell_quantity(compute_capability, GS_UNIT_NUMBER);
    gs_node capability = {.kind = GS_NODE_SCALAR, .key = "compute_capability", .text = text.text};
    gs_node map = {.kind = GS_NODE_MAP, .count = 1, .first = &capability, .last = &capability};
    gs_error ignored; // `take` reports a capability that is out of range
    return gs_profile_from_node(&map, &gs_file_loader, &ignored);
}

static size_t size_of_parameter(const gs_parameter *parameter) {
    return parameter->storage == GS_STORE_LIST  ? sizeof(gs_list)
           : parameter->storage == GS_STORE_INT ? sizeof(int)
                                                : sizeof(double);
}

static void follow_pipes(changes *change, const gs_device *from, const gs_device *to) {
    static const gs_pipe pipe_of[GS_FLOP_TYPE_COUNT] = {GS_PIPE_FP64,   GS_PIPE_FP32,   GS_PIPE_FP16,
                                                        GS_PIPE_TENSOR, GS_PIPE_TENSOR, GS_PIPE_TENSOR};
    for (gs_flop_type type = 0; type <= GS_FLOP_FP8; type++) {
        double before = from->pipe_interval[pipe_of[type]], after = to->pipe_interval[pipe_of[type]];
        double factor = after > 0 ? before / after * to->subpartitions / from->subpartitions : 0;
        if (before > 0)
            scale(change, (const char *const[]){follow_clock[type], NULL}, factor, "the rate of the pipe");
    }
}

// The catalogue has no GPU of this architecture, but it knows the architecture's limits and pipes.
static void change_architecture(changes *change, double compute_capability) {
    gs_profile *from = open_architecture(change->base.compute_capability),
               *to = open_architecture(compute_capability);
    gs_document *parameters = from && to ? gs_profile_to_document(to) : NULL;
    for (const gs_parameter *parameter = gs_parameters;
         parameters && parameter < gs_parameters + gs_parameter_count; parameter++) {
        const char *value = (const char *)&to->device + parameter->offset;
        if (to->notes[parameter - gs_parameters].ratio_of ||
            !memcmp((const char *)&from->device + parameter->offset, value, size_of_parameter(parameter)))
            continue;
        memcpy((char *)&change->base + parameter->offset, value, size_of_parameter(parameter));
        gs_add_copy(change->document, change->map, parameter->name,
                    gs_node_get(parameters->root, parameter->name));
    }
    if (parameters)
        follow_pipes(change, &from->device, &to->device);
    gs_document_free(parameters);
    gs_profile_free(from);
    gs_profile_free(to);
}

bool gs_add_device_changes(gs_document *document, gs_node *map, const gs_device *base,
                           const gs_device_record *record, gs_error *error) {
    changes change = {document, map, *base, error, false};
    if (record->compute_capability > 0 && fabs(record->compute_capability - base->compute_capability) > 0.01)
        change_architecture(&change, record->compute_capability);
    take(&change, "compute_capability", record->compute_capability, 1e-6);
    double sms = take(&change, "sms", record->sms, 0);
    double clock = take(&change, "clock", 1e6 * round(record->clock / 1e6), SAME_RATE);
    double pins = take(&change, "dram_pin_bandwidth", 1e8 * round(record->memory_bandwidth / 1e8), SAME_RATE);
    take(&change, "l2_size", (double)record->l2_size, 0);
    take(&change, "warps_per_sm", floor((double)record->threads_per_sm / GS_WARP_SIZE), 0);
    take(&change, "blocks_per_sm", record->blocks_per_sm, 0);
    take(&change, "registers_per_sm", record->registers_per_sm, 0);
    take_shared_memory(&change, record);
    scale(&change, follow_clock, clock, "the clock");
    scale(&change, follow_chip, sms * clock, "SMs and clock");
    scale(&change, follow_pins, pins, "memory clock and bus width");
    return !change.failed;
}
