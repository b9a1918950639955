// A description in which each kernel's `code` has given way to the `work` that is derived from it.
#pragma once

#include "workload/compile.h"

// Returns how many kernels it wrote, or -1. A description with no `code` is not even compiled.
int gs_replace_code_by_work(gs_document *description, const gs_loader *loader, const gs_listener *listener,
                            gs_error *error);
