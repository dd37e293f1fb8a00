// Makes room once for each token, and then writes its bytes unchecked.
#include "document/json/printer.h"

#include "base/copy.h"
#include "base/unicode.h"
#include "stoa/components.h"

enum {
    // Strings go a run at a time, so that room for their escapes stays small.
    RUN_SIZE = 1024,
    ESCAPE_SIZE = 6,
    REPLACEMENT_CHARACTER = 0xFFFD
};

// Where to write up to `size` bytes; NULL after a failure.
static uint8_t *room_for(stoa_printer *printer, uint32_t size) {
    if (printer->status == STOA_OK) {
        printer->status = STOA_RESERVE(printer->context, printer->text, size);
    }
    return printer->status == STOA_OK ? printer->text.items + printer->text.count : NULL;
}

static void keep(stoa_printer *printer, const uint8_t *end) {
    printer->text.count = (uint32_t)(end - printer->text.items);
}

// Writes what comes before a token, and leaves room for a short one.
__attribute__((noinline)) static uint8_t *begin_token(stoa_printer *printer, bool comma,
                                                      bool own_line) {
    uint32_t spaces = printer->indent * printer->depth;
    uint8_t *to = room_for(printer, spaces + 2 + STOA_LONGEST_NUMBER);
    printer->after_key = false;
    printer->after_value = true;
    if (!to) {
        return NULL;
    }
    *to = ',';
    to += comma;
    if (own_line && printer->indent > 0) {
        *to++ = '\n';
        memset(to, ' ', spaces);
        to += spaces;
    }
    return to;
}

static uint8_t *begin_value(stoa_printer *printer) {
    return begin_token(printer, printer->after_value, !printer->after_key && printer->depth > 0);
}

static void put_byte(stoa_printer *printer, uint8_t *to, char byte) {
    if (to) {
        *to = (uint8_t)byte;
        keep(printer, to + 1);
    }
}

void stoa_print_open(stoa_printer *printer, const char *name, char bracket) {
    if (name) {
        stoa_print_name(printer, name);
    }
    put_byte(printer, begin_value(printer), bracket);
    printer->after_value = false;
    if (++printer->depth > STOA_MAX_DEPTH && printer->status == STOA_OK) {
        printer->status = STOA_FAIL(printer->context, STOA_ERROR_LIMIT,
                                    "A value would nest the file deeper than %u levels, so it "
                                    "could not be read back. Flatten it.",
                                    STOA_MAX_DEPTH);
    }
}

void stoa_print_close(stoa_printer *printer, char bracket) {
    printer->depth--;
    put_byte(printer, begin_token(printer, false, printer->after_value), bracket);
}

uint8_t *stoa_put_escape(uint8_t *to, uint32_t code) {
    static const char letters[] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f', ['\r'] = 'r', ['"'] = '"'};
    *to++ = '\\';
    if (code == '\\' || (code < sizeof letters && letters[code] != '\0')) {
        *to++ = code == '\\' ? '\\' : (uint8_t)letters[code];
        return to;
    }
    *to++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4) {
        *to++ = (uint8_t) "0123456789abcdef"[code >> shift & 0xF];
    }
    return to;
}

// Writes the character at `*text`, which is not plain ASCII, and moves past it.
static uint8_t *put_special(uint8_t *to, const uint8_t **text, const uint8_t *end) {
    const uint8_t *at = (*text)++;
    if (*at < 0x80) {
        return stoa_put_escape(to, *at);
    }
    uint32_t size = stoa_utf8_size(at, (size_t)(end - at));
    if (size > 0) {
        for (*text = at + size; at < *text; at++) {
            *to++ = *at;
        }
        return to;
    }
    if (end - at >= 3 && at[0] == 0xED && (at[1] & 0xE0) == 0xA0 && (at[2] & 0xC0) == 0x80) {
        *text = at + 3;
        return stoa_put_escape(to, 0xD000 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU));
    }
    return stoa_put_escape(to, REPLACEMENT_CHARACTER);
}

__attribute__((noinline)) static void put_quoted(stoa_printer *printer, const uint8_t *text,
                                                 uint32_t size, bool is_key) {
    const uint8_t *end = text + size;
    put_byte(printer, begin_value(printer), '"');
    uint8_t *to;
    do {
        const uint8_t *stop = end - text > RUN_SIZE ? text + RUN_SIZE : end;
        to = room_for(printer, (RUN_SIZE + 1) * ESCAPE_SIZE);
        if (!to) {
            return;
        }
        while (text < stop) {
            if (*text >= ' ' && *text < 0x80 && *text != '"' && *text != '\\') {
                *to++ = *text++;
            } else {
                to = put_special(to, &text, end);
            }
        }
        keep(printer, to);
    } while (text < end);
    *to++ = '"';
    if (is_key) {
        *to++ = ':';
        *to = ' ';
        to += printer->indent > 0;
        printer->after_key = true;
        printer->after_value = false;
    }
    keep(printer, to);
}

void stoa_print_string(stoa_printer *printer, const uint8_t *text, uint32_t size) {
    put_quoted(printer, text, size, false);
}

void stoa_print_key(stoa_printer *printer, const uint8_t *text, uint32_t size) {
    put_quoted(printer, text, size, true);
}

void stoa_print_name(stoa_printer *printer, const char *name) {
    put_quoted(printer, (const uint8_t *)name, (uint32_t)strlen(name), true);
}

void stoa_print_raw(stoa_printer *printer, const char *text, uint32_t size) {
    uint8_t *to = begin_value(printer);
    if (to && size > STOA_LONGEST_NUMBER) {
        keep(printer, to);
        to = room_for(printer, size);
    }
    if (to) {
        stoa_copy_value(to, text, size);
        keep(printer, to + size);
        printer->after_value = text[size - 1] != ':';
    }
}

__attribute__((noinline)) void stoa_print_integer(stoa_printer *printer, int64_t number) {
    uint8_t *to = begin_value(printer);
    if (to) {
        keep(printer, stoa_digits_of_integer(to, number));
    }
}

void stoa_print_float(stoa_printer *printer, const void *value, uint32_t size) {
    uint8_t *to = begin_value(printer);
    if (!to) {
        return;
    }
    if (size == sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, value, sizeof bits);
        keep(printer, stoa_digits_of_f32(to, &printer->powers, bits));
    } else {
        uint64_t bits;
        memcpy(&bits, value, sizeof bits);
        keep(printer, stoa_digits_of_f64(to, &printer->powers, bits));
    }
}
