// Keeps each view's list of tables.
//
// A table joins the lists when it has had rows, and the lists are next used. Empty tables leave
// once they cost walks more than dropping them does. So a walk costs what its rows do, and a table
// that empties and fills in every frame costs nothing.
#ifndef STOA_LISTING_H
#define STOA_LISTING_H

#include "query/view.h"

// So few empty tables are always left in the lists.
enum {
    STOA_TOLERATED_EMPTY_TABLES = 24
};

// Makes room for a new table in the views that match it. Listing it then needs no memory.
stoa_status stoa_listing_reserve(stoa_store *store, stoa_views *views, const stoa_table *table);

void stoa_listing_update(stoa_store *store, stoa_views *views, bool may_drop);

// Call this before using any view's list. No table may be dropped while a walk is under way, and
// none can need to join.
static STOA_INLINE void stoa_listing_refresh(stoa_store *store, stoa_views *views, bool may_drop) {
    if (store->unlisted ||
        views->listed_count - store->occupied_count > STOA_TOLERATED_EMPTY_TABLES) {
        stoa_listing_update(store, views, may_drop);
    }
}

// Frees every empty table.
void stoa_listing_trim(stoa_store *store, stoa_views *views);

// Makes room in every view for the tables of another store, and then gives it those instead.
stoa_status stoa_listing_reserve_for(stoa_store *store, stoa_views *views);
void stoa_listing_replace(stoa_store *store, stoa_views *views);

#endif
