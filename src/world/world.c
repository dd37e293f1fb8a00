// The life of a world: creation, trimming, reset and destruction.
#include "world/world.h"

#include "base/hash.h"
#include "schedule/step.h"
#include "storage/link_index.h"
#include "storage/resources.h"
#include "world/queue.h"

#include <float.h>

static stoa_status set_up(stoa_world *world, const stoa_options *options) {
    STOA_TRY(stoa_schema_init(&world->schema, &world->context));
    STOA_TRY(stoa_store_init(&world->store, &world->schema, options->id ? options->id : 1));
    stoa_view *everything;
    STOA_TRY(stoa_view_of(world, &(stoa_term){.kind = STOA_TERM_INCLUDE_DISABLED}, 1, &everything));
    return options->reserve > 0 ? stoa_slots_reserve(&world->store, options->reserve) : STOA_OK;
}

stoa_status stoa_world_create(const stoa_options *options, stoa_world **world) {
    static const stoa_options no_options = {0};
    options = options ? options : &no_options;
    *world = NULL;
    if (options->id > STOA_MAX_WORLD_ID ||
        !(options->fixed_dt >= 0 && options->fixed_dt <= DBL_MAX)) {
        return STOA_ERROR_SHAPE;
    }
    stoa_context context;
    stoa_context_init(&context, options->allocator, options->max_bytes);
    stoa_world *created = stoa_allocate_zeroed(&context, sizeof *created);
    if (!created) {
        return STOA_ERROR_LIMIT;
    }
    created->context = context;
    created->context.waived = &created->list.capacity;
    created->seed = options->seed;
    created->store.context = &created->context;
    created->schedule.store = &created->store;
    created->schedule.tracker = &created->tracker;
    created->schedule.fixed_dt = options->fixed_dt;
    stoa_status status = set_up(created, options);
    if (status != STOA_OK) {
        stoa_world_destroy(created);
        return status;
    }
    *world = created;
    return STOA_OK;
}

// Frees the buffers that hold nothing between calls.
static void free_scratch(stoa_world *world) {
    stoa_queue_free(world);
    STOA_FREE(&world->context, world->staging);
    if (!world->store.matrices_are_kept) {
        STOA_FREE(&world->context, world->store.matrices);
    }
    stoa_selector_free(&world->store, &world->selector);
    STOA_FREE(&world->context, world->loans);
    STOA_FREE(&world->context, world->merged_parts);
    STOA_FREE(&world->context, world->list);
}

void stoa_world_own(stoa_world *world, stoa_owned *owned, void *object,
                    void (*destroy)(stoa_world *world, void *object)) {
    *owned = (stoa_owned){
        .destroy = destroy, .object = object, .next = world->owned, .link = &world->owned};
    if (owned->next) {
        owned->next->link = &owned->next;
    }
    world->owned = owned;
}

void stoa_world_disown(stoa_owned *owned) {
    *owned->link = owned->next;
    if (owned->next) {
        owned->next->link = owned->link;
    }
}

stoa_status stoa_world_depend(stoa_world *world, stoa_owned *owned, stoa_component component) {
    STOA_TRY(STOA_RESERVE(&world->context, owned->components, 1));
    owned->components.items[owned->components.count++] = component;
    return STOA_OK;
}

void stoa_world_destroy(stoa_world *world) {
    if (!world) {
        return;
    }
    while (world->owned) {
        world->owned->destroy(world, world->owned->object);
    }
    while (world->readers.count > 0) {
        stoa_reader_destroy(world, world->readers.items[0]);
    }
    STOA_FREE(&world->context, world->readers);
    STOA_FREE(&world->context, world->followed);
    while (world->loans.count > 0) {
        stoa_world_drop_loan(world);
    }
    free_scratch(world);
    stoa_events_free(&world->store, &world->events);
    stoa_schedule_free(&world->schedule);
    stoa_tracker_free(&world->store, &world->tracker);
    stoa_notices_free(&world->store, &world->notices);
    stoa_views_free(&world->store, &world->views);
    stoa_store_free(&world->store);
    stoa_schema_free(&world->schema);
    stoa_context_free(&world->context);
    stoa_context context = world->context;
    stoa_release(&context, world, sizeof *world);
}

const stoa_error *stoa_last_error(const stoa_world *world) {
    return &world->context.error;
}

uint32_t stoa_world_id(const stoa_world *world) {
    return (uint32_t)(world->store.handle_base >> STOA_WORLD_SHIFT) & STOA_MAX_WORLD_ID;
}

double stoa_table_bytes(const stoa_world *world) {
    uint64_t bytes = 0;
    for (uint32_t id = 1; id < world->store.tables.count; id++) {
        const stoa_table *table = world->store.tables.items[id];
        bytes += table ? stoa_table_size_in_bytes(table) : 0;
    }
    return (double)bytes;
}

double stoa_total_bytes(const stoa_world *world) {
    return (double)world->context.bytes;
}

static void free_if_empty(stoa_world *world, stoa_bytes *bytes) {
    if (bytes->count == 0) {
        STOA_FREE(&world->context, *bytes);
    }
}

stoa_status stoa_trim(stoa_world *world) {
    STOA_TRY(stoa_world_check_idle(world, "trim"));
    free_scratch(world);
    free_if_empty(world, &world->notices.queue);
    for (uint32_t at = 0; at < world->tracker.watches.count; at++) {
        for (stoa_stream_kind kind = 0; kind < STOA_STREAM_KIND_COUNT; kind++) {
            free_if_empty(world, &stoa_tracker_stream(&world->tracker, at, kind)->rows);
        }
    }
    for (uint32_t at = 0; at < world->events.count; at++) {
        free_if_empty(world, &world->events.items[at].current.values);
        free_if_empty(world, &world->events.items[at].waiting.values);
    }
    stoa_listing_trim(&world->store, &world->views);
    if (!world->store.link_index.is_stale) {
        stoa_link_index_sweep(&world->store);
    }

    stoa_status status = STOA_OK;
    world->context.overdraft++;
    for (uint32_t id = 1; id < world->store.tables.count && status == STOA_OK; id++) {
        if (world->store.tables.items[id]) {
            status = stoa_table_shrink(&world->store, world->store.tables.items[id]);
        }
    }
    world->context.overdraft--;
    stoa_world_audit(world);
    return status;
}

stoa_status stoa_reset(stoa_world *world) {
    STOA_TRY(stoa_check_between_steps(world, "reset"));
    STOA_TRY(stoa_clear(world));
    stoa_resources_clear(&world->store);
    stoa_events_free(&world->store, &world->events);
    stoa_tracker_clear(&world->store, &world->tracker);
    stoa_schedule_rewind(&world->schedule);
    stoa_reseed(world, world->seed);
    return STOA_OK;
}

void stoa_reseed(stoa_world *world, uint64_t seed) {
    world->seed = seed;
    world->random_draws = 0;
    world->kernel_runs = 0;
}

// SplitMix64: the state is a count, so saving and restoring it is trivial.
double stoa_random(stoa_world *world) {
    uint64_t bits = stoa_mix(stoa_mix(world->seed) + ++world->random_draws * STOA_GOLDEN_GAMMA);
    return (double)(bits >> 11) * 0x1p-53;
}
