// Scans names, numbers, strings and symbols, and skips the space and comments between them.
#include "kernel/syntax/lexer.h"

#include "base/format.h"
#include "base/number.h"

#include <string.h>

enum {
    MAX_DIGITS = 400,
    MAX_EXPONENT = 100000,
    NO_DIGIT = 99,
    EXCERPT_REACH = 60 // bytes of a long line that are shown on each side of a mistake
};

// Longest first. Operators that kernels lack are here too, so that `a ++b` is not read as a sum.
static const char LONG_SYMBOLS[][5] = {
    ">>>=", ">>>", "===", "!==", "<<=", ">>=", "&&=", "||=", "**=", "==",
    "!=",   "<=",  ">=",  "&&",  "||",  "<<",  ">>",  "+=",  "-=",  "*=",
    "/=",   "%=",  "&=",  "|=",  "^=",  "++",  "--",  "**",  "=>",  "??",
};

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_name_part(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '$' || (uint8_t)byte >= 0x80;
}

static bool is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static int digit_value(char byte) {
    if (is_letter(byte)) {
        return (byte | 0x20) - 'a' + 10;
    }
    return is_digit(byte) ? byte - '0' : NO_DIGIT;
}

// The byte at a place, or zero past the end.
static char peek(const stoa_lexer *lexer, const char *at, int ahead) {
    if (lexer->end - at > ahead) {
        return at[ahead];
    }
    return '\0';
}

static bool begins_with(const stoa_lexer *lexer, const char *at, const char *text) {
    size_t size = strlen(text);
    return (size_t)(lexer->end - at) >= size && memcmp(at, text, size) == 0;
}

// The bytes of a no-break space, a byte order mark or an ideographic space, or else 0. Pasting and
// input methods bring these, and JavaScript skips them.
static int wide_space_size(const stoa_lexer *lexer, const char *at) {
    if (begins_with(lexer, at, "\xC2\xA0")) {
        return 2;
    }
    return begins_with(lexer, at, "\xEF\xBB\xBF") || begins_with(lexer, at, "\xE3\x80\x80") ? 3 : 0;
}

static bool continues_name(const stoa_lexer *lexer, const char *at) {
    return is_name_part(peek(lexer, at, 0)) && wide_space_size(lexer, at) == 0;
}

static stoa_status skip_space(stoa_lexer *lexer) {
    stoa_token *token = &lexer->token;
    const char *at = token->text;
    for (; at < lexer->end; token->text = at) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            token->starts_line |= is_line_break(*at++);
        } else if (wide_space_size(lexer, at) > 0) {
            at += wide_space_size(lexer, at);
        } else if (begins_with(lexer, at, "//")) {
            while (at < lexer->end && !is_line_break(*at)) {
                at++;
            }
        } else if (begins_with(lexer, at, "/*")) {
            for (at += 2; !begins_with(lexer, at, "*/"); at++) {
                if (at == lexer->end) {
                    return STOA_MISTAKE(lexer, token, "This comment never ends. Close it with */.");
                }
                token->starts_line |= is_line_break(*at);
            }
            at += 2;
        } else {
            break;
        }
    }
    return STOA_OK;
}

// Steps over a digit, and over an underscore that separates it from the next.
static const char *after_digit(const stoa_lexer *lexer, const char *at, int base) {
    bool separated = peek(lexer, at, 1) == '_' && digit_value(peek(lexer, at, 2)) < base;
    return at + (separated ? 2 : 1);
}

static const char *scan_whole(const stoa_lexer *lexer, const char *at, int base, double *number) {
    for (; digit_value(peek(lexer, at, 0)) < base; at = after_digit(lexer, at, base)) {
        *number = *number * base + digit_value(*at);
    }
    return at;
}

static const char *scan_decimal(const stoa_lexer *lexer, const char *at, double *number) {
    char digits[MAX_DIGITS + 16];
    size_t count = 0;
    int exponent = 0;
    bool in_fraction = false;
    while (count < MAX_DIGITS) {
        if (is_digit(peek(lexer, at, 0))) {
            digits[count++] = *at;
            exponent -= in_fraction;
            at = after_digit(lexer, at, 10);
        } else if (peek(lexer, at, 0) == '.' && !in_fraction) {
            in_fraction = true;
            at++;
        } else {
            break;
        }
    }
    char sign = peek(lexer, at, 1);
    int prefix = sign == '+' || sign == '-' ? 2 : 1;
    if ((peek(lexer, at, 0) | 0x20) == 'e' && is_digit(peek(lexer, at, prefix))) {
        double written = 0;
        at = scan_whole(lexer, at + prefix, 10, &written);
        exponent += (sign == '-' ? -1 : 1) * (written < MAX_EXPONENT ? (int)written : MAX_EXPONENT);
    }
    count += stoa_format(digits + count, sizeof digits - count, "e%d", exponent);
    *number = stoa_number_read(digits, count);
    return at;
}

static int base_of_prefix(char letter) {
    switch (letter | 0x20) {
    case 'x':
        return 16;
    case 'o':
        return 8;
    case 'b':
        return 2;
    default:
        return 10;
    }
}

static stoa_status scan_number(stoa_lexer *lexer) {
    stoa_token *token = &lexer->token;
    const char *at = token->text;
    int base = *at == '0' ? base_of_prefix(peek(lexer, at, 1)) : 10;
    bool legacy_octal = *at == '0' && is_digit(peek(lexer, at, 1));
    if (base != 10 && digit_value(peek(lexer, at, 2)) < base) {
        at = scan_whole(lexer, at + 2, base, &token->number);
    } else {
        at = scan_decimal(lexer, at, &token->number);
    }
    if (legacy_octal || continues_name(lexer, at)) {
        return STOA_MISTAKE(lexer, token,
                            "This is not a valid number. Write one like 12, 0.5, 1e-3 or 0xff.");
    }
    token->kind = STOA_TOKEN_NUMBER;
    token->size = (int)(at - token->text);
    return STOA_OK;
}

static stoa_status scan_string(stoa_lexer *lexer) {
    stoa_token *token = &lexer->token;
    const char *at = token->text + 1;
    for (; peek(lexer, at, 0) != *token->text; at++) {
        if (peek(lexer, at, 0) == '\\') {
            return STOA_MISTAKE(lexer, token,
                                "A kernel's strings have no escapes. Write the character itself.");
        }
        if ((uint8_t)peek(lexer, at, 0) < ' ') {
            return STOA_MISTAKE(lexer, token, "This string never ends. Close it with %c.",
                                *token->text);
        }
    }
    token->kind = STOA_TOKEN_STRING;
    token->size = (int)(at + 1 - token->text);
    return STOA_OK;
}

static int symbol_size(const stoa_lexer *lexer, const char *at) {
    for (size_t index = 0; index < sizeof LONG_SYMBOLS / sizeof *LONG_SYMBOLS; index++) {
        if (LONG_SYMBOLS[index][0] == *at && begins_with(lexer, at, LONG_SYMBOLS[index])) {
            return (int)strlen(LONG_SYMBOLS[index]);
        }
    }
    return 1;
}

stoa_status stoa_lexer_advance(stoa_lexer *lexer) {
    stoa_token *token = &lexer->token;
    *token = (stoa_token){.text = token->text + token->size};
    STOA_TRY(skip_space(lexer));
    const char *at = token->text;
    if (at == lexer->end) {
        return STOA_OK;
    }
    if (is_digit(*at) || (*at == '.' && is_digit(peek(lexer, at, 1)))) {
        return scan_number(lexer);
    }
    if (is_name_part(*at)) {
        token->kind = STOA_TOKEN_NAME;
        while (continues_name(lexer, at + token->size)) {
            token->size++;
        }
        return STOA_OK;
    }
    if (*at == '\'' || *at == '"') {
        return scan_string(lexer);
    }
    if (*at < ' ') {
        return STOA_MISTAKE(lexer, token, "There is a control character here. Remove it.");
    }
    token->kind = STOA_TOKEN_SYMBOL;
    token->size = symbol_size(lexer, at);
    return STOA_OK;
}

stoa_status stoa_lexer_start(stoa_lexer *lexer, stoa_context *context, const char *source,
                             uint32_t size) {
    *lexer = (stoa_lexer){context, source, source + size, {.text = source}};
    return stoa_lexer_advance(lexer);
}

bool stoa_token_is(const stoa_token *token, const char *text) {
    size_t size = (size_t)token->size;
    return strlen(text) == size && memcmp(token->text, text, size) == 0;
}

bool stoa_is_identifier(const char *text) {
    const char *at = text;
    while (is_name_part(*at)) {
        at++;
    }
    return at > text && *at == '\0' && !is_digit(*text);
}

// Copies the part of a line around `place`, and returns how many characters come before that.
static int excerpt_line(const stoa_lexer *lexer, const char *line, const char *place,
                        char *excerpt) {
    const char *at = place - line > EXCERPT_REACH ? place - EXCERPT_REACH : line;
    while (at < place && continues_character(*at)) {
        at++;
    }
    const char *end = lexer->end - place > EXCERPT_REACH ? place + EXCERPT_REACH : lexer->end;
    while (end > place && continues_character(peek(lexer, end, 0))) {
        end--;
    }
    int indent = 0;
    for (; at < end && !is_line_break(*at); at++) {
        indent += at < place && !continues_character(*at);
        *excerpt++ = (char)((uint8_t)*at < ' ' ? ' ' : *at);
    }
    *excerpt = '\0';
    return indent;
}

void stoa_lexer_point_at(const stoa_lexer *lexer, const char *place) {
    uint32_t line = 1;
    uint32_t column = 1;
    const char *line_start = lexer->source;
    for (const char *at = lexer->source; at < place; at++) {
        if (is_line_break(*at) && !begins_with(lexer, at, "\r\n")) {
            line++;
            column = 1;
            line_start = at + 1;
        } else {
            column += !continues_character(*at);
        }
    }
    char excerpt[2 * EXCERPT_REACH + 1];
    int indent = excerpt_line(lexer, line_start, place, excerpt);
    stoa_error *error = &lexer->context->error;
    stoa_record_failure(lexer->context, error->status,
                        "Kernel line %u, column %u: %.380s\n  %s\n  %*s^", line, column,
                        error->message, excerpt, indent, "");
    error->line = line;
    error->column = column;
}
