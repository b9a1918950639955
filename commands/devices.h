// devices: the catalogue, or the parameters of one device or host.
#pragma once

#include "commands/open_device.h"
#include "commands/result.h"

typedef struct gs_devices_request {
    gs_device_choice device;     // none lists the catalogue
    const gs_listener *listener; // may be null
} gs_devices_request;

// As text or JSON, and one device also as YAML: its profile.
typedef struct gs_devices_result {
    gs_result base;
    GS_ARRAY(gs_profile *) profiles;
    GS_ARRAY(gs_profile *) hosts; // of the catalogue
    bool is_catalogue;
} gs_devices_result;

gs_devices_result *gs_execute_devices(const gs_devices_request *request, gs_error *error);
