// The commonest commands, which games give by the thousand in each frame, in the fewest steps.
//
// A command is plain if it has its room, and spawns, despawns, or adds or removes one component,
// and its values hold no refs. These functions do what the general ones would, or return false
// having changed nothing. They never fail, and so decide nothing about errors.
#ifndef STOA_PLAIN_H
#define STOA_PLAIN_H

#include "storage/hierarchy.h"
#include "storage/link_index.h"
#include "world/queue.h"

// Whether a part is allowed and changes the table, and no part before it had its component. `seen`
// starts at 0. It has a bit for each component modulo 32, and a collision only costs time.
static STOA_INLINE bool stoa_part_is_plain(const stoa_world *world, stoa_part_head head,
                                           const stoa_table *table, uint32_t *seen) {
    uint32_t bit = 1U << head.component % 32;
    bool is_held = table && stoa_table_holds(table, head.component);
    if ((*seen & bit) || head.has_refs ||
        (is_held ? head.mode != STOA_PART_REMOVE : head.mode > STOA_PART_VALUE)) {
        return false;
    }
    *seen |= bit;
    return stoa_schedule_allows(&world->schedule, head.component, STOA_ACCESS_WRITE);
}

// The next three are for a walk or a freeze. An entity must have no queued change yet.
static STOA_INLINE bool stoa_queue_plain_spawn(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    stoa_queue *queue = &world->queue;
    uint32_t offset = queue->stream.count;
    uint32_t size = command->size;
    if (size > queue->stream.capacity - offset || !stoa_slots_are_ready(store) ||
        queue->latest.count < store->records.capacity) {
        return false;
    }
    uint32_t latest = 0;
    uint32_t seen = 0;
    for (uint32_t at = sizeof *command; at < size;) {
        const stoa_command_part *part = (const void *)((const uint8_t *)command + at);
        stoa_part_head head = part->head;
        if (!stoa_part_is_plain(world, head, NULL, &seen)) {
            return false;
        }
        stoa_queue_part(queue, offset + at, head, stoa_part_value(part), latest);
        latest = offset + at;
        at += (uint32_t)sizeof *part + stoa_part_size(head);
    }
    stoa_entity entity = stoa_slots_issue(store, STOA_ENTITY_LIVE | STOA_ENTITY_EDITED);
    queue->latest.items[stoa_slot_of(entity)] = latest;
    stoa_queue_close(queue, offset, entity, size, STOA_OPERATION_PLACE);
    command->entity = entity;
    return true;
}

static STOA_INLINE bool stoa_queue_plain_edit(stoa_world *world, stoa_entity entity,
                                              stoa_part_head head, const uint8_t *value) {
    stoa_store *store = &world->store;
    stoa_queue *queue = &world->queue;
    uint64_t bits;
    uint32_t slot = stoa_slot_of(entity);
    uint32_t offset = queue->stream.count;
    uint32_t size =
        (uint32_t)(sizeof(stoa_command) + sizeof(stoa_command_part)) + stoa_part_size(head);
    uint32_t seen = 0;
    if (!stoa_record_read_settled(store, entity, &bits) || slot >= queue->latest.count ||
        size > queue->stream.capacity - offset ||
        !stoa_part_is_plain(world, head, stoa_table_of_bits(store, bits), &seen)) {
        return false;
    }
    stoa_record_set(&store->records.items[slot],
                    bits | (uint64_t)STOA_ENTITY_EDITED << STOA_FLAGS_SHIFT);
    queue->latest.items[slot] = offset + (uint32_t)sizeof(stoa_command);
    stoa_queue_close(queue, offset, entity, size, STOA_OPERATION_EDIT);
    stoa_queue_part(queue, offset + (uint32_t)sizeof(stoa_command), head, value, 0);
    return true;
}

static STOA_INLINE bool stoa_queue_plain_despawn(stoa_world *world, stoa_entity entity) {
    stoa_store *store = &world->store;
    stoa_queue *queue = &world->queue;
    uint64_t bits;
    uint32_t slot = stoa_slot_of(entity);
    uint32_t offset = queue->stream.count;
    if (!stoa_record_read_settled(store, entity, &bits) ||
        stoa_link_of(store, slot).first_child != 0 || stoa_may_be_linked(store, slot) ||
        sizeof(stoa_command) > queue->stream.capacity - offset) {
        return false;
    }
    stoa_record_set(&store->records.items[slot],
                    bits | (uint64_t)STOA_ENTITY_DYING << STOA_FLAGS_SHIFT);
    stoa_queue_close(queue, offset, entity, sizeof(stoa_command), STOA_OPERATION_DESPAWN);
    return true;
}

// These three are for any other time. A table must have been reached in the same way lately.
bool stoa_apply_plain_spawn(stoa_world *world, stoa_command *command);
bool stoa_apply_plain_edit(stoa_world *world, stoa_entity entity, stoa_part_head head,
                           const uint8_t *value);
bool stoa_apply_plain_despawn(stoa_world *world, stoa_entity entity);

// And these choose between the two.
static STOA_INLINE bool stoa_plain_spawn(stoa_world *world, stoa_command *command) {
    return world->holds > 0 ? stoa_queue_plain_spawn(world, command)
                            : stoa_apply_plain_spawn(world, command);
}

static STOA_INLINE bool stoa_plain_edit(stoa_world *world, stoa_entity entity, stoa_part_head head,
                                        const uint8_t *value) {
    return world->holds > 0 ? stoa_queue_plain_edit(world, entity, head, value)
                            : stoa_apply_plain_edit(world, entity, head, value);
}

static STOA_INLINE bool stoa_plain_despawn(stoa_world *world, stoa_entity entity) {
    return world->holds > 0 ? stoa_queue_plain_despawn(world, entity)
                            : stoa_apply_plain_despawn(world, entity);
}

#endif
