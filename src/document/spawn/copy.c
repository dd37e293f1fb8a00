// Copies entities into a template, from another or from the world, and rewrites their references.
#include "document/spawn/template.h"

#include "world/queue.h"

static stoa_status remap(stoa_world *world, const stoa_command *command, stoa_remapping remapping) {
    STOA_EACH_PART (part, command) {
        const stoa_type_info *layout =
            stoa_component_of(&world->schema, part->head.component)->layout;
        STOA_TRY(stoa_value_remap(&world->schema, layout, stoa_part_value(part), remapping.map,
                                  remapping.context));
    }
    return STOA_OK;
}

stoa_status stoa_stage_row(stoa_world *world, stoa_bytes *stream, const stoa_table *table,
                           uint32_t row, stoa_remapping remapping, stoa_command **command) {
    STOA_TRY(stoa_commands_append_row(world, stream, table, row, command));
    return remap(world, *command, remapping);
}

static stoa_status list_parts(stoa_world *world, const stoa_command *command,
                              stoa_part_list *parts) {
    parts->count = 0;
    STOA_EACH_PART (part, command) {
        if (stoa_part_gives(part)) {
            STOA_TRY(stoa_part_list_put(&world->context, parts, part->head.component,
                                        stoa_part_value(part)));
        }
    }
    return STOA_OK;
}

static stoa_status fill_from(stoa_world *world, stoa_template *target, uint32_t number,
                             const stoa_command *command, const stoa_part_list *overrides) {
    stoa_part_list *parts = &target->parts;
    STOA_TRY(list_parts(world, command, parts));
    for (uint32_t at = 0; overrides && at < overrides->count; at++) {
        stoa_part part = overrides->items[at];
        STOA_TRY(stoa_part_list_put(&world->context, parts, part.component, part.value));
    }
    return stoa_template_fill(world, target, number, parts);
}

stoa_status stoa_template_copy_row(stoa_world *world, stoa_template *target, uint32_t number,
                                   const stoa_table *table, uint32_t row, stoa_remapping remapping,
                                   const stoa_part_list *overrides) {
    stoa_command *command;
    world->staging.count = 0;
    stoa_status status = stoa_stage_row(world, &world->staging, table, row, remapping, &command);
    if (status == STOA_OK) {
        status = fill_from(world, target, number, command, overrides);
    }
    stoa_commands_release(world, world->staging.items, world->staging.count);
    return status;
}

stoa_status stoa_template_copy_entity(stoa_world *world, stoa_template *target, uint32_t number,
                                      stoa_entity entity, stoa_remapping remapping) {
    stoa_command *command;
    world->staging.count = 0;
    stoa_status status = stoa_queue_foresee(world, &world->staging, entity, &command);
    if (status == STOA_OK) {
        status = remap(world, command, remapping);
    }
    if (status == STOA_OK) {
        status = fill_from(world, target, number, command, NULL);
    }
    stoa_commands_release(world, world->staging.items, world->staging.count);
    return status;
}

stoa_status stoa_parts_to_copy(stoa_world *world, stoa_entity entity, stoa_list *parts) {
    stoa_command *command;
    world->staging.count = 0;
    // The parts are on their way out of the world, so the cap is waived.
    world->context.overdraft++;
    stoa_status status = stoa_queue_foresee(world, &world->staging, entity, &command);
    if (status == STOA_OK) {
        status = list_parts(world, command, &world->merged_parts);
    }
    world->context.overdraft--;
    stoa_commands_release(world, world->staging.items, world->staging.count);
    *parts = (stoa_list){world->merged_parts.items, world->merged_parts.count};
    return status;
}

// Where the entities of a prefab go in a template.
typedef struct numbering {
    uint32_t count;
    uint32_t root;   // the new number of the first
    uint32_t others; // and of the second, which the rest follow
} numbering;

static uint32_t new_number(const numbering *numbers, uint32_t number) {
    if (number > numbers->count) {
        return 0;
    }
    return number == 1 ? numbers->root : numbers->others + number - 2;
}

static stoa_entity renumber(const void *numbers, stoa_entity entity) {
    uint32_t number = stoa_template_number(entity);
    return number != 0 ? stoa_prefab_reference(new_number(numbers, number)) : entity;
}

stoa_status stoa_stage_root(stoa_world *world, stoa_bytes *stream, const stoa_template *target,
                            uint32_t number, const stoa_template *prefab, stoa_command **command) {
    numbering numbers = {prefab->entries.count, number, target->entries.count + 1};
    return stoa_stage_row(world, stream, stoa_template_rows(prefab, 1),
                          prefab->entries.items[0].row, (stoa_remapping){renumber, &numbers},
                          command);
}

stoa_status stoa_template_copy_prefab(stoa_world *world, stoa_template *target, uint32_t number,
                                      const stoa_template *prefab,
                                      const stoa_part_list *overrides) {
    numbering numbers = {prefab->entries.count, number, target->entries.count + 1};
    STOA_TRY(stoa_template_extend(world, target, prefab->entries.count - 1));
    for (uint32_t old = 1; old <= prefab->entries.count; old++) {
        STOA_TRY(stoa_template_copy_row(
            world, target, new_number(&numbers, old), stoa_template_rows(prefab, old),
            prefab->entries.items[old - 1].row, (stoa_remapping){renumber, &numbers},
            old == 1 ? overrides : NULL));
    }
    for (uint32_t at = 0; at < prefab->links.count; at++) {
        stoa_template_link link = prefab->links.items[at];
        STOA_TRY(stoa_template_attach(world, target, new_number(&numbers, link.child),
                                      new_number(&numbers, link.parent)));
    }
    return STOA_OK;
}

stoa_status stoa_template_with_overrides(stoa_world *world, const stoa_template *prefab,
                                         const stoa_part_list *overrides, stoa_template **result) {
    STOA_TRY(stoa_template_create(world, 1, result));
    (*result)->drops_dead = true;
    return stoa_template_copy_prefab(world, *result, 1, prefab, overrides);
}
