// Reads the input as PTX, and runs a block of its first kernels, both sliced and exact.
#include <string.h>

#include "code/interpreter.h"
#include "fuzz/fuzz.h"

enum {
    MOST_ENTRIES = 2,
    MOST_BUFFERS = 4,
    MOST_PARAMETER_BYTES = 256
};

static void accessed(void *context, const gs_warp_access *access) {
    (void)context;
    fuzz_require(access->lanes && access->bytes > 0 && access->weight > 0, "a request asks for something");
    fuzz_require(access->space > GS_PTX_GENERIC && access->space < GS_PTX_PARAMETER,
                 "a request is to a real space");
}

static void passed(void *context, int warp, int basic_block, uint32_t lanes, uint32_t taken, double weight) {
    (void)context, (void)warp, (void)basic_block;
    fuzz_require(lanes && !(taken & ~lanes) && weight > 0, "a pass has lanes");
}

static void run(const gs_code_launch *launch, bool exact) {
    gs_interpreter_options options = {exact, .loop_budget = 50, .resident_blocks = 3, .patience = 0.0005};
    gs_warp_observer observer = {NULL, accessed, passed, NULL};
    gs_error error = {""};
    gs_block_run block;
    gs_interpreter *interpreter = gs_interpreter_new(launch, &options, &error);
    bool ran = interpreter && gs_interpret_block(interpreter, 4, &observer, &block, &error);
    fuzz_require(ran || *error.message, "a failure has a message");
    gs_interpreter_free(interpreter);
}

static void run_entry(const gs_ptx_module *module, int entry) {
    const gs_ptx_function *function = &module->functions.items[entry];
    uint8_t parameters[MOST_PARAMETER_BYTES] = {0};
    gs_buffer buffers[MOST_BUFFERS];
    int count = 0, number = 1000;
    for (int i = 0; i < function->parameter_count; i++) {
        const gs_ptx_parameter *parameter = &function->parameters[i];
        if (parameter->bytes == 8 && count < MOST_BUFFERS)
            buffers[count++] = (gs_buffer){
                GS_ELEMENT_I32,    1 << 20, GS_FILL_UNIFORM, .to = 8, .parameter_offset = parameter->offset,
                .name = "a buffer"};
        else if (parameter->bytes == sizeof number)
            memcpy(parameters + parameter->offset, &number, sizeof number);
    }
    gs_code_launch launch = {module,     entry, {3, 2, 1},
                             {32, 2, 1}, 4096,  {parameters, function->parameter_bytes, buffers, count}};
    run(&launch, true);
    launch.block[0] = 23;
    run(&launch, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gs_error error = {""};
    gs_ptx_module *module = gs_read_ptx("input.ptx", (const char *)data, size, &error);
    fuzz_require(module || *error.message, "a refusal has a message");
    for (int i = 0, entries = 0; module && i < (int)module->functions.count && entries < MOST_ENTRIES; i++)
        if (module->functions.items[i].is_entry &&
            module->functions.items[i].parameter_bytes <= MOST_PARAMETER_BYTES) {
            run_entry(module, i);
            entries++;
        }
    gs_ptx_module_free(module);
    return 0;
}
