// Applies edits: moves rows between tables, writes their values and tells all who follow them.
#ifndef STOA_MOVE_H
#define STOA_MOVE_H

#include "world/room.h"

// Applies up to `*count` like edits, or none, and says how many. The first entity has a row.
stoa_status stoa_move_commands(stoa_world *world, stoa_command *first, uint32_t *count);

// Applies one edit to every entity of a view, a table at a time, or to none. Streams have room.
stoa_status stoa_move_view(stoa_world *world, const stoa_view *view, const stoa_command *edit);

// Replaces one value that is held, and records the write. Its stream has room.
void stoa_move_write(stoa_world *world, const stoa_table *table, stoa_holding *holding,
                     uint32_t row, const void *value);

#endif
