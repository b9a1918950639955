// Where a model's kernels are written in its description, so that a setting can reach them.
#pragma once

#include "study/advice.h"

enum {
    GS_SITE_STEPS = 4,
    GS_MOST_STEP_PATHS = 1024 // the paths of all steps are kept for programs up to this length
};

// The launches of one kernel definition that have the same shape and the same SMs.
typedef struct gs_site {
    int kernel; // of its entries in the model, the one with the most time
    int sms;
    double time;
    const gs_node *definition, *first_launch;
    const char *path; // of the definition
    int step_count;
    const char *step_paths[GS_SITE_STEPS]; // of its first launch steps
} gs_site;

typedef struct gs_sites {
    GS_ARRAY(gs_site) list;
    GS_ARRAY(struct gs_launch_site) launches; // every launch step
    int *site_of_kernel;                      // GS_NONE for a kernel that could not be placed
    const char **step_paths;                  // by the model's steps, or null
    const gs_node **step_nodes;               // likewise
    gs_arena *arena;
} gs_sites;

// Paths are kept in `arena`.
gs_sites gs_find_sites(const gs_document *description, const gs_outcome *outcome, gs_arena *arena);
void gs_sites_release(gs_sites *sites);

// Of a launch or a copy, with a dot at its end; null if it is not known.
const char *gs_path_of_step(const gs_sites *sites, int step);
// The launch's own value of a key, else its definition's; may be null.
const gs_node *gs_site_key(const gs_site *site, const char *key);
// Whether its grid is "auto" or "fill", as written or as implied.
bool gs_site_grid_is(const gs_site *site, const char *word);

typedef struct gs_edit {
    const char *key;
    int64_t value;
    const char *text; // if not null, it is the value
} gs_edit;

const char *gs_value_of_edit(gs_arena *arena, const gs_edit *edit);

// Adds the settings that make these edits: to the definition, unless launches override what they touch.
// False if that would take too many settings.
bool gs_edit_site(const gs_sites *sites, const gs_site *site, const gs_edit *edits, int count, gs_fix *fix);

// A name as a part of a path: a `*` stands for what a setting or a terminal could not take.
const char *gs_path_part(gs_arena *arena, const char *name);
