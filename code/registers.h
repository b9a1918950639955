// The registers that a kernel needs, from the values that are live at once in its PTX.
#pragma once

#include "code/ptx.h"

// Fills `pressure`, which has room for each basic block of the module, with the registers that ptxas would
// need there, and returns the most. Blocks that the kernel cannot reach are left alone.
int gs_estimate_registers(const gs_ptx_module *module, int entry, int *pressure);
