// Hashes a state as a sum of facts, so that no order of tables, rows or components can show in it.
#include "base/copy.h"
#include "base/hash.h"
#include "schema/heap.h"
#include "schema/value.h"
#include "snapshot/state.h"
#include "storage/hierarchy.h"
#include "storage/keys.h"
#include "storage/resources.h"

#include <math.h>

// Keeps facts of different kinds apart.
typedef enum fact {
    FACT_SLOT = 1,
    FACT_RESOURCE,
    FACT_EVENTS,
    FACT_PROGRESS
} fact;

static uint64_t join(uint64_t hash, uint64_t word) {
    return stoa_mix(hash + STOA_GOLDEN_GAMMA) ^ word;
}

static uint64_t bits_of(double number) {
    uint64_t bits = UINT64_MAX;
    if (!isnan(number)) {
        memcpy(&bits, &number, sizeof bits);
    }
    return bits;
}

static uint64_t hash_value(const stoa_store *store, uint64_t hash, const stoa_type_info *type,
                           const uint8_t *value);

static uint64_t hash_ref(const stoa_store *store, uint64_t hash, stoa_ref ref) {
    const stoa_blob *blob = stoa_blob_of(store->schema, ref);
    const stoa_type_info *type = stoa_type_of(store->schema, blob->type);
    hash = join(join(hash, type->kind), blob->size);
    if (type->kind != STOA_KIND_LIST && type->kind != STOA_KIND_MAP) {
        return stoa_hash(hash, blob->content, blob->size);
    }
    const stoa_type_info *item = stoa_type_of(store->schema, type->item);
    for (uint32_t at = 0; at < blob->size; at += item->size) {
        hash = hash_value(store, hash, item, blob->content + at);
    }
    return hash;
}

static uint64_t scalar_bits(const stoa_store *store, const stoa_type_info *type,
                            const uint8_t *value) {
    if (type->kind == STOA_KIND_F32 || type->kind == STOA_KIND_F64) {
        return bits_of(stoa_load_float(type, value));
    }
    uint64_t bits = 0;
    stoa_copy_cell(&bits, value, type->size);
    if (type->kind == STOA_KIND_ENTITY && (bits ^ store->handle_base) >> STOA_WORLD_SHIFT == 0) {
        return bits ^ store->handle_base;
    }
    return type->kind == STOA_KIND_BOOL ? bits != 0 : bits;
}

static uint64_t hash_value(const stoa_store *store, uint64_t hash, const stoa_type_info *type,
                           const uint8_t *value) {
    if (stoa_type_has_parts(type)) {
        for (uint32_t part = 0; part < type->length; part++) {
            hash = hash_value(store, hash, stoa_part_type(store->schema, type, part),
                              value + stoa_part_offset(type, part));
        }
        return hash;
    }
    if (type->kind == STOA_KIND_OBJECT || type->kind == STOA_KIND_TAG) {
        return hash;
    }
    return type->has_refs ? hash_ref(store, hash, stoa_load_ref(value))
                          : join(hash, scalar_bits(store, type, value));
}

static uint64_t sum_of_table(const stoa_store *store, const stoa_table *table) {
    uint64_t sum = 0;
    for (uint32_t at = 0; at < table->holding_count; at++) {
        const stoa_holding *holding = &table->holdings[at];
        const stoa_component_info *info = stoa_component_of(store->schema, holding->component);
        for (uint32_t row = 0; !info->transient && row < table->count; row++) {
            uint64_t hash = join(info->key, stoa_slot_of(stoa_table_entities(table)[row]));
            for (uint32_t leaf = 0; leaf < holding->column_count; leaf++) {
                const stoa_column *column = &holding->columns[leaf];
                hash = hash_value(store, hash, column->type, stoa_cell_of(column, row));
            }
            sum += stoa_mix(hash);
        }
    }
    return sum;
}

// `place` is a slot's parent and next sibling, or for a free one the slot to be issued after it.
static uint64_t hash_slot(const stoa_store *store, uint32_t slot, uint64_t place) {
    const stoa_record *record = &store->records.items[slot];
    uint64_t state = (uint64_t)record->flags << 16 | record->generation;
    uint64_t hash = join(join(FACT_SLOT, (uint64_t)slot << 32 | state), place);
    stoa_ref key = stoa_key_of_slot(store, slot);
    return stoa_mix(key != 0 ? hash_ref(store, hash, key) : hash);
}

static uint64_t sum_of_slots(const stoa_store *store) {
    uint64_t sum = 0;
    for (uint32_t slot = 1; slot < store->records.count; slot++) {
        const stoa_record *record = &store->records.items[slot];
        stoa_link link = stoa_link_of(store, slot);
        if (record->flags != 0) {
            sum += hash_slot(store, slot, (uint64_t)link.parent << 32 | link.next);
        } else if (stoa_record_retired(record)) {
            sum += hash_slot(store, slot, STOA_SLOT_MASK + 1);
        }
    }
    const uint32_t *free_slots = store->free_slots.items;
    for (uint32_t at = 0; at < store->free_slots.count; at++) {
        sum += hash_slot(store, free_slots[at], at > 0 ? free_slots[at - 1] : 0);
    }
    return sum;
}

static uint64_t hash_events(const stoa_store *store, uint64_t hash, const stoa_type_info *layout,
                            const stoa_event_list *list) {
    hash = join(hash, list->count);
    for (uint32_t at = 0; at < list->values.count; at += layout->size) {
        hash = hash_value(store, hash, layout, list->values.items + at);
    }
    return hash;
}

static uint64_t sum_of_singletons(const stoa_state *state, stoa_component component) {
    const stoa_store *store = &state->store;
    const stoa_component_info *info = stoa_component_of(store->schema, component);
    const uint8_t *resource = stoa_resource_of(store, component);
    uint64_t sum = 0;
    if (resource) {
        sum += stoa_mix(hash_value(store, join(FACT_RESOURCE, info->key), info->layout, resource));
    }
    const stoa_event_queue *queue =
        component < state->events.count ? &state->events.items[component] : NULL;
    if (queue && (queue->current.count > 0 || queue->waiting.count > 0)) {
        uint64_t hash =
            hash_events(store, join(FACT_EVENTS, info->key), info->layout, &queue->current);
        sum += stoa_mix(hash_events(store, hash, info->layout, &queue->waiting));
    }
    return info->transient ? 0 : sum;
}

static uint64_t hash_state(const stoa_state *state) {
    const stoa_store *store = &state->store;
    stoa_progress progress = state->progress;
    progress.world_id = 0;
    uint64_t sum = stoa_hash(FACT_PROGRESS, &progress, sizeof progress) + sum_of_slots(store);
    for (uint32_t id = 1; id < store->tables.count; id++) {
        sum += store->tables.items[id] ? sum_of_table(store, store->tables.items[id]) : 0;
    }
    for (stoa_component component = 0; component < store->schema->components.count; component++) {
        sum += sum_of_singletons(state, component);
    }
    return stoa_mix(sum);
}

stoa_status stoa_checksum(stoa_world *world, const stoa_image *image, uint64_t *checksum) {
    STOA_TRY(stoa_state_allow(world, "checksum", false));
    stoa_state state = stoa_state_of(world);
    if (!image) {
        *checksum = hash_state(&state);
        return STOA_OK;
    }
    stoa_wire_header header;
    stoa_wire_reader reader =
        stoa_wire_open(&world->schema, image, STOA_WIRE_IMAGE, false, &header);
    world->context.overdraft++;
    stoa_state_read(world, &reader, &state);
    world->context.overdraft--;
    if (reader.status == STOA_OK) {
        *checksum = hash_state(&state);
    }
    stoa_state_free(&state);
    return reader.status;
}
