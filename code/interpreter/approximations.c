// The C library's functions differ in their last bits from one processor to the next. These series do not.
#include <math.h>

#include "code/interpreter/numbers.h"

#define BEYOND_ANY_SINGLE 200

static double exp_minus_one(double small) {
    static const double factors[] = {1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720,
                                     1.0 / 120,     1.0 / 24,     1.0 / 6,     1.0 / 2,    1};
    double sum = 0;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        sum = (sum + factors[i]) * small;
    return sum;
}

double gs_exp2(double x) {
    if (!(fabs(x) < BEYOND_ANY_SINGLE))
        return x < 0 ? 0 : x * INFINITY;
    int whole = (int)(x + (x < 0 ? -0.5 : 0.5));
    return (1 + exp_minus_one((x - whole) * M_LN2)) * gs_double((uint64_t)(whole + 1023) << 52);
}

double gs_log2(double x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    int exponent;
    double fraction = frexp(x, &exponent);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    static const double factors[] = {1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1};
    double ratio = (fraction - 1) / (fraction + 1), sum = 0;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        sum = sum * ratio * ratio + factors[i];
    return exponent + 2 * M_LOG2E * ratio * sum;
}

static double sine_of_turns(double turns) {
    static const double factors[] = {
        1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
    double part = turns - round(turns);
    if (fabs(part) > 0.25)
        part = copysign(0.5, part) - part;
    double angle = part * 2 * M_PI, sum = 0;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        sum = sum * angle * angle + factors[i];
    return angle * sum;
}

double gs_sin(double x) {
    return x == 0 ? x : sine_of_turns(x * (M_1_PI / 2));
}

double gs_cos(double x) {
    return sine_of_turns(x * (M_1_PI / 2) + 0.25);
}

double gs_tanh(double x) {
    double twice = 2 * fabs(x), grown = twice < 0.3 ? exp_minus_one(twice) : gs_exp2(twice * M_LOG2E) - 1;
    return copysign(isinf(grown) ? 1 : grown / (grown + 2), x);
}
