// Turns on stamps for each row, and keeps them true when rows move.
#include "storage/stamps.h"

stoa_status stoa_stamps_track(stoa_store *store, stoa_component component, stoa_tracking tracking) {
    STOA_TRY(STOA_EXTEND(store->context, store->tracking, component + 1));
    // Holdings switch only when all have their column, since a move needs both ends to agree.
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t id = 1; id < store->tables.count; id++) {
            const stoa_table *table = store->tables.items[id];
            stoa_holding *holding = table ? stoa_holding_of(table, component) : NULL;
            if (holding && pass == 0) {
                STOA_TRY(stoa_table_add_stamps(store, table, holding));
            } else if (holding) {
                if (holding->tracking == STOA_TRACK_COLUMNS) {
                    // A column from an attempt that failed has missed the rows that came since.
                    for (uint32_t row = 0; row < table->count; row++) {
                        stoa_row_stamps(holding)[row] = (stoa_stamp){0};
                    }
                }
                holding->tracking = tracking;
            }
        }
    }
    store->tracking.items[component] = (uint8_t)tracking;
    return STOA_OK;
}

// Hands the stamp that covers all rows down to each, so that it will not cover newcomers.
static void spread(stoa_holding *holding, uint32_t count) {
    for (uint32_t row = 0; row < count; row++) {
        stoa_row_stamps(holding)[row] = stoa_stamp_of(holding, row);
    }
    holding->stamp = (stoa_stamp){0};
}

void stoa_stamps_carry(const stoa_holding *source, uint32_t row, stoa_holding *target,
                       uint32_t target_row, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        stoa_stamp stamp = stoa_stamp_of(source, row + at);
        if (stamp.revision < target->stamp.revision) {
            spread(target, target_row + at);
        }
        stoa_row_stamps(target)[target_row + at] = stamp;
    }
}
