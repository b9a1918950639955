// The command line of `gpusim calibrate`. gpusim checks it and gives its help; gpusim-fit acts on it.
#pragma once

#include "base/memory.h"

typedef struct gs_calibrate_options {
    const char *output, *host_output, *keep, *from, *residuals, *gpu;
    GS_ARRAY(const char *) aliases;
} gs_calibrate_options;

// Exits after --help, or if the command line is wrong. Release with gs_free(aliases.items).
gs_calibrate_options gs_read_calibrate_options(int argc, char **argv);
