// Looks upwards from the floor, or else through the rows.
#include "storage/floor.h"

#include "storage/slots.h"

static bool has_slot(const stoa_store *store, const stoa_table *table, uint32_t slot) {
    return slot < store->records.count && store->records.items[slot].table == table->id;
}

// One low slot that comes and goes, as freed ones do, then leaves the floor where it is.
void stoa_table_note_stray(const stoa_store *store, stoa_table *table, uint32_t slot) {
    if (table->stray == slot || !has_slot(store, table, table->stray)) {
        table->stray = slot;
    } else {
        table->floor = slot;
    }
}

uint32_t stoa_table_lowest(const stoa_store *store, stoa_table *table) {
    uint32_t end = table->floor + table->count;
    uint32_t lowest = table->floor;
    while (lowest < end && !has_slot(store, table, lowest)) {
        lowest++;
    }
    if (lowest == end) {
        // The next slot is further off than the table is long.
        lowest = store->records.count;
        for (uint32_t row = 0; row < table->count; row++) {
            uint32_t slot = stoa_slot_of(stoa_table_entities(table)[row]);
            lowest = slot < lowest && slot != table->stray ? slot : lowest;
        }
    }
    table->floor = lowest;
    return table->stray < lowest && has_slot(store, table, table->stray) ? table->stray : lowest;
}
