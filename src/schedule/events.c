// Two lists for each component, swapped when a step begins.
#include "schedule/events.h"

#include "base/copy.h"
#include "schema/value.h"

stoa_status stoa_events_add(stoa_store *store, stoa_event_queues *queues, stoa_component component,
                            const void *value, bool waiting) {
    const stoa_type_info *layout = stoa_component_of(store->schema, component)->layout;
    STOA_TRY(STOA_EXTEND(store->context, *queues, component + 1));
    stoa_event_queue *queue = &queues->items[component];
    stoa_event_list *list = waiting ? &queue->waiting : &queue->current;
    STOA_TRY(STOA_RESERVE(store->context, list->values, layout->size));
    if (layout->size > 0) {
        stoa_copy_value(list->values.items + list->values.count, value, layout->size);
        list->values.count += layout->size;
    }
    stoa_values_retain(store->schema, layout, value, 1);
    list->count++;
    return STOA_OK;
}

static void empty(stoa_store *store, stoa_component component, stoa_event_list *list) {
    stoa_values_release(store->schema, stoa_component_of(store->schema, component)->layout,
                        list->values.items, list->count);
    list->values.count = 0;
    list->count = 0;
}

void stoa_events_advance(stoa_store *store, stoa_event_queues *queues) {
    for (stoa_component component = 0; component < queues->count; component++) {
        stoa_event_queue *queue = &queues->items[component];
        if (queue->current.count > 0 || queue->waiting.count > 0) {
            empty(store, component, &queue->current);
            *queue = (stoa_event_queue){.current = queue->waiting, .waiting = queue->current};
        }
    }
}

void stoa_events_free(stoa_store *store, stoa_event_queues *queues) {
    for (stoa_component component = 0; component < queues->count; component++) {
        stoa_event_queue *queue = &queues->items[component];
        empty(store, component, &queue->current);
        empty(store, component, &queue->waiting);
        STOA_FREE(store->context, queue->current.values);
        STOA_FREE(store->context, queue->waiting.values);
    }
    STOA_FREE(store->context, *queues);
}
