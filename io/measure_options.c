#include "io/measure_options.h"

#include "io/kernel_options.h"

static const struct argp_option options[] = {
    {"output", 'o', "FILE", 0, "Write the measurement here: JSON, gzipped if it ends in .gz", 0},
    {"runs", GS_MEASURE_RUNS, "N", 0, "Take the median of N runs (default 9)", 0},
    {"blocks", GS_MEASURE_BLOCKS, 0, 0, "Also record each block's SM, start and end", 0},
    {"set", 's', "PATH=VALUE", 0, "Change a value of every scenario, as in kernels.gemm.block=128", 0},
    {"device", 'd', "NAME", 0, "The profile that describes this GPU, if not the catalogue's", 0},
    {"gpu", GS_MEASURE_GPU, "N", 0, "Which of this machine's GPUs (default 0)", 0},
    {"timeout", GS_MEASURE_TIMEOUT, "SECONDS", 0, "Give up on a scenario after this long (default 120)", 0},
    {"progress", GS_MEASURE_PROGRESS, 0, 0, "Print 'DONE/TOTAL NAME' after each scenario, and no results", 0},
    {0}};

struct argp gs_measure_argp(argp_parser_t parser) {
    static const struct argp_child children[] = {{.argp = &gs_kernel_argp}, {0}};
    return (struct argp){.options = options,
                         .children = children,
                         .parser = parser,
                         .args_doc = "SCENARIO... -o FILE",
                         .doc = "Run scenarios on a real GPU, each on its own, and record their times. A "
                                "SCENARIO may be a folder, or a .cu or .ptx file."};
}
