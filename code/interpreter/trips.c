// When a loop skips trips, and how a warp goes through its windows.
#include <math.h>

#include "code/interpreter/machine.h"

// A window stands for many trips, so the loops within it get less.
#define INNER_BUDGET_DIVISOR 8
// A loop that is reluctant to skip may take a block up to this part of the effort at which it is given up.
#define RELUCTANCE_DIVISOR 6
// And one whose branches follow state that only feeds on itself, which may drift as a random walk does.
#define MILD_RELUCTANCE_DIVISOR 24
#define SETTLED 0.03

void gs_enter_loop(const gs_trip *trip, gs_loop_context outer) {
    gs_loop_run *run = trip->run;
    run->outer = run->inner = outer;
    run->entries++;
    run->trip = run->skipped = run->next_event = 0;
    run->instructions_before = trip->machine->run.instructions;
    run->effort_before = trip->machine->effort;
    run->first_clock = trip->warp->clock;
    run->decided_trip = 0;
    run->phase = GS_RUNNING;
    run->surveys = run->spins = 0;
    run->spinning_lanes = 0;
    run->was_same = false;
}

// Whether the warp's latest trips were as long as those before. In a sort they grow, and in a search for the
// best few they shrink.
static bool has_settled(const gs_trip *trip) {
    const gs_loop_run *run = trip->run;
    if (!run->decided_trip)
        return false;
    double earlier = (double)(run->decided_clock - run->first_clock) / (double)run->decided_trip;
    double latest =
        (double)(trip->warp->clock - run->decided_clock) / (double)(run->trip - run->decided_trip);
    return fabs(latest - earlier) <= SETTLED * earlier;
}

static bool make_plan(const gs_trip *trip, int64_t horizon, gs_skip_plan *plan) {
    gs_interpreter *machine = trip->machine;
    const gs_program_loop *loop = &machine->program.loops[trip->loop];
    const gs_loop_run *run = trip->run;
    double trips_run = (double)(run->trip - run->skipped);
    double spent = trips_run * (double)run->outer.budget /
                   (double)(machine->run.instructions - run->instructions_before);
    if (!gs_plan_skips(plan, run->trip, horizon, (int64_t)GS_MIN(spent, trips_run),
                       loop->effects & GS_USES_MBARRIER))
        return false;
    machine->effort += gs_judge_loop(&machine->program, trip->loop) / 4;
    // What is left is no reason to skip if data may end the loop at any trip, or its branches still drift.
    bool unsure = loop->misleads && !(loop->effects & GS_DRAWS) &&
                  (machine->module->loops.items[trip->loop].ends_by_data || !has_settled(trip));
    double to_come =
        unsure ? 0
               : (double)(horizon - run->trip) * (double)(machine->effort - run->effort_before) / trips_run;
    double divisor = loop->reluctant ? RELUCTANCE_DIVISOR : MILD_RELUCTANCE_DIVISOR;
    return !(loop->reluctant || loop->misleads) ||
           ((double)machine->effort + to_come) * divisor > (double)machine->most_effort;
}

static void open_window(const gs_trip *trip, int64_t stratum_begin) {
    gs_loop_run *run = trip->run;
    run->window = gs_next_window(&run->plan, stratum_begin, run->trip);
    gs_jump_trips(trip, run->window.start - run->trip);
    run->inner = (gs_loop_context){run->outer.weight, GS_MAX(run->outer.budget / INNER_BUDGET_DIVISOR, 1)};
    run->phase = GS_WARMING;
    run->next_event = run->trip + run->plan.warm;
}

static void close_window(const gs_trip *trip) {
    gs_loop_run *run = trip->run;
    if (run->plan.end - run->window.stratum_end >= run->plan.multiple) {
        open_window(trip, run->window.stratum_end);
        return;
    }
    gs_jump_trips(trip, run->window.stratum_end - run->trip);
    run->inner.weight = run->outer.weight;
    run->phase = GS_RUNNING;
    run->next_event = run->plan.end + 2;
}

static void follow_decision(const gs_trip *trip, bool skips, int64_t horizon) {
    gs_interpreter *machine = trip->machine;
    const gs_program_loop *loop = &machine->program.loops[trip->loop];
    gs_loop_run *run = trip->run;
    run->decided_trip = run->trip;
    run->decided_clock = trip->warp->clock;
    if (skips) {
        machine->run.extrapolated = true;
        machine->inexact |= loop->inexact;
        machine->misled |= loop->misleads;
        open_window(trip, run->trip);
        return;
    }
    int64_t later = run->trip + (run->trip - run->skipped) / 2;
    run->phase = GS_RUNNING;
    run->next_event = horizon ? GS_MIN(horizon + 1, later) : later;
}

static bool is_joint(const gs_trip *trip) {
    return trip->machine->program.loops[trip->loop].effects & (GS_SYNCHRONIZES | GS_DRAWS);
}

// The one that this warp surveyed for, or null if another has taken its place.
static gs_loop_agreement *agreement_since(const gs_trip *trip, int trips) {
    gs_loop_agreement *agreement = &trip->machine->agreements[trip->loop];
    return agreement->entries == trip->run->entries && agreement->survey_trip == trip->run->trip - trips
               ? agreement
               : NULL;
}

static bool is_outside_loops(const gs_interpreter *machine, const gs_warp *warp) {
    for (int i = 0; i < warp->path_count; i++)
        if (warp->paths[i].frame || machine->module->blocks.items[warp->paths[i].block].loop != GS_PTX_NONE)
            return false;
    return true;
}

static void agree(const gs_trip *trip) {
    gs_interpreter *machine = trip->machine;
    gs_loop_agreement *agreement = agreement_since(trip, GS_SURVEY_SAMPLES);
    if (!agreement) {
        follow_decision(trip, false, 0);
        return;
    }
    if (!agreement->decided) {
        bool all = true;
        GS_EACH_OF (other, machine->live_warps & ~agreement->surveyed)
            all &= is_outside_loops(machine, &machine->warps[other]);
        agreement->decided = true;
        agreement->skips = all && make_plan(trip, agreement->horizon, &agreement->plan);
    }
    trip->run->plan = agreement->plan;
    follow_decision(trip, agreement->skips, agreement->horizon);
}

static void survey(const gs_trip *trip) {
    gs_loop_run *run = trip->run;
    gs_take_sample(trip);
    if (run->samples < GS_SURVEY_SAMPLES)
        return;
    int64_t horizon = gs_find_horizon(trip);
    if (!is_joint(trip)) {
        follow_decision(trip, make_plan(trip, horizon, &run->plan), horizon);
        return;
    }
    gs_loop_agreement *agreement = agreement_since(trip, GS_SURVEY_SAMPLES - 1);
    if (agreement) {
        agreement->surveyed |= UINT32_C(1) << trip->warp->index;
        agreement->horizon = GS_MIN(agreement->horizon, horizon);
    }
    run->phase = GS_AGREEING;
}

// With a barrier in each trip, no other warp can have begun the next one yet.
static void propose_survey(const gs_trip *trip) {
    gs_loop_agreement *agreement = &trip->machine->agreements[trip->loop];
    const gs_loop_run *run = trip->run;
    if (agreement->entries != run->entries || agreement->survey_trip + GS_SURVEY_SAMPLES < run->trip)
        *agreement = (gs_loop_agreement){run->entries, run->trip + 1, .horizon = INT64_MAX};
}

static void consider_survey(const gs_trip *trip) {
    gs_loop_run *run = trip->run;
    bool due = run->trip >= run->next_event &&
               trip->machine->run.instructions - run->instructions_before >= run->outer.budget;
    if (is_joint(trip) ? agreement_since(trip, 0) != NULL : due) {
        run->phase = GS_SURVEYING;
        run->samples = 0;
        run->surveys++;
        survey(trip);
    } else if (due) {
        propose_survey(trip);
    }
}

void gs_repeat_loop(const gs_trip *trip) {
    gs_loop_run *run = trip->run;
    run->trip++;
    if (!trip->machine->program.loops[trip->loop].skippable)
        return;
    if (run->phase == GS_RUNNING) {
        consider_survey(trip);
    } else if (run->phase == GS_SURVEYING) {
        survey(trip);
    } else if (run->phase == GS_AGREEING) {
        agree(trip);
    } else if (run->trip == run->next_event && run->phase == GS_WARMING) {
        run->inner.weight *= run->window.weight;
        run->phase = GS_MEASURING;
        run->next_event += run->plan.measured;
    } else if (run->trip == run->next_event) {
        close_window(trip);
    }
}
