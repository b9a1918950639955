// Dominators, by the iteration of Cooper, Harvey and Kennedy.
#include "code/ptx/graph.h"

static void rank_nodes(const gs_graph *graph, int root, gs_dominators *found) {
    int *stack = GS_NEW(int, graph->count), depth = 0, finished = 0;
    size_t *followed = GS_NEW(size_t, graph->count);
    bool *seen = GS_NEW(bool, graph->count);
    int *post_order = GS_NEW(int, graph->count);
    seen[stack[depth++] = root] = true;
    while (depth) {
        int node = stack[depth - 1];
        if (followed[node] == graph->successors[node].count) {
            post_order[finished++] = stack[--depth];
            continue;
        }
        int next = graph->successors[node].items[followed[node]++];
        if (!seen[next])
            seen[stack[depth++] = next] = true;
    }
    found->ranked_count = finished;
    for (int rank = 0; rank < finished; rank++)
        found->rank[found->ranked[rank] = post_order[finished - 1 - rank]] = rank;
    gs_free(post_order);
    gs_free(seen);
    gs_free(followed);
    gs_free(stack);
}

int gs_common_dominator(gs_ptx_reader *reader, const gs_dominators *dominators, int left, int right) {
    for (; left != right; reader->effort++) {
        if (dominators->rank[left] > dominators->rank[right])
            left = dominators->nearest[left];
        else
            right = dominators->nearest[right];
    }
    return left;
}

gs_dominators gs_find_dominators(gs_ptx_reader *reader, const gs_graph *graph, int root) {
    gs_dominators found = {GS_NEW(int, graph->count), GS_NEW(int, graph->count), GS_NEW(int, graph->count),
                           0};
    for (int node = 0; node < graph->count; node++)
        found.nearest[node] = found.rank[node] = GS_PTX_NONE;
    rank_nodes(graph, root, &found);
    for (bool changed = true; changed;) {
        changed = false;
        for (int rank = 1; rank < found.ranked_count; rank++) {
            int node = found.ranked[rank], nearest = GS_PTX_NONE;
            const gs_indices *predecessors = &graph->predecessors[node];
            for (size_t i = 0; i < predecessors->count; i++) {
                int from = predecessors->items[i];
                if (!gs_spend_effort(reader, 1))
                    return found;
                if (from == root || found.nearest[from] != GS_PTX_NONE)
                    nearest =
                        nearest == GS_PTX_NONE ? from : gs_common_dominator(reader, &found, nearest, from);
            }
            changed |= nearest != found.nearest[node];
            found.nearest[node] = nearest;
        }
    }
    return found;
}

void gs_release_dominators(gs_dominators *dominators) {
    gs_free(dominators->nearest);
    gs_free(dominators->rank);
    gs_free(dominators->ranked);
}
