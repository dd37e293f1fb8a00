// Outside a walk a batch's columns are the end of its table. Inside one no table may grow, so its
// spawns are queued, and it has columns of its own, which its end writes over the queued values.
#include "world/batch.h"

#include "schema/value.h"
#include "storage/rows.h"
#include "world/queue.h"
#include "world/submit.h"

struct stoa_batch {
    stoa_owned owned;
    uint64_t size;     // of this block
    stoa_table *table; // NULL if the spawns are queued
    uint32_t first;    // a row of the table, or else an offset in the queue
    uint32_t count;
    // If the spawns are queued: a copy of their command, and then their columns. What lies at an
    // offset in the command has its column at `count` times that offset, so the handles come first.
    _Alignas(8) uint8_t staged[];
};

static const stoa_command *model_of(const stoa_batch *batch) {
    return (const void *)batch->staged;
}

// The column for something in the model.
static uint8_t *staged_column(const stoa_batch *batch, const void *place) {
    size_t offset = (size_t)((const uint8_t *)place - batch->staged);
    return (uint8_t *)batch->staged + model_of(batch)->size + offset * batch->count;
}

// Whether a caller may write a leaf's bytes as it likes.
static bool is_plain(const stoa_world *world, stoa_component component, uint32_t leaf) {
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    return leaf < info->leaves.count && !(leaf == 0 && info->is_relation) &&
           !stoa_type_of(&world->schema, info->leaves.items[leaf].type)->has_refs;
}

// Fills the staged columns from the model, or else writes the cells that have come to differ from
// it to the queue. Those that do not may have been patched meanwhile.
static void exchange_part(const stoa_world *world, const stoa_batch *batch,
                          const stoa_command_part *part, bool is_ending) {
    stoa_component component = part->head.component;
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    const stoa_entity *entities = stoa_batch_entities(batch);
    for (uint32_t at = 0; at < info->leaves.count; at++) {
        stoa_leaf leaf = info->leaves.items[at];
        const uint8_t *initial = stoa_part_value(part) + leaf.offset;
        uint8_t *cell = staged_column(batch, initial);
        uint32_t rows = is_plain(world, component, at) ? batch->count : 0;
        for (uint32_t row = 0; row < rows; row++, cell += leaf.size) {
            if (!is_ending) {
                stoa_copy_cell(cell, initial, leaf.size);
                continue;
            }
            const stoa_command_part *queued =
                stoa_queue_find(world, stoa_slot_of(entities[row]), component);
            if (queued->head.mode == STOA_PART_VALUE && memcmp(cell, initial, leaf.size) != 0) {
                stoa_copy_cell(stoa_part_value(queued) + leaf.offset, cell, leaf.size);
            }
        }
    }
}

static void exchange(const stoa_world *world, const stoa_batch *batch, bool is_ending) {
    STOA_EACH_PART (part, model_of(batch)) {
        if (part->head.mode == STOA_PART_VALUE) {
            exchange_part(world, batch, part, is_ending);
        }
    }
}

static void destroy(stoa_world *world, void *object) {
    stoa_batch *batch = object;
    stoa_world_disown(&batch->owned);
    stoa_release(&world->context, batch, batch->size);
}

// Bare parts get their defaults as values, so that queued spawns have room for others.
static stoa_status stage_spawn(stoa_world *world, const stoa_part *parts, uint32_t count,
                               stoa_command **spawn) {
    STOA_TRY(stoa_parts_check(world, &parts, &count));
    for (uint32_t at = 0; at < count; at++) {
        stoa_part *part = &world->merged_parts.items[at];
        const stoa_component_info *info = stoa_component_of(&world->schema, part->component);
        if (!part->value && !info->is_relation && info->layout->size > 0) {
            part->value = info->layout->defaults;
        }
    }
    return stoa_command_stage(world, STOA_OPERATION_SPAWN, STOA_NONE, parts, count, spawn);
}

stoa_status stoa_batch_begin(stoa_world *world, const stoa_part *parts, uint32_t count,
                             uint32_t entity_count, stoa_batch **batch) {
    if (entity_count == 0) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "A batch needs an entity to fill.");
    }
    stoa_command *spawn;
    STOA_TRY(stage_spawn(world, parts, count, &spawn));
    STOA_TRY(stoa_slots_reserve(&world->store, entity_count));
    bool is_queued = world->holds > 0;
    uint64_t size = sizeof(stoa_batch) + (is_queued ? (entity_count + 1ULL) * spawn->size : 0);
    stoa_batch *made = stoa_allocate(&world->context, size);
    if (!made) {
        return STOA_ERROR_LIMIT;
    }
    *made = (stoa_batch){.size = size, .first = world->queue.stream.count, .count = entity_count};
    stoa_world_own(world, &made->owned, made, destroy);

    stoa_list entities;
    world->tracker.is_drafting = true;
    stoa_status status = stoa_submit_copies(world, spawn, entity_count, &entities);
    world->tracker.is_drafting = false;
    if (status != STOA_OK) {
        destroy(world, made);
        return status;
    }
    if (is_queued) {
        memcpy(made->staged, spawn, spawn->size);
        memcpy(staged_column(made, made->staged), entities.items,
               entity_count * sizeof(stoa_entity));
        exchange(world, made, false);
    } else {
        const stoa_record *record = stoa_record_of(&world->store, *(stoa_entity *)entities.items);
        made->table = stoa_table_of(&world->store, record);
        made->first = record->row;
    }
    world->holds++;
    world->batches++;
    *batch = made;
    return STOA_OK;
}

const stoa_entity *stoa_batch_entities(const stoa_batch *batch) {
    return batch->table ? stoa_table_entities(batch->table) + batch->first
                        : (void *)staged_column(batch, batch->staged);
}

void *stoa_batch_column(const stoa_world *world, const stoa_batch *batch, stoa_component component,
                        uint32_t leaf) {
    if (component >= world->schema.components.count || !is_plain(world, component, leaf)) {
        return NULL;
    }
    if (batch->table) {
        const stoa_holding *holding = stoa_holding_of(batch->table, component);
        return holding ? stoa_cell_of(&holding->columns[leaf], batch->first) : NULL;
    }
    uint32_t offset = stoa_component_of(&world->schema, component)->leaves.items[leaf].offset;
    STOA_EACH_PART (part, model_of(batch)) {
        if (part->head.component == component && part->head.mode == STOA_PART_VALUE) {
            return staged_column(batch, stoa_part_value(part) + offset);
        }
    }
    return NULL;
}

stoa_table *stoa_batch_table(const stoa_batch *batch) {
    return batch->table;
}

stoa_status stoa_batch_store(stoa_world *world, const stoa_batch *batch, uint32_t row,
                             stoa_component component, uint32_t leaf, const void *value) {
    if (row >= batch->count) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "The batch has no row %u.", row);
    }
    stoa_entity entity = stoa_batch_entities(batch)[row];
    if (batch->table) {
        return stoa_store_leaf(world, entity, component, leaf, value);
    }
    STOA_TRY(stoa_world_check_leaf(world, component, leaf, value));
    const stoa_command_part *queued = stoa_queue_find(world, stoa_slot_of(entity), component);
    if (!queued) {
        return stoa_world_refuse_missing(world, entity, component);
    }
    if (queued->head.mode == STOA_PART_VALUE) {
        stoa_leaf place = stoa_component_of(&world->schema, component)->leaves.items[leaf];
        const stoa_type_info *type = stoa_type_of(&world->schema, place.type);
        stoa_values_retain(&world->schema, type, value, 1);
        stoa_values_release(&world->schema, type, stoa_part_value(queued) + place.offset, 1);
        memcpy(stoa_part_value(queued) + place.offset, value, place.size);
    }
    return STOA_OK;
}

static stoa_status leave(stoa_world *world, stoa_batch *batch) {
    destroy(world, batch);
    world->batches--;
    return stoa_world_leave_walk(world);
}

stoa_status stoa_batch_end(stoa_world *world, stoa_batch *batch) {
    const stoa_table *table = batch->table;
    if (!table) {
        exchange(world, batch, true);
    }
    for (uint32_t at = 0; table && at < table->holding_count; at++) {
        stoa_tracker_record(&world->store, &world->tracker, table, &table->holdings[at],
                            batch->first, batch->count);
    }
    return leave(world, batch);
}

// The queued spawns are left with no components to be heard of.
static void void_spawns(const stoa_world *world, const stoa_batch *batch) {
    const stoa_command *first = (const void *)(world->queue.stream.items + batch->first);
    for (uint32_t row = 0; row < batch->count; row++) {
        STOA_EACH_PART (part, stoa_command_at(first, row)) {
            part->head.mode = STOA_PART_VOID;
        }
    }
}

// The part of a handle that tells it from the others of its slot, as a value for an index.
static uint32_t generation_of(stoa_entity entity) {
    return (uint32_t)((entity & STOA_GENERATION_MASK) >> STOA_SLOT_BITS) + 1;
}

// No subscription has the id 0, so these notices are passed over.
static void mute(const stoa_notices *notices, const stoa_index *generation_by_slot) {
    for (uint32_t offset = notices->next; offset < notices->queue.count;) {
        stoa_notice *notice = (void *)(notices->queue.items + offset);
        if (stoa_index_find(generation_by_slot, stoa_slot_of(notice->entity)) ==
            generation_of(notice->entity)) {
            notice->subscription = 0;
        }
        offset += notice->size;
    }
}

stoa_status stoa_batch_abandon(stoa_world *world, stoa_batch *batch) {
    const stoa_entity *entities = stoa_batch_entities(batch);
    stoa_index generation_by_slot = {0};
    world->context.overdraft++;
    stoa_status status = stoa_index_reserve(&world->context, &generation_by_slot, batch->count);
    world->context.overdraft--;
    for (uint32_t row = 0; row < batch->count && status == STOA_OK; row++) {
        stoa_index_insert(&generation_by_slot, stoa_slot_of(entities[row]),
                          generation_of(entities[row]));
    }
    if (!batch->table) {
        void_spawns(world, batch);
    }
    stoa_status despawned = stoa_despawn_each(world, entities, batch->count, NULL);
    status = leave(world, batch);
    // Under a freeze the exits are yet to come, and their entries must be heard as well.
    if (despawned == STOA_OK && world->holds == 0) {
        mute(&world->notices, &generation_by_slot);
    }
    stoa_index_free(&world->context, &generation_by_slot);
    return despawned != STOA_OK ? despawned : status;
}
