// Issues and frees slots, many at a time.
#include "storage/slots.h"

stoa_status stoa_slots_grow(stoa_store *store, uint32_t count) {
    uint32_t fresh = count - store->free_slots.count;
    if ((uint64_t)store->records.count - 1 + fresh > STOA_MAX_ENTITIES) {
        return STOA_FAIL(store->context, STOA_ERROR_LIMIT,
                         "Cannot spawn %u more: a world has at most %u entities. Despawn some.",
                         count, STOA_MAX_ENTITIES);
    }
    if (fresh > store->records.capacity - store->records.count) {
        STOA_TRY(STOA_RESERVE(store->context, store->records, fresh));
        store->layout_version++;
    }
    // Freeing a slot must never need memory.
    return STOA_RESERVE(store->context, store->free_slots,
                        store->records.capacity - store->free_slots.count);
}

void stoa_slots_peek(const stoa_store *store, uint32_t count, stoa_entity *entities) {
    const stoa_record *records = store->records.items;
    const uint32_t *free_slots = store->free_slots.items;
    stoa_entity base = store->handle_base;
    const stoa_entity *end = entities + count;
    for (uint32_t left = store->free_slots.count; left > 0 && entities < end; left--) {
        uint32_t slot = free_slots[left - 1];
        *entities++ = base | stoa_record_bits(&records[slot]) | slot;
    }
    for (uint32_t slot = store->records.count; entities < end; slot++) {
        *entities++ = base | slot;
    }
}

void stoa_slots_take(stoa_store *store, uint32_t count) {
    uint32_t reused = count < store->free_slots.count ? count : store->free_slots.count;
    store->free_slots.count -= reused;
    for (uint32_t left = count - reused; left > 0; left--) {
        stoa_record_set(&store->records.items[store->records.count++], 0);
    }
}

void stoa_slots_sort_free(stoa_store *store) {
    store->free_slots.count = 0;
    for (uint32_t slot = store->records.count - 1; slot > 0; slot--) {
        const stoa_record *record = &store->records.items[slot];
        if (record->flags == 0 && !stoa_record_retired(record)) {
            store->free_slots.items[store->free_slots.count++] = slot;
        }
    }
}
