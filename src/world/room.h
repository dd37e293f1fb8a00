// What a change needs before it is made: the table that it leads to, and room there and elsewhere.
//
// Commands here are checked already. Tables are made and grown only when no walk is under way.
#ifndef STOA_ROOM_H
#define STOA_ROOM_H

#include "world/command.h"

// Finds or makes the table that a command leads to from `from`, which is NULL for a new entity.
stoa_status stoa_table_after(stoa_world *world, stoa_table *from, const stoa_command *command,
                             stoa_table **to);

// The id of the table that the latest spawn of this size and first component went to, or 0.
static inline uint32_t *stoa_spawn_hint(stoa_store *store, const stoa_command *spawn) {
    const stoa_command_part *first = (const void *)(spawn + 1);
    uint32_t component = spawn->size > sizeof *spawn ? first->head.component : 0;
    return &store->spawn_hints[(spawn->size / sizeof *first + 5 * component) % STOA_SPAWN_HINTS];
}

// Finds or makes the world's table with the components of `model`, which may be any table.
stoa_status stoa_table_like(stoa_world *world, const stoa_table *model, stoa_table **table);

stoa_status stoa_room_in_streams(stoa_world *world, const stoa_command *command, uint32_t count);

// Makes room to log `count` writes of each part of a command. A plan has done so for all of its
// commands, and a stream that is asked again may want more.
static inline stoa_status stoa_room_for_writes(stoa_world *world, const stoa_command *command,
                                               uint32_t count) {
    bool is_needed = world->tracker.stream_count > 0 && !world->is_planned;
    return is_needed ? stoa_room_in_streams(world, command, count) : STOA_OK;
}

// Makes room for `rows` entities to go from one table to another, with their notices.
static inline stoa_status stoa_room_for_move(stoa_world *world, stoa_table *from, stoa_table *to,
                                             uint32_t rows) {
    uint64_t bytes = 0;
    STOA_TRY(stoa_notices_need(&world->store, &world->notices, from, to, rows, &bytes));
    STOA_TRY(stoa_table_reserve(&world->store, to, rows));
    return STOA_RESERVE(&world->context, world->notices.queue, bytes);
}

// The sum of several moves, so that each table grows once. A zeroed one is empty.
typedef struct stoa_room {
    stoa_table *tables; // those that were promised rows
    uint64_t notice_bytes;
} stoa_room;

stoa_status stoa_room_promise(stoa_world *world, stoa_room *room, stoa_table *from, stoa_table *to,
                              uint32_t rows);

// Makes all the room that was promised, unless `status` is a failure already. Call it either way.
stoa_status stoa_room_make(stoa_world *world, stoa_room *room, stoa_status status);

#endif
