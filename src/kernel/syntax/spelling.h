// Finds the name that a misspelt one was probably meant to be.
#ifndef STOA_SPELLING_H
#define STOA_SPELLING_H

#include "kernel/syntax/lexer.h"

enum {
    STOA_MAX_SPELLING = 48
};

// Start with only `written` set.
typedef struct stoa_spelling {
    const stoa_token *written;
    uint32_t distance;
    char hint[STOA_MAX_SPELLING + 24]; // empty, or a question with a space before it
} stoa_spelling;

// Makes a known name the hint, if it is near and the nearest so far.
void stoa_spelling_offer(stoa_spelling *spelling, const char *name, size_t size);

#endif
