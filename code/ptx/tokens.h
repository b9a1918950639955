// The words of a PTX file. After the first error there are no more, so that every loop of the reader ends.
#pragma once

#include "code/ptx.h"

typedef enum gs_token_kind {
    GS_TOKEN_END,
    GS_TOKEN_WORD,      // with its dots: ld.global.f32, %tid.x
    GS_TOKEN_DIRECTIVE, // .reg
    GS_TOKEN_NUMBER,
    GS_TOKEN_STRING, // without its quotes
    GS_TOKEN_MARK,   // one character
} gs_token_kind;

typedef struct gs_token {
    gs_token_kind kind;
    const char *text;
    size_t length;
    gs_place place;
} gs_token;

typedef struct gs_tokens {
    gs_token next;
    const char *at, *end, *line_start;
    gs_place place;
    gs_error *error;
    bool failed;
} gs_tokens;

// For "%.*s": the start of a token.
#define GS_SHOW_TOKEN(token) (int)GS_MIN((token).length, 80), (token).text

void gs_start_tokens(gs_tokens *tokens, const char *name, const char *text, size_t size, gs_error *error);
gs_token gs_take_token(gs_tokens *tokens);
bool gs_token_is(gs_token token, const char *text);
bool gs_accept_token(gs_tokens *tokens, const char *text);
void gs_expect_token(gs_tokens *tokens, const char *text);
gs_token gs_expect_kind(gs_tokens *tokens, gs_token_kind kind, const char *what);
// From the mark `open` to its match.
void gs_skip_group(gs_tokens *tokens, const char *open, const char *close);
// Only the first error is kept.
__attribute__((format(printf, 3, 4))) void gs_reject_ptx(gs_tokens *tokens, gs_place place,
                                                         const char *format, ...);
void gs_reject_next(gs_tokens *tokens, const char *expected);

// A number, or an expression of integers (constants.c).
gs_ptx_operand gs_read_ptx_constant(gs_tokens *tokens);
bool gs_starts_ptx_constant(gs_token token);
// One integer, from 0 to `most`.
int64_t gs_read_ptx_count(gs_tokens *tokens, int64_t most);
