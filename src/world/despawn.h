// Removes entities at once.
#ifndef STOA_DESPAWN_H
#define STOA_DESPAWN_H

#include "world/command.h"

// Applies up to `*count` despawns, or none, and says how many. The first handle is in use.
stoa_status stoa_despawn_commands(stoa_world *world, stoa_command *first, uint32_t *count);

// Frees a tree whose handles have been seen dead, even if there is no room for its notices.
void stoa_despawn_at_any_cost(stoa_world *world, stoa_entity root);

// Frees an entity whose spawn was dropped. Its children become roots.
void stoa_despawn_unborn(stoa_world *world, stoa_entity entity);

// Ends a childless entity that has left its table.
void stoa_despawn_release(stoa_store *store, stoa_entity entity);

#endif
