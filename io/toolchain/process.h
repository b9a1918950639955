// Starting a program of the CUDA Toolkit.
#pragma once

#include "base/error.h"
#include "base/guard.h"
#include "base/memory.h"

typedef struct gs_tool {
    const char *name, *path;
    const char *identity; // differs between versions
} gs_tool;

// On PATH, under CUDA_HOME or CUDA_PATH, or else in /usr/local/cuda. With CUDA_HOME set, that last is left
// out.
bool gs_find_tool(const char *name, gs_arena *arena, gs_tool *tool);

// For a program's main, since the library leaves signals to its host. SIGINT, SIGTERM and SIGHUP then end the
// process only when its tools are stopped and their folders removed.
void gs_stop_tools_on_signals(void);

// A temporary folder that a tool works in. It must not move while it is open.
typedef struct gs_workshop {
    const char *folder;
    gs_arena *arena;
    gs_cleanup cleanup;
} gs_workshop;

bool gs_open_workshop(gs_workshop *workshop, gs_arena *arena, gs_error *error);
void gs_close_workshop(gs_workshop *workshop);
const char *gs_workshop_path(const gs_workshop *workshop, const char *name);
bool gs_put_in_workshop(const gs_workshop *workshop, const char *name, const char *text, gs_error *error);

typedef struct gs_tool_run {
    bool succeeded;
    const char *messages; // the start of all that it printed
} gs_tool_run;

// With no shell. `arguments` end with a null, and lack the tool's name. Fails if the tool cannot start, is
// killed or takes too long.
bool gs_run_tool(const gs_tool *tool, const char *const *arguments, const gs_workshop *workshop,
                 gs_tool_run *run, gs_error *error);

// The `most` messages of a tool from its first error on, as one line, without the source lines that it
// quotes.
const char *gs_errors_in(const char *messages, int most, gs_arena *arena);
