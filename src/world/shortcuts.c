// Reads and writes cells, with as few steps as the checks allow.
#include "world/shortcuts.h"

#include "base/copy.h"
#include "storage/rows.h"

#include <math.h>

typedef struct held_value {
    const stoa_table *table;
    stoa_holding *holding;
    uint32_t row;
} held_value;

static STOA_INLINE bool find(stoa_world *world, stoa_entity entity, stoa_component component,
                             stoa_access access, held_value *found) {
    uint64_t bits;
    if (!stoa_record_read(&world->store, entity, &bits) ||
        (bits >> STOA_FLAGS_SHIFT & ~STOA_ENTITY_EDITED) != STOA_ENTITY_LIVE) {
        return false;
    }
    found->table = stoa_table_of_bits(&world->store, bits);
    if (!found->table || found->table->lent || !stoa_table_holds(found->table, component)) {
        return false;
    }
    found->holding = stoa_holding_in(found->table, component);
    found->row = (uint32_t)bits & STOA_SLOT_MASK;
    return stoa_schedule_allows(&world->schedule, component, access);
}

static STOA_INLINE void *bytes_of(const held_value *found, stoa_number_place place) {
    return stoa_cell_of(&found->holding->columns[place.leaf], found->row) + place.offset;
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
    held_value found;
    if (!find(world, entity, place.component, STOA_ACCESS_READ, &found)) {
        return false;
    }
    const void *bytes = bytes_of(&found, place);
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
    held_value found;
    if (!find(world, entity, place.component, STOA_ACCESS_WRITE, &found) ||
        (found.holding->tracking == STOA_TRACK_STREAM &&
         stoa_tracker_reserve(&world->store, &world->tracker, place.component, 1) != STOA_OK)) {
        return false;
    }
    void *bytes = bytes_of(&found, place);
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

bool stoa_shortcut_get(stoa_world *world, stoa_entity entity, stoa_component component,
                       uint8_t *value) {
    held_value found;
    if (!find(world, entity, component, STOA_ACCESS_READ, &found)) {
        return false;
    }
    if (value && !found.holding->are_words) {
        stoa_rows_read(&world->store, found.table, found.holding, found.row, value);
        return true;
    }
    const stoa_column *column = found.holding->columns;
    for (uint32_t left = value ? found.holding->column_count : 0; left > 0; left--) {
        memcpy(value, stoa_word_of(column++, found.row), sizeof(uint32_t));
        value += sizeof(uint32_t);
    }
    return true;
}

static STOA_APART stoa_status patch_draft(stoa_world *world, stoa_entity entity,
                                          stoa_component component, uint8_t *value,
                                          uint32_t leaves) {
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    uint8_t *draft = value + info->layout->size;
    STOA_TRY(stoa_draft(world, entity, component, draft));
    for (const stoa_leaf *leaf = info->leaves.items; leaves != 0; leaves >>= 1, leaf++) {
        memcpy(draft + leaf->offset, value + leaf->offset, leaves & 1 ? leaf->size : 0);
    }
    return stoa_update(world, entity, component, draft);
}

// A stream needs room first, and a relation's target a check.
static STOA_INLINE bool is_closely_watched(const stoa_world *world, const stoa_holding *holding) {
    return holding->tracking >= STOA_TRACK_ROWS &&
           (holding->tracking == STOA_TRACK_STREAM ||
            stoa_component_of(&world->schema, holding->component)->is_relation);
}

stoa_status stoa_shortcut_patch(stoa_world *world, stoa_entity entity, stoa_component component,
                                uint8_t *value, uint32_t leaves) {
    held_value found;
    if (!find(world, entity, component, STOA_ACCESS_WRITE, &found) ||
        is_closely_watched(world, found.holding)) {
        return patch_draft(world, entity, component, value, leaves);
    }
    const stoa_column *columns = found.holding->columns;
    bool are_words = found.holding->are_words;
    for (; leaves != 0; leaves &= leaves - 1) {
        uint32_t leaf = (uint32_t)__builtin_ctz(leaves);
        const stoa_column *column = &columns[leaf];
        if (are_words) {
            memcpy(stoa_word_of(column, found.row), value + leaf * sizeof(uint32_t),
                   sizeof(uint32_t));
        } else {
            stoa_copy_cell(stoa_cell_of(column, found.row), value + column->offset, column->size);
        }
    }
    stoa_tracker_record(&world->store, &world->tracker, found.table, found.holding, found.row, 1);
    return STOA_OK;
}
