// Views: terms, and the cached list of tables that match them.
#ifndef STOA_VIEW_H
#define STOA_VIEW_H

#include "storage/table.h"

struct stoa_view {
    stoa_world *world;
    STOA_ARRAY(stoa_table *) tables; // in walk order; some may be empty. See listing.h
    STOA_ARRAY(stoa_term) terms;     // as given
    STOA_ARRAY(stoa_term) data;      // the terms that carry values
    uint32_t match_count;            // of all tables, listed or not; `tables` has room for them
    uint32_t cell_bytes;             // of one cell for each of `data`
    uint32_t required_count;         // distinct components that must be held
    bool skips_disabled;
    // While it is walked: by how many walks, the number of the first, and the view walked before.
    uint32_t walk_count;
    uint64_t walk;
    stoa_view *next_walked;
};

typedef struct stoa_views {
    STOA_ARRAY(stoa_view *) all; // the first matches every table
    stoa_index by_hash;          // to a position in `all`, plus one
    uint32_t listed_count;       // of tables
    uint64_t wasted; // steps over empty tables that walks may have taken since those were dropped
} stoa_views;

static inline bool stoa_term_is_data(stoa_term term) {
    return term.kind <= STOA_TERM_OPTIONAL_READ;
}

static inline bool stoa_term_has_component(stoa_term term) {
    return term.kind != STOA_TERM_EXACTLY && term.kind != STOA_TERM_INCLUDE_DISABLED;
}

static inline bool stoa_term_writes(stoa_term term) {
    return term.kind == STOA_TERM_WRITE || term.kind == STOA_TERM_OPTIONAL;
}

stoa_status stoa_views_find(stoa_store *store, stoa_views *views, const stoa_term *terms,
                            uint32_t count, stoa_view **view);
void stoa_views_free(stoa_store *store, stoa_views *views);

// Works out `data` and `cell_bytes` from the components' present types.
void stoa_view_list_data(const stoa_store *store, stoa_view *view);

// Copies the terms of a `filter`, in which a required data term means STOA_TERM_HAVING.
stoa_status stoa_terms_of_filter(stoa_context *context, const stoa_term *filter, uint32_t count,
                                 stoa_term *terms);

// NULL matches nothing.
bool stoa_view_matches_table(const stoa_view *view, const stoa_table *table);

// How many of a store's tables match a view.
uint32_t stoa_view_count_matches(const stoa_view *view, const stoa_store *store);

uint32_t stoa_view_size(const stoa_view *view);

#endif
