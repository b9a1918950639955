// What can flow where in a kernel, whatever the order of its instructions: a graph of registers, parameters,
// regions of memory and the instructions between them.
#pragma once

#include "code/interpreter/operation.h"

// Memory is told apart in 64 regions. Where there are more shared variables or buffers, some share one.
enum {
    GS_LOCAL_REGION,
    GS_VARIABLES_REGION, // the module's global ones
    GS_READ_ONLY_REGION,
    GS_DYNAMIC_SHARED_REGION,
    GS_FIRST_SHARED_REGION,
    GS_FIRST_BUFFER_REGION = 24,
    GS_REGION_COUNT = 64,
    // Further nodes.
    GS_CARRY_NODE = GS_REGION_COUNT,
    GS_MBARRIERS_NODE,
    GS_INDIRECT_ARGUMENTS_NODE,
    GS_INDIRECT_RESULTS_NODE,
    GS_FIXED_NODES
};

typedef struct gs_edge {
    int from, to;
} gs_edge;

typedef GS_ARRAY(gs_edge) gs_edges;

typedef enum gs_direction {
    GS_FORWARD,
    GS_BACKWARD
} gs_direction;

typedef struct gs_flow {
    int first_variable, first_register, first_instruction, node_count;
    int *starts[2], *neighbours[2]; // by direction
} gs_flow;

void gs_number_nodes(gs_flow *flow, const gs_ptx_module *module);
void gs_connect_nodes(gs_flow *flow, const gs_edges *edges);
// Marks all that the marked nodes lead to in that direction, staying among those of `within` if it is not
// null. Returns the steps that it took.
int64_t gs_spread_marks(const gs_flow *flow, gs_direction direction, const bool *within, bool *marks);
void gs_release_flow(gs_flow *flow);

// The parameter of a call or of a device function that an ld.param or st.param names, or GS_PTX_NONE.
int gs_frame_parameter_of(const gs_ptx_module *module, const gs_ptx_instruction *instruction);
