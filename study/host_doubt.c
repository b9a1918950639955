#include "study/host_doubt.h"

#include <math.h>

#include "study/retiming.h"

// Kernels are placeholders of their simulated times, so only the ratios of these spans count.
static gs_range shifts_of_span(const gs_outcome *outcome, gs_range host_factors,
                               const gs_run_options *options) {
    gs_retiming retiming = gs_start_retiming(outcome->model);
    for (size_t i = 0; i < outcome->model->kernels.count; i++) {
        const gs_kernel_totals *totals = &outcome->kernels[i];
        gs_put_placeholder(&retiming, i, totals->time / (double)GS_MAX(totals->launches, 1));
    }
    double likely = gs_run_retiming(&retiming, options).span;
    gs_scale_host_time(&retiming, host_factors.high);
    double high = gs_run_retiming(&retiming, options).span;
    gs_scale_host_time(&retiming, host_factors.low / host_factors.high);
    double low = gs_run_retiming(&retiming, options).span;
    gs_release_retiming(&retiming);
    return (gs_range){fmin(log(low / likely), 0), fmax(log(high / likely), 0)};
}

// The doubts about the host and the kernels are independent, so their logarithms add in quadrature.
void gs_allow_for_host(gs_inference *inference, const gs_outcome *outcome, gs_range host_factors,
                       gs_run_options options) {
    if (host_factors.low <= 0 || !outcome->span)
        return;
    options.listener = NULL;
    gs_range shift = inference->host_doubt = shifts_of_span(outcome, host_factors, &options);
    double likely = (double)outcome->span;
    inference->span = (gs_range){likely * exp(-hypot(log(inference->span.low / likely), shift.low)),
                                 likely * exp(hypot(log(inference->span.high / likely), shift.high))};
}
