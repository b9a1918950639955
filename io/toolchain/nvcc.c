// nvcc hands its arguments on to a shell, so it gets no text of the user's. It compiles a file of our own,
// which holds the defines and includes the source, and it reaches the user's folders through links with fixed
// names.
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/map.h"
#include "base/text_stream.h"
#include "code/ptx.h"
#include "io/input.h"
#include "io/toolchain/disk_cache.h"
#include "io/toolchain/process.h"
#include "io/toolchain/toolchain.h"

#define WRAPPER "gpusim.cu"
#define LINK "gpusim-folder-" // and a number: 0 for the source's, and then the include folders
#define INSTANCE "gpusim_instance"
#define MOST_ERRORS 4
#define FIRST_WITH_OWN_FEATURES 90

// What is kept of a compilation.
enum {
    PTX,
    MESSAGES,
    INPUTS, // a line for each: its stamp, a space and its path
    PART_COUNT
};

typedef struct compilation {
    const gs_cuda_source *source;
    gs_arena arena;
    gs_tool nvcc;
    gs_user_path *folders; // real paths, and names that are empty or end in a slash
    int folder_count;
    int architecture;
    const char *wrapper;
    const char *parts[PART_COUNT];
    gs_error *error;
} compilation;

static bool add_folder(compilation *job, const char *path, const char *name, int name_length) {
    char real[PATH_MAX];
    if (!realpath(gs_arena_format(&job->arena, "%s/.", path), real))
        return gs_fail(job->error, "%s: %s", path, gs_system_error(errno));
    bool has_slash = !name_length || name[name_length - 1] == '/';
    job->folders[job->folder_count++] =
        (gs_user_path){gs_arena_copy(&job->arena, real),
                       gs_arena_format(&job->arena, "%.*s%s", name_length, name, has_slash ? "" : "/")};
    return true;
}

static bool find_folders(compilation *job) {
    const gs_cuda_source *source = job->source;
    const char *path = source->file.path, *name = source->file.name;
    struct stat status;
    if (stat(path, &status) || access(path, R_OK))
        return gs_fail(job->error, "%s: %s", path, gs_system_error(errno));
    if (!S_ISREG(status.st_mode))
        return gs_fail(job->error, "%s is no plain file", path);
    if (strpbrk(basename(path), "\"\\\r\n"))
        return gs_fail(job->error,
                       "%s: #include cannot name a file with a quote, backslash or line break; rename it",
                       path);
    job->folders = gs_arena_allocate(&job->arena, source->folder_count + 1, sizeof *job->folders);
    bool found = add_folder(job, gs_arena_format(&job->arena, "%.*s.", (int)(basename(path) - path), path),
                            name, (int)(basename(name) - name));
    for (int i = 0; found && i < source->folder_count; i++)
        found = add_folder(job, source->folders[i].path, source->folders[i].name,
                           (int)strlen(source->folders[i].name));
    return found;
}

static bool run_alone(compilation *job, const char *option, const char **output) {
    gs_workshop workshop;
    gs_tool_run run = {0};
    if (!gs_open_workshop(&workshop, &job->arena, job->error))
        return false;
    bool ran = gs_run_tool(&job->nvcc, (const char *[]){option, NULL}, &workshop, &run, job->error);
    gs_close_workshop(&workshop);
    *output = run.messages;
    return ran && (run.succeeded || gs_fail(job->error, "%s %s fails: %s", job->nvcc.path, option,
                                            gs_errors_in(*output, MOST_ERRORS, &job->arena)));
}

// The newest that is no newer than the GPU's, or else the oldest.
static bool choose_architecture(compilation *job) {
    const char *list = NULL;
    if (!gs_recall(job->nvcc.identity, &list, 1, &job->arena)) {
        if (!run_alone(job, "--list-gpu-code", &list))
            return false;
        gs_store(job->nvcc.identity, &list, 1);
    }
    int oldest = INT_MAX;
    for (const char *at = list; (at = strstr(at, "sm_")); at++) {
        int known = (int)strtol(at + strlen("sm_"), NULL, 10);
        oldest = GS_MIN(oldest, known);
        job->architecture =
            known <= job->source->architecture ? GS_MAX(job->architecture, known) : job->architecture;
    }
    job->architecture = job->architecture ? job->architecture : oldest;
    return oldest < INT_MAX || gs_fail(job->error, "%s lists no architecture", job->nvcc.path);
}

static const char *take_text(gs_text_stream *gathered, gs_arena *arena) {
    char *text = gs_text_stream_close(gathered);
    const char *kept = gs_arena_copy(arena, text);
    gs_free(text);
    return kept;
}

static void write_wrapper(compilation *job) {
    const gs_cuda_source *source = job->source;
    gs_text_stream text;
    FILE *stream = gs_text_stream_open(&text);
    for (int i = 0; i < source->define_count; i++)
        fprintf(stream, "#define %s %s\n", source->defines[i].name, source->defines[i].value);
    fprintf(stream, "#include \"" LINK "0/%s\"\n", basename(source->file.path));
    if (source->instance)
        fprintf(stream, "#line 1 \"entry\"\n__device__ void *" INSTANCE " = (void *)&%s;\n",
                source->instance);
    job->wrapper = take_text(&text, &job->arena);
}

// Which of the user's folders have a file of this name. A new one may hide the header that was found before.
static const char *namesakes_of(const compilation *job, const char *name, gs_arena *arena) {
    char *marks = gs_arena_allocate(arena, job->folder_count + 1, 1);
    for (int i = 0; i < job->folder_count; i++)
        marks[i] = access(gs_arena_format(arena, "%s/%s", job->folders[i].path, name), F_OK) ? '-' : '+';
    return marks;
}

// The user's files are known by their content, and the system's many headers by their size and time.
static const char *stamp_of(compilation *job, const char *path, struct stat *status, gs_arena *arena) {
    char *rest = NULL;
    long folder = strncmp(path, LINK, strlen(LINK)) ? -1 : strtol(path + strlen(LINK), &rest, 10);
    bool is_users = folder >= 0 && folder < job->folder_count;
    const char *namesakes = namesakes_of(job, is_users ? rest : basename(path), arena);
    path = is_users ? gs_arena_format(arena, "%s%s", job->folders[folder].path, rest) : path;
    if (stat(path, status))
        return NULL;
    if (!is_users)
        return gs_arena_format(arena, "%s%lld:%lld.%ld", namesakes, (long long)status->st_size,
                               (long long)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
    size_t size = 0;
    const char *bytes = gs_read_whole(path, GS_PTX_MOST_BYTES, arena, &size, &(gs_error){0});
    return bytes ? gs_arena_format(arena, "%s%016llx", namesakes,
                                   (unsigned long long)gs_hash_bytes(bytes, size))
                 : NULL;
}

static bool inputs_are_unchanged(compilation *job) {
    bool same = true;
    for (const char *line = job->parts[INPUTS]; same && *line; line = strchr(line, '\n') + 1) {
        gs_arena scratch = {0};
        struct stat status;
        size_t length = strcspn(line, " ");
        const char *path = gs_arena_text(&scratch, line + length + 1, strcspn(line + length + 1, "\n"));
        const char *stamp = stamp_of(job, path, &status, &scratch);
        same = stamp && strlen(stamp) == length && !strncmp(stamp, line, length);
        gs_arena_release(&scratch);
    }
    return same;
}

// From a rule for make, which has a path on each line. Null if one is missing, or changed while nvcc ran.
static const char *list_inputs(compilation *job, char *rule, struct timespec start) {
    gs_text_stream text;
    FILE *stream = gs_text_stream_open(&text);
    bool sound = true;
    char *rest = NULL;
    strtok_r(rule, "\n", &rest); // the wrapper
    for (char *line; sound && (line = strtok_r(NULL, "\n", &rest));) {
        char *path = line + strspn(line, " \t"), *end = path;
        for (const char *at = path; *at && strcmp(at, " \\") != 0; at++)
            if (*at != '\\')
                *end++ = *at;
        *end = '\0';
        gs_arena scratch = {0};
        struct stat status;
        const char *stamp = stamp_of(job, path, &status, &scratch);
        sound = stamp && (status.st_ctim.tv_sec != start.tv_sec ? status.st_ctim.tv_sec < start.tv_sec
                                                                : status.st_ctim.tv_nsec <= start.tv_nsec);
        if (sound)
            fprintf(stream, "%s %s\n", stamp, path);
        gs_arena_release(&scratch);
    }
    const char *inputs = take_text(&text, &job->arena);
    return sound && *inputs ? inputs : NULL;
}

static const char *key_of(compilation *job) {
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                                            "CPLUS_INCLUDE_PATH"};
    struct stat status;
    const char *stamp =
        stamp_of(job, gs_arena_format(&job->arena, LINK "0/%s", basename(job->source->file.path)), &status,
                 &job->arena);
    gs_text_stream text;
    FILE *stream = gs_text_stream_open(&text);
    fprintf(stream, "%s\n%d %d %s\n%s", job->nvcc.identity, job->architecture, job->source->fast_math,
            stamp ? stamp : "", job->wrapper);
    for (int i = 0; i < job->folder_count; i++)
        fprintf(stream, "%s\n", job->folders[i].path);
    for (size_t i = 0; i < GS_COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        fprintf(stream, "%s\n", value ? value : "");
    }
    return take_text(&text, &job->arena);
}

// Puts the user's own names in place of the links, and of the temporary folder before them.
static const char *restore_names(const compilation *job, const char *text, bool in_ptx, gs_arena *arena) {
    gs_text_stream restored;
    FILE *stream = gs_text_stream_open(&restored);
    for (const char *link; (link = strstr(text, LINK));) {
        char *rest = NULL;
        long folder = strtol(link + strlen(LINK), &rest, 10);
        const char *start = link;
        while (in_ptx && start > text && !strchr("\"\n", start[-1]))
            start--;
        bool is_link = folder >= 0 && folder < job->folder_count && *rest == '/';
        fwrite(text, 1, (is_link ? start : rest) - text, stream);
        for (const char *at = is_link ? job->folders[folder].name : ""; *at; at++)
            if (in_ptx && (!isascii(*at) || !isprint(*at) || strchr("\"\\", *at)))
                fprintf(stream, "\\%03o", (unsigned char)*at);
            else
                fputc(*at, stream);
        text = rest + is_link;
    }
    fputs(text, stream);
    return take_text(&restored, arena);
}

static bool fail_with_messages(compilation *job, const char *messages) {
    const gs_cuda_source *source = job->source;
    const char *errors = gs_errors_in(restore_names(job, messages, false, &job->arena),
                                      source->instance ? 1 : MOST_ERRORS, &job->arena);
    if (source->instance)
        return gs_fail(job->error, "nvcc cannot instantiate %.200s: %s", source->instance, errors);
    return gs_fail(job->error, "nvcc cannot compile %.200s for sm_%d: %s", source->file.name,
                   job->architecture, errors);
}

static bool compile_in(compilation *job, const gs_workshop *workshop) {
    static const char *const fixed[] = {"-ptx",
                                        "-lineinfo",
                                        "--expt-relaxed-constexpr",
                                        "--extended-lambda",
                                        "-Xcompiler=-Wunused-macros",
                                        "-MD",
                                        "-MF",
                                        "inputs.d",
                                        "-o",
                                        "kernel.ptx",
                                        WRAPPER};
    size_t count = GS_COUNT_OF(fixed), size = 0;
    const char **arguments =
        (const char **)gs_arena_allocate(&job->arena, count + job->folder_count + 2, sizeof *arguments);
    memcpy((void *)arguments, (const void *)fixed, sizeof fixed);
    const char **target = &arguments[count++];
    *target = gs_arena_format(&job->arena, "-arch=sm_%d", job->architecture);
    if (job->source->fast_math)
        arguments[count++] = "--use_fast_math";
    for (int i = 0; i < job->folder_count; i++) {
        const char *option = gs_arena_format(&job->arena, "-I" LINK "%d", i);
        if (symlink(job->folders[i].path, gs_workshop_path(workshop, option + strlen("-I"))))
            return gs_fail(job->error, "cannot make a link in %s: %s; set TMPDIR to another folder",
                           workshop->folder, gs_system_error(errno));
        if (i)
            arguments[count++] = option;
    }
    gs_tool_run run;
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    if (!gs_put_in_workshop(workshop, WRAPPER, job->wrapper, job->error) ||
        !gs_run_tool(&job->nvcc, arguments, workshop, &run, job->error))
        return false;
    const char *messages = run.messages;
    // Instructions such as wgmma compile only for their own architecture, which is named with an "a".
    if (!run.succeeded && job->architecture >= FIRST_WITH_OWN_FEATURES &&
        strstr(messages, "on .target 'sm_")) {
        *target = gs_arena_format(&job->arena, "%sa", *target);
        if (!gs_run_tool(&job->nvcc, arguments, workshop, &run, job->error))
            return false;
    }
    if (!run.succeeded)
        return fail_with_messages(job, messages);
    job->parts[MESSAGES] = run.messages;
    job->parts[PTX] = gs_read_whole(gs_workshop_path(workshop, "kernel.ptx"), GS_PTX_MOST_BYTES, &job->arena,
                                    &size, job->error);
    char *rule = gs_read_whole(gs_workshop_path(workshop, "inputs.d"), GS_PTX_MOST_BYTES, &job->arena, &size,
                               &(gs_error){0});
    job->parts[INPUTS] = rule ? list_inputs(job, rule, start) : NULL;
    return job->parts[PTX];
}

static bool recall_or_compile(compilation *job) {
    write_wrapper(job);
    const char *key = key_of(job);
    if (gs_recall(key, job->parts, PART_COUNT, &job->arena) && inputs_are_unchanged(job))
        return true;
    gs_workshop workshop;
    if (!gs_open_workshop(&workshop, &job->arena, job->error))
        return false;
    bool compiled = compile_in(job, &workshop);
    gs_close_workshop(&workshop);
    if (compiled && job->parts[INPUTS])
        gs_store(key, job->parts, PART_COUNT);
    return compiled;
}

// How often the preprocessor says this of the macro, in either kind of quotes.
static int count_remarks(compilation *job, const char *macro, const char *remark) {
    int count = 0;
    for (const char *quote = "\"'"; *quote; quote++) {
        const char *words = gs_arena_format(&job->arena, "%c%s%c %s", *quote, macro, *quote, remark);
        for (const char *at = job->parts[MESSAGES]; (at = strstr(at, words)); at++)
            count++;
    }
    return count;
}

// A define that the source overrides would leave every point of a sweep the same.
static bool check_defines(compilation *job, gs_arena *arena, gs_ptx_text *ptx) {
    for (int i = 0; i < job->source->define_count; i++) {
        const char *name = job->source->defines[i].name;
        if (count_remarks(job, name, "redefined") || count_remarks(job, name, "macro redefined"))
            return gs_fail(
                job->error,
                "%.200s defines %.100s itself, and that value would win; put #ifndef %.100s and #endif "
                "around its #define",
                job->source->file.name, name, name);
        if (count_remarks(job, name, "is not used") > 1) // in the host's pass, and in the device's
            ptx->unused_define = gs_arena_copy(arena, name);
    }
    return true;
}

// Blanks the variable that made the instance, once it has told the instance's name.
static void take_instance(gs_arena *arena, gs_ptx_text *ptx) {
    char *found = strstr(ptx->text, INSTANCE " = "), *start = found;
    if (!found)
        return;
    const char *symbol = found + strlen(INSTANCE " = ");
    ptx->instance_symbol = gs_arena_text(arena, symbol, strcspn(symbol, ";\n"));
    while (start > ptx->text && start[-1] != '\n')
        start--;
    memset(start, ' ', strcspn(start, "\n"));
}

bool gs_run_nvcc(const gs_cuda_source *source, gs_arena *arena, gs_ptx_text *ptx, gs_error *error) {
    compilation job = {.source = source, .error = error};
    *ptx = (gs_ptx_text){0};
    bool compiled =
        find_folders(&job) &&
        (gs_find_tool("nvcc", &job.arena, &job.nvcc) ||
         gs_fail(error,
                 "%.200s needs nvcc, which is neither on PATH nor in the toolkit's folder; install the "
                 "CUDA Toolkit, set CUDA_HOME, or give the kernel as a .ptx file",
                 source->file.name)) &&
        choose_architecture(&job) && recall_or_compile(&job) && check_defines(&job, arena, ptx);
    if (compiled)
        ptx->text = restore_names(&job, job.parts[PTX], true, arena);
    if (compiled && source->instance)
        take_instance(arena, ptx);
    gs_arena_release(&job.arena);
    return compiled;
}
