// Despawning trees, a list, a view, or everything. It needs no memory but for notices and the
// queue, and may pass the cap for those, so a full world can always be emptied.
#include "world/despawn.h"

#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/rows.h"
#include "world/links.h"
#include "world/queue.h"
#include "world/submit.h"

// The one hook of despawning: whatever is kept by slot lets go here of childless entities that have
// left their tables. The handles lie `stride` bytes apart.
static STOA_INLINE void release(stoa_store *store, const void *handles, uint32_t stride,
                                uint32_t count) {
    bool is_anything_kept =
        store->child_count > 0 || store->keys.count > 0 || store->link_index.lists.count > 0;
    for (uint32_t at = 0; is_anything_kept && at < count; at++) {
        uint32_t slot = stoa_slot_of(stoa_handle_at(handles, stride, at));
        stoa_hierarchy_detach(store, slot);
        stoa_keys_unbind(store, slot);
        if (stoa_is_linked(store, slot)) {
            stoa_link_index_release(store, slot);
        }
    }
    stoa_slots_free(store, handles, stride, count);
}

void stoa_despawn_release(stoa_store *store, stoa_entity entity) {
    release(store, &entity, 0, 1);
}

static stoa_status reserve_for_tree(stoa_world *world, uint32_t root) {
    if (world->notices.subscriptions.count == 0) {
        return STOA_OK;
    }
    stoa_store *store = &world->store;
    uint64_t bytes = 0;
    for (uint32_t slot = root; slot != 0; slot = stoa_hierarchy_next(store, root, slot, true)) {
        stoa_table *table = stoa_table_of(store, &store->records.items[slot]);
        STOA_TRY(stoa_notices_need(store, &world->notices, table, NULL, 1, &bytes));
    }
    return STOA_RESERVE_WAIVED(&world->context, world->notices.queue, bytes);
}

static stoa_status reserve_for_tables(stoa_world *world, stoa_table *const *tables,
                                      uint32_t count) {
    uint64_t bytes = 0;
    for (uint32_t at = 0; world->notices.subscriptions.count > 0 && at < count; at++) {
        if (tables[at] && tables[at]->count > 0) {
            STOA_TRY(stoa_notices_need(&world->store, &world->notices, tables[at], NULL,
                                       tables[at]->count, &bytes));
        }
    }
    return STOA_RESERVE_WAIVED(&world->context, world->notices.queue, bytes);
}

static void despawn_leaf(stoa_world *world, uint32_t slot, bool notify) {
    stoa_store *store = &world->store;
    const stoa_record *record = &store->records.items[slot];
    stoa_entity entity = stoa_handle_of(store, slot);
    stoa_table *table = stoa_table_of(store, record);
    if (table) {
        if (notify) {
            stoa_notices_post(store, &world->notices, entity, table, record->row, NULL,
                              STOA_ON_DESPAWN);
        }
        stoa_rows_move_one(store, table, NULL, record->row);
    }
    stoa_despawn_release(store, entity);
}

// Children first.
static void despawn_tree(stoa_world *world, uint32_t root, bool notify) {
    uint32_t slot = root;
    for (;;) {
        stoa_link link = stoa_link_of(&world->store, slot);
        if (link.first_child != 0) {
            slot = link.first_child;
            continue;
        }
        despawn_leaf(world, slot, notify);
        if (slot == root) {
            return;
        }
        slot = link.parent;
    }
}

static void announce_table(stoa_world *world, const stoa_table *table, uint32_t reason) {
    for (uint32_t row = 0; row < table->count && stoa_notices_concern(&world->notices, table, NULL);
         row++) {
        stoa_notices_post(&world->store, &world->notices, stoa_table_entities(table)[row], table,
                          row, NULL, reason);
    }
}

static void empty_table(stoa_store *store, stoa_table *table) {
    const stoa_entity *entities = stoa_table_entities(table);
    uint32_t count = table->count;
    if (count > 0) {
        stoa_rows_move_all(store, table, NULL);
        release(store, entities, sizeof *entities, count);
    }
}

// Empties a table whose entities have no children, just as despawning them in turn would.
static void despawn_table(stoa_world *world, stoa_table *table) {
    announce_table(world, table, STOA_ON_DESPAWN);
    empty_table(&world->store, table);
}

// How many of some handles, from the first on, have no children.
static uint32_t count_childless(const stoa_store *store, const void *handles, uint32_t stride,
                                uint32_t most) {
    uint32_t count = store->child_count > 0 ? 0 : most;
    while (count < most &&
           stoa_link_of(store, stoa_slot_of(stoa_handle_at(handles, stride, count))).first_child ==
               0) {
        count++;
    }
    return count;
}

stoa_status stoa_despawn_commands(stoa_world *world, stoa_command *first, uint32_t *count) {
    stoa_store *store = &world->store;
    uint32_t slot = stoa_slot_of(first->entity);
    stoa_table *table = stoa_table_of(store, &store->records.items[slot]);
    uint32_t offered = *count;
    uint32_t stride = first->size;
    STOA_TRY(store->link_index.is_stale ? stoa_link_index_refresh(store) : STOA_OK);
    STOA_TRY(reserve_for_tree(world, slot));
    *count = 1;
    if (!table || stoa_link_of(store, slot).first_child != 0 ||
        stoa_notices_concern(&world->notices, table, NULL)) {
        despawn_tree(world, slot, true);
    } else if (offered > 1 && stoa_rows_are_all(table, first, stride, offered) &&
               count_childless(store, first, stride, table->count) == table->count) {
        *count = table->count;
        despawn_table(world, table);
    } else {
        uint32_t most = offered < table->count ? offered : table->count;
        most = count_childless(store, first, stride,
                               most < STOA_ROWS_AT_ONCE ? most : STOA_ROWS_AT_ONCE);
        *count = stoa_rows_move(store, table, NULL, first, stride, most);
        release(store, first, stride, *count);
    }
    first->outcome = 1;
    return STOA_OK;
}

void stoa_despawn_at_any_cost(stoa_world *world, stoa_entity root) {
    despawn_tree(world, stoa_slot_of(root), reserve_for_tree(world, stoa_slot_of(root)) == STOA_OK);
}

void stoa_despawn_unborn(stoa_world *world, stoa_entity entity) {
    uint32_t child;
    while ((child = stoa_link_of(&world->store, stoa_slot_of(entity)).first_child) != 0) {
        stoa_hierarchy_detach(&world->store, child);
    }
    stoa_despawn_release(&world->store, entity);
}

// Adds the room that the notices of a marked tree take, but for branches that are marked too.
static stoa_status measure_marked(stoa_world *world, uint32_t root, uint64_t *bytes) {
    stoa_store *store = &world->store;
    for (uint32_t slot = root; slot != 0;) {
        const stoa_record *record = &store->records.items[slot];
        bool is_own = slot == root || !(record->flags & STOA_ENTITY_DYING);
        stoa_table *table = stoa_table_of(store, record);
        STOA_TRY(is_own ? stoa_notices_need(store, &world->notices, table, NULL, 1, bytes)
                        : STOA_OK);
        slot = stoa_hierarchy_next(store, root, slot, is_own);
    }
    return STOA_OK;
}

// Stages one despawn for each distinct entity that is alive, and makes room for their notices.
// Meanwhile they are marked as dying, which tells a repeat at no cost in memory.
static stoa_status stage_despawns(stoa_world *world, const stoa_entity *entities, uint32_t count,
                                  uint32_t *staged) {
    stoa_store *store = &world->store;
    world->staging.count = 0;
    STOA_TRY(STOA_RESERVE_WAIVED(&world->context, world->staging,
                                 (uint64_t)count * sizeof(stoa_command)));
    stoa_command *commands = (void *)world->staging.items;
    uint32_t alive = 0;
    for (uint32_t at = 0; at < count; at++) {
        stoa_record *record = stoa_record_of(store, entities[at]);
        if (stoa_record_alive(record)) {
            record->flags |= STOA_ENTITY_DYING;
            commands[alive++] = stoa_despawn_of(entities[at]);
        }
    }
    stoa_status status = STOA_OK;
    uint64_t bytes = 0;
    bool has_notices = world->holds == 0 && world->notices.subscriptions.count > 0;
    for (uint32_t at = 0; has_notices && at < alive && status == STOA_OK; at++) {
        status = measure_marked(world, stoa_slot_of(commands[at].entity), &bytes);
    }
    for (uint32_t at = 0; at < alive; at++) {
        store->records.items[stoa_slot_of(commands[at].entity)].flags &= ~STOA_ENTITY_DYING;
    }
    *staged = alive;
    STOA_TRY(status);
    return STOA_RESERVE_WAIVED(&world->context, world->notices.queue, bytes);
}

stoa_status stoa_despawn_each(stoa_world *world, const stoa_entity *entities, uint32_t count,
                              uint32_t *were_alive) {
    uint32_t alive;
    STOA_TRY(stage_despawns(world, entities, count, &alive));
    STOA_TRY(stoa_links_prepare_despawn(world, alive));
    STOA_TRY(world->holds > 0 ? stoa_queue_reserve_despawns(world, alive) : STOA_OK);
    stoa_command *commands = (void *)world->staging.items;
    for (uint32_t at = 0; at < alive;) {
        uint32_t run = 1;
        if (world->holds > 0) {
            stoa_submit_planned(world, &commands[at]);
        } else if (stoa_record_of(&world->store, commands[at].entity)) {
            run = alive - at;
            STOA_TRY(stoa_despawn_commands(world, &commands[at], &run));
        }
        at += run;
    }
    if (were_alive) {
        *were_alive = alive;
    }
    stoa_links_settle(world);
    stoa_world_audit(world);
    return STOA_OK;
}

static bool view_has_parents(const stoa_store *store, const stoa_view *view) {
    for (stoa_chunk chunk = {0}; store->child_count > 0 && stoa_walk_next(view, &chunk);) {
        if (count_childless(store, chunk.entities, sizeof(stoa_entity), chunk.count) <
            chunk.count) {
            return true;
        }
    }
    return false;
}

// One entity at a time, from a copy of the handles, since a cascade reorders rows.
static stoa_status despawn_members(stoa_world *world, const stoa_view *view) {
    stoa_list list;
    STOA_TRY(stoa_view_entities(world, view, &list));
    if (world->holds > 0) {
        STOA_TRY(stoa_queue_reserve_despawns(world, list.count));
    } else {
        // Descendants may be in any table.
        STOA_TRY(reserve_for_tables(world, world->store.tables.items, world->store.tables.count));
    }
    for (uint32_t at = 0; at < list.count; at++) {
        stoa_command command = stoa_despawn_of(((const stoa_entity *)list.items)[at]);
        stoa_submit_planned(world, &command);
    }
    return STOA_OK;
}

stoa_status stoa_view_despawn(stoa_world *world, const stoa_view *view) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    STOA_TRY(stoa_links_prepare_despawn(world, stoa_view_size(view)));
    if (world->holds > 0 || view_has_parents(&world->store, view)) {
        STOA_TRY(despawn_members(world, view));
    } else {
        STOA_TRY(reserve_for_tables(world, view->tables.items, view->tables.count));
        for (uint32_t at = 0; at < view->tables.count; at++) {
            despawn_table(world, view->tables.items[at]);
        }
    }
    stoa_links_settle(world);
    stoa_world_audit(world);
    return STOA_OK;
}

stoa_status stoa_clear(stoa_world *world) {
    STOA_TRY(stoa_world_check_idle(world, "clear"));
    STOA_TRY(stoa_world_allow_everything(world, "clear"));
    stoa_store *store = &world->store;
    // The view of everything gives the notices an order that depends on state alone.
    const stoa_view *all = stoa_world_everything(world);
    STOA_TRY(reserve_for_tables(world, all->tables.items, all->tables.count));
    // While every entity still has its parent.
    for (uint32_t at = 0; at < all->tables.count; at++) {
        announce_table(world, all->tables.items[at], STOA_ON_CLEAR);
    }
    store->links.count = 0;
    store->child_count = 0;
    stoa_link_index_free(store);
    for (uint32_t at = 0; at < all->tables.count; at++) {
        empty_table(store, all->tables.items[at]);
    }
    stoa_slots_sort_free(store);
    stoa_world_audit(world);
    return STOA_OK;
}
