// The first line of the input is a --kernel, and each other line an --arg.
#include <string.h>

#include "fuzz/fuzz.h"
#include "io/kernel_options.h"

static const char ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                          ".entry _Z1aIjEvPT_if(.param .u64 p, .param .u32 n, .param .f32 x) {ret;}\n"
                          ".entry _ZN2ns1bE6Record(.param .align 8 .b8 r[24]) {ret;}\n"
                          ".entry c(.param .b64 p) {ret;}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gs_arena arena = {0};
    char *lines = gs_arena_text(&arena, size ? (const char *)data : "", size);
    gs_kernel_options options = {.entry = strsep(&lines, "\n"), .grid = "1", .block = "32"};
    while (lines && *lines)
        GS_PUSH(options.arguments, strsep(&lines, "\n"));
    gs_error error = {""};
    gs_document *description = gs_describe_code("k.ptx", &options, &error);
    fuzz_require(description || *error.message, "a refusal has a message");
    if (description) {
        gs_add_text(description, description->root, "device", "a100");
        gs_add_text(description, gs_node_get(gs_node_get(description->root, "kernels")->first, "code"), "ptx",
                    ptx);
        fuzz_description(description);
    }
    gs_document_free(description);
    gs_release_kernel_options(&options);
    gs_arena_release(&arena);
    return 0;
}
