// How the sides of a comparison, and their figures, are written.
#include <math.h>
#include <string.h>

#include "report/comparison_report.h"

static const char *device_of(const gs_side *side) {
    return side->device ? side->device : side->error ? "" : side->run.model->device.name;
}

static bool devices_differ(const gs_comparison *comparison) {
    GS_EACH_SIDE (side, comparison) {
        if (*device_of(side) && strcmp(device_of(side), device_of(comparison->sides.items)) != 0)
            return true;
    }
    return false;
}

const char *gs_file_label(const gs_comparison *comparison, const gs_side *side) {
    GS_EACH_SIDE (other, comparison) {
        if (strcmp(other->file, side->file) != 0 && !strcmp(basename(other->file), basename(side->file)))
            return side->file;
    }
    return basename(side->file);
}

const char *gs_side_label(gs_arena *arena, const gs_comparison *comparison, const gs_side *side) {
    const gs_side *first = comparison->sides.items, *last = first + comparison->sides.count - 1;
    if (first->variants == last->variants)
        return device_of(side);
    return devices_differ(comparison) && *device_of(side)
               ? gs_arena_format(arena, "%s on %s", gs_file_label(comparison, side), device_of(side))
               : gs_file_label(comparison, side);
}

void gs_warn_of_fixed_times(const gs_listener *listener, const gs_comparison *comparison) {
    double share = 0;
    GS_EACH_SIDE (side, comparison) {
        share = fmax(share, side->fixed_share);
    }
    if (share > 0 && devices_differ(comparison))
        gs_warn_at(listener, (gs_place){0},
                   "kernels with a fixed block_time take up to %s of the kernel time; their blocks take as "
                   "long on every GPU, so only their waves and waits change. Describe them by 'work', "
                   "'total' or 'measured' to compare GPUs",
                   gs_show_percent(share).text);
}

gs_short_text gs_show_ratio(double ratio) {
    gs_short_text shown;
    snprintf(shown.text, sizeof shown.text, ratio < 0.1 ? "%#.2g" : "%.2f", ratio);
    return shown;
}

// To three digits, and never with an exponent.
gs_short_text gs_show_money(double amount) {
    gs_short_text shown;
    int decimals = amount > 0 ? (int)fmin(fmax(2 - floor(log10(amount)), 0), 20) : 0;
    snprintf(shown.text, sizeof shown.text, "%.*f", decimals, amount);
    return shown;
}

const char *gs_show_range(gs_arena *arena, gs_likely_range range, gs_short_text (*show)(double)) {
    bool is_wide = range.high > range.low * 1.005 && strcmp(show(range.low).text, show(range.high).text) != 0;
    return is_wide ? gs_arena_format(arena, "%s to %s", show(range.low).text, show(range.high).text) : "";
}

const char *gs_step_word(const gs_comparison *comparison) {
    return comparison->by_step ? "step" : "run";
}

// Whole runs come in the smallest lot that costs at least 0.1 on every side.
gs_cost_unit gs_cost_unit_of(gs_arena *arena, const gs_comparison *comparison) {
    static const gs_cost_unit lots[] = {
        {1, "run"}, {1e3, "1,000 runs"}, {1e6, "million runs"}, {1e9, "billion runs"}};
    if (comparison->item)
        return (gs_cost_unit){GS_MILLION / comparison->items_per_step,
                              gs_arena_format(arena, "million %ss", comparison->item)};
    if (comparison->by_step)
        return (gs_cost_unit){GS_MILLION, "million steps"};
    double least = INFINITY;
    GS_EACH_SIDE (side, comparison) {
        least = fmin(least, gs_cost_of_a_run(side));
    }
    size_t lot = 0;
    while (lot + 1 < GS_COUNT_OF(lots) && least * lots[lot].steps < 0.1)
        lot++;
    return lots[lot];
}

gs_likely_range gs_rate_of(const gs_comparison *comparison, const gs_pace *pace) {
    double scale = (comparison->item ? comparison->items_per_step : 1) * GS_SECOND;
    return (gs_likely_range){scale / pace->step.likely, scale / pace->step.high, scale / pace->step.low};
}

const char *gs_iteration_source_name(gs_iteration_source source) {
    static const char *const names[] = {[GS_ITERATIONS_GIVEN] = "given",
                                        [GS_ITERATIONS_ANNOTATED] = "annotations",
                                        [GS_ITERATIONS_REPEATED] = "repetition",
                                        [GS_ITERATIONS_TOP_LEVEL_REPEAT] = "repeat",
                                        [GS_ITERATIONS_REQUESTS] = "requests"};
    return names[source];
}
