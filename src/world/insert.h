// The door into storage for new rows: spawns, batches, prefabs, scenes and saves all pass here.
//
// With room made, handles and values are written past the end of a table, where a failure leaves no
// trace. stoa_insert_admit() then makes them rows. None of this may happen during a walk.
#ifndef STOA_INSERT_H
#define STOA_INSERT_H

#include "world/room.h"

// Makes entities of the `count` rows past the end of a table, and tells all who follow it. Their
// slots have been taken, and their values own their refs.
void stoa_insert_admit(stoa_world *world, stoa_table *table, uint32_t count);

// Finds the table for `rows`, which is in no list, and promises it room for them. `writes` is the
// most entities that the whole operation writes.
stoa_status stoa_insert_promise(stoa_world *world, stoa_room *room, const stoa_table *rows,
                                uint32_t writes, stoa_table **table);

// Copies the handles and columns of `rows` past the end of that table, and counts their refs again.
void stoa_insert_columns(stoa_world *world, stoa_table *table, const stoa_table *rows);

// Inserts the entities of up to `*count` like spawns, or none, and says how many.
stoa_status stoa_insert_commands(stoa_world *world, stoa_command *first, uint32_t *count);

// Inserts `count` entities that all have the parts of one spawn. Their slots are reserved.
stoa_status stoa_insert_copies(stoa_world *world, const stoa_command *spawn, uint32_t count,
                               stoa_list *entities);

#endif
