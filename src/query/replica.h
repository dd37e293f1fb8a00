// A change reader's copy of a view: an entry for each entity, and the comparison of rows with it.
#ifndef STOA_REPLICA_H
#define STOA_REPLICA_H

#include "query/view.h"

typedef struct stoa_replica {
    const stoa_view *view;
    stoa_bytes entries;       // a handle, then a held flag and a packed value for each data term
    stoa_words entry_by_slot; // an offset in `entries` plus one, or 0
    uint32_t entry_size;
} stoa_replica;

enum {
    STOA_REPLICA_ROWS = 128
};

void stoa_replica_open(const stoa_store *store, const stoa_view *view, stoa_replica *copy);
void stoa_replica_close(stoa_store *store, stoa_replica *copy);

// Makes room for the view as it is now, which has `size` entities.
stoa_status stoa_replica_reserve(stoa_store *store, stoa_replica *copy, uint32_t size);

// Drops the entry at an offset if its entity has left the view, and lists it. The last entry fills
// the gap, and is dropped in turn if it has left too.
void stoa_replica_drop_departed(stoa_store *store, stoa_replica *copy, uint32_t offset,
                                stoa_list *removed);

// Brings up to STOA_REPLICA_ROWS rows of a table up to date, and lists those that were
// added or had changed. Their slots have no entries of entities that have left.
void stoa_replica_compare(stoa_store *store, stoa_replica *copy, const stoa_table *table,
                          uint32_t row, uint32_t count, stoa_changes *changes);

#endif
