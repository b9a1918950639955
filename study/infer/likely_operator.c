#include "study/infer/likely_operator.h"

#include <math.h>

#include "models/library.h"
#include "study/infer/assumptions.h"
#include "study/infer/tile_names.h"

#define LARGEST_SIZE 1e7
#define HEAD_SIZE 128.0

enum {
    HALVINGS = 16,
    WIDE_TILE = 64, // libraries take a narrower one only for a matrix that is no wider
    SMALL_TILE = 64 * 96,
};

// All but one size, which grows with the time.
typedef struct proportions {
    gs_kernel_class kernel_class;
    gs_flop_type type;
    bool decode, backward;
    double m, n; // 0 for one that is as large as k
} proportions;

static gs_operator of_size(const proportions *known, double size) {
    gs_operator op;
    if (known->kernel_class == GS_CLASS_ATTENTION) {
        double keys = gs_assumed.likely_keys;
        op = gs_attention(known->type, size / HEAD_SIZE, 1, known->decode ? 1 : keys, keys, HEAD_SIZE);
        op.backward = known->backward;
    } else {
        op = gs_matmul(known->type, 1, known->m > 0 ? known->m : size, known->n > 0 ? known->n : size, size);
    }
    if (known->kernel_class == GS_CLASS_CONVOLUTION) {
        op.kind = GS_OP_CONVOLUTION;
        op.inputs /= gs_assumed.likely_taps;
    }
    op.approximate = true;
    return op;
}

static void read_launch(const gs_kernel *kernel, const gs_traits *traits, proportions *known) {
    gs_tile tile;
    if (!traits->is[GS_FLAG_MATH] && known->kernel_class == GS_CLASS_GEMM) {
        known->m = 1;
    } else if (gs_tile_in_name(gs_symbol_of(kernel), &tile)) {
        int narrower = GS_MIN(tile.rows, tile.columns);
        double blocks = (double)kernel->blocks;
        if (traits->is[GS_FLAG_CHIP_SIZED] && blocks <= kernel->measured->sms) {
            // Its blocks loop over the tiles, so the grid does not count them.
            known->m = narrower < WIDE_TILE || tile.rows * tile.columns <= SMALL_TILE ? narrower : 0;
        } else {
            double outputs = blocks * tile.rows * tile.columns;
            known->m = narrower < WIDE_TILE / 2 ? narrower : sqrt(outputs);
            known->n = outputs / known->m;
        }
    }
}

// The bytes tie the rows of a product to the size of its square weights, so that it goes smoothly from thin
// to square.
static gs_operator with_bytes(gs_flop_type type, double bytes, double rows) {
    gs_operator unit = gs_matmul(type, 1, 1, 1, 1);
    double weight = gs_bytes_read_by(&unit) / 2, per_row = weight + gs_bytes_written_by(&unit);
    double size = (sqrt(pow(rows * per_row, 2) + 4 * weight * bytes) - rows * per_row) / (2 * weight);
    gs_operator op = gs_matmul(type, 1, rows, fmax(size, 1), fmax(size, 1));
    op.approximate = true;
    return op;
}

static gs_operator likely_product(const gs_measured *measured, const gs_evidence *evidence, double seconds) {
    const gs_counts *counts = &evidence->counts;
    double low = 1, high = fmax(with_bytes(evidence->type, counts->bytes, 1).k / sqrt(3), 1);
    for (int step = 0; step < HALVINGS; step++) {
        double rows = sqrt(low * high);
        gs_operator op = with_bytes(evidence->type, counts->bytes, rows);
        bool too_small = counts->flops > 0
                             ? gs_flops_of(&op) < counts->flops
                             : gs_plan_operator(measured->device, measured->sms, &op).seconds < seconds;
        *(too_small ? &low : &high) = rows;
    }
    return with_bytes(evidence->type, counts->bytes, low);
}

gs_operator gs_likely_operator(const gs_kernel *kernel, const gs_evidence *evidence, gs_time alone) {
    const gs_traits *traits = &evidence->traits;
    proportions known = {evidence->counts.kernel_class, evidence->type, traits->is[GS_FLAG_DECODE],
                         .backward = traits->is[GS_FLAG_BACKWARD]};
    if (known.kernel_class != GS_CLASS_ATTENTION)
        read_launch(kernel, traits, &known);
    double seconds = (double)alone / GS_SECOND;
    if (known.kernel_class == GS_CLASS_GEMM && evidence->counts.bytes > 0 && known.m != 1)
        return likely_product(kernel->measured, evidence, seconds);
    if (evidence->counts.bytes >
        gs_assumed.likely_thin * kernel->measured->device->dram.read_bandwidth * seconds) {
        known.decode = true;
        known.m = 1;
        known.n = 0;
    }
    double low = 1, high = LARGEST_SIZE;
    for (int step = 0; step < HALVINGS; step++) {
        double size = sqrt(low * high);
        gs_operator op = of_size(&known, size);
        bool too_small =
            evidence->counts.flops > 0 && known.m != 1 && !known.decode
                ? gs_flops_of(&op) < evidence->counts.flops
                : gs_plan_operator(kernel->measured->device, kernel->measured->sms, &op).seconds < seconds;
        *(too_small ? &low : &high) = size;
    }
    return of_size(&known, low);
}
