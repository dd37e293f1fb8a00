// Finds tables by the sum of their components' keys, which a command adjusts without sorting.
#include "world/room.h"

static bool holds(const stoa_table *table, stoa_component component) {
    return table && stoa_table_holds(table, component);
}

// Whether a part adds a component that `from` lacks, or removes one that it has.
static bool changes(const stoa_command_part *part, const stoa_table *from) {
    return holds(from, part->head.component) ? part->head.mode == STOA_PART_REMOVE
                                             : stoa_part_gives(part);
}

// Given that the number of components is right, this rules out a collision of keys.
static bool is_result(const stoa_table *table, const stoa_table *from,
                      const stoa_command *command) {
    uint32_t removed = 0;
    STOA_EACH_PART (part, command) {
        if (changes(part, from)) {
            removed += !stoa_part_gives(part);
            if (holds(table, part->head.component) != stoa_part_gives(part)) {
                return false;
            }
        }
    }
    for (uint32_t at = 0; from && at < from->holding_count; at++) {
        removed -= !holds(table, from->holdings[at].component);
    }
    return removed == 0;
}

static stoa_table *find_table(const stoa_world *world, const stoa_table *from,
                              const stoa_command *command) {
    uint64_t key = from ? from->key : 0;
    uint32_t holding_count = from ? from->holding_count : 0;
    STOA_EACH_PART (part, command) {
        if (changes(part, from)) {
            uint64_t own_key = stoa_component_of(&world->schema, part->head.component)->key;
            key = stoa_part_gives(part) ? key + own_key : key - own_key;
            holding_count = stoa_part_gives(part) ? holding_count + 1 : holding_count - 1;
        }
    }
    uint32_t probe = 0;
    stoa_table *table;
    do {
        table = stoa_tables_next(&world->store, key, &probe);
    } while (table && !(table->holding_count == holding_count && is_result(table, from, command)));
    return table;
}

// Lists a table that was just made, or that is NULL for want of memory.
static stoa_status add_table(stoa_world *world, stoa_table *table) {
    if (!table) {
        return STOA_ERROR_LIMIT;
    }
    stoa_status status = stoa_listing_reserve(&world->store, &world->views, table);
    if (status == STOA_OK) {
        status = stoa_tables_add(&world->store, table);
    }
    if (status != STOA_OK) {
        stoa_table_free(&world->store, table);
    }
    return status;
}

STOA_COLD static stoa_status make_table(stoa_world *world, const stoa_table *from,
                                        const stoa_command *command, stoa_table **to) {
    STOA_ARRAY(stoa_part) parts = {0};
    STOA_TRY(STOA_RESERVE(&world->context, parts, command->size / sizeof(stoa_command_part)));
    STOA_EACH_PART (part, command) {
        if (changes(part, from)) {
            parts.items[parts.count++] =
                (stoa_part){.component = part->head.component, .remove = !stoa_part_gives(part)};
        }
    }
    *to = stoa_tables_make(&world->store, from, parts.items, parts.count);
    STOA_FREE(&world->context, parts);
    return add_table(world, *to);
}

stoa_status stoa_table_after(stoa_world *world, stoa_table *from, const stoa_command *command,
                             stoa_table **to) {
    const stoa_command_part *part = stoa_only_part(command);
    stoa_edge *edge = NULL;
    if (from && part) {
        edge = stoa_edge_of(from, part->head.component);
        if (!changes(part, from)) {
            *to = from;
            return STOA_OK;
        }
        if (edge->table && edge->component == part->head.component) {
            *to = edge->table;
            return STOA_OK;
        }
    }
    *to = find_table(world, from, command);
    if (!*to) {
        STOA_TRY(make_table(world, from, command, to));
    }
    if (edge) {
        *edge = (stoa_edge){part->head.component, *to};
    } else if (!from) {
        *stoa_spawn_hint(&world->store, command) = (*to)->id;
    }
    return STOA_OK;
}

stoa_status stoa_table_like(stoa_world *world, const stoa_table *model, stoa_table **table) {
    *table = stoa_tables_find(&world->store, model);
    if (*table) {
        return STOA_OK;
    }
    *table = stoa_tables_make(&world->store, model, NULL, 0);
    return add_table(world, *table);
}

stoa_status stoa_room_in_streams(stoa_world *world, const stoa_command *command, uint32_t count) {
    STOA_EACH_PART (part, command) {
        if (stoa_part_gives(part)) {
            STOA_TRY(
                stoa_tracker_reserve(&world->store, &world->tracker, part->head.component, count));
        }
    }
    return STOA_OK;
}

stoa_status stoa_room_promise(stoa_world *world, stoa_room *room, stoa_table *from, stoa_table *to,
                              uint32_t rows) {
    if (from == to || rows == 0) {
        return STOA_OK;
    }
    if (to->promised == 0) {
        to->next_promised = room->tables;
        room->tables = to;
    }
    to->promised += rows;
    return stoa_notices_need(&world->store, &world->notices, from, to, rows, &room->notice_bytes);
}

stoa_status stoa_room_make(stoa_world *world, stoa_room *room, stoa_status status) {
    for (stoa_table *table = room->tables; table; table = table->next_promised) {
        if (status == STOA_OK) {
            status = stoa_table_reserve(&world->store, table, table->promised);
        }
        table->promised = 0;
    }
    STOA_TRY(status);
    return STOA_RESERVE(&world->context, world->notices.queue, room->notice_bytes);
}
