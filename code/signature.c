#include "code/signature.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "base/guard.h"
#include "base/ledger.h"

#define ANONYMOUS "(anonymous namespace)::"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    LONGEST_NAME = 1024,
    MOST_BACK_REFERENCES = 40, // each two may double the length of a demangled name
    MOST_LISTED = 12,
    LONGEST_COMPARED = 64,
};

static int count_back_references(const char *symbol) {
    int count = 0;
    for (const char *at = symbol; (at = strpbrk(at, "ST")); at++)
        count +=
            at[1] == '_' || (at[1] && at[2] == '_') || (at[1] && at[2] && isdigit(at[1]) && at[3] == '_');
    return count;
}

static void free_foreign(void *memory) {
    gs_ledger_free(NULL, memory);
}

// The C++ runtime is loaded only now, so that no user of the library has to link it. Null without it.
static char *demangle(const char *symbol, gs_arena *arena) {
    if (strncmp(symbol, "_Z", 2) != 0 || strlen(symbol) > LONGEST_NAME ||
        count_back_references(symbol) > MOST_BACK_REFERENCES)
        return NULL;
    errno = 0;
    void *runtime = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NODELETE);
    if (!runtime && errno == ENOMEM)
        gs_out_of_memory();
    if (!runtime)
        return NULL;
    char *(*function)(const char *, char *, size_t *, int *) = NULL;
    *(void **)&function = dlsym(runtime, "__cxa_demangle");
    dlclose(runtime);
    int status = 0;
    char *foreign = function ? function(symbol, NULL, NULL, &status) : NULL;
    if (status == -1)
        gs_out_of_memory();
    if (!foreign)
        return NULL;
    gs_cleanup cleanup;
    gs_add_cleanup(&cleanup, free_foreign, foreign);
    char *text = gs_arena_text(arena, foreign, strlen(foreign));
    gs_remove_cleanup(&cleanup);
    free_foreign(foreign);
    return text;
}

// The first of `stops` that is in no brackets, or the end.
static const char *find_outside_brackets(const char *text, const char *stops) {
    for (int depth = 0; *text && (depth || !strchr(stops, *text)); text++)
        depth += !!strchr("<({[", *text) - !!strchr(">)}]", *text);
    return text;
}

gs_signature gs_signature_of(const char *symbol, gs_arena *arena) {
    char *text = demangle(symbol, arena);
    if (!text)
        return (gs_signature){.name = symbol, .parameters = ""};
    for (char *at; (at = strstr(text, ANONYMOUS));)
        memmove(at, at + strlen(ANONYMOUS), strlen(at + strlen(ANONYMOUS)) + 1);
    text += strncmp(text, "void ", strlen("void ")) ? 0 : strlen("void ");
    const char *open = find_outside_brackets(text, "(");
    const char **types = (const char **)gs_arena_allocate(arena, strlen(open), sizeof *types);
    gs_signature signature = {gs_arena_text(arena, text, open - text), open, types, 0};
    for (const char *at = open; *at && *at != ')' && at[1] != ')';) {
        const char *end = find_outside_brackets(at + 1, ",)");
        types[signature.type_count++] = gs_arena_trimmed(arena, at + 1, end);
        at = end;
    }
    return signature;
}

static const char *usual_word(const char *word) {
    static const char *const synonyms[][2] = {{"const", ""},
                                              {"__restrict__", ""},
                                              {"__restrict", ""},
                                              {"struct", ""},
                                              {"void", ""},
                                              {"true", "1"},
                                              {"false", "0"},
                                              {"half", "__half"},
                                              {"half2", "__half2"},
                                              {"int8_t", "char"},
                                              {"int16_t", "short"},
                                              {"int32_t", "int"},
                                              {"int64_t", "long"},
                                              {"signed", ""},
                                              {"uint8_t", "unsignedchar"},
                                              {"uint32_t", "unsigned"},
                                              {"uint", "unsigned"},
                                              {"uint16_t", "unsignedshort"},
                                              {"uint64_t", "unsignedlong"},
                                              {"size_t", "unsignedlong"},
                                              {"nv_bfloat16", "__nv_bfloat16"}};
    for (size_t i = 0; i < GS_COUNT_OF(synonyms); i++)
        if (!strcmp(word, synonyms[i][0]))
            return synonyms[i][1];
    return word;
}

static bool ends_with(const char *start, const char *end, const char *word) {
    size_t length = strlen(word);
    return (size_t)(end - start) >= length && !memcmp(end - length, word, length);
}

// One spelling for what C++ lets one write in many: no spaces, `const`, casts or suffixes of numbers.
static const char *normalize(const char *text, gs_arena *arena) {
    char *start = gs_arena_allocate(arena, 3 * strlen(text) + 1, 1), *end = start;
    while (*text) {
        size_t length = strspn(text, WORD_CHARACTERS);
        const char *word = usual_word(gs_arena_text(arena, text, length ? length : 1));
        text += length ? length : 1;
        const char *close = *word == '(' ? strchrnul(text, ')') : "";
        if (*close && (isdigit((unsigned char)close[1]) || close[1] == '-'))
            text = close + 1;
        else if (!strcmp(word, "std") && !strncmp(text, "::", 2))
            text += 2;
        else if (isdigit((unsigned char)*word))
            end = mempcpy(end, word, strcspn(word, "uUlL"));
        else if (!isspace((unsigned char)*word) &&
                 (strcmp(word, "int") != 0 ||
                  !(ends_with(start, end, "unsigned") || ends_with(start, end, "long") ||
                    ends_with(start, end, "short"))))
            end = stpcpy(end, word);
    }
    return start;
}

// 0 if not at all, and more the less was left out.
static int rate_fit(const char *symbol, const char *written, gs_arena *arena) {
    if (!written)
        return 1;
    gs_signature signature = gs_signature_of(symbol, arena);
    if (!strcmp(symbol, written))
        return signature.name == symbol ? 4 : 5; // an extern "C" kernel ties with its overloads
    const char *wanted = normalize(written, arena), *name = normalize(signature.name, arena);
    wanted += strncmp(wanted, "::", 2) ? 0 : 2;
    const char *parameters = find_outside_brackets(wanted, "(");
    if (*parameters && *signature.parameters &&
        strcmp(parameters, normalize(signature.parameters, arena)) != 0)
        return 0;
    size_t length = parameters - wanted;
    for (const char *scope = name; *scope; scope += strspn(scope, ":")) {
        if (!strncmp(scope, wanted, length) && (!scope[length] || scope[length] == '<'))
            return 1 + 2 * (scope == name) + !scope[length];
        scope = find_outside_brackets(scope, ":");
    }
    return 0;
}

static int rate_function(const gs_ptx_function *function, const char *written) {
    gs_arena scratch = {0};
    int fit = function->is_entry ? rate_fit(function->name, written, &scratch) : 0;
    gs_arena_release(&scratch);
    return fit;
}

int gs_match_entry(const gs_ptx_module *module, const char *written, int *entry) {
    int best = 1, count = 0;
    for (size_t i = 0; i < module->functions.count; i++) {
        int fit = rate_function(&module->functions.items[i], written);
        if (fit < best)
            continue;
        count = fit > best ? 1 : count + 1;
        best = fit;
        *entry = (int)i;
    }
    return count;
}

// The longest run of letters that both have.
static int rate_likeness(const char *symbol, const char *written) {
    gs_arena scratch = {0};
    const char *name = gs_signature_of(symbol, &scratch).name;
    size_t longest = 0, length = strnlen(written, LONGEST_COMPARED);
    for (size_t start = 0; start + longest < length;) {
        bool found = strcasestr(name, gs_arena_text(&scratch, written + start, longest + 1));
        longest += found;
        start += !found;
    }
    gs_arena_release(&scratch);
    return (int)longest;
}

const char *gs_list_entries(const gs_ptx_module *module, const char *written, gs_arena *arena) {
    const gs_ptx_function *functions = module->functions.items;
    int entry = 0, matches = gs_match_entry(module, written, &entry), count = 0, listed = 0;
    int best = matches ? rate_function(&functions[entry], written) : 0;
    int *ranks = gs_arena_allocate(arena, module->functions.count + 1, sizeof *ranks); // 0: not to be listed
    for (size_t i = 0; i < module->functions.count; i++) {
        if (matches)
            ranks[i] = rate_function(&functions[i], written) == best;
        else if (written && functions[i].is_entry)
            ranks[i] = 1 + rate_likeness(functions[i].name, written);
        count += ranks[i] > 0;
    }
    const char *list = "";
    while (listed < GS_MIN(count, MOST_LISTED)) {
        size_t next = 0;
        for (size_t i = 1; i < module->functions.count; i++)
            next = ranks[i] > ranks[next] ? i : next;
        ranks[next] = 0;
        gs_signature signature = gs_signature_of(functions[next].name, arena);
        bool overloaded = gs_match_entry(module, signature.name, &entry) > 1;
        listed++;
        const char *separator = listed == count ? " and " : ", ";
        list = gs_arena_format(arena, "%s%s%.150s%.150s", list, listed > 1 ? separator : "", signature.name,
                               overloaded ? signature.parameters : "");
    }
    return listed < count ? gs_arena_format(arena, "%s and %d more", list, count - listed) : list;
}

bool gs_is_template_instance(const char *written) {
    const char *open = written + strspn(written, WORD_CHARACTERS ": ");
    if (strlen(written) > LONGEST_NAME || open == written || *open != '<' ||
        open[strspn(open, WORD_CHARACTERS ": <>,*-")])
        return false;
    const char *close = find_outside_brackets(open + 1, ">");
    return *close && !close[1];
}
