#include "code/count/machine_table.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/memory.h"

#define FP32 [GS_MACHINE_FP32]
#define IMAD [GS_MACHINE_IMAD]
#define ALU [GS_MACHINE_ALU]
#define EITHER [GS_MACHINE_EITHER]
#define FP16 [GS_MACHINE_FP16]
#define FP64 [GS_MACHINE_FP64]
#define SFU [GS_MACHINE_SFU]
#define SHUFFLE [GS_MACHINE_SHUFFLE]
#define OTHER [GS_MACHINE_OTHER]

typedef struct row {
    const char *patterns; // separated by spaces
    float counts[GS_MACHINE_PIPE_COUNT];
    bool branches;
} row;

// The counts are of the path that ordinary values take, in the disassembly for sm_90. The first match holds.
// clang-format off
static const row rows[] = {
    {"ld.* ldu.* st.* atom.* red.* cp.* ldmatrix.* stmatrix.* prefetch* mbarrier.*", {OTHER = 1}, false},
    {"wmma.load.* wmma.store.*", {EITHER = 3, OTHER = 4}, false},
    {"bra* brx.* ret* exit bar.* barrier.* membar.* fence.* nanosleep.* activemask.* trap", {OTHER = 1}, false},
    {"call*", {EITHER = 1, OTHER = 1}, true},
    {"shfl.* movmatrix.*", {SHUFFLE = 1}, false},
    {"match.* redux.*", {SFU = 1}, false},
    {"vote.*", {ALU = 2, OTHER = -1}, false},
    {"cvta.* createpolicy.* griddepcontrol.*", {0}, false},

    {"div.r?.f64", {FP64 = 8, SFU = 1, FP32 = 1, ALU = 2, EITHER = 1, OTHER = 5}, true},
    {"rcp.r?.f64", {FP64 = 5, SFU = 1, ALU = 1, EITHER = 1, OTHER = 5}, true},
    {"sqrt.r?.f64", {FP64 = 8, SFU = 1, ALU = 1, EITHER = 4, OTHER = 5}, true},
    {"rsqrt.approx.f64", {FP64 = 5, SFU = 1, ALU = 1, EITHER = 3, OTHER = 5}, true},
    {"div.r?.*f32", {FP32 = 5, SFU = 2, OTHER = 5}, true},
    {"rcp.r?.*f32", {FP32 = 3, SFU = 1, ALU = 2, EITHER = 1, OTHER = 5}, true},
    {"sqrt.r?.*f32", {FP32 = 4, SFU = 1, ALU = 1, EITHER = 1, OTHER = 5}, true},
    {"div.*.ftz.f32 sin.* cos.*", {FP32 = 1, SFU = 1}, false},
    {"div.full.f32", {FP32 = 5, SFU = 1, ALU = 2}, false},
    {"div.approx.f32", {FP32 = 3, SFU = 1, ALU = 1}, false},
    {"ex2.*x2 tanh.*x2", {SFU = 2, ALU = 1}, false},
    {"*.approx.ftz.* tanh.* ex2.*f16", {SFU = 1}, false},
    {"rcp.approx.f32", {FP32 = 2, SFU = 1, ALU = 4}, false},
    {"*.approx.f32", {FP32 = 2, SFU = 1, ALU = 1}, false},
    {"div.?64 rem.?64", {SFU = 3, IMAD = 28, ALU = 22, EITHER = 24, OTHER = 2}, true},
    {"div.s* rem.s*", {SFU = 3, IMAD = 4, ALU = 8, EITHER = 8}, false},
    {"div.u* rem.u*", {SFU = 3, IMAD = 4, ALU = 4, EITHER = 6}, false},

    {"cvt.r?.f32.[su]32 cvt*.*f16x2.f32 cvt*.*f16.f32 cvt*.e?m?x2.* cvt.f32.bf16 cvt.pack.*", {ALU = 1}, false},
    {"cvt*.tf32.f32", {ALU = 2, EITHER = 1}, false},
    {"cvt.f32.f16 cvt.ftz.f32.f16", {FP16 = 1}, false},
    {"cvt.sat.f32.f32 cvt.ftz*.f32.f32", {FP32 = 1}, false},
    {"cvt*f[136]*", {SFU = 1}, false},
    {"cvt.[su]32.[su]64 cvt.[su]16.[su]32 cvt.[su]16.[su]64 cvt.u64.u32", {0}, false},
    {"cvt.*", {ALU = 1}, false},

    {"mov.pred and.pred or.pred xor.pred not.pred", {ALU = 1}, false},
    {"mov.?64 selp.?64 slct.?64.*", {EITHER = 2}, false},
    {"mov.*", {EITHER = 1}, false},
    {"min.*f64 max.*f64", {FP64 = 1, ALU = 3, EITHER = 1}, false},
    {"copysign.* min.*f32 max.*f32 setp.*f32 set.*f32 selp.* slct.* testp.*", {ALU = 1}, false},
    {"*.f64", {FP64 = 1}, false},
    {"*.f32", {FP32 = 1}, false},
    {"*.f32x2", {FP32 = 2, OTHER = -1}, false},
    {"*f16 *f16x2", {FP16 = 1}, false},

    {"mul.hi.?64 mad.hi.?64", {IMAD = 5, EITHER = 3}, false},
    {"mul.lo.?64 mad.lo.?64", {IMAD = 3, EITHER = 1}, false},
    {"mul.hi.* mad.hi.* mul.wide.?32 mad.wide.?32", {IMAD = 2, OTHER = -1}, false}, // one issue, two turns of the pipe
    {"mul* mad* dp4a.* dp2a.*", {IMAD = 1}, false},
    {"popc.?64 brev.?64 clz.?64 bfind*64", {SFU = 2, EITHER = 2}, false},
    {"clz.*", {SFU = 1, EITHER = 1}, false},
    {"popc.* brev.* bfind.*", {SFU = 1}, false},
    {"add*64 sub*64 neg.s64", {EITHER = 2}, false},
    {"min.?64 max.?64 abs.s64", {ALU = 4}, false},
    {"add* sub* neg.* shl.b32 shl.b16", {EITHER = 1}, false},
    {"bfe.* bfi.*", {ALU = 2}, false},
    {"*64", {ALU = 2}, false},
    {"*", {ALU = 1}, false},
};

// A division by a constant is a multiplication and shifts.
static const row constant_rows[] = {
    {"div.[su]64 rem.[su]64", {IMAD = 6, ALU = 3, EITHER = 4}, false},
    {"div.[su]* rem.[su]*", {IMAD = 1, ALU = 2}, false},
};
// clang-format on

static const row *find_row(const row *table, size_t count, const char *mnemonic) {
    for (const row *entry = table; entry < table + count; entry++)
        for (const char *at = entry->patterns; *at; at += *at == ' ') {
            char pattern[32] = "";
            size_t length = strcspn(at, " ");
            memcpy(pattern, at, length);
            if (!fnmatch(pattern, mnemonic, 0))
                return entry;
            at += length;
        }
    return NULL;
}

// The multiply-adds of a shape such as m16n8k16, in those of that one.
static double size_of_product(const char *mnemonic) {
    int sides[3];
    for (const char *dot = strchr(mnemonic, '.'); dot; dot = strchr(dot + 1, '.'))
        if (gs_ptx_matrix_shape(dot + 1, sides))
            return sides[0] * sides[1] * sides[2] / (16.0 * 8 * 16);
    return 1.0 / (16 * 8 * 16);
}

static gs_machine_sequence matrix_product(const gs_device *device, const gs_ptx_instruction *instruction) {
    const char *mnemonic = instruction->mnemonic;
    // Hopper converts 8-bit floats for mma, so those count as 16-bit ones do.
    bool doubles = gs_ptx_has(instruction, "f64");
    bool native_bytes = device->compute_capability != 9 && strstr(mnemonic, ".e");
    gs_flop_type type = doubles                           ? GS_FLOP_FP64_TENSOR
                        : gs_ptx_has(instruction, "tf32") ? GS_FLOP_TF32
                        : gs_ptx_has(instruction, "s32")  ? GS_FLOP_INT8
                        : native_bytes                    ? GS_FLOP_FP8
                                                          : GS_FLOP_BF16;
    double size = size_of_product(mnemonic), peak = device->peak_flops[type];
    double units = peak > 0 ? size * device->peak_flops[GS_FLOP_BF16] / peak : size;
    if (doubles && peak > 0) {
        // The 16-bit peak may be that of wgmma, which mma does not reach; the fp64 peak is mma's own.
        double cycles = size * 2 * 16 * 8 * 16 * device->subpartitions * device->clock / peak;
        units = cycles / device->pipe_interval[GS_PIPE_TENSOR];
    }
    return (gs_machine_sequence){.mix.of[GS_MACHINE_TENSOR] = (float)units};
}

gs_machine_sequence gs_machine_sequence_of(const gs_device *device, const gs_ptx_instruction *instruction) {
    if (gs_ptx_is(instruction, "mma") || gs_ptx_is(instruction, "wmma.mma"))
        return matrix_product(device, instruction);
    const char *mnemonic = instruction->mnemonic;
    const row *found = gs_ends_with_immediate(instruction)
                           ? find_row(constant_rows, GS_COUNT_OF(constant_rows), mnemonic)
                           : NULL;
    found = found ? found : find_row(rows, GS_COUNT_OF(rows), mnemonic);
    gs_machine_sequence sequence = {.branches = found->branches};
    memcpy(sequence.mix.of, found->counts, sizeof found->counts);
    return sequence;
}
