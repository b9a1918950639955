#include "study/ranges.h"

#include <math.h>

#include "sim/skip/lone_cache.h"
#include "study/infer/assumptions.h"
#include "study/retiming.h"

// Less than this share of the kernel time is not worth two more runs.
#define NEGLIGIBLE 0.01

static void widen(gs_range *range, double value) {
    *range = (gs_range){fmin(range->low, value), fmax(range->high, value)};
}

static bool try_guess(gs_inference *inference, const gs_model *model, gs_guess guess, gs_run_options options,
                      gs_error *error) {
    gs_model guessed = gs_model_with_own_kernels(model);
    gs_outcome_options totals_only = {.run = options, .skip_alone = true};
    gs_outcome *outcome = gs_infer_work_cached(&guessed, guess, options.lone_cache, NULL, error)
                              ? gs_outcome_of(&guessed, &totals_only, error)
                              : NULL;
    bool ran = outcome;
    if (ran) {
        widen(&inference->span, (double)outcome->span);
        widen(&inference->kernel_time, outcome->kernel_time);
    }
    gs_outcome_free(outcome);
    gs_release_own_kernels(&guessed);
    return ran;
}

// What fewer SMs, another launch shape or company do to a kernel takes a simulation.
static bool try_guesses(gs_inference *inference, const gs_model *model, gs_run_options options,
                        gs_error *error) {
    gs_lone_cache *own_cache = options.lone_cache ? NULL : gs_lone_cache_new();
    options.lone_cache = own_cache ? own_cache : options.lone_cache;
    bool ok = try_guess(inference, model, GS_GUESS_COMPUTE, options, error) &&
              try_guess(inference, model, GS_GUESS_MEMORY, options, error);
    gs_lone_cache_free(own_cache);
    return ok;
}

static bool is_in_doubt(const gs_kernel *kernel) {
    return kernel->measured && !gs_keeps_recorded_time(kernel);
}

// The host and the waits take up part of a change in the kernels' times.
static double span_with(const gs_outcome *outcome, double factor, const gs_run_options *options) {
    const gs_model *model = outcome->model;
    gs_retiming retiming = gs_start_retiming(model);
    for (size_t i = 0; i < model->kernels.count; i++) {
        const gs_kernel_totals *totals = &outcome->kernels[i];
        double time = totals->time / (double)GS_MAX(totals->launches, 1);
        gs_put_placeholder(&retiming, i, is_in_doubt(&model->kernels.items[i]) ? time * factor : time);
    }
    double span = gs_run_retiming(&retiming, options).span;
    gs_release_retiming(&retiming);
    return span;
}

// The two doubts are independent, so their logarithms add in quadrature.
static void add_doubt(double *end, double likely, double factor, gs_side_of_range side) {
    if (likely > 0 && *end > 0 && factor > 0)
        *end = likely * exp((side == GS_FASTER ? -1 : 1) * hypot(log(*end / likely), log(factor)));
}

static void allow_for_model(gs_inference *inference, const gs_outcome *outcome,
                            const gs_run_options *options) {
    double in_doubt = 0;
    for (size_t i = 0; i < outcome->model->kernels.count; i++)
        in_doubt += is_in_doubt(&outcome->model->kernels.items[i]) ? outcome->kernels[i].time : 0;
    double likely_span = span_with(outcome, 1, options);
    for (gs_side_of_range side = 0; side < GS_SIDE_COUNT && in_doubt > 0; side++) {
        double deviations = (side == GS_FASTER ? -1 : 1) * GS_NINE_IN_TEN;
        double factor = exp(deviations * inference->deviation[side] / in_doubt);
        add_doubt(side == GS_FASTER ? &inference->kernel_time.low : &inference->kernel_time.high,
                  outcome->kernel_time, 1 + (factor - 1) * in_doubt / outcome->kernel_time, side);
        add_doubt(side == GS_FASTER ? &inference->span.low : &inference->span.high, (double)outcome->span,
                  span_with(outcome, factor, options) / likely_span, side);
    }
}

bool gs_find_ranges(gs_inference *inference, const gs_outcome *outcome, gs_run_options options,
                    gs_error *error) {
    if (inference->runs_otherwise && inference->open_time > NEGLIGIBLE * inference->time &&
        !try_guesses(inference, outcome->model, options, error))
        return false;
    options.listener = NULL;
    if (gs_has_model_error(inference))
        allow_for_model(inference, outcome, &options);
    return true;
}
