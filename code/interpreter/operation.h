// A decoded instruction, and what its handler is given to run it for a warp.
#pragma once

#include "code/interpreter/numbers.h"
#include "code/ptx.h"

enum {
    GS_LANES = 32,
    GS_MOST_SOURCES = 32,
    GS_MOST_RESULTS = 8,
    GS_LEAST_SOURCES = 3, // handlers may read this many, whatever the instruction has
};
#define GS_ALL_LANES UINT32_MAX

// A register of a warp. The bits above the register's own are 0.
typedef uint64_t gs_row[GS_LANES];

// No lane may depend on another, so the compiler can vectorise even if a result is also a source.
#ifdef __clang__
#define GS_EACH_LANE(lane) for (int(lane) = 0; (lane) < GS_LANES; (lane)++)
#else
#define GS_EACH_LANE(lane) _Pragma("GCC ivdep") for (int lane = 0; (lane) < GS_LANES; (lane)++)
#endif
// Such a function is also compiled for AVX2 and FMA, and the loader picks. Both give the same results.
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__)
#define GS_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define GS_VECTORISED
#endif
// The number of each bit that is set.
#define GS_EACH_OF(bit, bits)                                                                                \
    for (uint32_t bit##_rest = (bits), bit; bit##_rest && ((bit) = __builtin_ctz(bit##_rest), 1);            \
         bit##_rest &= bit##_rest - 1)

typedef struct gs_operation gs_operation;

typedef struct gs_step {
    const gs_operation *operation;
    uint32_t lanes;
    const uint64_t *in[GS_MOST_SOURCES];
    uint64_t *out[GS_MOST_RESULTS]; // a handler may write all lanes; only `lanes` are kept
    // Of a shuffle, vote or the like: the lanes that take part, wherever they are, and their first sources.
    uint32_t peers;
    const uint64_t *offered;
    struct gs_interpreter *machine;
    struct gs_warp *warp;
    struct gs_frame *frame;
    double weight;
} gs_step;

typedef void gs_handler(gs_step *step);
typedef uint64_t gs_lane_function(const gs_operation *operation, const uint64_t *in);

typedef enum gs_transfer {
    GS_GO_ON,
    GS_BRANCH,
    GS_BRANCH_BY_TABLE,
    GS_CALL,
    GS_RETURN,
    GS_EXIT,
    GS_TRAP,
    GS_FAIL_ASSERTION,
    GS_BARRIER,
} gs_transfer;

typedef enum gs_barrier_kind {
    GS_BARRIER_SYNC,
    GS_BARRIER_ARRIVE,
    GS_BARRIER_COUNT,
    GS_BARRIER_ALL,
    GS_BARRIER_ANY,
} gs_barrier_kind;

struct gs_operation {
    gs_handler *run; // null if there is nothing to do
    // Rows: of the frame from 0 up, and of the program's constants from -1 down.
    const int *in, *out;
    int in_count, out_count;
    int guard; // a row of the frame, or GS_PTX_NONE
    bool guard_negated;
    bool buffered;       // a result would overwrite a source too early
    bool synchronizes;   // it waits for the lanes that `mask_source` names
    bool computed;       // otherwise an access is only checked and shown to the observer
    bool deciding;       // its result can decide an address or a branch
    bool may_stray;      // skipped trips or a guess at a counter can leave its address wrong
    bool counts;         // it adds to a counter that all blocks may share
    bool draws;          // work from that counter
    int ends_draws_of;   // of a branch: the loop, plus one, that it leaves when the work has run out
    bool only_backs_off; // of a reading of the clock, once that is known
    int instruction, mask_source;
    gs_ptx_space space; // of its first address. The parameters of calls are in local memory
    int bytes;          // of an access, for one lane
    uint64_t offset;    // added to that address
    bool unobserved;

    gs_type type, source_type;
    uint64_t mask; // of the result
    uint64_t sign; // the top bit of a signed source, else 0
    uint64_t constant;
    int mode, second_mode; // as the handler defines them
    gs_rounding rounding;
    bool flush, saturate, relu, finite;
    gs_lane_function *lane;
    gs_handler *plain; // what `run` wraps
    const void *details;

    // For the analyses.
    gs_transfer transfer;
    bool kept;         // it runs even if nothing needs its results
    uint32_t steering; // the sources that it needs then, as bits
    bool reads_carry, writes_carry, uses_mbarrier;
    int moved_elements; // by each lane, if an access is computed
    int effort;         // of the host, as a multiple of an integer addition's
};

// Defines a handler that gives each lane the value of an expression in a, b and c.
#define GS_LANEWISE(name, ...)                                                                               \
    GS_VECTORISED static void name(gs_step *step) {                                                          \
        const uint64_t *first = step->in[0], *second = step->in[1], *third = step->in[2];                    \
        const uint64_t mask = step->operation->mask, sign = step->operation->sign;                           \
        uint64_t *result = step->out[0];                                                                     \
        GS_EACH_LANE (lane) {                                                                                \
            const uint64_t a = first[lane], b = second[lane], c = third[lane];                               \
            (void)a, (void)b, (void)c, (void)sign;                                                           \
            result[lane] = mask & (uint64_t)(__VA_ARGS__);                                                   \
        }                                                                                                    \
    }

static inline uint64_t gs_low_bits(int count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint64_t gs_sign_of(gs_type type) {
    return type.kind == GS_SIGNED ? UINT64_C(1) << (type.bits - 1) : 0;
}

// To 64 bits. `value` has no bit above `sign`.
static inline uint64_t gs_extend(uint64_t value, uint64_t sign) {
    return (value ^ sign) - sign;
}

// One of the integers that are packed into a register.
static inline int64_t gs_integer_at(uint64_t packed, int index, gs_type type) {
    return (int64_t)gs_extend(packed >> index * type.bits & gs_low_bits(type.bits), gs_sign_of(type));
}

// 1 or 0, in operations that every processor has for vectors.
static inline uint64_t gs_is_below(uint64_t a, uint64_t b) {
    return ((~a & b) | ((~a | b) & (a - b))) >> 63;
}

static inline uint64_t gs_choose(uint64_t condition, uint64_t if_one, uint64_t if_zero) {
    return if_zero ^ ((if_one ^ if_zero) & -condition);
}
