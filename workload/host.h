// Host profiles: what calls cost, and how fast copies cross the link. Their parameters end up in the device.
#pragma once

#include "workload/profile.h"

// Gives a GPU the typical host for its link: the costs of calls, or the speeds of copies.
bool gs_take_typical_calls(gs_profile *profile, const gs_loader *loader, gs_error *error);
bool gs_take_typical_link(gs_profile *profile, const gs_loader *loader, gs_error *error);

// Puts the GPU into a host, given as a scenario's `host` is: a name, a path or a map. The parameters that the
// map `kept` names stay as they are; it may be null.
bool gs_apply_host(gs_profile *profile, const gs_node *host, const gs_node *kept, const gs_loader *loader,
                   gs_error *error);

// Of the catalogue, in any letter case; null if there is none.
const gs_embedded_file *gs_find_host(const char *name);
// A host of the catalogue, for listing. Of the result, only the name, the link and the host's parameters
// count.
gs_profile *gs_open_listed_host(const gs_embedded_file *file, const gs_loader *loader, gs_error *error);

// Moves the host's parameters out of a written profile, into a host profile of this name.
gs_document *gs_split_off_host(gs_document *profile, const char *name);
