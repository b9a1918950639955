#include <string.h>

#include "base/text_stream.h"
#include "support/check.h"
#include "support/interpreted.h"

#define HEAD ".version 8.0\n.target sm_90a, debug\n.address_size 64\n"
#define KERNEL(body) HEAD ".entry k(.param .u32 n) {\n.reg .b32 r<9>; .reg .pred p, q;\n" body "\n}\n"

static const gs_ptx_instruction *find(const gs_ptx_module *module, const char *start) {
    for (size_t i = 0; i < module->instructions.count; i++)
        if (gs_ptx_is(&module->instructions.items[i], start))
            return &module->instructions.items[i];
    fail_msg("there is no %s", start);
    return NULL;
}

static void heads_and_operands_are_read(void **state) {
    (void)state;
    gs_ptx_module *module = read_ptx_text(
        "\xef\xbb\xbf// made by hand\r\n.version 8.0\r\n.target sm_90a /* or later */\r\n"
        ".visible .entry k(.param .u8 flag, .param .u64 .ptr .global .align 1 out, .param .align 16 .b8 "
        "pair[32])\r\n"
        ".maxntid 32, 4, 2 .minnctapersm 3 .maxnreg 40 .reqntid 64, 2\r\n{\r\n"
        ".reg .b32 %r<4>; .reg .b64 %rd<2>; .reg .pred %p<2>; .local .align 4 .b8 depot[20];\r\n"
        "{ .reg.b16 %r1; neg.s16 %r1, -(2 + 3 * 0x10); }\r\n"
        "@!%p1 ld.global.nc.v4.b32 {%r1, _, %r2, _}, [%rd1+-16];\r\n}");
    const gs_ptx_function *entry = &module->functions.items[0];
    assert_int_equal(module->target, 90);
    assert_true(entry->is_entry && entry->parameters[2].is_struct && !entry->parameters[1].is_struct);
    assert_string_equal(entry->parameters[1].type, "u64");
    assert_int_equal(entry->parameters[1].offset, 8);
    assert_int_equal(entry->parameter_bytes, 48);
    assert_int_equal(entry->local_bytes, 20);
    assert_true(entry->most_threads == 256 && entry->least_blocks == 3 && entry->most_registers == 40);
    assert_memory_equal(entry->required_block, ((int[]){64, 2, 1}), sizeof entry->required_block);

    const gs_ptx_instruction *load = find(module, "ld"), *inner = find(module, "neg");
    assert_int_equal(inner->sources[0].value, (uint64_t)-50);
    assert_int_equal(module->register_bits.items[inner->results[0]], 16);
    assert_int_equal(module->register_bits.items[load->results[0]], 32);
    assert_true(load->guard_negated && load->access == GS_PTX_LOAD && load->space == GS_PTX_GLOBAL);
    assert_true(load->bytes == 16 && load->offset == -16 && load->result_count == 2 &&
                load->destination_count == 4);
    assert_int_equal(load->place.line, 9);
    gs_ptx_module_free(module);
}

// These are the addresses that ptxas gives them.
static void shared_variables_are_laid_out_in_their_order(void **state) {
    (void)state;
    gs_ptx_module *module = read_ptx_text(
        HEAD ".extern .shared .align 4 .b8 x[]; .shared .b8 unused[99];\n"
             ".entry k() { .reg .b32 r; .shared .b8 a[3]; .shared .f64 b[5]; .shared .b16 c[7]; .shared "
             ".v4.f32 d[2]; .shared .b8 e[9];\n"
             "mov.u32 r, x; mov.u32 r, e; mov.u32 r, d; mov.u32 r, c; mov.u32 r, b+4; mov.u32 r, a; }");
    static const uint64_t addresses[] = {112, 96, 64, 48, 12, 0};
    for (size_t i = 0; i < GS_COUNT_OF(addresses); i++)
        assert_int_equal(module->instructions.items[i].sources[0].value, addresses[i]);
    assert_int_equal(module->functions.items[0].shared_bytes, 112);
    gs_ptx_module_free(module);
}

static void places_are_the_innermost_of_the_users(void **state) {
    (void)state;
    gs_ptx_module *module =
        read_ptx_text(KERNEL("abs.s32 r0, r0;\n.loc 1 10 3\n.loc 3 20 5, function_name $L1, "
                             "inlined_at 1 10 3\n"
                             ".loc 2 400 1, function_name $L2+4, inlined_at 3 20 5\nadd.s32 r0, r0, "
                             "1;\n"
                             ".loc 1 12 7\n.loc 1 0 7\nsub.s32 r0, r0, 1;\n.loc 4 290 1\nneg.s32 r0, "
                             "r0;") ".file 1 \"C:\\\\work\\\\caf\\303\\251.cu\", 1700000000, 512\n"
                                    ".file 2 "
                                    "\"/usr/local/cuda/bin/../targets/x86_64-linux/include/"
                                    "sm_30_intrinsics.hpp\"\n"
                                    ".file 3 \"/home/cuda/include\" \"sm_tools.cuh\"\n.file 4 "
                                    "\"site-packages/triton/language/standard.py\"\n"
                                    ".section .debug_str { $L1: .b8 95, 0 }");
    static const struct {
        const char *opcode, *file;
        int line;
    } expected[] = {{"abs", "test.ptx", 6},
                    {"add", "/home/cuda/include/sm_tools.cuh", 20},
                    {"sub", "C:/work/caf\u00e9.cu", 12},
                    {"neg", "C:/work/caf\u00e9.cu", 12}};
    for (size_t i = 0; i < GS_COUNT_OF(expected); i++) {
        assert_string_equal(find(module, expected[i].opcode)->place.file, expected[i].file);
        assert_int_equal(find(module, expected[i].opcode)->place.line, expected[i].line);
    }
    gs_ptx_module_free(module);
}

static void loops_are_found_and_told_apart(void **state) {
    (void)state;
    gs_ptx_module *module = read_ptx_text(
        KERNEL("ld.param.u32 r8, [n];\n"
               "outer: mov.u32 r1, 1;\n"
               "inner: .pragma \"nounroll\"; shl.b32 r1, r1, 1; setp.lt.u32 p, r1, r8; @p bra inner;\n"
               "add.s32 r2, r0, 4; mov.u32 r0, r2; setp.lt.s32 p, r2, r8; @p bra outer;\n"
               "last: mad.lo.s32 r3, r8, 2, r3; setp.gt.s32 p, r3, 99; @!p bra last; ret;"));
    assert_int_equal(module->blocks.count, 6);
    assert_int_equal(module->loops.count, 3);
    const gs_ptx_basic_block *blocks = module->blocks.items;
    const gs_ptx_loop *outer = &module->loops.items[blocks[1].loop],
                      *inner = &module->loops.items[blocks[2].loop];
    const gs_ptx_loop *last = &module->loops.items[blocks[4].loop];
    assert_true(outer->header == 1 && outer->latch == 3 && inner->parent == blocks[1].loop);
    assert_true(outer->counted && outer->constant_step && !outer->no_unroll && !outer->ends_by_data);
    assert_true(!inner->counted && inner->no_unroll && inner->ends_by_data);
    assert_true(last->counted && !last->constant_step && last->parent == GS_PTX_NONE);
    assert_true(outer->carried_count == 1 && outer->carried[0].change == GS_PTX_FIXED_STEP);
    assert_true(blocks[3].successors[0] == 1 && blocks[3].successors[1] == 4);
    gs_ptx_module_free(module);
}

static void assert_refused(const char *text, const char *message) {
    gs_error error;
    assert_null(gs_read_ptx("bad.ptx", text, strlen(text), &error));
    assert_contains(error.message, message);
}

static void errors_have_their_place_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "bad.ptx:1:1: this is not PTX"},
        {"#include <cuda.h>", "bad.ptx:1:1: this is not PTX"},
        {"\xff\xfe.", "UTF-16"},
        {".version 8.0\n.target sm_70\n.address_size 32",
         "bad.ptx:3:1: gpusim reads only PTX with 64-bit addresses"},
        {HEAD ".entry k() {\nret;",
         "bad.ptx:5:5: expected an instruction, a declaration or '}', but the file ends here"},
        {HEAD "/* open", "bad.ptx:4:1: this comment is never closed"},
        {HEAD ".const .u32 a[2] = {1, 2, 3};", "more initial values than elements"},
        {HEAD ".shared .b8 a[99999999999][99999999999];", "larger than any GPU allows"},
        {HEAD ".entry k() { ret; }\n.entry k() { ret; }", "bad.ptx:5:8: 'k' is defined twice"},
        {KERNEL("add.s32 r0, r9, 1;"), "bad.ptx:6:13: 'r9' is not declared"},
        {KERNEL("add.s32 r0, r1, 1\nret;"), "bad.ptx:7:1: expected ';', but found 'ret'"},
        {KERNEL("mov.u64 r0, 0x10000000000000000;"), "is not a number of at most 64 bits"},
        {KERNEL("{ inside: ret; } bra inside;"), "bad.ptx:6:22: there is no label 'inside'"},
    };
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void what_passes_a_limit_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *start, *repeated, *message;
    } cases[] = {{".entry k() ", "{", "at most 64 nested braces"},
                 {".const .u32 a = ", "(", "nested more than 64 deep"},
                 {".entry k() { .reg .b32 r; add.s32 r", ", r", "at most 1024 operands"},
                 {"", ".func f%d();", "at most 8192 functions"}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        gs_text_stream gathered;
        FILE *stream = gs_text_stream_open(&gathered);
        fprintf(stream, HEAD "%s", cases[i].start);
        for (int k = 0; k < 10000; k++)
            fprintf(stream, cases[i].repeated, k);
        char *text = gs_text_stream_close(&gathered);
        assert_refused(text, cases[i].message);
        gs_free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heads_and_operands_are_read),
        cmocka_unit_test(shared_variables_are_laid_out_in_their_order),
        cmocka_unit_test(places_are_the_innermost_of_the_users),
        cmocka_unit_test(loops_are_found_and_told_apart),
        cmocka_unit_test(errors_have_their_place_and_cause),
        cmocka_unit_test(what_passes_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
