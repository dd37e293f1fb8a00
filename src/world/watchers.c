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

struct stoa_watcher {
    stoa_watch_target target;
    stoa_watched copy;
    stoa_bytes bytes;             // behind the copy; only the room counts
    const stoa_type_info *layout; // of the value in the copy; NULL if there is none

    // While it is followed.
    uint32_t label;
    uint32_t place; // in the world's list
    uint32_t listed_version;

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

static STOA_INLINE stoa_entity entity_of(const stoa_store *store, const stoa_watch_target *target) {
    return target->key == 0 ? target->entity
                            : stoa_handle_of(store, stoa_slot_of_key(store, target->key));
}

// Copies a row whose cells are all words, and tells whether that made a difference. With no branch
// on the values, the cache misses of several watchers overlap.
static STOA_INLINE bool copy_words(const stoa_holding *holding, uint32_t row, uint8_t *value) {
    uint32_t difference = 0;
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        uint32_t *kept = (void *)(value + column->offset);
        uint32_t word = *stoa_word_of(column, row);
        difference |= *kept ^ word;
        *kept = word;
    }
    return difference != 0;
}

static STOA_APART stoa_status keep_row(stoa_world *world, stoa_watcher *watcher,
                                       const stoa_table *table, const stoa_holding *holding,
                                       uint32_t row) {
    const stoa_store *store = &world->store;
    const stoa_type_info *layout = holding->layout;
    void *value = stoa_world_list(world, 1, layout->size);
    if (!value) {
        return STOA_ERROR_LIMIT;
    }
    stoa_rows_read(store, table, holding, row, value);
    return keep_value(world, watcher, layout, value);
}

static STOA_INLINE stoa_status update_value(stoa_world *world, stoa_watcher *watcher) {
    const stoa_store *store = &world->store;
    const stoa_record *record = stoa_record_of(store, entity_of(store, &watcher->target));
    const stoa_table *table = stoa_record_alive(record) ? stoa_table_of(store, record) : NULL;
    const stoa_holding *holding = table ? stoa_holding_of(table, watcher->target.component) : NULL;
    if (!holding) {
        return keep_value(world, watcher, NULL, NULL);
    }
    if (holding->layout != watcher->layout || !holding->are_words || table->lent) {
        return keep_row(world, watcher, table, holding, record->row);
    }
    watcher->copy.version += copy_words(holding, record->row, watcher->bytes.items);
    return STOA_OK;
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

static STOA_APART stoa_status update_other(stoa_world *world, stoa_watcher *watcher) {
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
    return keep_value(world, watcher, stoa_component_of(&world->schema, target->component)->layout,
                      stoa_resource_of(&world->store, target->component));
}

static STOA_INLINE stoa_status update(stoa_world *world, stoa_watcher *watcher) {
    if (watcher->target.kind != STOA_WATCH_VALUE) {
        return update_other(world, watcher);
    }
    STOA_TRY(stoa_schedule_allow(&world->schedule, watcher->target.component, STOA_ACCESS_READ));
    return update_value(world, watcher);
}

stoa_status stoa_watcher_update(stoa_world *world, stoa_watcher *watcher) {
    return update(world, watcher);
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
    for (uint32_t at = 0; at < world->followed.count; at++) {
        STOA_TRY(update(world, world->followed.items[at]));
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
