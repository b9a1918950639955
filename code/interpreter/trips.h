// The trips of a loop. Of a long one, only some windows are run, and each stands for the trips around it.
#pragma once

#include "code/interpreter/program.h"

struct gs_frame;
struct gs_warp;

// What a loop's trip gives to all that runs within it.
typedef struct gs_loop_context {
    double weight;
    int64_t budget; // of the loops there
} gs_loop_context;

// The trips up to `end` are cut into strata. In the middle of each, `warm` trips count as themselves and fill
// the caches, and the next `measured` stand for the rest.
typedef struct gs_skip_plan {
    int64_t end;
    int strata, warm, measured;
    int64_t multiple; // of which each jump is one
} gs_skip_plan;

typedef struct gs_window {
    int64_t start, stratum_end;
    double weight;
} gs_window;

typedef enum gs_loop_phase {
    GS_RUNNING,
    GS_SURVEYING,
    GS_AGREEING,
    GS_WARMING,
    GS_MEASURING,
} gs_loop_phase;

// One warp's run of a loop, from entering it to leaving it.
typedef struct gs_loop_run {
    gs_loop_context outer, inner;
    int64_t entries, trip, skipped;
    int64_t instructions_before, effort_before; // the block's, as it began
    gs_loop_phase phase;
    int64_t next_event; // the trip at which the phase ends, or before which it does not
    int surveys, samples;
    gs_row *survey;
    size_t survey_rows;
    gs_skip_plan plan;
    gs_window window;
    uint32_t spinning_lanes;
    int spins;                           // trips in which those lanes have polled in vain
    uint64_t digest;                     // of its state as the last trip began
    int64_t digested_trip, progress;     // the block's progress then
    bool was_same;                       // as the one before
    uint64_t first_clock, decided_clock; // the warp's, as it began and when it last decided whether to skip
    int64_t decided_trip;
} gs_loop_run;

// Warps that meet within a loop must skip alike. They survey the same trips, and take one plan.
typedef struct gs_loop_agreement {
    int64_t entries, survey_trip;
    uint32_t surveyed; // warps
    int64_t horizon;
    bool decided, skips;
    gs_skip_plan plan;
} gs_loop_agreement;

// A warp's lanes at the header of a loop.
typedef struct gs_trip {
    gs_interpreter *machine;
    struct gs_warp *warp;
    gs_row *rows;
    uint32_t lanes;
    int loop;
    gs_loop_run *run;
} gs_trip;

// trips.c
void gs_enter_loop(const gs_trip *trip, gs_loop_context outer);
void gs_repeat_loop(const gs_trip *trip);

// survey.c
enum {
    GS_SURVEY_SAMPLES = 3
};
void gs_take_sample(const gs_trip *trip);
// After the last sample: the first trip on which a test will give another answer, or 0 if that cannot be
// told.
int64_t gs_find_horizon(const gs_trip *trip);
void gs_jump_trips(const gs_trip *trip, int64_t count);

// windows.c
// False if there is too little to skip. `spent` is the number of trips that used up the budget.
bool gs_plan_skips(gs_skip_plan *plan, int64_t trip, int64_t horizon, int64_t spent, bool keeps_phases);
// Of the stratum that begins at `begin`, for a warp that is at `trip`.
gs_window gs_next_window(const gs_skip_plan *plan, int64_t begin, int64_t trip);
