#include "code/interpreter/instructions/decoder.h"

#define USE_MEASURED "give the kernel's time with `measured` instead"

static int place_in(const char *list, const char *word) {
    size_t length = strlen(word);
    for (int place = 0; *list; place++) {
        size_t listed = strcspn(list, " ");
        if (listed == length && !memcmp(list, word, length))
            return place;
        list += listed + (list[listed] == ' ');
    }
    return GS_PTX_NONE;
}

int gs_opcode_among(const gs_decoder *decoder, const char *list) {
    return place_in(list, decoder->opcode);
}

bool gs_opcode_is(const gs_decoder *decoder, const char *opcode) {
    return !strcmp(decoder->opcode, opcode);
}

int gs_take_one_of(gs_decoder *decoder, const char *list) {
    for (int i = 0; i < decoder->part_count; i++) {
        int place = decoder->parts[i] ? place_in(list, decoder->parts[i]) : GS_PTX_NONE;
        if (place != GS_PTX_NONE) {
            decoder->parts[i] = NULL;
            return place;
        }
    }
    return GS_PTX_NONE;
}

bool gs_take(gs_decoder *decoder, const char *part) {
    return gs_take_one_of(decoder, part) != GS_PTX_NONE;
}

void gs_take_all_of(gs_decoder *decoder, const char *list) {
    while (gs_take(decoder, list))
        continue;
}

// Without mapa, which is refused, an address in shared::cluster is one of the block's own.
void gs_take_memory_parts(gs_decoder *decoder) {
    gs_take_all_of(decoder,
                   "global shared shared::cta shared::cluster local const param param::entry param::func "
                   "nc weak volatile relaxed acquire release acq_rel mmio cta cluster gpu sys "
                   "ca cg cs lu cv wb wt");
    for (int i = 0; i < decoder->part_count; i++)
        if (decoder->parts[i] &&
            (!strncmp(decoder->parts[i], "L1::", 4) || !strncmp(decoder->parts[i], "L2::", 4)))
            decoder->parts[i] = NULL;
}

bool gs_has_operands(const gs_decoder *decoder, int destinations, int sources) {
    return decoder->instruction->destination_count == destinations &&
           decoder->instruction->source_count == sources;
}

bool gs_use_handler(gs_decoder *decoder, gs_handler *handler, int sources) {
    decoder->operation->run = handler;
    return gs_has_operands(decoder, 1, sources);
}

static void run_lane_by_lane(gs_step *step) {
    const gs_operation *operation = step->operation;
    const uint64_t *fourth = step->in[operation->in_count > 3 ? 3 : 0];
    GS_EACH_OF (lane, step->lanes) {
        uint64_t in[] = {step->in[0][lane], step->in[1][lane], step->in[2][lane], fourth[lane]};
        step->out[0][lane] = operation->lane(operation, in) & operation->mask;
    }
}

bool gs_use_lane_function(gs_decoder *decoder, gs_lane_function *function, int sources) {
    decoder->operation->lane = function;
    decoder->operation->effort =
        GS_LANE_BY_LANE_EFFORT * (gs_is_float(decoder->operation->source_type) ? 2 : 1);
    return gs_use_handler(decoder, run_lane_by_lane, sources);
}

uint64_t gs_result_register_mask(const gs_decoder *decoder) {
    const gs_ptx_instruction *instruction = decoder->instruction;
    return instruction->result_count
               ? gs_low_bits(decoder->module->register_bits.items[instruction->results[0]])
               : 0;
}

static gs_type type_named(const char *name, int bits) {
    int count = strstr(name, "x2") ? 2 : 1;
    gs_type_kind kind = *name == 's'                ? GS_SIGNED
                        : *name == 'f'              ? GS_FLOAT
                        : *name == 't'              ? GS_TF32
                        : !strncmp(name, "bf", 2)   ? GS_BFLOAT
                        : !strncmp(name, "e4m3", 4) ? GS_E4M3
                        : !strncmp(name, "e5m2", 4) ? GS_E5M2
                                                    : GS_UNSIGNED;
    return (gs_type){kind, bits / count, count};
}

static bool split_mnemonic(gs_decoder *decoder) {
    char *rest =
        memcpy(decoder->opcode, decoder->instruction->mnemonic, strlen(decoder->instruction->mnemonic) + 1);
    strsep(&rest, ".");
    while (rest) {
        const char *part = strsep(&rest, ".");
        int bits = gs_ptx_type_bits(part, strlen(part));
        if (decoder->part_count == GS_MOST_PARTS || bits > 64 ||
            (bits && decoder->type_count == GS_MOST_TYPES))
            return false;
        if (bits)
            decoder->types[decoder->type_count++] = type_named(part, bits);
        else
            decoder->parts[decoder->part_count++] = part;
    }
    gs_operation *operation = decoder->operation;
    gs_type untyped = {GS_UNSIGNED, 64, 1};
    operation->type = decoder->type_count ? decoder->types[0] : untyped;
    operation->source_type = decoder->type_count ? decoder->types[decoder->type_count - 1] : untyped;
    operation->mask = gs_low_bits(operation->type.bits * operation->type.count);
    operation->sign = gs_sign_of(operation->source_type);
    return true;
}

static bool decode_arithmetic(gs_decoder *decoder) {
    return gs_is_float(decoder->operation->type) ? gs_decode_float(decoder) : gs_decode_integer(decoder);
}

static bool decode_wmma(gs_decoder *decoder) {
    return gs_take(decoder, "mma") ? gs_decode_matrix_product(decoder) : gs_decode_fragment_move(decoder);
}

// These order memory, or tell the hardware what is to come. With one warp running at a time, they do nothing.
static bool decode_hint(gs_decoder *decoder) {
    decoder->part_count = 0;
    return !decoder->instruction->destination_count || gs_opcode_is(decoder, "setmaxnreg");
}

static bool decode_family(gs_decoder *decoder) {
    static const struct {
        const char *opcodes;
        bool (*decode)(gs_decoder *decoder);
    } families[] = {
        {"add sub mul mad fma div rem abs neg min max addc subc madc mul24 mad24 sad dp4a dp2a "
         "rcp sqrt rsqrt sin cos lg2 ex2 tanh copysign testp",
         decode_arithmetic},
        {"mov selp slct cvta isspacep createpolicy", gs_decode_move},
        {"ld ldu st", gs_decode_load_or_store},
        {"and or xor not cnot shl shr shf lop3 prmt popc clz brev bfind bfe bfi fns szext bmsk",
         gs_decode_bits},
        {"setp set", gs_decode_comparison},
        {"cvt", gs_decode_conversion},
        {"bra brx call ret exit trap bar barrier nanosleep", gs_decode_control},
        {"shfl vote match redux activemask elect", gs_decode_collective},
        {"atom red", gs_decode_atomic},
        {"cp", gs_decode_copy},
        {"mbarrier", gs_decode_mbarrier},
        {"ldmatrix stmatrix movmatrix", gs_decode_matrix_move},
        {"mma", gs_decode_matrix_product},
        {"wmma", decode_wmma},
        {"membar fence prefetch prefetchu applypriority discard griddepcontrol setmaxnreg pmevent brkpt",
         decode_hint},
    };
    for (size_t i = 0; i < GS_COUNT_OF(families); i++)
        if (gs_opcode_among(decoder, families[i].opcodes) != GS_PTX_NONE)
            return families[i].decode(decoder);
    return *decoder->opcode == 'v' && gs_decode_video(decoder);
}

static bool is_known(gs_decoder *decoder) {
    const gs_ptx_instruction *instruction = decoder->instruction;
    if (instruction->has_selector ||
        (instruction->source_count >= GS_MOST_SOURCES && !gs_ptx_is(instruction, "call")) ||
        instruction->destination_count > GS_MOST_RESULTS || !split_mnemonic(decoder) ||
        !decode_family(decoder))
        return false;
    for (int i = 0; i < decoder->part_count; i++)
        if (decoder->parts[i])
            return false;
    return true;
}

static const char *refused_feature(const gs_ptx_instruction *instruction) {
    static const struct {
        const char *start, *feature;
    } refused[] = {{"wgmma", "warpgroup matrix instructions (wgmma)"},
                   {"tcgen05", "fifth-generation tensor core instructions (tcgen05)"},
                   {"cp.async.bulk", "bulk copies (TMA)"},
                   {"cp.reduce.async.bulk", "bulk copies (TMA)"},
                   {"tensormap", "bulk copies (TMA)"},
                   {"tex", "textures"},
                   {"tld4", "textures"},
                   {"txq", "textures"},
                   {"suld", "surfaces"},
                   {"sust", "surfaces"},
                   {"sured", "surfaces"},
                   {"suq", "surfaces"},
                   {"mapa", "distributed shared memory"},
                   {"getctarank", "distributed shared memory"},
                   {"st.async", "distributed shared memory"},
                   {"red.async", "distributed shared memory"}};
    for (size_t i = 0; i < GS_COUNT_OF(refused); i++)
        if (gs_ptx_is(instruction, refused[i].start))
            return refused[i].feature;
    return NULL;
}

static bool check_callee(const gs_ptx_module *module, const gs_ptx_instruction *call, gs_error *error) {
    const gs_ptx_function *callee = &module->functions.items[call->callee];
    const char *name = callee->name;
    if (callee->is_entry)
        return gs_fail_at(error, call->place, "'%s' is a kernel, and cannot be called", name);
    if (callee->block_count || place_in("vprintf __assertfail", name) != GS_PTX_NONE)
        return true;
    const char *feature = place_in("malloc free __nv_aligned_device_malloc", name) != GS_PTX_NONE
                              ? "malloc and free in a kernel"
                          : !strncmp(name, "cuda", 4) || !strncmp(name, "__cudaCDP", 9)
                              ? "dynamic parallelism"
                              : NULL;
    if (feature)
        return gs_fail_at(error, call->place,
                          "gpusim does not interpret %s, which the call of '%s' needs; " USE_MEASURED,
                          feature, name);
    return gs_fail_at(error, call->place,
                      "'%s' is called, but not defined in this file; include its definition", name);
}

static bool check_sources(const gs_ptx_module *module, const gs_ptx_instruction *instruction,
                          gs_error *error) {
    for (int i = 0; i < instruction->source_count; i++) {
        const gs_ptx_operand *source = &instruction->sources[i];
        gs_operation special;
        if (source->kind == GS_PTX_SPECIAL && !gs_decode_special(source->name, &special))
            return gs_fail_at(error, instruction->place,
                              "gpusim does not know the special register '%s'; " USE_MEASURED, source->name);
    }
    return instruction->callee == GS_PTX_NONE || check_callee(module, instruction, error);
}

bool gs_decode(const gs_ptx_module *module, int index, gs_arena *arena, gs_operation *operation,
               gs_error *error) {
    const gs_ptx_instruction *instruction = &module->instructions.items[index];
    *operation = (gs_operation){.instruction = index,
                                .guard = GS_PTX_NONE,
                                .space = instruction->space,
                                .bytes = instruction->bytes,
                                .offset = (uint64_t)instruction->offset,
                                .effort = 1};
    gs_decoder decoder = {
        .module = module, .instruction = instruction, .operation = operation, .arena = arena};
    const char *feature = refused_feature(instruction);
    if (feature)
        return gs_fail_at(error, instruction->place,
                          "gpusim does not interpret %s, which '%s' needs; " USE_MEASURED, feature,
                          instruction->mnemonic);
    if (!is_known(&decoder))
        return gs_fail_at(
            error, instruction->place,
            "gpusim does not know the instruction '%s', or not with these operands; " USE_MEASURED,
            instruction->mnemonic);
    return check_sources(module, instruction, error);
}
