// Finds tables by the sum of their components' keys, which an edit can adjust without sorting.
#include "storage/tables.h"

#include "storage/stamps.h"

#include <string.h>

static bool have_same_components(const stoa_table *left, const stoa_table *right) {
    bool same = left->holding_count == right->holding_count;
    for (uint32_t at = 0; same && at < left->holding_count; at++) {
        same = left->holdings[at].component == right->holdings[at].component;
    }
    return same;
}

stoa_table *stoa_tables_find(const stoa_store *store, const stoa_table *model) {
    uint32_t probe = 0;
    stoa_table *table;
    do {
        table = stoa_tables_next(store, model->key, &probe);
    } while (table && !have_same_components(table, model));
    return table;
}

stoa_table *stoa_tables_make(stoa_store *store, const stoa_table *from, const stoa_part *parts,
                             uint32_t count) {
    // First a flag for each component, then in the same place the list of those that are set.
    uint32_t known = store->schema->components.count;
    stoa_component *components =
        stoa_allocate_zeroed(store->context, (uint64_t)known * sizeof *components);
    if (!components) {
        return NULL;
    }
    for (uint32_t at = 0; from && at < from->holding_count; at++) {
        components[from->holdings[at].component] = true;
    }
    for (uint32_t at = 0; at < count; at++) {
        components[parts[at].component] = !parts[at].remove;
    }
    uint32_t held = 0;
    for (stoa_component component = 0; component < known; component++) {
        if (components[component]) {
            components[held++] = component;
        }
    }
    stoa_table *table = stoa_table_new(store, components, held);
    stoa_release(store->context, components, (uint64_t)known * sizeof *components);
    return table;
}

stoa_status stoa_tables_add(stoa_store *store, stoa_table *table) {
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_holding *holding = &table->holdings[at];
        holding->tracking = stoa_tracking_of(store, holding->component);
        if (holding->tracking != STOA_TRACK_COLUMNS) {
            STOA_TRY(stoa_table_add_stamps(store, table, holding));
        }
    }
    uint32_t id = store->first_vacant_table;
    while (id < store->tables.count && store->tables.items[id]) {
        id++;
    }
    if (id > STOA_MAX_TABLES) {
        return STOA_FAIL(store->context, STOA_ERROR_LIMIT,
                         "A world has at most %u combinations of components. Call trim().",
                         STOA_MAX_TABLES);
    }
    STOA_TRY(STOA_EXTEND(store->context, store->tables, id + 1));
    STOA_TRY(stoa_index_reserve(store->context, &store->table_by_key, 1));
    table->id = id;
    table->version = ++store->layout_version;
    store->tables.items[id] = table;
    store->first_vacant_table = id + 1;
    stoa_index_insert(&store->table_by_key, (uint32_t)table->key, id);
    return STOA_OK;
}

static void renumber(stoa_store *store, stoa_table *table, uint32_t id) {
    stoa_index_remove(&store->table_by_key, (uint32_t)table->key, table->id);
    stoa_index_insert(&store->table_by_key, (uint32_t)table->key, id);
    store->tables.items[id] = table;
    table->id = id;
    table->version = ++store->layout_version;
}

void stoa_tables_trade_ids(stoa_store *store, stoa_table *left, stoa_table *right) {
    uint32_t left_id = left->id;
    renumber(store, left, right->id);
    renumber(store, right, left_id);
}

uint32_t stoa_tables_position(stoa_table *const *tables, uint32_t count, const stoa_table *table) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (stoa_table_precedes(tables[middle], table)) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

void stoa_tables_drop_empty(stoa_store *store) {
    for (uint32_t id = 1; id < store->tables.count; id++) {
        stoa_table *table = store->tables.items[id];
        if (table && table->count > 0) {
            memset(table->edges, 0, sizeof table->edges);
        } else if (table) {
            stoa_index_remove(&store->table_by_key, (uint32_t)table->key, id);
            stoa_table_free(store, table);
            store->tables.items[id] = NULL;
        }
    }
    store->first_vacant_table = 1;
}
