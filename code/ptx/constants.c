// Numbers, and the expressions of integers that inline assembly leaves in PTX.
#include <inttypes.h>
#include <string.h>

#include "base/units.h"
#include "code/arguments.h"
#include "code/ptx/tokens.h"

#define WARP_SIZE_NAME "WARP_SZ"

static bool parse_digits(const char *text, size_t length, unsigned base, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned digit = text[i] <= '9' ? (unsigned)(text[i] - '0') : (unsigned)((text[i] | ' ') - 'a') + 10;
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return length > 0;
}

static bool parse_decimal_fraction(gs_token token, uint64_t *bits) {
    char text[64] = "";
    double value;
    gs_error ignored;
    if (token.length >= sizeof text)
        return false;
    memcpy(text, token.text, token.length);
    if (!strpbrk(text, ".eE") || !gs_parse_quantity(text, GS_UNIT_NUMBER, &value, &ignored))
        return false;
    memcpy(bits, &value, sizeof value);
    return true;
}

static bool parse_number(gs_token token, gs_ptx_operand *number) {
    const char *text = token.text;
    int prefix = token.length > 2 && *text == '0' ? text[1] | ' ' : 0;
    if (prefix == 'f' || prefix == 'd') {
        number->literal = prefix == 'f' ? GS_PTX_SINGLE : GS_PTX_DOUBLE;
        return token.length == (prefix == 'f' ? 10 : 18) &&
               parse_digits(text + 2, token.length - 2, 16, &number->value);
    }
    size_t length = token.length - (text[token.length - 1] == 'U');
    if (prefix == 'x' || prefix == 'b')
        return parse_digits(text + 2, length - 2, prefix == 'x' ? 16 : 2, &number->value);
    if (parse_digits(text, length, *text == '0' ? 8 : 10, &number->value))
        return true;
    number->literal = GS_PTX_DOUBLE;
    return parse_decimal_fraction(token, &number->value);
}

static gs_ptx_operand read_number(gs_tokens *tokens) {
    gs_ptx_operand number = {
        .kind = GS_PTX_IMMEDIATE, .index = GS_PTX_NONE, .variable = GS_PTX_NONE, .function = GS_PTX_NONE};
    if (gs_accept_token(tokens, WARP_SIZE_NAME)) {
        number.value = 32;
        return number;
    }
    gs_token token = gs_expect_kind(tokens, GS_TOKEN_NUMBER, "a number");
    if (token.kind == GS_TOKEN_NUMBER && !parse_number(token, &number))
        gs_reject_ptx(tokens, token.place, "'%.*s' is not a number of at most 64 bits", GS_SHOW_TOKEN(token));
    return number;
}

// From the loosest. A shift's mark is doubled.
static const char *const operators[] = {"|", "^", "&", "<>", "+-", "*/"};

static gs_ptx_operand read_level(gs_tokens *tokens, size_t level, int depth);

static gs_ptx_operand read_factor(gs_tokens *tokens, int depth) {
    if (depth > GS_PTX_MOST_NESTING)
        gs_reject_ptx(tokens, tokens->next.place, "this expression is nested more than %d deep",
                      GS_PTX_MOST_NESTING);
    if (tokens->next.kind != GS_TOKEN_MARK || !gs_starts_ptx_constant(tokens->next))
        return read_number(tokens);
    char mark = *gs_take_token(tokens).text;
    gs_ptx_operand factor = mark == '(' ? read_level(tokens, 0, depth + 1) : read_factor(tokens, depth + 1);
    if (mark == '(')
        gs_expect_token(tokens, ")");
    else if (mark == '~')
        factor.value = ~factor.value;
    else if (mark == '-' && factor.literal == GS_PTX_INTEGER)
        factor.value = -factor.value;
    else if (mark == '-')
        factor.value ^= UINT64_C(1) << (factor.literal == GS_PTX_SINGLE ? 31 : 63);
    return factor;
}

static uint64_t apply(char mark, uint64_t left, uint64_t right) {
    switch (mark) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return left << (right & 63);
    case '>':
        return (uint64_t)((int64_t)left >> (right & 63));
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        return right == UINT64_MAX ? -left : right ? (uint64_t)((int64_t)left / (int64_t)right) : 0;
    }
}

static gs_ptx_operand read_level(gs_tokens *tokens, size_t level, int depth) {
    if (level == GS_COUNT_OF(operators))
        return read_factor(tokens, depth);
    gs_ptx_operand left = read_level(tokens, level + 1, depth);
    while (tokens->next.kind == GS_TOKEN_MARK && strchr(operators[level], *tokens->next.text)) {
        gs_token mark = gs_take_token(tokens);
        if (*mark.text == '<' || *mark.text == '>')
            gs_expect_token(tokens, *mark.text == '<' ? "<" : ">");
        gs_ptx_operand right = read_level(tokens, level + 1, depth);
        if (left.literal != GS_PTX_INTEGER || right.literal != GS_PTX_INTEGER)
            gs_reject_ptx(tokens, mark.place,
                          "gpusim works out only expressions of integers; write the result");
        if (*mark.text == '/' && !right.value)
            gs_reject_ptx(tokens, mark.place, "this divides by zero");
        left.value = apply(*mark.text, left.value, right.value);
    }
    return left;
}

gs_ptx_operand gs_read_ptx_constant(gs_tokens *tokens) {
    return read_level(tokens, 0, 0);
}

bool gs_starts_ptx_constant(gs_token token) {
    return token.kind == GS_TOKEN_NUMBER || (token.kind == GS_TOKEN_MARK && strchr("(+-~", *token.text)) ||
           gs_token_is(token, WARP_SIZE_NAME);
}

int64_t gs_read_ptx_count(gs_tokens *tokens, int64_t most) {
    gs_place place = tokens->next.place;
    gs_ptx_operand number = read_number(tokens);
    if (number.literal == GS_PTX_INTEGER && number.value <= (uint64_t)most)
        return (int64_t)number.value;
    gs_reject_ptx(tokens, place, "expected a whole number of at most %" PRId64, most);
    return 0;
}

uint64_t gs_ptx_floating_bits(const gs_ptx_operand *immediate, int bits) {
    gs_element_type wanted = bits == 32 ? GS_ELEMENT_F32 : GS_ELEMENT_F64;
    gs_element_type written = immediate->literal == GS_PTX_SINGLE ? GS_ELEMENT_F32 : GS_ELEMENT_F64;
    if (immediate->literal == GS_PTX_INTEGER || written == wanted)
        return immediate->value;
    return gs_element_bits(wanted, gs_floating_value(written, immediate->value));
}
