// What ptxas makes of each PTX instruction on its own, for Turing and later.
#pragma once

#include "code/ptx.h"
#include "models/device.h"

typedef enum gs_machine_pipe {
    GS_MACHINE_FP32,
    GS_MACHINE_IMAD,
    GS_MACHINE_ALU,    // logic, shifts, comparisons and selections
    GS_MACHINE_EITHER, // additions and moves, which ptxas gives to the less busy of those two
    GS_MACHINE_FP16,
    GS_MACHINE_FP64,
    GS_MACHINE_SFU,
    GS_MACHINE_TENSOR,  // in units of one m16n8k16 on 16-bit values
    GS_MACHINE_SHUFFLE, // through the data path of shared memory
    GS_MACHINE_OTHER,   // an issue slot only: branches, uniform instructions, and the issue of an access
    GS_MACHINE_REPLAY,  // an issue slot that is lost where other warps come between
    GS_MACHINE_PIPE_COUNT
} gs_machine_pipe;

typedef struct gs_instruction_mix {
    float of[GS_MACHINE_PIPE_COUNT];
} gs_instruction_mix;

typedef struct gs_machine_sequence {
    gs_instruction_mix mix;
    bool branches; // to a slow path, so nothing is moved across it
} gs_machine_sequence;

static inline bool gs_ends_with_immediate(const gs_ptx_instruction *instruction) {
    return instruction->source_count &&
           instruction->sources[instruction->source_count - 1].kind == GS_PTX_IMMEDIATE;
}

// It goes by the mnemonic, and by gs_ends_with_immediate.
gs_machine_sequence gs_machine_sequence_of(const gs_device *device, const gs_ptx_instruction *instruction);

static inline void gs_add_mix(gs_instruction_mix *sum, const gs_instruction_mix *mix, float times) {
    for (int pipe = 0; pipe < GS_MACHINE_PIPE_COUNT; pipe++)
        sum->of[pipe] += times * mix->of[pipe];
}

static inline float gs_mix_size(const gs_instruction_mix *mix) {
    float size = 0;
    for (int pipe = 0; pipe <= GS_MACHINE_OTHER; pipe++)
        size += mix->of[pipe];
    return size;
}
