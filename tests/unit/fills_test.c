// The values that buffers begin with.
#include <math.h>

#include "code/arguments.h"
#include "support/check.h"

static void halves_round_to_the_nearest_and_ties_to_even(void **state) {
    (void)state;
    static const gs_element_type types[] = {GS_ELEMENT_F16, GS_ELEMENT_BF16};
    static const uint64_t infinities[] = {0x7c00, 0x7f80};
    for (int i = 0; i < 2; i++)
        for (uint64_t bits = 0; bits + 1 < infinities[i]; bits++) {
            double low = gs_floating_value(types[i], bits), high = gs_floating_value(types[i], bits + 1);
            double middle = (low + high) / 2;
            assert_int_equal(gs_element_bits(types[i], low), bits);
            assert_int_equal(gs_element_bits(types[i], -low), bits | 0x8000);
            assert_int_equal(gs_element_bits(types[i], nextafter(middle, 0)), bits);
            assert_int_equal(gs_element_bits(types[i], middle), bits + (bits & 1));
            assert_int_equal(gs_element_bits(types[i], nextafter(middle, high)), bits + 1);
        }
    assert_int_equal(gs_element_bits(GS_ELEMENT_F16, 1), 0x3c00);
    assert_int_equal(gs_element_bits(GS_ELEMENT_F16, 0x1p-24), 1);
    assert_int_equal(gs_element_bits(GS_ELEMENT_F16, 65519), 0x7bff);
    assert_int_equal(gs_element_bits(GS_ELEMENT_F16, 65520), 0x7c00);
    assert_int_equal(gs_element_bits(GS_ELEMENT_BF16, -2), 0xc000);
    assert_int_equal(gs_element_bits(GS_ELEMENT_BF16, INFINITY), 0x7f80);
}

static void a_uniform_fill_never_rounds_out_of_its_range(void **state) {
    (void)state;
    static const double ranges[][2] = {{0, 1}, {-1, 0}, {0.3, 0.32}, {-0.32, -0.3}, {-1e-7, 0}};
    for (gs_element_type type = 0; type <= GS_ELEMENT_F64; type++)
        for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
            gs_buffer buffer = {
                .type = type, .fill = GS_FILL_UNIFORM, .from = ranges[i][0], .to = ranges[i][1]};
            for (int index = 0; index < 20000; index++) {
                double value = gs_floating_value(type, gs_initial_element(&buffer, index));
                assert_true(value >= buffer.from && value < buffer.to);
            }
        }
}

static void whole_numbers_are_drawn_evenly_and_without_the_upper_end(void **state) {
    (void)state;
    gs_buffer buffer = {.type = GS_ELEMENT_I8, .fill = GS_FILL_UNIFORM, .from = -2, .to = 3, .seed = 7};
    int counts[256] = {0};
    for (int index = 0; index < 50000; index++)
        counts[gs_initial_element(&buffer, index)]++;
    for (int value = -128; value < 128; value++)
        assert_in_range(counts[value & 0xff], value >= -2 && value < 3 ? 9600 : 0,
                        value >= -2 && value < 3 ? 10400 : 0);
}

static void steps_wrap_and_data_is_read_by_element(void **state) {
    (void)state;
    assert_int_equal(gs_initial_element(&(gs_buffer){GS_ELEMENT_U8, .fill = GS_FILL_STEP, .from = 3}, 100),
                     44);
    assert_int_equal(gs_initial_element(&(gs_buffer){GS_ELEMENT_I32, .fill = GS_FILL_STEP, .from = 0.25}, 11),
                     2);
    assert_int_equal(gs_initial_element(&(gs_buffer){GS_ELEMENT_I16, .from = -1}, 5), 0xffff);
    const int16_t data[] = {1, -2, 3};
    assert_int_equal(gs_initial_element(&(gs_buffer){GS_ELEMENT_I16, .fill = GS_FILL_DATA, .data = data}, 1),
                     0xfffe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_to_the_nearest_and_ties_to_even),
        cmocka_unit_test(a_uniform_fill_never_rounds_out_of_its_range),
        cmocka_unit_test(whole_numbers_are_drawn_evenly_and_without_the_upper_end),
        cmocka_unit_test(steps_wrap_and_data_is_read_by_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
