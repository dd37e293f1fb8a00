// Rows are compared a column at a time, which keeps the loops free of branches.
#include "query/replica.h"

#include "base/copy.h"
#include "schema/value.h"
#include "storage/rows.h"

static const stoa_type_info *layout_of(const stoa_store *store, const stoa_replica *copy,
                                       uint32_t term) {
    return stoa_component_of(store->schema, copy->view->data.items[term].component)->layout;
}

static stoa_entity entity_at(const uint8_t *entry) {
    stoa_entity entity;
    memcpy(&entity, entry, sizeof entity);
    return entity;
}

static void release_entry(stoa_store *store, const stoa_replica *copy, const uint8_t *entry) {
    const uint8_t *held = entry + sizeof(stoa_entity);
    for (uint32_t term = 0; term < copy->view->data.count; term++) {
        const stoa_type_info *layout = layout_of(store, copy, term);
        stoa_values_release(store->schema, layout, held + 1, *held);
        held += 1 + layout->size;
    }
}

void stoa_replica_open(const stoa_store *store, const stoa_view *view, stoa_replica *copy) {
    *copy = (stoa_replica){.view = view, .entry_size = sizeof(stoa_entity)};
    for (uint32_t term = 0; term < view->data.count; term++) {
        copy->entry_size += 1 + layout_of(store, copy, term)->size;
    }
}

void stoa_replica_close(stoa_store *store, stoa_replica *copy) {
    for (uint32_t offset = 0; offset < copy->entries.count; offset += copy->entry_size) {
        release_entry(store, copy, copy->entries.items + offset);
    }
    STOA_FREE(store->context, copy->entries);
    STOA_FREE(store->context, copy->entry_by_slot);
}

stoa_status stoa_replica_reserve(stoa_store *store, stoa_replica *copy, uint32_t size) {
    uint64_t bytes = (uint64_t)size * copy->entry_size;
    STOA_TRY(STOA_EXTEND(store->context, copy->entry_by_slot, store->records.count));
    return STOA_RESERVE(store->context, copy->entries,
                        bytes > copy->entries.count ? bytes - copy->entries.count : 0);
}

void stoa_replica_drop_departed(stoa_store *store, stoa_replica *copy, uint32_t offset,
                                stoa_list *removed) {
    while (offset < copy->entries.count) {
        uint8_t *entry = copy->entries.items + offset;
        stoa_entity entity = entity_at(entry);
        const stoa_record *record = stoa_record_of(store, entity);
        if (record && stoa_view_matches_table(copy->view, stoa_table_of(store, record))) {
            return;
        }
        ((stoa_entity *)removed->items)[removed->count++] = entity;
        release_entry(store, copy, entry);
        copy->entries.count -= copy->entry_size;
        memmove(entry, copy->entries.items + copy->entries.count, copy->entry_size);
        copy->entry_by_slot.items[stoa_slot_of(entity_at(entry))] = offset + 1;
        copy->entry_by_slot.items[stoa_slot_of(entity)] = 0;
    }
}

// Rows whose entries follow one another too, as they do until rows are reordered.
typedef struct run {
    uint8_t *entries;
    uint32_t stride;
    uint32_t row;
    uint32_t count;
    uint32_t *differences; // for each row: not 0 if any was found
} run;

static void compare_words(run rows, const uint32_t *cells, uint32_t offset) {
    uint8_t *place = rows.entries + offset;
    for (uint32_t at = 0; at < rows.count; at++, place += rows.stride) {
        uint32_t now = cells[at];
        uint32_t before;
        memcpy(&before, place, sizeof before);
        memcpy(place, &now, sizeof now);
        rows.differences[at] |= now ^ before;
    }
}

static void compare_cells(run rows, const stoa_column *column, uint32_t offset) {
    uint8_t *place = rows.entries + offset;
    for (uint32_t at = 0; at < rows.count; at++, place += rows.stride) {
        const uint8_t *cell = stoa_cell_of(column, rows.row + at);
        rows.differences[at] |= stoa_cells_differ(cell, place, column->size);
        stoa_copy_cell(place, cell, column->size);
    }
}

// Compares one term, whose held flag is at `offset` in an entry.
static void compare_term(stoa_store *store, run rows, const stoa_type_info *layout,
                         const stoa_holding *holding, uint32_t offset) {
    uint8_t held = holding != NULL;
    bool has_refs = layout->has_refs;
    uint8_t *flag = rows.entries + offset;
    for (uint32_t at = 0; at < rows.count; at++, flag += rows.stride) {
        if (has_refs) {
            // The table keeps alive whatever is still to be compared.
            stoa_values_release(store->schema, layout, flag + 1, *flag);
        }
        if (*flag != held) {
            rows.differences[at] = true;
            *flag = held;
        }
    }
    for (uint32_t at = 0; holding && at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        if (column->size == sizeof(uint32_t)) {
            compare_words(rows, stoa_word_of(column, rows.row), offset + 1 + column->offset);
        } else {
            compare_cells(rows, column, offset + 1 + column->offset);
        }
    }
    for (uint32_t at = 0; has_refs && at < rows.count; at++) {
        stoa_values_retain(store->schema, layout, rows.entries + at * rows.stride + offset + 1,
                           held);
    }
}

static void compare_run(stoa_store *store, const stoa_replica *copy, const stoa_table *table,
                        run rows) {
    uint32_t offset = sizeof(stoa_entity);
    for (uint32_t term = 0; term < copy->view->data.count; term++) {
        const stoa_holding *holding =
            stoa_holding_of(table, copy->view->data.items[term].component);
        const stoa_type_info *layout = layout_of(store, copy, term);
        if (holding) {
            stoa_rows_pull(store, table, holding, rows.row, rows.count);
        }
        compare_term(store, rows, layout, holding, offset);
        offset += 1 + layout->size;
    }
}

static STOA_APART uint32_t add_entry(stoa_replica *copy, stoa_entity entity, stoa_list *added) {
    uint32_t offset = copy->entries.count;
    memset(copy->entries.items + offset, 0, copy->entry_size);
    memcpy(copy->entries.items + offset, &entity, sizeof entity);
    copy->entries.count += copy->entry_size;
    copy->entry_by_slot.items[stoa_slot_of(entity)] = offset + 1;
    ((stoa_entity *)added->items)[added->count++] = entity;
    return offset + 1;
}

void stoa_replica_compare(stoa_store *store, stoa_replica *copy, const stoa_table *table,
                          uint32_t row, uint32_t count, stoa_changes *changes) {
    const stoa_entity *entities = stoa_table_entities(table);
    stoa_entity *changed = (stoa_entity *)changes->changed.items + changes->changed.count;
    uint32_t differences[STOA_REPLICA_ROWS] = {0};
    for (uint32_t at = 0; at < count;) {
        stoa_entity entity = entities[row + at];
        uint32_t known = copy->entry_by_slot.items[stoa_slot_of(entity)];
        uint32_t offset = (known != 0 ? known : add_entry(copy, entity, &changes->added)) - 1;
        run rows = {copy->entries.items + offset, copy->entry_size, row + at, 1, differences + at};
        uint32_t most = (copy->entries.count - offset) / rows.stride;
        most = most < count - at ? most : count - at;
        while (rows.count < most && entity_at(rows.entries + rows.count * rows.stride) ==
                                        entities[rows.row + rows.count]) {
            rows.count++;
        }
        compare_run(store, copy, table, rows);
        for (uint32_t index = 0; known != 0 && index < rows.count; index++) {
            if (rows.differences[index] != 0) {
                *changed++ = entities[rows.row + index];
            }
        }
        at += rows.count;
    }
    changes->changed.count = (uint32_t)(changed - (const stoa_entity *)changes->changed.items);
}
