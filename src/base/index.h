// A hash table from 32-bit keys to non-zero 32-bit values. A zeroed one is empty.
//
// A key may have several values, so a caller can key by hash and compare the candidates itself.
#ifndef STOA_INDEX_H
#define STOA_INDEX_H

#include "base/context.h"

typedef struct stoa_index_entry {
    uint32_t key;
    uint32_t value;
} stoa_index_entry;

typedef struct stoa_index {
    stoa_index_entry *entries;
    uint32_t count;
    uint32_t capacity; // zero or a power of two
} stoa_index;

// Makes room for `extra` calls of stoa_index_insert().
stoa_status stoa_index_reserve(stoa_context *context, stoa_index *index, uint32_t extra);
void stoa_index_insert(stoa_index *index, uint32_t key, uint32_t value);
void stoa_index_remove(stoa_index *index, uint32_t key, uint32_t value);

// The next value of a key, or 0. `probe` starts at 0 and remembers the place.
uint32_t stoa_index_next(const stoa_index *index, uint32_t key, uint32_t *probe);

// The first value of a key, or 0.
uint32_t stoa_index_find(const stoa_index *index, uint32_t key);

void stoa_index_free(stoa_context *context, stoa_index *index);

#endif
