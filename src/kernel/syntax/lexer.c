// Scans names, numbers, strings and symbols, and skips the space and comments between them.
#include "kernel/syntax/lexer.h"

#include "base/format.h"
#include "base/number.h"
#include "base/unicode.h"

#include <string.h>

enum {
    MAX_DIGITS = 400,
    MAX_EXPONENT = 100000,
    NO_DIGIT = 99,
    LAST_CODE_POINT = 0x10FFFF
};

// The symbols of more than one character.
static const char LONG_SYMBOLS[] = ">>>= >>> === !== <<= >>= &&= ||= **= ?\?= ... == != <= >= && "
                                   "|| << >> += -= *= /= %= &= |= ^= ++ -- ** => ?? ?. ";

static STOA_COLD stoa_status refuse(const stoa_lexer *lexer, const char *message) {
    stoa_record_failure(lexer->context, STOA_ERROR_KERNEL, "%s", message);
    stoa_source_point_at(lexer->context, lexer->source, lexer->token.place);
    return STOA_ERROR_KERNEL;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static bool is_name_part(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '$' || (uint8_t)byte >= 0x80;
}

static int digit_value(char byte) {
    if (is_letter(byte)) {
        return (byte | 0x20) - 'a' + 10;
    }
    return is_digit(byte) ? byte - '0' : NO_DIGIT;
}

// The byte at a place, or zero past the end.
static char peek(const stoa_lexer *lexer, const char *at, int ahead) {
    if (lexer->source->end - at > ahead) {
        return at[ahead];
    }
    return '\0';
}

static bool begins_with(const stoa_lexer *lexer, const char *at, const char *text) {
    size_t size = strlen(text);
    return (size_t)(lexer->source->end - at) >= size && memcmp(at, text, size) == 0;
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
    const char *at = token->place;
    for (; at < lexer->source->end; token->place = at) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            token->starts_line |= stoa_is_line_break(*at++);
        } else if (wide_space_size(lexer, at) > 0) {
            at += wide_space_size(lexer, at);
        } else if (begins_with(lexer, at, "//")) {
            while (at < lexer->source->end && !stoa_is_line_break(*at)) {
                at++;
            }
        } else if (begins_with(lexer, at, "/*")) {
            for (at += 2; !begins_with(lexer, at, "*/"); at++) {
                if (at == lexer->source->end) {
                    return refuse(lexer, "This comment never ends. Close it with */.");
                }
                token->starts_line |= stoa_is_line_break(*at);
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
    const char *at = lexer->rest;
    int base = *at == '0' ? base_of_prefix(peek(lexer, at, 1)) : 10;
    bool legacy_octal = *at == '0' && is_digit(peek(lexer, at, 1));
    lexer->number = 0;
    if (base != 10 && digit_value(peek(lexer, at, 2)) < base) {
        at = scan_whole(lexer, at + 2, base, &lexer->number);
    } else {
        at = scan_decimal(lexer, at, &lexer->number);
    }
    if (legacy_octal || continues_name(lexer, at)) {
        return refuse(lexer, "This is not a valid number. Write one like 12, 0.5, 1e-3 or 0xff.");
    }
    lexer->token.kind = STOA_TOKEN_NUMBER;
    lexer->token.size = (int)(at - lexer->rest);
    lexer->rest = at;
    return STOA_OK;
}

// Reads the escape after a backslash. Returns the place after it, or NULL if it is not valid.
static const char *scan_escape(const stoa_lexer *lexer, const char *at, uint32_t *code) {
    static const char LETTERS[] = "btnvfr";
    char letter = peek(lexer, at++, 0);
    if (letter != 'x' && letter != 'u') {
        const char *control = memchr(LETTERS, letter, sizeof LETTERS - 1);
        *code = control ? (uint32_t)('\b' + (control - LETTERS)) : (uint8_t)letter;
        return letter < ' ' || letter > '~' || is_digit(letter) ? NULL : at;
    }
    bool is_braced = letter == 'u' && peek(lexer, at, 0) == '{';
    int most = letter == 'x' ? 2 : 4 + 2 * is_braced;
    int count = 0;
    at += is_braced;
    for (*code = 0; count < most && digit_value(peek(lexer, at, 0)) < 16; count++) {
        *code = *code * 16 + (uint32_t)digit_value(*at++);
    }
    bool is_whole = is_braced ? count > 0 && peek(lexer, at, 0) == '}' : count == most;
    return is_whole && *code <= LAST_CODE_POINT ? at + is_braced : NULL;
}

static bool continues_text(const stoa_lexer *lexer, const char *at, char quote) {
    char byte = peek(lexer, at, 0);
    if (quote == '\0') {
        return byte == '\\' || continues_name(lexer, at);
    }
    return byte != quote && (uint8_t)byte >= ' ' && !(quote == '`' && begins_with(lexer, at, "${"));
}

// Scans a name, or with a `quote` the inside of a string. Bundlers escape all that is not ASCII.
static stoa_status scan_text(stoa_lexer *lexer, char quote) {
    const stoa_source *source = lexer->source;
    const char *at = lexer->rest;
    char *copy = source->unescaped ? source->unescaped + (at - source->start) : NULL;
    lexer->token.text = copy ? copy : at;
    while (continues_text(lexer, at, quote)) {
        if (!copy) {
            at++;
        } else if (*at != '\\') {
            *copy++ = *at++;
        } else {
            uint32_t code;
            uint32_t low;
            at = scan_escape(lexer, at + 1, &code);
            if (!at) {
                return refuse(lexer, "An escape here is not valid. Write the character itself.");
            }
            const char *after =
                peek(lexer, at, 0) == '\\' ? scan_escape(lexer, at + 1, &low) : NULL;
            if (after && stoa_is_surrogate_pair(code, low)) {
                code = stoa_join_surrogates(code, low);
                at = after;
            }
            copy = (char *)stoa_utf8_put((uint8_t *)copy, code);
        }
    }
    lexer->token.size = (int)((copy ? copy : at) - lexer->token.text);
    lexer->rest = at;
    return STOA_OK;
}

static stoa_status scan_string(stoa_lexer *lexer) {
    char quote = *lexer->rest++;
    STOA_TRY(scan_text(lexer, quote));
    char last = peek(lexer, lexer->rest, 0);
    if (last != quote) {
        return refuse(lexer, last == '$' ? "A kernel cannot build a string. Write it out."
                                         : "This string never ends. Close it with a quote.");
    }
    lexer->token.kind = STOA_TOKEN_STRING;
    lexer->rest++;
    return STOA_OK;
}

static void scan_symbol(stoa_lexer *lexer) {
    stoa_token *token = &lexer->token;
    token->kind = STOA_TOKEN_SYMBOL;
    // In `a?.5:1` the dot belongs to the number.
    bool is_choice = begins_with(lexer, token->text, "?.") && is_digit(peek(lexer, token->text, 2));
    token->size = 1;
    while (!is_choice && token->size < 4 && peek(lexer, token->text, token->size) != '\0' &&
           strchr("=<>&|*?.+-", token->text[token->size])) {
        token->size++;
    }
    while (token->size > 1 && stoa_token_among(token, LONG_SYMBOLS) < 0) {
        token->size--;
    }
    lexer->rest += token->size;
}

stoa_status stoa_lexer_advance(stoa_lexer *lexer) {
    stoa_token *token = &lexer->token;
    *token = (stoa_token){.place = lexer->rest};
    STOA_TRY(skip_space(lexer));
    const char *at = token->place;
    token->text = at;
    lexer->rest = at;
    if (at == lexer->source->end) {
        return STOA_OK;
    }
    if (is_digit(*at) || (*at == '.' && is_digit(peek(lexer, at, 1)))) {
        return scan_number(lexer);
    }
    if (is_name_part(*at) || begins_with(lexer, at, "\\u")) {
        token->kind = STOA_TOKEN_NAME;
        return scan_text(lexer, '\0');
    }
    if (*at == '\'' || *at == '"' || *at == '`') {
        return scan_string(lexer);
    }
    if (*at < ' ') {
        return refuse(lexer, "There is a control character here. Remove it.");
    }
    scan_symbol(lexer);
    return STOA_OK;
}

stoa_status stoa_lexer_start(stoa_lexer *lexer, stoa_context *context, const stoa_source *source) {
    *lexer = (stoa_lexer){.context = context, .source = source, .rest = source->start};
    return stoa_lexer_advance(lexer);
}

stoa_token stoa_token_of(const char *text) {
    return (stoa_token){.text = text, .size = (int)strlen(text)};
}

bool stoa_tokens_match(const stoa_token *left, const stoa_token *right) {
    if (left->size != right->size) {
        return false;
    }
    int same = 0;
    while (same < left->size && left->text[same] == right->text[same]) {
        same++;
    }
    return same == left->size;
}

// The rest of `word` if it begins with the token, or else NULL.
static const char *after_token(const stoa_token *token, const char *word) {
    for (int at = 0; at < token->size; at++, word++) {
        if (*word != token->text[at] || *word == '\0') {
            return NULL;
        }
    }
    return word;
}

bool stoa_token_is(const stoa_token *token, const char *text) {
    const char *rest = after_token(token, text);
    return rest && *rest == '\0';
}

int stoa_token_among(const stoa_token *token, const char *words) {
    for (int position = 0; *words != '\0'; position++) {
        const char *rest = after_token(token, words);
        while (*words != ' ') {
            words++;
        }
        if (rest == words++) {
            return position;
        }
    }
    return -1;
}

bool stoa_is_identifier(const char *text) {
    const char *at = text;
    while (is_name_part(*at)) {
        at++;
    }
    return at > text && *at == '\0' && !is_digit(*text);
}
