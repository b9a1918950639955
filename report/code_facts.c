#include "report/code_facts.h"

#include <string.h>

#include "code/code.h"

enum {
    MOST_SAMPLED_KERNELS = 3
};

bool gs_has_estimated_registers(const gs_kernel *kernel) {
    return kernel->code && kernel->code->resources.registers_estimated;
}

void gs_write_code_json(gs_json *json, const gs_kernel *kernel) {
    const gs_code *code = kernel->code;
    if (!code)
        return;
    gs_json_open_object(json, "code");
    gs_json_text(json, "file", code->file);
    gs_json_text(json, "entry", code->entry);
    gs_json_text(json, "symbol", code->symbol);
    gs_json_integer(json, "registers", code->resources.registers);
    gs_json_bool(json, "registers_estimated", code->resources.registers_estimated);
    gs_json_integer(json, "spill_store_bytes", code->resources.spill_store_bytes);
    gs_json_integer(json, "spill_load_bytes", code->resources.spill_load_bytes);
    gs_json_integer(json, "dynamic_shared", code->dynamic_shared);
    gs_json_integer(json, "sampled_blocks", code->derived.sampled_blocks);
    gs_json_bool(json, "extrapolated", code->derived.extrapolated);
    gs_json_close_object(json);
}

void gs_print_estimated_registers(const gs_page *page, const gs_model *model) {
    const gs_kernel *first = NULL;
    bool others = false;
    for (size_t i = 0; i < model->kernels.count; i++) {
        const gs_kernel *kernel = &model->kernels.items[i];
        if (!gs_has_estimated_registers(kernel))
            continue;
        first = first ? first : kernel;
        others |= strcmp(first->code->symbol, kernel->code->symbol) != 0;
    }
    if (first)
        gs_print_paragraph(
            page, "", "The %d registers per thread of %s%s are estimated: no ptxas here compiles it for %s.",
            first->code->resources.registers, first->code->entry,
            others ? ", and those of other kernels," : "", model->device.name);
}

void gs_print_sampling(const gs_page *page, const gs_outcome *outcome) {
    for (size_t i = 0; i < GS_MIN(outcome->names.count, MOST_SAMPLED_KERNELS); i++) {
        const gs_kernel *kernel = &outcome->model->kernels.items[outcome->names.items[i].kernel];
        const gs_derived_work *derived = kernel->code ? &kernel->code->derived : NULL;
        if (!derived)
            continue;
        if (derived->may_miss_blocks)
            gs_print_paragraph(
                page, "",
                "Only %s of the %s blocks of %.60s were followed. If its data gives a few others far "
                "more work, it takes longer than this.",
                gs_show_count(derived->sampled_blocks).text, gs_show_count(kernel->blocks).text,
                kernel->name);
        bool uneven = !derived->may_miss_blocks && derived->block_weights.kind != GS_WEIGHTS_EVEN &&
                      !derived->draws_work && derived->sampled_blocks < kernel->blocks;
        if (uneven)
            gs_print_paragraph(
                page, "", "The blocks of %.60s differ in their work, which is estimated from %s of the %s%s.",
                kernel->name, gs_show_count(derived->sampled_blocks).text, gs_show_count(kernel->blocks).text,
                derived->extrapolated ? ", with long loops extrapolated" : "");
        else if (derived->extrapolated)
            gs_print_paragraph(
                page, "",
                "The work in the long loops of %.60s is extrapolated from some of their iterations.",
                kernel->name);
    }
}
