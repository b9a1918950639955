// Parameters that are ratios of others, and when they follow those.
#pragma once

#include "workload/profile.h"

double gs_round_to_four_digits(double value);

// Format 1 began with no ratios, and with no data sheet to take rates from.
bool gs_predates_ratios(const gs_parameter *parameter);

// Works out the ratios after `map` has been laid over the profile. Where that is a GPU's data sheet, all
// follow. Else a ratio of the catalogue moves a parameter that predates ratios only if the map gives a later
// one that leads to it, so that stored profiles keep their meaning.
bool gs_follow_ratios(gs_profile *profile, const gs_node *map, bool is_data_sheet, gs_error *error);

// Whether a written profile, in which every ratio follows, can give the parameter as its ratio.
bool gs_can_write_ratio(const gs_profile *profile, const gs_parameter *parameter);
