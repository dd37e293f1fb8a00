// Handles, and the slots they name.
//
// A handle is the double 2^52 + world * 2^39 + generation * 2^23 + slot. In that range a double's
// mantissa is the integer itself, so C needs no conversion, and one comparison of bits rejects
// stale handles, foreign ones, fractions and NaN alike.
#ifndef STOA_SLOTS_H
#define STOA_SLOTS_H

#include "storage/store.h"

#include <string.h>

#define STOA_SLOT_BITS 23U
#define STOA_SLOT_MASK ((1U << STOA_SLOT_BITS) - 1)
#define STOA_WORLD_SHIFT 39U
#define STOA_GENERATION_MASK ((uint64_t)UINT16_MAX << STOA_SLOT_BITS)
#define STOA_TABLE_SHIFT 39U
#define STOA_FLAGS_SHIFT 60U
#define STOA_HANDLE_EXPONENT 0x4330000000000000ULL

// No world has id 0, which leaves its handles free to stand for something else.
static inline stoa_entity stoa_handle_base(uint32_t world_id) {
    return STOA_HANDLE_EXPONENT | (uint64_t)world_id << STOA_WORLD_SHIFT;
}

// The handle at a position among some that lie `stride` bytes apart.
static inline stoa_entity stoa_handle_at(const void *handles, uint32_t stride, uint32_t position) {
    return *(const stoa_entity *)(const void *)((const uint8_t *)handles + position * stride);
}

static inline uint32_t stoa_slot_of(stoa_entity entity) {
    return (uint32_t)entity & STOA_SLOT_MASK;
}

static inline stoa_entity stoa_handle_of(const stoa_store *store, uint32_t slot) {
    return store->handle_base | (uint64_t)store->records.items[slot].generation << STOA_SLOT_BITS |
           slot;
}

static inline bool stoa_record_alive(const stoa_record *record) {
    return record && (record->flags & (STOA_ENTITY_LIVE | STOA_ENTITY_DYING)) == STOA_ENTITY_LIVE;
}

static inline bool stoa_record_retired(const stoa_record *record) {
    return record->flags == 0 && record->row != 0;
}

_Static_assert(sizeof(stoa_record) == sizeof(uint64_t), "a record is read and written as one word");

// Compilers write bit fields one at a time, so the loops over many records use the whole word.
static inline uint64_t stoa_record_bits(const stoa_record *record) {
    uint64_t bits;
    memcpy(&bits, record, sizeof bits);
    return bits;
}

static inline void stoa_record_set(stoa_record *record, uint64_t bits) {
    memcpy(record, &bits, sizeof bits);
}

// Reads the record of a handle's slot, and tells whether that is at the handle's generation.
static STOA_INLINE bool stoa_record_read(const stoa_store *store, stoa_entity entity,
                                         uint64_t *bits) {
    uint32_t slot = stoa_slot_of(entity);
    if (slot >= store->records.count) {
        return false;
    }
    *bits = stoa_record_bits(&store->records.items[slot]);
    return (*bits & STOA_GENERATION_MASK) == (entity ^ store->handle_base ^ slot);
}

// The same, and whether the entity is alive with no queued change.
static STOA_INLINE bool stoa_record_read_settled(const stoa_store *store, stoa_entity entity,
                                                 uint64_t *bits) {
    return stoa_record_read(store, entity, bits) && *bits >> STOA_FLAGS_SHIFT == STOA_ENTITY_LIVE;
}

// The record of a handle that is in use, in any state; else NULL.
static inline stoa_record *stoa_record_of(const stoa_store *store, stoa_entity entity) {
    uint64_t bits;
    bool is_in_use = stoa_record_read(store, entity, &bits) && bits >> STOA_FLAGS_SHIFT != 0;
    return is_in_use ? &store->records.items[stoa_slot_of(entity)] : NULL;
}

// The bits that the records of all the live entities of a table share.
static inline uint64_t stoa_record_home(uint32_t table) {
    return (uint64_t)STOA_ENTITY_LIVE << STOA_FLAGS_SHIFT | (uint64_t)table << STOA_TABLE_SHIFT;
}

// Points a record at a row. An entity that is dying stays so, and none has queued parts afterwards.
static inline void stoa_record_place(stoa_record *record, uint64_t home, uint32_t row) {
    uint64_t kept = STOA_GENERATION_MASK | (uint64_t)STOA_ENTITY_DYING << STOA_FLAGS_SHIFT;
    stoa_record_set(record, (stoa_record_bits(record) & kept) | home | row);
}

stoa_status stoa_slots_grow(stoa_store *store, uint32_t count);

// Makes room to issue `count` slots.
static inline stoa_status stoa_slots_reserve(stoa_store *store, uint32_t count) {
    return count <= store->free_slots.count ? STOA_OK : stoa_slots_grow(store, count);
}

// Whether one slot can be issued with no reservation.
static inline bool stoa_slots_are_ready(const stoa_store *store) {
    uint32_t count = store->records.count;
    return store->free_slots.count > 0 ||
           (count < store->records.capacity && count < store->free_slots.capacity &&
            count <= STOA_MAX_ENTITIES);
}

// Writes the handles that the next `count` reserved slots will get, and changes nothing.
void stoa_slots_peek(const stoa_store *store, uint32_t count, stoa_entity *entities);

// Takes the next `count` reserved slots. Each must then be placed in a table.
void stoa_slots_take(stoa_store *store, uint32_t count);

// Takes a reserved slot, in no table yet, and returns its handle.
static inline stoa_entity stoa_slots_issue(stoa_store *store, uint32_t flags) {
    uint32_t slot;
    uint64_t generation = 0;
    if (store->free_slots.count > 0) {
        slot = store->free_slots.items[--store->free_slots.count];
        generation = stoa_record_bits(&store->records.items[slot]);
    } else {
        slot = store->records.count++;
    }
    stoa_record_set(&store->records.items[slot], generation | (uint64_t)flags << STOA_FLAGS_SHIFT);
    return store->handle_base | generation | slot;
}

// Frees the slots of handles, which lie `stride` bytes apart, in turn.
static STOA_INLINE void stoa_slots_free(stoa_store *store, const void *handles, uint32_t stride,
                                        uint32_t count) {
    stoa_record *records = store->records.items;
    uint32_t *top = store->free_slots.items + store->free_slots.count;
    for (uint32_t at = 0; at < count; at++) {
        stoa_entity entity = stoa_handle_at(handles, stride, at);
        uint64_t generation = entity & STOA_GENERATION_MASK;
        if (generation == STOA_GENERATION_MASK) {
            // With no generation left the slot is retired, so that no stale handle matches again.
            records[stoa_slot_of(entity)] = (stoa_record){.row = 1, .generation = UINT16_MAX};
        } else {
            stoa_record_set(&records[stoa_slot_of(entity)], generation + (1U << STOA_SLOT_BITS));
            *top++ = stoa_slot_of(entity);
        }
    }
    store->free_slots.count = (uint32_t)(top - store->free_slots.items);
}

// Puts the free slots in ascending order, as a fresh world would issue them.
void stoa_slots_sort_free(stoa_store *store);

#endif
