// What `gpusim devices` prints.
#pragma once

#include "io/json_writer.h"
#include "report/page.h"
#include "workload/profile.h"

void gs_print_device_list(const gs_page *page, gs_profile *const *profiles, size_t count);
void gs_print_host_list(const gs_page *page, gs_profile *const *hosts, size_t count);
// Every parameter, with its basis and source.
void gs_print_device(const gs_page *page, const gs_profile *profile);
void gs_print_host(const gs_page *page, const gs_profile *host);

// A list of one also has its parameters.
void gs_write_device_list_json(gs_json *json, gs_profile *const *profiles, size_t count);
void gs_write_host_list_json(gs_json *json, gs_profile *const *hosts, size_t count);

int gs_count_parameters(const gs_device *device, gs_basis basis);
// For a parameter that is a list.
const gs_list *gs_parameter_list(const gs_device *device, const gs_parameter *parameter);
