// The parameters by which a recorded GPU differs from one of the catalogue, and those that follow from them.
#pragma once

#include "io/facts/device_record.h"
#include "workload/profile.h"

// Adds them to `map`, as a profile gives them. `is_known`: the record has the name of `base`.
bool gs_add_device_changes(gs_document *document, gs_node *map, const gs_profile *base, bool is_known,
                           const gs_device_record *record, gs_error *error);
