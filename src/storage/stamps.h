// When each value was last written, as coarsely as nobody minds.
#ifndef STOA_STAMPS_H
#define STOA_STAMPS_H

#include "storage/table.h"

static inline stoa_tracking stoa_tracking_of(const stoa_store *store, stoa_component component) {
    return component < store->tracking.count ? (stoa_tracking)store->tracking.items[component]
                                             : STOA_TRACK_COLUMNS;
}

// Sets how closely a component is followed. Once rows have stamps they keep them, so going back to
// STOA_TRACK_COLUMNS is not allowed, and only the first call for a component can fail.
stoa_status stoa_stamps_track(stoa_store *store, stoa_component component, stoa_tracking tracking);

static inline stoa_stamp *stoa_row_stamps(const stoa_holding *holding) {
    return (void *)holding->stamps.data;
}

static inline stoa_stamp stoa_stamp_of(const stoa_holding *holding, uint32_t row) {
    if (holding->tracking != STOA_TRACK_COLUMNS &&
        stoa_row_stamps(holding)[row].revision > holding->stamp.revision) {
        return stoa_row_stamps(holding)[row];
    }
    return holding->stamp;
}

// For rows with stamps of their own: gives `count` of them, from `target_row` on, the stamps that
// they had in `source`. They come after all the others of `target`.
void stoa_stamps_carry(const stoa_holding *source, uint32_t row, stoa_holding *target,
                       uint32_t target_row, uint32_t count);

// For other rows: makes the one stamp of `target`, which may be NULL, cover those from `source`.
static inline void stoa_stamps_merge(const stoa_holding *source, stoa_holding *target) {
    if (target && target->stamp.revision < source->stamp.revision) {
        target->stamp = source->stamp;
    }
}

#endif
