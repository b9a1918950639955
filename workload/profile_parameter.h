// One parameter of a profile, with its origin.
#pragma once

#include "workload/profile.h"

// `sources` is the `sources` map of the file that holds the node, or null.
bool gs_read_device_parameter(gs_profile *profile, const gs_parameter *parameter, const gs_node *node,
                              const gs_node *sources, gs_error *error);
// With its mark and its origin. It must not be a list.
void gs_copy_parameter(gs_profile *profile, const gs_profile *from, const gs_parameter *parameter);
