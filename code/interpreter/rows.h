// Gives the registers of a function their rows in its frame. Those that live within one basic block share
// rows, which keeps frames small enough for the processor's cache.
#pragma once

#include "code/interpreter/program.h"

typedef struct gs_row_use {
    int block;    // of the first use, plus one
    int last;     // instruction
    bool lasting; // beyond that block
    int row;      // plus one
} gs_row_use;

typedef struct gs_rows {
    const gs_program *program;
    const gs_ptx_function *function;
    gs_row_use *uses; // by register of the function
    gs_indices free;
    int count;
} gs_rows;

// Whether the instruction runs at all, and if so, whether it reads that source.
bool gs_is_emitted(const gs_program *program, int instruction);
bool gs_reads_source(const gs_operation *operation, int source);

void gs_start_rows(gs_rows *rows, const gs_program *program, const gs_ptx_function *function);
int gs_row_of_register(gs_rows *rows, int index);
// One that no register has, until it is given back.
int gs_borrow_row(gs_rows *rows);
void gs_give_row_back(gs_rows *rows, int row);
// Gives back those of the registers that the instruction is the last to use.
void gs_finish_instruction(gs_rows *rows, int index);
void gs_release_rows(gs_rows *rows);
