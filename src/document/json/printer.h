// Prints JSON a token at a time, and supplies the commas and the indentation.
//
// The first failure is kept in `status` and later calls do nothing, so callers check once.
#ifndef STOA_PRINTER_H
#define STOA_PRINTER_H

#include "base/array.h"
#include "document/json/digits.h"

#include <string.h>

// Start with a zeroed one that has a context. Its owner may empty `text` between any two calls.
typedef struct stoa_printer {
    stoa_context *context;
    stoa_bytes text;
    stoa_status status;
    uint32_t indent; // spaces for each level; 0 for one line
    uint32_t depth;
    bool after_key;
    bool after_value;
    stoa_powers powers;
} stoa_printer;

// Opens an object or an array, after its key unless `name` is NULL.
void stoa_print_open(stoa_printer *printer, const char *name, char bracket);
void stoa_print_close(stoa_printer *printer, char bracket);

// The text is UTF-8, in which lone surrogates are allowed. Any other stray byte becomes U+FFFD.
void stoa_print_string(stoa_printer *printer, const uint8_t *text, uint32_t size);
void stoa_print_key(stoa_printer *printer, const uint8_t *text, uint32_t size);

// A key that ends in a zero byte.
void stoa_print_name(stoa_printer *printer, const char *name);

// Text that is JSON already: a value, some members, or a key with its colon.
void stoa_print_raw(stoa_printer *printer, const char *text, uint32_t size);

static inline void stoa_print_word(stoa_printer *printer, const char *word) {
    stoa_print_raw(printer, word, (uint32_t)strlen(word));
}

void stoa_print_integer(stoa_printer *printer, int64_t number);

// The f32 or the f64 of `size` bytes at `value`.
void stoa_print_float(stoa_printer *printer, const void *value, uint32_t size);

// Writes the shortest escape for a code below U+10000, and returns the place after it.
uint8_t *stoa_put_escape(uint8_t *to, uint32_t code);

#endif
