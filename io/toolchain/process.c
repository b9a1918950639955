#include "io/toolchain/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/output_file.h"
#include "base/scratch_folder.h"
#include "workload/limits.h"

enum {
    MOST_MESSAGE_BYTES = 4 << 20,
    MILLISECONDS_BETWEEN_LOOKS = 100,
};

static atomic_int open_workshops, ending_signal;

static bool try_folder(const char *folder, int length, gs_arena *arena, gs_tool *tool) {
    char real[PATH_MAX];
    struct stat status;
    const char *path = gs_arena_format(arena, "%.*s/%s", length, folder, tool->name);
    if (!length || stat(path, &status) || !S_ISREG(status.st_mode) || access(path, X_OK))
        return false;
    if (!realpath(path, real))
        return !gs_system_error(errno);
    // nvcc finds its parts from its own path, but a link to a compiler cache works only under nvcc's name.
    tool->path = *path == '/' && strcmp(basename(real), tool->name) != 0 ? path : gs_arena_copy(arena, real);
    tool->identity =
        gs_arena_format(arena, "%s %lld %lld", real, (long long)status.st_size, (long long)status.st_mtime);
    return true;
}

bool gs_find_tool(const char *name, gs_arena *arena, gs_tool *tool) {
    *tool = (gs_tool){.name = name};
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        if (try_folder(folder, length, arena, tool))
            return true;
        folder += length;
    }
    const char *home = getenv("CUDA_HOME");
    home = home && *home ? home : getenv("CUDA_PATH");
    const char *folder = gs_arena_format(arena, "%s/bin", home && *home ? home : "/usr/local/cuda");
    return try_folder(folder, (int)strlen(folder), arena, tool);
}

static void end_if_signalled(void) {
    if (!ending_signal || open_workshops)
        return;
    sigaction(ending_signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    kill(getpid(), ending_signal);
}

static void note_signal(int number) {
    ending_signal = number;
    end_if_signalled();
}

void gs_stop_tools_on_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before, noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < GS_COUNT_OF(numbers); i++)
        if (!sigaction(numbers[i], NULL, &before) && before.sa_handler == SIG_DFL)
            sigaction(numbers[i], &noting, NULL);
}

static void remove_workshop(void *context) {
    const gs_workshop *workshop = context;
    if (workshop->folder)
        gs_remove_scratch_folder(workshop->folder);
    open_workshops--;
    end_if_signalled();
}

bool gs_open_workshop(gs_workshop *workshop, gs_arena *arena, gs_error *error) {
    *workshop = (gs_workshop){.arena = arena};
    open_workshops++;
    gs_add_cleanup(&workshop->cleanup, remove_workshop, workshop);
    if (ending_signal)
        gs_fail(error, "%s", strsignal(ending_signal));
    else
        workshop->folder = gs_open_scratch_folder(arena, error);
    if (!workshop->folder)
        gs_close_workshop(workshop);
    return workshop->folder;
}

void gs_close_workshop(gs_workshop *workshop) {
    gs_remove_cleanup(&workshop->cleanup);
    remove_workshop(workshop);
}

const char *gs_workshop_path(const gs_workshop *workshop, const char *name) {
    return gs_arena_format(workshop->arena, "%s/%s", workshop->folder, name);
}

bool gs_put_in_workshop(const gs_workshop *workshop, const char *name, const char *text, gs_error *error) {
    gs_output_file file;
    if (!gs_output_open(&file, gs_workshop_path(workshop, name), error))
        return false;
    fputs(text, file.stream);
    return gs_output_commit(&file, error);
}

// Its temporary files go with the workshop, and its messages are in English, since some are read.
static char *const *make_environment(gs_arena *arena) {
    static const char *const own[] = {"TMPDIR=.", "LC_ALL=C"};
    size_t count = 0, kept = GS_COUNT_OF(own);
    while (environ[count])
        count++;
    const char **variables = (const char **)gs_arena_allocate(arena, count + kept + 1, sizeof *variables);
    memcpy((void *)variables, (const void *)own, sizeof own);
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) != 0 &&
            strncmp(environ[i], "LC_ALL=", strlen("LC_ALL=")) != 0)
            variables[kept++] = environ[i];
    return (char *const *)variables;
}

// In a process group of its own, so that all that it starts can be stopped. Returns an errno, or 0.
static int start(char *const *words, char *const *environment, const char *folder, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    bool prepared = !posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
                    !posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) &&
                    !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
                    !posix_spawn_file_actions_addchdir_np(&actions, folder);
    int cause = prepared ? posix_spawn(child, words[0], &actions, &attributes, words, environment) : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static time_t seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

// False if the time runs out first, or the process is to end.
static bool read_to_end(int input, char *messages) {
    time_t deadline = seconds_now() + GS_MAX_COMPILER_SECONDS;
    size_t used = 0;
    char dropped[4096];
    while (seconds_now() < deadline && !ending_signal) {
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0)
            continue;
        size_t room = MOST_MESSAGE_BYTES - used;
        ssize_t size = room ? read(input, messages + used, room) : read(input, dropped, sizeof dropped);
        if (size == 0 || (size < 0 && errno != EINTR))
            return true;
        used += room && size > 0 ? (size_t)size : 0;
    }
    return false;
}

// Allocates nothing while the tool runs.
static bool run_to_end(const gs_tool *tool, char *const *words, char *const *environment, const char *folder,
                       char *messages, bool *succeeded, gs_error *error) {
    int ends[2], status = 0;
    pid_t child = 0;
    if (pipe2(ends, O_CLOEXEC))
        return gs_fail(error, "cannot start %s: %s", tool->path, gs_system_error(errno));
    int cause = start(words, environment, folder, ends[1], &child);
    close(ends[1]);
    bool in_time = cause || read_to_end(ends[0], messages);
    close(ends[0]);
    if (cause)
        return gs_fail(error, "cannot start %s: %s", tool->path, gs_system_error(cause));
    if (!in_time)
        kill(-child, SIGKILL);
    pid_t ended;
    do
        ended = waitpid(child, &status, 0);
    while (ended < 0 && errno == EINTR);
    // A host that ignores SIGCHLD leaves no status.
    *succeeded = ended < 0 ? !strstr(messages, "error") && !strstr(messages, "fatal") : status == 0;
    if (!in_time)
        return gs_fail(error, "%s took over %d s, and was stopped; put the kernel in a smaller file",
                       tool->name, GS_MAX_COMPILER_SECONDS);
    return !WIFSIGNALED(status) ||
           gs_fail(error, "%s was stopped: %s", tool->name, strsignal(WTERMSIG(status)));
}

bool gs_run_tool(const gs_tool *tool, const char *const *arguments, const gs_workshop *workshop,
                 gs_tool_run *run, gs_error *error) {
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **words = (const char **)gs_arena_allocate(workshop->arena, count + 2, sizeof *words);
    words[0] = tool->path;
    memcpy((void *)(words + 1), (const void *)arguments, count * sizeof *words);
    char *const *environment = make_environment(workshop->arena);
    char *messages = GS_NEW(char, MOST_MESSAGE_BYTES + 1);
    bool ran = run_to_end(tool, (char *const *)words, environment, workshop->folder, messages,
                          &run->succeeded, error);
    run->messages = gs_arena_copy(workshop->arena, messages);
    gs_free(messages);
    return ran;
}

const char *gs_errors_in(const char *messages, int most, gs_arena *arena) {
    const char *errors = "";
    char *rest = gs_arena_text(arena, messages, strlen(messages));
    bool begun = !strstr(messages, "error") && !strstr(messages, "fatal");
    for (const char *line; most && (line = strsep(&rest, "\n"));) {
        bool is_quoted = !*line || (*line == ' ' && !strstr(line, "instantiation of"));
        bool is_error = !is_quoted && (strstr(line, "error") || strstr(line, "fatal"));
        begun |= is_error;
        if (!begun || is_quoted || strstr(line, " detected in the compilation of") ||
            strstr(line, "compilation terminated") || strstr(line, "Remark: "))
            continue;
        errors = gs_arena_format(arena, "%s%s%s", errors, *errors ? "; " : "", line + strspn(line, " "));
        most--;
    }
    return errors;
}
