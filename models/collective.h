// Which kernels exchange data with other GPUs, and so wait for them.
#pragma once

#include <stdbool.h>

bool gs_names_collective(const char *symbol);
