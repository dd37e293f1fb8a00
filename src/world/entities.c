// The public calls that spawn, edit and despawn. Each writes its arguments as a stream.
#include "world/submit.h"
#include "world/transaction.h"

stoa_status stoa_spawn(stoa_world *world, const stoa_part *parts, uint32_t count,
                       stoa_entity *entity) {
    stoa_command *command;
    STOA_TRY(stoa_command_stage(world, STOA_OPERATION_SPAWN, STOA_NONE, parts, count, &command));
    STOA_TRY(stoa_submit(world, command));
    *entity = command->entity;
    return STOA_OK;
}

stoa_status stoa_spawn_batch(stoa_world *world, const stoa_part *parts, uint32_t count,
                             uint32_t entity_count, stoa_list *entities) {
    stoa_command *command;
    *entities = (stoa_list){0};
    STOA_TRY(stoa_command_stage(world, STOA_OPERATION_SPAWN, STOA_NONE, parts, count, &command));
    return stoa_submit_copies(world, command, entity_count, entities);
}

stoa_status stoa_reserve(stoa_world *world, stoa_entity *entity) {
    STOA_TRY(stoa_slots_reserve(&world->store, 1));
    *entity = stoa_slots_issue(&world->store, STOA_ENTITY_RESERVED);
    return STOA_OK;
}

stoa_status stoa_spawn_reserved(stoa_world *world, stoa_entity entity, const stoa_part *parts,
                                uint32_t count) {
    stoa_command *command;
    STOA_TRY(stoa_command_stage(world, STOA_OPERATION_PLACE, entity, parts, count, &command));
    return stoa_submit(world, command);
}

void stoa_unreserve(stoa_world *world, stoa_entity entity) {
    const stoa_record *record = stoa_record_of(&world->store, entity);
    if (record && record->flags == STOA_ENTITY_RESERVED) {
        stoa_slots_free(&world->store, &entity, 0, 1);
    }
}

stoa_status stoa_despawn(stoa_world *world, stoa_entity entity, bool *was_alive) {
    if (was_alive) {
        *was_alive = stoa_alive(world, entity);
    }
    stoa_command command = stoa_despawn_of(entity);
    return stoa_submit(world, &command);
}

stoa_status stoa_edit(stoa_world *world, stoa_entity entity, const stoa_part *parts,
                      uint32_t count) {
    stoa_command *command;
    STOA_TRY(stoa_command_stage(world, STOA_OPERATION_EDIT, entity, parts, count, &command));
    return stoa_submit(world, command);
}

stoa_status stoa_remove(stoa_world *world, stoa_entity entity, stoa_component component,
                        bool *was_held) {
    const stoa_part part = {.component = component, .remove = true};
    stoa_status status = stoa_edit(world, entity, &part, 1);
    if (was_held) {
        *was_held =
            status == STOA_OK && ((const stoa_command *)(void *)world->staging.items)->outcome;
    }
    return status;
}

stoa_status stoa_view_edit(stoa_world *world, const stoa_view *view, const stoa_part *parts,
                           uint32_t count) {
    stoa_command *command;
    STOA_TRY(stoa_command_stage(world, STOA_OPERATION_EDIT, STOA_NONE, parts, count, &command));
    return stoa_submit_to_view(world, view, command);
}

static stoa_status append_write(stoa_world *world, stoa_bytes *stream, const stoa_write *write,
                                stoa_command_operation operation) {
    stoa_entity entity = write->entity;
    if (operation == STOA_OPERATION_SET && write->key != 0) {
        if (stoa_ref_type(world, write->key) != STOA_STRING) {
            return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                             "A key must be the ref of a string.");
        }
        operation = STOA_OPERATION_SET_BY_KEY;
        entity = write->key;
    }
    return stoa_commands_append(world, stream, operation, entity, write->parts, write->count);
}

// Lists each write's entity in `handles`, unless that is NULL.
static stoa_status submit_writes(stoa_world *world, const stoa_write *writes, uint32_t count,
                                 stoa_command_operation operation, stoa_entity *handles) {
    if (count == 0) {
        return STOA_OK;
    }
    stoa_bytes stream = {0};
    stoa_status status = STOA_OK;
    for (uint32_t at = 0; at < count && status == STOA_OK; at++) {
        status = append_write(world, &stream, &writes[at], operation);
    }
    if (status == STOA_OK) {
        status = stoa_submit_all(world, stream.items, stream.count);
    }
    if (status == STOA_OK && handles) {
        STOA_EACH_COMMAND (command, stream.items, stream.count) {
            *handles++ = command->entity;
        }
    }
    STOA_FREE(&world->context, stream);
    return status;
}

stoa_status stoa_set(stoa_world *world, const stoa_write *writes, uint32_t count) {
    return submit_writes(world, writes, count, STOA_OPERATION_SET, NULL);
}

stoa_status stoa_spawn_each(stoa_world *world, const stoa_write *writes, uint32_t count,
                            stoa_list *entities) {
    stoa_entity *handles = stoa_world_list(world, count, sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    *entities = (stoa_list){handles, count};
    return submit_writes(world, writes, count, STOA_OPERATION_SPAWN, handles);
}
