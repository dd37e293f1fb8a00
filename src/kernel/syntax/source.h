// A piece of code, and how a mistake is shown in it.
#ifndef STOA_SOURCE_H
#define STOA_SOURCE_H

#include "base/context.h"

typedef struct stoa_source {
    const char *start;
    const char *end;
    const char *name; // of a function in `use`; NULL for the kernel's own code
    // As long as the code, if that has a backslash. A token with escapes has its text here.
    char *unescaped;
} stoa_source;

// Adds the line and column of `place` to the latest failure, and shows that line in its message.
STOA_COLD void stoa_source_point_at(stoa_context *context, const stoa_source *source,
                                    const char *place);

static inline bool stoa_is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

#endif
