// What can be told of each register without running the code.
#pragma once

#include "code/ptx.h"

// What a value depends on, as bits.
typedef enum gs_origin {
    GS_ORIGIN_THREAD = 1,
    GS_ORIGIN_BLOCK_X = 2,
    GS_ORIGIN_BLOCK_YZ = 4,
    GS_ORIGIN_DATA = 8,
} gs_origin;

#define GS_SEVERAL_DEFINITIONS (-2)

typedef struct gs_register_facts {
    int definition; // an instruction, GS_PTX_NONE or GS_SEVERAL_DEFINITIONS
    int uses;
    int added, addressed; // of those: by an integer addition, and as the base of an address
    int last_user;
    uint8_t origins;
    uint8_t zero_bits; // low bits that are always 0
} gs_register_facts;

// One for each register of the module; release with gs_free.
gs_register_facts *gs_analyse_data_flow(const gs_ptx_module *module);

int gs_origins_of(const gs_register_facts *facts, const gs_ptx_operand *operand);
int gs_zero_bits_of(const gs_register_facts *facts, const gs_ptx_operand *operand);

// Unlike gs_ptx_is, it may end within a part: "add.s" stands for all signed additions.
bool gs_mnemonic_begins(const gs_ptx_instruction *instruction, const char *start);
bool gs_mnemonic_begins_any(const gs_ptx_instruction *instruction, const char *const *starts);
#define GS_BEGINS_ANY(instruction, ...)                                                                      \
    gs_mnemonic_begins_any(instruction, (const char *const[]){__VA_ARGS__, NULL})

static inline bool gs_exchanges(const gs_ptx_instruction *atomic) {
    return gs_ptx_has(atomic, "cas") || gs_ptx_has(atomic, "exch");
}
