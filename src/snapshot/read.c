// Builds a second store from an image, and refuses one that breaks any invariant of a store.
#include "snapshot/state.h"

#include "schema/heap.h"
#include "schema/value.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/resources.h"
#include "storage/rows.h"
#include "storage/stamps.h"

#include <float.h>

// Events without a value take no bytes, so their number needs a bound of its own.
enum {
    MAX_EVENTS = 1 << 26,
    SLOT_ENTRY_SIZE = 8,
    LEAST_COMPONENT_SIZE = 12
};

typedef struct image_reader {
    stoa_wire_reader *wire;
    stoa_store *store;
    uint32_t unclaimed; // slots
    STOA_ARRAY(stoa_part) parts;
} image_reader;

// Records start zeroed, and no slot's real record is: even a free one has had a generation.
static inline bool is_unclaimed(const stoa_record *records, uint32_t count, uint32_t slot) {
    return slot - 1 < count - 1 && stoa_record_bits(&records[slot]) == 0;
}

static void get_free_slots(image_reader *work) {
    stoa_store *store = work->store;
    uint32_t count = stoa_wire_get_count(work->wire, SLOT_ENTRY_SIZE);
    const uint8_t *entries = stoa_wire_take(work->wire, (size_t)count * SLOT_ENTRY_SIZE);
    if (!stoa_wire_expect(work->wire, count <= work->unclaimed)) {
        return;
    }
    stoa_record *records = store->records.items;
    uint32_t *free_slots = store->free_slots.items;
    uint32_t slots = store->records.count;
    uint32_t left = count;
    for (; left > 0; left--, entries += SLOT_ENTRY_SIZE) {
        uint32_t slot;
        uint32_t generation;
        memcpy(&slot, entries, sizeof slot);
        memcpy(&generation, entries + sizeof slot, sizeof generation);
        if (generation - 1 >= UINT16_MAX || !is_unclaimed(records, slots, slot)) {
            break;
        }
        stoa_record_set(&records[slot], (uint64_t)generation << STOA_SLOT_BITS);
        free_slots[left - 1] = slot;
    }
    if (stoa_wire_expect(work->wire, left == 0)) {
        store->free_slots.count = count;
        work->unclaimed -= count;
    }
}

// Those that are reserved or retired.
static void get_other_slots(image_reader *work) {
    stoa_record *records = work->store->records.items;
    for (uint32_t left = stoa_wire_get_count(work->wire, SLOT_ENTRY_SIZE); left > 0; left--) {
        uint32_t slot = stoa_wire_get_word(work->wire);
        uint32_t state = stoa_wire_get_word(work->wire);
        bool is_reserved = state >> 16 == 1;
        if (!stoa_wire_expect(work->wire,
                              (is_reserved || state == UINT16_MAX) &&
                                  is_unclaimed(records, work->store->records.count, slot))) {
            return;
        }
        records[slot] = (stoa_record){.row = !is_reserved,
                                      .generation = (uint16_t)state,
                                      .flags = is_reserved ? STOA_ENTITY_RESERVED : 0};
        work->unclaimed--;
    }
}

// Reads a table's components, and returns the fewest bytes that one of its rows takes.
static uint32_t get_signature(image_reader *work) {
    const stoa_schema *schema = work->store->schema;
    uint32_t count = stoa_wire_get_count(work->wire, LEAST_COMPONENT_SIZE);
    uint32_t row_size = sizeof(stoa_entity);
    work->parts.count = 0;
    stoa_wire_try(work->wire, STOA_RESERVE(schema->context, work->parts, count));
    for (uint32_t at = 0; at < count && work->wire->status == STOA_OK; at++) {
        stoa_component component = stoa_wire_get_component(work->wire);
        const stoa_component_info *info = stoa_component_of(schema, component);
        stoa_wire_expect(work->wire, !stoa_type_is_large(info->layout));
        // Ascending keys also mean that no component comes twice.
        stoa_wire_expect(work->wire,
                         at == 0 ||
                             stoa_component_of(schema, work->parts.items[at - 1].component)->key <
                                 info->key);
        work->parts.items[work->parts.count++] = (stoa_part){.component = component};
        for (uint32_t leaf = 0; leaf < info->leaves.count; leaf++) {
            row_size +=
                stoa_wire_least_size(schema, stoa_type_of(schema, info->leaves.items[leaf].type));
        }
    }
    return row_size;
}

static stoa_status add_table(image_reader *work, uint32_t rows, stoa_table **table) {
    *table = stoa_tables_make(work->store, NULL, work->parts.items, work->parts.count);
    stoa_status status = STOA_ERROR_LIMIT;
    if (*table) {
        bool is_new = stoa_wire_expect(work->wire, !stoa_tables_find(work->store, *table));
        status = is_new ? stoa_tables_add(work->store, *table) : work->wire->status;
    }
    if (status != STOA_OK) {
        stoa_table_free(work->store, *table);
        return status;
    }
    return stoa_table_reserve(work->store, *table, rows);
}

// Apart from copying, this is most of a restore, so it works in whole words and judges the handles
// at the end: a refused store is thrown away. No entity may have slot 0.
static bool place_rows(const image_reader *work, const stoa_table *table) {
    const stoa_entity *entities = stoa_table_entities(table);
    stoa_record *records = work->store->records.items;
    stoa_entity base = work->store->handle_base;
    uint32_t slots = work->store->records.count;
    uint64_t home = stoa_record_home(table->id);
    uint32_t count = table->count;
    stoa_entity foreign = 0;
    uint64_t claimed = 0;
    for (uint32_t row = 0; row < count; row++) {
        stoa_entity entity = entities[row];
        if (stoa_slot_of(entity) >= slots) {
            return false;
        }
        stoa_record *record = &records[stoa_slot_of(entity)];
        foreign |= entity ^ base;
        claimed |= stoa_record_bits(record);
        stoa_record_set(record, (entity & STOA_GENERATION_MASK) | home | row);
    }
    return foreign >> STOA_WORLD_SHIFT == 0 && (claimed | stoa_record_bits(&records[0])) == 0;
}

static void get_table(image_reader *work) {
    stoa_wire_reader *wire = work->wire;
    uint32_t rows = stoa_wire_get_count(wire, get_signature(work));
    stoa_table *table = NULL;
    if (!stoa_wire_expect(wire, rows > 0 && rows <= work->unclaimed) ||
        !stoa_wire_try(wire, add_table(work, rows, &table))) {
        return;
    }
    stoa_wire_get(wire, table->entities.data, rows * sizeof(stoa_entity));
    for (uint32_t at = 0; at < work->parts.count; at++) {
        stoa_holding *holding = stoa_holding_in(table, work->parts.items[at].component);
        for (uint32_t leaf = 0; leaf < holding->column_count; leaf++) {
            const stoa_column *column = &holding->columns[leaf];
            stoa_wire_get_values(wire, column->type, column->data, rows);
        }
        if (holding->stamps.data) {
            memset(holding->stamps.data, 0, rows * sizeof(stoa_stamp));
        }
    }
    stoa_rows_count_in(work->store, table, rows);
    work->unclaimed -= rows;
    stoa_wire_expect(wire, place_rows(work, table));
}

static void get_entities(image_reader *work) {
    stoa_store *store = work->store;
    work->unclaimed = stoa_wire_get_count(work->wire, SLOT_ENTRY_SIZE);
    if (!stoa_wire_expect(work->wire, work->unclaimed <= STOA_MAX_ENTITIES) ||
        !stoa_wire_try(work->wire,
                       STOA_EXTEND(store->context, store->records, work->unclaimed + 1)) ||
        !stoa_wire_try(work->wire,
                       STOA_RESERVE(store->context, store->free_slots, store->records.capacity))) {
        return;
    }
    get_free_slots(work);
    get_other_slots(work);
    uint32_t tables = stoa_wire_get_count(work->wire, SLOT_ENTRY_SIZE);
    for (; tables > 0 && work->wire->status == STOA_OK; tables--) {
        get_table(work);
    }
    stoa_wire_expect(work->wire, work->unclaimed == 0);
}

static uint32_t get_live_slot(stoa_wire_reader *wire, const stoa_store *store) {
    uint32_t slot = stoa_wire_get_word(wire);
    bool is_live = wire->status == STOA_OK && slot < store->records.count &&
                   store->records.items[slot].flags == STOA_ENTITY_LIVE;
    return stoa_wire_expect(wire, is_live) ? slot : 0;
}

static void get_links(stoa_wire_reader *wire, stoa_store *store) {
    uint32_t count = stoa_wire_get_count(wire, SLOT_ENTRY_SIZE);
    if (count == 0 || !stoa_wire_try(wire, stoa_hierarchy_reserve(store, 0))) {
        return;
    }
    for (uint32_t at = 0; at < count; at++) {
        uint32_t child = get_live_slot(wire, store);
        uint32_t parent = get_live_slot(wire, store);
        if (!stoa_wire_expect(wire, store->links.items[child].parent == 0)) {
            return;
        }
        stoa_hierarchy_attach(store, child, parent);
    }
    stoa_wire_expect(wire, stoa_hierarchy_is_acyclic(store));
}

static void get_keys(stoa_wire_reader *wire, stoa_store *store) {
    uint32_t count = stoa_wire_get_count(wire, SLOT_ENTRY_SIZE);
    stoa_wire_try(wire, stoa_keys_reserve(store, count, 0));
    for (uint32_t at = 0; at < count && wire->status == STOA_OK; at++) {
        uint32_t slot = get_live_slot(wire, store);
        stoa_ref key = stoa_wire_get_text(wire);
        if (stoa_wire_expect(wire, key != 0 && stoa_key_of_slot(store, slot) == 0 &&
                                       stoa_slot_of_key(store, key) == 0)) {
            stoa_keys_bind(store, slot, key);
        }
        stoa_heap_release(store->schema, key);
    }
}

static void get_resources(stoa_wire_reader *wire, stoa_store *store) {
    uint32_t count = stoa_wire_get_count(wire, LEAST_COMPONENT_SIZE);
    for (; count > 0 && wire->status == STOA_OK; count--) {
        stoa_component component = stoa_wire_get_component(wire);
        const stoa_type_info *layout = stoa_component_of(store->schema, component)->layout;
        if (!stoa_wire_expect(wire, !stoa_resource_of(store, component))) {
            return;
        }
        uint8_t *block = stoa_resources_allocate(store, component);
        if (stoa_wire_try(wire, block ? STOA_OK : STOA_ERROR_LIMIT)) {
            stoa_wire_get_values(wire, layout, block, 1);
            stoa_resources_install(store, component, block);
        }
    }
}

static void get_event_list(stoa_wire_reader *wire, const stoa_type_info *layout,
                           stoa_event_list *list) {
    uint32_t count = stoa_wire_get_count(wire, stoa_wire_least_size(wire->schema, layout));
    if (stoa_wire_expect(wire,
                         list->count == 0 && count <= MAX_EVENTS && !stoa_type_is_large(layout)) &&
        stoa_wire_try(wire, STOA_EXTEND(wire->schema->context, list->values,
                                        (uint64_t)count * layout->size))) {
        stoa_wire_get_values(wire, layout, list->values.items, count);
        list->count = count;
    }
}

static void get_events(stoa_wire_reader *wire, stoa_event_queues *events) {
    for (uint32_t left = stoa_wire_get_count(wire, LEAST_COMPONENT_SIZE); left > 0; left--) {
        stoa_component component = stoa_wire_get_component(wire);
        if (wire->status != STOA_OK ||
            !stoa_wire_try(wire, STOA_EXTEND(wire->schema->context, *events, component + 1))) {
            return;
        }
        const stoa_type_info *layout = stoa_component_of(wire->schema, component)->layout;
        get_event_list(wire, layout, &events->items[component].current);
        get_event_list(wire, layout, &events->items[component].waiting);
    }
}

static bool is_sound(const stoa_progress *progress) {
    return progress->world_id >= 1 && progress->world_id <= STOA_MAX_WORLD_ID &&
           progress->started <= 1 && progress->tick >= 0 && progress->tick <= DBL_MAX &&
           progress->time >= 0;
}

void stoa_state_read(stoa_world *world, stoa_wire_reader *reader, stoa_state *state) {
    *state = (stoa_state){.store = {.context = &world->context, .schema = &world->schema}};
    stoa_store *store = &state->store;
    stoa_wire_get(reader, &state->progress, sizeof state->progress);
    if (!stoa_wire_expect(reader, is_sound(&state->progress)) ||
        !stoa_wire_try(reader, stoa_store_init(store, &world->schema, state->progress.world_id)) ||
        !stoa_wire_try(reader, stoa_bytes_append(store->context, &store->tracking,
                                                 world->store.tracking.items,
                                                 world->store.tracking.count))) {
        return;
    }
    store->layout_version = world->store.layout_version + 1;
    store->loan_hook = world->store.loan_hook;
    store->now = world->store.now;
    image_reader work = {.wire = reader, .store = store};
    get_entities(&work);
    STOA_FREE(store->context, work.parts);
    get_links(reader, store);
    get_keys(reader, store);
    get_resources(reader, store);
    get_events(reader, &state->events);
}

void stoa_state_free(stoa_state *state) {
    stoa_events_free(&state->store, &state->events);
    stoa_store_free(&state->store);
}
