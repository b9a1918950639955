#include "code/registers.h"

#include <string.h>

enum {
    FIXED_REGISTERS = 6, // beside the live values; validate/code/registers.py compares the sum with ptxas
    MOST_SET_WORDS = 1 << 22, // beyond which a function is taken to need all the registers there are
    MOST_REGISTERS = 255,
    MOST_PASSES = 64,
};

typedef struct liveness {
    const gs_ptx_module *module;
    uint8_t *words;      // of each register: 0 for a predicate, and for a value that ptxas need not keep
    int *bit_of;         // of each register that is live between blocks, plus 1
    int *register_of;    // for each bit
    int *seen_in;        // the walk, of one basic block, in which each register is now live
    int walk, bit_count; // the latter of the function in hand
} liveness;

// ptxas reads a parameter, a constant or a special register again where it needs it.
static bool is_remade(const gs_ptx_instruction *instruction, const bool *remade) {
    if (instruction->access != GS_PTX_NO_ACCESS && instruction->space != GS_PTX_PARAMETER)
        return false;
    bool copies = instruction->access != GS_PTX_NO_ACCESS || !strncmp(instruction->mnemonic, "mov", 3) ||
                  !strncmp(instruction->mnemonic, "cvta", 4);
    for (int i = 0; copies && i < instruction->source_count; i++)
        copies = instruction->sources[i].kind != GS_PTX_REGISTER || remade[instruction->sources[i].index];
    return copies;
}

static void weigh_registers(liveness *live) {
    const gs_ptx_module *module = live->module;
    size_t count = module->register_bits.count;
    int *definitions = GS_NEW(int, count);
    bool *remade = GS_NEW(bool, count);
    const gs_ptx_instruction *first = module->instructions.items;
    for (size_t i = 0; i < module->instructions.count; i++)
        for (int result = 0; result < first[i].result_count; result++)
            definitions[first[i].results[result]]++;
    for (size_t i = 0; i < module->instructions.count; i++)
        for (int result = 0; result < first[i].result_count; result++)
            remade[first[i].results[result]] =
                definitions[first[i].results[result]] == 1 && is_remade(&first[i], remade);
    for (size_t i = 0; i < count; i++) {
        int bits = module->register_bits.items[i];
        live->words[i] = bits == 1 || remade[i] ? 0 : (uint8_t)((bits + 31) / 32);
    }
    gs_free(definitions);
    gs_free(remade);
}

static bool is_live(const liveness *live, int index) {
    return live->seen_in[index] == live->walk;
}

static int set_live(liveness *live, int index, bool now, uint64_t *set) {
    if (!live->words[index] || is_live(live, index) == now)
        return 0;
    live->seen_in[index] = now ? live->walk : 0;
    int bit = live->bit_of[index] - 1;
    if (set && bit >= 0)
        set[bit / 64] ^= UINT64_C(1) << bit % 64;
    return now ? live->words[index] : -live->words[index];
}

// Turns `set`, which may be null, from what is live after the block into what is live before it. Returns the
// most words that are live in between.
static int walk_back(liveness *live, const gs_ptx_basic_block *block, uint64_t *set) {
    live->walk++;
    int words = 0;
    for (int word = 0; set && word * 64 < live->bit_count; word++)
        for (uint64_t bits = set[word]; bits; bits &= bits - 1)
            words += set_live(live, live->register_of[word * 64 + __builtin_ctzll(bits)], true, NULL);
    int most = words;
    for (int i = block->first + block->count; i-- > block->first;) {
        const gs_ptx_instruction *instruction = &live->module->instructions.items[i];
        for (int result = 0; instruction->guard == GS_PTX_NONE && result < instruction->result_count;
             result++)
            words += set_live(live, instruction->results[result], false, set);
        for (int source = 0; source < instruction->source_count; source++)
            if (instruction->sources[source].kind == GS_PTX_REGISTER)
                words += set_live(live, instruction->sources[source].index, true, set);
        most = GS_MAX(most, words);
    }
    return most;
}

// Only a register that some block reads before it writes it needs a bit.
static void number_bits(liveness *live, const gs_ptx_basic_block *block) {
    walk_back(live, block, NULL);
    for (int i = block->first; i < block->first + block->count; i++) {
        const gs_ptx_instruction *instruction = &live->module->instructions.items[i];
        for (int source = 0; source < instruction->source_count; source++) {
            int index = instruction->sources[source].index;
            if (instruction->sources[source].kind != GS_PTX_REGISTER || !is_live(live, index) ||
                live->bit_of[index])
                continue;
            live->register_of[live->bit_count++] = index;
            live->bit_of[index] = live->bit_count;
        }
    }
}

static void find_live_words(liveness *live, const gs_ptx_function *function, int *most_words) {
    const gs_ptx_basic_block *blocks = live->module->blocks.items + function->first_block;
    live->bit_count = 0;
    for (int i = 0; i < function->block_count; i++) {
        number_bits(live, &blocks[i]);
        most_words[i] = MOST_REGISTERS;
    }
    size_t width = live->bit_count / 64 + 1, bytes = width * sizeof(uint64_t);
    if (width * function->block_count > MOST_SET_WORDS)
        return;
    uint64_t *before = GS_NEW(uint64_t, width * function->block_count), *set = GS_NEW(uint64_t, width);
    bool changed = true;
    for (int pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        for (int i = function->block_count; i-- > 0;) {
            memset(set, 0, bytes);
            for (int side = 0; side < 2; side++)
                for (size_t word = 0; blocks[i].successors[side] != GS_PTX_NONE && word < width; word++)
                    set[word] |= before[(blocks[i].successors[side] - function->first_block) * width + word];
            most_words[i] = walk_back(live, &blocks[i], set);
            changed |= memcmp(before + i * width, set, bytes) != 0;
            memcpy(before + i * width, set, bytes);
        }
    }
    gs_free(before);
    gs_free(set);
}

int gs_estimate_registers(const gs_ptx_module *module, int entry, int *pressure) {
    gs_arena arena = {0};
    size_t count = module->register_bits.count;
    liveness live = {.module = module,
                     .words = gs_arena_allocate(&arena, count, 1),
                     .bit_of = gs_arena_allocate(&arena, count, sizeof(int)),
                     .register_of = gs_arena_allocate(&arena, count, sizeof(int)),
                     .seen_in = gs_arena_allocate(&arena, count, sizeof(int))};
    weigh_registers(&live);
    int *reached = gs_arena_allocate(&arena, module->functions.count, sizeof *reached);
    int reached_count = gs_ptx_reach(module, entry, reached);
    int most = FIXED_REGISTERS;
    for (int i = 0; i < reached_count; i++) {
        const gs_ptx_function *function = &module->functions.items[reached[i]];
        int *own = pressure + function->first_block;
        find_live_words(&live, function, own);
        for (int block = 0; block < function->block_count; block++) {
            own[block] += FIXED_REGISTERS;
            most = GS_MAX(most, own[block]);
        }
    }
    gs_arena_release(&arena);
    return most;
}
