// Finds the command that the first word names, and hands it the rest.
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "io/toolchain/process.h"
#include "workload/read.h"

#define COMMAND(name) extern const gs_command gs_command_##name;
#include "commands.inc"
#undef COMMAND

typedef struct named_command {
    const char *name;
    const gs_command *command;
} named_command;

static const named_command commands[] = {
#define COMMAND(name) {#name, &gs_command_##name},
#include "commands.inc"
#undef COMMAND
    {0}};

enum {
    COMMAND_COUNT = GS_COUNT_OF(commands) - 1
};

typedef struct choice {
    const named_command *command;
    int word; // in argv
} choice;

static const named_command *find_command(const char *name) {
    for (const named_command *row = commands; row->name; row++)
        if (!strcmp(row->name, name))
            return row;
    return NULL;
}

static void refuse_command(const struct argp_state *state, const char *word) {
    gs_suggestion suggestion = {.word = word};
    for (const named_command *row = commands; row->name; row++)
        gs_consider(&suggestion, row->name);
    if (suggestion.nearest)
        argp_error(state, "unknown command '%s'; did you mean '%s'?", word, suggestion.nearest);
    else if (!access(word, F_OK))
        argp_error(state, "'%s' is a file, not a command; did you mean 'gpusim run %s'?", word, word);
    else
        argp_error(state, "unknown command '%s'", word);
}

static error_t parse_option(int key, char *word, struct argp_state *state) {
    choice *chosen = state->input;
    if (key == ARGP_KEY_NO_ARGS)
        argp_state_help(state, stderr, (ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK) | ARGP_HELP_EXIT_ERR);
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    *chosen = (choice){find_command(word), state->next - 1};

    if (!chosen->command)
        refuse_command(state, word);
    state->next = state->argc;
    return 0;
}

static int by_rank(const void *left, const void *right) {
    return ((const named_command *)left)->command->rank - ((const named_command *)right)->command->rank;
}

// What follows '\v' ends argp's help.
static const char *compose_help(gs_arena *arena) {
    named_command ranked[COMMAND_COUNT];
    memcpy(ranked, commands, sizeof ranked);
    qsort(ranked, COMMAND_COUNT, sizeof *ranked, by_rank);
    const char *help = "Simulates NVIDIA's GPU block scheduler, and says why kernels wait, overlap or slow "
                       "each other.\n\nCommands:";
    for (int i = 0; i < COMMAND_COUNT; i++)
        help = gs_arena_format(arena, "%s\n  %-11s%s", help, ranked[i].name, ranked[i].command->summary);
    return gs_arena_format(arena, "%s\v`gpusim COMMAND --help' describes a command.", help);
}

static choice choose_command(int argc, char **argv) {
    gs_arena arena = {0};
    struct argp parser = {
        .parser = parse_option, .args_doc = "COMMAND [ARGUMENT...]", .doc = compose_help(&arena)};
    choice chosen = {0};
    if (argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen) || !chosen.command)
        exit(GS_EXIT_USAGE);
    gs_arena_release(&arena);
    return chosen;
}

// At exit, so that it also covers the help that argp prints.
static void check_stdout(void) {
    gs_end_progress();
    errno = 0;
    if (!fflush(stdout) && !ferror(stdout))
        return;
    fprintf(stderr, "cannot write to standard output%s%s\n", errno ? ": " : "", errno ? strerror(errno) : "");
    _exit(GS_EXIT_FAILED);
}

int main(int argc, char **argv) {
    // Files and results are UTF-8, and numbers have a decimal point, whatever the user's locale.
    setlocale(LC_CTYPE, "C.UTF-8");
    argp_program_version = "gpusim " GPUSIM_VERSION;
    argp_err_exit_status = GS_EXIT_USAGE;
    atexit(check_stdout);
    gs_start_terminal();
    gs_stop_tools_on_signals();

    argv[0] = "gpusim";
    choice chosen = choose_command(argc, argv);
    char title[64];
    snprintf(title, sizeof title, "gpusim %s", chosen.command->name);
    argv[chosen.word] = title;
    return chosen.command->command->run(argc - chosen.word, argv + chosen.word);
}
