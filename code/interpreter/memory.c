// The contents of memory. A buffer is its fill, with what was written laid over it.
#include "code/interpreter/machine.h"

#define LOCAL_PIECE 16
#define MOST_COUNTER_BYTES 1024

static int variables_of(const gs_interpreter *machine) {
    return machine->launch->arguments.buffer_count;
}

static void initialise(gs_interpreter *machine, int index, uint64_t offset, int bytes, uint64_t bits) {
    gs_memory *memory = &machine->memory;
    uint64_t address = machine->program.variable_addresses[index] + offset;
    if (machine->module->variables.items[index].space == GS_PTX_CONSTANT)
        memcpy(memory->constant + address, &bits, bytes);
    else if (!gs_write_overlay(&memory->initial_variables, address, bytes, bits))
        machine->failed = true;
}

bool gs_start_memory(gs_interpreter *machine, gs_error *error) {
    const gs_ptx_module *module = machine->module;
    gs_memory *memory = &machine->memory;
    int count = variables_of(machine);
    memory->shared_bytes = machine->program.shared_bytes + (uint64_t)machine->launch->dynamic_shared;
    if (machine->program.uses_reserved_shared)
        memory->shared_bytes =
            gs_align_up(memory->shared_bytes, GS_RESERVED_SHARED_BYTES) + GS_RESERVED_SHARED_BYTES;
    if (memory->shared_bytes > GS_PTX_MOST_BYTES)
        return gs_refuse_size(&machine->program, "shared memory", error);
    memory->shared = GS_NEW(uint8_t, memory->shared_bytes);
    memory->constant = GS_NEW(uint8_t, module->constant_bytes);
    memory->constant_given = GS_NEW(bool, module->constant_bytes);
    memory->sizes = GS_NEW(uint64_t, count + 1);
    memory->deciding_loads = GS_NEW(int, count + 1);
    for (int i = 0; i <= count; i++) {
        memory->sizes[i] = i < count ? (uint64_t)gs_buffer_bytes(&machine->launch->arguments.buffers[i])
                                     : module->global_bytes;
        memory->deciding_loads[i] = GS_PTX_NONE;
    }
    if (machine->program.uses_grid_workspace)
        memory->sizes[count] = gs_grid_workspace_offset(machine) + GS_GRID_WORKSPACE_BYTES;
    for (int i = 0; i < (int)module->variables.count; i++) {
        const gs_ptx_variable *variable = &module->variables.items[i];
        for (size_t at = 0; at < variable->initial_bytes; at++)
            initialise(machine, i, at, 1, variable->initial[at]);
        if (variable->initial && variable->space == GS_PTX_CONSTANT)
            memset(memory->constant_given + variable->address, true, variable->bytes);
    }
    for (size_t i = 0; i < module->relocations.count; i++) {
        const gs_ptx_relocation *relocation = &module->relocations.items[i];
        uint64_t address = gs_symbol_address(&machine->program, &relocation->symbol, relocation->generic);
        initialise(machine, relocation->variable, relocation->offset, relocation->bytes,
                   address >> relocation->shift);
    }
    return !machine->failed || gs_refuse_size(&machine->program, "initial values", error);
}

void gs_reset_memory(gs_interpreter *machine) {
    gs_memory *memory = &machine->memory;
    if (memory->shared_written)
        memset(memory->shared, 0, memory->shared_bytes);
    memory->shared_written = false;
    if (!machine->options.exact)
        gs_release_overlay(&memory->written);
    if (!machine->block)
        gs_release_overlay(&memory->added_by_first_block);
}

void gs_release_memory(gs_memory *memory) {
    gs_free(memory->shared);
    gs_free(memory->constant);
    gs_free(memory->constant_given);
    gs_free(memory->sizes);
    gs_free(memory->deciding_loads);
    gs_release_overlay(&memory->written);
    gs_release_overlay(&memory->initial_variables);
    gs_release_overlay(&memory->added_by_first_block);
}

uint64_t gs_extent_at(const gs_step *step, gs_ptx_space space, uint64_t address, uint64_t *offset) {
    const gs_interpreter *machine = step->machine;
    if (space == GS_PTX_GLOBAL) {
        uint64_t buffer = gs_nearest_window(address) - 1;
        *offset = address - ((buffer + 1) << GS_BUFFER_ADDRESS_BITS);
        return buffer <= (uint64_t)variables_of(machine) ? machine->memory.sizes[buffer] : 0;
    }
    *offset = (uint32_t)address;
    return space == GS_PTX_SHARED     ? machine->memory.shared_bytes
           : space == GS_PTX_LOCAL    ? step->frame->end
           : space == GS_PTX_CONSTANT ? machine->module->constant_bytes
                                      : (uint64_t)machine->launch->arguments.parameter_bytes;
}

static uint64_t filled_bits(const gs_buffer *buffer, uint64_t offset, int bytes) {
    int size = gs_element_bytes(buffer->type);
    int64_t index = (int64_t)(offset >> __builtin_ctz(size));
    int have = size - (int)(offset & (uint64_t)(size - 1));
    uint64_t bits = gs_initial_element(buffer, index) >> 8 * (size - have);
    for (; have < bytes; have += size)
        bits |= gs_initial_element(buffer, ++index) << 8 * have;
    return bits & gs_low_bits(8 * bytes);
}

// Returns whether the user could have given it.
static bool read_initial(const gs_interpreter *machine, uint64_t address, int bytes, uint64_t *bits) {
    int buffer = (int)(address >> GS_BUFFER_ADDRESS_BITS) - 1;
    *bits = 0;
    if (buffer == variables_of(machine))
        return !gs_read_overlay(&machine->memory.initial_variables, address, bytes, bits) &&
               address - gs_buffer_address(buffer) < machine->module->global_bytes;
    *bits =
        filled_bits(&machine->launch->arguments.buffers[buffer], address - gs_buffer_address(buffer), bytes);
    return true;
}

uint64_t gs_initial_bits(const gs_interpreter *machine, uint64_t global_address, int bytes) {
    uint64_t bits;
    read_initial(machine, global_address, bytes, &bits);
    return bits;
}

// A variable that is updated atomically is a counter or a lock. So is a small buffer that is counted up.
static bool is_meant_to_be_zero(const gs_step *step, int buffer) {
    if (buffer == variables_of(step->machine))
        return gs_instruction_of(step)->access == GS_PTX_ATOMIC;
    if (!step->operation->counts || step->machine->memory.sizes[buffer] > MOST_COUNTER_BYTES)
        return false;
    const gs_ptx_operand *amount = &gs_instruction_of(step)->sources[1];
    return amount->kind != GS_PTX_IMMEDIATE || (int64_t)amount->value > 0;
}

static void note_deciding(const gs_step *step, int buffer) {
    int *load = &step->machine->memory.deciding_loads[buffer];
    if (step->operation->deciding && *load == GS_PTX_NONE && !is_meant_to_be_zero(step, buffer))
        *load = step->operation->instruction;
}

static uint64_t load_global(const gs_step *step, uint64_t address, int bytes) {
    const gs_overlay *written = &step->machine->memory.written;
    uint64_t bits = 0;
    if (written->capacity && gs_read_overlay(written, address, bytes, &bits))
        return bits;
    if (read_initial(step->machine, address, bytes, &bits))
        note_deciding(step, (int)(address >> GS_BUFFER_ADDRESS_BITS) - 1);
    if (written->capacity)
        gs_read_overlay(written, address, bytes, &bits);
    return bits;
}

static uint8_t *local_bytes_at(const gs_warp *warp, uint32_t lane, uint64_t offset) {
    return warp->local + (offset / LOCAL_PIECE * GS_LANES + lane) * LOCAL_PIECE + offset % LOCAL_PIECE;
}

static bool locate(const gs_step *step, gs_ptx_space *space, uint64_t address, int bytes, uint64_t *offset) {
    if (*space == GS_PTX_GENERIC)
        *space = gs_space_of_address(address);
    uint64_t size = gs_extent_at(step, *space, address, offset);
    return *offset < size && (uint64_t)bytes <= size - *offset &&
           address % LOCAL_PIECE + bytes <= LOCAL_PIECE;
}

// Nearly all are of four bytes, which then need no call.
static void copy_bytes(void *to, const void *from, int bytes) {
    if (bytes == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, bytes);
}

uint64_t gs_load_bytes(const gs_step *step, uint32_t lane, gs_ptx_space space, uint64_t address, int bytes) {
    gs_interpreter *machine = step->machine;
    uint64_t offset, bits = 0;
    if (!locate(step, &space, address, bytes, &offset))
        return 0;
    if (space == GS_PTX_GLOBAL)
        return load_global(step, address, bytes);
    if (space == GS_PTX_LOCAL && offset >= step->warp->local_bytes)
        return 0;
    if (space == GS_PTX_CONSTANT && !machine->memory.constant_given[offset])
        note_deciding(step, variables_of(machine));
    copy_bytes(&bits,
               space == GS_PTX_SHARED     ? machine->memory.shared + offset
               : space == GS_PTX_LOCAL    ? local_bytes_at(step->warp, lane, offset)
               : space == GS_PTX_CONSTANT ? machine->memory.constant + offset
                                          : machine->program.parameters + offset,
               bytes);
    return bits;
}

static bool reach_local(gs_interpreter *machine, gs_warp *warp, uint64_t offset) {
    if (offset < warp->local_bytes)
        return true;
    size_t bytes = gs_align_up(offset + 1 + warp->local_bytes / 2, LOCAL_PIECE),
           added = (bytes - warp->local_bytes) * GS_LANES;
    if (!gs_claim_bytes(machine, added))
        return false;
    warp->local = gs_reallocate(warp->local, bytes, GS_LANES);
    memset(warp->local + warp->local_bytes * GS_LANES, 0, added);
    warp->local_bytes = bytes;
    return true;
}

void gs_store_bytes(const gs_step *step, uint32_t lane, gs_ptx_space space, uint64_t address, int bytes,
                    uint64_t bits) {
    gs_interpreter *machine = step->machine;
    uint64_t offset;
    if (!locate(step, &space, address, bytes, &offset))
        return;
    machine->stores += space != GS_PTX_LOCAL;
    step->warp->local_stores += space == GS_PTX_LOCAL && step->operation->deciding;
    if (space == GS_PTX_SHARED) {
        copy_bytes(machine->memory.shared + offset, &bits, bytes);
        machine->memory.shared_written = true;
    } else if (space == GS_PTX_LOCAL && reach_local(machine, step->warp, offset)) {
        copy_bytes(local_bytes_at(step->warp, lane, offset), &bits, bytes);
    } else if (space == GS_PTX_GLOBAL && !gs_write_overlay(&machine->memory.written, address, bytes, bits)) {
        gs_fault(
            step, lane,
            "this kernel may read back what it stores, and stores more than the %d MiB that gpusim keeps; "
            "give it less work per block, or its time with `measured`",
            GS_OVERLAY_MOST_BYTES >> 20);
    }
}

int gs_deciding_load(const gs_interpreter *interpreter, int buffer) {
    return interpreter->memory.deciding_loads[buffer];
}

void gs_read_buffer(const gs_interpreter *interpreter, int buffer, int64_t offset, int64_t size,
                    void *bytes) {
    for (int64_t i = 0; i < size; i++) {
        uint64_t address = gs_buffer_address(buffer) + (uint64_t)(offset + i),
                 bits = gs_initial_bits(interpreter, address, 1);
        gs_read_overlay(&interpreter->memory.written, address, 1, &bits);
        ((uint8_t *)bytes)[i] = (uint8_t)bits;
    }
}
