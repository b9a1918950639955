// An estimate of the machine code that ptxas makes of a module.
#pragma once

#include "code/count/data_flow.h"
#include "code/count/machine_table.h"
#include "models/real_code.h"

enum {
    GS_UNROLLED_TRIPS = 4
};

typedef struct gs_machine_instruction {
    gs_machine_sequence sequence; // empty where ptxas folds the instruction into another
    int leader;                   // the access that does this one's work too; else itself
    int bytes;                    // of an access, with those that it leads
    uint8_t origins;              // of an access's address
    bool bypasses_l1;
    bool counts_trips; // it only advances or ends its loop, so unrolling leaves one of its copies
} gs_machine_instruction;

typedef enum gs_point_kind {
    GS_POINT_LOAD, // a load is issued
    GS_POINT_USE,
    GS_POINT_COMMIT, // of the asynchronous copies so far, as a group
    GS_POINT_WAIT_FOR_GROUPS,
    GS_POINT_FENCE,
} gs_point_kind;

// A point at which a warp starts, or waits for, something that may miss L1.
typedef struct gs_wait_point {
    gs_point_kind kind;
    float at;        // cycles from the region's start, if all loads hit L1
    int instruction; // of a load that is issued
    int trip;        // its copy in an unrolled loop
    int slot;        // where its arrival is noted; for groups, how many may stay in flight
} gs_wait_point;

typedef struct gs_schedule {
    float cycles;
    const gs_wait_point *points;
    int point_count;
} gs_schedule;

// Basic blocks that ptxas makes into one run of instructions, by turning short branches into predicates.
typedef struct gs_region {
    int last_block;
    int first, count;       // instructions
    bool unrolled;          // it is a whole loop, which ptxas unrolls GS_UNROLLED_TRIPS times
    bool prepared;          // the rest is set
    gs_instruction_mix mix; // of one pass
    float size;
    gs_schedule once, several; // of one pass, and of GS_UNROLLED_TRIPS
} gs_region;

typedef struct gs_machine_code {
    const gs_ptx_module *module;
    const gs_device *device;
    int registers;
    gs_register_facts *facts;
    gs_machine_instruction *instructions;
    int *region_of_block;
    GS_ARRAY(gs_region) regions;
    int *slot_of_register; // for those that global and local loads write; else GS_PTX_NONE
    int slot_count;        // each is followed by one for every other copy of its load
    gs_arena arena;
} gs_machine_code;

// machine_code.c
void gs_make_machine_code(const gs_ptx_module *module, const gs_device *device, int registers,
                          gs_machine_code *code);
void gs_release_machine_code(gs_machine_code *code);
// Makes its mix and its schedules, which only the regions that run need.
void gs_prepare_region(gs_machine_code *code, int index);

// folding.c: empties the instructions that become operands or modifiers of others, and merges shared
// accesses.
void gs_fold_instructions(gs_machine_code *code);
// regions.c
void gs_form_regions(gs_machine_code *code);
// schedule.c
gs_schedule gs_schedule_region(gs_machine_code *code, const gs_region *region, int trips);

// Whether it may have to wait for L2.
static inline bool gs_reaches_l2(const gs_ptx_instruction *instruction) {
    return instruction->access == GS_PTX_ASYNC_COPY ||
           (instruction->access &&
            (instruction->space == GS_PTX_GLOBAL || instruction->space == GS_PTX_GENERIC ||
             instruction->space == GS_PTX_LOCAL));
}

// An atomic whose result is never read is a reduction, for which nothing waits.
static inline bool gs_returns_data(const gs_machine_code *code, const gs_ptx_instruction *instruction) {
    return instruction->result_count &&
           (instruction->access == GS_PTX_LOAD || code->facts[instruction->results[0]].uses);
}
