// Entities that leave one table together are moved a column at a time, and a whole table in one
// copy.
#include "world/move.h"

#include "storage/rows.h"

void stoa_move_write(stoa_world *world, const stoa_table *table, stoa_holding *holding,
                     uint32_t row, const void *value) {
    stoa_rows_write(&world->store, table, holding, row, 1, value, false);
    stoa_tracker_record(&world->store, &world->tracker, table, holding, row, 1);
}

// Rows of one table that were edited alike.
typedef struct edited_rows {
    const stoa_table *from;
    const stoa_table *to;
    uint32_t row;
    uint32_t count;
    uint32_t stride; // from one command to the next; 0 if one serves all the rows
} edited_rows;

static void write_parts(stoa_world *world, const edited_rows *rows, const stoa_command *first) {
    stoa_store *store = &world->store;
    STOA_EACH_PART (part, first) {
        bool fresh = !stoa_holding_of(rows->from, part->head.component);
        bool has_value = part->head.mode == STOA_PART_VALUE;
        if (!has_value && !(fresh && stoa_part_gives(part))) {
            continue;
        }
        stoa_holding *holding = stoa_holding_in(rows->to, part->head.component);
        const uint8_t *value = has_value ? stoa_part_value(part) : holding->layout->defaults;
        if (!has_value || rows->stride == 0) {
            stoa_rows_write(store, rows->to, holding, rows->row, rows->count, value, fresh);
        } else if (fresh) {
            stoa_rows_write_each(store, holding, rows->row, rows->count, value, rows->stride);
        } else {
            for (uint32_t at = 0; at < rows->count; at++, value += rows->stride) {
                stoa_rows_write(store, rows->to, holding, rows->row + at, 1, value, false);
            }
        }
        stoa_tracker_record(store, &world->tracker, rows->to, holding, rows->row, rows->count);
    }
}

static void move_table(stoa_world *world, stoa_table *from, stoa_table *to,
                       const stoa_command *first, uint32_t stride) {
    uint32_t count = from->count;
    if (from != to) {
        for (uint32_t row = 0; stoa_notices_concern(&world->notices, from, to) && row < count;
             row++) {
            stoa_notices_post(&world->store, &world->notices, stoa_table_entities(from)[row], from,
                              row, to, STOA_ON_REMOVE);
        }
        stoa_rows_move_all(&world->store, from, to);
    }
    write_parts(world, &(edited_rows){from, to, to->count - count, count, stride}, first);
}

static void forget_queued_parts(stoa_store *store, const stoa_table *table) {
    stoa_record *records = store->records.items;
    const stoa_entity *entity = stoa_table_entities(table);
    for (const stoa_entity *end = entity + table->count; entity < end; entity++) {
        records[stoa_slot_of(*entity)].flags &= ~STOA_ENTITY_EDITED;
    }
}

// How many of the next commands can move together, so that no room is made for any others.
static uint32_t count_within(const stoa_store *store, const stoa_table *table,
                             const stoa_command *first, uint32_t most) {
    uint32_t count = 1;
    for (; count < most && count < STOA_ROWS_AT_ONCE; count++) {
        const stoa_record *record = stoa_record_of(store, stoa_command_at(first, count)->entity);
        if (!record || record->table != table->id) {
            break;
        }
    }
    return count;
}

stoa_status stoa_move_commands(stoa_world *world, stoa_command *first, uint32_t *count) {
    stoa_store *store = &world->store;
    stoa_record *record = &store->records.items[stoa_slot_of(first->entity)];
    stoa_table *from = stoa_table_of(store, record);
    stoa_table *to;
    STOA_TRY(stoa_table_after(world, from, first, &to));
    if (from == to) {
        *count = 1;
        STOA_TRY(stoa_room_for_writes(world, first, 1));
        record->flags &= ~STOA_ENTITY_EDITED;
        write_parts(world, &(edited_rows){from, to, record->row, 1, 0}, first);
        return STOA_OK;
    }
    bool is_whole = *count > 1 && stoa_rows_are_all(from, first, first->size, *count);
    uint32_t most = *count < from->count ? *count : from->count;
    most = is_whole ? most : count_within(store, from, first, most);
    STOA_TRY(stoa_room_for_writes(world, first, most));
    STOA_TRY(stoa_room_for_move(world, from, to, most));
    first->outcome = 1;
    if (is_whole) {
        *count = most;
        forget_queued_parts(store, from);
        move_table(world, from, to, first, first->size);
        return STOA_OK;
    }
    if (stoa_notices_concern(&world->notices, from, to)) {
        stoa_notices_post(store, &world->notices, first->entity, from, record->row, to,
                          STOA_ON_REMOVE);
        most = 1;
    }
    *count = stoa_rows_move(store, from, to, first, first->size, most);
    write_parts(world, &(edited_rows){from, to, to->count - *count, *count, first->size}, first);
    return STOA_OK;
}

typedef struct table_move {
    stoa_table *from;
    stoa_table *to;
} table_move;

static stoa_status plan_moves(stoa_world *world, stoa_room *room, table_move *moves, uint32_t count,
                              const stoa_command *edit) {
    for (table_move *move = moves; move < moves + count; move++) {
        STOA_TRY(stoa_table_after(world, move->from, edit, &move->to));
        STOA_TRY(stoa_room_promise(world, room, move->from, move->to, move->from->count));
    }
    return STOA_OK;
}

stoa_status stoa_move_view(stoa_world *world, const stoa_view *view, const stoa_command *edit) {
    table_move *moves = stoa_world_list(world, view->tables.count, sizeof *moves);
    if (!moves) {
        return STOA_ERROR_LIMIT;
    }
    uint32_t count = 0;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        if (view->tables.items[at]->count > 0) {
            moves[count++].from = view->tables.items[at];
        }
    }
    stoa_room room = {0};
    STOA_TRY(stoa_room_make(world, &room, plan_moves(world, &room, moves, count, edit)));
    // Tables that keep their rows go first, before others arrive and would be written twice.
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const table_move *move = moves; move < moves + count; move++) {
            if ((move->from == move->to) == (pass == 0)) {
                move_table(world, move->from, move->to, edit, 0);
            }
        }
    }
    return STOA_OK;
}
