// The flow of control in the function that has just been read. Its blocks are numbered from 0 here.
#pragma once

#include "code/ptx/reader.h"

typedef struct gs_graph {
    int count;
    gs_indices *successors, *predecessors;
} gs_graph;

typedef struct gs_dominators {
    int *nearest; // by node; GS_PTX_NONE for the root and for what it cannot reach
    int *rank;    // by node, in reverse post-order; GS_PTX_NONE for what the root cannot reach
    int *ranked;  // the nodes by rank
    int ranked_count;
} gs_dominators;

// dominators.c
gs_dominators gs_find_dominators(gs_ptx_reader *reader, const gs_graph *graph, int root);
int gs_common_dominator(gs_ptx_reader *reader, const gs_dominators *dominators, int left, int right);
void gs_release_dominators(gs_dominators *dominators);

// loops.c: also the order of the blocks. The graph has one more node, for the function's end.
void gs_find_loops(gs_ptx_reader *reader, const gs_graph *graph);

// carried.c: each loop's `carried`, all irregular so far.
void gs_find_carried(gs_ptx_reader *reader, const gs_graph *graph);

// induction.c. `by_order` has the module's number of each block, and GS_PTX_NONE at the order of a loop.
void gs_find_inductions(gs_ptx_reader *reader, const int *by_order);
