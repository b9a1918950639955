#include "support/random_jobs.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"

// A quarter of an H100, with its memory cut to match.
enum {
    SMS = 32,
    STREAMS = 3
};

typedef struct generator {
    FILE *out;
    uint64_t random;
    job_mix mix;
    int kernels;
    bool serving;
} generator;

#define PICK(self, array) (array)[gs_random(&(self)->random) % GS_COUNT_OF(array)]

static int below(generator *self, int limit) {
    return (int)gs_random_between(&self->random, 0, limit - 1);
}

static void write_block_times(generator *self, int us) {
    if (self->mix.uneven && below(self, 3)) {
        static const int ratios[] = {2, 5, 30, 300};
        int longest = PICK(self, ratios), count = 1 + below(self, 12);
        fprintf(self->out, "block_time: [%dns", 100 * us * longest);
        while (count--)
            fprintf(self->out, ", %dns", 100 * us + below(self, 100 * us));
        fputs("]", self->out);
    } else if (below(self, 2)) {
        fprintf(self->out, "block_time: %dus", us);
    } else {
        fprintf(self->out, "block_time: [%dus, %dus, %dus]", us, 2 * us + 1, us + 2);
    }
}

static void write_timing(generator *self, int threads_in_all, int loops) {
    static const char *const works[] = {
        "work: {fp32: 1000, other: 50, ilp: 4}",
        "work: {fp32: 300, other: 10}",
        "work: {sfu: 100, other: 20}",
        "work: {fp64: 300, ilp: 2}",
        "work: {tensor: 100, shared: 50, ilp: 2}",
        "work: {other: 30, load_bytes: 16, store_bytes: 16}, cache: cold",
        "work: {other: 12, load_bytes: 32}, cache: cold",
        "work: {other: 12, load_bytes: 32}, footprint: 1MiB",
        "work: {fp32: 130, other: 40, load_bytes: 4}, cache: cold",
        "work: {fp32: 512, shared: 37, ilp: 8, barriers: 1, load_bytes: 32, round_trips: 0}"};
    static const char *const flawed[] = {
        "work: {other: 30, load_bytes: 8, store_bytes: 4, sectors_per_request: 16}, cache: cold",
        "work: {shared: 30, other: 20, bank_conflicts: 8}",
        "work: {fp32: 300, other: 20, ilp: 4, active_lanes: 8}",
        "work: {other: 10, atomics: 0.1, atomic_addresses: 2}",
        "work: {fp32: 100, other: 20, ilp: 4, spill_bytes: 64}",
        "work: {fp32: 200, shared: 20, ilp: 4, active_lanes: 16, bank_conflicts: 4}"};
    int kind = below(self, 8);
    if (kind < (self->mix.uneven ? 4 : 2))
        write_block_times(self, 1 + below(self, 2 * loops));
    else if (kind == 7)
        fprintf(self->out, "total: {%s: %.0f}", below(self, 2) ? "bytes" : "type: bf16, flops",
                60.0 * loops * threads_in_all);
    else
        fprintf(self->out, "items: %.0f, %s", (double)loops * threads_in_all,
                self->mix.flawed && kind % 2 ? PICK(self, flawed) : PICK(self, works));
}

static void write_kernel(generator *self) {
    static const int threads[] = {32, 64, 96, 128, 256, 256, 384, 512, 1024}, registers[] = {16, 32, 48, 64},
                     shared[] = {0, 0, 0, 0, 2048, 16384, 65536}, clusters[] = {2, 4, 8};
    int block = PICK(self, threads), cluster = below(self, 10) ? 1 : PICK(self, clusters);
    int wave = SMS * GS_MIN(2048 / block, 32), size = below(self, 3);
    int most = size == 0 ? SMS : size == 1 || self->serving ? wave : wave * self->mix.most_waves;
    int grid = cluster * (1 + below(self, most) / cluster);
    int loops = self->serving ? 1 + below(self, 3) : 1 + below(self, grid > 3 * wave ? 4 : 30);
    fprintf(self->out, "  k%d: {grid: %d, block: %d, cluster: %d, ", self->kernels++, grid, block, cluster);
    fprintf(self->out, "registers: %d, ", PICK(self, registers));
    fprintf(self->out, "shared_memory: %d, ", PICK(self, shared));
    write_timing(self, grid * block, loops);
    fputs("}\n", self->out);
}

static void write_step(generator *self) {
    static const char *const streams[STREAMS + 1] = {"s0", "s1", "s2", "default"};
    static const char *const directions[] = {"host_to_device", "device_to_host", "device_to_device"};
    const char *stream = PICK(self, streams);
    int amount = 1 + below(self, 30);
    switch (below(self, 18)) {
    case 0:
    case 1:
        fprintf(self->out, "{host: %dus}", 2 * amount);
        break;
    case 2:
        fprintf(self->out, "{record: e, stream: %s}, {wait: e, stream: s%d}", stream, amount % STREAMS);
        break;
    case 3:
        fprintf(self->out, "{copy: %dKiB, direction: %s, stream: %s, pinned: %s}",
                (amount % 3 == 2 ? 500 : 40) * amount, directions[amount % 3], stream,
                below(self, 4) ? "true" : "false");
        break;
    case 4:
        fprintf(self->out, "{sync: %s}", amount % 2 ? "all" : "s0");
        break;
    case 5:
        fprintf(self->out, "{memset: %dKiB, stream: %s}", 300 * amount, stream);
        break;
    case 6:
        fprintf(self->out, "{graph: [{launch: k%d, stream: s%d}, {launch: k%d, stream: s%d}]}", self->kernels,
                amount % STREAMS, self->kernels + 1, amount % STREAMS);
        self->kernels += 2;
        break;
    default:
        fprintf(self->out, "{launch: k%d, stream: %s}", self->kernels++, stream);
    }
}

static void write_job(generator *self, int job, bool partitioned, int jobs) {
    fprintf(self->out, "  j%d:\n    streams:\n", job);
    for (int stream = 0; stream < STREAMS; stream++) {
        fprintf(self->out, "      s%d: {priority: %d, ", stream, -(below(self, 3) == 0));
        fprintf(self->out, "blocking: %s}\n", below(self, 5) ? "false" : "true");
    }
    if (partitioned)
        fprintf(self->out, "    partition: p%d\n", job % 2);
    if (self->serving && below(self, 2))
        fprintf(self->out, "    repeat: 4\n    every: %dus\n", 50 + below(self, 1000));
    fputs("    threads:\n", self->out);
    for (int threads = 1 + (below(self, 3) == 0); threads; threads--) {
        fprintf(self->out, "      - [{repeat: %d, steps: [", self->serving ? 12 : 1);
        fprintf(self->out, "{launch: k%d, stream: s0}", self->kernels++);
        for (int steps = below(self, self->serving ? 3 : 9 / jobs); steps; steps--) {
            fputs(", ", self->out);
            write_step(self);
        }
        fputs("]}]\n", self->out);
    }
}

char *random_jobs(uint64_t seed, job_mix mix) {
    static const char *const shares[] = {"context", "mps", "timeslice", "mig"};
    char *text = NULL;
    size_t size = 0;
    generator self = {.out = open_memstream(&text, &size), .random = seed, .mix = mix};
    int share = below(&self, 6) % 4, jobs = 1 + below(&self, 2) + (share > 1);
    bool partitioned = share == 3 || (share < 2 && !below(&self, 4));
    self.serving = !below(&self, 8);
    fprintf(self.out,
            "device: {extends: h100-sxm, sms: %d, gpcs: [14, 10, 8], l2_size: 12MiB, time_slice: 60us, "
            "context_switch: 5us,\n"
            "  dram_read_bandwidth: 800GB/s, dram_copy_bandwidth: 760GB/s, l2_read_bandwidth: 1900GB/s,\n"
            "  l2_copy_bandwidth: 1700GB/s, device_copy_bandwidth: 350GB/s, dispatch_interval: 2.4ns, "
            "queue_depth: 8}\n",
            SMS);
    fprintf(self.out, "share: %s\nconnections: %d\n", shares[share], below(&self, 3) ? 8 : 2);
    fprintf(self.out, "%sjobs:\n", partitioned ? "partitions: {p0: 14, p1: 18}\n" : "");
    for (int job = 0; job < (share == 3 ? 2 : jobs); job++)
        write_job(&self, job, partitioned, jobs);
    fputs("kernels:\n", self.out);
    int kernels = self.kernels;
    for (self.kernels = 0; self.kernels < kernels;)
        write_kernel(&self);
    fclose(self.out);
    return text;
}
