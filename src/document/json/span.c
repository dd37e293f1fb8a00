// Bytes that are not compact text give nonsense, but are never overrun.
#include "document/json/span.h"

#include "base/number.h"

// The place of the quote that ends the string that starts at `at`.
static uint32_t closing_quote(stoa_span span, uint32_t at) {
    at++;
    while (at < span.size && span.text[at] != '"') {
        at += span.text[at] == '\\' ? 2 : 1;
    }
    return at;
}

bool stoa_span_next(stoa_span *rest, stoa_span *item) {
    static const bool is_structure[256] = {['"'] = true, [','] = true, [':'] = true, ['['] = true,
                                           [']'] = true, ['{'] = true, ['}'] = true};
    // `rest` starts at the bracket, comma or colon before the item.
    stoa_span span = *rest;
    uint32_t depth = 0;
    for (uint32_t at = 1; at < span.size; at++) {
        char next = span.text[at];
        if (!is_structure[(uint8_t)next]) {
            continue;
        }
        if (next == '"') {
            at = closing_quote(span, at);
        } else if (next == '{' || next == '[') {
            depth++;
        } else if (depth > 0) {
            depth -= next == '}' || next == ']';
        } else {
            *item = (stoa_span){span.text + 1, at - 1};
            *rest = (stoa_span){span.text + at, span.size - at};
            return at > 1;
        }
    }
    return false;
}

bool stoa_span_to_count(stoa_span span, uint32_t most, uint32_t *count) {
    if (span.size == 0 || span.text[0] < '0' || span.text[0] > '9') {
        return false;
    }
    double number = stoa_number_read(span.text, span.size);
    *count = number >= 0 && number <= most ? (uint32_t)number : 0;
    return *count == number;
}
