// Partial writes: of a value that is held, or else of one whose addition is queued.
#include "storage/rows.h"
#include "world/links.h"
#include "world/move.h"
#include "world/queue.h"

// What a partial write applies to. An entity that was despawned in this walk may have neither.
typedef struct target {
    const stoa_record *record;
    const stoa_table *table;
    stoa_holding *holding;
    const stoa_command_part *queued;
} target;

static inline stoa_status find_target(stoa_world *world, stoa_entity entity,
                                      stoa_component component, target *found) {
    STOA_TRY(stoa_components_check_small(&world->schema, component));
    STOA_TRY(stoa_schedule_allow(&world->schedule, component, STOA_ACCESS_WRITE));
    stoa_record *record;
    STOA_TRY(stoa_world_find(world, entity, &record));
    const stoa_table *table = stoa_table_of(&world->store, record);
    *found = (target){record, table, table ? stoa_holding_of(table, component) : NULL, NULL};
    if (found->holding || !stoa_record_alive(record)) {
        return STOA_OK;
    }
    found->queued = stoa_queue_find(world, stoa_slot_of(entity), component);
    if (!found->queued || !stoa_part_gives(found->queued)) {
        return stoa_world_refuse_missing(world, entity, component);
    }
    return STOA_OK;
}

stoa_status stoa_draft(stoa_world *world, stoa_entity entity, stoa_component component,
                       void *value) {
    target found;
    STOA_TRY(find_target(world, entity, component, &found));
    if (found.holding) {
        stoa_rows_read(&world->store, found.table, found.holding, found.record->row, value);
        return STOA_OK;
    }
    const stoa_type_info *layout = stoa_component_of(&world->schema, component)->layout;
    bool has_value = found.queued && found.queued->head.mode == STOA_PART_VALUE;
    memcpy(value, has_value ? stoa_part_value(found.queued) : layout->defaults, layout->size);
    return STOA_OK;
}

static STOA_COLD stoa_status check_links(stoa_world *world, const target *found,
                                         const stoa_part *part) {
    STOA_TRY(stoa_links_check_patch(world, part->component));
    // A target that was despawned in this walk keeps its links until that ends.
    bool keeps_target =
        found->holding && memcmp(stoa_cell_of(found->holding->columns, found->record->row),
                                 part->value, sizeof(stoa_entity)) == 0;
    return keeps_target || !stoa_record_alive(found->record)
               ? STOA_OK
               : stoa_links_check(world, part->component, part->value, false);
}

stoa_status stoa_update(stoa_world *world, stoa_entity entity, stoa_component component,
                        const void *value) {
    target found;
    STOA_TRY(find_target(world, entity, component, &found));
    const stoa_part part = {.component = component, .value = value};
    if (value && stoa_component_of(&world->schema, component)->is_relation) {
        STOA_TRY(check_links(world, &found, &part));
    }
    if (!found.holding || !stoa_record_alive(found.record)) {
        return stoa_edit(world, entity, &part, 1);
    }
    if (!value) {
        return STOA_OK;
    }
    // Unlike an edit, this leaves a queued removal standing.
    STOA_TRY(found.holding->layout->has_refs ? stoa_part_check(world, &part) : STOA_OK);
    if (found.holding->tracking == STOA_TRACK_STREAM) {
        STOA_TRY(stoa_tracker_reserve(&world->store, &world->tracker, component, 1));
    }
    stoa_move_write(world, found.table, found.holding, found.record->row, value);
    stoa_world_audit(world);
    return STOA_OK;
}
