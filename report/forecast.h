// What a prediction for another GPU, type or batch size rests on.
#pragma once

#include "io/json_writer.h"
#include "report/page.h"
#include "study/inference.h"

enum {
    GS_MOST_FORECAST_NOTES = 6
};

typedef struct gs_forecast_notes {
    const char *sentences[GS_MOST_FORECAST_NOTES];
    int count;
} gs_forecast_notes;

// None if the kernels are those that were recorded, on their own GPU.
gs_forecast_notes gs_forecast_notes_of(gs_arena *arena, const gs_inference *inference);
// Keys of the object that is open.
void gs_write_forecast_json(gs_json *json, const gs_inference *inference);
