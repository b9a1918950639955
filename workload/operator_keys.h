// An operator and its shape, from a map such as {kind: matmul, m: 4096, n: 4096, k: 4096, type: bf16}.
#pragma once

#include "models/operator.h"
#include "workload/document.h"

bool gs_read_operator(const gs_node *map, gs_operator *op, gs_error *error);
