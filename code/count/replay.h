// Times each sampled block alone, from its records, once it is known which loads miss.
#pragma once

#include "code/count/caches.h"

// Sets each block's cycles and round trips.
void gs_time_blocks(gs_event_counter *counter, const gs_misses *misses);
