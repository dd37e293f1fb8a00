// The public calls for events.
#include "world/command.h"

stoa_status stoa_emit(stoa_world *world, const stoa_part *part) {
    STOA_TRY(stoa_components_check_small(&world->schema, part->component));
    STOA_TRY(stoa_components_check_unlinked(&world->schema, part->component));
    STOA_TRY(
        stoa_part_check(world, &(stoa_part){.component = part->component, .value = part->value}));
    const stoa_type_info *layout = stoa_component_of(&world->schema, part->component)->layout;
    return stoa_events_add(&world->store, &world->events, part->component,
                           part->value ? part->value : layout->defaults,
                           !world->schedule.step.active);
}

stoa_status stoa_events(stoa_world *world, stoa_component component, stoa_list *values) {
    STOA_TRY(stoa_components_check_small(&world->schema, component));
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    *values = (stoa_list){0};
    if (component < world->events.count) {
        const stoa_event_list *current = &world->events.items[component].current;
        *values = (stoa_list){current->values.items, current->count};
    }
    return STOA_OK;
}
