// The public calls that look through a view: counts, rows, subscriptions and change readers.
#include "storage/journal.h"
#include "world/world.h"

#include <string.h>

stoa_status stoa_view_of(stoa_world *world, const stoa_term *terms, uint32_t count,
                         stoa_view **view) {
    stoa_world_refresh(world);
    // The cap is waived: a full world is inspected and emptied through views.
    world->context.overdraft++;
    stoa_status status = stoa_views_find(&world->store, &world->views, terms, count, view);
    world->context.overdraft--;
    STOA_TRY(status);
    (*view)->world = world;
    return STOA_OK;
}

stoa_status stoa_view_count(stoa_world *world, const stoa_view *view, uint32_t *count) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    *count = stoa_view_size(view);
    return STOA_OK;
}

stoa_status stoa_view_first(stoa_world *world, const stoa_view *view, stoa_entity *entity) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    stoa_chunk chunk = {0};
    *entity = stoa_walk_next(view, &chunk) ? chunk.entities[0] : STOA_NONE;
    return STOA_OK;
}

stoa_status stoa_view_lowest(stoa_world *world, const stoa_view *view, stoa_entity *entity) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    *entity = stoa_select_lowest(&world->store, view);
    return STOA_OK;
}

stoa_status stoa_view_matches(stoa_world *world, const stoa_view *view, stoa_entity entity,
                              bool *matches) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    stoa_table *table;
    uint32_t row;
    STOA_TRY(stoa_world_locate(world, entity, &table, &row));
    *matches = stoa_view_matches_table(view, table);
    return STOA_OK;
}

stoa_status stoa_view_entities(stoa_world *world, const stoa_view *view, stoa_list *entities) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    stoa_entity *handles = stoa_world_list(world, stoa_view_size(view), sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    *entities = (stoa_list){handles, 0};
    for (stoa_chunk chunk = {0}; stoa_walk_next(view, &chunk); entities->count += chunk.count) {
        memcpy(handles + entities->count, chunk.entities, chunk.count * sizeof *handles);
    }
    return STOA_OK;
}

stoa_status stoa_query(stoa_world *world, const stoa_term *terms, uint32_t term_count,
                       const stoa_condition *conditions, uint32_t condition_count,
                       stoa_list *rows) {
    stoa_view *view;
    STOA_TRY(stoa_view_of(world, terms, term_count, &view));
    STOA_TRY(stoa_world_use_view(world, view, false));
    for (uint32_t at = 0; at < condition_count; at++) {
        STOA_TRY(stoa_world_allow(world, conditions[at].component, STOA_ACCESS_READ));
    }
    // As for any list, the cap is waived: a full world must be able to choose what to despawn.
    world->context.overdraft++;
    stoa_status status = stoa_select_rows(&world->store, &world->selector, view, conditions,
                                          condition_count, &world->list, rows);
    world->context.overdraft--;
    return status;
}

stoa_status stoa_subscribe(stoa_world *world, const stoa_view *view, uint32_t events,
                           uint32_t *subscription) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    return stoa_notices_subscribe(&world->store, &world->notices, view, events, subscription);
}

void stoa_unsubscribe(stoa_world *world, uint32_t subscription) {
    stoa_notices_unsubscribe(&world->notices, subscription);
}

const stoa_notice *stoa_next_notice(stoa_world *world) {
    return world->batches > 0 ? NULL : stoa_notices_take(&world->store, &world->notices);
}

stoa_status stoa_reader_create(stoa_world *world, const stoa_view *view, stoa_reader **reader) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    STOA_TRY(STOA_RESERVE(&world->context, world->readers, 1));
    stoa_reader *created = stoa_allocate(&world->context, sizeof *created);
    if (!created) {
        return STOA_ERROR_LIMIT;
    }
    stoa_status status = stoa_reader_open(&world->store, &world->tracker, view, created);
    if (status != STOA_OK) {
        stoa_release(&world->context, created, sizeof *created);
        return status;
    }
    world->readers.items[world->readers.count++] = created;
    *reader = created;
    return STOA_OK;
}

void stoa_reader_destroy(stoa_world *world, stoa_reader *reader) {
    for (uint32_t at = 0; at < world->readers.count; at++) {
        if (world->readers.items[at] == reader) {
            world->readers.items[at] = world->readers.items[--world->readers.count];
            stoa_reader_close(&world->store, &world->tracker, reader);
            stoa_release(&world->context, reader, sizeof *reader);
            if (world->readers.count == 0) {
                stoa_journal_free(&world->store);
            }
            return;
        }
    }
}

stoa_status stoa_reader_read(stoa_world *world, stoa_reader *reader, stoa_changes *changes) {
    STOA_TRY(stoa_world_check_current(world, reader->redefined, "change reader"));
    STOA_TRY(stoa_world_use_view(world, reader->view, false));
    return stoa_reader_compare(&world->store, reader, &world->list, changes);
}
