// The tokens of JSON as people write it, copied to the compact form that compact.h describes.
#ifndef STOA_SCANNER_H
#define STOA_SCANNER_H

#include "base/context.h"

// No token grows, so `to` needs as much room as the text.
typedef struct stoa_scanner {
    stoa_context *context;
    const char *label;
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
    uint8_t *to;
} stoa_scanner;

// The next byte, or 0 at the end.
static inline uint8_t stoa_scan_peek(const stoa_scanner *scanner) {
    return scanner->at < scanner->end ? *scanner->at : 0;
}

// Records a failure at the line and column of `at`, and returns `status`.
STOA_COLD stoa_status stoa_scan_fail(const stoa_scanner *scanner, stoa_status status,
                                     const char *format, ...) __attribute__((format(printf, 3, 4)));

// Fails by saying what should have come, and what did.
STOA_COLD stoa_status stoa_scan_expect(const stoa_scanner *scanner, const char *expected);

stoa_status stoa_scan_blanks(stoa_scanner *scanner);

// Passes over white space and comments.
static inline stoa_status stoa_scan_space(stoa_scanner *scanner) {
    uint8_t next = stoa_scan_peek(scanner);
    return next > ' ' && next != '/' ? STOA_OK : stoa_scan_blanks(scanner);
}

stoa_status stoa_scan_string(stoa_scanner *scanner);
stoa_status stoa_scan_number(stoa_scanner *scanner);

// Copies true, false or null.
stoa_status stoa_scan_word(stoa_scanner *scanner);

#endif
