// Counts lines and columns, and cuts the excerpt that a message shows.
#include "kernel/syntax/source.h"

#include "base/format.h"

enum {
    EXCERPT_REACH = 60 // bytes of a long line that are shown on each side of a mistake
};

static bool continues_character(const stoa_source *source, const char *at) {
    return at < source->end && ((uint8_t)*at & 0xC0) == 0x80;
}

// Copies the part of a line around `place`, and returns how many characters come before that.
static int excerpt_line(const stoa_source *source, const char *line, const char *place,
                        char *excerpt) {
    const char *at = place - line > EXCERPT_REACH ? place - EXCERPT_REACH : line;
    while (at < place && continues_character(source, at)) {
        at++;
    }
    const char *end = source->end - place > EXCERPT_REACH ? place + EXCERPT_REACH : source->end;
    while (end > place && continues_character(source, end)) {
        end--;
    }
    int indent = 0;
    for (; at < end && !stoa_is_line_break(*at); at++) {
        indent += at < place && !continues_character(source, at);
        *excerpt++ = (char)((uint8_t)*at < ' ' ? ' ' : *at);
    }
    *excerpt = '\0';
    return indent;
}

void stoa_source_point_at(stoa_context *context, const stoa_source *source, const char *place) {
    uint32_t line = 1;
    uint32_t column = 1;
    const char *line_start = source->start;
    for (const char *at = source->start; at < place; at++) {
        bool is_half_of_break = *at == '\r' && at + 1 < source->end && at[1] == '\n';
        if (stoa_is_line_break(*at) && !is_half_of_break) {
            line++;
            column = 1;
            line_start = at + 1;
        } else {
            column += !continues_character(source, at);
        }
    }
    char excerpt[2 * EXCERPT_REACH + 1];
    int indent = excerpt_line(source, line_start, place, excerpt);
    stoa_error *error = &context->error;
    const char *name = source->name;
    stoa_record_failure(context, error->status,
                        "Kernel %s%.32s%sline %u, column %u: %.380s\n  %s\n  %*s^",
                        name ? "function \"" : "", name ? name : "", name ? "\", " : "", line,
                        column, error->message, excerpt, indent, "");
    stoa_format(error->path, sizeof error->path, "%s%s", name ? "use." : "code", name ? name : "");
    error->line = line;
    error->column = column;
}
