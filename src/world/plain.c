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
                                   stoa_part_head head, const uint8_t *given) {
    const uint8_t *value = head.mode == STOA_PART_VALUE ? given : holding->layout->defaults;
    if (!holding->are_words) {
        stoa_rows_write_each(store, holding, row, 1, value, 0);
        return;
    }
    const stoa_column *column = holding->columns;
    for (uint32_t left = holding->column_count; left > 0; left--, value += sizeof(uint32_t)) {
        memcpy(stoa_word_of(column++, row), value, sizeof(uint32_t));
    }
}

bool stoa_apply_plain_spawn(stoa_world *world, stoa_command *command) {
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
        write_part(store, stoa_holding_in(table, part->head.component), row, part->head,
                   stoa_part_value(part));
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

bool stoa_apply_plain_edit(stoa_world *world, stoa_entity entity, stoa_part_head head,
                           const uint8_t *value) {
    stoa_store *store = &world->store;
    uint64_t bits;
    if (!stoa_record_read_settled(store, entity, &bits)) {
        return false;
    }
    stoa_table *from = stoa_table_of_bits(store, bits);
    const stoa_edge *edge = stoa_edge_of(from, head.component);
    stoa_table *to = edge->table;
    uint32_t seen = 0;
    if (!to || edge->component != head.component || !stoa_part_is_plain(world, head, from, &seen) ||
        !is_quiet(world, from, to)) {
        return false;
    }
    stoa_rows_move_one(store, from, to, (uint32_t)bits & STOA_SLOT_MASK);
    if (head.mode != STOA_PART_REMOVE) {
        stoa_holding *holding = stoa_holding_in(to, head.component);
        write_part(store, holding, to->count - 1, head, value);
        stoa_tracker_record(store, &world->tracker, to, holding, to->count - 1, 1);
    }
    return true;
}

bool stoa_apply_plain_despawn(stoa_world *world, stoa_entity entity) {
    stoa_store *store = &world->store;
    uint64_t bits;
    if (!stoa_record_read_settled(store, entity, &bits) ||
        stoa_link_of(store, stoa_slot_of(entity)).first_child != 0 ||
        stoa_may_be_linked(store, stoa_slot_of(entity))) {
        return false;
    }
    stoa_table *from = stoa_table_of_bits(store, bits);
    if (!is_quiet(world, from, NULL)) {
        return false;
    }
    stoa_rows_move_one(store, from, NULL, (uint32_t)bits & STOA_SLOT_MASK);
    stoa_despawn_release(store, entity);
    return true;
}
