// Orders a region as ptxas does, with loads as early as the registers allow, and times one warp alone on it.
#include <math.h>

#include "code/count/machine_code.h"

enum {
    LOOKAHEAD = 192,     // instructions by which one may be moved up
    PLANNED_MISS = 400,  // cycles that the order allows for a load
    FREE_OF_COST = 32,   // registers: ptxas does not save below these, since they allow full occupancy
    SPARE_REGISTERS = 6, // that values of other regions and of longer sequences take
    LEAST_WINDOW = 6,    // registers that a region may always have
    RECENT_STORES = 32,
};
// Of its instructions' latencies in a row, what a sequence takes. The halves of 64-bit values overlap more.
#define LONG_SEQUENCE 0.9F
#define SHORT_SEQUENCE 0.7F
#define MOST_IN_SHORT_SEQUENCE 4

typedef struct node {
    int instruction, trip;
    int first_input, input_count;
    int after; // a node that must be issued first, or GS_PTX_NONE
    float issue, latency, height, ready;
    int words; // the registers that its results hold until their last use
    int users; // that are not issued yet
    bool misses, issued;
} node;

typedef struct scheduler {
    gs_machine_code *code;
    const gs_ptx_instruction *instructions;
    int trips;
    GS_ARRAY(node) nodes;
    GS_ARRAY(int) inputs; // a node, or -1 - slot for a load of an earlier region
    GS_ARRAY(int) stores, order;
    GS_ARRAY(gs_wait_point) points;
    int *writer; // by register: its last node so far plus 1; 0 if unseen; -1 if it comes from outside
    int held_words;
} scheduler;

// After an instruction, for a warp alone. Only one of the same pipe waits for its whole interval.
static double issue_cycles(const gs_device *device, gs_machine_pipe pipe, gs_pipe unit) {
    double interval = fmax(device->pipe_interval[unit], 1);
    return pipe == GS_MACHINE_SFU       ? 2
           : pipe == GS_MACHINE_SHUFFLE ? device->code.access_issue_cycles
           : unit == GS_PIPE_INT        ? (1 + interval) / 2
                                        : interval;
}

static void time_sequence(const gs_device *device, const gs_machine_sequence *sequence, node *made) {
    static const gs_pipe units[GS_MACHINE_OTHER] = {GS_PIPE_FP32, GS_PIPE_INT,    GS_PIPE_INT,
                                                    GS_PIPE_INT,  GS_PIPE_FP16,   GS_PIPE_FP64,
                                                    GS_PIPE_SFU,  GS_PIPE_TENSOR, GS_PIPE_SHARED};
    const float *counts = sequence->mix.of;
    made->issue =
        counts[GS_MACHINE_OTHER] * (float)(counts[GS_MACHINE_OTHER] > 0 ? device->other_latency : 1);
    for (gs_machine_pipe pipe = 0; pipe < GS_MACHINE_OTHER; pipe++) {
        made->issue += counts[pipe] * (float)issue_cycles(device, pipe, units[pipe]);
        float in_a_row = pipe == GS_MACHINE_TENSOR ? fminf(counts[pipe], 1) : counts[pipe];
        made->latency += in_a_row * (float)device->pipe_latency[units[pipe]];
    }
    float size = gs_mix_size(&sequence->mix);
    if (size > 1 && counts[GS_MACHINE_TENSOR] <= 0)
        made->latency *=
            size > MOST_IN_SHORT_SEQUENCE || counts[GS_MACHINE_SFU] > 0 ? LONG_SEQUENCE : SHORT_SEQUENCE;
    if (sequence->branches)
        made->issue = made->latency += (float)device->code.branch_cycles;
}

static void set_times(const scheduler *state, node *made) {
    const gs_device *device = state->code->device;
    const gs_ptx_instruction *instruction = &state->instructions[made->instruction];
    const gs_machine_sequence *sequence = &state->code->instructions[made->instruction].sequence;
    time_sequence(device, sequence, made);
    if (gs_mix_size(&sequence->mix) < 1)
        return;
    if (gs_ptx_is(instruction, "bra") || gs_ptx_is(instruction, "brx"))
        made->issue = (float)device->code.branch_cycles;
    if (instruction->access && instruction->space != GS_PTX_PARAMETER)
        made->issue += (float)(device->code.access_issue_cycles - device->other_latency);
    bool from_special = instruction->source_count == 1 && instruction->sources[0].kind == GS_PTX_SPECIAL;
    if (gs_reaches_l2(instruction))
        made->latency = (float)device->code.l1_latency;
    else if (from_special || (instruction->access && instruction->result_count))
        made->latency = (float)device->pipe_latency[GS_PIPE_SHARED];
}

static void add_input(scheduler *state, node *made, int source) {
    const gs_machine_code *code = state->code;
    int *writer = &state->writer[source];
    if (*writer > 0 || code->slot_of_register[source] != GS_PTX_NONE) {
        GS_PUSH(state->inputs, *writer > 0 ? *writer - 1 : -1 - code->slot_of_register[source]);
        made->input_count++;
    }
    if (*writer > 0)
        state->nodes.items[*writer - 1].users++;
    if (*writer)
        return;
    *writer = -1;
    // The others fit uniform registers.
    if (code->facts[source].origins)
        state->held_words += code->module->register_bits.items[source] / 32;
}

static bool orders_accesses(const gs_ptx_instruction *instruction) {
    return GS_BEGINS_ANY(instruction, "membar", "fence", "bar", "mbarrier", "cp.async.commit",
                         "cp.async.wait", "cp.async.mbarrier");
}

static bool may_alias(const scheduler *state, const node *store_node, const node *load_node) {
    const gs_ptx_instruction *store = &state->instructions[store_node->instruction];
    const gs_ptx_instruction *load = &state->instructions[load_node->instruction];
    if (orders_accesses(store))
        return true;
    gs_ptx_space space = store->access == GS_PTX_ASYNC_COPY ? GS_PTX_SHARED : store->space;
    if (space != load->space && space != GS_PTX_GENERIC && load->space != GS_PTX_GENERIC)
        return false;
    bool same_base = store_node->trip == load_node->trip && store->sources[0].kind == GS_PTX_REGISTER &&
                     load->sources[0].kind == GS_PTX_REGISTER &&
                     store->sources[0].index == load->sources[0].index;
    return !same_base ||
           (store->offset < load->offset + load->bytes && load->offset < store->offset + store->bytes);
}

static void order_access(scheduler *state, node *made) {
    const gs_ptx_instruction *instruction = &state->instructions[made->instruction];
    if (instruction->space == GS_PTX_PARAMETER || instruction->space == GS_PTX_CONSTANT ||
        gs_ptx_has(instruction, "nc"))
        return;
    int count = (int)state->stores.count;
    if (instruction->access == GS_PTX_LOAD) {
        for (int i = count - 1; i >= 0 && made->after == GS_PTX_NONE; i--)
            if (count - i > RECENT_STORES ||
                may_alias(state, &state->nodes.items[state->stores.items[i]], made))
                made->after = state->stores.items[i];
    } else if (instruction->access || orders_accesses(instruction)) {
        made->after = count ? state->stores.items[count - 1] : GS_PTX_NONE;
        GS_PUSH(state->stores, (int)state->nodes.count);
    }
}

// A value that a loop carries has its register already, and one that is the same in all lanes has a uniform
// one.
static int words_of(const scheduler *state, int index) {
    const gs_machine_code *code = state->code;
    const gs_ptx_instruction *instruction = &state->instructions[index];
    if (instruction->access == GS_PTX_LOAD && code->instructions[index].bytes > instruction->bytes)
        return code->instructions[index].bytes / 4;
    int bits = 0;
    for (int i = 0; i < instruction->result_count; i++) {
        const gs_register_facts *result = &code->facts[instruction->results[i]];
        if (result->definition >= 0 && result->origins)
            bits += code->module->register_bits.items[instruction->results[i]];
    }
    // A fragment of halves is written twice over in PTX.
    return gs_ptx_is(instruction, "wmma.load") && gs_ptx_has(instruction, "f16") ? bits / 64
                                                                                 : (bits + 16) / 32;
}

static void add_node(scheduler *state, int index, int trip) {
    const gs_machine_code *code = state->code;
    const gs_ptx_instruction *instruction = &state->instructions[index];
    node made = {
        .instruction = index, .trip = trip, .first_input = (int)state->inputs.count, .after = GS_PTX_NONE};
    if (!code->instructions[index].counts_trips || trip == state->trips - 1)
        set_times(state, &made);
    for (int i = 0; i < instruction->source_count; i++)
        if (instruction->sources[i].kind == GS_PTX_REGISTER)
            add_input(state, &made, instruction->sources[i].index);
    if (instruction->guard != GS_PTX_NONE)
        add_input(state, &made, instruction->guard);
    int leader = code->instructions[index].leader;
    if (leader != index && state->nodes.items) {
        GS_PUSH(state->inputs, (int)state->nodes.count - (index - leader));
        made.input_count++;
        state->nodes.items[(int)state->nodes.count - (index - leader)].users++;
    }
    order_access(state, &made);
    made.misses = gs_reaches_l2(instruction) && gs_returns_data(code, instruction);
    made.words = words_of(state, index);
    for (int i = 0; i < instruction->result_count; i++)
        state->writer[instruction->results[i]] = (int)state->nodes.count + 1;
    GS_PUSH(state->nodes, made);
}

static float planned_latency(const node *of) {
    return of->misses ? PLANNED_MISS : of->latency;
}

static void set_heights(scheduler *state) {
    node *nodes = state->nodes.items;
    for (node *user = nodes + state->nodes.count; user-- > nodes;) {
        user->height += planned_latency(user);
        for (int i = 0; i < user->input_count; i++) {
            int input = state->inputs.items[user->first_input + i];
            if (input >= 0)
                nodes[input].height = fmaxf(nodes[input].height, user->height);
        }
        if (user->after != GS_PTX_NONE)
            nodes[user->after].height = fmaxf(nodes[user->after].height, user->height);
    }
}

// Infinite while one of its inputs is not issued.
static float earliest_start(const scheduler *state, const node *user, float now) {
    const node *nodes = state->nodes.items;
    if (user->after != GS_PTX_NONE && !nodes[user->after].issued)
        return INFINITY;
    for (int i = 0; i < user->input_count; i++) {
        int input = state->inputs.items[user->first_input + i];
        if (input >= 0 && !nodes[input].issued)
            return INFINITY;
        if (input >= 0 && nodes[input].ready > now)
            now = nodes[input].ready;
    }
    return now;
}

// The registers that it takes, less those that it is the last to need.
static int growth_of(const scheduler *state, const node *user) {
    int growth = user->users ? user->words : 0;
    const int *inputs = user->input_count ? &state->inputs.items[user->first_input] : NULL;
    for (int i = 0; i < user->input_count; i++) {
        int left = inputs[i] >= 0 ? state->nodes.items[inputs[i]].users : 0;
        for (int same = 0; same <= i; same++)
            left -= inputs[same] == inputs[i];
        growth -= inputs[i] >= 0 && !left ? state->nodes.items[inputs[i]].words : 0;
    }
    return growth;
}

// Of those for which there are registers, the one that can start first, and then the one with the most behind
// it.
static node *next_node(scheduler *state, node *oldest, float now, int free_words) {
    node *end = state->nodes.items + state->nodes.count - 1; // what ends a region stays last
    node *best = oldest;
    float best_start = INFINITY;
    for (node *other = oldest; other < end && other < oldest + LOOKAHEAD; other++) {
        if (other->issued)
            continue;
        if (state->code->instructions[other->instruction].sequence.branches)
            break;
        float start = earliest_start(state, other, now);
        if ((start < best_start ||
             (start == best_start && start < INFINITY && other->height > best->height)) &&
            growth_of(state, other) <= GS_MAX(free_words, 0)) {
            best = other;
            best_start = start;
        }
    }
    return best;
}

static void choose_order(scheduler *state) {
    node *nodes = state->nodes.items, *oldest = nodes;
    int free_words = GS_MAX(
        GS_MAX(state->code->registers, FREE_OF_COST) - state->held_words - SPARE_REGISTERS, LEAST_WINDOW);
    float now = 0;
    while (state->order.count < state->nodes.count) {
        while (oldest->issued)
            oldest++;
        node *next = next_node(state, oldest, now, free_words);
        now = earliest_start(state, next, now);
        next->issued = true;
        next->ready = now + planned_latency(next);
        now += next->issue;
        free_words -= growth_of(state, next);
        for (int i = 0; i < next->input_count; i++)
            if (state->inputs.items[next->first_input + i] >= 0)
                nodes[state->inputs.items[next->first_input + i]].users--;
        GS_PUSH(state->order, (int)(next - nodes));
    }
}

// The last copy of a load has the slot that other regions know.
static int slot_of(const scheduler *state, const node *load) {
    const gs_ptx_instruction *instruction = &state->instructions[load->instruction];
    return state->code->slot_of_register[instruction->results[0]] + state->trips - 1 - load->trip;
}

static void note_waits(scheduler *state, const node *user, float now, bool *awaited) {
    for (int i = 0; i < user->input_count; i++) {
        int input = state->inputs.items[user->first_input + i];
        if (input >= 0 && !state->nodes.items[input].misses)
            continue;
        int slot = input >= 0 ? slot_of(state, &state->nodes.items[input]) : -1 - input;
        if (!awaited[slot])
            GS_PUSH(state->points, (gs_wait_point){.kind = GS_POINT_USE, .at = now, .slot = slot});
        awaited[slot] = true;
    }
}

static void note_own_point(scheduler *state, const node *of, float now, bool *awaited) {
    const gs_ptx_instruction *instruction = &state->instructions[of->instruction];
    gs_wait_point point = {.at = now, .instruction = of->instruction, .trip = of->trip, .slot = GS_PTX_NONE};
    if (of->misses) {
        point.slot = slot_of(state, of);
        awaited[point.slot] = false;
    } else if (gs_mnemonic_begins(instruction, "cp.async.commit") ||
               gs_mnemonic_begins(instruction, "cp.async.mbarrier")) {
        point.kind = GS_POINT_COMMIT;
    } else if (gs_mnemonic_begins(instruction, "cp.async.wait_group")) {
        point.kind = GS_POINT_WAIT_FOR_GROUPS;
        point.slot = instruction->source_count ? (int)GS_MIN(instruction->sources[0].value, INT16_MAX) : 0;
    } else if (gs_mnemonic_begins(instruction, "cp.async.wait_all")) {
        point.kind = GS_POINT_COMMIT;
        GS_PUSH(state->points, point);
        point.kind = GS_POINT_WAIT_FOR_GROUPS;
        point.slot = 0;
    } else if (gs_ptx_has(instruction, "try_wait") || gs_ptx_has(instruction, "test_wait")) {
        point.kind = GS_POINT_WAIT_FOR_GROUPS; // which stage it waits for is not followed: two are usual
        point.slot = 1;
    } else if ((gs_mnemonic_begins(instruction, "membar") || gs_mnemonic_begins(instruction, "fence")) &&
               !gs_ptx_has(instruction, "cta")) {
        point.kind = GS_POINT_FENCE;
    } else if (instruction->access != GS_PTX_ASYNC_COPY) {
        return;
    }
    GS_PUSH(state->points, point);
}

static float time_in_order(scheduler *state) {
    bool *awaited = GS_NEW(bool, state->code->slot_count + 1);
    float now = 0;
    for (size_t i = 0; i < state->order.count; i++) {
        node *next = &state->nodes.items[state->order.items[i]];
        now = earliest_start(state, next, now);
        note_waits(state, next, now, awaited);
        note_own_point(state, next, now, awaited);
        next->ready = now + next->latency;
        now += next->issue;
    }
    gs_free(awaited);
    return now;
}

gs_schedule gs_schedule_region(gs_machine_code *code, const gs_region *region, int trips) {
    scheduler state = {.code = code, .instructions = code->module->instructions.items, .trips = trips};
    state.writer = GS_NEW(int, code->module->register_bits.count + 1);
    for (int trip = 0; trip < trips; trip++)
        for (int i = region->first; i < region->first + region->count; i++)
            add_node(&state, i, trip);
    gs_schedule schedule = {0};
    if (state.nodes.count) {
        set_heights(&state);
        choose_order(&state);
        schedule.cycles = time_in_order(&state);
    }
    gs_wait_point *points = gs_arena_allocate(&code->arena, state.points.count + 1, sizeof *points);
    for (size_t i = 0; i < state.points.count; i++)
        points[schedule.point_count++] = state.points.items[i];
    schedule.points = points;
    gs_free(state.writer);
    gs_free(state.nodes.items);
    gs_free(state.inputs.items);
    gs_free(state.stores.items);
    gs_free(state.order.items);
    gs_free(state.points.items);
    return schedule;
}
