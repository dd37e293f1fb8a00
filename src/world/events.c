// The public calls for events.
#include "world/command.h"

// NULL unless a system receives the component.
static STOA_INLINE stoa_stream *backlog_of(const stoa_world *world, stoa_component component) {
    if (component >= world->tracker.watches.count) {
        return NULL;
    }
    stoa_stream *stream = stoa_tracker_stream(&world->tracker, component, STOA_STREAM_EVENTS);
    return stream->readers.count > 0 ? stream : NULL;
}

stoa_status stoa_emit(stoa_world *world, const stoa_part *part) {
    STOA_TRY(stoa_components_check_small(&world->schema, part->component));
    STOA_TRY(stoa_components_check_unlinked(&world->schema, part->component));
    STOA_TRY(
        stoa_part_check(world, &(stoa_part){.component = part->component, .value = part->value}));
    const stoa_type_info *layout = stoa_component_of(&world->schema, part->component)->layout;
    const void *value = part->value ? part->value : layout->defaults;
    stoa_stream *backlog = backlog_of(world, part->component);
    if (backlog) {
        STOA_TRY(stoa_stream_reserve(&world->store, backlog, 1));
    }
    STOA_TRY(stoa_events_add(&world->store, &world->events, part->component, value,
                             !world->schedule.step.active));
    if (backlog) {
        stoa_stream_append_event(&world->store, backlog, value);
    }
    return STOA_OK;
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
