// The stream of commands that wait for the end of a walk or a freeze.
#ifndef STOA_QUEUE_H
#define STOA_QUEUE_H

#include "base/copy.h"
#include "world/command.h"

// Makes room for spawns and edits of `size` bytes in all, which then cannot fail to be queued.
// Reserve the slots of the spawns first, and make room for the writes of the edits.
stoa_status stoa_queue_reserve(stoa_world *world, uint64_t size);

// The same for `count` despawns. This may pass the cap, so that a full world can be emptied.
stoa_status stoa_queue_reserve_despawns(stoa_world *world, uint32_t count);

// Takes a command that has been checked. What moves no row happens now: a spawned entity is alive,
// a despawned one is not, and values of held components are written. The rest is queued.
stoa_status stoa_queue_command(stoa_world *world, stoa_command *command);

// Ends the queue with a command, whose parts are in place.
static STOA_INLINE void stoa_queue_close(stoa_queue *queue, uint32_t offset, stoa_entity entity,
                                         uint32_t size, stoa_command_operation operation) {
    stoa_command *command = (void *)(queue->stream.items + offset);
    *command = (stoa_command){entity, size, (uint16_t)operation, 0};
    queue->stream.count = offset + size;
}

// Copies a part to an offset in the queue, with its link to the one before.
static STOA_INLINE void stoa_queue_part(const stoa_queue *queue, uint32_t offset,
                                        stoa_part_head head, const uint8_t *value,
                                        uint32_t previous) {
    stoa_command_part *copy = (void *)(queue->stream.items + offset);
    copy->head = head;
    copy->previous = previous;
    stoa_copy_pairs(stoa_part_value(copy), value, stoa_part_size(head));
}

// The latest queued part for an entity's component, or NULL.
stoa_command_part *stoa_queue_find(const stoa_world *world, uint32_t slot,
                                   stoa_component component);

// Appends a spawn with what a living entity will hold once the queue is applied, which leaves void
// parts for what it will lose. The stream owns their refs, even on failure.
stoa_status stoa_queue_foresee(stoa_world *world, stoa_bytes *stream, stoa_entity entity,
                               stoa_command **command);

// Empties the queue after it was applied.
void stoa_queue_clear(stoa_world *world);

void stoa_queue_free(stoa_world *world);

#endif
