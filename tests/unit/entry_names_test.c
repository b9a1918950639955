// Which kernel of a module a name means.
#include <string.h>

#include "code/signature.h"
#include "support/check.h"

static gs_ptx_function functions[] = {
    {"_Z5priceIfEvPT_", true},               // 0: price<float>(float*)
    {"_Z5priceIdEvPT_", true},               // 1
    {"_ZN2ns4tileIjLj32ELb1EEEvPKT_", true}, // 2: ns::tile<unsigned int, 32u, true>(unsigned int const*)
    {"_Z3addPfi", true},                     // 3
    {"_Z3addPdl", true},                     // 4
    {"plain", true},                         // 5
    {"_ZN2ns5plainEv", true},                // 6
    {"_ZN12_GLOBAL__N_16hiddenEPh", true},   // 7
    {"_Z4modeIL4Mode1ELc65EEvv", true},      // 8: mode<(Mode)1, (char)65>()
    {"_Z6helperv", false},
};
static const gs_ptx_module module = {.functions = {functions, GS_COUNT_OF(functions)}};

static void names_are_found_however_they_are_spelled(void **state) {
    (void)state;
    static const struct {
        const char *written;
        int entry;
    } cases[] = {{"price<float>", 0},
                 {" price < double > ", 1},
                 {"void price<double>(double *)", 1},
                 {"_Z5priceIfEvPT_", 0},
                 {"tile", 2},
                 {"::ns::tile<unsigned, 32, true>", 2},
                 {"tile<std::uint32_t,32U,1>(const unsigned int *__restrict__)", 2},
                 {"add(float*, int)", 3},
                 {"add(double*, long int)", 4},
                 {"plain", 5},
                 {"ns::plain", 6},
                 {"hidden(uint8_t*)", 7},
                 {"mode<1, 65>", 8}};
    for (size_t i = 0; i < GS_COUNT_OF(cases); i++) {
        int entry = -1;
        if (gs_match_entry(&module, cases[i].written, &entry) != 1 || entry != cases[i].entry)
            fail_msg("%s gives %d", cases[i].written, entry);
    }
}

static void other_names_fit_none_or_several(void **state) {
    (void)state;
    static const char *const wrong[] = {
        "pric",     "rice", "price<int>", "helper", "s::tile", "tile<int, 32, true>",
        "add(int)", "(",    "<",          "const"};
    int entry = 0;
    for (size_t i = 0; i < GS_COUNT_OF(wrong); i++)
        assert_int_equal(gs_match_entry(&module, wrong[i], &entry), 0);
    gs_arena arena = {0};
    assert_string_equal(gs_list_entries(&module, "price", &arena), "price<float> and price<double>");
    assert_string_equal(gs_list_entries(&module, "add", &arena), "add(float*, int) and add(double*, long)");
    assert_memory_equal(gs_list_entries(&module, "Hide", &arena), "hidden, ", strlen("hidden, "));
    assert_int_equal(gs_match_entry(&module, NULL, &entry), 9);
    gs_arena_release(&arena);
}

static void only_a_name_with_template_arguments_reaches_the_compiler(void **state) {
    (void)state;
    assert_true(gs_is_template_instance("ns::k<unsigned long *, pair<int, Mode::fast>, -3>"));
    static const char *const others[] = {
        "k",      "<int>",          "k<int",  "k<int>>", "k<int>, x<int>", "k<int>; int x<1>",
        "k<f()>", "k<1\n#error\n>", "k<1/*>", "k<\"a\">"};
    for (size_t i = 0; i < GS_COUNT_OF(others); i++)
        assert_false(gs_is_template_instance(others[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_found_however_they_are_spelled),
        cmocka_unit_test(other_names_fit_none_or_several),
        cmocka_unit_test(only_a_name_with_template_arguments_reaches_the_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
