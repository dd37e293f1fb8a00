// The commonest commands, which games give by the thousand in each frame, in the fewest steps.
//
// A command is plain if it has its room, and spawns, despawns, or only adds and removes components
// whose values hold no refs. These functions do what the general ones would, or return false having
// changed nothing. They never fail, and so decide nothing about errors.
#ifndef STOA_PLAIN_H
#define STOA_PLAIN_H

#include "base/copy.h"
#include "storage/hierarchy.h"
#include "world/command.h"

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

// Copies plain parts to `offset` in the queue as one chain. Returns the offset of the last, or 0.
static STOA_INLINE uint32_t stoa_queue_plain_parts(stoa_world *world, const stoa_command *command,
                                                   const stoa_table *table, uint32_t offset) {
    uint8_t *stream = world->queue.stream.items;
    uint32_t latest = 0;
    uint32_t seen = 0;
    STOA_EACH_PART (part, command) {
        stoa_part_head head = part->head;
        if (!stoa_part_is_plain(world, head, table, &seen)) {
            return 0;
        }
        stoa_command_part *copy = (void *)(stream + offset);
        copy->head = head;
        copy->previous = latest;
        stoa_copy_pairs(stoa_part_value(copy), stoa_part_value(part), head.size);
        latest = offset;
        offset += (uint32_t)sizeof *copy + head.size;
    }
    return latest;
}

// For a walk or a freeze. An entity must have no queued change yet.
static STOA_INLINE bool stoa_queue_plain(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    stoa_queue *queue = &world->queue;
    stoa_entity entity = command->entity;
    uint32_t operation = command->operation;
    uint32_t size = command->size;
    uint32_t offset = queue->stream.count;
    uint32_t parts = offset + (uint32_t)sizeof *command;
    if (size > queue->stream.capacity - offset) {
        return false;
    }
    if (operation == STOA_OPERATION_SPAWN) {
        uint32_t latest = stoa_queue_plain_parts(world, command, NULL, parts);
        if (latest == 0 || !stoa_slots_are_ready(store) ||
            queue->latest.count < store->records.capacity) {
            return false;
        }
        entity = stoa_slots_issue(store, STOA_ENTITY_LIVE | STOA_ENTITY_EDITED);
        queue->latest.items[stoa_slot_of(entity)] = latest;
        command->entity = entity;
        operation = STOA_OPERATION_PLACE;
    } else {
        uint32_t slot = stoa_slot_of(entity);
        uint64_t bits = stoa_record_bits_of(store, entity);
        if (bits >> STOA_FLAGS_SHIFT != STOA_ENTITY_LIVE) {
            return false;
        }
        if (operation == STOA_OPERATION_DESPAWN && stoa_link_of(store, slot).first_child == 0) {
            bits |= (uint64_t)STOA_ENTITY_DYING << STOA_FLAGS_SHIFT;
        } else if (operation == STOA_OPERATION_EDIT && slot < queue->latest.count) {
            const stoa_table *table = stoa_table_of_bits(store, bits);
            uint32_t latest = stoa_queue_plain_parts(world, command, table, parts);
            if (latest == 0) {
                return false;
            }
            queue->latest.items[slot] = latest;
            bits |= (uint64_t)STOA_ENTITY_EDITED << STOA_FLAGS_SHIFT;
        } else {
            return false;
        }
        stoa_record_set(&store->records.items[slot], bits);
        command->outcome = 1;
    }
    stoa_command *copy = (void *)(queue->stream.items + offset);
    *copy = (stoa_command){entity, size, (uint16_t)operation, 0};
    queue->stream.count = offset + size;
    return true;
}

// For any other time. The table that it leads to must have been reached that way lately.
bool stoa_apply_plain(stoa_world *world, stoa_command *command);

#endif
