// A set of strings, each with a number, in the order they were added. A zeroed one is empty.
#ifndef STOA_NAMES_H
#define STOA_NAMES_H

#include "schema/schema.h"

typedef struct stoa_names {
    stoa_words refs; // owned
    stoa_index numbers;
} stoa_names;

// The number of a name, or 0.
static inline uint32_t stoa_names_find(const stoa_names *names, stoa_ref name) {
    return stoa_index_find(&names->numbers, name);
}

// Adds a name that is not there yet, with a number other than 0.
stoa_status stoa_names_add(stoa_schema *schema, stoa_names *names, stoa_ref name, uint32_t number);
void stoa_names_free(stoa_schema *schema, stoa_names *names);

// Writes the first few names in quotes, for a message.
void stoa_names_describe(const stoa_schema *schema, const stoa_names *names, char *text,
                         size_t capacity);

// Adds the names to the latest failure, and returns its status.
stoa_status stoa_names_blame(stoa_schema *schema, const stoa_names *names);

#endif
