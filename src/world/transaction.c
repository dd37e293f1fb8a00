// Follows each entity through the commands to find the room that they need, and then submits them.
#include "world/transaction.h"

#include "storage/keys.h"
#include "storage/rows.h"
#include "storage/stamps.h"
#include "world/links.h"
#include "world/queue.h"
#include "world/submit.h"

typedef struct plan {
    stoa_world *world;
    stoa_room *room;
    uint32_t count; // of commands
    uint32_t new_entities;
    uint32_t new_keys;
    // From a slot, or a new key with the top bit set, to the id of the table where the commands so
    // far leave its entity, plus one.
    stoa_index table_by_target;
} plan;

#define NEW_KEY_BIT 0x80000000U

static bool is_set(const stoa_command *command) {
    return command->operation >= STOA_OPERATION_SET;
}

// A key whose entity was despawned in this walk is free again, as it would be outside one.
static uint32_t live_slot_of_key(const stoa_store *store, stoa_ref key) {
    uint32_t slot = stoa_slot_of_key(store, key);
    return stoa_record_alive(&store->records.items[slot]) ? slot : 0;
}

// Finds what a command is about, as a key of `table_by_target`; 0 for a spawn.
static stoa_status find_target(stoa_world *world, const stoa_command *command, uint32_t *target) {
    *target = 0;
    if (command->operation == STOA_OPERATION_SET_BY_KEY) {
        uint32_t slot = live_slot_of_key(&world->store, (stoa_ref)command->entity);
        *target = slot != 0 ? slot : (stoa_ref)command->entity | NEW_KEY_BIT;
    } else if (command->operation != STOA_OPERATION_SPAWN) {
        stoa_record *record;
        STOA_TRY(stoa_world_find(world, command->entity, &record));
        *target = stoa_slot_of(command->entity);
    }
    return STOA_OK;
}

static stoa_status check_command(stoa_world *world, stoa_command *command) {
    uint32_t target;
    STOA_TRY(stoa_command_check(world, command));
    return find_target(world, command, &target);
}

// The `meta` of what is set is exact, so its rows need stamps of their own.
static stoa_status stamp_rows(stoa_store *store, const stoa_command *command) {
    STOA_EACH_PART (part, command) {
        if (stoa_part_gives(part) &&
            stoa_tracking_of(store, part->head.component) == STOA_TRACK_COLUMNS) {
            STOA_TRY(stoa_stamps_track(store, part->head.component, STOA_TRACK_ROWS));
        }
    }
    return STOA_OK;
}

static stoa_status plan_command(plan *work, const stoa_command *command) {
    stoa_world *world = work->world;
    stoa_store *store = &world->store;
    uint32_t target;
    STOA_TRY(find_target(world, command, &target));
    STOA_TRY(is_set(command) ? stamp_rows(store, command) : STOA_OK);
    STOA_TRY(stoa_room_for_writes(world, command, work->count));

    uint32_t known = stoa_index_find(&work->table_by_target, target);
    bool is_new = known == 0 && (target == 0 || (target & NEW_KEY_BIT));
    work->new_entities += is_new;
    work->new_keys += is_new && target != 0;
    uint32_t id = known != 0 ? known - 1 : store->records.items[is_new ? 0 : target].table;
    if (world->holds == 0) {
        stoa_table *from = store->tables.items[id];
        stoa_table *to;
        STOA_TRY(stoa_table_after(world, from, command, &to));
        STOA_TRY(stoa_room_promise(world, work->room, from, to, 1));
        id = to->id;
    }
    if (target != 0 && work->count > 1) {
        STOA_TRY(stoa_index_reserve(&world->context, &work->table_by_target, 1));
        stoa_index_remove(&work->table_by_target, target, known);
        stoa_index_insert(&work->table_by_target, target, id + 1);
    }
    return STOA_OK;
}

static stoa_status plan_commands(plan *work, void *stream, uint32_t size) {
    stoa_world *world = work->world;
    STOA_EACH_COMMAND (command, stream, size) {
        STOA_TRY(check_command(world, command));
        work->count++;
    }
    STOA_EACH_COMMAND (command, stream, size) {
        STOA_TRY(plan_command(work, command));
    }
    STOA_TRY(stoa_slots_reserve(&world->store, work->new_entities));
    STOA_TRY(stoa_keys_reserve(&world->store, work->new_keys, work->new_entities));
    return world->holds > 0 ? stoa_queue_reserve(world, size) : STOA_OK;
}

stoa_status stoa_transaction_plan(stoa_world *world, stoa_room *room, void *stream, uint32_t size) {
    plan work = {.world = world, .room = room};
    stoa_status status = plan_commands(&work, stream, size);
    stoa_index_free(&world->context, &work.table_by_target);
    return status;
}

stoa_status stoa_transaction_foresee(stoa_world *world, uint32_t count, stoa_entity *entities) {
    world->has_foreseen = true;
    STOA_TRY(stoa_slots_reserve(&world->store, count));
    stoa_slots_peek(&world->store, count, entities);
    return STOA_OK;
}

// Turns a value that is held already into a bare part, which stamps nothing. Streams still hear
// of it: two equal readings are two readings.
static void skip_equal_values(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    const stoa_record *record = &store->records.items[stoa_slot_of(command->entity)];
    const stoa_table *table = stoa_table_of(store, record);
    if (!stoa_record_alive(record) || !table) {
        return;
    }
    STOA_EACH_PART (part, command) {
        const stoa_holding *holding = stoa_holding_of(table, part->head.component);
        if (holding && part->head.mode == STOA_PART_VALUE &&
            stoa_rows_equal(store, table, holding, record->row, stoa_part_value(part)) &&
            !stoa_tracker_is_unsettled(table, holding, record->row)) {
            part->head.mode = STOA_PART_BARE;
            stoa_tracker_repeat(store, &world->tracker, table, holding, record->row);
        }
    }
}

// Rewrites a set as the edit or the spawn that it comes to.
static void resolve_set(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    if (command->operation == STOA_OPERATION_SET_BY_KEY) {
        stoa_ref key = (stoa_ref)command->entity;
        uint32_t slot = live_slot_of_key(store, key);
        if (slot == 0) {
            // The key comes before the values, because a stream logs each write with it.
            command->entity = stoa_slots_issue(store, STOA_ENTITY_RESERVED);
            command->operation = STOA_OPERATION_PLACE;
            stoa_keys_bind(store, stoa_slot_of(command->entity), key);
            return;
        }
        command->entity = stoa_handle_of(store, slot);
    }
    command->operation = STOA_OPERATION_EDIT;
    skip_equal_values(world, command);
}

void stoa_transaction_commit(stoa_world *world, void *stream, uint32_t size) {
    STOA_EACH_COMMAND (command, stream, size) {
        if (is_set(command)) {
            resolve_set(world, command);
        }
        stoa_submit_planned(world, command);
    }
}

stoa_status stoa_submit_trusted(stoa_world *world, void *stream, uint32_t size) {
    stoa_room room = {0};
    STOA_TRY(stoa_room_make(world, &room, stoa_transaction_plan(world, &room, stream, size)));
    stoa_transaction_commit(world, stream, size);
    world->has_foreseen = false;
    stoa_links_settle(world);
    stoa_world_audit(world);
    return STOA_OK;
}

stoa_status stoa_submit_all(stoa_world *world, void *stream, uint32_t size) {
    STOA_EACH_COMMAND (command, stream, stoa_has_relations(world) ? size : 0) {
        STOA_TRY(stoa_command_check(world, command));
        STOA_TRY(stoa_links_check_parts(world, command));
        // A set replaces the links that are held.
        STOA_TRY(is_set(command) ? STOA_OK : stoa_links_merge(world, command));
    }
    return stoa_submit_trusted(world, stream, size);
}
