// How the registers of a loop change from trip to trip, and which comparisons end it. One trip is followed
// twice: first to find the registers that come back with a step added, and then to find what is linear in
// those.
#include <string.h>

#include "code/ptx/graph.h"

#define MOST_OTHER_TESTS 16

typedef enum form_kind {
    FIXED,    // the same on every trip
    OFFSET,   // what `root` was at the header, plus something fixed
    LINEAR,   // in the number of the trip
    STEPWISE, // changes only where a linear test does
    VARYING,
} form_kind;

typedef struct form {
    form_kind kind;
    int root;
    bool uncertain;     // a branch or an inner loop decides an offset, or a linear value may wrap at 16 bits
    bool constant_step; // and of something fixed, that it is an immediate
    bool timed;         // it follows the clock
} form;

typedef struct tracked {
    form form;
    int pass;        // in which `form` was set; in any other, the register is fixed so far
    int wanted_pass; // in which it was found to decide an exit
} tracked;

typedef struct candidate {
    gs_ptx_loop_test test;
    form form;
} candidate;

typedef struct search {
    gs_ptx_reader *reader;
    const gs_ptx_module *module;
    const int *by_order;
    tracked *registers;
    int first_register, pass;
    int index; // of the loop
    gs_ptx_loop *loop;
    bool shares_memory; // a trip may see in shared memory what the one before did not
    GS_ARRAY(candidate) candidates;
} search;

static const form varying = {.kind = VARYING};

static tracked *tracked_of(const search *s, int index) {
    return &s->registers[index - s->first_register];
}

static form form_of_register(const search *s, int index) {
    return tracked_of(s, index)->pass == s->pass ? tracked_of(s, index)->form : (form){.kind = FIXED};
}

static void set_form(const search *s, int index, form value) {
    tracked_of(s, index)->form = value;
    tracked_of(s, index)->pass = s->pass;
}

static form form_of(const search *s, const gs_ptx_operand *operand) {
    if (operand->kind == GS_PTX_REGISTER)
        return form_of_register(s, operand->index);
    if (operand->kind == GS_PTX_SPECIAL && (strstr(operand->name, "clock") || strstr(operand->name, "timer")))
        return (form){.kind = LINEAR, .timed = true};
    return (form){.kind = FIXED, .constant_step = operand->kind == GS_PTX_IMMEDIATE};
}

static bool is_on_integers(const gs_ptx_instruction *instruction) {
    const char *text = instruction->mnemonic;
    return !strstr(text, ".f") && !strstr(text, ".bf") && !strstr(text, ".e4") && !strstr(text, ".e5") &&
           !strstr(text, "x2") && !strstr(text, ".sat") && !strstr(text, ".pred");
}

static form add_forms(form left, form right) {
    if (left.kind == FIXED && right.kind != FIXED)
        return add_forms(right, left);
    if (left.kind > LINEAR || (right.kind != FIXED && (left.kind != LINEAR || right.kind != LINEAR)))
        return varying;
    if (left.kind != LINEAR || right.kind == LINEAR)
        left.constant_step &= right.constant_step;
    left.timed |= right.timed;
    left.uncertain |= right.uncertain;
    return left;
}

static form multiply_forms(form left, form right) {
    if (left.kind == FIXED && right.kind != FIXED)
        return multiply_forms(right, left);
    if ((left.kind != LINEAR && left.kind != FIXED) || right.kind != FIXED)
        return varying;
    left.constant_step &= right.constant_step;
    return left;
}

static form converted_form(const gs_ptx_instruction *instruction, form source) {
    bool is_short = strstr(instruction->mnemonic, "16") != NULL;
    source.uncertain |= is_short;
    return strchr(instruction->mnemonic, '8') || (is_short && source.kind != LINEAR) ? varying : source;
}

static form arithmetic_form(const gs_ptx_instruction *instruction, const form *in) {
    int count = instruction->source_count;
    if (!is_on_integers(instruction) || instruction->destination_count != 1 || gs_ptx_has(instruction, "hi"))
        return varying;
    if (count == 1 && (gs_ptx_is(instruction, "mov") || gs_ptx_is(instruction, "cvta")))
        return in[0];
    if (count == 1 && gs_ptx_is(instruction, "cvt"))
        return converted_form(instruction, in[0]);
    if (count == 1 && (gs_ptx_is(instruction, "neg") || gs_ptx_is(instruction, "not")))
        return in[0].kind == LINEAR ? in[0] : varying;
    if (count == 2 &&
        (gs_ptx_is(instruction, "add") || (gs_ptx_is(instruction, "sub") && in[1].kind != OFFSET)))
        return add_forms(in[0], in[1]);
    // The compiler adds to the low bits of an unrolled loop's counter in this way.
    if (count == 2 && gs_ptx_is(instruction, "or") && in[0].kind == LINEAR && in[1].kind == FIXED)
        return in[0];
    if (count == 2 &&
        (gs_ptx_is(instruction, "mul") || (gs_ptx_is(instruction, "shl") && in[1].kind == FIXED)))
        return multiply_forms(in[0], in[1]);
    if (count == 3 && gs_ptx_is(instruction, "mad"))
        return add_forms(multiply_forms(in[0], in[1]), in[2]);
    return varying;
}

// Whether the same sources can give another result.
static bool has_hidden_input(const search *s, const gs_ptx_instruction *instruction) {
    static const char *const opcodes[] = {"atom",     "addc", "subc",   "madc",  "activemask",
                                          "shfl",     "vote", "match",  "redux", "elect",
                                          "mbarrier", "bar",  "barrier"};
    for (size_t i = 0; i < GS_COUNT_OF(opcodes); i++)
        if (gs_ptx_is(instruction, opcodes[i]))
            return true;
    if (instruction->access != GS_PTX_LOAD || instruction->space == GS_PTX_CONSTANT)
        return false;
    if (instruction->space == GS_PTX_PARAMETER)
        return !instruction->source_count || instruction->sources[0].kind != GS_PTX_SYMBOL ||
               instruction->sources[0].variable == GS_PTX_NONE ||
               s->module->variables.items[instruction->sources[0].variable].in_frame;
    return gs_ptx_polls(instruction) || instruction->space == GS_PTX_LOCAL ||
           (instruction->space != GS_PTX_GLOBAL && s->shares_memory);
}

static form compare(search *s, int index, const form *in) {
    const gs_ptx_instruction *instruction = &s->module->instructions.items[index];
    form difference = add_forms(in[0], in[1]);
    bool linear = difference.kind == LINEAR;
    if (difference.kind != FIXED)
        GS_PUSH(s->candidates, (candidate){{index, linear, false}, difference});
    bool rest_steady = instruction->source_count == 2 || in[2].kind == FIXED || in[2].kind == STEPWISE;
    return (linear || difference.kind == FIXED) && rest_steady ? (form){.kind = STEPWISE} : varying;
}

static form result_form(search *s, int index, bool every_trip) {
    const gs_ptx_instruction *instruction = &s->module->instructions.items[index];
    if (!instruction->result_count || has_hidden_input(s, instruction))
        return varying;
    form in[3] = {0};
    bool fixed = true, stepwise = true;
    for (int i = 0; i < instruction->source_count; i++) {
        form source = form_of(s, &instruction->sources[i]);
        fixed &= source.kind == FIXED;
        stepwise &= source.kind == FIXED || source.kind == STEPWISE;
        if (i < 3)
            in[i] = source;
    }
    if (fixed)
        return (form){.kind = FIXED, .constant_step = gs_ptx_is(instruction, "mov") && in[0].constant_step};
    if (stepwise)
        return (form){.kind = STEPWISE};
    if (every_trip && gs_ptx_is(instruction, "setp") && is_on_integers(instruction) &&
        instruction->source_count >= 2)
        return compare(s, index, in);
    return arithmetic_form(instruction, in);
}

// What a register holds after a write that may not happen, or may happen many times.
static form after_uncertain_write(const search *s, int index, form written) {
    form before = form_of_register(s, index);
    bool first_write = tracked_of(s, index)->pass != s->pass;
    if (written.kind != OFFSET || !(first_write || (before.kind == OFFSET && before.root == written.root)))
        return varying;
    written.uncertain = true;
    return written;
}

static void follow_block(search *s, int block_index) {
    const gs_ptx_basic_block *block = &s->module->blocks.items[block_index];
    for (int i = block->first; i < block->first + block->count; i++) {
        const gs_ptx_instruction *instruction = &s->module->instructions.items[i];
        bool every_trip = block->loop == s->index && block->every_trip && instruction->guard == GS_PTX_NONE;
        form written = result_form(s, i, every_trip);
        for (int k = 0; k < instruction->result_count; k++) {
            int result = instruction->results[k];
            set_form(s, result, every_trip ? written : after_uncertain_write(s, result, written));
        }
        s->shares_memory |= gs_ptx_is(instruction, "call") || gs_ptx_is(instruction, "bar") ||
                            gs_ptx_is(instruction, "barrier") ||
                            (instruction->access > GS_PTX_LOAD && instruction->space != GS_PTX_GLOBAL);
    }
    gs_spend_effort(s->reader, 32 * (int64_t)block->count);
}

static int first_order(const search *s) {
    return s->module->blocks.items[s->loop->header].order;
}

static void follow_trip(search *s) {
    s->candidates.count = 0;
    for (int order = first_order(s); order < s->loop->order && !s->reader->tokens.failed; order++)
        if (s->by_order[order] != GS_PTX_NONE)
            follow_block(s, s->by_order[order]);
}

static void classify_carried(search *s) {
    gs_ptx_carried *carried = (gs_ptx_carried *)s->loop->carried;
    int count = s->loop->carried_count;
    s->pass++;
    for (int i = 0; i < count; i++)
        set_form(s, carried[i].index, (form){OFFSET, carried[i].index, .constant_step = true});
    follow_trip(s);
    form *starts = GS_NEW(form, count);
    for (int i = 0; i < count; i++) {
        form own = form_of_register(s, carried[i].index);
        form root = own.kind == OFFSET ? form_of_register(s, own.root) : varying;
        if (root.kind == OFFSET && root.root == own.root)
            carried[i].change = own.uncertain || root.uncertain ? GS_PTX_ACCUMULATES : GS_PTX_FIXED_STEP;
        bool steps = carried[i].change == GS_PTX_FIXED_STEP;
        starts[i] = steps ? (form){.kind = LINEAR, .constant_step = root.constant_step} : varying;
    }
    s->pass++;
    for (int i = 0; i < count; i++)
        set_form(s, carried[i].index, starts[i]);
    gs_free(starts);
    follow_trip(s);
    for (int i = 0; i < count; i++) {
        form last = form_of_register(s, carried[i].index);
        if (last.kind == FIXED || last.kind == LINEAR)
            carried[i].change = last.uncertain ? GS_PTX_ACCUMULATES : GS_PTX_FIXED_STEP;
    }
}

// The compiler may make the comparison early in the trip, and carry its answer to the exit in a predicate
// that each side of a branch sets to a constant.
static void want_setters(search *s, int guard) {
    for (int order = first_order(s); order < s->loop->order; order++) {
        if (s->by_order[order] == GS_PTX_NONE)
            continue;
        const gs_ptx_basic_block *block = &s->module->blocks.items[s->by_order[order]];
        const gs_ptx_instruction *last = gs_ptx_last_of(s->module, s->by_order[order]);
        if (block->loop != s->index || !block->every_trip || last->guard == GS_PTX_NONE)
            continue;
        for (const gs_ptx_instruction *at = last + 1 - block->count; at < last; at++)
            if (at->result_count == 1 && at->results[0] == guard && at->source_count == 1 &&
                at->sources[0].kind == GS_PTX_IMMEDIATE)
                tracked_of(s, last->guard)->wanted_pass = s->pass;
        s->reader->effort += block->count;
    }
    gs_spend_effort(s->reader, s->loop->order - first_order(s));
}

static void want_exits(search *s) {
    for (int i = 0; i < s->loop->exit_count && !s->reader->tokens.failed; i++) {
        const gs_ptx_basic_block *block = &s->module->blocks.items[s->loop->exits[i]];
        const gs_ptx_instruction *last = gs_ptx_last_of(s->module, s->loop->exits[i]);
        bool plain =
            block->loop == s->index && block->every_trip && last->guard != GS_PTX_NONE && !last->source_count;
        form_kind kind = plain ? form_of_register(s, last->guard).kind : VARYING;
        s->loop->ends_by_data |= kind != FIXED && kind != STEPWISE;
        if (plain)
            tracked_of(s, last->guard)->wanted_pass = s->pass;
        if (plain && kind == VARYING)
            want_setters(s, last->guard);
    }
}

// Backward from the guards of the exits to the comparisons that they come from.
static void mark_ending_tests(search *s) {
    size_t next = s->candidates.count;
    for (int order = s->loop->order; order-- > first_order(s);) {
        if (s->by_order[order] == GS_PTX_NONE)
            continue;
        const gs_ptx_basic_block *block = &s->module->blocks.items[s->by_order[order]];
        for (int i = block->first + block->count; i-- > block->first;) {
            const gs_ptx_instruction *instruction = &s->module->instructions.items[i];
            bool wanted = false, is_test = next && s->candidates.items[next - 1].test.instruction == i;
            for (int k = 0; k < instruction->result_count; k++)
                wanted |= tracked_of(s, instruction->results[k])->wanted_pass == s->pass;
            if (is_test)
                s->candidates.items[--next].test.ends_loop = wanted;
            for (int k = is_test ? 2 : 0; wanted && k < instruction->source_count; k++)
                if (instruction->sources[k].kind == GS_PTX_REGISTER)
                    tracked_of(s, instruction->sources[k].index)->wanted_pass = s->pass;
        }
    }
}

static void keep_tests(search *s) {
    gs_ptx_loop *loop = s->loop;
    gs_ptx_loop_test *tests =
        gs_arena_allocate(&s->reader->module->arena, s->candidates.count, sizeof *tests);
    int others = 0;
    for (size_t i = 0; i < s->candidates.count; i++) {
        const candidate *found = &s->candidates.items[i];
        if (found->test.ends_loop || (found->test.linear && others++ < MOST_OTHER_TESTS))
            tests[loop->test_count++] = found->test;
        if (found->test.ends_loop && found->test.linear && !found->form.timed) {
            loop->counted = true;
            loop->constant_step |= found->form.constant_step;
        }
    }
    loop->tests = tests;
}

void gs_find_inductions(gs_ptx_reader *reader, const int *by_order) {
    const gs_ptx_function *function = &reader->module->functions.items[reader->function];
    search s = {reader, reader->module, by_order, GS_NEW(tracked, function->register_count),
                .first_register = function->first_register};
    for (int i = 0; i < function->loop_count && !reader->tokens.failed; i++) {
        s.index = function->first_loop + i;
        s.loop = &reader->module->loops.items[s.index];
        s.shares_memory = false;
        classify_carried(&s);
        want_exits(&s);
        mark_ending_tests(&s);
        keep_tests(&s);
    }
    gs_free(s.candidates.items);
    gs_free(s.registers);
}
