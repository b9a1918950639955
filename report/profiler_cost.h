// What a trace's profiler is estimated to have cost, and whether the result still holds that time.
#pragma once

#include "io/json_writer.h"
#include "io/replay/summary.h"
#include "report/page.h"
#include "study/host_doubt.h"

// Says what was taken out, or points to --without-profiler where that would matter. Null otherwise.
const char *gs_profiler_note(gs_arena *arena, const gs_trace_summary *trace);
// Its note joins those of all the traces.
gs_profiler_effect gs_profiler_effect_of(gs_arena *arena, const gs_trace_log *log);
void gs_print_profiler_notes(const gs_page *page, const gs_trace_log *log);
// The member `profiler`, which is null where the cost is not known.
void gs_write_profiler_json(gs_json *json, const gs_trace_summary *trace);
