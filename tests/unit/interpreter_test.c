// What the interpreter shows its observer, and what it says of kernels that go wrong.
#include "support/check.h"
#include "support/interpreted.h"

#define KERNEL(body)                                                                                         \
    ".version 8.0\n.target sm_90\n.shared .align 32 .b8 tile[4096];\n.entry k(.param .u64 out) {\n"          \
    ".reg .b32 r<9>, t; .reg .b64 a; .reg .pred p; ld.param.u64 a, [out]; mov.u32 t, %tid.x;\n" body "\n}\n"
#define EIGHT "{r0, r1, r2, r3, r4, r5, r6, r7}"

static test_launch launch_of(const char *entry, int number) {
    return (test_launch){entry,
                         64,
                         4,
                         128,
                         {zeros_of(GS_ELEMENT_F32, 256), zeros_of(GS_ELEMENT_I32, 256)},
                         number,
                         {.patience = 0.002}};
}

static void faults_are_told_with_their_source_line(void **state) {
    (void)state;
    static const struct {
        const char *entry;
        int number;
        const char *place, *cause;
    } cases[] = {
        {"overruns", 1, "faults.cu:9:",
         "in thread 63 of block 3, a store of 4 bytes is outside argument 1: it is at byte 1024 (element "
         "256), and the buffer has 1024 bytes"},
        {"overruns", -200, "faults.cu:9:", "outside argument 1"},
        {"overruns_shared", 0, "faults.cu:14:",
         "byte 128, and the block has 128 bytes, of which 128 are dynamic; check `dynamic_shared`"},
        {"overruns_local", 4, "faults.cu:19:", "outside local memory: it is at byte 16 of 16"},
        {"misaligned", 2,
         "faults.cu:23:", "misaligned: it is at byte 8 of argument 1, which is no multiple of 16"},
        {"follows_pointer", 0, "faults.cu:27:", "a null or made-up pointer (0x0)"},
        {"overruns_in_library", 256, "faults.cu:31:", "an atomic of 4 bytes is outside argument 1"},
        {"asserts", 40, "faults.cu:36:", "in thread 40 of block 3, the assertion `threadIdx.x < n` fails"},
        {"traps", 1, "faults.cu:41:", "the kernel traps"},
        {"endless", 0, "faults.cu:46:", "It is endless"},
        {"cycles", 2, "faults.cu:50:", "It may be endless, or only too long to follow"},
        {"waits_for_block", 0, "faults.cu:55:", "or wait for the host, another kernel or another block"},
        {"waits_for_block", 0, "faults.cu:55:", "depends on argument 2, which holds zeros"},
        {"splits_barrier", 0, "faults.cu:61:", "never completes: it waits for 64 threads, 32 have arrived"},
        {"recurses", 1, "faults.cu:67:", "does the recursion end?"},
        {"allocates", 8, "faults.cu:75:", "malloc and free in a kernel"},
        {"samples_texture", 0, "faults.cu:79:",
         "does not interpret textures, which 'tex.1d.v4.f32.s32' needs; give the kernel's time with "
         "`measured`"},
    };
    gs_ptx_module *module = read_test_ptx("faults.ptx");
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        interpreted *kernel = start_interpreting(module, launch_of(cases[i].entry, cases[i].number));
        assert_false(interpret(kernel, 3));
        assert_contains(kernel->error.message, cases[i].cause);
        assert_contains(kernel->error.message, cases[i].place);
        finish_interpreting(kernel);
    }
    // The same kernels are good with other arguments, though the file has some that cannot run.
    static const struct {
        const char *entry;
        int number;
    } good[] = {{"overruns", 0}, {"overruns_local", 3}, {"misaligned", 4}, {"asserts", 64},
                {"traps", 0},    {"cycles", 25},        {"recurses", -200}};
    for (size_t i = 0; i < GS_COUNT_OF(good); i++) {
        interpreted *kernel = start_interpreting(module, launch_of(good[i].entry, good[i].number));
        assert_true(interpret(kernel, 3));
        finish_interpreting(kernel);
    }
    gs_ptx_module_free(module);
}

static void a_fill_decides_only_through_a_load_that_steers(void **state) {
    (void)state;
    gs_ptx_module *module = read_test_ptx("faults.ptx");
    interpreted *kernel = start_interpreting(module, launch_of("gathers", 0));
    assert_int_equal(gs_deciding_load(kernel->interpreter, 1), GS_PTX_NONE);
    assert_true(interpret(kernel, 0));
    assert_int_equal(gs_deciding_load(kernel->interpreter, 0), GS_PTX_NONE);
    assert_int_equal(module->instructions.items[gs_deciding_load(kernel->interpreter, 1)].place.line, 83);
    finish_interpreting(kernel);
    gs_ptx_module_free(module);
}

static interpreted *run_text(const char *text, int threads, gs_ptx_module **module) {
    *module = read_ptx_text(text);
    interpreted *kernel = start_interpreting(
        *module, (test_launch){"k", threads, 1, 1024, .buffers = {zeros_of(GS_ELEMENT_F32, 4096)}});
    interpret(kernel, 0);
    return kernel;
}

static void what_is_not_known_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {KERNEL("frob.s32 r0, r1;"), "test.ptx:6:1: gpusim does not know the instruction 'frob.s32'"},
        {KERNEL("add.frob.s32 r0, r1, r2;"), "'add.frob.s32'"},
        {KERNEL("add.s32 r0, r1;"), "'add.s32', or not with these operands"},
        {KERNEL("vadd.s32.s32.s32 r0, r1.b0, r2;"), "'vadd.s32.s32.s32'"},
        {KERNEL("mov.u32 r0, %envreg3;"), "the special register '%envreg3'"},
        {KERNEL("wgmma.fence.sync.aligned;"), "(wgmma)"},
        {KERNEL("tcgen05.wait::ld.sync.aligned;"), "(tcgen05)"},
        {KERNEL("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [a, {r0, r1}], [r2];"), "bulk copies"},
        {KERNEL("mapa.shared::cluster.u32 r0, r1, 1;"), "distributed shared memory"},
        {KERNEL("sust.b.1d.b32.trap [a, {r0}], {r1};"), "surfaces"},
        {".version 8.0\n.target sm_90\n.extern .func cudaLaunchDeviceV2();\n.entry k(.param .u64 out) { call "
         "cudaLaunchDeviceV2; }",
         "dynamic parallelism"},
        {".version 8.0\n.target sm_90\n.extern .func f();\n.entry k(.param .u64 out) { call f; }",
         "'f' is called, but not defined"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        gs_ptx_module *module;
        interpreted *kernel = run_text(cases[i][0], 32, &module);
        assert_null(kernel->interpreter);
        assert_contains(kernel->error.message, cases[i][1]);
        finish_interpreting(kernel);
        gs_ptx_module_free(module);
    }
}

// As in the machine code that ptxas makes of them for sm_90.
static void matrix_moves_and_copies_are_seen_as_the_machines_requests(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int requests, bytes;
        uint32_t lanes;
        int from_0_to_1, from_0_to_4; // between the addresses of those lanes in the first request
    } cases[] = {
        {KERNEL("wmma.load.a.sync.aligned.row.m16n16k16.global.f16 " EIGHT ", [a], 64;"), 4, 4, ~0U, 4, 128},
        {KERNEL("wmma.load.b.sync.aligned.row.m16n16k16.global.f16 " EIGHT ", [a], 64;"), 4, 4, ~0U, 4, 128},
        {KERNEL("wmma.load.a.sync.aligned.col.m32n8k16.shared.f16 " EIGHT ", [tile], 64;"), 8, 16, 0xff, 128,
         512},
        {KERNEL("wmma.load.a.sync.aligned.col.m16n16k16.shared.s8 {r0, r1}, [tile], 64;"), 8, 1, ~0U, 256, 1},
        {KERNEL("wmma.store.d.sync.aligned.row.m16n16k16.global.f32 [a], " EIGHT ", 64;"), 4, 8, ~0U, 8, 256},
        {KERNEL("wmma.store.d.sync.aligned.col.m16n16k16.global.f32 [a], " EIGHT ", 64;"), 8, 4, ~0U, 512, 4},
        {KERNEL("shl.b32 t, t, 5; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {r0, r1}, [t];"), 2, 16, 0xff, 32,
         128},
        {KERNEL("setp.lt.u32 p, t, 8; selp.b32 r0, 16, 0, p; shl.b32 t, t, 4; mad.wide.u32 a, t, 128, a;"
                "cp.async.cg.shared.global [t], [a], 16, r0;"),
         2, 16, 0xff, 2048, 8192},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        gs_ptx_module *module;
        interpreted *kernel = run_text(cases[i].text, 32, &module);
        assert_string_equal(kernel->error.message, "");
        assert_int_equal(kernel->requests, cases[i].requests);
        assert_int_equal(kernel->first_request.bytes, cases[i].bytes);
        assert_int_equal(kernel->first_request.lanes, cases[i].lanes);
        assert_int_equal(kernel->first_addresses[1] - kernel->first_addresses[0], cases[i].from_0_to_1);
        assert_int_equal(kernel->first_addresses[4] - kernel->first_addresses[0], cases[i].from_0_to_4);
        finish_interpreting(kernel);
        gs_ptx_module_free(module);
    }
}

static void divergent_lanes_join_again(void **state) {
    (void)state;
    static const char *const texts[] = {
        KERNEL("again: add.s32 r0, r0, 1; setp.lt.u32 p, r0, t; @p bra again; st.global.u32 [a], t;"),
        // The place where they join comes first in the text.
        KERNEL("setp.lt.u32 p, t, 5; @p bra aside; join: st.global.u32 [a], t; ret; aside: mov.b32 r0, 1; "
               "bra join;"),
        // Some lanes leave on the way.
        KERNEL(
            "setp.lt.u32 p, t, 9; @p bra join; setp.eq.u32 p, t, 20; @p exit; join: st.global.u32 [a], t;"),
        // One lane probes on, as in a hash table.
        KERNEL("setp.eq.u32 p, t, 0; selp.b32 r2, 20, 0, p; again: ld.volatile.shared.u32 r1, [tile];"
               "add.s32 r0, r0, 1; add.s32 r1, r1, r0; setp.lt.u32 p, r1, r2; @p bra again; st.global.u32 "
               "[a], t;"),
        // A lock, which each lane takes in its turn.
        KERNEL("spin: atom.shared.cas.b32 r0, [tile], 0, 1; setp.ne.u32 p, r0, 0; @p bra spin;"
               "st.volatile.shared.u32 [tile], 0; bra join; join: st.global.u32 [a], t;"),
    };
    for (size_t i = 0; i < GS_COUNT_OF(texts); i++) {
        gs_ptx_module *module;
        interpreted *kernel = run_text(texts[i], 32, &module);
        assert_string_equal(kernel->error.message, "");
        assert_int_equal(kernel->global_stores, 1);
        assert_near(kernel->stored_lanes, i == 2 ? 31 : 32, 0);
        finish_interpreting(kernel);
        gs_ptx_module_free(module);
    }
}

static void arithmetic_that_decides_nothing_is_not_computed(void **state) {
    (void)state;
    gs_ptx_module *lean_module, *busy_module;
    interpreted *lean = run_text(KERNEL("st.global.u32 [a], r0;"), 32, &lean_module);
    interpreted *busy = run_text(KERNEL("div.s32 r0, t, 3; sin.approx.f32 r0, r0; shfl.sync.bfly.b32 r0, r0, "
                                        "1, 31, -1; st.global.u32 [a], r0;"),
                                 32, &busy_module);
    assert_int_equal(busy->run.instructions, lean->run.instructions);
    finish_interpreting(lean);
    finish_interpreting(busy);
    gs_ptx_module_free(lean_module);
    gs_ptx_module_free(busy_module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_told_with_their_source_line),
        cmocka_unit_test(a_fill_decides_only_through_a_load_that_steers),
        cmocka_unit_test(what_is_not_known_is_named),
        cmocka_unit_test(matrix_moves_and_copies_are_seen_as_the_machines_requests),
        cmocka_unit_test(divergent_lanes_join_again),
        cmocka_unit_test(arithmetic_that_decides_nothing_is_not_computed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
