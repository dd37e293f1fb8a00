// Writes a world's state. Nothing that is written depends on ids, capacities or empty tables, so
// equal states give equal bytes.
#include "snapshot/state.h"

#include "snapshot/backlogs.h"
#include "storage/resources.h"

stoa_state stoa_state_of(const stoa_world *world) {
    const stoa_schedule *schedule = &world->schedule;
    stoa_progress progress = {
        stoa_world_id(world), schedule->started,   schedule->clock.tick, schedule->clock.time,
        world->seed,          world->random_draws, world->kernel_runs,
    };
    return (stoa_state){progress, world->store, world->events};
}

stoa_status stoa_state_allow(stoa_world *world, const char *call, bool changing) {
    STOA_TRY(changing ? stoa_check_between_steps(world, call) : stoa_world_check_idle(world, call));
    return stoa_world_allow_everything(world, call);
}

typedef struct image_writer {
    stoa_wire_writer wire;
    stoa_world *world;
    stoa_words order; // components by key, for whatever is being written
} image_writer;

// Writes how many components pass a test, and lists them in `order`.
static void choose(image_writer *work, bool (*test)(const stoa_world *, stoa_component)) {
    work->order.count = 0;
    for (stoa_component at = 0; at < work->world->schema.components.count; at++) {
        if (test(work->world, at)) {
            stoa_wire_insert_in_order(&work->world->schema, &work->order, at);
        }
    }
    stoa_wire_put_word(&work->wire, work->order.count);
}

// In the order that they will be issued. A world that has shrunk is mostly these.
static void put_free_slots(stoa_wire_writer *wire, const stoa_store *store) {
    const stoa_record *records = store->records.items;
    const uint32_t *slots = store->free_slots.items;
    uint32_t left = store->free_slots.count;
    stoa_wire_put_word(wire, left);
    uint8_t *place = stoa_wire_put_room(wire, (size_t)left * sizeof(uint64_t));
    for (; place && left > 0; left--, place += sizeof(uint64_t)) {
        uint32_t slot = slots[left - 1];
        uint64_t entry = stoa_record_bits(&records[slot]) << (32 - STOA_SLOT_BITS) | slot;
        memcpy(place, &entry, sizeof entry);
    }
}

// The handles in the tables account for all the other slots.
static void put_slots(stoa_wire_writer *wire, const stoa_store *store) {
    uint32_t others = store->records.count - 1 - store->size - store->free_slots.count;
    stoa_wire_put_word(wire, store->records.count - 1);
    put_free_slots(wire, store);
    stoa_wire_put_word(wire, others);
    for (uint32_t slot = 1; others > 0; slot++) {
        const stoa_record *record = &store->records.items[slot];
        uint32_t reserved = record->flags == STOA_ENTITY_RESERVED;
        if (reserved || stoa_record_retired(record)) {
            const uint32_t words[] = {slot, record->generation | reserved << 16};
            stoa_wire_put(wire, words, sizeof words);
            others--;
        }
    }
}

static void put_table(image_writer *work, const stoa_table *table) {
    stoa_wire_writer *wire = &work->wire;
    work->order.count = 0;
    for (uint32_t at = 0; at < table->holding_count; at++) {
        stoa_wire_insert_in_order(wire->schema, &work->order, table->holdings[at].component);
    }
    stoa_wire_put_word(wire, work->order.count);
    for (uint32_t at = 0; at < work->order.count; at++) {
        stoa_wire_put_component(wire, work->order.items[at]);
    }
    stoa_wire_put_word(wire, table->count);
    stoa_wire_put(wire, table->entities.data, table->count * sizeof(stoa_entity));
    for (uint32_t at = 0; at < work->order.count; at++) {
        const stoa_holding *holding = stoa_holding_of(table, work->order.items[at]);
        for (uint32_t leaf = 0; holding && leaf < holding->column_count; leaf++) {
            const stoa_column *column = &holding->columns[leaf];
            stoa_wire_put_values(wire, column->type, column->data, table->count);
        }
    }
}

static void put_tables(image_writer *work, const stoa_view *all) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < all->tables.count; at++) {
        count += all->tables.items[at]->count > 0;
    }
    stoa_wire_put_word(&work->wire, count);
    for (uint32_t at = 0; at < all->tables.count; at++) {
        if (all->tables.items[at]->count > 0) {
            put_table(work, all->tables.items[at]);
        }
    }
}

static void put_links_and_keys(stoa_wire_writer *wire, const stoa_store *store) {
    const stoa_link *links = store->links.items;
    stoa_wire_put_word(wire, store->child_count);
    for (uint32_t parent = 1; store->child_count > 0 && parent < store->links.count; parent++) {
        for (uint32_t child = links[parent].first_child; child != 0; child = links[child].next) {
            const uint32_t words[] = {child, parent};
            stoa_wire_put(wire, words, sizeof words);
        }
    }
    stoa_wire_put_word(wire, store->slot_by_key.count);
    for (uint32_t slot = 1; store->slot_by_key.count > 0 && slot < store->keys.count; slot++) {
        if (store->keys.items[slot] != 0) {
            stoa_wire_put_word(wire, slot);
            stoa_wire_put_text(wire, store->keys.items[slot]);
        }
    }
}

static bool is_resource(const stoa_world *world, stoa_component component) {
    return stoa_resource_of(&world->store, component) != NULL;
}

static bool has_events(const stoa_world *world, stoa_component component) {
    return component < world->events.count && (world->events.items[component].current.count > 0 ||
                                               world->events.items[component].waiting.count > 0);
}

// A buffer that grew to fit a large resource exactly would double for the next word.
static void reserve_for_resources(image_writer *work) {
    stoa_wire_writer *wire = &work->wire;
    uint64_t size = 0;
    for (uint32_t at = 0; at < work->order.count; at++) {
        size += stoa_component_of(wire->schema, work->order.items[at])->layout->size;
    }
    if (wire->status == STOA_OK && size > wire->bytes->capacity - wire->bytes->count) {
        wire->status = STOA_RESERVE(wire->schema->context, *wire->bytes, size + size / 16);
    }
}

static void put_singletons(image_writer *work) {
    stoa_wire_writer *wire = &work->wire;
    choose(work, is_resource);
    reserve_for_resources(work);
    for (uint32_t at = 0; at < work->order.count; at++) {
        stoa_component component = work->order.items[at];
        stoa_wire_put_component(wire, component);
        stoa_wire_put_values(wire, stoa_component_of(wire->schema, component)->layout,
                             stoa_resource_of(&work->world->store, component), 1);
    }
    choose(work, has_events);
    for (uint32_t at = 0; at < work->order.count; at++) {
        stoa_component component = work->order.items[at];
        const stoa_event_queue *queue = &work->world->events.items[component];
        const stoa_event_list *lists[] = {&queue->current, &queue->waiting};
        stoa_wire_put_component(wire, component);
        for (size_t index = 0; index < 2; index++) {
            stoa_wire_put_word(wire, lists[index]->count);
            stoa_wire_put_values(wire, stoa_component_of(wire->schema, component)->layout,
                                 lists[index]->values.items, lists[index]->count);
        }
    }
}

static stoa_status write_image(image_writer *work, const stoa_component_set *known) {
    stoa_world *world = work->world;
    STOA_TRY(STOA_RESERVE(&world->context, work->order, world->schema.components.count));
    stoa_progress progress = stoa_state_of(world).progress;
    stoa_wire_put(&work->wire, &progress, sizeof progress);
    put_slots(&work->wire, &world->store);
    put_tables(work, stoa_world_everything(world));
    put_links_and_keys(&work->wire, &world->store);
    put_singletons(work);
    uint32_t state_size = work->wire.bytes->count - (uint32_t)sizeof(stoa_wire_header);
    stoa_backlogs_write(world, &work->wire, known);
    stoa_wire_finish(&work->wire, STOA_WIRE_IMAGE, state_size, 0);
    return work->wire.status;
}

stoa_status stoa_state_write(stoa_world *world, const stoa_component_set *known, stoa_bytes *bytes,
                             stoa_words *objects) {
    // An image is on its way out of the world, so the cap is waived.
    world->context.overdraft++;
    image_writer work = {.wire = stoa_wire_start(&world->schema, bytes), .world = world};
    stoa_status status = work.wire.status == STOA_OK ? write_image(&work, known) : work.wire.status;
    world->context.overdraft--;
    STOA_FREE(&world->context, work.order);
    *objects = work.wire.objects;
    return status;
}

stoa_status stoa_snapshot(stoa_world *world, stoa_image *image) {
    STOA_TRY(stoa_state_allow(world, "snapshot", false));
    stoa_words objects;
    stoa_status status = stoa_state_write(world, NULL, &world->list, &objects);
    // The objects follow the bytes in the same buffer.
    uint32_t size = world->list.count;
    uint32_t offset = stoa_round_up(size, sizeof(stoa_ref));
    world->context.overdraft++;
    if (status == STOA_OK) {
        status = STOA_EXTEND(&world->context, world->list, offset);
    }
    if (status == STOA_OK) {
        status = stoa_bytes_append(&world->context, &world->list, objects.items,
                                   objects.count * sizeof(stoa_ref));
    }
    world->context.overdraft--;
    if (status == STOA_OK) {
        *image = (stoa_image){.bytes = {world->list.items, size},
                              .objects = {world->list.items + offset, objects.count}};
    }
    STOA_FREE(&world->context, objects);
    return status;
}
