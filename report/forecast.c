#include "report/forecast.h"

#include "report/text.h"

static const char *show_share(gs_arena *arena, const gs_inference *inference, double time) {
    return gs_arena_copy(arena, gs_show_percent(time / inference->time).text);
}

static const char *of_replanning(gs_arena *arena, const gs_inference *inference) {
    if (inference->replanned_time <= 0)
        return inference->other_architecture
                   ? "The kernels keep their recorded code and work: none is known to be a "
                     "library's matrix product, convolution or attention."
                   : NULL;
    const char *guessed =
        inference->without_shapes_time > 0
            ? gs_arena_format(
                  arena, " For %s of the kernel time, their shapes are guessed from name, grid and time.",
                  show_share(arena, inference, inference->without_shapes_time))
            : "";
    return gs_arena_format(
        arena,
        "Matrix products, convolutions and attention with %s of the recorded kernel time are "
        "planned anew, as a library would tile them, under their old names.%s",
        show_share(arena, inference, inference->replanned_time), guessed);
}

static const char *of_precision(gs_arena *arena, const gs_inference *inference) {
    gs_flop_type type = inference->precision;
    if (type == GS_UNKNOWN_TYPE)
        return NULL;
    const char *name = gs_flop_type_names[type];
    bool narrow = gs_bytes_of_type(type) < 2;
    if (inference->retyped_time <= 0)
        return gs_arena_format(
            arena, "No kernel changes to %s: %s.", name,
            narrow
                ? "that takes a library's unbatched matrix product in another type, and a GPU with that type"
                : "those that it is asked of have that type or width already, or theirs is not known");
    return gs_arena_format(
        arena, "Kernels with %s of the kernel time change their type.%s",
        show_share(arena, inference, inference->retyped_time),
        narrow ? " Only unbatched matrix products do, and no kernels are added to cast or scale "
                 "their inputs."
               : "");
}

static const char *of_batch(gs_arena *arena, const gs_inference *inference) {
    if (inference->batch_time <= 0)
        return NULL;
    double kept = inference->batch_time - inference->resized_time;
    const char *others =
        kept < 0.005 * inference->time
            ? ""
            : gs_arena_format(
                  arena, " Those with %s do not, as they wait for other ranks or seem to work on weights.",
                  show_share(arena, inference, kept));
    return gs_arena_format(arena,
                           "Kernels with %s of the kernel time change in size with the batch.%s Copies and "
                           "the host keep their times.",
                           show_share(arena, inference, inference->resized_time), others);
}

static const char *of_acquaintance(gs_arena *arena, const gs_inference *inference) {
    const gs_device *device = inference->least_known;
    gs_acquaintance known = device ? gs_acquaintance_with(device) : GS_OPERATORS_MEASURED;
    if (known == GS_OPERATORS_MEASURED)
        return NULL;
    return gs_arena_format(
        arena,
        known == GS_DATA_SHEET_ONLY
            ? "The profile of %s has no measured times of operators, so their speed follows from "
              "its data sheet, and the range is wider."
            : "Little is known of %s: its rates and power limit are guessed from a similar GPU, "
              "and the range is much wider.",
        device->name);
}

static const char *of_slow_type(gs_arena *arena, const gs_inference *inference) {
    return inference->slow_type
               ? gs_arena_format(arena, "%s computes in such a narrow type more slowly than in 16 bits.",
                                 inference->slow_type->name)
               : NULL;
}

static const char *of_attention(gs_arena *arena, const gs_inference *inference) {
    return !inference->weak_attention
               ? NULL
               : gs_arena_format(
                     arena,
                     "Attention on %s follows a benchmark whose kernels were unusually slow. With a "
                     "better one, expect the low end of the range.",
                     inference->weak_attention->name);
}

gs_forecast_notes gs_forecast_notes_of(gs_arena *arena, const gs_inference *inference) {
    static const char *(*const topics[])(gs_arena *, const gs_inference *) = {
        of_replanning, of_precision, of_slow_type, of_batch, of_acquaintance, of_attention};
    gs_forecast_notes notes = {0};
    for (size_t i = 0; i < GS_COUNT_OF(topics) && inference->time > 0; i++) {
        notes.sentences[notes.count] = topics[i](arena, inference);
        notes.count += notes.sentences[notes.count] != NULL;
    }
    return notes;
}

void gs_write_forecast_json(gs_json *json, const gs_inference *inference) {
    static const char *const sources[] = {"operators", "data_sheet", "similar_gpu"};
    double whole = inference->time > 0 ? inference->time : 1;
    gs_json_number(json, "replanned_share", inference->replanned_time / whole);
    gs_json_number(json, "guessed_shapes_share", inference->without_shapes_time / whole);
    gs_json_number(json, "retyped_share", inference->retyped_time / whole);
    gs_json_number(json, "resized_share", inference->resized_time / whole);
    gs_json_text(json, "gpu_known_from",
                 inference->least_known ? sources[gs_acquaintance_with(inference->least_known)] : NULL);
}
