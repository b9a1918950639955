#include "base/parallel.h"
#include "hw/benchmark.h"

#include <string.h>

int gs_add_binary(gs_binaries *binaries, char *source, int max_registers) {
    int64_t *index = gs_map_slot(&binaries->by_source, source, strlen(source));
    if (*index == GS_ABSENT) {
        *index = (int64_t)binaries->list.count;
        GS_PUSH(binaries->list, (gs_binary){.source = source, .max_registers = max_registers});
    } else {
        gs_free(source);
    }
    return (int)*index;
}

// Some instructions cannot be compiled under a tight limit, even where the result would keep within it.
static bool compile(gs_binary *binary, int architecture, gs_error *error) {
    return gs_compile_cuda(binary->source, architecture, binary->max_registers, &binary->cubin, error) ||
           (binary->max_registers && gs_compile_cuda(binary->source, architecture, 0, &binary->cubin, error));
}

typedef struct compilation {
    gs_binaries *binaries;
    int architecture;
} compilation;

static void compile_binary(void *context, int64_t index, int worker) {
    const compilation *self = context;
    gs_binary *binary = &self->binaries->list.items[index];
    gs_error error;
    (void)worker;
    if (binary->max_registers != GS_SOURCE_IS_PTX && !compile(binary, self->architecture, &error)) {
        binary->failure = GS_NEW(gs_error, 1);
        *binary->failure = error;
    }
}

void gs_compile_binaries(gs_binaries *binaries, int architecture) {
    gs_in_parallel((int64_t)binaries->list.count, compile_binary, &(compilation){binaries, architecture},
                   NULL, NULL);
}

void gs_binaries_release(gs_binaries *binaries) {
    for (size_t i = 0; i < binaries->list.count; i++) {
        gs_free(binaries->list.items[i].source);
        gs_free(binaries->list.items[i].cubin.image);
        gs_free(binaries->list.items[i].failure);
    }
    gs_free(binaries->list.items);
    gs_map_release(&binaries->by_source);
    *binaries = (gs_binaries){0};
}
