// Encodes, checks and compares UTF-8.
#include "base/unicode.h"

uint8_t *stoa_utf8_put(uint8_t *to, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (uint8_t)(leads[following] | code >> 6 * following);
    while (following-- > 0) {
        *to++ = (uint8_t)(0x80 | (code >> 6 * following & 0x3F));
    }
    return to;
}

uint32_t stoa_utf8_size(const uint8_t *text, size_t available) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t size = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    if (text[0] < 0xC0 || text[0] > 0xF4 || size > available) {
        return 0;
    }
    uint32_t code = text[0] & 0x7FU >> size;
    for (uint32_t at = 1; at < size; at++) {
        if ((text[at] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[at] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[size] || code > 0x10FFFF || is_surrogate ? 0 : size;
}

uint32_t stoa_utf8_code(const uint8_t *text, uint32_t size) {
    uint32_t code = size == 1 ? text[0] : text[0] & 0x7FU >> size;
    for (uint32_t at = 1; at < size; at++) {
        code = code << 6 | (text[at] & 0x3F);
    }
    return code;
}

bool stoa_is_invisible(uint32_t code) {
    static const uint16_t ranges[][2] = {
        {0x7F, 0xA0},     {0xAD, 0xAD},     {0x34F, 0x34F},   {0x61C, 0x61C},   {0x115F, 0x1160},
        {0x1680, 0x1680}, {0x180B, 0x180F}, {0x2000, 0x200F}, {0x2028, 0x202F}, {0x205F, 0x206F},
        {0x2800, 0x2800}, {0x3000, 0x3000}, {0x3164, 0x3164}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF},
        {0xFFA0, 0xFFA0}, {0xFFF0, 0xFFFB}, {0xFFFE, 0xFFFF},
    };
    for (size_t at = 0; at < sizeof ranges / sizeof *ranges; at++) {
        if (code >= ranges[at][0] && code <= ranges[at][1]) {
            return true;
        }
    }
    return code < ' ' || code >= 0xE0000;
}

// The surrogate whose three-byte form starts `text`, or 0.
static uint32_t surrogate_at(const uint8_t *text, size_t available) {
    if (available < 3 || text[0] != 0xED || (text[1] & 0xE0) != 0xA0 || (text[2] & 0xC0) != 0x80) {
        return 0;
    }
    return 0xD000 | (text[1] & 0x3FU) << 6 | (text[2] & 0x3FU);
}

bool stoa_is_text(const uint8_t *text, size_t size) {
    for (size_t at = 0; at < size;) {
        uint32_t length = text[at] < 0x80 ? 1 : stoa_utf8_size(text + at, size - at);
        if (length == 0) {
            // A pair has a four-byte form, and two spellings would make equal strings differ.
            uint32_t code = surrogate_at(text + at, size - at);
            length = 3;
            if (code == 0 ||
                stoa_is_surrogate_pair(code, surrogate_at(text + at + 3, size - at - 3))) {
                return false;
            }
        }
        at += length;
    }
    return true;
}

static uint32_t unit_at(const uint8_t *text, bool big_endian) {
    return (uint32_t)text[!big_endian] << 8 | text[big_endian];
}

stoa_status stoa_utf8_from_utf16(stoa_context *context, const uint8_t *text, uint32_t size,
                                 bool big_endian, stoa_bytes *utf8) {
    STOA_TRY(STOA_RESERVE(context, *utf8, (uint64_t)size / 2 * 3 + 1));
    uint8_t *to = utf8->items + utf8->count;
    for (uint32_t at = 0; at + 2 <= size; at += 2) {
        uint32_t code = unit_at(text + at, big_endian);
        uint32_t next = at + 4 <= size ? unit_at(text + at + 2, big_endian) : 0;
        if (stoa_is_surrogate_pair(code, next)) {
            code = stoa_join_surrogates(code, next);
            at += 2;
        }
        to = stoa_utf8_put(to, code);
    }
    if (size % 2 != 0) {
        *to++ = 0xFF;
    }
    utf8->count = (uint32_t)(to - utf8->items);
    return STOA_OK;
}

static uint32_t lower_case(uint32_t code) {
    bool latin = (code >= 'A' && code <= 'Z') || (code >= 0xC0 && code <= 0xDE && code != 0xD7);
    if (latin || (code >= 0x391 && code <= 0x3AB) || (code >= 0x410 && code <= 0x42F)) {
        return code + 0x20;
    }
    return code >= 0x400 && code <= 0x40F ? code + 0x50 : code;
}

static bool starts_two_bytes(char byte) {
    return ((uint8_t)byte & 0xE0) == 0xC0;
}

static uint32_t code_of_two_bytes(const char *text) {
    return ((uint8_t)text[0] & 0x1FU) << 6 | ((uint8_t)text[1] & 0x3FU);
}

bool stoa_equal_ignoring_case(const char *left, const char *right, size_t size) {
    for (size_t at = 0; at < size; at++) {
        uint32_t first = (uint8_t)left[at];
        uint32_t second = (uint8_t)right[at];
        if (at + 1 < size && starts_two_bytes(left[at]) && starts_two_bytes(right[at])) {
            first = code_of_two_bytes(left + at);
            second = code_of_two_bytes(right + at);
            at++;
        } else if (first != second && (first | second) >= 0x80) {
            return false;
        }
        if (lower_case(first) != lower_case(second)) {
            return false;
        }
    }
    return true;
}
