// The little that the core needs to know of Unicode.
#ifndef STOA_UNICODE_H
#define STOA_UNICODE_H

#include "base/array.h"

static inline bool stoa_is_surrogate_pair(uint32_t high, uint32_t low) {
    return (high & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00;
}

static inline uint32_t stoa_join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

// Writes a code point, which may be a surrogate, and returns the place after it.
uint8_t *stoa_utf8_put(uint8_t *to, uint32_t code);

// The size of the character of several bytes that starts `text`; 0 if it is not valid UTF-8.
uint32_t stoa_utf8_size(const uint8_t *text, size_t available);

// The code point of a valid character of `size` bytes.
uint32_t stoa_utf8_code(const uint8_t *text, uint32_t size);

// Whether a character shows as a blank or as nothing, so that a message must give its code.
bool stoa_is_invisible(uint32_t code);

// Whether bytes are what a string may hold: UTF-8, in which lone surrogates are allowed.
bool stoa_is_text(const uint8_t *text, size_t size);

// Appends UTF-16 as UTF-8. What is not valid stays so, for the reader to report in its place.
stoa_status stoa_utf8_from_utf16(stoa_context *context, const uint8_t *text, uint32_t size,
                                 bool big_endian, stoa_bytes *utf8);

// Compares while ignoring the case of ASCII, Latin-1, Greek and Cyrillic letters.
bool stoa_equal_ignoring_case(const char *left, const char *right, size_t size);

#endif
