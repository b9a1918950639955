// The options of `gpusim measure`. gpusim-hw acts on them, and gpusim explains them even where it is missing.
#pragma once

#include <argp.h>

enum {
    GS_MEASURE_RUNS = 256,
    GS_MEASURE_BLOCKS,
    GS_MEASURE_GPU,
    GS_MEASURE_TIMEOUT,
    GS_MEASURE_PROGRESS,
    GS_MEASURE_ATTRIBUTES
};

// The parser must give its child a gs_kernel_options.
struct argp gs_measure_argp(argp_parser_t parser);
