// Charges each event that the profiler recorded to the stretch of host time that holds it. A stretch is a
// launch call or a sync, or the time between two, as only those reach the GPU.
#include "io/replay/profiler.h"

#include <math.h>
#include <string.h>

#include "io/replay/plan.h"

#define AS_KEY(name, key, ...) key,
const char *const gs_profiler_term_names[GS_TERM_COUNT] = {GS_PROFILER_TERMS(AS_KEY)};
#define AS_COSTS(name, key, ...) {__VA_ARGS__},
static const double term_costs[GS_TERM_COUNT][GS_PROCESS_COUNT] = {GS_PROFILER_TERMS(AS_COSTS)};

static const gs_profiler_term term_of_event[] = {
    [GS_EVENT_CALL] = GS_TERM_CALL,
    [GS_EVENT_OPERATOR] = GS_TERM_OPERATOR,
    [GS_EVENT_FRAME] = GS_TERM_FRAME,
    [GS_EVENT_ALLOCATION] = GS_TERM_ALLOCATION,
};

// One program, as far as it has been charged.
typedef struct account {
    const gs_host_event *next, *end; // its events, in order
    gs_host_event last;              // before `next`
    gs_ns clock;
    gs_ns lead; // how much further the unprofiled host would be by now, compared with the GPU
} account;

typedef struct totals {
    double host_time, host_costs[GS_PROCESS_COUNT], span_cost;
    gs_ns busy_until; // the last end of the work called so far
} totals;

static int program_of_event(const gs_recorded_thread *threads, const gs_host_event *event) {
    return threads[event->thread].program;
}

static int by_program_and_time(const void *left, const void *right, void *threads) {
    const gs_host_event *a = left, *b = right;
    if (program_of_event(threads, a) != program_of_event(threads, b))
        return GS_COMPARE(program_of_event(threads, a), program_of_event(threads, b));
    return a->time != b->time ? GS_COMPARE(a->time, b->time) : GS_COMPARE(b->kind, a->kind);
}

static account *open_accounts(const gs_plan *plan) {
    gs_timeline *timeline = plan->timeline;
    qsort_r(timeline->events.items, timeline->events.count, sizeof(gs_host_event), by_program_and_time,
            timeline->threads.items);
    account *accounts = GS_NEW(account, plan->program_count);
    for (size_t i = 0; i < timeline->events.count; i++) {
        const gs_host_event *event = &timeline->events.items[i];
        int program = program_of_event(timeline->threads.items, event);
        if (program == GS_NONE)
            continue;
        if (!accounts[program].next)
            accounts[program].next = event;
        accounts[program].end = event + 1;
    }
    return accounts;
}

static void count_time_until(account *host, gs_ns time, int64_t *amounts) {
    gs_ns slowed = GS_MIN(time, host->last.time + GS_PROFILER_REACH) - host->clock;
    amounts[host->last.kind == GS_EVENT_CALL ? GS_TERM_AFTER_CALL : GS_TERM_AFTER_OTHER] += GS_MAX(slowed, 0);
    host->clock = GS_MAX(host->clock, time);
}

static void count_until(account *host, gs_ns time, int64_t *amounts) {
    for (; host->next != host->end && host->next->time < time; host->last = *host->next++) {
        count_time_until(host, host->next->time, amounts);
        amounts[term_of_event[host->next->kind]]++;
        amounts[GS_TERM_ARGUMENT] += host->next->arguments;
    }
    count_time_until(host, time, amounts);
}

static void add_point(gs_cost_curve *curve, gs_ns time, gs_ns cost) {
    gs_ns so_far = curve->count ? curve->items[curve->count - 1].cost : 0;
    GS_PUSH(*curve, (gs_cost_point){time, so_far + cost});
}

// Moves the clock to a call's return, over time that is not the host's own.
static void skip_until(account *host, gs_cost_curve *curve, gs_ns time) {
    if (curve->count && time <= host->clock)
        return;
    while (host->next != host->end && host->next->time < time)
        host->next++;
    host->last = (gs_host_event){.time = time, .kind = GS_EVENT_CALL};
    host->clock = time;
    add_point(curve, time, 0);
}

static gs_ns cost_of(const int64_t *amounts, gs_unprofiled_process process, double scale, gs_ns length) {
    double cost = 0;
    for (int term = 0; term < GS_TERM_COUNT; term++)
        cost += (double)amounts[term] * term_costs[term][process] * (term < GS_TERM_AFTER_CALL ? scale : 1);
    return llround(GS_MIN(cost, GS_PROFILER_MOST_SHARE * (double)length));
}

static void charge_until(gs_profiler_estimate *estimate, account *host, gs_cost_curve *curve, gs_ns time,
                         int64_t graph_nodes, totals *sums) {
    gs_ns length = time - host->clock;
    if (length <= 0)
        return;
    int64_t amounts[GS_TERM_COUNT] = {[GS_TERM_GRAPH_NODE] = graph_nodes};
    count_until(host, time, amounts);
    for (int term = 0; term < GS_TERM_COUNT; term++)
        estimate->amounts[term] += amounts[term];
    gs_ns charged = cost_of(amounts, estimate->process, estimate->scale, length);
    add_point(curve, time, charged);
    host->lead += charged;
    sums->host_time += (double)length;
    for (gs_unprofiled_process process = 0; process < GS_PROCESS_COUNT; process++)
        sums->host_costs[process] += (double)cost_of(amounts, process, estimate->scale, length);
}

static int64_t count_graph_nodes(const gs_plan *plan, const gs_call *call) {
    int64_t count = 0;
    for (int node = call->kind == GS_CALL_GRAPH ? call->activity : GS_NONE; node != GS_NONE;
         node = gs_activity_at(plan, node)->next_in_call)
        count++;
    return count;
}

static bool waits_for_gpu(const gs_call *call) {
    return gs_is_sync(call) || call->awaits_work;
}

// A host that is ahead fills the GPU's idle time, and loses its lead where it waits for the GPU.
static void spend_lead(const gs_plan *plan, account *host, const gs_call *call, totals *sums) {
    const gs_activity *activity = gs_activity_at(plan, call->activity);
    if (gs_is_launch(call)) {
        gs_ns idle = activity->start - activity->delay - plan->gaps[GS_AFTER_STREAM] - sums->busy_until;
        gs_ns filled = activity->cause == GS_AFTER_CALL ? GS_MIN(GS_MAX(idle, 0), host->lead) : 0;
        host->lead -= filled;
        sums->span_cost += (double)filled;
        sums->busy_until = GS_MAX(sums->busy_until, gs_activity_at(plan, call->last)->end);
    }
    if (waits_for_gpu(call))
        host->lead = GS_MIN(host->lead, GS_MAX(call->start - activity->end, 0));
}

static void charge_call(gs_plan *plan, account *accounts, const gs_call *call, totals *sums) {
    account *host = &accounts[gs_program_of(plan, call)];
    gs_cost_curve *curve = &plan->profiler_curves[gs_program_of(plan, call)];
    // The replay gives the first launch the usual time, however long the profiler made it.
    if (!curve->count)
        skip_until(host, curve, call->kind == GS_CALL_GRAPH ? call->start : call->end);
    bool may_block = waits_for_gpu(call) || call->queue_full;
    gs_ns busy_until = may_block ? GS_MIN(call->end, call->start + plan->launch_call) : call->end;
    charge_until(&plan->profiler, host, curve, call->start, 0, sums);
    charge_until(&plan->profiler, host, curve, busy_until, count_graph_nodes(plan, call), sums);
    skip_until(host, curve, call->end);
    spend_lead(plan, host, call, sums);
}

static double scale_of_host(const gs_plan *plan) {
    double scale = plan->has_launch_calls ? (double)plan->launch_call / GS_PROFILER_LAUNCH_CALL : 1;
    return GS_MIN(GS_MAX(scale, 1 / GS_PROFILER_MOST_SCALE), GS_PROFILER_MOST_SCALE);
}

void gs_estimate_profiler(gs_plan *plan, gs_unprofiled_process process) {
    const gs_timeline *timeline = plan->timeline;
    if (!plan->has_calls || !timeline->events.count)
        return;
    plan->profiler = (gs_profiler_estimate){.is_known = true,
                                            .process = process,
                                            .scale = scale_of_host(plan),
                                            .gpu_cost = GS_PROFILER_GPU_GAP * GS_NS};
    plan->profiler_curves = GS_NEW(gs_cost_curve, plan->program_count);
    account *accounts = open_accounts(plan);
    totals sums = {.busy_until = gs_activity_at(plan, 0)->start};
    for (size_t i = 0; i < timeline->calls.count; i++) {
        const gs_call *call = &timeline->calls.items[i];
        if (gs_is_launch(call) || gs_is_sync(call))
            charge_call(plan, accounts, call, &sums);
    }
    gs_free(accounts);
    plan->profiler.host_time = gs_time_from_ns(sums.host_time);
    plan->profiler.host_cost = gs_time_from_ns(sums.host_costs[process]);
    for (int i = 0; i < GS_PROCESS_COUNT; i++)
        plan->profiler.unprofiled_host_times[i] = gs_time_from_ns(sums.host_time - sums.host_costs[i]);
    plan->profiler.span_cost = gs_time_from_ns(sums.span_cost);
}

bool gs_remove_profiler(gs_plan *plan, gs_error *error) {
    bool is_pytorch = strstr(plan->timeline->format, "PyTorch");
    plan->profiler.is_removed = plan->profiler.is_known;
    return plan->profiler.is_known ||
           gs_fail_at(error, (gs_place){.file = plan->timeline->path},
                      "--without-profiler needs a PyTorch profiler trace with its CUDA calls, and this %s; "
                      "time the program with no profiler, and match that with --set host_speed=FACTOR",
                      is_pytorch ? "has no calls" : "is from another profiler, whose cost is not known");
}

static gs_ns cost_until(const gs_cost_curve *curve, gs_ns time) {
    size_t low = 0, high = curve->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (curve->items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || low == curve->count)
        return low ? curve->items[low - 1].cost : 0;
    gs_cost_point before = curve->items[low - 1], after = curve->items[low];
    double part = (double)(time - before.time) / (double)(after.time - before.time);
    return before.cost + llround(part * (double)(after.cost - before.cost));
}

gs_ns gs_replayed_host_time(const gs_plan *plan, int program, gs_ns start, gs_ns duration) {
    if (!plan->profiler.is_removed)
        return duration;
    const gs_cost_curve *curve = &plan->profiler_curves[program];
    return duration - (cost_until(curve, start + duration) - cost_until(curve, start));
}

gs_ns gs_replayed_gap(const gs_plan *plan, gs_start_cause cause) {
    return GS_MAX(plan->gaps[cause] - (plan->profiler.is_removed ? GS_PROFILER_GPU_GAP : 0), 0);
}

gs_host_time_range gs_unprofiled_host_range(const gs_profiler_estimate *estimate) {
    static const double low[] = GS_PROFILER_LOW_FACTORS, high[] = GS_PROFILER_HIGH_FACTORS;
    double left = (double)estimate->unprofiled_host_times[estimate->process];
    return (gs_host_time_range){llround(left * low[estimate->process]),
                                llround(GS_MIN(left * high[estimate->process], (double)estimate->host_time))};
}
