// A file is the key, the texts and then a hash of all that, with a null after each text.
#include "io/toolchain/disk_cache.h"

#include <string.h>
#include <sys/stat.h>

#include "base/map.h"
#include "base/output_file.h"
#include "base/text_stream.h"
#include "code/ptx.h"
#include "io/input.h"

static char *path_for(const char *key, gs_arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!cache || *cache != '/')
        cache = home && *home ? gs_arena_format(arena, "%s/.cache", home) : NULL;
    return cache ? gs_arena_format(arena, "%s/gpusim/code-1/%016llx", cache,
                                   (unsigned long long)gs_hash_bytes(key, strlen(key)))
                 : NULL;
}

bool gs_recall(const char *key, const char **texts, int count, gs_arena *arena) {
    const char *path = path_for(key, arena);
    size_t size = 0;
    uint64_t hash = 0;
    const char *at =
        path ? gs_read_whole(path, INT64_C(2) * GS_PTX_MOST_BYTES, arena, &size, &(gs_error){0}) : NULL;
    if (!at || size < sizeof hash)
        return false;
    const char *end = at + size - sizeof hash;
    memcpy(&hash, end, sizeof hash);
    if (hash != gs_hash_bytes(at, end - at) || strcmp(at, key) != 0)
        return false;
    for (int i = 0; i < count && at < end; i++)
        texts[i] = at += strlen(at) + 1;
    return at < end;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

void gs_store(const char *key, const char *const *texts, int count) {
    gs_text_stream gathered;
    FILE *stream = gs_text_stream_open(&gathered);
    for (int i = -1; i < count; i++) {
        fputs(i < 0 ? key : texts[i], stream);
        fputc('\0', stream);
    }
    char *bytes = gs_text_stream_close(&gathered);
    uint64_t hash = gs_hash_bytes(bytes, gathered.size);
    gs_arena arena = {0};
    char *path = path_for(key, &arena);
    gs_output_file file;
    gs_error ignored;
    if (path)
        make_folders(path);
    if (path && gs_output_open(&file, path, &ignored)) {
        fwrite(bytes, 1, gathered.size, file.stream);
        fwrite(&hash, sizeof hash, 1, file.stream);
        gs_output_commit(&file, &ignored);
    }
    gs_arena_release(&arena);
    gs_free(bytes);
}
