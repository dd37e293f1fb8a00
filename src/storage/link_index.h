// Finds the sources of a relation's target.
//
// A link is stored in its source's component, so that files, snapshots and change tracking treat it
// as any value. This index follows from those values, and is no part of the state. It hears of
// writes and despawns, but not of removals: whoever reads it checks that a source is still a
// holder.
#ifndef STOA_LINK_INDEX_H
#define STOA_LINK_INDEX_H

#include "schema/heap.h"
#include "storage/store.h"

#include <string.h>

// The links in a value, which each begin with their target.
typedef struct stoa_links {
    const uint8_t *items;
    uint32_t count;
    uint32_t stride;
} stoa_links;

// `value` is a packed value, or a cell of the first leaf.
stoa_links stoa_links_in(const stoa_schema *schema, stoa_component relation, const void *value);

static inline stoa_entity stoa_target_at(stoa_links links, uint32_t position) {
    stoa_entity target;
    memcpy(&target, links.items + (size_t)position * links.stride, sizeof target);
    return target;
}

// The cell of the first leaf of a slot's relation; NULL if it holds none.
uint8_t *stoa_links_cell(const stoa_store *store, uint32_t slot, stoa_component relation);

// Work that is left for stoa_links_settle(), as a number that sorts by source. `target` is the
// slot of a target that is gone, or 0 if all the links need a look.
static inline uint64_t stoa_link_chore(uint32_t source, stoa_component relation, uint32_t target) {
    return (uint64_t)source << 40 | (uint64_t)relation << 24 | target;
}

static inline uint32_t stoa_chore_source(uint64_t chore) {
    return (uint32_t)(chore >> 40);
}

static inline stoa_component stoa_chore_relation(uint64_t chore) {
    return (uint16_t)(chore >> 24);
}

static inline uint32_t stoa_chore_target(uint64_t chore) {
    return chore & 0xFFFFFF;
}

// Whether the index knows a slot as a source or a target.
static inline bool stoa_is_linked(const stoa_store *store, uint32_t slot) {
    return slot < store->link_index.groups.count && store->link_index.groups.items[slot] != 0;
}

static inline bool stoa_may_be_linked(const stoa_store *store, uint32_t slot) {
    return stoa_is_linked(store, slot) || store->link_index.is_stale;
}

// Makes room to index `count` more links.
stoa_status stoa_link_index_reserve(stoa_store *store, uint32_t count);

// Makes the index again if it is stale.
stoa_status stoa_link_index_refresh(stoa_store *store);

// Forgets everything, and lets the memory go.
void stoa_link_index_free(stoa_store *store);

// The rest cannot fail. They pass the cap if they must, and with no memory leave the index stale.

// Reads a source's links anew. Those that are repeated or lead nowhere become a chore.
void stoa_link_index_update(stoa_store *store, uint32_t source, stoa_component relation);

// Hear of one link, for a write that the index is told to pass over.
void stoa_link_index_add(stoa_store *store, uint32_t source, stoa_component relation,
                         uint32_t target);
void stoa_link_index_remove(stoa_store *store, uint32_t source, stoa_component relation,
                            uint32_t target);

// False only if a holder has no such link. It costs the lesser of the two ends' links.
bool stoa_link_index_may_have(const stoa_store *store, uint32_t source, stoa_component relation,
                              uint32_t target);

// Goes through the sources of a target, in no order. `place` starts at 0. Gives 0 at the end.
uint32_t stoa_link_index_next(stoa_store *store, uint32_t target, stoa_component relation,
                              uint32_t *place);

// Dooms the sources that go with a target that is dying.
void stoa_link_index_doom(stoa_store *store, uint32_t target);

// Forgets a slot that has left its table. Each link to it becomes a chore.
void stoa_link_index_release(stoa_store *store, uint32_t slot);

#endif
