#include "report/device_report.h"

enum {
    DEVICES_FORMAT = 1
};

static void write_value(gs_json *json, const char *key, double value, gs_unit unit) {
    gs_json_number(json, key, unit == GS_UNIT_TIME ? value / GS_NS : value);
}

static void write_parameter(gs_json *json, const gs_profile *profile, int index) {
    static const char *const units[] = {
        [GS_UNIT_TIME] = "ns",      [GS_UNIT_BYTES] = "B",      [GS_UNIT_BANDWIDTH] = "B/s",
        [GS_UNIT_FREQUENCY] = "Hz", [GS_UNIT_FLOPS] = "FLOP/s", [GS_UNIT_POWER] = "W"};
    const gs_parameter *parameter = &gs_parameters[index];
    const gs_parameter_note *note = &profile->notes[index];
    gs_json_open_object(json, parameter->name);
    if (parameter->storage == GS_STORE_LIST) {
        const gs_list *list = gs_parameter_list(&profile->device, parameter);
        gs_json_open_array(json, "value");
        for (int i = 0; i < list->count; i++)
            gs_json_integer(json, NULL, list->items[i]);
        gs_json_close_array(json);
    } else {
        write_value(json, "value", gs_parameter_value(&profile->device, parameter), parameter->unit);
    }
    if (parameter->choices)
        gs_json_text(json, "choice", gs_parameter_choice(&profile->device, parameter));
    gs_json_text(json, "unit", units[parameter->unit]);
    gs_json_text(json, "basis", gs_basis_names[profile->device.basis[index]]);
    gs_json_text(json, "source", note->origin);
    if (note->has_interval) {
        gs_json_open_array(json, "interval");
        write_value(json, NULL, note->low, parameter->unit);
        write_value(json, NULL, note->high, parameter->unit);
        gs_json_close_array(json);
    }
    if (note->has_residual)
        gs_json_number(json, "residual", note->residual);
    gs_json_text(json, "group", gs_parameter_group_names[parameter->group]);
    gs_json_text(json, "meaning", parameter->meaning);
    gs_json_close_object(json);
}

static void write_overview(gs_json *json, const gs_device *device) {
    gs_json_text(json, "name", device->name);
    gs_json_text(json, "title", device->title);
    gs_json_number(json, "compute_capability", device->compute_capability);
    gs_json_integer(json, "sms", device->sms);
    gs_json_integer(json, "memory_bytes", device->memory_size);
    gs_json_number(json, "power_limit_w", device->power_limit);
    gs_json_text(json, "link", gs_host_link_names[device->link]);
    gs_json_open_object(json, "figure_counts");
    for (int basis = GS_MEASURED; basis >= GS_ASSUMED; basis--)
        gs_json_integer(json, gs_basis_names[basis], gs_count_parameters(device, basis));
    gs_json_close_object(json);
}

void gs_write_device_list_json(gs_json *json, gs_profile *const *profiles, size_t count) {
    gs_json_integer(json, "format", DEVICES_FORMAT);
    gs_json_open_array(json, "devices");
    for (size_t i = 0; i < count; i++) {
        gs_json_open_object(json, NULL);
        write_overview(json, &profiles[i]->device);
        gs_json_text(json, "notes", profiles[i]->remarks);
        if (count == 1) {
            gs_json_open_object(json, "figures");
            for (int parameter = 0; parameter < gs_parameter_count; parameter++)
                write_parameter(json, profiles[i], parameter);
            gs_json_close_object(json);
        }
        gs_json_close_object(json);
    }
    gs_json_close_array(json);
}

void gs_write_host_list_json(gs_json *json, gs_profile *const *hosts, size_t count) {
    gs_json_open_array(json, "hosts");
    for (size_t i = 0; i < count; i++) {
        gs_json_open_object(json, NULL);
        gs_json_text(json, "name", hosts[i]->device.name);
        gs_json_text(json, "link", gs_host_link_names[hosts[i]->device.link]);
        gs_json_text(json, "notes", hosts[i]->remarks);
        gs_json_open_object(json, "figures");
        for (int parameter = 0; parameter < gs_parameter_count; parameter++)
            if (gs_belongs_to_host(&gs_parameters[parameter]))
                write_parameter(json, hosts[i], parameter);
        gs_json_close_object(json);
        gs_json_close_object(json);
    }
    gs_json_close_array(json);
}
