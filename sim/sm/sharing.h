// How the blocks on an SM share its issue slots, pipes and bandwidth. mixed_sharing.c has the rule in full,
// sharing.c its quick cases, and docs/model.md its equations. A rule sets each block's share with gs_grant.
#pragma once

#include "sim/sm/sm.h"

// Gives a block that begins its work its rank among the others.
void gs_join_working(gs_sm *sm, gs_block *block);

static inline void gs_leave_working(gs_sm *sm, int at) {
    gs_block *block = sm->working[at];
    block->working = false;
    block->launch->residencies[sm->index].working--;
    memmove((void *)&sm->working[at], (const void *)&sm->working[at + 1],
            (size_t)(--sm->working_count - at) * sizeof(gs_block *));
}

// Returns whether shares may have changed, in which case the SM's ends must be queued again.
bool gs_share_sm(gs_sm_array *sms, gs_sm *sm);
// The same after `block` has joined it; false also if only that block's share changed.
bool gs_share_with_newcomer(gs_sm_array *sms, gs_sm *sm, gs_block *block);
void gs_queue_ends(const gs_sm *sm);

// The warps of a launch on an SM, each counted by its share: as it is, and if no other launch were there.
float gs_granted_warps(const gs_progress *launch, const gs_sm *sm);
float gs_granted_warps_alone(const gs_progress *launch, const gs_sm *sm);
