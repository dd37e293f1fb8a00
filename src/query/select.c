// Marks the chosen slots in a bitmap, which gives slot order without sorting.
#include "query/select.h"

#include "query/cells.h"
#include "schema/component.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "storage/floor.h"
#include "storage/keys.h"
#include "storage/slots.h"
#include "storage/tables.h"

enum {
    WORD_BITS = 64
};

void stoa_selector_free(stoa_store *store, stoa_selector *selector) {
    STOA_FREE(store->context, selector->chosen);
    STOA_FREE(store->context, selector->value);
}

// Tests one condition, and those nested in it, against `size` packed bytes.
static bool passes(const stoa_schema *schema, const stoa_condition *condition, const uint8_t *bytes,
                   uint32_t size) {
    const stoa_type_info *type = stoa_type_of(schema, condition->type);
    if (condition->offset > size || type->size > size - condition->offset) {
        return false;
    }
    const uint8_t *part = bytes + condition->offset;
    if (condition->value) {
        return stoa_values_match(schema, type, part, condition->value);
    }
    stoa_ref ref = stoa_load_ref(part);
    const stoa_blob *list = stoa_heap_holds(schema, ref) ? stoa_blob_of(schema, ref) : NULL;
    if (!list ||
        list->size != (uint64_t)condition->length * stoa_type_of(schema, type->item)->size) {
        return false;
    }
    for (uint32_t at = 1; at <= condition->nested; at += 1 + condition[at].nested) {
        if (!passes(schema, &condition[at], list->content, list->size)) {
            return false;
        }
    }
    return true;
}

static bool row_passes(const stoa_store *store, uint8_t *value, const stoa_table *table,
                       uint32_t row, const stoa_condition *conditions, uint32_t count) {
    const stoa_holding *loaded = NULL;
    for (uint32_t at = 0; at < count; at += 1 + conditions[at].nested) {
        const stoa_holding *holding = stoa_holding_of(table, conditions[at].component);
        if (!holding) {
            return false;
        }
        if (holding != loaded) {
            stoa_rows_read(store, table, holding, row, value);
            loaded = holding;
        }
        if (!passes(store->schema, &conditions[at], value, holding->layout->size)) {
            return false;
        }
    }
    return true;
}

static stoa_status prepare(stoa_store *store, stoa_selector *selector,
                           const stoa_condition *conditions, uint32_t count) {
    const stoa_schema *schema = store->schema;
    for (uint32_t at = 0; at < count; at++) {
        const stoa_condition *condition = &conditions[at];
        STOA_TRY(stoa_components_check_small(schema, condition->component));
        if (condition->type >= schema->types.count || condition->nested >= count - at ||
            (!condition->value && stoa_type_of(schema, condition->type)->kind != STOA_KIND_LIST)) {
            return STOA_FAIL(store->context, STOA_ERROR_SHAPE,
                             "Condition %u has a wrong type, or more nested ones than follow it.",
                             at + 1);
        }
        STOA_TRY(STOA_EXTEND(store->context, selector->value,
                             stoa_component_of(schema, condition->component)->layout->size + 1));
    }
    return STOA_EXTEND(store->context, selector->chosen, store->records.count / WORD_BITS + 1);
}

static uint32_t row_bytes(const stoa_store *store, const stoa_view *view) {
    uint32_t size = sizeof(stoa_row);
    for (uint32_t at = 0; at < view->terms.count; at++) {
        stoa_term term = view->terms.items[at];
        if (stoa_term_is_data(term)) {
            size += stoa_cell_bytes(stoa_component_of(store->schema, term.component)->layout);
        }
    }
    return size;
}

static void copy_row(const stoa_store *store, const stoa_view *view, uint32_t slot,
                     stoa_bytes *buffer) {
    const stoa_record *record = &store->records.items[slot];
    const stoa_table *table = stoa_table_of(store, record);
    uint8_t *start = buffer->items + buffer->count;
    uint32_t size = sizeof(stoa_row);
    for (uint32_t at = 0; at < view->terms.count; at++) {
        stoa_term term = view->terms.items[at];
        if (stoa_term_is_data(term)) {
            size += stoa_cell_fill(store, table, record->row, term.component, start + size)->size;
        }
    }
    *(stoa_row *)(void *)start =
        (stoa_row){stoa_handle_of(store, slot), stoa_key_of_slot(store, slot), size};
    buffer->count += size;
}

stoa_status stoa_select_rows(stoa_store *store, stoa_selector *selector, const stoa_view *view,
                             const stoa_condition *conditions, uint32_t count, stoa_bytes *buffer,
                             stoa_list *rows) {
    STOA_TRY(prepare(store, selector, conditions, count));
    uint64_t *chosen = selector->chosen.items;
    uint32_t chosen_count = 0;
    uint32_t first_word = UINT32_MAX;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        for (uint32_t row = 0; row < table->count; row++) {
            if (row_passes(store, selector->value.items, table, row, conditions, count)) {
                uint32_t slot = stoa_slot_of(stoa_table_entities(table)[row]);
                chosen[slot / WORD_BITS] |= 1ULL << slot % WORD_BITS;
                first_word = slot / WORD_BITS < first_word ? slot / WORD_BITS : first_word;
                chosen_count++;
            }
        }
    }
    buffer->count = 0;
    stoa_status status =
        STOA_RESERVE(store->context, *buffer, (uint64_t)chosen_count * row_bytes(store, view));
    // The bits must be cleared even when there is no room for the rows.
    for (uint32_t word = first_word, left = chosen_count; left > 0; word++) {
        for (; chosen[word] != 0; chosen[word] &= chosen[word] - 1, left--) {
            if (status == STOA_OK) {
                copy_row(store, view, word * WORD_BITS + (uint32_t)__builtin_ctzll(chosen[word]),
                         buffer);
            }
        }
    }
    *rows = (stoa_list){buffer->items, chosen_count};
    return status;
}

stoa_entity stoa_select_lowest(const stoa_store *store, const stoa_view *view) {
    uint32_t lowest = UINT32_MAX;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        stoa_table *table = view->tables.items[at];
        uint32_t slot = table->count > 0 ? stoa_table_lowest(store, table) : UINT32_MAX;
        lowest = slot < lowest ? slot : lowest;
    }
    return lowest == UINT32_MAX ? STOA_NONE : stoa_handle_of(store, lowest);
}
