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

enum {
    // Each step of a hash waits for the one before, so this many rows take theirs side by side.
    ROWS_AT_ONCE = 128,
    // And so do this many vectors of a large array.
    VECTORS_AT_ONCE = 4
};

typedef float f32_vector __attribute__((vector_size(16)));
typedef double f64_vector __attribute__((vector_size(16)));

// Keeps facts of different kinds apart.
typedef enum fact {
    FACT_SLOT = 1,
    FACT_RESOURCE,
    FACT_EVENTS,
    FACT_PROGRESS
} fact;

static STOA_INLINE uint64_t join(uint64_t hash, uint64_t word) {
    return stoa_mix(hash + STOA_GOLDEN_GAMMA) ^ word;
}

static STOA_INLINE uint64_t bits_of(double number) {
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

// Sixteen bytes of numbers, with every bit of each NaN set.
static STOA_INLINE stoa_vector load_numbers(stoa_kind kind, const uint8_t *numbers) {
    stoa_vector words;
    memcpy(&words, numbers, sizeof words);
    if (kind == STOA_KIND_F32) {
        f32_vector floats = (f32_vector)words;
        words |= (stoa_vector)(floats != floats); // NOLINT(misc-redundant-expression)
    } else if (kind == STOA_KIND_F64) {
        f64_vector floats = (f64_vector)words;
        words |= (stoa_vector)(floats != floats); // NOLINT(misc-redundant-expression)
    }
    return words;
}

// Rounds of xxHash32, since vectors multiply 64 bits slowly. The sum of a lane's states gives it 32
// bits more. Small arrays must keep their chain of joins, which is many times slower.
static STOA_APART uint64_t hash_large_array(uint64_t hash, stoa_kind kind, const uint8_t *numbers,
                                            uint32_t size) {
    stoa_vector lanes[VECTORS_AT_ONCE] = {0};
    stoa_vector sums[VECTORS_AT_ONCE] = {0};
    uint8_t tail[sizeof lanes] = {0};
    uint32_t whole = size - size % sizeof tail;
    memcpy(tail, numbers + whole, size - whole);
    for (uint32_t at = 0; at <= whole; at += sizeof tail) {
        const uint8_t *next = at < whole ? numbers + at : tail;
#pragma GCC unroll 4
        for (uint32_t index = 0; index < VECTORS_AT_ONCE; index++, next += sizeof(stoa_vector)) {
            stoa_vector lane = lanes[index] + load_numbers(kind, next) * 0x85EBCA77U;
            lanes[index] = (lane << 13 | lane >> 19) * 0x9E3779B1U;
            sums[index] += lanes[index];
        }
    }
    return stoa_hash(stoa_hash(hash, lanes, sizeof lanes), sums, sizeof sums);
}

static uint64_t hash_value(const stoa_store *store, uint64_t hash, const stoa_type_info *type,
                           const uint8_t *value) {
    if (type->kind == STOA_KIND_ARRAY && stoa_type_is_large(type)) {
        return hash_large_array(hash, stoa_innermost_type(store->schema, type)->kind, value,
                                type->size);
    }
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

// One value from each of some rows, and the hash so far of each row.
typedef struct batch {
    uint64_t *hashes;
    uint32_t count;
    uint32_t stride; // from one row's value to the next
} batch;

// `kind` and `size` are constants, so that each use is a loop with no test.
static STOA_INLINE void join_numbers(batch rows, stoa_kind kind, uint32_t size,
                                     const uint8_t *value) {
    const stoa_type_info type = {.kind = kind};
#pragma GCC unroll 4
    for (uint32_t row = 0; row < rows.count; row++) {
        uint64_t bits = 0;
        if (kind == STOA_KIND_F32 || kind == STOA_KIND_F64) {
            bits = bits_of(stoa_load_float(&type, value));
        } else {
            memcpy(&bits, value, size);
        }
        rows.hashes[row] = join(rows.hashes[row], kind == STOA_KIND_BOOL ? bits != 0 : bits);
        value += rows.stride;
    }
}

// Does for each row what hash_value() would.
static void hash_values(const stoa_store *store, batch rows, const stoa_type_info *type,
                        const uint8_t *value) {
    if (stoa_type_has_parts(type)) {
        for (uint32_t part = 0; part < type->length; part++) {
            hash_values(store, rows, stoa_part_type(store->schema, type, part),
                        value + stoa_part_offset(type, part));
        }
    } else if (type->kind == STOA_KIND_F32) {
        join_numbers(rows, STOA_KIND_F32, sizeof(float), value);
    } else if (type->kind == STOA_KIND_F64) {
        join_numbers(rows, STOA_KIND_F64, sizeof(double), value);
    } else if (type->kind == STOA_KIND_BOOL) {
        join_numbers(rows, STOA_KIND_BOOL, sizeof(uint8_t), value);
    } else if (type->has_refs || type->has_entities) {
        for (uint32_t row = 0; row < rows.count; row++, value += rows.stride) {
            rows.hashes[row] = hash_value(store, rows.hashes[row], type, value);
        }
    } else if (type->size == sizeof(uint32_t)) {
        join_numbers(rows, STOA_KIND_U32, sizeof(uint32_t), value);
    } else if (type->size == sizeof(uint16_t)) {
        join_numbers(rows, STOA_KIND_U16, sizeof(uint16_t), value);
    } else {
        join_numbers(rows, STOA_KIND_U8, sizeof(uint8_t), value);
    }
}

static uint64_t sum_of_holding(const stoa_store *store, const stoa_table *table,
                               const stoa_holding *holding, uint64_t key) {
    uint64_t sum = 0;
    uint64_t start = join(key, 0);
    uint64_t hashes[ROWS_AT_ONCE];
    for (uint32_t first = 0; first < table->count; first += ROWS_AT_ONCE) {
        uint32_t count = table->count - first < ROWS_AT_ONCE ? table->count - first : ROWS_AT_ONCE;
        const stoa_entity *entities = stoa_table_entities(table) + first;
        for (uint32_t row = 0; row < count; row++) {
            hashes[row] = start ^ stoa_slot_of(entities[row]);
        }
        for (uint32_t leaf = 0; leaf < holding->column_count; leaf++) {
            const stoa_column *column = &holding->columns[leaf];
            hash_values(store, (batch){hashes, count, column->size}, column->type,
                        stoa_cell_of(column, first));
        }
        for (uint32_t row = 0; row < count; row++) {
            sum += stoa_mix(hashes[row]);
        }
    }
    return sum;
}

static uint64_t sum_of_table(const stoa_store *store, const stoa_table *table) {
    uint64_t sum = 0;
    for (uint32_t at = 0; at < table->holding_count; at++) {
        const stoa_holding *holding = &table->holdings[at];
        const stoa_component_info *info = stoa_component_of(store->schema, holding->component);
        sum += info->transient ? 0 : sum_of_holding(store, table, holding, info->key);
    }
    return sum;
}

// `place` is a slot's parent and next sibling, or for a free one the slot to be issued after it.
static STOA_INLINE uint64_t hash_slot(const stoa_store *store, uint32_t slot, uint64_t place) {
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
    return sum;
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
        if (!stoa_component_of(store->schema, component)->transient) {
            sum += sum_of_singletons(state, component);
        }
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
