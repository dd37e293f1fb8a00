// The public calls for values that belong to no entity: resources and events.
#include "storage/resources.h"
#include "world/command.h"

static const void *value_of(const stoa_world *world, const stoa_part *part) {
    return part->value ? part->value
                       : stoa_component_of(&world->schema, part->component)->layout->defaults;
}

stoa_status stoa_set_resource(stoa_world *world, const stoa_part *part) {
    STOA_TRY(stoa_part_check(world, part));
    stoa_store *store = &world->store;
    uint8_t *block = NULL;
    if (!part->remove) {
        if (!part->value && stoa_resource_of(store, part->component)) {
            return STOA_OK;
        }
        block = stoa_resources_prepare(store, part->component, value_of(world, part));
        if (!block) {
            return STOA_ERROR_LIMIT;
        }
    }
    stoa_resources_install(store, part->component, block);
    return STOA_OK;
}

stoa_status stoa_resource(stoa_world *world, stoa_component component, const void **value) {
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    *value = stoa_resource_of(&world->store, component);
    return STOA_OK;
}

stoa_status stoa_resources(stoa_world *world, stoa_list *components) {
    stoa_component *ids = stoa_world_list(world, world->store.resources.count, sizeof *ids);
    if (!ids) {
        return STOA_ERROR_LIMIT;
    }
    *components = (stoa_list){ids, 0};
    for (stoa_component component = 0; component < world->store.resources.count; component++) {
        if (stoa_resource_of(&world->store, component)) {
            ids[components->count++] = component;
        }
    }
    return STOA_OK;
}

stoa_status stoa_emit(stoa_world *world, const stoa_part *part) {
    STOA_TRY(
        stoa_part_check(world, &(stoa_part){.component = part->component, .value = part->value}));
    return stoa_events_add(&world->store, &world->events, part->component, value_of(world, part),
                           !world->schedule.step.active);
}

stoa_status stoa_events(stoa_world *world, stoa_component component, stoa_list *values) {
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    *values = (stoa_list){0};
    if (component < world->events.count) {
        const stoa_event_list *current = &world->events.items[component].current;
        *values = (stoa_list){current->values.items, current->count};
    }
    return STOA_OK;
}
