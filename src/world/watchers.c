// Compares what is watched with a copy of it, so no road by which the world changes has to tell.
#include "stoa/watchers.h"

#include "base/copy.h"
#include "base/hash.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "storage/journal.h"
#include "storage/keys.h"
#include "storage/rows.h"
#include "world/order.h"

// Where a value of words was last found. Its pointers are good while the layout stays the same.
typedef struct whereabouts {
    const stoa_table *table; // NULL if there is no such value
    const stoa_holding *holding;
    uint32_t row;
    uint32_t layout_version;
} whereabouts;

// What a poll reads of a value comes first, to take few cache lines.
struct stoa_watcher {
    whereabouts seen;
    stoa_watched copy;
    uint32_t listed_version;
    uint32_t label;   // 0 unless it is followed
    uint32_t place;   // in the world's list of those that are
    stoa_bytes bytes; // behind the copy; only the room counts
    stoa_watch_target target;

    const stoa_type_info *layout; // of the value in the copy; NULL if there is none

    // Of a view, at the latest update: its tables, the end of the journal, and the store.
    uint64_t signature;
    uint64_t position;
    double revision;

    stoa_owned owned;
};

static stoa_status make_room(stoa_world *world, stoa_watcher *watcher, uint64_t size) {
    STOA_TRY(STOA_RESERVE_WAIVED(&world->context, watcher->bytes, size + 1));
    watcher->copy.list.items = watcher->bytes.items;
    return STOA_OK;
}

static void drop_value(stoa_world *world, stoa_watcher *watcher) {
    if (watcher->layout) {
        stoa_values_release(&world->schema, watcher->layout, watcher->bytes.items, 1);
    }
}

// Keeps a packed value, or none for NULL, unless that is what the copy has.
static stoa_status keep_value(stoa_world *world, stoa_watcher *watcher,
                              const stoa_type_info *layout, const void *value) {
    layout = value ? layout : NULL;
    if (layout == watcher->layout &&
        !(value && stoa_bytes_differ(value, watcher->bytes.items, layout->size))) {
        return STOA_OK;
    }
    drop_value(world, watcher);
    watcher->layout = NULL;
    watcher->copy.list.count = 0;
    watcher->copy.version++;
    if (value) {
        STOA_TRY(make_room(world, watcher, layout->size));
        memcpy(watcher->bytes.items, value, layout->size);
        stoa_values_retain(&world->schema, layout, value, 1);
        watcher->layout = layout;
        watcher->copy.list.count = 1;
    }
    return STOA_OK;
}

static stoa_status keep_handles(stoa_world *world, stoa_watcher *watcher, stoa_list handles) {
    size_t size = handles.count * sizeof(stoa_entity);
    if (handles.count != watcher->copy.list.count ||
        (size > 0 && stoa_bytes_differ(handles.items, watcher->bytes.items, size))) {
        STOA_TRY(make_room(world, watcher, size));
        memcpy(watcher->bytes.items, handles.items, size);
        watcher->copy.list.count = handles.count;
        watcher->copy.version++;
    }
    return STOA_OK;
}

static stoa_entity entity_of(const stoa_store *store, const stoa_watch_target *target) {
    return target->key == 0 ? target->entity
                            : stoa_handle_of(store, stoa_slot_of_key(store, target->key));
}

static stoa_status update_value(stoa_world *world, stoa_watcher *watcher) {
    const stoa_store *store = &world->store;
    // A key's entity is noted for update_in_place().
    watcher->target.entity = entity_of(store, &watcher->target);
    watcher->seen.table = NULL;
    const stoa_record *record = stoa_record_of(store, watcher->target.entity);
    const stoa_table *table = stoa_record_alive(record) ? stoa_table_of(store, record) : NULL;
    const stoa_holding *holding = table ? stoa_holding_of(table, watcher->target.component) : NULL;
    if (!holding) {
        return keep_value(world, watcher, NULL, NULL);
    }
    void *value = stoa_world_list(world, 1, holding->layout->size);
    if (!value) {
        return STOA_ERROR_LIMIT;
    }
    stoa_rows_read(store, table, holding, record->row, value);
    STOA_TRY(keep_value(world, watcher, holding->layout, value));
    if (holding->are_words) {
        watcher->seen = (whereabouts){table, holding, record->row, store->layout_version};
    }
    return STOA_OK;
}

// Updates a value that is still where it was seen, or returns false. No load here waits for the
// entity's record and no branch for its values, so the cache misses of several watchers overlap.
static STOA_INLINE bool update_in_place(const stoa_store *store, stoa_watcher *watcher) {
    whereabouts seen = watcher->seen;
    if (!seen.table || seen.layout_version != store->layout_version ||
        seen.row >= seen.table->count ||
        stoa_table_entities(seen.table)[seen.row] != watcher->target.entity) {
        return false;
    }
    uint32_t *kept = (void *)watcher->bytes.items;
    uint32_t difference = 0;
    for (uint32_t at = 0; at < seen.holding->column_count; at++) {
        uint32_t word = *stoa_word_of(&seen.holding->columns[at], seen.row);
        difference |= kept[at] ^ word;
        kept[at] = word;
    }
    watcher->copy.version += difference != 0;
    return true;
}

// The same for as long as no row comes to the view's tables or leaves them.
static uint64_t signature_of(const stoa_view *view) {
    uint64_t signature = 0;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        if (table->count > 0) {
            signature = stoa_mix(signature + ((uint64_t)table->version << 32 | table->churn)) + 1;
        }
    }
    return signature;
}

static bool copy_has(const stoa_watcher *watcher, stoa_entity entity) {
    const stoa_entity *handles = watcher->copy.list.items;
    uint32_t low = 0;
    for (uint32_t high = watcher->copy.list.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (stoa_slot_of(handles[middle]) < stoa_slot_of(entity)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < watcher->copy.list.count && handles[low] == entity;
}

// Whether the journal shows that members have only gone from one of the view's tables to another.
static bool have_only_moved(const stoa_store *store, const stoa_watcher *watcher) {
    const stoa_view *view = watcher->target.view;
    bool is_same = stoa_view_size(view) == watcher->copy.list.count &&
                   store->retouched < watcher->revision &&
                   stoa_journal_reaches(&store->journal, watcher->position);
    for (uint32_t at = 0; is_same && at < view->tables.count; at++) {
        is_same = view->tables.items[at]->moves.unnoted < watcher->revision;
    }
    for (uint64_t at = watcher->position; is_same && at != store->journal.end; at++) {
        uint32_t slot = *stoa_journal_at(&store->journal, at);
        const stoa_table *table = stoa_table_of(store, &store->records.items[slot]);
        is_same =
            !stoa_view_matches_table(view, table) || copy_has(watcher, stoa_handle_of(store, slot));
    }
    return is_same;
}

static stoa_status update_members(stoa_world *world, stoa_watcher *watcher) {
    stoa_store *store = &world->store;
    uint64_t signature = signature_of(watcher->target.view);
    if (signature != watcher->signature && !have_only_moved(store, watcher)) {
        uint32_t version = watcher->copy.version;
        stoa_list members;
        STOA_TRY(stoa_view_by_slot(world, watcher->target.view, &members));
        STOA_TRY(keep_handles(world, watcher, members));
        // Moves pay for the journal, so it is kept only once it would have spared this work.
        if (watcher->copy.version == version) {
            stoa_journal_fit(store);
        }
    }
    watcher->signature = signature;
    watcher->position = store->journal.end;
    watcher->revision = store->now.revision;
    return STOA_OK;
}

stoa_status stoa_watcher_update(stoa_world *world, stoa_watcher *watcher) {
    const stoa_watch_target *target = &watcher->target;
    if (target->kind == STOA_WATCH_CHILDREN) {
        stoa_list children;
        STOA_TRY(stoa_children_of(world, entity_of(&world->store, target), &children));
        return keep_handles(world, watcher, children);
    }
    if (target->kind > STOA_WATCH_CHILDREN) {
        uint32_t count;
        STOA_TRY(stoa_view_count(world, target->view, &count));
        return target->kind == STOA_WATCH_MEMBERS
                   ? update_members(world, watcher)
                   : keep_value(world, watcher, stoa_type_of(&world->schema, STOA_KIND_U32),
                                &count);
    }
    STOA_TRY(stoa_schedule_allow(&world->schedule, target->component, STOA_ACCESS_READ));
    if (target->kind == STOA_WATCH_VALUE) {
        return update_value(world, watcher);
    }
    return keep_value(world, watcher, stoa_component_of(&world->schema, target->component)->layout,
                      stoa_resource_of(&world->store, target->component));
}

const stoa_watched *stoa_watcher_copy(const stoa_watcher *watcher) {
    return &watcher->copy;
}

stoa_status stoa_watcher_follow(stoa_world *world, stoa_watcher *watcher, uint32_t label) {
    if (label != 0 && watcher->label == 0) {
        STOA_TRY(STOA_RESERVE_WAIVED(&world->context, world->followed, 1));
        watcher->place = world->followed.count++;
        watcher->listed_version = watcher->copy.version;
        world->followed.items[watcher->place] = watcher;
    } else if (label == 0 && watcher->label != 0) {
        stoa_watcher *last = world->followed.items[--world->followed.count];
        last->place = watcher->place;
        world->followed.items[last->place] = last;
    }
    watcher->label = label;
    return STOA_OK;
}

stoa_status stoa_watchers_poll(stoa_world *world, stoa_list *labels) {
    // Otherwise an entity in a row may be dying, its table lent, or its component forbidden.
    bool is_at_rest = world->holds == 0 && !world->schedule.restriction;
    for (uint32_t at = 0; at < world->followed.count; at++) {
        stoa_watcher *watcher = world->followed.items[at];
        if (!is_at_rest || !update_in_place(&world->store, watcher)) {
            STOA_TRY(stoa_watcher_update(world, watcher));
        }
    }
    uint32_t *changed = stoa_world_list(world, world->followed.count, sizeof *changed);
    if (!changed) {
        return STOA_ERROR_LIMIT;
    }
    *labels = (stoa_list){changed, 0};
    for (uint32_t at = 0; at < world->followed.count; at++) {
        stoa_watcher *watcher = world->followed.items[at];
        if (watcher->listed_version != watcher->copy.version) {
            watcher->listed_version = watcher->copy.version;
            changed[labels->count++] = watcher->label;
        }
    }
    return STOA_OK;
}

static stoa_status check_target(stoa_world *world, const stoa_watch_target *target) {
    const stoa_schema *schema = &world->schema;
    bool lacks_view = target->kind > STOA_WATCH_CHILDREN && !target->view;
    if (target->kind > STOA_WATCH_COUNT || lacks_view || !stoa_heap_holds(schema, target->key)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "That cannot be watched.");
    }
    if (target->kind == STOA_WATCH_VALUE) {
        return stoa_components_check_small(schema, target->component);
    }
    return target->kind == STOA_WATCH_RESOURCE ? stoa_components_check(schema, target->component)
                                               : STOA_OK;
}

static void destroy_owned(stoa_world *world, void *watcher) {
    stoa_watcher_destroy(world, watcher);
}

stoa_status stoa_watcher_create(stoa_world *world, const stoa_watch_target *target,
                                stoa_watcher **watcher) {
    *watcher = NULL;
    STOA_TRY(check_target(world, target));
    world->context.overdraft++;
    stoa_watcher *created = stoa_allocate_zeroed(&world->context, sizeof *created);
    world->context.overdraft--;
    if (!created) {
        return STOA_ERROR_LIMIT;
    }
    created->target = *target;
    stoa_heap_retain(&world->schema, target->key);
    stoa_world_own(world, &created->owned, created, destroy_owned);
    *watcher = created;
    return STOA_OK;
}

void stoa_watcher_destroy(stoa_world *world, stoa_watcher *watcher) {
    if (!watcher) {
        return;
    }
    (void)stoa_watcher_follow(world, watcher, 0);
    stoa_world_disown(&watcher->owned);
    drop_value(world, watcher);
    stoa_heap_release(&world->schema, watcher->target.key);
    // Another watcher that gains by the journal starts it again.
    if (watcher->target.kind == STOA_WATCH_MEMBERS && world->readers.count == 0) {
        stoa_journal_free(&world->store);
    }
    STOA_FREE(&world->context, watcher->bytes);
    stoa_release(&world->context, watcher, sizeof *watcher);
}
