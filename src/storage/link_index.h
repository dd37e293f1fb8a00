// Finds the sources of a relation's target.
//
// A link is stored in its source's component, so that files, snapshots and change tracking treat it
// as any value. This index follows from those values, and is no part of the state. A new link costs
// it one append, and one that goes only a count. The entries of those are weeded out when a
// target's sources are read, and before their room would grow.
#ifndef STOA_LINK_INDEX_H
#define STOA_LINK_INDEX_H

#include "schema/heap.h"
#include "storage/slots.h"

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

// The position of the link to a slot, or `links.count`.
uint32_t stoa_links_find(stoa_links links, uint32_t target);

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

// An entry has its source's slot, then its generation, then a position in its links. The link is
// there or, if others have been removed since, before it.
static inline uint32_t stoa_entry_source(uint64_t entry) {
    return (uint32_t)(entry >> (64 - STOA_SLOT_BITS));
}

static inline stoa_entity stoa_entry_handle(const stoa_store *store, uint64_t entry) {
    return store->handle_base | (entry & STOA_GENERATION_MASK) | stoa_entry_source(entry);
}

static inline uint32_t stoa_entry_position(uint64_t entry) {
    return (uint32_t)entry & STOA_SLOT_MASK;
}

// Whether the index knows a slot as a target.
static inline bool stoa_is_linked(const stoa_store *store, uint32_t slot) {
    return slot < store->link_index.by_target.count && store->link_index.by_target.items[slot] != 0;
}

static inline bool stoa_may_be_linked(const stoa_store *store, uint32_t slot) {
    return stoa_is_linked(store, slot) || store->link_index.is_stale;
}

// Whether a sweep is due, since most entries are of links that have gone.
static inline bool stoa_link_index_is_loose(const stoa_link_index *index) {
    return index->weed_count > index->entry_count / 4 * 3 + index->lists.count + 1024;
}

// Makes the index again if it is stale.
stoa_status stoa_link_index_refresh(stoa_store *store);

// Forgets everything, and lets the memory go.
void stoa_link_index_free(stoa_store *store);

// The rest cannot fail. They pass the cap if they must, and with no memory leave the index stale.

// Hears of all a source's links. Those that are repeated or lead nowhere become a chore.
void stoa_link_index_update(stoa_store *store, uint32_t source, stoa_component relation);

// Hears of one link, at a position among its source's.
void stoa_link_index_add(stoa_store *store, stoa_entity source, stoa_component relation,
                         uint32_t target, uint32_t position);

// Hears that some links are about to go, or be written over.
void stoa_link_index_drop(stoa_store *store, stoa_component relation, stoa_links links);

// The same for the links in some rows, if the holding is of a relation.
void stoa_link_index_drop_rows(stoa_store *store, const stoa_holding *holding, uint32_t row,
                               uint32_t count);

// As stoa_links_find(), for links that a source holds. It costs the lesser of the two ends' links.
uint32_t stoa_link_index_find(const stoa_store *store, uint32_t source, stoa_component relation,
                              stoa_links links, uint32_t target);

// The entries of a target, among them some that are out of date; NULL for none.
stoa_backlinks *stoa_link_index_entries(const stoa_store *store, uint32_t target,
                                        stoa_component relation);

// Leaves one entry for each source that still has its link, in slot order.
void stoa_link_index_weed(stoa_store *store, stoa_backlinks *list, uint32_t target);

// Weeds every target.
void stoa_link_index_sweep(stoa_store *store);

// Dooms the sources that go with a target that is dying.
void stoa_link_index_doom(stoa_store *store, uint32_t target);

// Forgets a target that has left its table. Each link to it becomes a chore.
void stoa_link_index_release(stoa_store *store, uint32_t target);

#endif
