// The default run against --exact, on programs with long grids of very uneven blocks.
// `agreement_test COUNT [FIRST_SEED]` tries more programs.
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "study/infer.h"
#include "support/random_jobs.h"
#include "support/random_program.h"
#include "support/random_weights.h"
#include "support/run_log.h"

#define TOLERANCE 0.005

static long programs = 30, first_seed = 0;

static void write_block_times(FILE *out, uint64_t *random) {
    static const int clusters[] = {1, 1, 1, 2, 4}, longest[] = {1, 2, 6, 40, 200};
    fprintf(out, "cluster: %d, ", clusters[gs_random(random) % GS_COUNT_OF(clusters)]);
    fprintf(out, "block_time: [%dus", 3 * longest[gs_random(random) % GS_COUNT_OF(longest)]);
    for (int64_t more = gs_random_between(random, 1, 6); more; more--)
        fprintf(out, ", %dns", 500 * (int)gs_random_between(random, 1, 12));
    fputs("]", out);
}

// A grid-stride loop in which the first blocks have an item more than the rest.
static void write_items(FILE *out, uint64_t *random, int64_t threads) {
    static const char *const works[] = {"fp32: 2000, load_bytes: 4",
                                        "other: 20, load_bytes: 16, store_bytes: 16",
                                        "fp32: 300, other: 30, ilp: 4"};
    fprintf(out, "items: %.0f, ", (double)threads * (0.1 + 3 * gs_random_share(random)));
    fprintf(out, "work: {%s}", works[gs_random(random) % GS_COUNT_OF(works)]);
}

// One long grid of uneven blocks on a small GPU, where a few blocks more or less count most.
static char *lone_grid(uint64_t random) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs("device: {extends: h100-sxm, sms: 16, gpcs: [8, 8]}\nprogram: [{launch: k}]\n", out);
    bool works = gs_random(&random) % 2;
    int block = 64 << gs_random(&random) % 5;
    int grid = (int)gs_random_between(&random, 200, works ? 1000 : 3000) * 32768 / block;
    fprintf(out, "kernels: {k: {block: %d, grid: %d, ", block, grid);
    if (works)
        write_items(out, &random, (int64_t)grid * block);
    else
        write_block_times(out, &random);
    fputs("}}\n", out);
    fclose(out);
    return text;
}

// One long grid with `block_work`.
static char *weighted_grid(long seed) {
    static const char *const works[] = {
        "fp32: 2000, load_bytes: 4",
        "other: 20, load_bytes: 16, store_bytes: 16",
        "fp32: 300, other: 30, ilp: 4",
        "fp32: 3000",
        "other: 90, load_bytes: 128, round_trips: 8",
        "fp32: 512, shared: 37, ilp: 8, barriers: 1, load_bytes: 32, round_trips: 0"};
    static const int blocks[] = {32, 64, 96, 128, 256, 256, 512, 1024};
    uint64_t random = (uint64_t)seed;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    int block = blocks[gs_random(&random) % GS_COUNT_OF(blocks)], cluster = gs_random(&random) % 8 ? 1 : 2;
    int64_t grid = cluster * (gs_random_between(&random, 600, 4000) * 8 * GS_MIN(2048 / block, 32) / cluster);
    fputs("device: {extends: h100-sxm, sms: 8, gpcs: [4, 4]}\nprogram: [{launch: k}]\n", out);
    fprintf(out, "kernels: {k: {block: %d, grid: %lld, cluster: %d, ", block, (long long)grid, cluster);
    if (gs_random(&random) % 4 == 0)
        fprintf(out, "items: %.0f, ", (double)grid * block * (0.5 + 2 * gs_random_share(&random)));
    fprintf(out, "work: {%s, block_work: ", works[gs_random(&random) % GS_COUNT_OF(works)]);
    write_block_work(out, &random);
    fputs("}}}\n", out);
    fclose(out);
    return text;
}

static char *program_of(long seed) {
    static const int most_waves[] = {40, 400, 3000};
    int waves = most_waves[seed / 5 % GS_COUNT_OF(most_waves)];
    if (seed % 5 == 4)
        return lone_grid((uint64_t)seed);
    if (seed % 5)
        return random_jobs((uint64_t)seed, (job_mix){.most_waves = waves, .uneven = true});
    return random_program((uint64_t)seed, (program_mix){.most_waves = waves / 20,
                                                        .repeats = 12000 / waves,
                                                        .work = true,
                                                        .weights = seed % 2,
                                                        .small_gpu = true});
}

static void compare_with_exact(char *(*write_program)(long seed), long count) {
    double worst = 0, simulated = 0, blocks = 0;
    int misses = 0;
    for (long seed = first_seed; seed < first_seed + count; seed++) {
        char *yaml = write_program(seed);
        run_log fast = run_model(compile_text(yaml), RUN_SKIPPING),
                plain = run_model(compile_text(yaml), RUN_EXACT);
        double difference = largest_difference(&fast, &plain);
        if (difference > TOLERANCE)
            printf("seed %ld differs by %.2f%%\n%s", seed, 100 * difference, programs == 1 ? yaml : "");
        misses += difference > TOLERANCE;
        worst = fmax(worst, difference);
        simulated += (double)fast.totals.blocks_simulated;
        blocks += (double)plain.totals.blocks;
        release_log(&fast);
        release_log(&plain);
        gs_free(yaml);
    }
    printf("%ld programs: at most %.3f%% apart, with %.0f%% of %.0f blocks skipped\n", count, 100 * worst,
           100 * (1 - simulated / blocks), blocks);
    assert_int_equal(misses, 0);
    assert_true(simulated < 0.9 * blocks);
}

static void the_default_agrees_with_exact(void **state) {
    (void)state;
    compare_with_exact(program_of, programs);
}

static void weighted_grids_agree_with_exact(void **state) {
    (void)state;
    compare_with_exact(weighted_grid, (programs + 1) / 2);
}

// Blocks of one warp on a ramp that changes much within each wave.
static void a_steep_ramp_of_blocks_that_fragment_is_not_taken_for_even_grids(void **state) {
    (void)state;
    char *yaml = weighted_grid(1086);
    run_log fast = run_model(compile_text(yaml), RUN_SKIPPING),
            plain = run_model(compile_text(yaml), RUN_EXACT);
    assert_true(largest_difference(&fast, &plain) <= TOLERANCE);
    release_log(&fast);
    release_log(&plain);
    gs_free(yaml);
}

// Its blocks become shorter just as the first windows have agreed.
static void a_grid_is_not_skipped_at_the_rate_of_its_longer_blocks(void **state) {
    (void)state;
    const char *yaml =
        "{device: h100-sxm, program: [{launch: k}], kernels: {k: {grid: 60000, block: 512, registers: 40,"
        " shared_memory: 48000, items: 66228573, work: {fp32: 2000, load_bytes: 4}}}}";
    run_log fast = run_model(compile_text(yaml), RUN_SKIPPING),
            plain = run_model(compile_text(yaml), RUN_EXACT);
    assert_true(largest_difference(&fast, &plain) <= TOLERANCE);
    assert_true(fast.totals.blocks_simulated < plain.totals.blocks);
    release_log(&fast);
    release_log(&plain);
}

static run_log run_inferred(const char *yaml, run_mode mode) {
    gs_model *model = compile_text(yaml);
    gs_error error;
    assert_true(gs_infer_work(model, GS_GUESS_LIKELY, NULL, &error));
    return run_model(model, mode);
}

// Two of each three launches are stretched, and the second three run beside a collective.
static void inferred_work_is_skipped_sooner_and_beside_a_collective(void **state) {
    (void)state;
    const char *yaml =
        "device: h100-sxm\nkernels:\n"
        "  k: {grid: 20000, block: 256, measured: {time: 100us, bytes: 200MB}}\n"
        "  c: {grid: 16, block: 512, measured: {time: 400us, symbol: ncclKernel_AllReduce}}\n"
        "program: [{launch: k}, {launch: k, measured: {time: 96us}}, {launch: k, measured: {time: 105us}},\n"
        "  {sync: all}, {launch: c, stream: a}, {launch: k, stream: b},\n"
        "  {launch: k, stream: b, measured: {time: 96us}}, {launch: k, stream: b, measured: {time: "
        "105us}}]\n";
    run_log fast = run_inferred(yaml, RUN_SKIPPING), plain = run_inferred(yaml, RUN_EXACT);
    assert_true(largest_difference(&fast, &plain) <= TOLERANCE);
    assert_true(fast.totals.blocks_simulated < 40000);
    release_log(&fast);
    release_log(&plain);
}

int main(int argc, char **argv) {
    programs = argc > 1 ? strtol(argv[1], NULL, 10) : programs;
    first_seed = argc > 2 ? strtol(argv[2], NULL, 10) : first_seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_agrees_with_exact), cmocka_unit_test(weighted_grids_agree_with_exact),
        cmocka_unit_test(a_steep_ramp_of_blocks_that_fragment_is_not_taken_for_even_grids),
        cmocka_unit_test(a_grid_is_not_skipped_at_the_rate_of_its_longer_blocks),
        cmocka_unit_test(inferred_work_is_skipped_sooner_and_beside_a_collective)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
