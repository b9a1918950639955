// What a kernel loses, even alone, by the flaws of its code. Each is priced by simulating the kernel without
// it.
#pragma once

#include "code/derive.h"
#include "study/outcome.h"

// A smaller share of a kernel's time is within the model's error.
#define GS_LEAST_SAVING 0.05

// Savings are shares of the kernel's time alone.
typedef struct gs_priced_flaw {
    const gs_code_flaw *flaw; // of a kernel with `work`, it has no place
    double saving;            // if only this one is fixed
    // Flaws can hide each other. If they do, these are the others to fix with it, and what all of them save.
    const gs_code_flaw *const *partners;
    int partner_count;
    double joint_saving;
} gs_priced_flaw;

typedef struct gs_priced_flaws {
    gs_priced_flaw *items; // the greatest saving first
    int count;
} gs_priced_flaws;

// Whether there is anything to price.
bool gs_may_have_flaws(const gs_kernel *kernel);
// Only those that save a real share of the time, alone or together. The kernel must have been launched.
gs_priced_flaws gs_price_flaws(const gs_outcome *outcome, int kernel, gs_arena *arena);
