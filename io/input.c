#include "io/input.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/guard.h"
#include "base/memory.h"

enum {
    CAPACITY = GS_MAX_LINE_BYTES + GS_INPUT_PEEK_BYTES
};

struct gs_input {
    gzFile file;
    gs_cleanup cleanup;
    gs_place place;
    off_t file_size;
    size_t start, end; // the bytes of `buffer` that have not been taken
    bool ended, failed;
    gs_error fault;
    char buffer[CAPACITY + 1];
};

static void note_read_fault(gs_input *input) {
    int code = Z_OK;
    gzerror(input->file, &code);
    if (code == Z_OK)
        return;
    if (code == Z_MEM_ERROR)
        gs_out_of_memory();
    const char *cause = code == Z_ERRNO       ? strerror(errno)
                        : code == Z_BUF_ERROR ? "the gzip data is cut short; copy the file or export it again"
                                              : "the gzip data is damaged; copy the file or export it again";
    gs_fail_at(&input->fault, (gs_place){.file = input->place.file}, "%s", cause);
    input->failed = true;
}

// Returns how many bytes are ready.
static size_t fill(gs_input *input, size_t wanted) {
    size_t ready = input->end - input->start;
    if (ready >= wanted || input->ended)
        return ready;
    memmove(input->buffer, input->buffer + input->start, ready);
    int size = gzread(input->file, input->buffer + ready, (unsigned)(wanted - ready));
    input->start = 0;
    input->end = ready + (size_t)GS_MAX(size, 0);
    input->buffer[input->end] = '\0';
    input->ended = input->end < wanted;
    if (input->ended)
        note_read_fault(input);
    return input->end;
}

static void close_file(void *file) {
    gzclose(file);
}

gs_input *gs_input_open(const char *path, gs_error *error) {
    gs_input *input = GS_NEW(gs_input, 1);
    struct stat status;
    input->file = stat(path, &status) ? NULL : gzopen(path, "rbe");
    if (!input->file) {
        gs_fail_at(error, (gs_place){.file = path}, "%s", gs_system_error(errno));
        gs_free(input);
        return NULL;
    }
    gs_add_cleanup(&input->cleanup, close_file, input->file);
    gzbuffer(input->file, GS_INPUT_PEEK_BYTES);
    input->place.file = path;
    input->file_size = status.st_size;
    if (fill(input, GS_INPUT_PEEK_BYTES) >= 3 && !memcmp(input->buffer, "\xEF\xBB\xBF", 3))
        input->start = 3;
    return input;
}

gs_input *gs_input_open_to_peek(const char *path) {
    struct stat status;
    gs_error ignored;
    return !stat(path, &status) && S_ISREG(status.st_mode) ? gs_input_open(path, &ignored) : NULL;
}

void gs_input_close(gs_input *input) {
    if (!input)
        return;
    gs_remove_cleanup(&input->cleanup);
    gzclose(input->file);
    gs_free(input);
}

const char *gs_input_peek(gs_input *input, size_t *size) {
    *size = fill(input, GS_INPUT_PEEK_BYTES);
    return input->buffer + input->start;
}

const char *gs_input_chunk(gs_input *input, size_t *size) {
    const char *bytes = gs_input_peek(input, size);
    input->start = input->end;
    return *size ? bytes : NULL;
}

static char *refuse_line(gs_input *input, const char *cause) {
    gs_fail_at(&input->fault, input->place, "%s", cause);
    input->failed = input->ended = true;
    input->start = input->end;
    return NULL;
}

char *gs_input_line(gs_input *input) {
    if (!fill(input, 1))
        return NULL;
    input->place.line++;
    size_t length = 0, ready = input->end - input->start;
    for (;;) {
        length += strcspn(input->buffer + input->start + length, "\r\n");
        if (length > GS_MAX_LINE_BYTES)
            return refuse_line(input, "this line is longer than the limit of 1 MiB");
        // One byte more than the line's end tells CR from CRLF.
        if (length + 1 < ready || input->ended)
            break;
        ready = fill(input, GS_MIN(ready + GS_INPUT_PEEK_BYTES, CAPACITY));
    }
    char *line = input->buffer + input->start;
    if (length < ready && !line[length])
        return refuse_line(input, "this is binary data or UTF-16; save the file as UTF-8 text");
    size_t ending = length == ready ? 0 : line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1;
    line[length] = '\0';
    input->start += length + ending;
    return line;
}

bool gs_input_check(const gs_input *input, gs_error *error) {
    if (input->failed)
        *error = input->fault;
    return !input->failed;
}

gs_place gs_input_place(const gs_input *input) {
    return input->place;
}

double gs_input_share_read(const gs_input *input) {
    return input->file_size > 0 ? GS_MIN((double)gzoffset(input->file) / (double)input->file_size, 1) : 0;
}

bool gs_input_is_gzipped(const gs_input *input) {
    return !gzdirect(input->file);
}

char *gs_read_whole(const char *path, int64_t limit, gs_arena *arena, size_t *size, gs_error *error) {
    gs_input *input = gs_input_open(path, error);
    if (!input)
        return NULL;
    bool fits = input->file_size <= limit;
    size_t capacity = fits ? (size_t)input->file_size : 0, added = 0;
    char *whole = gs_arena_allocate(arena, capacity + 1, 1);
    *size = 0;
    for (const char *chunk; fits && (chunk = gs_input_chunk(input, &added)); *size += added) {
        fits = *size + added <= (size_t)limit;
        if (fits && *size + added > capacity) {
            capacity = GS_MIN(4 * (*size + added), (size_t)limit);
            whole = memcpy(gs_arena_allocate(arena, capacity + 1, 1), whole, *size);
        }
        memcpy(whole + *size, chunk, fits ? added : 0);
    }
    bool read = fits ? gs_input_check(input, error)
                     : gs_fail_at(error, input->place, "this file is larger than the limit of %lld MiB",
                                  (long long)(limit >> 20));
    gs_input_close(input);
    return read ? whole : NULL;
}
