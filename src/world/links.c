// Edits lists of links, and mends what despawns and loads have left.
#include "world/links.h"

#include "base/ranking.h"
#include "schema/value.h"
#include "world/despawn.h"
#include "world/move.h"
#include "world/plain.h"
#include "world/queue.h"

const void *stoa_links_to_be(const stoa_world *world, uint32_t slot, stoa_component relation) {
    const stoa_command_part *queued = stoa_queue_find(world, slot, relation);
    if (queued) {
        return stoa_part_gives(queued) ? stoa_part_value(queued) : NULL;
    }
    return stoa_links_cell(&world->store, slot, relation);
}

// A target that was despawned in this walk keeps its links until that ends.
static bool leads_somewhere(const stoa_store *store, stoa_links links, uint32_t position) {
    const stoa_record *record = stoa_record_of(store, stoa_target_at(links, position));
    return record && (record->flags & STOA_ENTITY_LIVE);
}

static stoa_status take_in(stoa_store *store, stoa_links links, stoa_bytes *items,
                           stoa_index *end_by_target) {
    STOA_TRY(STOA_RESERVE(store->context, *items, (uint64_t)links.count * links.stride));
    STOA_TRY(stoa_index_reserve(store->context, end_by_target, links.count));
    for (uint32_t at = 0; at < links.count; at++) {
        if (!leads_somewhere(store, links, at)) {
            continue;
        }
        uint32_t target = stoa_slot_of(stoa_target_at(links, at));
        uint32_t end = stoa_index_find(end_by_target, target);
        if (end == 0) {
            end = items->count += links.stride;
            stoa_index_insert(end_by_target, target, end);
        }
        memcpy(items->items + end - links.stride, links.items + (size_t)at * links.stride,
               links.stride);
    }
    return STOA_OK;
}

stoa_status stoa_links_join(stoa_world *world, stoa_component relation, stoa_links first,
                            stoa_links second, stoa_ref *list) {
    stoa_bytes items = {0};
    stoa_index end_by_target = {0};
    stoa_status status = take_in(&world->store, first, &items, &end_by_target);
    if (status == STOA_OK) {
        status = take_in(&world->store, second, &items, &end_by_target);
    }
    if (status == STOA_OK) {
        status = stoa_heap_make(&world->schema, stoa_component_of(&world->schema, relation)->type,
                                items.items, items.count, list);
    }
    STOA_FREE(&world->context, items);
    stoa_index_free(&world->context, &end_by_target);
    return status;
}

// Takes the caller's ref. There must be room to log the write.
static void write_list(stoa_world *world, uint32_t source, stoa_component relation, stoa_ref list) {
    const stoa_record *record = &world->store.records.items[source];
    const stoa_table *table = stoa_table_of(&world->store, record);
    stoa_move_write(world, table, stoa_holding_in(table, relation), record->row, &list);
    stoa_heap_release(&world->schema, list);
}

stoa_status stoa_links_splice(stoa_world *world, uint32_t source, stoa_component relation,
                              uint32_t position, const void *link) {
    stoa_store *store = &world->store;
    stoa_ref list = stoa_load_ref(stoa_links_to_be(world, source, relation));
    const stoa_command_part *queued = stoa_queue_find(world, source, relation);
    if (queued) {
        stoa_ref before = list;
        STOA_TRY(stoa_heap_splice(&world->schema, &list, position, link));
        memcpy(stoa_part_value(queued), &list, sizeof list);
        stoa_heap_release(&world->schema, before);
        return STOA_OK;
    }
    STOA_TRY(stoa_tracker_reserve(store, &world->tracker, relation, 1));
    stoa_links held = stoa_links_in(&world->schema, relation, &list);
    if (!link) {
        // If the splice then fails, the target is only weeded in vain.
        held.items += (size_t)position * held.stride;
        stoa_link_index_drop(store, relation, (stoa_links){held.items, 1, held.stride});
    }
    STOA_TRY(stoa_heap_splice(&world->schema, &list, position, link));
    store->link_index.is_told = true;
    write_list(world, source, relation, list);
    store->link_index.is_told = false;
    return STOA_OK;
}

stoa_status stoa_links_prepare_despawn(stoa_world *world, uint32_t count) {
    stoa_link_index *index = &world->store.link_index;
    STOA_TRY(stoa_link_index_refresh(&world->store));
    if (!world->schema.has_dooming_relations) {
        return STOA_OK;
    }
    // A broken link can be found again if its chore is lost, but a doomed source cannot.
    STOA_TRY(STOA_RESERVE_WAIVED(&world->context, index->doomed, index->entry_count));
    // A host may be unable to grow its memory during a walk, and the cascade cannot stop halfway.
    return world->holds > 0 ? stoa_queue_reserve_despawns(world, count + index->entry_count)
                            : STOA_OK;
}

static stoa_status despawn_doomed(stoa_world *world, uint64_t chore) {
    stoa_store *store = &world->store;
    uint32_t source = stoa_chore_source(chore);
    stoa_component relation = stoa_chore_relation(chore);
    // A queued link waits for its turn. Only a weed could have found it, and peers differ in those.
    const uint8_t *cell = stoa_links_cell(store, source, relation);
    if (!cell || !stoa_record_alive(&store->records.items[source]) ||
        stoa_queue_find(world, source, relation)) {
        return STOA_OK;
    }
    stoa_links links = stoa_links_in(&world->schema, relation, cell);
    uint32_t position = stoa_links_find(links, stoa_chore_target(chore));
    if (position >= links.count || stoa_alive(world, stoa_target_at(links, position))) {
        return STOA_OK;
    }
    stoa_command command = stoa_despawn_of(stoa_handle_of(store, source));
    uint32_t count = 1;
    return world->holds > 0 ? stoa_queue_command(world, &command)
                            : stoa_despawn_commands(world, &command, &count);
}

static stoa_status remove_relation(stoa_world *world, uint32_t source, stoa_component relation) {
    if (world->holds > 0) {
        // That leaves the index stale, so the end of the walk finds the link again.
        return STOA_ERROR_STATE;
    }
    stoa_bare_edit edit =
        stoa_bare_edit_of(world, stoa_handle_of(&world->store, source), relation, STOA_PART_REMOVE);
    uint32_t count = 1;
    return stoa_apply_plain_edit(world, edit.command.entity, edit.part.head, NULL)
               ? STOA_OK
               : stoa_move_commands(world, &edit.command, &count);
}

// `target` is the slot of the only link that may be broken, or 0.
static stoa_status mend(stoa_world *world, uint32_t source, stoa_component relation,
                        uint32_t target) {
    stoa_store *store = &world->store;
    const uint8_t *cell = stoa_links_cell(store, source, relation);
    if (!cell) {
        return STOA_OK;
    }
    stoa_links links = stoa_links_in(&world->schema, relation, cell);
    if (links.count == 0 || (links.count == 1 && !leads_somewhere(store, links, 0))) {
        return remove_relation(world, source, relation);
    }
    if (target != 0) {
        uint32_t position = stoa_links_find(links, target);
        bool is_broken = position < links.count && !leads_somewhere(store, links, position);
        return is_broken ? stoa_links_splice(world, source, relation, position, NULL) : STOA_OK;
    }
    if (links.count > 1) {
        stoa_ref list;
        STOA_TRY(stoa_tracker_reserve(store, &world->tracker, relation, 1));
        STOA_TRY(stoa_links_join(world, relation, links, (stoa_links){0}, &list));
        if (list == 0) {
            return remove_relation(world, source, relation);
        }
        if (memcmp(&list, cell, sizeof list) != 0) {
            write_list(world, source, relation, list);
            return STOA_OK;
        }
        stoa_heap_release(&world->schema, list);
    }
    // Its targets came into the world after it.
    stoa_link_index_update(store, source, relation);
    return STOA_OK;
}

static uint64_t take_chore(stoa_chores *chores) {
    return stoa_ranking_take(&(stoa_ranking){chores->items, chores->count--});
}

static stoa_status mend_next(stoa_world *world) {
    stoa_chores *broken = &world->store.link_index.broken;
    uint64_t chore = take_chore(broken);
    uint32_t source = stoa_chore_source(chore);
    stoa_component relation = stoa_chore_relation(chore);
    uint32_t target = stoa_chore_target(chore);
    // One pass over a list serves all of its chores.
    while (broken->count > 0 && broken->items[0] < stoa_link_chore(source, relation + 1, 0)) {
        target = take_chore(broken) == chore ? target : 0;
    }
    return mend(world, source, relation, target);
}

// Chores come by slot, so the order of rows and of free slots follows from the state alone.
void stoa_links_do_chores(stoa_world *world) {
    stoa_link_index *index = &world->store.link_index;
    world->context.overdraft++;
    stoa_status status = world->holds == 0 ? stoa_link_index_refresh(&world->store) : STOA_OK;
    while (status == STOA_OK && index->doomed.count > 0) {
        uint64_t chore = take_chore(&index->doomed);
        status = despawn_doomed(world, chore);
        if (status != STOA_OK) {
            stoa_ranking_add(&(stoa_ranking){index->doomed.items, index->doomed.count++}, chore);
        }
    }
    while (status == STOA_OK && index->broken.count > 0) {
        status = mend_next(world);
    }
    index->is_stale |= status != STOA_OK;
    if (!index->is_stale && stoa_link_index_is_loose(index)) {
        stoa_link_index_sweep(&world->store);
    }
    world->context.overdraft--;
}
