// Reads, writes and moves the rows of tables. Nothing here can fail: room is reserved first.
#ifndef STOA_ROWS_H
#define STOA_ROWS_H

#include "storage/floor.h"
#include "storage/journal.h"
#include "storage/tables.h"

// Brings rows of a lent table up to date, or hands them back. See stoa_loan_hook.
STOA_COLD void stoa_rows_exchange(const stoa_store *store, const stoa_table *table,
                                  const stoa_holding *holding, uint32_t row, uint32_t count,
                                  bool push);

// Call this before reading columns directly wherever a walk may be running.
static inline void stoa_rows_pull(const stoa_store *store, const stoa_table *table,
                                  const stoa_holding *holding, uint32_t row, uint32_t count) {
    if (table->lent) {
        stoa_rows_exchange(store, table, holding, row, count, false);
    }
}

// Gathers a packed value. Its refs are borrowed, and its padding is zeroed.
void stoa_rows_read(const stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                    uint32_t row, void *value);

// Whether a row has the same bytes as a packed value.
bool stoa_rows_equal(const stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                     uint32_t row, const void *value);

// Writes one packed value to `count` rows. `fresh` rows hold no refs to let go of.
void stoa_rows_write(stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                     uint32_t row, uint32_t count, const void *value, bool fresh);

// The same for fresh rows that each have their own value, `stride` bytes after the one before.
void stoa_rows_write_each(stoa_store *store, const stoa_holding *holding, uint32_t row,
                          uint32_t count, const uint8_t *values, uint32_t stride);

// Counts, or lets go of, the refs in every column of some rows.
void stoa_rows_retain(stoa_store *store, const stoa_table *table, uint32_t row, uint32_t count);
void stoa_rows_release(stoa_store *store, const stoa_table *table, uint32_t row, uint32_t count);

// Takes in the `count` rows past the end of a table, whose handles are written, and points their
// records at them.
void stoa_rows_adopt(stoa_store *store, stoa_table *table, uint32_t count);

// Takes in rows past the end of a table whose records point at them already. The caller lowers the
// table's floor.
static STOA_INLINE void stoa_rows_count_in(stoa_store *store, stoa_table *table, uint32_t count) {
    if (table->count == 0) {
        stoa_tables_note_filled(store, table);
    }
    stoa_journal_note(store, &table->moves, stoa_table_entities(table) + table->count,
                      sizeof(stoa_entity), count);
    store->matrices_are_kept = false;
    store->size += count;
    table->count += count;
    table->churn += count;
}

// Takes in the row past the end of a table for one entity.
static STOA_INLINE void stoa_rows_adopt_one(stoa_store *store, stoa_table *table,
                                            stoa_entity entity) {
    stoa_table_entities(table)[table->count] = entity;
    stoa_record_place(&store->records.items[stoa_slot_of(entity)], stoa_record_home(table->id),
                      table->count);
    if (stoa_slot_of(entity) < table->floor) {
        stoa_table_note_stray(store, table, stoa_slot_of(entity));
    }
    stoa_rows_count_in(store, table, 1);
}

enum {
    STOA_ROWS_AT_ONCE = 128
};

// Moves entities in turn to the end of another table, or out of all if `to` is NULL. Each time the
// last row fills the gap. Components that only `to` has are left for a fresh write.
//
// The handles lie `stride` bytes apart. It stops before one that is not in `from`, or after `most`,
// which is at most STOA_ROWS_AT_ONCE, and returns how many it moved.
uint32_t stoa_rows_move(stoa_store *store, stoa_table *from, stoa_table *to, const void *handles,
                        uint32_t stride, uint32_t most);

// The same for one row.
void stoa_rows_move_one(stoa_store *store, stoa_table *from, stoa_table *to, uint32_t row);

// Whether the first of `count` such handles are all the rows of a table, in order.
bool stoa_rows_are_all(const stoa_table *table, const void *handles, uint32_t stride,
                       uint32_t count);

// Moves all the rows of a table, with one copy a column.
void stoa_rows_move_all(stoa_store *store, stoa_table *from, stoa_table *to);

#endif
