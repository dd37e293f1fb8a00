// The list of a store's tables, and the ways to find one.
#ifndef STOA_TABLES_H
#define STOA_TABLES_H

#include "storage/slots.h"
#include "storage/table.h"

// The table of a record; NULL for an entity in none.
static inline stoa_table *stoa_table_of(const stoa_store *store, const stoa_record *record) {
    return store->tables.items[record->table];
}

static STOA_INLINE stoa_table *stoa_table_of_bits(const stoa_store *store, uint64_t record) {
    return store->tables.items[record >> STOA_TABLE_SHIFT & STOA_MAX_TABLES];
}

// The next table whose key may be `key`, or NULL. `probe` starts at 0 and remembers the place.
static inline stoa_table *stoa_tables_next(const stoa_store *store, uint64_t key, uint32_t *probe) {
    return store->tables.items[stoa_index_next(&store->table_by_key, (uint32_t)key, probe)];
}

// The table with the same components as `model`, which need not be in the list; NULL if none has.
stoa_table *stoa_tables_find(const stoa_store *store, const stoa_table *model);

// Makes the table of `parts`, which name distinct components, in no list. With `from` they are
// added to its components or removed from them. Returns NULL when memory runs out.
stoa_table *stoa_tables_make(stoa_store *store, const stoa_table *from, const stoa_part *parts,
                             uint32_t count);

// Gives a new table an id and its components' tracking.
stoa_status stoa_tables_add(stoa_store *store, stoa_table *table);

// Exchanges the ids of two tables, and gives both new versions. Ids say nothing about state: no
// order depends on them.
void stoa_tables_trade_ids(stoa_store *store, stoa_table *left, stoa_table *right);

// How many of some tables, which are in walk order, come before another.
uint32_t stoa_tables_position(stoa_table *const *tables, uint32_t count, const stoa_table *table);

// For a table that is about to get its first rows.
static STOA_INLINE void stoa_tables_note_filled(stoa_store *store, stoa_table *table) {
    store->occupied_count++;
    if (!table->is_listed) {
        table->is_listed = true;
        table->next_unlisted = store->unlisted;
        store->unlisted = table;
    }
}

// Frees every empty table. Nothing else may still point to one.
void stoa_tables_drop_empty(stoa_store *store);

#endif
