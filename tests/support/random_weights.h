// Seeded random values of `block_work`.
#pragma once

#include <stdint.h>
#include <stdio.h>

// A list, a ramp or a distribution.
void write_block_work(FILE *out, uint64_t *random);
