// Walks and freezes: the spans during which rows stay put.
#include "schema/value.h"
#include "storage/rows.h"
#include "world/links.h"
#include "world/submit.h"

static stoa_status release_hold(stoa_world *world) {
    stoa_status status = STOA_OK;
    if (--world->holds == 0 && world->queue.stream.count > 0) {
        status = stoa_submit_queued(world);
    }
    stoa_links_settle(world);
    stoa_world_audit(world);
    return status;
}

void stoa_freeze(stoa_world *world) {
    world->holds++;
    world->freezes++;
}

stoa_status stoa_unfreeze(stoa_world *world) {
    if (world->freezes == 0) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "unfreeze() has no freeze() to end. Call them in pairs.");
    }
    world->freezes--;
    return release_hold(world);
}

static void settle_if_outermost(stoa_world *world, uint32_t walks) {
    if (world->tracker.shadowed.count > 0 && world->holds - world->freezes == walks) {
        stoa_tracker_settle(&world->store, &world->tracker);
    }
}

stoa_status stoa_walk_begin(stoa_world *world, stoa_view *view) {
    STOA_TRY(stoa_world_use_view(world, view, true));
    if (world->tracker.watcher_count > 0) {
        stoa_status status = stoa_tracker_shadow(&world->store, &world->tracker, view);
        if (status != STOA_OK) {
            settle_if_outermost(world, 0);
            return status;
        }
    }
    world->holds++;
    if (view->walk_count++ == 0) {
        view->walk = ++world->walks;
        view->next_walked = world->walked;
        world->walked = view;
    }
    return STOA_OK;
}

stoa_status stoa_world_leave_walk(stoa_world *world) {
    settle_if_outermost(world, 1);
    return release_hold(world);
}

stoa_status stoa_walk_end(stoa_world *world, stoa_view *view) {
    if (world->holds == world->freezes + world->loans.count + world->batches) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE, "There is no walk to end.");
    }
    if (view->walk_count > 0 && --view->walk_count == 0) {
        stoa_view **link = &world->walked;
        while (*link != view) {
            link = &(*link)->next_walked;
        }
        *link = view->next_walked;
    }
    stoa_tracker_stamp_columns(&world->store, view);
    return stoa_world_leave_walk(world);
}

bool stoa_walk_next(const stoa_view *view, stoa_chunk *chunk) {
    // A program that changes nothing may look through a view with no walk.
    if (chunk->position == 0) {
        stoa_listing_refresh(&view->world->store, &view->world->views, false);
    }
    while (chunk->position < view->tables.count) {
        const stoa_table *table = view->tables.items[chunk->position++];
        if (table->count > 0) {
            chunk->entities = stoa_table_entities(table);
            chunk->count = table->count;
            return true;
        }
    }
    return false;
}

void *stoa_chunk_column(const stoa_view *view, const stoa_chunk *chunk, stoa_component component,
                        uint32_t leaf) {
    if (chunk->position == 0 || chunk->position > view->tables.count) {
        return NULL;
    }
    const stoa_holding *holding =
        stoa_holding_of(view->tables.items[chunk->position - 1], component);
    return holding && leaf < holding->column_count ? holding->columns[leaf].data : NULL;
}

stoa_status stoa_world_check_leaf(stoa_world *world, stoa_component component, uint32_t leaf,
                                  const void *value) {
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_WRITE));
    const stoa_schema *schema = &world->schema;
    const stoa_component_info *info = stoa_component_of(schema, component);
    if (leaf >= info->leaves.count ||
        !stoa_value_refs_fit(schema, stoa_type_of(schema, info->leaves.items[leaf].type), value)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "That is no value for leaf %u.", leaf);
    }
    if (leaf == 0 && info->is_relation) {
        return STOA_FAIL(
            &world->context, STOA_ERROR_SHAPE,
            "A walk cannot assign to the links of \"%s\". Use add(entity, %s(target)).", info->name,
            info->short_name);
    }
    return STOA_OK;
}

stoa_status stoa_store_leaf(stoa_world *world, stoa_entity entity, stoa_component component,
                            uint32_t leaf, const void *value) {
    if (world->holds == world->freezes) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "Cursors and columns are valid only during their walk. Use patch().");
    }
    STOA_TRY(stoa_require(world, entity, component, NULL));
    STOA_TRY(stoa_world_check_leaf(world, component, leaf, value));
    const stoa_record *record = stoa_record_of(&world->store, entity);
    const stoa_table *table = stoa_table_of(&world->store, record);
    const stoa_holding *holding = stoa_holding_of(table, component);
    // The leaf is written as if it were a component of one column.
    stoa_column column = holding->columns[leaf];
    column.offset = 0;
    stoa_holding alone = {.layout = column.type, .columns = &column, .column_count = 1};
    stoa_rows_write(&world->store, table, &alone, record->row, 1, value, false);
    return STOA_OK;
}
