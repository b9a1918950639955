#include "study/flaws.h"

#include <math.h>
#include <string.h>

#include "code/code.h"

// Shares of the kernel's time: what a flaw must add to a group, and a group to its best member.
#define LEAST_PART 0.02
#define LEAST_HIDDEN 0.1
#define COALESCED_SECTORS 4

enum {
    MOST_PRICED = 12,
    MOST_SHARED_COUNTERS = 8192,
};

typedef struct flaw_list {
    const gs_code_flaw *items;
    int count;
} flaw_list;

typedef struct stated_flaws {
    gs_code_flaw items[GS_FLAW_KIND_COUNT];
    int count;
} stated_flaws;

static gs_work *state_flaw(stated_flaws *flaws, const gs_kernel *kernel, gs_flaw_kind kind, double actual,
                           double ideal) {
    flaws->items[flaws->count] = (gs_code_flaw){.kind = kind,
                                                .spilled = kind == GS_FLAW_SPILL,
                                                .actual = actual,
                                                .ideal = ideal,
                                                .fixed = kernel->work};
    return &flaws->items[flaws->count++].fixed;
}

// Those that the keys of `work` state. Atomics count if a block could keep a copy of their addresses.
static stated_flaws stated_flaws_of(const gs_kernel *kernel) {
    const gs_work *work = &kernel->work;
    stated_flaws flaws = {0};
    if (work->sectors_per_request > COALESCED_SECTORS)
        state_flaw(&flaws, kernel, GS_FLAW_UNCOALESCED, work->sectors_per_request, COALESCED_SECTORS)
            ->sectors_per_request = COALESCED_SECTORS;
    if (work->bank_conflicts > 1)
        state_flaw(&flaws, kernel, GS_FLAW_BANK_CONFLICT, work->bank_conflicts, 1)->bank_conflicts = 1;
    if (work->active_lanes > 0 && work->active_lanes < GS_WARP_SIZE)
        state_flaw(&flaws, kernel, GS_FLAW_DIVERGENCE, work->active_lanes, GS_WARP_SIZE)->active_lanes =
            GS_WARP_SIZE;
    double on_each = work->atomic_addresses > 0 ? work->atomics * kernel->items / work->atomic_addresses : 0;
    if (on_each >= GS_WARP_SIZE && work->atomic_addresses <= MOST_SHARED_COUNTERS)
        state_flaw(&flaws, kernel, GS_FLAW_CONTENDED_ATOMIC, on_each, 1)->atomics = 0;
    if (work->spill_bytes > 0)
        state_flaw(&flaws, kernel, GS_FLAW_SPILL, 2 * work->spill_bytes, 0)->spill_bytes = 0;
    return flaws;
}

bool gs_may_have_flaws(const gs_kernel *kernel) {
    return kernel->code ? kernel->code->derived.flaw_count > 0
                        : !kernel->measured && stated_flaws_of(kernel).count > 0;
}

static flaw_list flaws_of(const gs_kernel *kernel, gs_arena *arena) {
    if (kernel->code)
        return (flaw_list){kernel->code->derived.flaws,
                           GS_MIN(kernel->code->derived.flaw_count, MOST_PRICED)};
    stated_flaws *stated = gs_arena_allocate(arena, 1, sizeof *stated);
    *stated = stated_flaws_of(kernel);
    return (flaw_list){stated->items, stated->count};
}

typedef struct pricing {
    const gs_kernel *kernel;
    flaw_list flaws;
    gs_solo *solo;
    double time; // with all its flaws
} pricing;

static double amount_at(const gs_work *work, size_t offset) {
    double amount;
    memcpy(&amount, (const char *)work + offset, sizeof amount);
    return amount;
}

// What the flaws take away adds up. Where that would leave nothing, they overlap, and each takes its share of
// what the others leave.
static double amount_without(const pricing *self, unsigned fixed, size_t offset) {
    double before = amount_at(&self->kernel->work, offset), by_sum = before, by_product = before;
    for (int i = 0; i < self->flaws.count; i++) {
        double after = fixed >> i & 1 ? amount_at(&self->flaws.items[i].fixed, offset) : before;
        by_sum += after - before;
        by_product *= before > 0 ? after / before : 1;
    }
    return by_sum > 0 ? by_sum : by_product;
}

// `fixed` has a bit for each flaw. All members of the work but its type are amounts.
static gs_work work_without(const pricing *self, unsigned fixed) {
    gs_work work = self->kernel->work;
    for (size_t offset = 0; offset < sizeof work; offset += sizeof(double)) {
        if (offset == offsetof(gs_work, type))
            continue;
        double amount = amount_without(self, fixed, offset);
        memcpy((char *)&work + offset, &amount, sizeof amount);
    }
    return work;
}

static double time_without(const pricing *self, unsigned fixed) {
    gs_kernel kernel = *self->kernel;
    kernel.work = work_without(self, fixed);
    gs_launch_record run = gs_solo_run(self->solo, &kernel);
    return (double)(run.op.end - run.op.start);
}

static double saving_of(const pricing *self, unsigned fixed) {
    return fixed ? fmax(1 - time_without(self, fixed) / self->time, 0) : 0;
}

// Leaves out the flaws that add little, from the least wasteful on.
static unsigned narrow_group(const pricing *self, unsigned group, const double *alone, double *saving) {
    for (int i = self->flaws.count - 1; i >= 0; i--) {
        unsigned rest = group & ~(1U << i);
        if (alone[i] >= GS_LEAST_SAVING || !rest)
            continue;
        double left = rest & (rest - 1) ? saving_of(self, rest) : alone[__builtin_ctz(rest)];
        if (*saving - left < LEAST_PART) {
            group = rest;
            *saving = left;
        }
    }
    return group;
}

static void name_partners(const pricing *self, unsigned others, gs_arena *arena, gs_priced_flaw *priced) {
    const gs_code_flaw **partners = gs_arena_allocate(arena, MOST_PRICED, sizeof(gs_code_flaw *));
    for (int i = 0; i < self->flaws.count; i++)
        if (others >> i & 1)
            partners[priced->partner_count++] = &self->flaws.items[i];
    priced->partners = partners;
}

static void insert_by_saving(gs_priced_flaws *list, gs_priced_flaw priced) {
    int at = list->count++;
    for (; at && list->items[at - 1].saving < priced.saving; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = priced;
}

static gs_priced_flaws price(const pricing *self, gs_arena *arena) {
    gs_priced_flaws list = {gs_arena_allocate(arena, MOST_PRICED, sizeof *list.items), 0};
    unsigned group = (1U << self->flaws.count) - 1;
    double joint = saving_of(self, group), alone[MOST_PRICED] = {0}, best = 0;
    if (joint < GS_LEAST_SAVING)
        return list;
    for (int i = 0; i < self->flaws.count; i++) {
        alone[i] = self->flaws.count > 1 ? saving_of(self, 1U << i) : joint;
        best = fmax(best, alone[i]);
    }
    if (joint >= best + LEAST_HIDDEN)
        group = narrow_group(self, group, alone, &joint);
    if (joint < best + LEAST_HIDDEN)
        group = 0;
    for (int i = 0; i < self->flaws.count; i++) {
        gs_priced_flaw priced = {.flaw = &self->flaws.items[i], .saving = alone[i]};
        if (group >> i & 1) {
            name_partners(self, group & ~(1U << i), arena, &priced);
            priced.joint_saving = joint;
        }
        if (priced.partner_count || alone[i] >= GS_LEAST_SAVING)
            insert_by_saving(&list, priced);
    }
    return list;
}

gs_priced_flaws gs_price_flaws(const gs_outcome *outcome, int kernel, gs_arena *arena) {
    const gs_model *model = outcome->model;
    const gs_op_record *launch = &outcome->kernels[kernel].typical.op;
    const gs_partition *sms = gs_partition_of_stream(model, model->steps.items[launch->step].stream);
    pricing self = {
        .kernel = &model->kernels.items[kernel],
        .flaws = flaws_of(&model->kernels.items[kernel], arena),
        .solo = gs_solo_new(&model->device, sms, sms && model->share == GS_SHARE_MIG, &(gs_run_options){0})};
    self.time = time_without(&self, 0);
    gs_priced_flaws list = price(&self, arena);
    gs_solo_free(self.solo);
    return list;
}
