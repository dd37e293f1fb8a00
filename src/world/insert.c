// Fills the room past the end of a table, a column at a time, and admits the rows.
#include "world/insert.h"

#include "base/copy.h"
#include "storage/rows.h"

void stoa_insert_admit(stoa_world *world, stoa_table *table, uint32_t count) {
    stoa_store *store = &world->store;
    uint32_t first = table->count;
    stoa_rows_adopt(store, table, count);
    if (stoa_notices_concern(&world->notices, NULL, table)) {
        for (uint32_t row = first; row < table->count; row++) {
            stoa_notices_post(store, &world->notices, stoa_table_entities(table)[row], NULL, 0,
                              table, STOA_ON_ENTER);
        }
    }
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_tracker_record(store, &world->tracker, table, &table->holdings[at], first, count);
    }
}

stoa_status stoa_insert_promise(stoa_world *world, stoa_room *room, const stoa_table *rows,
                                uint32_t writes, stoa_table **table) {
    STOA_TRY(stoa_table_like(world, rows, table));
    for (uint32_t at = 0; world->tracker.stream_count > 0 && at < rows->holding_count; at++) {
        STOA_TRY(stoa_tracker_reserve(&world->store, &world->tracker, rows->holdings[at].component,
                                      writes));
    }
    return stoa_room_promise(world, room, NULL, *table, rows->count);
}

void stoa_insert_columns(stoa_world *world, stoa_table *table, const stoa_table *rows) {
    stoa_copy_cell(stoa_cell_of(&table->entities, table->count), rows->entities.data,
                   rows->count * rows->entities.size);
    for (uint32_t at = 0; at < rows->column_count; at++) {
        const stoa_column *column = &rows->columns[at];
        stoa_copy_cell(stoa_cell_of(&table->columns[at], table->count), column->data,
                       rows->count * column->size);
    }
    stoa_rows_retain(&world->store, table, table->count, rows->count);
}

static stoa_status make_room(stoa_world *world, const stoa_command *spawn, uint32_t count,
                             stoa_table **table) {
    STOA_TRY(stoa_table_after(world, NULL, spawn, table));
    STOA_TRY(stoa_room_for_writes(world, spawn, count));
    return stoa_room_for_move(world, NULL, *table, count);
}

// With a `stride` of 0 every row has the values of the one command.
static void write_parts(stoa_world *world, const stoa_table *table, const stoa_command *first,
                        uint32_t stride, uint32_t count) {
    STOA_EACH_PART (part, first) {
        if (!stoa_part_gives(part)) {
            continue;
        }
        const stoa_holding *holding = stoa_holding_in(table, part->head.component);
        bool has_value = part->head.mode == STOA_PART_VALUE;
        const uint8_t *value = has_value ? stoa_part_value(part) : holding->layout->defaults;
        if (count == 1 || (has_value && stride > 0)) {
            stoa_rows_write_each(&world->store, holding, table->count, count, value, stride);
        } else {
            stoa_rows_write(&world->store, table, holding, table->count, count, value, true);
        }
    }
}

// Copies handles for as long as each is issued and has no row, and returns how many there were.
static uint32_t take_handles(stoa_store *store, const stoa_table *table, const stoa_command *first,
                             uint32_t most) {
    stoa_entity *handles = stoa_table_entities(table) + table->count;
    uint32_t stride = first->size;
    uint32_t count = 0;
    for (; count < most; count++) {
        stoa_entity entity = stoa_handle_at(first, stride, count);
        stoa_record *record = stoa_record_of(store, entity);
        if (!record || record->table != 0) {
            break;
        }
        // A second command for the same handle then ends the run.
        record->table = table->id;
        handles[count] = entity;
    }
    return count;
}

stoa_status stoa_insert_commands(stoa_world *world, stoa_command *first, uint32_t *count) {
    stoa_store *store = &world->store;
    bool issues = first->operation == STOA_OPERATION_SPAWN;
    STOA_TRY(stoa_slots_reserve(store, issues ? *count : 0));
    stoa_table *table;
    STOA_TRY(make_room(world, first, *count, &table));
    for (uint32_t at = 0; issues && at < *count; at++) {
        stoa_entity entity = stoa_slots_issue(store, STOA_ENTITY_LIVE);
        stoa_command_at(first, at)->entity = entity;
        stoa_table_entities(table)[table->count + at] = entity;
    }
    if (!issues) {
        *count = take_handles(store, table, first, *count);
    }
    write_parts(world, table, first, first->size, *count);
    stoa_insert_admit(world, table, *count);
    return STOA_OK;
}

stoa_status stoa_insert_copies(stoa_world *world, const stoa_command *spawn, uint32_t count,
                               stoa_list *entities) {
    stoa_table *table;
    STOA_TRY(make_room(world, spawn, count, &table));
    // The table's own column serves as the list, which saves a copy.
    stoa_entity *handles = stoa_table_entities(table) + table->count;
    stoa_slots_peek(&world->store, count, handles);
    stoa_slots_take(&world->store, count);
    write_parts(world, table, spawn, 0, count);
    stoa_insert_admit(world, table, count);
    *entities = (stoa_list){handles, count};
    return STOA_OK;
}
