// Only failures come here, so the way to a span is found by stepping from the start.
#include "document/json/pointer.h"

#include "base/format.h"

#include <string.h>

void stoa_pointer_add_key(stoa_pointer *pointer, const char *key, size_t size) {
    char *end = pointer->text + pointer->size;
    size_t needed = 1 + size;
    for (size_t at = 0; at < size; at++) {
        needed += key[at] == '~' || key[at] == '/';
    }
    pointer->is_cut |= pointer->size + needed >= sizeof pointer->text;
    if (pointer->is_cut) {
        return;
    }
    *end++ = '/';
    for (size_t at = 0; at < size; at++) {
        if (key[at] == '~' || key[at] == '/') {
            *end++ = '~';
            *end++ = key[at] == '~' ? '0' : '1';
        } else {
            *end++ = key[at];
        }
    }
    *end = '\0';
    pointer->size += (uint32_t)needed;
}

void stoa_pointer_add_index(stoa_pointer *pointer, uint32_t index) {
    char digits[16];
    stoa_pointer_add_key(pointer, digits, stoa_format(digits, sizeof digits, "%u", index));
}

// Takes one step towards `place`, and returns the value there. That is empty if there is no step.
static stoa_span step_towards(stoa_pointer *pointer, stoa_span rest, const char *place) {
    bool is_object = stoa_span_starts(rest, '{');
    if (place <= rest.text || !(is_object || stoa_span_starts(rest, '['))) {
        return (stoa_span){0};
    }
    stoa_span key = {0};
    stoa_span value;
    uint32_t index = 0;
    while (is_object ? stoa_span_next_member(&rest, &key, &value) : stoa_span_next(&rest, &value)) {
        if (place >= value.text + value.size) {
            index++;
            continue;
        }
        if (!is_object) {
            stoa_pointer_add_index(pointer, index);
        } else if (key.size >= 2 && !memchr(key.text, '\\', key.size)) {
            stoa_pointer_add_key(pointer, key.text + 1, key.size - 2);
        } else {
            pointer->is_cut = true;
        }
        return value;
    }
    return (stoa_span){0};
}

stoa_pointer stoa_pointer_to(stoa_span whole, stoa_span part) {
    stoa_pointer pointer = {0};
    while (part.size > 0 && whole.size > 0 && !pointer.is_cut) {
        whole = step_towards(&pointer, whole, part.text);
    }
    return pointer;
}

void stoa_pointer_blame(stoa_error *error, const char *label, const stoa_pointer *pointer) {
    error->document = label;
    memcpy(error->pointer, pointer->text, sizeof error->pointer);
}
