// The calls that change one entity. Each tries the plain way, and then the general one.
#include "host.h"

#include "world/links.h"
#include "world/plain.h"

static STOA_APART uint32_t submit(stoa_world *world, stoa_command *command, stoa_entity entity,
                                  uint32_t size, stoa_command_operation operation) {
    *command = (stoa_command){entity, size, (uint16_t)operation, 0};
    stoa_status status = stoa_submit(world, command);
    return status == STOA_OK ? command->outcome : 0 - (uint32_t)status;
}

uint32_t stoa_host_spawn(stoa_world *world, stoa_command *command, uint32_t size) {
    command->size = size;
    if (stoa_plain_spawn(world, command)) {
        stoa_world_audit(world);
        return false;
    }
    return submit(world, command, STOA_NONE, size, STOA_OPERATION_SPAWN);
}

uint32_t stoa_host_edit(stoa_world *world, stoa_command *command, stoa_entity entity,
                        uint32_t size) {
    return submit(world, command, entity, size, STOA_OPERATION_EDIT);
}

uint32_t stoa_host_edit_one(stoa_world *world, stoa_command *command, stoa_entity entity,
                            uint32_t head) {
    stoa_command_part *part = (void *)(command + 1);
    stoa_part_head given = {.word = head};
    if (stoa_plain_edit(world, entity, given, stoa_part_value(part))) {
        stoa_world_audit(world);
        return true;
    }
    part->head = given;
    uint32_t size = (uint32_t)(sizeof *command + sizeof *part) + stoa_part_size(given);
    return submit(world, command, entity, size, STOA_OPERATION_EDIT);
}

bool stoa_host_link(stoa_world *world, stoa_entity source, stoa_component relation,
                    const void *link) {
    bool is_done = stoa_plain_link(world, source, relation, link);
    stoa_links_settle(world);
    stoa_world_audit(world);
    return is_done;
}

uint32_t stoa_host_despawn(stoa_world *world, stoa_command *command, stoa_entity entity) {
    if (stoa_plain_despawn(world, entity)) {
        stoa_world_audit(world);
        return true;
    }
    return submit(world, command, entity, sizeof *command, STOA_OPERATION_DESPAWN);
}
