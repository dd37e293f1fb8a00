// A stream that applies entirely or not at all: all is checked and reserved before anything
// changes.
//
// It holds spawns, edits and sets. stoa_submit_all() takes both steps; a caller that also inserts
// columns takes them itself, so that one room serves both.
#ifndef STOA_TRANSACTION_H
#define STOA_TRANSACTION_H

#include "world/room.h"

// Checks the commands, and reserves or promises all that they need.
stoa_status stoa_transaction_plan(stoa_world *world, stoa_room *room, void *stream, uint32_t size);

// Writes the handles that a transaction, if it comes next, gives its first `count` new entities, in
// the order of their first commands. Its values can then refer to them. Nothing is issued.
stoa_status stoa_transaction_foresee(stoa_world *world, uint32_t count, stoa_entity *entities);

// Applies or queues them, once the room has been made.
void stoa_transaction_commit(stoa_world *world, void *stream, uint32_t size);

// Plans and commits a stream: all of its commands, or none.
stoa_status stoa_submit_all(stoa_world *world, void *stream, uint32_t size);

// The same for values that are whole: their links replace those that are held, and any that lead
// nowhere are dropped.
stoa_status stoa_submit_trusted(stoa_world *world, void *stream, uint32_t size);

#endif
