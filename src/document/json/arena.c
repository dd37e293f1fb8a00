// An arena is a chain of blocks, each at least twice as large as the one before.
#include "document/json/arena.h"

enum {
    FIRST_BLOCK_SIZE = 4096
};

struct stoa_arena_block {
    stoa_arena_block *previous;
    uint64_t size;
    _Alignas(8) uint8_t content[];
};

stoa_status stoa_arena_grow(stoa_arena *arena, uint64_t size) {
    uint64_t least = arena->latest ? 2 * arena->latest->size : FIRST_BLOCK_SIZE;
    size = size > least ? size : least;
    stoa_arena_block *block = stoa_allocate(arena->context, sizeof *block + size);
    if (!block) {
        return STOA_ERROR_LIMIT;
    }
    block->previous = arena->latest;
    block->size = size;
    arena->latest = block;
    arena->next = block->content;
    arena->room = (size_t)size;
    return STOA_OK;
}

static void release_chain(stoa_context *context, stoa_arena_block *block) {
    while (block) {
        stoa_arena_block *previous = block->previous;
        stoa_release(context, block, sizeof *block + block->size);
        block = previous;
    }
}

void stoa_arena_reset(stoa_arena *arena) {
    if (arena->latest) {
        release_chain(arena->context, arena->latest->previous);
        arena->latest->previous = NULL;
        arena->next = arena->latest->content;
        arena->room = (size_t)arena->latest->size;
    }
}

void stoa_arena_free(stoa_arena *arena) {
    release_chain(arena->context, arena->latest);
    *arena = (stoa_arena){.context = arena->context};
}
