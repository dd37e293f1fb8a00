// Writes JSON Pointers (RFC 6901). One that does not fit ends at the last step that does.
#ifndef STOA_POINTER_H
#define STOA_POINTER_H

#include "document/json/span.h"
#include "stoa/world.h"

typedef struct stoa_pointer {
    char text[sizeof(((stoa_error *)0)->pointer)];
    uint32_t size;
    bool is_cut; // no more steps are taken
} stoa_pointer;

// The pointer to the innermost member or element of compact text that has `part` in it.
stoa_pointer stoa_pointer_to(stoa_span whole, stoa_span part);

// These take one more step.
void stoa_pointer_add_key(stoa_pointer *pointer, const char *key, size_t size);
void stoa_pointer_add_index(stoa_pointer *pointer, uint32_t index);

// Gives a failure that has just been recorded its place.
void stoa_pointer_blame(stoa_error *error, const char *label, const stoa_pointer *pointer);

#endif
