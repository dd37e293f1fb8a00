// Lays out tables and resizes their columns.
//
// Each column is its own block. Growing then needs spare room for one column at a time, and the
// next column fits in the space that the ones before it left.
#include "storage/table.h"

#include "schema/value.h"
#include "storage/rows.h"

#include <string.h>

enum {
    COLUMN_ALIGNMENT = 16
};

static uint64_t header_bytes(const stoa_table *table) {
    return sizeof(stoa_table) + (uint64_t)table->holding_count * sizeof(stoa_holding) +
           (uint64_t)table->column_count * sizeof(stoa_column) +
           (uint64_t)table->place_count * sizeof(uint16_t);
}

stoa_table *stoa_table_new(stoa_store *store, const stoa_component *components, uint32_t count) {
    stoa_table outline = {
        .holding_count = count,
        .place_count = count > 0 ? components[count - 1] + 1 : 0,
        .entities = {.size = sizeof(stoa_entity)},
    };
    for (uint32_t at = 0; at < count; at++) {
        outline.column_count += stoa_component_of(store->schema, components[at])->leaves.count;
    }
    stoa_table *table = stoa_allocate_zeroed(store->context, header_bytes(&outline));
    if (!table) {
        return NULL;
    }
    *table = outline;
    table->holdings = (void *)(table + 1);
    table->columns = (void *)(table->holdings + count);
    table->places = (void *)(table->columns + table->column_count);

    stoa_column *column = table->columns;
    for (uint32_t at = 0; at < count; at++) {
        const stoa_component_info *info = stoa_component_of(store->schema, components[at]);
        table->holdings[at] = (stoa_holding){.component = components[at],
                                             .layout = info->layout,
                                             .columns = column,
                                             .column_count = info->leaves.count,
                                             .are_words = !info->layout->has_refs};
        table->places[components[at]] = (uint16_t)(at + 1);
        table->mask |= components[at] < 64 ? 1ULL << components[at] : 0;
        table->key += info->key;
        table->has_refs |= info->layout->has_refs;
        for (uint32_t index = 0; index < info->leaves.count; index++) {
            const stoa_leaf *leaf = &info->leaves.items[index];
            table->holdings[at].are_words &= leaf->size == sizeof(uint32_t);
            *column++ = (stoa_column){.size = leaf->size,
                                      .offset = leaf->offset,
                                      .type = stoa_type_of(store->schema, leaf->type)};
        }
    }
    return table;
}

static uint64_t column_bytes(const stoa_column *column) {
    return (uint64_t)column->capacity * column->size;
}

void stoa_release_block(const stoa_store *store, void *block, uint64_t size) {
    if (block && store->loan_hook) {
        store->loan_hook(0, block, 0, false);
    }
    stoa_release(store->context, block, size);
}

static stoa_status resize_column(stoa_store *store, stoa_column *column, uint32_t count,
                                 uint32_t capacity) {
    if (column->capacity == capacity || column->size == 0) {
        return STOA_OK;
    }
    uint8_t *data = NULL;
    if (capacity > 0) {
        data = stoa_allocate_aligned(store->context, (uint64_t)capacity * column->size,
                                     COLUMN_ALIGNMENT);
        if (!data) {
            return STOA_ERROR_LIMIT;
        }
        if (count > 0) {
            memcpy(data, column->data, (size_t)count * column->size);
        }
    }
    stoa_release_block(store, column->data, column_bytes(column));
    column->data = data;
    column->capacity = capacity;
    return STOA_OK;
}

static stoa_status resize(stoa_store *store, stoa_table *table, uint32_t capacity) {
    table->version = ++store->layout_version;
    // The table's capacity must hold for every column even if one of them fails.
    if (capacity < table->capacity) {
        table->capacity = capacity;
    }
    // The handles go first: they are wider than most fields, which then fit where they were.
    STOA_TRY(resize_column(store, &table->entities, table->count, capacity));
    for (uint32_t at = 0; at < table->column_count; at++) {
        STOA_TRY(resize_column(store, &table->columns[at], table->count, capacity));
    }
    for (uint32_t at = 0; at < table->holding_count; at++) {
        STOA_TRY(resize_column(store, &table->holdings[at].stamps, table->count, capacity));
    }
    table->capacity = capacity;
    return STOA_OK;
}

stoa_status stoa_table_grow(stoa_store *store, stoa_table *table, uint32_t extra) {
    uint64_t needed = (uint64_t)table->count + extra;
    if (needed > STOA_MAX_ENTITIES) {
        return STOA_FAIL(store->context, STOA_ERROR_LIMIT,
                         "Cannot add %u rows: a world has at most %u entities.", extra,
                         STOA_MAX_ENTITIES);
    }
    uint32_t capacity = stoa_round_up((uint32_t)needed, STOA_ROW_PADDING);
    if (capacity < 2 * table->capacity) {
        capacity = 2 * table->capacity;
    }
    uint32_t before = table->capacity;
    stoa_status status = resize(store, table, capacity);
    if (status != STOA_OK) {
        // Give back what the first columns took, or they would starve every smaller request.
        stoa_error error = store->context->error;
        store->context->overdraft++;
        (void)resize(store, table, before);
        store->context->overdraft--;
        store->context->error = error;
    }
    return status;
}

static void free_shadows(stoa_store *store, stoa_table *table) {
    for (uint32_t at = 0; at < table->holding_count; at++) {
        STOA_FREE(store->context, table->holdings[at].shadow);
    }
}

stoa_status stoa_table_shrink(stoa_store *store, stoa_table *table) {
    free_shadows(store, table);
    return resize(store, table, stoa_round_up(table->count, STOA_ROW_PADDING));
}

void stoa_table_free(stoa_store *store, stoa_table *table) {
    if (table) {
        stoa_rows_release(store, table, 0, table->count);
        table->count = 0;
        STOA_FREE(store->context, table->audience.members);
        // Shrinking to nothing allocates nothing.
        (void)stoa_table_shrink(store, table);
        stoa_release(store->context, table, header_bytes(table));
    }
}

stoa_status stoa_table_add_stamps(stoa_store *store, const stoa_table *table,
                                  stoa_holding *holding) {
    if (holding->stamps.size != 0) {
        return STOA_OK;
    }
    stoa_column stamps = {.size = sizeof(stoa_stamp)};
    STOA_TRY(resize_column(store, &stamps, 0, table->capacity));
    if (stamps.data) {
        memset(stamps.data, 0, (size_t)column_bytes(&stamps));
    }
    holding->stamps = stamps;
    return STOA_OK;
}

stoa_status stoa_table_add_columns(stoa_store *store, const stoa_table *table,
                                   stoa_component component, uint32_t capacity) {
    const stoa_holding *holding = stoa_holding_in(table, component);
    for (uint32_t at = 0; at < holding->column_count; at++) {
        STOA_TRY(resize_column(store, &holding->columns[at], 0, capacity));
    }
    return STOA_OK;
}

void stoa_table_take_over(stoa_store *store, stoa_table *table, stoa_table *old,
                          stoa_component component) {
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_holding *from = &old->holdings[at];
        stoa_holding *to = &table->holdings[at];
        to->tracking = from->tracking;
        to->stamp = from->stamp;
        to->writes = from->writes;
        to->stamps = from->stamps;
        from->stamps = (stoa_column){0};
        for (uint32_t index = 0; index < from->column_count; index++) {
            stoa_column *column = &from->columns[index];
            if (from->component == component) {
                stoa_values_release(store->schema, column->type, column->data, old->count);
            } else {
                to->columns[index] = *column;
                column->data = NULL;
                column->capacity = 0;
            }
        }
    }
    const stoa_table layout = *table;
    *table = *old;
    table->holdings = layout.holdings;
    table->columns = layout.columns;
    table->column_count = layout.column_count;
    table->places = layout.places;
    table->has_refs = layout.has_refs;
    table->version = ++store->layout_version;
    old->count = 0;
    old->entities = (stoa_column){0};
    old->audience = (stoa_audience){0};
}

uint64_t stoa_table_size_in_bytes(const stoa_table *table) {
    uint64_t bytes = column_bytes(&table->entities);
    for (uint32_t at = 0; at < table->column_count; at++) {
        bytes += column_bytes(&table->columns[at]);
    }
    for (uint32_t at = 0; at < table->holding_count; at++) {
        bytes += column_bytes(&table->holdings[at].stamps) + table->holdings[at].shadow.capacity;
    }
    return bytes;
}
