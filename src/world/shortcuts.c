// Reads and writes one cell, with as few steps as the checks allow.
#include "world/numbers.h"

#include <math.h>

typedef struct cell {
    const stoa_table *table;
    stoa_holding *holding;
    uint32_t row;
    uint8_t *bytes;
} cell;

static inline bool find(stoa_world *world, stoa_entity entity, stoa_number_place place,
                        stoa_access access, cell *found) {
    const stoa_record *record = stoa_record_of(&world->store, entity);
    if (!record || (record->flags & ~STOA_ENTITY_EDITED) != STOA_ENTITY_LIVE ||
        stoa_schedule_allow(&world->schedule, place.component, access) != STOA_OK) {
        return false;
    }
    found->table = stoa_table_of(&world->store, record);
    found->holding = stoa_holding_of(found->table, place.component);
    if (!found->holding || found->table->lent) {
        return false;
    }
    found->row = record->row;
    found->bytes = stoa_cell_of(&found->holding->columns[place.leaf], record->row) + place.offset;
    return true;
}

static double load(const void *bytes, stoa_kind kind) {
    switch (kind) {
    case STOA_KIND_F64:
        return *(const double *)bytes;
    case STOA_KIND_I8:
        return *(const int8_t *)bytes;
    case STOA_KIND_U8:
        return *(const uint8_t *)bytes;
    case STOA_KIND_I16:
        return *(const int16_t *)bytes;
    case STOA_KIND_U16:
        return *(const uint16_t *)bytes;
    case STOA_KIND_I32:
        return *(const int32_t *)bytes;
    default:
        return *(const uint32_t *)bytes;
    }
}

bool stoa_field_read(stoa_world *world, stoa_entity entity, stoa_number_place place,
                     double *value) {
    cell found;
    if (!find(world, entity, place, STOA_ACCESS_READ, &found)) {
        return false;
    }
    const void *bytes = found.bytes;
    *value = place.kind == STOA_KIND_F32 ? *(const float *)bytes : load(bytes, place.kind);
    return true;
}

// The integer part modulo 2^32; 0 for NaN and the infinities.
static uint32_t wrap(double value) {
    double reduced = value - trunc(value / 0x1p32) * 0x1p32;
    return isnan(reduced) ? 0 : (uint32_t)(int64_t)reduced;
}

bool stoa_field_write(stoa_world *world, stoa_entity entity, stoa_number_place place,
                      double value) {
    cell found;
    if (!find(world, entity, place, STOA_ACCESS_WRITE, &found) ||
        (found.holding->tracking == STOA_TRACK_STREAM &&
         stoa_tracker_reserve(&world->store, &world->tracker, place.component, 1) != STOA_OK)) {
        return false;
    }
    void *bytes = found.bytes;
    if (place.kind == STOA_KIND_F32) {
        *(float *)bytes = (float)value;
    } else if (place.kind == STOA_KIND_F64) {
        *(double *)bytes = value;
    } else if (place.kind >= STOA_KIND_I32) {
        *(uint32_t *)bytes = wrap(value);
    } else if (place.kind >= STOA_KIND_I16) {
        *(uint16_t *)bytes = (uint16_t)wrap(value);
    } else {
        *(uint8_t *)bytes = (uint8_t)wrap(value);
    }
    stoa_tracker_record(&world->store, &world->tracker, found.table, found.holding, found.row, 1);
    return true;
}
