// The one pass that decides what is JSON, so that cJSON only meets text that it reads correctly.
//
// The compact form is UTF-8 with no white space, comments, trailing commas or repeated keys. In its
// strings U+0000 is the bytes C0 80 and a lone surrogate has its three-byte form, since cJSON would
// cut the string at the escape of one and refuse the escape of the other.
#ifndef STOA_COMPACT_H
#define STOA_COMPACT_H

#include "base/array.h"
#include "stoa/documents.h"

static inline const char *stoa_label_of(const stoa_source *source) {
    return source->label ? source->label : "The document";
}

// Fills `compact`, which starts empty and is the caller's to free whatever the result.
stoa_status stoa_json_compact(stoa_context *context, const stoa_source *text, stoa_bytes *compact);

#endif
