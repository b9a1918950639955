#include "report/profiler_cost.h"

#include <string.h>

#include "report/table.h"

// Of the recorded span.
#define NOTABLE_COST 0.05

static double share_of_span(const gs_trace_summary *trace) {
    return (double)trace->profiler.span_cost / (double)trace->recorded.span;
}

static bool matters(const gs_trace_summary *trace) {
    return share_of_span(trace) > NOTABLE_COST;
}

// As in "640 CUDA calls, 1,206 operators and 3,410 shapes".
static const char *list_events(gs_arena *arena, const gs_profiler_estimate *estimate) {
    static const char *const nouns[][2] = {
        [GS_TERM_CALL] = {"CUDA call", "CUDA calls"},
        [GS_TERM_OPERATOR] = {"operator", "operators"},
        [GS_TERM_ARGUMENT] = {"argument's shape", "arguments' shapes"},
        [GS_TERM_FRAME] = {"Python frame", "Python frames"},
        [GS_TERM_ALLOCATION] = {"memory event", "memory events"},
        [GS_TERM_GRAPH_NODE] = {"graph node", "graph nodes"},
    };
    const char *list = NULL, *separator = " and ";
    for (int term = (int)GS_COUNT_OF(nouns) - 1; term >= 0; term--) {
        if (!estimate->amounts[term])
            continue;
        gs_short_text counted = gs_show_counted(estimate->amounts[term], nouns[term][0], nouns[term][1]);
        const char *rest = list;
        list = gs_arena_format(arena, "%s%s%s", counted.text, rest ? separator : "", rest ? rest : "");
        separator = rest ? ", " : separator;
    }
    return list;
}

static const char *describe_removal(gs_arena *arena, const gs_trace_summary *trace) {
    const gs_profiler_estimate *estimate = &trace->profiler;
    const char *events = list_events(arena, estimate), *host = "";
    gs_host_time_range range = gs_unprofiled_host_range(estimate);
    if (events)
        host =
            gs_arena_format(arena, ", and %s of host time for %s. That leaves the host %s (likely %s to %s)",
                            gs_show_time((double)estimate->host_cost).text, events,
                            gs_show_time((double)(estimate->host_time - estimate->host_cost)).text,
                            gs_show_time((double)range.low).text, gs_show_time((double)range.high).text);
    return gs_arena_format(
        arena, "The profiler's estimated cost is taken out of %s: up to %s of each gap on the GPU%s.",
        basename(trace->path), gs_show_time((double)estimate->gpu_cost).text, host);
}

const char *gs_profiler_sentence(gs_arena *arena, const gs_trace_summary *trace) {
    if (trace->profiler.is_removed)
        return describe_removal(arena, trace);
    if (!matters(trace))
        return NULL;
    return gs_arena_format(arena,
                           "An estimated %s of the span of %s is the profiler's own cost; "
                           "--without-profiler takes it out.",
                           gs_show_percent(share_of_span(trace)).text, basename(trace->path));
}

void gs_print_profiler_costs(const gs_page *page, const gs_trace_log *log) {
    gs_arena arena = {0};
    for (size_t i = 0; i < log->traces.count; i++) {
        const char *sentence = gs_profiler_sentence(&arena, log->traces.items[i]);
        if (sentence)
            gs_print_paragraph(page, "", "%s", sentence);
    }
    gs_arena_release(&arena);
}

void gs_write_profiler_json(gs_json *json, const gs_trace_summary *trace) {
    const gs_profiler_estimate *estimate = &trace->profiler;
    if (!estimate->is_known) {
        gs_json_text(json, "profiler", NULL);
        return;
    }
    gs_json_open_object(json, "profiler");
    gs_json_bool(json, "removed", estimate->is_removed);
    gs_json_bool(json, "matters", matters(trace));
    gs_arena arena = {0};
    gs_json_text(json, "text", gs_profiler_sentence(&arena, trace));
    gs_arena_release(&arena);
    gs_json_time(json, "span_cost_ns", estimate->span_cost);
    gs_json_time(json, "gap_cost_ns", estimate->gpu_cost);
    gs_json_time(json, "host_cost_ns", estimate->host_cost);
    gs_json_time(json, "host_time_ns", estimate->host_time);
    gs_host_time_range range = gs_unprofiled_host_range(estimate);
    gs_json_open_array(json, "unprofiled_host_time_range_ns");
    gs_json_time(json, NULL, range.low);
    gs_json_time(json, NULL, range.high);
    gs_json_close_array(json);
    gs_json_number(json, "host_scale", estimate->scale);
    gs_json_open_object(json, "events");
    for (int term = 0; term < GS_TERM_COUNT; term++)
        gs_json_integer(json, gs_profiler_term_names[term], estimate->amounts[term]);
    gs_json_close_object(json);
    gs_json_close_object(json);
}
