#include "commands/devices.h"

#include <string.h>
#include <unistd.h>

#include "io/load.h"
#include "io/yaml.h"
#include "report/device_report.h"
#include "workload/host.h"

static bool write_profile(const gs_devices_result *devices, FILE *stream, gs_error *error) {
    if (devices->is_catalogue)
        return gs_fail(error, "a profile describes one device; name it");
    if (devices->hosts.count)
        return gs_fail(error, "only a GPU's profile can be written; start a host's with 'extends: %s'",
                       devices->hosts.items[0]->device.name);
    gs_document *document = gs_profile_to_document(devices->profiles.items[0]);
    bool written = gs_yaml_write(stream, document, "A device profile for gpusim's --device.", error);
    gs_document_free(document);
    return written;
}

static bool write_view(const gs_result *result, const gs_view *view, gs_error *error) {
    const gs_devices_result *devices = (const gs_devices_result *)result;
    if (view->format == GPUSIM_YAML)
        return write_profile(devices, view->page.stream, error);
    if (view->format == GPUSIM_JSON) {
        gs_json json = gs_start_json_line(view->page.stream);
        gs_write_device_list_json(&json, devices->profiles.items, devices->profiles.count);
        if (devices->hosts.count)
            gs_write_host_list_json(&json, devices->hosts.items, devices->hosts.count);
        gs_finish_json_line(&json);
    } else if (devices->is_catalogue) {
        gs_print_device_list(&view->page, devices->profiles.items, devices->profiles.count);
        gs_print_host_list(&view->page, devices->hosts.items, devices->hosts.count);
    } else if (devices->hosts.count) {
        gs_print_host(&view->page, devices->hosts.items[0]);
    } else {
        gs_print_device(&view->page, devices->profiles.items[0]);
    }
    return true;
}

static void release(gs_result *result) {
    gs_devices_result *devices = (gs_devices_result *)result;
    for (size_t i = 0; i < devices->profiles.count; i++)
        gs_profile_free(devices->profiles.items[i]);
    gs_free((void *)devices->profiles.items);
    for (size_t i = 0; i < devices->hosts.count; i++)
        gs_profile_free(devices->hosts.items[i]);
    gs_free((void *)devices->hosts.items);
}

static const gs_result_kind kind = {
    "devices", GS_FORMAT_BIT(GPUSIM_TEXT) | GS_FORMAT_BIT(GPUSIM_JSON) | GS_FORMAT_BIT(GPUSIM_YAML),
    write_view, release};

// MIG slices come last.
static int by_generation(const void *left, const void *right) {
    const gs_device *a = &(*(gs_profile *const *)left)->device, *b = &(*(gs_profile *const *)right)->device;
    bool a_is_slice = gs_is_slice(a->title), b_is_slice = gs_is_slice(b->title);
    if (a_is_slice != b_is_slice)
        return a_is_slice - b_is_slice;
    if (a->compute_capability != b->compute_capability)
        return a->compute_capability < b->compute_capability ? -1 : 1;
    return strverscmp(a->name, b->name);
}

static bool add_profile(gs_devices_result *result, gs_profile *profile) {
    if (profile)
        GS_PUSH(result->profiles, profile);
    return profile;
}

static bool open_catalogue(gs_devices_result *result, gs_error *error) {
    for (const gs_embedded_file *file = gs_catalogue_files; file->name; file++) {
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)(strrchr(file->name, '.') - file->name), file->name);
        gs_profile *profile = gs_profile_open(name, &gs_file_loader, error);
        if (profile && profile->abstract)
            gs_profile_free(profile);
        else if (!add_profile(result, profile))
            return false;
    }
    if (result->profiles.count)
        qsort((void *)result->profiles.items, result->profiles.count, sizeof(gs_profile *), by_generation);
    return true;
}

static int by_link(const void *left, const void *right) {
    const gs_device *a = &(*(gs_profile *const *)left)->device, *b = &(*(gs_profile *const *)right)->device;
    return a->link != b->link ? a->link - b->link : strcmp(a->name, b->name);
}

static bool open_hosts(gs_devices_result *result, gs_error *error) {
    for (const gs_embedded_file *file = gs_host_files; file->name; file++) {
        gs_profile *host = gs_open_listed_host(file, &gs_file_loader, error);
        if (!host)
            return false;
        if (host->abstract)
            gs_profile_free(host);
        else
            GS_PUSH(result->hosts, host);
    }
    if (result->hosts.count)
        qsort((void *)result->hosts.items, result->hosts.count, sizeof(gs_profile *), by_link);
    return true;
}

// A file of that name is a device's profile.
static bool open_named(gs_devices_result *result, const gs_devices_request *request, gs_error *error) {
    const char *name = request->device.name;
    const gs_embedded_file *file = name && access(name, F_OK) != 0 ? gs_find_host(name) : NULL;
    if (!file)
        return add_profile(result, gs_open_device(request->device, request->listener, error));
    gs_profile *host = gs_open_listed_host(file, &gs_file_loader, error);
    if (host)
        GS_PUSH(result->hosts, host);
    return host;
}

gs_devices_result *gs_execute_devices(const gs_devices_request *request, gs_error *error) {
    gs_devices_result *result = gs_result_new(&kind, sizeof *result);
    result->is_catalogue = !gs_is_chosen(request->device);
    gs_note_input(&result->base, request->device.name);
    bool done = result->is_catalogue ? open_catalogue(result, error) && open_hosts(result, error)
                                     : open_named(result, request, error);
    return gs_result_if(done, &result->base);
}
