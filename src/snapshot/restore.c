// Reads an image into a store of its own and then swaps the two, so a failure changes nothing and
// subscriptions can be told the difference.
#include "snapshot/backlogs.h"
#include "snapshot/directory.h"
#include "snapshot/state.h"
#include "world/links.h"

// The table of a slot, and its handle; NULL if it is in none.
static stoa_table *table_at(const stoa_store *store, uint32_t slot, stoa_entity *entity) {
    if (slot >= store->records.count) {
        return NULL;
    }
    *entity = stoa_handle_of(store, slot);
    return stoa_table_of(store, &store->records.items[slot]);
}

// Adds up the room of the notices for going from the world's store to `next`. Without `bytes`,
// posts them instead.
static stoa_status announce(stoa_world *world, const stoa_store *next, uint64_t *bytes) {
    stoa_store *store = &world->store;
    uint32_t end =
        store->records.count > next->records.count ? store->records.count : next->records.count;
    for (uint32_t slot = 1; world->notices.subscriptions.count > 0 && slot < end; slot++) {
        stoa_entity before = STOA_NONE;
        stoa_entity after = STOA_NONE;
        stoa_table *from = table_at(store, slot, &before);
        stoa_table *to = table_at(next, slot, &after);
        bool stays = from && to && before == after;
        if (stays && from->key == to->key) {
            continue;
        }
        if (bytes) {
            STOA_TRY(stoa_notices_need(store, &world->notices, from, NULL, 1, bytes));
            STOA_TRY(stoa_notices_need(store, &world->notices, NULL, to, 1, bytes));
            continue;
        }
        if (from) {
            stoa_notices_post(store, &world->notices, before, from, store->records.items[slot].row,
                              stays ? to : NULL, STOA_ON_RESTORE);
        }
        if (to && !stays) {
            stoa_notices_post(store, &world->notices, after, NULL, 0, to, STOA_ON_RESTORE);
        }
    }
    return STOA_OK;
}

static stoa_status prepare(stoa_world *world, stoa_state *state, size_t state_bytes) {
    stoa_store *next = &state->store;
    if (world->store.size > 0 && next->handle_base != world->store.handle_base) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "The snapshot is of a world with another id, so its handles would not be "
                         "this world's. Give both the same id, or restore into an empty world.");
    }
    if (state_bytes > world->context.max_bytes) {
        return STOA_FAIL(&world->context, STOA_ERROR_LIMIT,
                         "The snapshot needs %zu bytes, over this world's maxBytes. Raise that.",
                         state_bytes);
    }
    STOA_TRY(stoa_listing_reserve_for(next, &world->views));
    uint64_t notice_bytes = 0;
    STOA_TRY(announce(world, next, &notice_bytes));
    return STOA_RESERVE(&world->context, world->notices.queue, notice_bytes);
}

// Every value counts as written now: revisions only rise, and `meta` never misses a change.
static void stamp_everything(stoa_store *store, double time, double revision) {
    store->now.at = time;
    store->now.revision = revision > store->now.revision ? revision : store->now.revision;
    stoa_stamp stamp = stoa_next_stamp(store);
    store->retouched = stamp.revision;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        for (uint32_t at = 0; at < table->holding_count; at++) {
            table->holdings[at].stamp = stamp;
        }
    }
}

// Leaves the world's old state in `state`.
static void commit(stoa_world *world, stoa_state *state, stoa_backlogs *backlogs) {
    (void)announce(world, &state->store, NULL);
    stoa_state next = *state;
    *state = stoa_state_of(world);
    world->store = next.store;
    world->store.link_index = state->store.link_index;
    state->store.link_index = next.store.link_index;
    world->store.link_index.is_stale = stoa_has_relations(world);
    world->events = next.events;
    world->schedule.started = next.progress.started;
    world->schedule.clock.tick = next.progress.tick;
    world->schedule.clock.time = next.progress.time;
    world->seed = next.progress.seed;
    world->random_draws = next.progress.random_draws;
    world->kernel_runs = next.progress.kernel_runs;
    stoa_listing_replace(&world->store, &world->views);
    stamp_everything(&world->store, next.progress.time, backlogs->revision);
    stoa_backlogs_install(world, backlogs);
}

stoa_status stoa_restore(stoa_world *world, const stoa_image *image, bool sealed) {
    STOA_TRY(stoa_state_allow(world, "restore", true));
    stoa_wire_header header;
    stoa_wire_reader reader =
        stoa_wire_open(&world->schema, image, STOA_WIRE_IMAGE, sealed, &header);
    reader.objects = image->objects;
    const stoa_wire_reader opened = reader;
    stoa_state state;
    stoa_backlogs backlogs = {0};
    // For a moment there are two states, and only one has to fit under the cap.
    world->context.overdraft++;
    if (world->context.max_bytes != SIZE_MAX && reader.status == STOA_OK) {
        // The strings and lists that the two share count towards it too.
        stoa_wire_try(&reader,
                      STOA_EXTEND(&world->context, reader.seen, world->schema.heap.slots.count));
    }
    size_t bytes_before = world->context.bytes;
    stoa_state_read(world, &reader, &state);
    stoa_backlogs_read(world, &reader, &backlogs);
    size_t state_bytes = world->context.bytes - bytes_before + reader.shared_bytes;
    if (stoa_wire_expect(&reader, reader.next == reader.end) &&
        stoa_wire_try(&reader, prepare(world, &state, state_bytes))) {
        commit(world, &state, &backlogs);
    }
    if (reader.status == STOA_ERROR_UNKNOWN_COMPONENT) {
        reader.status = stoa_directory_blame(opened, header.state_size);
    }
    world->context.overdraft--;
    STOA_FREE(&world->context, reader.seen);
    stoa_backlogs_free(world, &backlogs);
    stoa_state_free(&state);
    stoa_links_settle(world);
    stoa_world_audit(world);
    return reader.status;
}
