#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/output_file.h"
#include "base/text_stream.h"
#include "io/json_writer.h"
#include "io/measurement_fields.h"

static void write_field(gs_json *json, const gs_field *field, const void *value) {
    if (field->type == GS_FIELD_TEXT) {
        const char *text = *(const char *const *)value;
        if (text || !field->optional)
            gs_json_text(json, field->key, text ? text : "");
    } else if (field->type == GS_FIELD_NUMBER) {
        if (*(const double *)value != 0 || !field->optional)
            gs_json_number(json, field->key, *(const double *)value);
    } else {
        int64_t whole = field->type == GS_FIELD_INT ? *(const int *)value : *(const int64_t *)value;
        if (whole || !field->optional)
            (field->type == GS_FIELD_TIME ? gs_json_time : gs_json_integer)(json, field->key, whole);
    }
}

// The object stays open.
static void open_record(gs_json *json, const char *key, const gs_field *fields, const void *record) {
    gs_json_open_object(json, key);
    for (const gs_field *field = fields; field->key; field++)
        write_field(json, field, (const char *)record + field->offset);
}

static void write_blocks(gs_json *json, const gs_timed_call *call) {
    gs_json_open_array(json, "blocks");
    for (int64_t i = 0; i < call->block_count; i++) {
        gs_json_open_array(json, NULL);
        gs_json_integer(json, NULL, call->blocks[i].sm);
        gs_json_time(json, NULL, call->blocks[i].start);
        gs_json_time(json, NULL, call->blocks[i].end);
        gs_json_close_array(json);
    }
    gs_json_close_array(json);
}

static void write_calls(gs_json *json, const char *key, const gs_timed_call *calls, size_t count) {
    gs_json_open_array(json, key);
    for (size_t i = 0; i < count; i++) {
        open_record(json, NULL, gs_call_fields, &calls[i]);
        if (calls[i].blocks)
            write_blocks(json, &calls[i]);
        gs_json_close_object(json);
    }
    gs_json_close_array(json);
}

static void write_case(gs_json *json, const gs_measured_case *measured) {
    open_record(json, NULL, gs_case_fields, measured);
    gs_json_open_array(json, "notes");
    for (size_t i = 0; i < measured->notes.count; i++)
        gs_json_text(json, NULL, measured->notes.items[i]);
    gs_json_close_array(json);
    gs_json_open_array(json, "kernels");
    for (size_t i = 0; i < measured->kernels.count; i++) {
        open_record(json, NULL, gs_built_kernel_fields, &measured->kernels.items[i]);
        gs_json_close_object(json);
    }
    gs_json_close_array(json);
    write_calls(json, "launches", measured->launches.items, measured->launches.count);
    write_calls(json, "copies", measured->copies.items, measured->copies.count);
    gs_json_close_object(json);
}

static void write_json(FILE *stream, const gs_measurement *measurement) {
    gs_json json = gs_json_start(stream, false);
    gs_json_open_object(&json, NULL);
    gs_json_integer(&json, "gpusim_measurement", GS_MEASUREMENT_FORMAT);
    open_record(&json, "gpu", gs_gpu_fields, &measurement->gpu);
    gs_json_close_object(&json);
    gs_json_open_array(&json, "cases");
    for (size_t i = 0; i < measurement->cases.count; i++)
        write_case(&json, &measurement->cases.items[i]);
    gs_json_close_array(&json);
    if (measurement->stored.count) {
        gs_json_open_array(&json, "stored");
        for (size_t i = 0; i < measurement->stored.count; i++)
            gs_json_text(&json, NULL, measurement->stored.items[i]);
        gs_json_close_array(&json);
    }
    gs_json_close_object(&json);
    gs_json_finish(&json);
    fputc('\n', stream);
}

static bool write_gzipped(FILE *stream, const gs_measurement *measurement) {
    gs_text_stream gathered;
    write_json(gs_text_stream_open(&gathered), measurement);
    char *text = gs_text_stream_close(&gathered);
    gzFile packed = gzdopen(dup(fileno(stream)), "wb");
    bool whole = packed && gzfwrite(text, 1, gathered.size, packed) == gathered.size;
    gs_free(text);
    return gzclose(packed) == Z_OK && whole;
}

bool gs_measurement_write(const gs_measurement *measurement, const char *path, gs_error *error) {
    gs_output_file file;
    if (!gs_output_open(&file, path, error))
        return false;
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".gz") != 0) {
        write_json(file.stream, measurement);
    } else if (!write_gzipped(file.stream, measurement)) {
        gs_output_discard(&file);
        return gs_fail(error, "cannot write %s; is the disk full?", path);
    }
    return gs_output_commit(&file, error);
}
