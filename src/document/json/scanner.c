// Checks and copies one token at a time. Lines and columns are counted only after a failure.
#include "document/json/scanner.h"

#include "base/format.h"
#include "base/number.h"
#include "base/unicode.h"
#include "document/json/printer.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    // Some versions of cJSON cut a number after 63 characters.
    MAX_NUMBER_SIZE = 48
};

static const char ESCAPED[] = "\"\\\b\f\n\r\t/";
static const char ESCAPE_LETTERS[] = "\"\\bfnrt/";

stoa_status stoa_scan_fail(const stoa_scanner *scanner, stoa_status status, const char *format,
                           ...) {
    uint32_t line = 1;
    uint32_t column = 1;
    for (const uint8_t *at = scanner->start; at < scanner->at; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && (at + 1 == scanner->end || at[1] != '\n'));
        line += ends_line;
        column = ends_line ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    stoa_format_list(reason, sizeof reason, format, arguments);
    va_end(arguments);
    stoa_record_failure(scanner->context, status, "%.200s, line %u, column %u: %s", scanner->label,
                        line, column, reason);
    scanner->context->error.document = scanner->label;
    scanner->context->error.line = line;
    scanner->context->error.column = column;
    return status;
}

static stoa_status refuse_encoding(const stoa_scanner *scanner) {
    return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                          "the byte 0x%02X is not valid text here. Save the file as UTF-8.",
                          *scanner->at);
}

stoa_status stoa_scan_expect(const stoa_scanner *scanner, const char *expected) {
    if (scanner->at == scanner->end) {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "expected %s, but the text ends. Is the file cut short?", expected);
    }
    uint8_t next = *scanner->at;
    size_t size = next < 0x80 ? 1 : stoa_utf8_size(scanner->at, scanner->end - scanner->at);
    if (size == 0 || next == 0) {
        return refuse_encoding(scanner);
    }
    uint32_t code = stoa_utf8_code(scanner->at, (uint32_t)size);
    if (stoa_is_invisible(code)) {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "expected %s, but found the %s character U+%04X.", expected,
                              code < ' ' ? "control" : "invisible", code);
    }
    // It may look just like the character that was meant.
    if (size > 1) {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE, "expected %s, but found `%.*s` (U+%04X).",
                              expected, (int)size, scanner->at, code);
    }
    return stoa_scan_fail(scanner, STOA_ERROR_PARSE, "expected %s, but found `%.*s`.", expected,
                          (int)size, scanner->at);
}

static bool comes_next(const stoa_scanner *scanner, const char *text, size_t size) {
    return (size_t)(scanner->end - scanner->at) >= size && memcmp(scanner->at, text, size) == 0;
}

static stoa_status pass_character(stoa_scanner *scanner) {
    size_t size = *scanner->at < 0x80 ? 1 : stoa_utf8_size(scanner->at, scanner->end - scanner->at);
    scanner->at += size;
    return size > 0 ? STOA_OK : refuse_encoding(scanner);
}

static stoa_status pass_block_comment(stoa_scanner *scanner) {
    const uint8_t *opening = scanner->at;
    scanner->at += 2;
    while (!comes_next(scanner, "*/", 2)) {
        if (scanner->at == scanner->end) {
            scanner->at = opening;
            return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                                  "this comment never ends. Close it with */.");
        }
        STOA_TRY(pass_character(scanner));
    }
    scanner->at += 2;
    return STOA_OK;
}

stoa_status stoa_scan_blanks(stoa_scanner *scanner) {
    for (;;) {
        uint8_t next = stoa_scan_peek(scanner);
        if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
            scanner->at++;
        } else if (next == '/' && comes_next(scanner, "/*", 2)) {
            STOA_TRY(pass_block_comment(scanner));
        } else if (next == '/' && comes_next(scanner, "//", 2)) {
            while (scanner->at < scanner->end && *scanner->at != '\n' && *scanner->at != '\r') {
                STOA_TRY(pass_character(scanner));
            }
        } else {
            return STOA_OK;
        }
    }
}

// Reads \uXXXX without moving.
static bool read_unit(const uint8_t *at, const uint8_t *end, uint32_t *unit) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') {
        return false;
    }
    *unit = 0;
    for (uint32_t digit = 2; digit < 6; digit++) {
        uint32_t decimal = at[digit] - (uint32_t)'0';
        uint32_t letter = (at[digit] | 0x20U) - 'a';
        if (decimal > 9 && letter > 5) {
            return false;
        }
        *unit = *unit << 4 | (decimal <= 9 ? decimal : letter + 10);
    }
    return true;
}

// Each character has one spelling, so that equal keys have equal bytes.
static void put_character(stoa_scanner *scanner, uint32_t code) {
    if (code == 0) {
        *scanner->to++ = 0xC0;
        *scanner->to++ = 0x80;
    } else if (code < ' ' || code == '"' || code == '\\') {
        scanner->to = stoa_put_escape(scanner->to, code);
    } else {
        scanner->to = stoa_utf8_put(scanner->to, code);
    }
}

static stoa_status scan_escape(stoa_scanner *scanner) {
    uint8_t letter = scanner->end - scanner->at > 1 ? scanner->at[1] : 0;
    const char *simple = letter != 0 ? strchr(ESCAPE_LETTERS, letter) : NULL;
    uint32_t code;
    uint32_t low;
    if (simple) {
        code = (uint8_t)ESCAPED[simple - ESCAPE_LETTERS];
        scanner->at += 2;
    } else if (read_unit(scanner->at, scanner->end, &code)) {
        scanner->at += 6;
        if (read_unit(scanner->at, scanner->end, &low) && stoa_is_surrogate_pair(code, low)) {
            code = stoa_join_surrogates(code, low);
            scanner->at += 6;
        }
    } else {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "this is not an escape that JSON has. Write a backslash as \\\\.");
    }
    put_character(scanner, code);
    return STOA_OK;
}

// Local pointers, because a store through `to` could otherwise alias the scanner.
static void copy_plain_text(stoa_scanner *scanner) {
    const uint8_t *at = scanner->at;
    const uint8_t *end = scanner->end;
    uint8_t *to = scanner->to;
    while (at < end && *at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\') {
        *to++ = *at++;
    }
    scanner->at = at;
    scanner->to = to;
}

static void copy_since(stoa_scanner *scanner, const uint8_t *from) {
    uint8_t *to = scanner->to;
    for (const uint8_t *end = scanner->at; from < end; from++) {
        *to++ = *from;
    }
    scanner->to = to;
}

stoa_status stoa_scan_string(stoa_scanner *scanner) {
    *scanner->to++ = *scanner->at++;
    for (;;) {
        copy_plain_text(scanner);
        const uint8_t *from = scanner->at;
        uint8_t next = stoa_scan_peek(scanner);
        if (next == '"') {
            *scanner->to++ = *scanner->at++;
            return STOA_OK;
        }
        if (next < ' ') {
            return stoa_scan_expect(scanner, "a closing quote, or an escape such as \\n");
        }
        if (next == '\\') {
            STOA_TRY(scan_escape(scanner));
        } else {
            STOA_TRY(pass_character(scanner));
            copy_since(scanner, from);
        }
    }
}

static bool accept(stoa_scanner *scanner, uint8_t one, uint8_t other) {
    uint8_t next = stoa_scan_peek(scanner);
    bool found = next == one || next == other;
    scanner->at += found;
    return found;
}

static stoa_status pass_digits(stoa_scanner *scanner) {
    const uint8_t *from = scanner->at;
    while (stoa_scan_peek(scanner) >= '0' && stoa_scan_peek(scanner) <= '9') {
        scanner->at++;
    }
    return scanner->at > from ? STOA_OK : stoa_scan_expect(scanner, "a digit");
}

STOA_COLD static void put_shortened(stoa_scanner *scanner, const uint8_t *from) {
    double value = stoa_number_read((const char *)from, scanner->at - from);
    char text[STOA_LONGEST_NUMBER + 1] = "1e999";
    if (!isinf(value)) {
        stoa_digits_as_text(text, fabs(value));
    }
    if (signbit(value)) {
        *scanner->to++ = '-';
    }
    for (const char *at = text; *at != '\0'; at++) {
        *scanner->to++ = (uint8_t)*at;
    }
}

stoa_status stoa_scan_number(stoa_scanner *scanner) {
    const uint8_t *from = scanner->at;
    scanner->at += *from == '-';
    const uint8_t *digits = scanner->at;
    STOA_TRY(pass_digits(scanner));
    if (*digits == '0' && scanner->at - digits > 1) {
        scanner->at = digits;
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "a number cannot start with a spare zero. Remove it.");
    }
    if (accept(scanner, '.', '.')) {
        STOA_TRY(pass_digits(scanner));
    }
    if (accept(scanner, 'e', 'E')) {
        (void)accept(scanner, '+', '-');
        STOA_TRY(pass_digits(scanner));
    }
    if (scanner->at - from > MAX_NUMBER_SIZE) {
        put_shortened(scanner, from);
    } else {
        copy_since(scanner, from);
    }
    return STOA_OK;
}

stoa_status stoa_scan_word(stoa_scanner *scanner) {
    const uint8_t *from = scanner->at;
    if (comes_next(scanner, "true", 4) || comes_next(scanner, "null", 4)) {
        scanner->at += 4;
    } else if (comes_next(scanner, "false", 5)) {
        scanner->at += 5;
    } else if (comes_next(scanner, "NaN", 3) || comes_next(scanner, "Infinity", 8)) {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "JSON has no NaN or Infinity. Put the word in double quotes.");
    } else {
        return stoa_scan_expect(scanner, "a value");
    }
    copy_since(scanner, from);
    return STOA_OK;
}
