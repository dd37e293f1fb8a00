// Records queued commands, and answers what an entity will hold once they are applied.
#include "world/queue.h"

#include "schema/value.h"
#include "storage/hierarchy.h"
#include "storage/link_index.h"
#include "world/move.h"

stoa_status stoa_queue_reserve(stoa_world *world, uint64_t size) {
    stoa_queue *queue = &world->queue;
    STOA_TRY(STOA_RESERVE(&world->context, queue->stream, size));
    return STOA_EXTEND(&world->context, queue->latest, world->store.records.capacity);
}

stoa_status stoa_queue_reserve_despawns(stoa_world *world, uint32_t count) {
    return STOA_RESERVE_WAIVED(&world->context, world->queue.stream,
                               (uint64_t)count * sizeof(stoa_command));
}

static stoa_command_part *part_at(const stoa_queue *queue, uint32_t offset) {
    return (void *)(queue->stream.items + offset);
}

// The link that leads to an entity's latest part for a component, or else ends its chain. The chain
// has one part for each component, however often that was edited.
static uint32_t *link_to(const stoa_queue *queue, uint32_t slot, stoa_component component) {
    uint32_t *link = &queue->latest.items[slot];
    while (*link != 0 && part_at(queue, *link)->head.component != component) {
        link = &part_at(queue, *link)->previous;
    }
    return link;
}

stoa_command_part *stoa_queue_find(const stoa_world *world, uint32_t slot,
                                   stoa_component component) {
    if (!(world->store.records.items[slot].flags & STOA_ENTITY_EDITED)) {
        return NULL;
    }
    uint32_t offset = *link_to(&world->queue, slot, component);
    return offset != 0 ? part_at(&world->queue, offset) : NULL;
}

// Adds a value, or the defaults, for a queued addition to the command that ends a stream.
static stoa_status append_addition(stoa_world *world, stoa_bytes *stream,
                                   const stoa_command_part *queued, stoa_command **command) {
    stoa_component component = queued->head.component;
    const stoa_type_info *layout = stoa_component_of(&world->schema, component)->layout;
    stoa_part_head head = {.word = stoa_part_head_of(world, component, STOA_PART_VALUE)};
    uint32_t size = (uint32_t)sizeof *queued + stoa_part_size(head);
    uint32_t start = stream->count - (*command)->size;
    STOA_TRY(STOA_RESERVE(&world->context, *stream, size));
    *command = (void *)(stream->items + start);
    stoa_command_part *part = (void *)stoa_command_at(*command, 1);
    *part = (stoa_command_part){.head = head};
    if (layout->size > 0) {
        bool has_value = queued->head.mode == STOA_PART_VALUE;
        memcpy(stoa_part_value(part), has_value ? stoa_part_value(queued) : layout->defaults,
               layout->size);
    }
    stoa_values_retain(&world->schema, layout, stoa_part_value(part), 1);
    (*command)->size += size;
    stream->count += size;
    return STOA_OK;
}

STOA_COLD stoa_status stoa_queue_foresee(stoa_world *world, stoa_bytes *stream, stoa_entity entity,
                                         stoa_command **command) {
    stoa_table *table;
    uint32_t row;
    STOA_TRY(stoa_world_locate(world, entity, &table, &row));
    STOA_TRY(stoa_commands_append_row(world, stream, table, row, command));
    uint32_t slot = stoa_slot_of(entity);
    bool is_edited = world->store.records.items[slot].flags & STOA_ENTITY_EDITED;
    for (uint32_t offset = is_edited ? world->queue.latest.items[slot] : 0; offset != 0;) {
        const stoa_command_part *queued = part_at(&world->queue, offset);
        STOA_TRY(stoa_part_gives(queued) ? append_addition(world, stream, queued, command)
                                         : STOA_OK);
        offset = queued->previous;
    }
    STOA_EACH_PART (part, *command) {
        const stoa_command_part *queued = stoa_queue_find(world, slot, part->head.component);
        if (queued && !stoa_part_gives(queued)) {
            part->head.mode = STOA_PART_VOID;
        } else {
            STOA_TRY(stoa_world_allow(world, part->head.component, STOA_ACCESS_READ));
        }
    }
    return STOA_OK;
}

// Copies a part to an offset in the queue, as the start of a chain, and returns the offset after
// it.
static inline uint32_t put_part(stoa_world *world, uint32_t offset, uint32_t *latest,
                                const stoa_command_part *part) {
    stoa_part_head head = part->head;
    stoa_queue_part(&world->queue, offset, head, stoa_part_value(part), *latest);
    *latest = offset;
    if (head.has_refs) {
        stoa_values_retain(&world->schema,
                           stoa_component_of(&world->schema, head.component)->layout,
                           stoa_part_value(part_at(&world->queue, offset)), 1);
        world->queue.has_refs = true;
    }
    return offset + (uint32_t)sizeof *part + stoa_part_size(head);
}

static inline stoa_status queue_spawn(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    uint32_t flags = STOA_ENTITY_LIVE | STOA_ENTITY_EDITED;
    bool issues = command->operation == STOA_OPERATION_SPAWN;
    STOA_TRY(stoa_slots_reserve(store, issues));
    STOA_TRY(stoa_queue_reserve(world, command->size));
    if (issues) {
        command->entity = stoa_slots_issue(store, flags);
    } else {
        store->records.items[stoa_slot_of(command->entity)].flags = flags;
    }
    uint32_t latest = 0;
    uint32_t offset = world->queue.stream.count;
    uint32_t end = offset + (uint32_t)sizeof *command;
    STOA_EACH_PART (part, command) {
        if (stoa_part_gives(part)) {
            end = put_part(world, end, &latest, part);
        }
    }
    world->queue.latest.items[stoa_slot_of(command->entity)] = latest;
    stoa_queue_close(&world->queue, offset, command->entity, end - offset, STOA_OPERATION_PLACE);
    return STOA_OK;
}

static inline stoa_status queue_edit(stoa_world *world, stoa_command *command) {
    stoa_queue *queue = &world->queue;
    STOA_TRY(stoa_queue_reserve(world, command->size));
    STOA_TRY(stoa_room_for_writes(world, command, 1));
    uint32_t slot = stoa_slot_of(command->entity);
    stoa_record *record = &world->store.records.items[slot];
    const stoa_table *table = stoa_table_of(&world->store, record);
    if (!(record->flags & STOA_ENTITY_EDITED)) {
        queue->latest.items[slot] = 0;
    }
    uint32_t offset = queue->stream.count;
    uint32_t start = offset + (uint32_t)sizeof *command;
    uint32_t end = start;
    STOA_EACH_PART (part, command) {
        stoa_part_mode mode = part->head.mode;
        stoa_holding *holding = table ? stoa_holding_of(table, part->head.component) : NULL;
        uint32_t *link = link_to(queue, slot, part->head.component);
        stoa_command_part *latest = *link != 0 ? part_at(queue, *link) : NULL;
        bool will_hold = latest ? stoa_part_gives(latest) : holding != NULL;
        if (mode == STOA_PART_VOID || mode == (will_hold ? STOA_PART_BARE : STOA_PART_REMOVE)) {
            continue;
        }
        command->outcome |= will_hold != stoa_part_gives(part);
        if (latest) {
            *link = latest->previous;
        }
        if (mode == STOA_PART_REMOVE || !holding) {
            end = put_part(world, end, &queue->latest.items[slot], part);
            continue;
        }
        // The only part there can be for a held component is its removal, which this cancels.
        if (latest) {
            latest->head.mode = STOA_PART_VOID;
        }
        if (mode == STOA_PART_VALUE) {
            stoa_move_write(world, table, holding, record->row, stoa_part_value(part));
        }
    }
    if (end > start) {
        record->flags |= STOA_ENTITY_EDITED;
        stoa_queue_close(queue, offset, command->entity, end - offset, STOA_OPERATION_EDIT);
    }
    return STOA_OK;
}

// The whole tree stops being alive now; a branch that is dying already has its own command.
static inline stoa_status queue_despawn(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    STOA_TRY(stoa_queue_reserve_despawns(world, 1));
    stoa_queue_close(&world->queue, world->queue.stream.count, command->entity, sizeof *command,
                     STOA_OPERATION_DESPAWN);
    command->outcome = 1;
    uint32_t root = stoa_slot_of(command->entity);
    for (uint32_t slot = root; slot != 0;) {
        stoa_record *record = &store->records.items[slot];
        bool was_dying = record->flags & STOA_ENTITY_DYING;
        record->flags |= STOA_ENTITY_DYING;
        if (!was_dying && stoa_is_linked(store, slot)) {
            stoa_link_index_doom(store, slot);
        }
        slot = store->child_count > 0 ? stoa_hierarchy_next(store, root, slot, !was_dying) : 0;
    }
    return STOA_OK;
}

stoa_status stoa_queue_command(stoa_world *world, stoa_command *command) {
    switch (command->operation) {
    case STOA_OPERATION_SPAWN:
    case STOA_OPERATION_PLACE:
        return queue_spawn(world, command);
    case STOA_OPERATION_DESPAWN:
        return queue_despawn(world, command);
    default:
        return queue_edit(world, command);
    }
}

void stoa_queue_clear(stoa_world *world) {
    stoa_queue *queue = &world->queue;
    if (queue->has_refs) {
        stoa_commands_release(world, queue->stream.items, queue->stream.count);
    }
    queue->has_refs = false;
    queue->stream.count = 0;
    if (world->context.bytes > world->context.max_bytes) {
        stoa_queue_free(world);
    }
}

void stoa_queue_free(stoa_world *world) {
    STOA_FREE(&world->context, world->queue.stream);
    STOA_FREE(&world->context, world->queue.latest);
}
