// Runs blocks of a kernel in the interpreter, and adds up what its observer sees.
#pragma once

#include "code/interpreter.h"

enum {
    MOST_TEST_BUFFERS = 2
};

// The buffers are the first parameters, and `number` is the one after them, if the kernel has it.
typedef struct test_launch {
    const char *entry;
    int threads, blocks, dynamic_shared;
    gs_buffer buffers[MOST_TEST_BUFFERS];
    int number;
    gs_interpreter_options options;
} test_launch;

typedef struct interpreted {
    test_launch given;
    gs_code_launch launch;
    uint8_t parameters[32];
    gs_interpreter *interpreter; // null if the kernel was refused
    gs_error error;

    // Of the last block.
    gs_block_run run;
    double *lanes_passed;   // by basic block, weighted
    double *lanes_accessed; // by instruction, weighted
    double stored_lanes;    // to global memory, weighted
    int requests, global_stores;
    gs_warp_access first_request;
    uint64_t first_addresses[32];
    uint64_t lowest_stored, highest_stored; // offsets in the first buffer
    uint64_t digest;                        // of all events, in any order
} interpreted;

// From tests/code/.
gs_ptx_module *read_test_ptx(const char *name);
// It must be good.
gs_ptx_module *read_ptx_text(const char *text);
gs_buffer zeros_of(gs_element_type type, int64_t count);

interpreted *start_interpreting(const gs_ptx_module *module, test_launch given);
bool interpret(interpreted *kernel, int64_t block);
void finish_interpreting(interpreted *kernel);
