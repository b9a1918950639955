// One description under many sets of settings. Threads may share it.
#pragma once

#include "sim/skip/lone_cache.h"
#include "study/outcome.h"
#include "workload/compile.h"

typedef struct gs_variants {
    gs_document *description;
    const char *const *settings; // "PATH=VALUE", for every variant
    size_t setting_count;
    gs_loader *loader; // a caching one
    bool exact;
    // What variants have in common is inferred and simulated only once.
    gs_lone_cache *lone_cache;
} gs_variants;

// Takes over the description. There are no settings yet.
gs_variants gs_variants_of(gs_document *description, const gs_loader *loader);
void gs_release_variants(gs_variants *variants);

gs_run_options gs_run_options_of(const gs_variants *variants);

// "device=NAME" among `changes` comes before the shared settings, so that these apply to that device too.
gs_document *gs_describe_variant(const gs_variants *variants, const char *const *changes, size_t count,
                                 gs_error *error);

typedef struct gs_variant {
    const char **changes; // "PATH=VALUE"
    size_t change_count;
    bool alone;                  // also find times alone
    const gs_listener *listener; // may be null
} gs_variant;

// With its work inferred.
gs_model *gs_compile_variant(const gs_variants *variants, const gs_variant *variant, gs_error *error);

typedef struct gs_variant_run {
    gs_model *model;
    gs_outcome *outcome;
    double step_time; // as gs_time_per_step gives it
} gs_variant_run;

bool gs_run_variant(const gs_variants *variants, const gs_variant *variant, gs_variant_run *run,
                    gs_error *error);
void gs_release_variant_run(gs_variant_run *run);

// The message without its place, which is a line of a file or one of the variant's own changes.
const char *gs_cause_of_failure(const gs_error *error, const gs_variant *variant);
