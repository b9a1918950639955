#include "workload/compiler.h"

#include <string.h>

const char *gs_keep_text(gs_compiler *compiler, const char *text) {
    return gs_arena_text(&compiler->model->arena, text, strlen(text));
}

static const void **kept_under(gs_compiler *compiler, const void *key, size_t size) {
    int64_t *index = gs_map_slot(&compiler->kept_index, key, size);
    if (*index == GS_ABSENT) {
        *index = (int64_t)compiler->kept.count;
        GS_PUSH(compiler->kept, NULL);
    }
    return &compiler->kept.items[*index];
}

const void **gs_kept_for(gs_compiler *compiler, const void *part) {
    return kept_under(compiler, (const void *)&part, sizeof part);
}

// The fingerprint of a list with an item is longer than any address.
const void **gs_kept_for_equal_lists(gs_compiler *compiler, const gs_node *list) {
    compiler->text.count = 0;
    gs_append_fingerprint(compiler, list);
    return kept_under(compiler, compiler->text.items, compiler->text.count);
}

const char *gs_keep_node_text(gs_compiler *compiler, const gs_node *node) {
    const void **kept = gs_kept_for(compiler, node->text);
    if (!*kept)
        *kept = gs_keep_text(compiler, node->text);
    return *kept;
}

gs_place gs_keep_place(gs_compiler *compiler, gs_place place) {
    if (!place.file)
        return place;
    if (!compiler->last_file || strcmp(compiler->last_file, place.file) != 0)
        compiler->last_file = gs_keep_text(compiler, place.file);
    place.file = compiler->last_file;
    return place;
}

static void append_text(gs_compiler *compiler, const char *text) {
    for (; text && *text; text++)
        GS_PUSH(compiler->text, *text);
    GS_PUSH(compiler->text, '\0');
}

void gs_append_fingerprint(gs_compiler *compiler, const gs_node *node) {
    GS_PUSH(compiler->text, (char)('a' + node->kind));
    append_text(compiler, node->text);
    GS_EACH_CHILD (child, node) {
        GS_PUSH(compiler->text, ',');
        append_text(compiler, child->key);
        gs_append_fingerprint(compiler, child);
    }
    GS_PUSH(compiler->text, ';');
}

static const gs_device *open_device(gs_compiler *compiler, const gs_node *node) {
    gs_profile *profile = gs_profile_from_node(node, compiler->loader, compiler->error);
    gs_device *device = NULL;
    if (profile && profile->abstract) {
        gs_fail_at(compiler->error, node->place,
                   "'%s' is only a base for other profiles; choose a GPU from "
                   "'gpusim devices'",
                   profile->device.name);
    } else if (profile) {
        gs_warn_of_profile(profile, compiler->listener);
        device = gs_arena_allocate(&compiler->model->arena, 1, sizeof *device);
        *device = profile->device;
    }
    gs_profile_free(profile);
    return device;
}

const gs_device *gs_device_of(gs_compiler *compiler, const gs_node *node) {
    compiler->text.count = 0;
    gs_append_fingerprint(compiler, node);
    append_text(compiler, node->place.file); // a relative path starts from there
    int64_t *index = gs_map_slot(&compiler->device_index, compiler->text.items, compiler->text.count);
    if (*index != GS_ABSENT)
        return compiler->devices.items[*index];
    const gs_device *device = open_device(compiler, node);
    if (device) {
        *index = (int64_t)compiler->devices.count;
        GS_PUSH(compiler->devices, device);
    }
    return device;
}

const gs_device *gs_default_measured_device(gs_compiler *compiler) {
    if (!compiler->scope.measured_device)
        compiler->scope.measured_device = gs_device_of(compiler, compiler->scope.measured_on);
    return compiler->scope.measured_device;
}
