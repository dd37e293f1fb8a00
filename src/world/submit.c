// Checks commands, and queues them or applies them. Like commands in a row are applied as one run.
#include "world/submit.h"

#include "world/despawn.h"
#include "world/insert.h"
#include "world/links.h"
#include "world/move.h"
#include "world/plain.h"
#include "world/queue.h"
#include "world/transaction.h"

// How many commands from `first` on differ only in their entities and values.
static uint32_t run_length(const stoa_command *first, const void *end) {
    uint32_t size = first->size;
    uint32_t operation = first->operation;
    uint32_t count = 1;
    for (const uint8_t *next = (const uint8_t *)first + size; next != end; next += size) {
        const stoa_command *command = (const void *)next;
        if (command->size != size || command->operation != operation) {
            break;
        }
        count++;
    }
    STOA_EACH_PART (part, first) {
        const uint8_t *other = (const uint8_t *)part + size;
        uint32_t head = part->head.word;
        uint32_t alike = 1;
        for (; alike < count && ((const stoa_part_head *)(const void *)other)->word == head;
             alike++) {
            other += size;
        }
        count = alike;
    }
    return count;
}

// Applies the first of `*count` like commands, whose entity has been checked, and as many more as
// can go with it. Sets `*count` to how many that was.
static stoa_status apply_some(stoa_world *world, stoa_command *first, uint32_t *count) {
    switch (first->operation) {
    case STOA_OPERATION_SPAWN:
    case STOA_OPERATION_PLACE:
        return stoa_insert_commands(world, first, count);
    case STOA_OPERATION_DESPAWN:
        return stoa_despawn_commands(world, first, count);
    default:
        return stoa_move_commands(world, first, count);
    }
}

// Where many do not fit some may, and single calls would have kept those.
static stoa_status apply(stoa_world *world, stoa_command *first, uint32_t *count) {
    // A run is written a component at a time, and streams must hear of writes in their order.
    if (world->tracker.stream_count > 0 && first->size > sizeof *first && !stoa_only_part(first)) {
        *count = 1;
    }
    uint32_t offered = *count;
    stoa_status status = apply_some(world, first, count);
    if (status != STOA_OK) {
        *count = 1;
        return offered > 1 ? apply_some(world, first, count) : status;
    }
    return STOA_OK;
}

stoa_status stoa_submit_refuse_unreserved(stoa_world *world) {
    return STOA_FAIL(&world->context, STOA_ERROR_DEAD_ENTITY,
                     "The handle of a buffered spawn is no longer reserved. Record it again.");
}

// Checks a command whose parts are checked, and then queues it or applies it and others of its run.
static inline stoa_status submit_run(stoa_world *world, stoa_command *first, uint32_t *count) {
    uint32_t offered = *count;
    *count = 1;
    if (first->operation != STOA_OPERATION_SPAWN) {
        const stoa_record *record = stoa_record_of(&world->store, first->entity);
        if (first->operation == STOA_OPERATION_PLACE) {
            if (!record || record->flags != STOA_ENTITY_RESERVED) {
                return stoa_submit_refuse_unreserved(world);
            }
        } else if (!stoa_record_alive(record)) {
            // Edits to an entity that was despawned in this walk are dropped.
            bool is_dying = record && (record->flags & STOA_ENTITY_DYING);
            if (first->operation != STOA_OPERATION_EDIT || is_dying) {
                return STOA_OK;
            }
            stoa_world_refuse_entity(world, first->entity);
            return STOA_ERROR_DEAD_ENTITY;
        }
    }
    if (world->holds > 0) {
        return stoa_queue_command(world, first);
    }
    *count = offered;
    return apply(world, first, count);
}

stoa_status stoa_submit(stoa_world *world, stoa_command *command) {
    STOA_TRY(stoa_command_check(world, command));
    STOA_TRY(stoa_has_relations(world) ? stoa_links_admit(world, command) : STOA_OK);
    // A prefab's spawn comes this way, and is plain once its overrides are merged.
    bool is_plain = command->operation == STOA_OPERATION_SPAWN && world->holds == 0 &&
                    stoa_apply_plain_spawn(world, command);
    uint32_t count = 1;
    STOA_TRY(is_plain ? STOA_OK : submit_run(world, command, &count));
    stoa_links_settle(world);
    stoa_world_audit(world);
    return STOA_OK;
}

void stoa_submit_planned(stoa_world *world, stoa_command *command) {
    uint32_t count = 1;
    world->is_planned = true;
    stoa_status status = submit_run(world, command, &count);
    world->is_planned = false;
    stoa_world_expect(status == STOA_OK);
}

stoa_status stoa_submit_each(stoa_world *world, void *stream, uint32_t size, uint32_t *done) {
    const void *end = (uint8_t *)stream + size;
    stoa_command *command = stream;
    *done = 0;
    STOA_EACH_COMMAND (checked, stream, size) {
        if (stoa_command_check(world, checked) != STOA_OK) {
            end = checked;
            break;
        }
    }
    while (command != end) {
        for (uint32_t left = run_length(command, end); left > 0;) {
            uint32_t count = left;
            if (stoa_has_relations(world) && stoa_links_concern(world, command)) {
                count = 1;
                STOA_TRY(stoa_links_admit(world, command));
            }
            STOA_TRY(submit_run(world, command, &count));
            stoa_links_settle(world);
            command = stoa_command_at(command, count);
            left -= count;
            *done += count;
        }
    }
    stoa_world_audit(world);
    // The check is made again, since a run that fell back to single commands left its own failure.
    return end == (uint8_t *)stream + size ? STOA_OK : stoa_command_check(world, command);
}

// Leaves no trace of a queued command that cannot be applied, but for a despawn's work.
static void drop(stoa_world *world, const stoa_command *command) {
    stoa_record *record = &world->store.records.items[stoa_slot_of(command->entity)];
    record->flags &= ~STOA_ENTITY_EDITED;
    if (command->operation == STOA_OPERATION_DESPAWN) {
        stoa_despawn_at_any_cost(world, command->entity);
    } else if (command->operation == STOA_OPERATION_PLACE && stoa_record_alive(record)) {
        stoa_despawn_unborn(world, command->entity);
    }
}

stoa_status stoa_submit_queued(stoa_world *world) {
    const stoa_bytes *stream = &world->queue.stream;
    const void *end = stream->items + stream->count;
    stoa_status status = STOA_OK;
    for (stoa_command *command = (void *)stream->items; command != end;) {
        for (uint32_t left = run_length(command, end); left > 0;) {
            uint32_t count = status == STOA_OK ? left : 1;
            if (status == STOA_OK) {
                status = apply(world, command, &count);
            }
            if (status != STOA_OK) {
                drop(world, command);
            }
            command = stoa_command_at(command, count);
            left -= count;
        }
    }
    stoa_queue_clear(world);
    return status;
}

stoa_status stoa_submit_copies(stoa_world *world, stoa_command *spawn, uint32_t count,
                               stoa_list *entities) {
    *entities = (stoa_list){0};
    STOA_TRY(stoa_command_check(world, spawn));
    STOA_TRY(stoa_has_relations(world) ? stoa_links_admit(world, spawn) : STOA_OK);
    if (count == 0) {
        return STOA_OK;
    }
    STOA_TRY(stoa_slots_reserve(&world->store, count));
    if (world->holds == 0) {
        STOA_TRY(stoa_insert_copies(world, spawn, count, entities));
    } else {
        STOA_TRY(stoa_queue_reserve(world, (uint64_t)count * spawn->size));
        stoa_entity *handles = stoa_world_list(world, count, sizeof *handles);
        if (!handles) {
            return STOA_ERROR_LIMIT;
        }
        for (uint32_t at = 0; at < count; at++) {
            stoa_submit_planned(world, spawn);
            handles[at] = spawn->entity;
        }
        *entities = (stoa_list){handles, count};
    }
    stoa_world_audit(world);
    return STOA_OK;
}

// Each entity gets a command of its own, since it keeps the links that it has.
static stoa_status link_view(stoa_world *world, const stoa_view *view, const stoa_command *edit,
                             stoa_bytes *stream) {
    for (stoa_chunk chunk = {0}; stoa_walk_next(view, &chunk);) {
        for (uint32_t row = 0; row < chunk.count; row++) {
            STOA_TRY(stoa_bytes_append(&world->context, stream, edit, edit->size));
            stoa_command *copy = (void *)(stream->items + stream->count - edit->size);
            copy->entity = chunk.entities[row];
            STOA_TRY(stoa_links_merge(world, copy));
        }
    }
    return stoa_submit_trusted(world, stream->items, stream->count);
}

stoa_status stoa_submit_to_view(stoa_world *world, const stoa_view *view, stoa_command *edit) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    STOA_TRY(stoa_command_check(world, edit));
    if (stoa_has_relations(world) && stoa_links_concern(world, edit)) {
        STOA_TRY(stoa_links_check_parts(world, edit));
        stoa_bytes stream = {0};
        stoa_status status = link_view(world, view, edit, &stream);
        STOA_FREE(&world->context, stream);
        return status;
    }
    uint32_t count = stoa_view_size(view);
    STOA_TRY(stoa_room_for_writes(world, edit, count));
    if (world->holds == 0) {
        STOA_TRY(stoa_move_view(world, view, edit));
    } else {
        STOA_TRY(stoa_queue_reserve(world, (uint64_t)count * edit->size));
        for (stoa_chunk chunk = {0}; stoa_walk_next(view, &chunk);) {
            for (uint32_t row = 0; row < chunk.count; row++) {
                edit->entity = chunk.entities[row];
                stoa_submit_planned(world, edit);
            }
        }
    }
    stoa_world_audit(world);
    return STOA_OK;
}
