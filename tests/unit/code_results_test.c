// The interpreter against a GPU. tests/code/NAME.results has what the GPU made of NAME.ptx.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../code/rows.h"
#include "support/check.h"
#include "support/interpreted.h"

typedef unsigned long long row[ROW_THREADS];

static const char *const files[] = {"arithmetic", "cooperation", "matrices"};

// A few units in the last place, as PTX and CUDA's math library allow. The last place of bf16 is 2^-7.
static const struct {
    const char *kernel;
    double ratio, distance;
} tolerances[] = {
    {"close_in_ratio", 0x1p-22, 0x1p-149}, {"close_in_distance", 0x1p-22, 0x1p-20},
    {"close_roughly", 0x1p-7, 0x1p-24},    {"close_float_library", 0x1p-21, 0},
    {"close_double_library", 0x1p-51, 0},  {"close_products", 0, 0x1p-19},
};

static interpreted *run(const gs_ptx_module *module, const char *entry, bool exact) {
    interpreted *kernel =
        start_interpreting(module, (test_launch){entry,
                                                 ROW_THREADS,
                                                 1,
                                                 DYNAMIC_SHARED_BYTES,
                                                 {zeros_of(GS_ELEMENT_U64, (int64_t)MOST_ROWS * ROW_THREADS)},
                                                 .options = {.exact = exact}});
    if (!interpret(kernel, 0))
        fail_msg("%s", kernel->error.message);
    return kernel;
}

static int count_distant(const char *kernel, long index, const row computed, char *recorded) {
    size_t kind = 0;
    while (strcmp(tolerances[kind].kernel, kernel) != 0)
        assert_true(++kind < GS_COUNT_OF(tolerances));
    int count = 0;
    for (int thread = 0; thread < ROW_THREADS; thread += CLOSE_STRIDE) {
        double value, expected = strtod(recorded, &recorded);
        memcpy(&value, &computed[thread], sizeof value);
        if (value == expected || (isnan(value) && isnan(expected)) ||
            (isfinite(expected) &&
             fabs(value - expected) <= tolerances[kind].ratio * fabs(expected) + tolerances[kind].distance))
            continue;
        print_error("%s, row %ld, thread %d: %a, but the GPU has %a\n", kernel, index, thread, value,
                    expected);
        count++;
    }
    return count;
}

static int count_wrong(const interpreted *kernel, char *recorded) {
    long index = strtol(recorded, &recorded, 10);
    row computed;
    gs_read_buffer(kernel->interpreter, 0, index * (long)sizeof computed, sizeof computed, computed);
    if (strncmp(kernel->given.entry, "close_", 6) == 0)
        return count_distant(kernel->given.entry, index, computed, recorded);
    if (digest_of_row(computed) == strtoul(recorded, NULL, 16))
        return 0;
    print_error("%s, row %ld: not the GPU's bits\n", kernel->given.entry, index);
    return 1;
}

// After the GPU's name, each line has a kernel, the number of a row, and its digest or its values.
static int count_wrong_rows(const gs_ptx_module *module, const char *entry, FILE *results) {
    interpreted *kernel = run(module, entry, true);
    char line[2048];
    int rows = 0, wrong = 0;
    assert_int_equal(fseek(results, 0, SEEK_SET), 0);
    while (fgets(line, sizeof line, results))
        if (strncmp(line, entry, strlen(entry)) == 0 && line[strlen(entry)] == ' ') {
            wrong += count_wrong(kernel, line + strlen(entry));
            rows++;
        }
    assert_true(rows > 0);
    finish_interpreting(kernel);
    return wrong;
}

static gs_ptx_module *read_module(const char *file) {
    char name[64];
    snprintf(name, sizeof name, "%s.ptx", file);
    return read_test_ptx(name);
}

static void results_are_the_gpus(void **state) {
    (void)state;
    int wrong = 0;
    for (size_t i = 0; i < GS_COUNT_OF(files); i++) {
        char path[1024];
        snprintf(path, sizeof path, GPUSIM_SOURCE_DIR "/tests/code/%s.results", files[i]);
        FILE *results = fopen(path, "r");
        assert_non_null(results);
        gs_ptx_module *module = read_module(files[i]);
        for (size_t k = 0; k < module->functions.count; k++)
            if (module->functions.items[k].is_entry)
                wrong += count_wrong_rows(module, module->functions.items[k].name, results);
        gs_ptx_module_free(module);
        fclose(results);
    }
    assert_int_equal(wrong, 0);
}

static void the_slice_takes_the_same_branches_and_addresses(void **state) {
    (void)state;
    for (size_t i = 0; i < GS_COUNT_OF(files); i++) {
        gs_ptx_module *module = read_module(files[i]);
        for (size_t k = 0; k < module->functions.count; k++) {
            if (!module->functions.items[k].is_entry)
                continue;
            interpreted *sliced = run(module, module->functions.items[k].name, false);
            interpreted *exact = run(module, module->functions.items[k].name, true);
            if (sliced->digest != exact->digest)
                fail_msg("%s goes another way", module->functions.items[k].name);
            assert_true(sliced->run.instructions < exact->run.instructions);
            finish_interpreting(sliced);
            finish_interpreting(exact);
        }
        gs_ptx_module_free(module);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_gpus),
        cmocka_unit_test(the_slice_takes_the_same_branches_and_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
