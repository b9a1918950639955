#include "code/ptx/tokens.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void gs_reject_ptx(gs_tokens *tokens, gs_place place, const char *format, ...) {
    if (tokens->failed)
        return;
    char cause[sizeof tokens->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gs_fail_at(tokens->error, place, "%s", cause);
    tokens->failed = true;
    tokens->next = (gs_token){GS_TOKEN_END, "", 0, place};
}

void gs_reject_next(gs_tokens *tokens, const char *expected) {
    gs_token next = tokens->next;
    if (next.kind == GS_TOKEN_END)
        gs_reject_ptx(tokens, next.place, "expected %s, but the file ends here; is it cut short?", expected);
    else if (next.kind == GS_TOKEN_STRING)
        gs_reject_ptx(tokens, next.place, "expected %s, but found a string", expected);
    else
        gs_reject_ptx(tokens, next.place, "expected %s, but found '%.*s'", expected, GS_SHOW_TOKEN(next));
}

static char ahead(const gs_tokens *tokens, int distance) {
    return tokens->end - tokens->at > distance ? tokens->at[distance] : '\0';
}

static gs_place here(const gs_tokens *tokens) {
    return (gs_place){tokens->place.file, tokens->place.line, (int)(tokens->at - tokens->line_start) + 1};
}

static void step(gs_tokens *tokens) {
    char passed = *tokens->at++;
    if (passed == '\n' || (passed == '\r' && ahead(tokens, 0) != '\n')) {
        tokens->place.line++;
        tokens->line_start = tokens->at;
    }
}

static bool within_line(const gs_tokens *tokens) {
    return tokens->at < tokens->end && *tokens->at != '\n' && *tokens->at != '\r';
}

static void skip_block_comment(gs_tokens *tokens) {
    gs_place start = here(tokens);
    for (tokens->at += 2; tokens->at < tokens->end; step(tokens))
        if (*tokens->at == '*' && ahead(tokens, 1) == '/') {
            tokens->at += 2;
            return;
        }
    gs_reject_ptx(tokens, start, "this comment is never closed; add */");
}

static void skip_space(gs_tokens *tokens) {
    while (tokens->at < tokens->end) {
        char first = *tokens->at;
        if (first == ' ' || (first >= '\t' && first <= '\r'))
            step(tokens);
        else if (first == '/' && ahead(tokens, 1) == '*')
            skip_block_comment(tokens);
        else if (first == '/' && ahead(tokens, 1) == '/')
            while (within_line(tokens))
                tokens->at++;
        else
            return;
    }
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_letter(char character) {
    return ((character | ' ') >= 'a' && (character | ' ') <= 'z') || character == '_' || character == '$';
}

static void skip_name(gs_tokens *tokens, bool with_dots) {
    for (tokens->at++;; tokens->at++) {
        char next = ahead(tokens, 0);
        if (next == ':' && ahead(tokens, 1) == ':')
            tokens->at++;
        else if (!is_letter(next) && !is_digit(next) && !(with_dots && next == '.'))
            return;
    }
}

static void skip_number(gs_tokens *tokens) {
    bool decimal = !is_letter(ahead(tokens, 1)) || (ahead(tokens, 1) | ' ') == 'e';
    skip_name(tokens, true);
    if (decimal && (tokens->at[-1] | ' ') == 'e' && (ahead(tokens, 0) == '+' || ahead(tokens, 0) == '-'))
        skip_name(tokens, false);
}

static gs_token scan_string(gs_tokens *tokens) {
    gs_token token = {GS_TOKEN_STRING, tokens->at + 1, 0, here(tokens)};
    for (tokens->at++; within_line(tokens) && *tokens->at != '"'; tokens->at++)
        tokens->at += *tokens->at == '\\' && (ahead(tokens, 1) == '"' || ahead(tokens, 1) == '\\');
    token.length = (size_t)(tokens->at - token.text);
    if (within_line(tokens))
        tokens->at++;
    else
        gs_reject_ptx(tokens, token.place, "this string is never closed; add \"");
    return token;
}

static gs_token scan(gs_tokens *tokens) {
    skip_space(tokens);
    gs_token token = {GS_TOKEN_END, tokens->at, 0, here(tokens)};
    // NVRTC and the driver keep the null character at the end.
    if (tokens->at == tokens->end || (!*tokens->at && tokens->at + 1 == tokens->end))
        return token;
    char first = *tokens->at;
    if (first == '"')
        return scan_string(tokens);
    if (is_digit(first)) {
        token.kind = GS_TOKEN_NUMBER;
        skip_number(tokens);
    } else if (is_letter(first) || first == '%' || first == '.') {
        token.kind = first == '.' ? GS_TOKEN_DIRECTIVE : GS_TOKEN_WORD;
        skip_name(tokens, first != '.');
    } else if (first > ' ' && first <= '~') {
        token.kind = GS_TOKEN_MARK;
        tokens->at++;
    } else {
        gs_reject_ptx(tokens, token.place, "byte 0x%02x cannot be in PTX, which is plain ASCII text",
                      (unsigned char)first);
    }
    token.length = (size_t)(tokens->at - token.text);
    return token;
}

gs_token gs_take_token(gs_tokens *tokens) {
    gs_token taken = tokens->next;
    gs_token next = tokens->failed ? taken : scan(tokens);
    if (!tokens->failed)
        tokens->next = next;
    return taken;
}

void gs_start_tokens(gs_tokens *tokens, const char *name, const char *text, size_t size, gs_error *error) {
    const char *start = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? text + 3 : text;
    *tokens = (gs_tokens){
        .at = start, .end = text + size, .line_start = start, .place = {name, 1, 0}, .error = error};
    if (size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
        gs_reject_ptx(tokens, tokens->place, "this file is in UTF-16; save it as UTF-8");
    gs_take_token(tokens);
}

bool gs_token_is(gs_token token, const char *text) {
    return token.kind != GS_TOKEN_STRING && token.length && *token.text == *text &&
           token.length == strlen(text) && !memcmp(token.text, text, token.length);
}

bool gs_accept_token(gs_tokens *tokens, const char *text) {
    if (!gs_token_is(tokens->next, text))
        return false;
    gs_take_token(tokens);
    return true;
}

void gs_expect_token(gs_tokens *tokens, const char *text) {
    if (gs_accept_token(tokens, text))
        return;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    gs_reject_next(tokens, quoted);
}

gs_token gs_expect_kind(gs_tokens *tokens, gs_token_kind kind, const char *what) {
    if (tokens->next.kind != kind)
        gs_reject_next(tokens, what);
    return gs_take_token(tokens);
}

void gs_skip_group(gs_tokens *tokens, const char *open, const char *close) {
    gs_expect_token(tokens, open);
    for (int depth = 1; depth && !tokens->failed;) {
        if (tokens->next.kind == GS_TOKEN_END)
            gs_expect_token(tokens, close);
        gs_token token = gs_take_token(tokens);
        depth += gs_token_is(token, open) - gs_token_is(token, close);
    }
}
