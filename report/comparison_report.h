// A comparison as text, JSON or a chart.
#pragma once

#include "report/page.h"
#include "study/comparison.h"

#define GS_MILLION 1e6

void gs_print_comparison(const gs_page *page, const gs_comparison *comparison);
void gs_write_comparison_json(FILE *stream, const gs_comparison *comparison);
// Speed against cost; speed alone with fewer than two prices.
void gs_write_comparison_svg(FILE *stream, const gs_comparison *comparison);
// Warns if the sides have different GPUs, and kernels whose time does not follow the GPU.
void gs_warn_of_fixed_times(const gs_listener *listener, const gs_comparison *comparison);

// comparison_verdict.c: a few sentences.
const char *gs_verdict_text(gs_arena *arena, const gs_comparison *comparison, gs_condition condition);
void gs_print_verdict(const gs_page *page, const gs_comparison *comparison);
// comparison_paces.c: a table for each condition, and how the steps were found.
void gs_print_paces(const gs_page *page, const gs_comparison *comparison);

// comparison_labels.c

// Without its folder, unless another has the same name.
const char *gs_file_label(const gs_comparison *comparison, const gs_side *side);
// By its file, its GPU or both: whichever differ between the sides.
const char *gs_side_label(gs_arena *arena, const gs_comparison *comparison, const gs_side *side);
gs_short_text gs_show_ratio(double ratio);
gs_short_text gs_show_money(double amount);
// "1.20 to 1.45"; empty if its ends hardly differ.
const char *gs_show_range(gs_arena *arena, gs_likely_range range, gs_short_text (*show)(double));
// "step" or "run".
const char *gs_step_word(const gs_comparison *comparison);
// Null where there are no steps.
const char *gs_iteration_source_name(gs_iteration_source source);

typedef struct gs_cost_unit {
    double steps;
    const char *name; // "million tokens"
} gs_cost_unit;

gs_cost_unit gs_cost_unit_of(gs_arena *arena, const gs_comparison *comparison);
// Tokens or samples per second where they are counted, else steps.
gs_likely_range gs_rate_of(const gs_comparison *comparison, const gs_pace *pace);
