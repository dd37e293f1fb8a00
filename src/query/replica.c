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
        const stoa_table *table = stoa_table_of_bits(store, stoa_record_bits_of(store, entity));
        if (stoa_view_matches_table(copy->view, table)) {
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

// A row that is being compared.
typedef struct candidate {
    uint8_t *entry;
    uint32_t row;
    uint32_t difference; // not 0 if any was found
    uint32_t is_new;
} candidate;

typedef struct candidates {
    candidate *first;
    candidate *end;
} candidates;

static void compare_words(candidates some, const uint8_t *cells, uint32_t offset) {
    for (candidate *each = some.first; each < some.end; each++) {
        uint32_t now;
        uint32_t before;
        memcpy(&now, cells + (size_t)each->row * sizeof now, sizeof now);
        memcpy(&before, each->entry + offset, sizeof before);
        memcpy(each->entry + offset, &now, sizeof now);
        each->difference |= now ^ before;
    }
}

static void compare_cells(candidates some, const stoa_column *column, uint32_t offset) {
    for (candidate *each = some.first; each < some.end; each++) {
        const uint8_t *cell = stoa_cell_of(column, each->row);
        each->difference |= stoa_cells_differ(cell, each->entry + offset, column->size);
        stoa_copy_cell(each->entry + offset, cell, column->size);
    }
}

// Compares one term, whose held flag is at `offset` in an entry.
static void compare_term(stoa_store *store, candidates some, const stoa_type_info *layout,
                         const stoa_holding *holding, uint32_t offset) {
    // The table keeps alive whatever is still to be compared.
    for (const candidate *each = some.first; layout->has_refs && each < some.end; each++) {
        stoa_values_release(store->schema, layout, each->entry + offset + 1, each->entry[offset]);
    }
    uint8_t held = holding != NULL;
    for (candidate *each = some.first; each < some.end; each++) {
        each->difference |= each->entry[offset] ^ held;
        each->entry[offset] = held;
    }
    for (uint32_t at = 0; holding && at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        if (column->size == sizeof(uint32_t)) {
            compare_words(some, column->data, offset + 1 + column->offset);
        } else {
            compare_cells(some, column, offset + 1 + column->offset);
        }
    }
    for (const candidate *each = some.first; layout->has_refs && each < some.end; each++) {
        stoa_values_retain(store->schema, layout, each->entry + offset + 1, held);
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
                          const uint32_t *rows, uint32_t count, stoa_changes *changes) {
    candidate block[STOA_REPLICA_ROWS];
    const stoa_entity *entities = stoa_table_entities(table);
    const uint32_t *entry_by_slot = copy->entry_by_slot.items;
    uint8_t *entries = copy->entries.items;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t known = entry_by_slot[stoa_slot_of(entities[rows[at]])];
        uint32_t place = known != 0 ? known : add_entry(copy, entities[rows[at]], &changes->added);
        block[at] = (candidate){entries + place - 1, rows[at], 0, known == 0};
    }
    candidates some = {block, block + count};
    uint32_t offset = sizeof(stoa_entity);
    for (uint32_t term = 0; count > 0 && term < copy->view->data.count; term++) {
        const stoa_holding *holding =
            stoa_holding_of(table, copy->view->data.items[term].component);
        if (holding) {
            stoa_rows_pull(store, table, holding, rows[0], rows[count - 1] + 1 - rows[0]);
        }
        compare_term(store, some, layout_of(store, copy, term), holding, offset);
        offset += 1 + layout_of(store, copy, term)->size;
    }
    stoa_entity *changed = (stoa_entity *)changes->changed.items + changes->changed.count;
    for (const candidate *each = some.first; each < some.end; each++) {
        if (each->difference != 0 && !each->is_new) {
            *changed++ = entities[each->row];
        }
    }
    changes->changed.count = (uint32_t)(changed - (const stoa_entity *)changes->changed.items);
}
