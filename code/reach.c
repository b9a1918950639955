#include "code/reach.h"

#include <string.h>

typedef struct instruction_range {
    const gs_ptx_instruction *first, *end;
} instruction_range;

static instruction_range instructions_of(const gs_ptx_module *module, size_t index) {
    const gs_ptx_function *function = &module->functions.items[index];
    if (!function->block_count)
        return (instruction_range){0};
    const gs_ptx_basic_block *first = &module->blocks.items[function->first_block];
    const gs_ptx_basic_block *last = first + function->block_count - 1;
    return (instruction_range){module->instructions.items + first->first,
                               module->instructions.items + last->first + last->count};
}

static bool has_source(const gs_ptx_instruction *instruction, const char *name) {
    for (int i = 0; i < instruction->source_count; i++)
        if (instruction->sources[i].name && !strcmp(instruction->sources[i].name, name))
            return true;
    return false;
}

bool *gs_reached_functions(const gs_ptx_module *module, int entry) {
    bool *reached = GS_NEW(bool, module->functions.count);
    size_t *queue = GS_NEW(size_t, module->functions.count), count = 1;
    reached[queue[0] = entry] = true;
    for (size_t next = 0; next < count; next++) {
        instruction_range range = instructions_of(module, queue[next]);
        for (const gs_ptx_instruction *at = range.first; at != range.end; at++)
            for (size_t i = 0; !strncmp(at->mnemonic, "call", 4) && i < module->functions.count; i++)
                if (!reached[i] && has_source(at, module->functions.items[i].name))
                    reached[queue[count++] = i] = true;
    }
    gs_free(queue);
    return reached;
}

// The first that `rate` rates highest, if that is above 0.
static const gs_ptx_instruction *find_best(const gs_ptx_module *module, int entry,
                                           int (*rate)(const gs_ptx_instruction *, const char *),
                                           const char *text) {
    bool *reached = gs_reached_functions(module, entry);
    const gs_ptx_instruction *found = NULL;
    int best = 0;
    for (size_t i = 0; i < module->functions.count; i++) {
        instruction_range range = reached[i] ? instructions_of(module, i) : (instruction_range){0};
        for (const gs_ptx_instruction *at = range.first; at != range.end; at++) {
            int rating = rate(at, text);
            found = rating > best ? at : found;
            best = GS_MAX(best, rating);
        }
    }
    gs_free(reached);
    return found;
}

static int rate_use(const gs_ptx_instruction *instruction, const char *name) {
    return has_source(instruction, name);
}

bool gs_uses_name(const gs_ptx_module *module, int entry, const char *name) {
    return find_best(module, entry, rate_use, name);
}

// From the "Target ISA Notes" of the PTX manual. Shuffles and votes count from their forms without .sync.
static int least_architecture(const gs_ptx_instruction *instruction, const char *unused) {
    (void)unused;
    static const struct {
        const char *start, *part;
        int architecture;
    } needs[] = {{"shfl", "", 30},         {"", ".f16x2", 53},       {"atom", ".add.f64", 60},
                 {"red", ".add.f64", 60},  {"dp4a", "", 61},         {"dp2a", "", 61},
                 {"wmma", "", 70},         {"mma", "", 70},          {"match", "", 70},
                 {"nanosleep", "", 70},    {"wmma", ".s8", 72},      {"wmma", ".u8", 72},
                 {"mma", ".m16n8k8", 75},  {"mma", ".m8n8k16", 75},  {"mma", ".m8n8k32", 75},
                 {"ldmatrix", "", 75},     {"movmatrix", "", 75},    {"tanh", "", 75},
                 {"mma", ".m16n8k16", 80}, {"mma", ".m16n8k32", 80}, {"mma", ".m16n8k64", 80},
                 {"mma", ".f64", 80},      {"wmma", ".f64", 80},     {"", ".bf16", 80},
                 {"", ".tf32", 80},        {"cp.async", "", 80},     {"redux", "", 80},
                 {"mbarrier", "", 80},     {"", ".e4m3", 89},        {"", ".e5m2", 89},
                 {"stmatrix", "", 90},     {"", "cluster", 90},      {"cp.async.bulk", "", 90},
                 {"wgmma", "", 90},        {"elect", "", 90},        {"griddepcontrol", "", 90},
                 {"tcgen05", "", 100},     {"", ".e2m1", 100},       {"", ".f32x2", 100}};
    int least = 0;
    for (size_t i = 0; i < GS_COUNT_OF(needs); i++)
        if (!strncmp(instruction->mnemonic, needs[i].start, strlen(needs[i].start)) &&
            strstr(instruction->mnemonic, needs[i].part))
            least = GS_MAX(least, needs[i].architecture);
    return least;
}

const gs_ptx_instruction *gs_newest_instruction(const gs_ptx_module *module, int entry, int *architecture) {
    const gs_ptx_instruction *newest = find_best(module, entry, least_architecture, NULL);
    *architecture = newest ? least_architecture(newest, NULL) : 0;
    return newest;
}
