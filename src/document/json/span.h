// Steps over compact text without building it, so that only one entity at a time need be a tree.
#ifndef STOA_SPAN_H
#define STOA_SPAN_H

#include <stdbool.h>
#include <stdint.h>

// The text of one value. It is empty for a member that is absent or null.
typedef struct stoa_span {
    const char *text;
    uint32_t size;
} stoa_span;

static inline bool stoa_span_starts(stoa_span span, char first) {
    return span.size > 0 && span.text[0] == first;
}

// The two arguments of a "%.*s" that shows the start of a span in a message.
#define STOA_SHOWN(span)                                                                           \
    ((span).size < 60 ? (int)(span).size : 60), ((span).text ? (span).text : "")

// Takes the next element of an array, or the next key or value of an object. `rest` starts as the
// whole container. False after the last.
bool stoa_span_next(stoa_span *rest, stoa_span *item);

static inline bool stoa_span_next_member(stoa_span *rest, stoa_span *key, stoa_span *value) {
    return stoa_span_next(rest, key) && stoa_span_next(rest, value);
}

// Whether a span is a number from 0 to `most` with no fraction.
bool stoa_span_to_count(stoa_span span, uint32_t most, uint32_t *count);

#endif
