// Makes all the room that a load needs, and only then changes the world.
#include "document/arrivals.h"

#include "schema/value.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/resources.h"
#include "world/insert.h"
#include "world/transaction.h"

static uint32_t slot_of_key(const stoa_store *store, stoa_ref key) {
    return key != 0 ? stoa_slot_of_key(store, key) : 0;
}

stoa_status stoa_arrivals_open(stoa_world *world, const stoa_manifest *manifest,
                               stoa_arrivals *arrivals) {
    stoa_store *store = &world->store;
    uint32_t count = manifest->entities.count;
    *arrivals = (stoa_arrivals){.world = world, .fresh_count = count};
    for (uint32_t at = 0; at < manifest->keys.refs.count; at++) {
        arrivals->fresh_count -= slot_of_key(store, manifest->keys.refs.items[at]) != 0;
    }
    STOA_TRY(stoa_slots_reserve(store, arrivals->fresh_count));
    stoa_entity *handles = stoa_world_list(world, count, sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    // The new handles start at the end of the list, so spreading them overwrites none too soon.
    stoa_entity *next = handles + (count - arrivals->fresh_count);
    stoa_slots_peek(store, arrivals->fresh_count, next);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t slot = slot_of_key(store, manifest->entities.items[at].key);
        handles[at] = slot != 0 ? stoa_handle_of(store, slot) : *next++;
    }
    arrivals->handles = handles;
    return stoa_template_create(world, &arrivals->fresh);
}

void stoa_arrivals_close(stoa_arrivals *arrivals) {
    stoa_world *world = arrivals->world;
    for (uint32_t at = 0; at < arrivals->resources.count; at++) {
        const stoa_arriving_resource *resource = &arrivals->resources.items[at];
        stoa_resources_discard(&world->store, resource->component, resource->block);
    }
    STOA_FREE(&world->context, arrivals->resources);
    STOA_FREE(&world->context, arrivals->parts);
    stoa_template_destroy(world, arrivals->fresh);
    stoa_commands_release(world, arrivals->returning.items, arrivals->returning.count);
    STOA_FREE(&world->context, arrivals->returning);
}

// A returning entity keeps the components that no save holds: transient ones and host objects.
static stoa_status add_returning(stoa_arrivals *arrivals, stoa_entity entity,
                                 const stoa_table *table, const stoa_part *given,
                                 uint32_t given_count) {
    stoa_world *world = arrivals->world;
    STOA_TRY(
        STOA_RESERVE(&world->context, arrivals->parts, table->holding_count + given_count + 1));
    stoa_part *parts = arrivals->parts.items;
    uint32_t count = 0;
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_component component = table->holdings[at].component;
        const stoa_component_info *info = stoa_component_of(&world->schema, component);
        if (!info->transient && !info->layout->has_objects) {
            parts[count++] = (stoa_part){.component = component, .remove = true};
        }
    }
    // These come later, and so overrule their removals.
    for (uint32_t at = 0; at < given_count; at++) {
        parts[count++] = given[at];
    }
    STOA_TRY(stoa_commands_append(world, &arrivals->returning, STOA_OPERATION_EDIT, entity, parts,
                                  count));
    for (uint32_t at = 0; at < given_count; at++) {
        stoa_values_retain(&world->schema,
                           stoa_component_of(&world->schema, given[at].component)->layout,
                           given[at].value, 1);
    }
    return STOA_OK;
}

stoa_status stoa_arrivals_add(stoa_arrivals *arrivals, uint32_t number, const stoa_part *parts,
                              uint32_t count) {
    stoa_world *world = arrivals->world;
    stoa_entity handle = arrivals->handles[number - 1];
    const stoa_record *record = stoa_record_of(&world->store, handle);
    if (record) {
        return add_returning(arrivals, handle, stoa_table_of(&world->store, record), parts, count);
    }
    stoa_template *target = arrivals->fresh;
    STOA_TRY(stoa_template_extend(world, target, 1));
    STOA_TRY(stoa_template_fill(world, target, target->entries.count, parts, count));
    const stoa_template_entry *entry = &target->entries.items[target->entries.count - 1];
    stoa_table_entities(target->groups.items[entry->group].rows)[entry->row] = handle;
    return STOA_OK;
}

stoa_status stoa_arrivals_add_resources(stoa_arrivals *arrivals, const stoa_part *parts,
                                        uint32_t count) {
    stoa_store *store = &arrivals->world->store;
    STOA_TRY(STOA_RESERVE(store->context, arrivals->resources, count));
    for (uint32_t at = 0; at < count; at++) {
        uint8_t *block = stoa_resources_prepare(store, parts[at].component, parts[at].value);
        if (!block) {
            return STOA_ERROR_LIMIT;
        }
        arrivals->resources.items[arrivals->resources.count++] =
            (stoa_arriving_resource){parts[at].component, block};
    }
    return STOA_OK;
}

static stoa_status promise_rows(stoa_arrivals *arrivals, stoa_room *room, uint32_t entity_count) {
    stoa_world *world = arrivals->world;
    for (uint32_t at = 0; at < arrivals->fresh->groups.count; at++) {
        stoa_template_group *group = &arrivals->fresh->groups.items[at];
        STOA_TRY(stoa_insert_promise(world, room, group->rows, entity_count, &group->target));
    }
    return stoa_transaction_plan(world, room, arrivals->returning.items, arrivals->returning.count);
}

static stoa_status reserve(stoa_arrivals *arrivals, const stoa_manifest *manifest) {
    stoa_store *store = &arrivals->world->store;
    STOA_TRY(stoa_keys_reserve(store, manifest->keys.refs.count, arrivals->fresh_count));
    if (manifest->children.count > 0) {
        STOA_TRY(stoa_hierarchy_reserve(store, arrivals->fresh_count));
    }
    stoa_room room = {0};
    return stoa_room_make(arrivals->world, &room,
                          promise_rows(arrivals, &room, manifest->entities.count));
}

// Every parent in a file is in the file, so once its entities are roots no link can close a cycle.
static void place_entities(const stoa_arrivals *arrivals, const stoa_manifest *manifest) {
    stoa_store *store = &arrivals->world->store;
    for (uint32_t at = 0; at < manifest->entities.count; at++) {
        stoa_ref key = manifest->entities.items[at].key;
        uint32_t slot = slot_of_key(store, key);
        if (slot != 0) {
            stoa_hierarchy_detach(store, slot);
            continue;
        }
        slot = stoa_slot_of(stoa_slots_issue(store, STOA_ENTITY_LIVE));
        if (key != 0) {
            stoa_keys_bind(store, slot, key);
        }
    }
    for (uint32_t at = 0; at < manifest->children.count; at++) {
        uint32_t child = manifest->children.items[at];
        uint32_t parent = manifest->entities.items[child - 1].parent;
        stoa_hierarchy_attach(store, stoa_slot_of(arrivals->handles[child - 1]),
                              stoa_slot_of(arrivals->handles[parent - 1]));
    }
}

stoa_status stoa_arrivals_admit(stoa_arrivals *arrivals, const stoa_manifest *manifest) {
    stoa_world *world = arrivals->world;
    STOA_TRY(reserve(arrivals, manifest));
    // Entities that all stay in their tables may still have new transforms.
    world->store.matrices_are_kept = false;
    // Keys come before values, because a stream logs each write with its entity's key.
    place_entities(arrivals, manifest);
    stoa_transaction_commit(world, arrivals->returning.items, arrivals->returning.count);
    for (uint32_t at = 0; at < arrivals->fresh->groups.count; at++) {
        const stoa_template_group *group = &arrivals->fresh->groups.items[at];
        stoa_insert_columns(world, group->target, group->rows);
        stoa_insert_admit(world, group->target, group->rows->count);
    }
    for (uint32_t at = 0; at < arrivals->resources.count; at++) {
        stoa_arriving_resource *resource = &arrivals->resources.items[at];
        stoa_resources_install(&world->store, resource->component, resource->block);
        resource->block = NULL;
    }
    return STOA_OK;
}
