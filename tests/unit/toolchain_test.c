// nvcc, ptxas and their cache. Tests that need the real ones are skipped without them.
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/toolchain/process.h"
#include "io/toolchain/toolchain.h"
#include "support/scratch.h"

// Counts its compilations, and gives the source and one header as the PTX.
static const char fake_nvcc[] =
    "#!/bin/sh\n"
    "[ $1 = --list-gpu-code ] && echo sm_75 sm_90 sm_80 && exit\n"
    "printf x >> \"$XDG_CACHE_HOME/../runs\"\n"
    "{ echo \"$@\"; cat gpusim-folder-0/k.cu gpusim-folder-0/k.h; } > kernel.ptx\n"
    "printf 'kernel.ptx : gpusim.cu \\\\\\n  gpusim-folder-0/k.h\\n' > inputs.d\n";

static gs_arena arena;
static const char *usual_path;

static int enter(void **state) {
    char folder[PATH_MAX];
    int failed = enter_scratch(state);
    usual_path = gs_arena_copy(&arena, getenv("PATH"));
    setenv("XDG_CACHE_HOME", gs_arena_format(&arena, "%s/cache", getcwd(folder, sizeof folder)), 1);
    return failed;
}

static int leave(void **state) {
    setenv("PATH", usual_path, 1);
    gs_arena_release(&arena);
    return leave_scratch(state);
}

static void need(const char *name) {
    gs_tool tool;
    if (!gs_find_tool(name, &arena, &tool))
        skip();
}

static const char *compile(gs_cuda_source source) {
    gs_ptx_text ptx;
    gs_error error;
    if (!source.file.path)
        source.file = (gs_user_path){"k.cu", "k.cu"};
    source.architecture = source.architecture ? source.architecture : 80;
    return gs_run_nvcc(&source, &arena, &ptx, &error) ? ptx.text : gs_arena_copy(&arena, error.message);
}

static int count_runs(void) {
    struct stat status;
    return stat("runs", &status) ? 0 : (int)status.st_size;
}

static void use_fake_nvcc(void) {
    mkdir("bin", 0700);
    mkdir("cache", 0700);
    write_file("bin/nvcc", fake_nvcc);
    chmod("bin/nvcc", 0700);
    setenv("PATH", gs_arena_format(&arena, "bin:%s", usual_path), 1);
    write_file("k.cu", "first");
    write_file("k.h", "header");
}

static void only_a_change_compiles_again(void **state) {
    (void)state;
    use_fake_nvcc();
    assert_contains(compile((gs_cuda_source){0}), "firstheader");
    write_file("k.h", "header");
    assert_contains(compile((gs_cuda_source){.architecture = 89}), "-arch=sm_80");
    assert_int_equal(count_runs(), 1);
    write_file("k.h", "HEADER");
    assert_contains(compile((gs_cuda_source){0}), "firstHEADER");
    write_file("k.cu", "other");
    assert_contains(compile((gs_cuda_source){0}), "otherHEADER");
    assert_contains(compile((gs_cuda_source){.architecture = 60}), "-arch=sm_75");
    assert_contains(compile((gs_cuda_source){.fast_math = true}), "--use_fast_math");
    compile((gs_cuda_source){.defines = &(gs_define){"A", "1"}, .define_count = 1});
    write_file("bin/nvcc", gs_arena_format(&arena, "%s# a newer one\n", fake_nvcc));
    compile((gs_cuda_source){0});
    assert_int_equal(count_runs(), 7);
}

static void a_header_that_may_hide_another_compiles_again(void **state) {
    (void)state;
    use_fake_nvcc();
    mkdir("more", 0700);
    gs_cuda_source source = {.folders = &(gs_user_path){"more", "more"}, .folder_count = 1};
    compile(source);
    write_file("more/other.h", "");
    compile(source);
    assert_int_equal(count_runs(), 1);
    write_file("more/k.h", "");
    compile(source);
    assert_int_equal(count_runs(), 2);
}

static void a_damaged_or_unwritable_cache_only_costs_time(void **state) {
    (void)state;
    use_fake_nvcc();
    compile((gs_cuda_source){0});
    glob_t kept;
    assert_int_equal(glob("cache/gpusim/*/*", 0, NULL, &kept), 0);
    for (size_t i = 0; i < kept.gl_pathc; i++)
        assert_int_equal(truncate(kept.gl_pathv[i], 40), 0);
    globfree(&kept);
    assert_contains(compile((gs_cuda_source){0}), "firstheader");
    rename("cache/gpusim", "cache/old");
    write_file("cache/gpusim", "no folder");
    assert_contains(compile((gs_cuda_source){0}), "firstheader");
    assert_int_equal(count_runs(), 3);
}

static void names_and_defines_stay_text(void **state) {
    (void)state;
    need("nvcc");
    const char *folder = "-a $(b) `c`,d:'é\"", *file = "-o $HOME;.cu";
    const char *path = gs_arena_format(&arena, "%s/%s", folder, file);
    mkdir(folder, 0700);
    write_file(gs_arena_format(&arena, "%s/my header.h", folder), "#define MORE 1000\n");
    write_file(path, "\xEF\xBB\xBF#include <my header.h>\r\n"
                     "template <int N> __global__ void k(int *p) { *p = sizeof TEXT + MORE + N; }\r\n"
                     "int main() {}\r\n");
    const char *ptx = compile((gs_cuda_source){.file = {path, gs_arena_format(&arena, "givén/%s", file)},
                                               .folders = &(gs_user_path){folder, folder},
                                               .folder_count = 1,
                                               .defines = &(gs_define){"TEXT", "\"$(echo 1),`echo 2` -G\""},
                                               .define_count = 1,
                                               .instance = "k<300>"});
    assert_contains(ptx, ".entry _Z1kILi300EEvPi");
    assert_contains(ptx, ", 1322;");
    assert_contains(ptx, "\"giv\\303\\251n/-o $HOME;.cu\"");
    assert_null(strstr(ptx, "gpusim"));
}

static void the_compilers_complaints_are_shown(void **state) {
    (void)state;
    need("nvcc");
    write_file("k.cu", "__global__ void k() {\n missing(); }\n");
    assert_contains(compile((gs_cuda_source){0}), ": k.cu(2): error: identifier \"missing\" is undefined");
    write_file("k.cu", "#define TILE 16\n");
    assert_contains(compile((gs_cuda_source){.defines = &(gs_define){"TILE", "32"}, .define_count = 1}),
                    "k.cu defines TILE itself");
}

static void instructions_of_one_architecture_compile_for_it(void **state) {
    (void)state;
    need("nvcc");
    write_file("k.cu", "__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }\n");
    assert_contains(compile((gs_cuda_source){.architecture = 90}), "wgmma.fence.sync.aligned;");
}

static void ptxas_takes_the_nearest_architecture(void **state) {
    (void)state;
    need("ptxas");
    const char *ptx = read_file(GPUSIM_SOURCE_DIR "/tests/fixtures/code/kernels.ptx", NULL);
    static const int cases[][2] = {{90, 90}, {75, 80}, {999, 80}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        gs_assembly assembly;
        gs_assembled_kernel kernel;
        gs_error error;
        assert_true(gs_run_ptxas(ptx, cases[i][0], 0, &arena, &assembly, &error));
        if (!assembly.architecture) // this ptxas is older than the PTX
            break;
        assert_int_equal(assembly.architecture, cases[i][1]);
        assert_true(gs_find_assembled_kernel(&assembly, "_Z6gatherPfPKfPKi", &kernel));
        assert_in_range(kernel.registers, 8, 16);
        assert_false(gs_find_assembled_kernel(&assembly, "_Z6gather", &kernel));
    }
    gs_free((void *)ptx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_a_change_compiles_again, enter, leave),
        cmocka_unit_test_setup_teardown(a_header_that_may_hide_another_compiles_again, enter, leave),
        cmocka_unit_test_setup_teardown(a_damaged_or_unwritable_cache_only_costs_time, enter, leave),
        cmocka_unit_test_setup_teardown(names_and_defines_stay_text, enter, leave),
        cmocka_unit_test_setup_teardown(the_compilers_complaints_are_shown, enter, leave),
        cmocka_unit_test_setup_teardown(instructions_of_one_architecture_compile_for_it, enter, leave),
        cmocka_unit_test_setup_teardown(ptxas_takes_the_nearest_architecture, enter, leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
