// Checks that records, tables, links, keys and views agree with one another.
#include "base/hash.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/link_index.h"
#include "storage/stamps.h"
#include "world/world.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return STOA_FAIL(store->context, STOA_ERROR_STATE, "Broken invariant: %s",             \
                             #condition);                                                          \
        }                                                                                          \
    } while (0)

static stoa_status validate_slots(const stoa_store *store, bool queueing) {
    uint32_t placed = 0;
    uint32_t free_count = 0;
    uint64_t free_sum = 0;
    for (uint32_t slot = 1; slot < store->records.count; slot++) {
        const stoa_record *record = &store->records.items[slot];
        REQUIRE(queueing || record->flags == 0 || record->flags == STOA_ENTITY_LIVE ||
                record->flags == STOA_ENTITY_RESERVED);
        bool in_table = record->table != 0;
        REQUIRE(record->table < store->tables.count);
        REQUIRE(record->flags & STOA_ENTITY_LIVE ? in_table || queueing : !in_table);
        if (in_table) {
            const stoa_table *table = stoa_table_of(store, record);
            REQUIRE(table && record->row < table->count);
            REQUIRE(stoa_table_entities(table)[record->row] == stoa_handle_of(store, slot));
        }
        placed += in_table;
        if (record->flags == 0 && !stoa_record_retired(record)) {
            free_count++;
            free_sum += stoa_mix(slot);
        }
    }
    REQUIRE(placed == store->size && free_count == store->free_slots.count);
    REQUIRE(store->free_slots.capacity >= store->records.count - 1);
    for (uint32_t at = 0; at < free_count; at++) {
        free_sum -= stoa_mix(store->free_slots.items[at]);
    }
    REQUIRE(free_sum == 0);
    return STOA_OK;
}

static stoa_status validate_table(const stoa_store *store, const stoa_table *table, bool queueing) {
    REQUIRE(table->count <= table->capacity && table->capacity % STOA_ROW_PADDING == 0);
    REQUIRE(table->promised == 0 && table->entities.capacity >= table->capacity);
    for (uint32_t at = 0; at < table->column_count; at++) {
        const stoa_column *column = &table->columns[at];
        REQUIRE(column->capacity >= table->capacity && (uintptr_t)column->data % 16 == 0);
        for (uint32_t row = 0; column->type->has_refs && row < table->count; row++) {
            REQUIRE(stoa_value_refs_fit(store->schema, column->type, stoa_cell_of(column, row)));
        }
    }
    for (uint32_t at = 0; at < table->holding_count; at++) {
        const stoa_holding *holding = &table->holdings[at];
        REQUIRE(stoa_holding_of(table, holding->component) == holding);
        REQUIRE(holding->tracking == stoa_tracking_of(store, holding->component));
        REQUIRE(holding->tracking == STOA_TRACK_COLUMNS ||
                holding->stamps.capacity >= table->capacity);
        REQUIRE(queueing || !holding->shadowed);
        for (uint32_t row = 0; row < table->count; row++) {
            double revision = stoa_stamp_of(holding, row).revision;
            REQUIRE(revision > 0 && revision <= store->now.revision);
        }
    }
    return STOA_OK;
}

static stoa_status validate_tables(const stoa_store *store, bool queueing) {
    uint32_t rows = 0;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        if (table) {
            REQUIRE(table->id == id && stoa_tables_find(store, table) == table);
            STOA_TRY(validate_table(store, table, queueing));
            rows += table->count;
        }
    }
    REQUIRE(rows == store->size);
    return STOA_OK;
}

static stoa_status validate_links(const stoa_store *store) {
    const stoa_link *links = store->links.items;
    uint32_t children = 0;
    for (uint32_t slot = 1; slot < store->links.count; slot++) {
        uint32_t previous = 0;
        for (uint32_t child = links[slot].first_child; child != 0; child = links[child].next) {
            REQUIRE(children++ < store->child_count && links[child].parent == slot);
            REQUIRE(previous == 0 || links[child].previous == previous);
            REQUIRE(store->records.items[child].flags & store->records.items[slot].flags &
                    STOA_ENTITY_LIVE);
            previous = child;
        }
        REQUIRE(previous == 0 || links[links[slot].first_child].previous == previous);
    }
    REQUIRE(children == store->child_count && stoa_hierarchy_is_acyclic(store));
    return STOA_OK;
}

static stoa_status validate_keys(const stoa_store *store) {
    uint32_t bound = 0;
    for (uint32_t slot = 1; slot < store->keys.count; slot++) {
        stoa_ref key = store->keys.items[slot];
        if (key != 0) {
            REQUIRE(slot < store->records.count && stoa_heap_holds(store->schema, key));
            bool owns = stoa_slot_of_key(store, key) == slot;
            uint16_t flags = store->records.items[slot].flags;
            REQUIRE((flags & STOA_ENTITY_LIVE) && (owns || (flags & STOA_ENTITY_DYING)));
            bound += owns;
        }
    }
    REQUIRE(bound == store->slot_by_key.count);
    return STOA_OK;
}

static stoa_status validate_links_of(const stoa_store *store, uint32_t source,
                                     stoa_component relation) {
    stoa_links links =
        stoa_links_in(store->schema, relation, stoa_links_cell(store, source, relation));
    REQUIRE(links.count > 0);
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_entity target = stoa_target_at(links, at);
        const stoa_backlinks *sources =
            stoa_link_index_entries(store, stoa_slot_of(target), relation);
        REQUIRE(stoa_record_of(store, target) && sources);
        const uint64_t *entries = sources->entries.items;
        uint32_t count = sources->entries.count;
        while (count > 0 && stoa_entry_source(entries[count - 1]) != source) {
            count--;
        }
        REQUIRE(count > 0 && stoa_entry_position(entries[count - 1]) >= at);
    }
    return STOA_OK;
}

// A list with no weeds is handed out unchecked.
static stoa_status validate_sources(const stoa_store *store, uint32_t target) {
    const stoa_link_index *index = &store->link_index;
    for (uint32_t next = index->by_target.items[target]; next != 0;) {
        const stoa_backlinks *list = &index->lists.items[next];
        for (uint32_t at = 0; list->weeds == 0 && at < list->entries.count; at++) {
            stoa_entity source = stoa_entry_handle(store, list->entries.items[at]);
            REQUIRE(stoa_record_of(store, source));
            const uint8_t *cell = stoa_links_cell(store, stoa_slot_of(source), list->relation);
            REQUIRE(cell);
            stoa_links links = stoa_links_in(store->schema, list->relation, cell);
            REQUIRE(stoa_links_find(links, target) < links.count);
        }
        next = list->next;
    }
    return STOA_OK;
}

static stoa_status validate_relations(const stoa_store *store) {
    const stoa_link_index *index = &store->link_index;
    bool is_settled = !index->is_stale && index->doomed.count + index->broken.count == 0;
    for (uint32_t slot = 1; is_settled && slot < store->records.count; slot++) {
        STOA_TRY(stoa_is_linked(store, slot) ? validate_sources(store, slot) : STOA_OK);
        const stoa_table *table = stoa_table_of(store, &store->records.items[slot]);
        for (uint32_t at = 0; table && at < table->holding_count; at++) {
            stoa_component component = table->holdings[at].component;
            if (stoa_component_of(store->schema, component)->is_relation) {
                STOA_TRY(validate_links_of(store, slot, component));
            }
        }
    }
    return STOA_OK;
}

static stoa_status validate_occupancy(const stoa_store *store) {
    uint32_t occupied = 0;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        for (uint32_t row = 0; table && row < table->count; row++) {
            uint32_t slot = stoa_slot_of(stoa_table_entities(table)[row]);
            REQUIRE(table->is_listed && (slot >= table->floor || slot == table->stray));
            occupied += row == 0;
        }
    }
    REQUIRE(occupied == store->occupied_count);
    return STOA_OK;
}

static stoa_status validate_view(const stoa_store *store, const stoa_view *view) {
    uint32_t listed = 0;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        listed += stoa_view_matches_table(view, table) && table->is_listed;
    }
    for (const stoa_table *table = store->unlisted; table; table = table->next_unlisted) {
        listed -= stoa_view_matches_table(view, table);
    }
    REQUIRE(listed == view->tables.count);
    REQUIRE(stoa_view_count_matches(view, store) <= view->tables.capacity);
    for (uint32_t at = 0; at < view->tables.count; at++) {
        REQUIRE(stoa_view_matches_table(view, view->tables.items[at]));
        REQUIRE(at == 0 || stoa_table_precedes(view->tables.items[at - 1], view->tables.items[at]));
    }
    return STOA_OK;
}

stoa_status stoa_validate(stoa_world *world) {
    const stoa_store *store = &world->store;
    bool queueing = world->holds > 0;
    REQUIRE(queueing || world->queue.stream.count == 0);
    STOA_TRY(validate_slots(store, queueing));
    STOA_TRY(validate_tables(store, queueing));
    STOA_TRY(validate_occupancy(store));
    STOA_TRY(validate_links(store));
    STOA_TRY(validate_keys(store));
    STOA_TRY(store->schema->relation_count > 0 ? validate_relations(store) : STOA_OK);
    for (uint32_t at = 0; at < world->views.all.count; at++) {
        STOA_TRY(validate_view(store, world->views.all.items[at]));
    }
    return STOA_OK;
}

#ifdef STOA_VALIDATE
// Each operation pays for checking this many slots and tables.
enum {
    AUDIT_BUDGET = 1024
};

void stoa_world_audit(stoa_world *world) {
    world->validation_credit += AUDIT_BUDGET;
    if (world->validation_credit >= world->store.records.count + world->store.tables.count) {
        world->validation_credit = 0;
        if (stoa_validate(world) != STOA_OK) {
            __builtin_trap();
        }
    }
}
#endif
