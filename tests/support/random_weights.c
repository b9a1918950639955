#include "support/random_weights.h"

#include "base/memory.h"
#include "base/random.h"

// Some are level, and some have stretches of blocks with no work.
static void write_factors(FILE *out, uint64_t *random, int count) {
    static const double spreads[] = {0.05, 1, 1, 8};
    double spread = spreads[gs_random(random) % GS_COUNT_OF(spreads)], level = spread < 1 ? 1 : 0;
    int64_t with_work = gs_random_between(random, 0, count - 1);
    for (int i = 0; i < count; i++) {
        double factor = gs_random(random) % 4 ? spread * gs_random_share(random) : 0;
        fprintf(out, "%s%.4f", i ? ", " : "[", level + (i == with_work ? spread : factor));
    }
    fputs("]", out);
}

void write_block_work(FILE *out, uint64_t *random) {
    static const int counts[] = {2, 2, 3, 7, 40, 1999};
    int count = counts[gs_random(random) % GS_COUNT_OF(counts)];
    double share = gs_random_share(random);
    switch (gs_random(random) % 6) {
    case 0:
        write_factors(out, random, count);
        break;
    case 1:
        fprintf(out, "{uniform: [%.2f, %.2f]}", 1 - share, 1 + share);
        break;
    case 2:
        fprintf(out, "{lognormal: %.2f}", share);
        break;
    default:
        fputs("{ramp: ", out);
        write_factors(out, random, count);
        fputs("}", out);
    }
}
