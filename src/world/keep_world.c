// Reads transforms as they will be once the queue is applied, so that it works on entities that a
// walk has just spawned.
#include "world/keep_world.h"

#include "storage/hierarchy.h"
#include "storage/rows.h"
#include "world/pose.h"
#include "world/queue.h"

static bool read_as(const stoa_world *world, uint32_t slot, stoa_component component,
                    stoa_pose *pose) {
    pose->component = component;
    const stoa_command_part *queued = stoa_queue_find(world, slot, component);
    if (queued) {
        const stoa_type_info *layout = stoa_component_of(&world->schema, component)->layout;
        bool has_value = queued->head.mode == STOA_PART_VALUE;
        memcpy(pose->fields, has_value ? stoa_part_value(queued) : layout->defaults, layout->size);
        return stoa_part_gives(queued);
    }
    const stoa_record *record = &world->store.records.items[slot];
    const stoa_table *table = stoa_table_of(&world->store, record);
    const stoa_holding *holding = table ? stoa_holding_of(table, component) : NULL;
    if (holding) {
        stoa_rows_read(&world->store, table, holding, record->row, pose->fields);
    }
    return holding != NULL;
}

static bool read_pose(const stoa_world *world, uint32_t slot, stoa_pose *pose) {
    return read_as(world, slot, STOA_TRANSFORM, pose) ||
           read_as(world, slot, STOA_TRANSFORM2, pose);
}

// The space that a slot gives its children.
static stoa_space space_of(const stoa_world *world, uint32_t slot) {
    stoa_space space = STOA_WORLD_SPACE;
    for (; slot != 0; slot = stoa_link_of(&world->store, slot).parent) {
        stoa_pose pose;
        if (read_pose(world, slot, &pose)) {
            stoa_space_inherit(&pose, &space);
        }
    }
    return space;
}

stoa_status stoa_keep_world(stoa_world *world, stoa_entity child, uint32_t parent) {
    stoa_pose pose;
    if (!read_pose(world, stoa_slot_of(child), &pose)) {
        return stoa_world_refuse_missing(world, child, STOA_TRANSFORM);
    }
    STOA_TRY(stoa_world_allow(world, pose.component, STOA_ACCESS_WRITE));
    uint32_t old_parent = stoa_link_of(&world->store, stoa_slot_of(child)).parent;
    if (old_parent == parent) {
        return STOA_OK;
    }
    stoa_space from = space_of(world, old_parent);
    stoa_space to = space_of(world, parent);
    STOA_TRY(stoa_pose_transfer(&world->context, &from, &to, &pose));
    return stoa_update(world, child, pose.component, pose.fields);
}
