// The training or inference steps of traces and scenarios, and their peak memory.
#include <string.h>

#include "support/scenario.h"
#include "support/trace_text.h"

// Each letter is a launch of that kernel, 100 us after the last. `[` and `]` enclose a range, which is named
// by `range` and its number, and `.` is a sync.
static imported import_story(const char *story, const char *range, const gs_trace_options *options) {
    trace_text trace;
    start_trace(&trace);
    double now = 0, opened = 0;
    for (int number = 1; *story; story++) {
        char name[64] = {*story};
        if (*story == '[') {
            opened = now - 1;
        } else if (*story == ']') {
            snprintf(name, sizeof name, range, number++, 99);
            add_event(&trace, "user_annotation", name, opened, now - 2 - opened, "\"id\": 0");
        } else if (*story == '.') {
            add_call(&trace, "cudaDeviceSynchronize", now - 80, 50);
        } else {
            add_launch(&trace, name, 7, now, now + 7, 50);
            now += 100;
        }
    }
    return import_trace(&trace, options);
}

// As "RANGE: BEFORE + EACH,EACH + AFTER". The scenario is read back from the text that `import` writes.
static void expect_steps(imported import, const char *expected) {
    char *yaml = yaml_of(&import), found[200] = "none";
    gs_model *model = compile_text(yaml);
    const gs_iterations *steps = &model->iterations;
    if (steps->count) {
        int used = sprintf(found, "%s: %d + ", steps->range ? steps->range : "repeats", (int)steps->before);
        for (int i = 0; i < steps->count; i++)
            used += sprintf(found + used, "%s%d", i ? "," : "", (int)steps->launches[i]);
        sprintf(found + used, " + %d", (int)steps->after);
    }
    assert_string_equal(found, expected);
    gs_model_free(model);
    gs_free(yaml);
    release_import(&import);
}

static void annotations_give_whole_steps(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"[abc][abd][aef]", "ProfilerStep#%d", "ProfilerStep#N: 0 + 3,3,3 + 0"},
        {"x[c][abc][abdd][a][]", "ProfilerStep#%d", "ProfilerStep#N: 2 + 3,4 + 1"},
        {"[abc][a]", "ProfilerStep#%d", "ProfilerStep#N: 0 + 3 + 1"},
        {"xyz[ab]", "ProfilerStep#%d", "ProfilerStep#N: 3 + 2 + 0"},
        {"[abc]x[abd]x[abe]x", "train_step", "train_step: 0 + 4,4 + 4"},
        {"[abc][abd]", "Iteration %d", "Iteration N: 0 + 3,3 + 0"},
        {"[abc][abd]", "Step %d to %d", "none"},
        {"[abc][abd]", "Optimizer.step#SGD.step", "none"},
        {"abc[d]efg[h]", "step", "none"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++)
        expect_steps(import_story(cases[i][0], cases[i][1], NULL), cases[i][2]);
}

static void a_step_that_the_window_cuts_is_left_out(void **state) {
    (void)state;
    const char *story = "[abc][def][ghi]", *range = "ProfilerStep#%d";
    expect_steps(import_story(story, range, &(gs_trace_options){.range = "ProfilerStep#2"}),
                 "ProfilerStep#N: 0 + 3 + 0");
    expect_steps(import_story(story, range, &(gs_trace_options){.from = 50 * GS_US, .to = 750 * GS_US}),
                 "ProfilerStep#N: 2 + 3 + 2");
    expect_steps(import_story(story, range, &(gs_trace_options){.to = 150 * GS_US}), "none");
}

static void repeats_give_steps_and_layers_do_not(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"abc.abc", "repeats: 0 + 3,3 + 0"},
        {"xbc.abc.abc", "repeats: 3 + 3,3 + 0"},
        {"a.bca.bc", "repeats: 0 + 3,3 + 0"},
        {"eababh.eababh", "repeats: 0 + 6,6 + 0"},
        {"abab.abab.abab", "repeats: 0 + 4,4,4 + 0"},
        {"a.a.a", "repeats: 0 + 1,1,1 + 0"},
        {"abcabc.", "none"},
        {"a.bcabc", "none"},
        {"a.b.c.abcabcabc", "none"},
        {"aaa", "none"},
        {"xab.ab.ab.ab.y", "repeats: 1 + 2,2,2,2 + 1"},
        {"eababababh", "none"},
        {"ab.ab.ab.ab.ab.xyz", "none"},
        {"uvwxabab", "none"},
        {"a", "none"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++)
        expect_steps(import_story(cases[i][0], "", NULL), cases[i][1]);
}

#define KERNEL "device: t4\nkernels: {k: {grid: 1, block: 32, block_time: 1us}}\n"
#define LOOP "{repeat: 5, steps: [{launch: k}]}"

static void scenarios_have_steps(void **state) {
    (void)state;
    static const struct {
        const char *yaml;
        gs_iteration_source source;
        int count;
    } cases[] = {
        {KERNEL "program: [{memset: 4}, " LOOP ", {sync: all}]", GS_ITERATIONS_TOP_LEVEL_REPEAT, 5},
        {KERNEL "threads: [[" LOOP "], [" LOOP "]]", GS_ITERATIONS_TOP_LEVEL_REPEAT, 5},
        {KERNEL "program: [" LOOP ", " LOOP "]", GS_ITERATIONS_NONE, 0},
        {KERNEL "program: [{launch: k}, " LOOP "]", GS_ITERATIONS_NONE, 0},
        {KERNEL "program: [" LOOP "]\nsteps: 2", GS_ITERATIONS_GIVEN, 2},
        {KERNEL "program: [" LOOP "]\nsteps: {launches: [2, 2]}", GS_ITERATIONS_OUTDATED, 0},
        {KERNEL "jobs: {a: {repeat: 3, steps: 2, program: [" LOOP "]}}", GS_ITERATIONS_REQUESTS, 3},
        {KERNEL "jobs: {a: {steps: 2, program: [" LOOP "]}}", GS_ITERATIONS_GIVEN, 2},
        {KERNEL "jobs: {a: {steps: 2, program: [" LOOP "]}, b: {program: [" LOOP "]}}", GS_ITERATIONS_NONE,
         0},
        {KERNEL "jobs: {a: {repeat: 40, program: [" LOOP "]}, b: {repeat: 8, program: [" LOOP "]}}",
         GS_ITERATIONS_NONE, 0},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        gs_model *model = compile_text(cases[i].yaml);
        assert_int_equal(model->iterations.source, cases[i].source);
        assert_int_equal(model->iterations.count, cases[i].count);
        gs_model_free(model);
    }
    assert_refused(KERNEL "program: [" LOOP "]", "steps=6", "more than the kernel launches");
    assert_refused(KERNEL "program: [" LOOP "]", "steps=[{launch: k}]", "a list goes under 'program'");
    assert_refused(KERNEL "program: [" LOOP "]", "steps={before: 5}", "launches");
    assert_refused(KERNEL "program: [" LOOP "]", "steps={launches: []}", "of each step");
}

static void add_memory(trace_text *trace, double time, int type, int gpu, int bytes, const char *more) {
    fprintf(trace->stream,
            ",{\"ph\": \"i\", \"name\": \"[memory]\", \"ts\": %g, \"args\": {\"Device Type\": %d, "
            "\"Device Id\": %d, \"Bytes\": %d%s}}",
            time, type, gpu, bytes, more);
}

static void expect_peak(trace_text *trace, const char *bytes) {
    add_launch(trace, "k", 7, 0, 7, 50);
    imported import = import_trace(trace, NULL);
    assert_string_equal(value_at(&import, "peak_memory"), bytes);
    release_import(&import);
}

static void peak_memory_is_that_of_the_gpus_tensors(void **state) {
    (void)state;
    trace_text trace;
    start_trace(&trace);
    add_memory(&trace, 1, 1, 0, 10, ", \"Total Allocated\": 5000, \"Total Reserved\": 9000");
    add_memory(&trace, 2, 1, 0, -10, ", \"Total Allocated\": 4990");
    add_memory(&trace, 3, 1, 1, 10, ", \"Total Allocated\": 7000");
    add_memory(&trace, 4, 0, 0, 10, ", \"Total Allocated\": 8000");
    expect_peak(&trace, "5000");

    start_trace(&trace);
    add_memory(&trace, 3, 1, 0, 100, "");
    add_memory(&trace, 1, 1, 0, 200, "");
    add_memory(&trace, 2, 1, 0, -250, "");
    expect_peak(&trace, "250");
}

static void jobs_need_the_sum_of_their_memory(void **state) {
    (void)state;
    const char *yaml = KERNEL "jobs: {a: {peak_memory: 1KiB, program: [" LOOP "]}, "
                              "b: {peak_memory: 2KiB, program: [" LOOP "]}}";
    gs_model *summed = compile_text(yaml), *given = COMPILE_WITH(yaml, "peak_memory=1MiB");
    assert_int_equal(summed->peak_memory, 3 << 10);
    assert_int_equal(given->peak_memory, 1 << 20);
    gs_model_free(summed);
    gs_model_free(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(annotations_give_whole_steps),
        cmocka_unit_test(a_step_that_the_window_cuts_is_left_out),
        cmocka_unit_test(repeats_give_steps_and_layers_do_not),
        cmocka_unit_test(scenarios_have_steps),
        cmocka_unit_test(peak_memory_is_that_of_the_gpus_tensors),
        cmocka_unit_test(jobs_need_the_sum_of_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
