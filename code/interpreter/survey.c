// The reader proves that a register has a fixed step. Its size is measured here, in each lane, over two
// trips.
#include "code/interpreter/instructions/decoder.h"
#include "code/interpreter/machine.h"

#define FARTHEST (INT64_C(1) << 60)
// A loop whose branches keep changing is surveyed this often. After that only its end counts.
#define MOST_THOROUGH_SURVEYS 8
#define FEWEST_TRIPS_PER_WRAP 4096

// The row after the watched ones has these in its first lanes.
enum {
    CLOCK,
    DRAWN
};

static const gs_program_loop *loop_of(const gs_trip *trip) {
    return &trip->machine->program.loops[trip->loop];
}

static uint64_t *sample_of(const gs_trip *trip, int watched, int sample) {
    return trip->run->survey[watched * GS_SURVEY_SAMPLES + sample];
}

void gs_take_sample(const gs_trip *trip) {
    const gs_program_loop *loop = loop_of(trip);
    gs_loop_run *run = trip->run;
    size_t rows = (size_t)(loop->watched_count + 1) * GS_SURVEY_SAMPLES;
    if (rows > run->survey_rows) {
        if (!gs_claim_bytes(trip->machine, (rows - run->survey_rows) * sizeof(gs_row)))
            return;
        run->survey = gs_reallocate(run->survey, rows, sizeof(gs_row));
        run->survey_rows = rows;
    }
    for (int i = 0; i < loop->watched_count; i++)
        memcpy(sample_of(trip, i, run->samples), trip->rows[loop->watched[i].row], sizeof(gs_row));
    uint64_t *others = sample_of(trip, loop->watched_count, run->samples++);
    others[CLOCK] = trip->warp->clock;
    others[DRAWN] = trip->warp->last_drawn;
    trip->machine->effort += 4 * (int64_t)loop->watched_count;
}

static uint64_t step_of(const gs_trip *trip, int watched, int lane) {
    return sample_of(trip, watched, 2)[lane] - sample_of(trip, watched, 1)[lane];
}

static bool is_steady(const gs_trip *trip, int watched) {
    const uint64_t *first = sample_of(trip, watched, 0), *second = sample_of(trip, watched, 1);
    GS_EACH_OF (lane, trip->lanes)
        if ((step_of(trip, watched, (int)lane) - (second[lane] - first[lane])) &
            loop_of(trip)->watched[watched].mask)
            return false;
    return true;
}

typedef struct side {
    gs_int128 value, step;
    gs_int128 room; // the trips until it wraps around
} side;

static side side_of(const gs_trip *trip, int watched, int lane, const gs_operation *comparison) {
    uint64_t mask = loop_of(trip)->watched[watched].mask;
    side found = {(sample_of(trip, watched, 2)[lane] & mask) ^ comparison->sign,
                  (int64_t)gs_extend(step_of(trip, watched, lane) & mask, mask ^ mask >> 1), FARTHEST};
    if (found.step)
        found.room = 1 + (found.step > 0 ? (mask - found.value) / found.step : found.value / -found.step);
    return found;
}

static bool holds(const gs_operation *comparison, gs_int128 difference) {
    return comparison->mode & (difference < 0 ? GS_IF_LESS : difference > 0 ? GS_IF_GREATER : GS_IF_EQUAL);
}

// Counted from the last trip that was run.
static int64_t trips_until_change(const gs_trip *trip, int test, int lane) {
    const gs_watched_test *watched = &loop_of(trip)->tests[test];
    side left = side_of(trip, 2 * test, lane, watched->comparison),
         right = side_of(trip, 2 * test + 1, lane, watched->comparison);
    gs_int128 difference = left.value - right.value, step = left.step - right.step;
    gs_int128 wrap = GS_MIN(GS_MIN(left.room, right.room), FARTHEST);
    // The answer can change only where the difference reaches 0, or just after.
    gs_int128 crossing = step ? -difference / step : -1;
    for (gs_int128 trips = GS_MAX(crossing, 1); trips <= crossing + 1 && trips < wrap; trips++)
        if (holds(watched->comparison, difference + trips * step) != holds(watched->comparison, difference))
            return (int64_t)trips;
    // A check of a range wraps around once, but a hash does so all the time.
    gs_int128 pace = GS_MAX(GS_MAX(left.step, -left.step), GS_MAX(right.step, -right.step));
    return watched->ends_loop || pace * FEWEST_TRIPS_PER_WRAP < loop_of(trip)->watched[2 * (size_t)test].mask
               ? (int64_t)wrap
               : FARTHEST;
}

int64_t gs_find_horizon(const gs_trip *trip) {
    const gs_program_loop *loop = loop_of(trip);
    for (int i = 2 * loop->test_count; i < loop->watched_count; i++)
        if (loop->watched[i].change == GS_PTX_FIXED_STEP && !is_steady(trip, i))
            return 0;
    int64_t trips = FARTHEST;
    bool ends = false;
    for (int i = 0; i < loop->test_count; i++) {
        bool steady = is_steady(trip, 2 * i) && is_steady(trip, 2 * i + 1),
             ends_loop = loop->tests[i].ends_loop;
        if (!steady && ends_loop)
            return 0;
        if (!steady || (!ends_loop && trip->run->surveys > MOST_THOROUGH_SURVEYS))
            continue;
        GS_EACH_OF (lane, trip->lanes) {
            int64_t until = trips_until_change(trip, i, (int)lane);
            ends |= ends_loop && until < FARTHEST;
            trips = GS_MIN(trips, until);
        }
        trip->machine->effort += (int64_t)4 * GS_MOVED_ELEMENT_EFFORT;
    }
    return ends && trip->run->trip < FARTHEST ? trip->run->trip - 1 + trips : 0;
}

void gs_jump_trips(const gs_trip *trip, int64_t count) {
    const gs_program_loop *loop = loop_of(trip);
    for (int i = 2 * loop->test_count; i < loop->watched_count; i++) {
        uint64_t *row = trip->rows[loop->watched[i].row];
        if ((loop->watched[i].change != GS_PTX_IRREGULAR || loop->watched[i].keeps_up) && is_steady(trip, i))
            GS_EACH_OF (lane, trip->lanes)
                row[lane] =
                    (row[lane] + (uint64_t)count * step_of(trip, i, (int)lane)) & loop->watched[i].mask;
    }
    trip->warp->clock += (uint64_t)count * step_of(trip, loop->watched_count, CLOCK);
    if (loop->effects & GS_DRAWS)
        trip->warp->skipped_draws += (uint64_t)count * step_of(trip, loop->watched_count, DRAWN);
    trip->run->trip += count;
    trip->run->skipped += count;
    trip->machine->effort += 4 * (int64_t)loop->watched_count;
}
