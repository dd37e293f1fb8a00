// Sorts the tables that join once, and merges them into each list.
#include "query/listing.h"

#include "storage/tables.h"

#include <string.h>

// Dropping tables is worth it when walks have wasted this many steps for each listed table.
enum {
    WASTE_PER_TABLE = 64
};

static stoa_status reserve(stoa_store *store, stoa_view *view, uint32_t count) {
    uint32_t extra = count > view->tables.count ? count - view->tables.count : 0;
    return STOA_RESERVE(store->context, view->tables, extra);
}

stoa_status stoa_listing_reserve(stoa_store *store, stoa_views *views, const stoa_table *table) {
    for (uint32_t at = 0; at < views->all.count; at++) {
        stoa_view *view = views->all.items[at];
        if (stoa_view_matches_table(view, table)) {
            STOA_TRY(reserve(store, view, view->match_count + 1));
            view->match_count++;
        }
    }
    return STOA_OK;
}

// Takes `count` tables off a chain, and returns them as one in the reverse of walk order.
static stoa_table *sort_chain(stoa_table **chain, uint32_t count) {
    stoa_table *sorted = *chain;
    if (count == 1) {
        *chain = sorted->next_unlisted;
        sorted->next_unlisted = NULL;
        return sorted;
    }
    stoa_table *left = sort_chain(chain, count / 2);
    stoa_table *right = sort_chain(chain, count - count / 2);
    stoa_table **end = &sorted;
    while (left && right) {
        stoa_table **later = stoa_table_precedes(left, right) ? &right : &left;
        *end = *later;
        end = &(*later)->next_unlisted;
        *later = *end;
    }
    *end = left ? left : right;
    return sorted;
}

static void merge(stoa_view *view, stoa_table *chain) {
    uint32_t joining = 0;
    for (const stoa_table *table = chain; table; table = table->next_unlisted) {
        joining += stoa_view_matches_table(view, table);
    }
    stoa_table **tables = view->tables.items;
    uint32_t unmoved = view->tables.count;
    view->tables.count += joining;
    for (stoa_table *table = chain; table && joining > 0; table = table->next_unlisted) {
        if (stoa_view_matches_table(view, table)) {
            uint32_t at = stoa_tables_position(tables, unmoved, table);
            memmove(tables + at + joining, tables + at, (unmoved - at) * sizeof(stoa_table *));
            tables[at + --joining] = table;
            unmoved = at;
        }
    }
}

static void join(stoa_store *store, stoa_views *views) {
    uint32_t count = 0;
    for (const stoa_table *table = store->unlisted; table; table = table->next_unlisted) {
        count++;
    }
    if (count == 0) {
        return;
    }
    stoa_table *chain = sort_chain(&store->unlisted, count);
    for (uint32_t at = 0; at < views->all.count; at++) {
        merge(views->all.items[at], chain);
    }
    views->listed_count += count;
    store->layout_version++;
}

static void drop_empty(stoa_store *store, stoa_views *views) {
    for (uint32_t at = 0; at < views->all.count; at++) {
        stoa_view *view = views->all.items[at];
        uint32_t kept = 0;
        for (uint32_t index = 0; index < view->tables.count; index++) {
            stoa_table *table = view->tables.items[index];
            table->is_listed = table->count > 0;
            if (table->is_listed) {
                view->tables.items[kept++] = table;
            }
        }
        view->tables.count = kept;
    }
    views->listed_count = store->occupied_count;
    views->wasted = 0;
    store->layout_version++;
    store->retouched = store->now.revision;
}

void stoa_listing_update(stoa_store *store, stoa_views *views, bool may_drop) {
    join(store, views);
    uint32_t empty = views->listed_count - store->occupied_count;
    views->wasted += empty;
    // Many tables are dropped at once, since making them cost more than this does.
    bool is_worth_it = views->wasted > (uint64_t)views->listed_count * WASTE_PER_TABLE ||
                       empty > store->occupied_count + 8 * STOA_TOLERATED_EMPTY_TABLES;
    if (may_drop && empty > STOA_TOLERATED_EMPTY_TABLES && is_worth_it) {
        drop_empty(store, views);
    }
}

static void recount(stoa_views *views) {
    for (uint32_t at = 0; at < views->all.count; at++) {
        views->all.items[at]->match_count = views->all.items[at]->tables.count;
    }
}

void stoa_listing_trim(stoa_store *store, stoa_views *views) {
    join(store, views);
    drop_empty(store, views);
    recount(views);
    stoa_tables_drop_empty(store);
}

stoa_status stoa_listing_reserve_for(stoa_store *store, stoa_views *views) {
    for (uint32_t at = 0; at < views->all.count; at++) {
        stoa_view *view = views->all.items[at];
        STOA_TRY(reserve(store, view, stoa_view_count_matches(view, store)));
    }
    return STOA_OK;
}

void stoa_listing_replace(stoa_store *store, stoa_views *views) {
    for (uint32_t at = 0; at < views->all.count; at++) {
        views->all.items[at]->tables.count = 0;
    }
    views->listed_count = 0;
    join(store, views);
    // A store that was just read has no empty table.
    recount(views);
}
