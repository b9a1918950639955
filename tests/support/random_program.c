#include "support/random_program.h"

#include <stdio.h>

#include "base/random.h"
#include "support/random_weights.h"

enum {
    KERNELS = 5,
    STREAMS = 4,
    EVENTS = 2
};

#define PICK(random, array) (array)[gs_random(random) % GS_COUNT_OF(array)]

static int below(uint64_t *random, int limit) {
    return (int)gs_random_between(random, 0, limit - 1);
}

static void write_kernel(FILE *out, uint64_t *random, int index, program_mix mix) {
    static const int threads[] = {32, 64, 96, 128, 160, 256, 384, 512, 1024}, registers[] = {16, 32, 48, 64},
                     shared[] = {0, 0, 0, 2048, 16384, 65536};
    static const char *const works[] = {
        "work: {fp32: 2000, other: 50, ilp: 4}",
        "work: {sfu: 300, other: 20}",
        "work: {tensor: 200, shared: 100, ilp: 2}",
        "work: {other: 30, load_bytes: 16, store_bytes: 16}, cache: cold",
        "work: {fp32: 130, other: 40, load_bytes: 4}",
        "work: {fp32: 512, shared: 37, ilp: 8, barriers: 1, load_bytes: 32, round_trips: 0}"};
    int block = PICK(random, threads), cluster = below(random, 8) ? 1 : 2;
    int wave = (mix.small_gpu ? 16 : 132) * GS_MIN(2048 / block, 32);
    int grid = cluster * (1 + below(random, below(random, 2) ? wave / 4 : wave * mix.most_waves) / cluster);
    fprintf(out, "  k%d: {grid: %d, block: %d, cluster: %d, ", index, grid, block, cluster);
    fprintf(out, "registers: %d, ", PICK(random, registers));
    fprintf(out, "shared_memory: %d, ", PICK(random, shared));
    int time = 3 + below(random, 40);
    if (mix.weights && below(random, 2)) {
        fprintf(out, "work: {%s, block_work: ",
                below(random, 2) ? "fp32: 2000, ilp: 4" : "other: 30, load_bytes: 64");
        write_block_work(out, random);
        fputs("}}\n", out);
    } else if (mix.work && below(random, 3))
        fprintf(out, "%s}\n", PICK(random, works));
    else if (below(random, 2))
        fprintf(out, "block_time: %dus}\n", time);
    else
        fprintf(out, "block_time: [%dus, %dus, %dus]}\n", time, 2 * time + 1, time + 2);
}

static void write_step(FILE *out, uint64_t *random) {
    static const char *const streams[STREAMS + 1] = {"s0", "s1", "s2", "s3", "default"};
    static const char *const directions[] = {"host_to_device", "device_to_host", "device_to_device"};
    const char *stream = PICK(random, streams);
    int kernel = below(random, KERNELS), event = below(random, EVENTS), amount = 1 + below(random, 30);
    switch (below(random, 14)) {
    case 0:
        fprintf(out, "{host: %dus}", amount);
        break;
    case 1:
    case 2:
        fprintf(out, "{record: e%d, stream: %s}, {wait: e%d, stream: s%d}", event, stream, event,
                amount % STREAMS);
        break;
    case 3:
        fprintf(out, "{copy: %dKiB, direction: %s, stream: %s}", 200 * amount, directions[amount % 3],
                stream);
        break;
    case 4:
        fprintf(out, "{sync: %s}", amount % 2 ? "all" : "s0");
        break;
    case 5:
        fprintf(out,
                "{graph: [{launch: k%d, stream: s0}, {record: fork, stream: s0}, {wait: fork, stream: s1}, "
                "{launch: k0, stream: s1}, "
                "{launch: k1, stream: s0}, {record: join, stream: s1}, {wait: join, stream: s0}]}",
                kernel);
        break;
    default:
        fprintf(out, "{launch: k%d, stream: %s}", kernel, stream);
    }
}

char *random_program(uint64_t seed, program_mix mix) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    uint64_t *random = &seed;
    fprintf(out, "device: {extends: h100-sxm, sms: %d, queue_depth: 24}\n", mix.small_gpu ? 16 : 132);
    fprintf(out, "connections: %d\npartitions: {part: 8}\nstreams:\n", below(random, 2) ? 8 : 2);
    for (int stream = 0; stream < STREAMS; stream++) {
        fprintf(out, "  s%d: {priority: %d, ", stream, -below(random, 2));
        fprintf(out, "blocking: %s", below(random, 4) ? "false" : "true");
        fprintf(out, "%s}\n", mix.small_gpu && !below(random, 4) ? ", partition: part" : "");
    }
    fputs("kernels:\n", out);
    for (int kernel = 0; kernel < KERNELS; kernel++)
        write_kernel(out, random, kernel, mix);
    fprintf(out, "program:\n  - repeat: %d\n    steps: [{launch: k0, stream: s0}", GS_MAX(mix.repeats, 1));
    for (int steps = 1 + below(random, 12); steps; steps--) {
        fputs(",\n      ", out);
        write_step(out, random);
    }
    fputs("]\n", out);
    fclose(out);
    return text;
}
