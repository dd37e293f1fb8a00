// An archetype table: its layout and its memory.
#ifndef STOA_TABLE_H
#define STOA_TABLE_H

#include "storage/store.h"

// Makes an empty table of distinct components in ascending order. It is in no list yet, so it can
// also serve as plain column storage. Returns NULL when memory runs out.
stoa_table *stoa_table_new(stoa_store *store, const stoa_component *components, uint32_t count);

// Frees the block of a column or a resource, after telling the host, whose user may have kept it.
void stoa_release_block(const stoa_store *store, void *block, uint64_t size);

// Frees a table, letting go of the refs in its rows. NULL is ignored.
void stoa_table_free(stoa_store *store, stoa_table *table);

static inline stoa_holding *stoa_holding_of(const stoa_table *table, stoa_component component) {
    uint32_t place = component < table->place_count ? table->places[component] : 0;
    return place != 0 ? &table->holdings[place - 1] : NULL;
}

static STOA_INLINE bool stoa_table_holds(const stoa_table *table, stoa_component component) {
    if (component < 64) {
        return table->mask >> component & 1;
    }
    return component < table->place_count && table->places[component] != 0;
}

// The holding of a component that the table is known to hold.
static inline stoa_holding *stoa_holding_in(const stoa_table *table, stoa_component component) {
    return &table->holdings[table->places[component] - 1];
}

// Where the table that one component more or less leads to is remembered.
static inline stoa_edge *stoa_edge_of(stoa_table *table, stoa_component component) {
    return &table->edges[component % STOA_EDGE_COUNT];
}

static inline stoa_entity *stoa_table_entities(const stoa_table *table) {
    return (void *)table->entities.data;
}

static inline uint8_t *stoa_cell_of(const stoa_column *column, uint32_t row) {
    return column->data + (size_t)row * column->size;
}

// A cell of a holding whose cells are words.
static STOA_INLINE uint32_t *stoa_word_of(const stoa_column *column, uint32_t row) {
    return (uint32_t *)(void *)column->data + row;
}

stoa_status stoa_table_grow(stoa_store *store, stoa_table *table, uint32_t extra);

// Makes room for `extra` more rows. Columns may move, so never during a walk.
static inline stoa_status stoa_table_reserve(stoa_store *store, stoa_table *table, uint32_t extra) {
    return extra <= table->capacity - table->count ? STOA_OK : stoa_table_grow(store, table, extra);
}

stoa_status stoa_table_shrink(stoa_store *store, stoa_table *table);

// Gives a holding its column of stamps, if it has none.
stoa_status stoa_table_add_stamps(stoa_store *store, const stoa_table *table,
                                  stoa_holding *holding);

// Gives one component of a new table its columns, for stoa_table_take_over().
stoa_status stoa_table_add_columns(stoa_store *store, const stoa_table *table,
                                   stoa_component component, uint32_t capacity);

// Puts a new table in the place of one that differs only in the type of a component, whose cells
// are left for a fresh write. `old` keeps only its columns of that, and can then only be freed.
void stoa_table_take_over(stoa_store *store, stoa_table *table, stoa_table *old,
                          stoa_component component);

uint64_t stoa_table_size_in_bytes(const stoa_table *table);

// Whether `left` is walked before `right`. The order depends on their components' names alone, so
// neither the order of registration nor the history of tables shows in a walk.
static inline bool stoa_table_precedes(const stoa_table *left, const stoa_table *right) {
    if (left->holding_count != right->holding_count) {
        return left->holding_count > right->holding_count;
    }
    return left->key < right->key;
}

#endif
