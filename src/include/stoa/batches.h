// Batches: many new entities whose columns the caller fills before anyone hears of them.
//
// From stoa_batch_begin() until its end the rules of a walk hold, and stoa_next_notice() gives
// nothing. The new entities are alive. If the batch began inside another walk or a freeze, they are
// queued like any other spawn there, and get their columns' values when the batch ends.
#ifndef STOA_PUBLIC_BATCHES_H
#define STOA_PUBLIC_BATCHES_H

#include "entities.h"

typedef struct stoa_batch stoa_batch;

// Spawns as stoa_spawn_batch() does, all or none. `entity_count` must not be 0.
stoa_status stoa_batch_begin(stoa_world *world, const stoa_part *parts, uint32_t count,
                             uint32_t entity_count, stoa_batch **batch);

// The handle of each row.
const stoa_entity *stoa_batch_entities(const stoa_batch *batch);

// The new rows of a component's `leaf`th field, which start with the values of the parts. Unlike
// those of a chunk, they have no padding and no alignment beyond their type's. NULL if there is no
// such field, or if it holds refs or the targets of a relation.
void *stoa_batch_column(const stoa_world *world, const stoa_batch *batch, stoa_component component,
                        uint32_t leaf);

// Writes one cell of a field that holds refs, as stoa_store_leaf() does in a walk.
stoa_status stoa_batch_store(stoa_world *world, const stoa_batch *batch, uint32_t row,
                             stoa_component component, uint32_t leaf, const void *value);

// Frees the batch, whatever the status. Streams get one write for each value, and then the queue is
// applied as by stoa_walk_end().
stoa_status stoa_batch_end(stoa_world *world, stoa_batch *batch);

// The same, but despawns the entities. Those who follow their components hear nothing of them.
stoa_status stoa_batch_abandon(stoa_world *world, stoa_batch *batch);

#endif
