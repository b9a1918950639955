// Which trips of a long loop are run. They depend on its length alone as far as can be, so that blocks which
// share data are seen to.
#include "base/random.h"
#include "code/interpreter/trips.h"

#define MOST_MEASURED 16
#define FEW_TRIPS 32
// An mbarrier's phases repeat after two rounds of a pipeline's stages. This covers one to six stages.
#define PHASE_MULTIPLE 120

static int64_t shortest_stratum(const gs_skip_plan *plan) {
    return 2 * (plan->warm + plan->measured + plan->multiple - 1);
}

bool gs_plan_skips(gs_skip_plan *plan, int64_t trip, int64_t horizon, int64_t spent, bool keeps_phases) {
    *plan = (gs_skip_plan){.end = horizon - 1,
                           .strata = spent < FEW_TRIPS ? 4 : 8,
                           .measured = 2,
                           .multiple = keeps_phases ? PHASE_MULTIPLE : 1};
    while (plan->measured < MOST_MEASURED && 16 * (int64_t)plan->measured <= spent)
        plan->measured *= 2;
    plan->warm = plan->measured < MOST_MEASURED ? 1 : 2;
    while (plan->strata > 1 && plan->end / plan->strata < shortest_stratum(plan))
        plan->strata /= 2;
    return plan->end - trip >= shortest_stratum(plan);
}

// Windows are shifted a little, in pairs that cancel, so that they do not all meet the same rare trips. Then
// they are aligned so that they follow each other in any short period that is a power of two.
static int64_t first_measured(const gs_skip_plan *plan, int64_t begin, int64_t length, int stratum) {
    int64_t shift = (int64_t)(gs_mix((uint64_t)stratum / 2 + 1) % (uint64_t)(length / 32 + 1));
    int64_t first = begin + (length - plan->measured + 1) / 2 + (stratum % 2 ? shift : -shift), period = 1;
    while (period < (int64_t)plan->strata * plan->measured && 16 * period <= length)
        period *= 2;
    int64_t phase = (int64_t)stratum * plan->measured;
    return first + period / 2 - ((first + period / 2 - phase) & (period - 1));
}

gs_window gs_next_window(const gs_skip_plan *plan, int64_t begin, int64_t trip) {
    int stratum = 0;
    int64_t end = plan->end / plan->strata;
    while (stratum + 1 < plan->strata && end - begin < shortest_stratum(plan))
        end = plan->end / plan->strata * (++stratum + 1);
    if (plan->end - end < GS_MAX(shortest_stratum(plan), plan->strata))
        end = plan->end;
    int64_t jump = GS_MAX(first_measured(plan, begin, end - begin, stratum) - plan->warm - trip, 0);
    gs_window window = {trip + jump - jump % plan->multiple, end, 0};
    if (end == plan->end)
        window.stratum_end -= (end - window.start - plan->warm - plan->measured) % plan->multiple;
    window.weight = (double)(window.stratum_end - begin - plan->warm) / plan->measured;
    return window;
}
