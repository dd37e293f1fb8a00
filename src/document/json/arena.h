// Memory that is handed out in pieces and taken back all at once.
#ifndef STOA_ARENA_H
#define STOA_ARENA_H

#include "base/context.h"

typedef struct stoa_arena_block stoa_arena_block;

// Zeroed but for its context, it is empty.
typedef struct stoa_arena {
    stoa_context *context;
    stoa_arena_block *latest;
    uint8_t *next;
    size_t room;
} stoa_arena;

STOA_COLD stoa_status stoa_arena_grow(stoa_arena *arena, uint64_t size);

// A piece aligned to 8 bytes, or NULL after recording a STOA_ERROR_LIMIT.
static inline void *stoa_arena_take(stoa_arena *arena, uint64_t size) {
    size = size == 0 ? 8 : (size + 7) & ~(uint64_t)7;
    if (size > arena->room && stoa_arena_grow(arena, size) != STOA_OK) {
        return NULL;
    }
    void *piece = arena->next;
    arena->next += size;
    arena->room -= (size_t)size;
    return piece;
}

// Takes every piece back, and keeps the largest block for the next ones.
void stoa_arena_reset(stoa_arena *arena);
void stoa_arena_free(stoa_arena *arena);

#endif
