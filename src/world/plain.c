// Applies one plain command.
#include "world/plain.h"

#include "storage/rows.h"
#include "world/despawn.h"
#include "world/room.h"

// Whether a row can go between two tables with no growth, notice or streamed write.
static STOA_INLINE bool is_quiet(const stoa_world *world, const stoa_table *from,
                                 const stoa_table *to) {
    return (!to || (to->count < to->capacity && world->tracker.stream_count == 0)) &&
           stoa_notices_are_quiet(&world->notices, from, to);
}

static STOA_INLINE void write_part(stoa_store *store, const stoa_holding *holding, uint32_t row,
                                   const stoa_command_part *part) {
    bool has_value = part->head.mode == STOA_PART_VALUE;
    const uint8_t *value = has_value ? stoa_part_value(part) : holding->layout->defaults;
    if (!holding->are_words) {
        stoa_rows_write_each(store, holding, row, 1, value, 0);
        return;
    }
    const stoa_column *column = holding->columns;
    for (uint32_t left = holding->column_count; left > 0; left--, value += sizeof(uint32_t)) {
        memcpy(stoa_word_of(column++, row), value, sizeof(uint32_t));
    }
}

static bool spawn(stoa_world *world, stoa_command *command) {
    stoa_store *store = &world->store;
    stoa_table *table = store->tables.items[*stoa_spawn_hint(store, command)];
    if (!table || table->has_refs || !is_quiet(world, NULL, table) ||
        !stoa_slots_are_ready(store)) {
        return false;
    }
    // Values past the end of the table leave no trace if a later part is not plain.
    uint32_t row = table->count;
    uint32_t seen = 0;
    uint32_t missing = table->holding_count;
    STOA_EACH_PART (part, command) {
        if (part->head.mode == STOA_PART_VOID) {
            continue;
        }
        if (!stoa_part_is_plain(world, part->head, NULL, &seen) ||
            !stoa_table_holds(table, part->head.component)) {
            return false;
        }
        write_part(store, stoa_holding_in(table, part->head.component), row, part);
        missing--;
    }
    if (missing > 0) {
        return false;
    }
    command->entity = stoa_slots_issue(store, STOA_ENTITY_LIVE);
    stoa_rows_adopt_one(store, table, command->entity);
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_tracker_record(store, &world->tracker, table, &table->holdings[at], row, 1);
    }
    return true;
}

static bool edit(stoa_world *world, const stoa_command *command, stoa_table *from, uint32_t row) {
    const stoa_command_part *part = stoa_only_part(command);
    uint32_t seen = 0;
    if (!part || !stoa_part_is_plain(world, part->head, from, &seen)) {
        return false;
    }
    const stoa_edge *edge = stoa_edge_of(from, part->head.component);
    stoa_table *to = edge->table;
    if (!to || edge->component != part->head.component || !is_quiet(world, from, to)) {
        return false;
    }
    stoa_rows_move_one(&world->store, from, to, row);
    if (stoa_part_gives(part)) {
        stoa_holding *holding = stoa_holding_in(to, part->head.component);
        write_part(&world->store, holding, to->count - 1, part);
        stoa_tracker_record(&world->store, &world->tracker, to, holding, to->count - 1, 1);
    }
    return true;
}

static bool despawn(stoa_world *world, stoa_entity entity, stoa_table *from, uint32_t row) {
    if (stoa_link_of(&world->store, stoa_slot_of(entity)).first_child != 0 ||
        !is_quiet(world, from, NULL)) {
        return false;
    }
    stoa_rows_move_one(&world->store, from, NULL, row);
    stoa_despawn_release(&world->store, entity);
    return true;
}

bool stoa_apply_plain(stoa_world *world, stoa_command *command) {
    if (command->operation == STOA_OPERATION_SPAWN) {
        return spawn(world, command);
    }
    uint64_t bits;
    if (!stoa_record_read_settled(&world->store, command->entity, &bits)) {
        return false;
    }
    stoa_table *from = stoa_table_of_bits(&world->store, bits);
    uint32_t row = (uint32_t)bits & STOA_SLOT_MASK;
    if (command->operation == STOA_OPERATION_DESPAWN) {
        command->outcome = despawn(world, command->entity, from, row);
    } else if (command->operation == STOA_OPERATION_EDIT) {
        command->outcome = edit(world, command, from, row);
    }
    return command->outcome;
}
