// Reading one entity, and listing what the world holds.
#include "schema/heap.h"
#include "storage/keys.h"
#include "storage/rows.h"
#include "world/world.h"

bool stoa_alive(const stoa_world *world, stoa_entity entity) {
    return stoa_record_alive(stoa_record_of(&world->store, entity));
}

stoa_status stoa_get(stoa_world *world, stoa_entity entity, stoa_component component, void *value,
                     bool *held) {
    STOA_TRY(stoa_components_check_small(&world->schema, component));
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    stoa_table *table;
    uint32_t row;
    STOA_TRY(stoa_world_locate(world, entity, &table, &row));
    const stoa_holding *holding = table ? stoa_holding_of(table, component) : NULL;
    *held = holding != NULL;
    if (holding && value) {
        stoa_rows_read(&world->store, table, holding, row, value);
    }
    return STOA_OK;
}

stoa_status stoa_require(stoa_world *world, stoa_entity entity, stoa_component component,
                         void *value) {
    bool held;
    STOA_TRY(stoa_get(world, entity, component, value, &held));
    if (held) {
        return STOA_OK;
    }
    stoa_record *record;
    STOA_TRY(stoa_world_find(world, entity, &record));
    return stoa_world_refuse_missing(world, entity, component);
}

uint32_t stoa_size(const stoa_world *world) {
    return world->store.size;
}

static stoa_status holders_of(stoa_world *world, stoa_component component, bool includes_disabled,
                              stoa_view **view) {
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    const stoa_term terms[] = {{STOA_TERM_HAVING, component}, {.kind = STOA_TERM_INCLUDE_DISABLED}};
    return stoa_view_of(world, terms, includes_disabled ? 2 : 1, view);
}

stoa_status stoa_count(stoa_world *world, stoa_component component, uint32_t *count) {
    stoa_view *view;
    STOA_TRY(holders_of(world, component, true, &view));
    *count = stoa_view_size(view);
    return STOA_OK;
}

stoa_status stoa_first(stoa_world *world, stoa_component component, stoa_entity *entity) {
    stoa_view *view;
    STOA_TRY(holders_of(world, component, false, &view));
    *entity = stoa_select_lowest(&world->store, view);
    return STOA_OK;
}

stoa_status stoa_entities(stoa_world *world, stoa_list *entities) {
    const stoa_store *store = &world->store;
    stoa_entity *handles = stoa_world_list(world, store->size, sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    *entities = (stoa_list){handles, 0};
    for (uint32_t slot = 1; slot < store->records.count; slot++) {
        if (store->records.items[slot].table != 0) {
            handles[entities->count++] = stoa_handle_of(store, slot);
        }
    }
    return STOA_OK;
}

stoa_status stoa_components_of(stoa_world *world, stoa_entity entity, stoa_list *components) {
    stoa_table *table;
    uint32_t row;
    STOA_TRY(stoa_world_locate(world, entity, &table, &row));
    uint32_t count = table ? table->holding_count : 0;
    stoa_component *ids = stoa_world_list(world, count, sizeof *ids);
    if (!ids) {
        return STOA_ERROR_LIMIT;
    }
    for (uint32_t at = 0; at < count; at++) {
        ids[at] = table->holdings[at].component;
    }
    *components = (stoa_list){ids, count};
    return STOA_OK;
}

stoa_ref stoa_key_of(const stoa_world *world, stoa_entity entity) {
    const stoa_store *store = &world->store;
    if (stoa_record_of(store, entity)) {
        return stoa_key_of_slot(store, stoa_slot_of(entity));
    }
    const stoa_notice *notice = stoa_notices_current(&world->notices, entity);
    return notice ? notice->key : 0;
}

stoa_entity stoa_entity_of(const stoa_world *world, const char *key, uint32_t size) {
    uint32_t slot = stoa_slot_of_key(&world->store, stoa_heap_find_text(&world->schema, key, size));
    return slot != 0 ? stoa_handle_of(&world->store, slot) : STOA_NONE;
}
