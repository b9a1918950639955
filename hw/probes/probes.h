// Direct probes for what no scenario can show. They write raw samples; calibrate/ makes parameters of them.
//
// The file is YAML. `device` is a device profile of the GPU's attributes. `samples` has rows of numbers, with
// times in nanoseconds, under these names:
//   highest_clock   hertz
//   clock           cycles, time
//   interruption    time taken away by other processes, time watched
//   turn            time on the GPU, time until the next turn; of one of two busy contexts
//   carveout        threads per block, shared bytes per block, the setting that the driver chose
//   tf32, bf16, fp8 operations, time; of a cuBLASLt GEMM
// and, with times in cycles between two requests:
//   chase           bytes, latency; with the largest carve-out
//   l1_lines, bank_conflict, constant, shared_integer_atomic, shared_float_atomic, integer_atomic,
//   float_atomic
//                   lines, ways, addresses or lanes of a request, time
//   barrier, loop   warps, time
//   sm_load, sm_store, sm_request   bytes or lines of a request, time; of one SM
//   l2_request      time of 32 sectors in 8 lines, and in 32
//   partial_store   time of four lines that are stored whole, and in part
//   scattered, pool time of 32 pieces of DRAM in order or from 3 times the size of L2, and from 16 times
#pragma once

#include "hw/driver.h"

// The GPU must have been entered. A probe that cannot run leaves its samples out and says so on stderr.
bool gs_run_probes(gs_gpu *gpu, bool attributes_only, const char *path, gs_error *error);
