// A target has a chain of blocks, one for each relation that has led to it.
#include "storage/link_index.h"

#include "base/ranking.h"
#include "storage/slots.h"
#include "storage/tables.h"

enum {
    // So few are quicker to go through than to be clever about.
    FEW = 32
};

static STOA_INLINE stoa_links links_in(const stoa_schema *schema, const stoa_type_info *layout,
                                       const void *value) {
    if (layout->kind != STOA_KIND_LIST) {
        return (stoa_links){value, 1, layout->size};
    }
    stoa_ref ref;
    memcpy(&ref, value, sizeof ref);
    const stoa_blob *list = stoa_blob_of(schema, ref);
    uint32_t stride = stoa_type_of(schema, layout->item)->size;
    return (stoa_links){list->content, list->size / stride, stride};
}

stoa_links stoa_links_in(const stoa_schema *schema, stoa_component relation, const void *value) {
    return links_in(schema, stoa_component_of(schema, relation)->layout, value);
}

static STOA_INLINE uint8_t *cell_of(const stoa_store *store, uint32_t slot,
                                    stoa_component relation) {
    const stoa_record *record = &store->records.items[slot];
    const stoa_table *table = stoa_table_of(store, record);
    const stoa_holding *holding = table ? stoa_holding_of(table, relation) : NULL;
    return holding ? stoa_cell_of(holding->columns, record->row) : NULL;
}

uint8_t *stoa_links_cell(const stoa_store *store, uint32_t slot, stoa_component relation) {
    return cell_of(store, slot, relation);
}

// Looks at the links before `end`, from the last. Gives `links.count` if none leads to the target.
static STOA_INLINE uint32_t find_before(stoa_links links, uint32_t target, uint32_t end) {
    for (uint32_t position = end < links.count ? end : links.count; position-- > 0;) {
        if (stoa_slot_of(stoa_target_at(links, position)) == target) {
            return position;
        }
    }
    return links.count;
}

uint32_t stoa_links_find(stoa_links links, uint32_t target) {
    return find_before(links, target, links.count);
}

static uint64_t entry_of(uint32_t source, uint32_t position) {
    return (uint64_t)source << 32 | position;
}

static uint64_t block_size(uint32_t capacity) {
    return sizeof(stoa_backlinks) + (uint64_t)capacity * sizeof(uint64_t);
}

// Replaces a block, or adds one at the end of a chain. With no capacity it removes the block.
static STOA_APART bool resize(stoa_store *store, stoa_backlinks **place, stoa_component relation,
                              uint32_t capacity) {
    stoa_backlinks *old = *place;
    if (capacity == 0) {
        *place = old->next;
    } else {
        store->context->overdraft++;
        stoa_backlinks *block = stoa_allocate(store->context, block_size(capacity));
        store->context->overdraft--;
        if (!block) {
            return false;
        }
        *block = (stoa_backlinks){.relation = relation};
        if (old) {
            memcpy(block, old, (size_t)block_size(old->count));
        }
        block->capacity = capacity;
        *place = block;
    }
    store->link_index.room += capacity - (old ? old->capacity : 0);
    stoa_release(store->context, old, old ? block_size(old->capacity) : 0);
    return true;
}

static void forget_target(stoa_store *store, uint32_t target) {
    stoa_backlinks **place = &store->link_index.by_target.items[target];
    while (*place) {
        resize(store, place, 0, 0);
    }
}

void stoa_link_index_free(stoa_store *store) {
    stoa_link_index *index = &store->link_index;
    for (uint32_t target = 0; target < index->by_target.count; target++) {
        forget_target(store, target);
    }
    STOA_FREE(store->context, index->by_target);
    STOA_FREE(store->context, index->doomed);
    STOA_FREE(store->context, index->broken);
    *index = (stoa_link_index){0};
}

static STOA_INLINE stoa_backlinks **place_of(const stoa_store *store, uint32_t target,
                                             stoa_component relation) {
    stoa_backlinks **place = &store->link_index.by_target.items[target];
    while (*place && (*place)->relation != relation) {
        place = &(*place)->next;
    }
    return place;
}

stoa_backlinks *stoa_link_index_entries(const stoa_store *store, uint32_t target,
                                        stoa_component relation) {
    return target < store->link_index.by_target.count ? *place_of(store, target, relation) : NULL;
}

// The first `sorted` are in order already.
static STOA_APART void sort_entries(stoa_backlinks *sources, uint32_t sorted) {
    uint64_t *entries = sources->entries;
    uint32_t count = sources->count;
    if (count - sorted > FEW) {
        stoa_ranking ranking = {entries, 0};
        while (ranking.count < count) {
            stoa_ranking_add(&ranking, ~entries[ranking.count]);
        }
        while (ranking.count > 0) {
            uint64_t greatest = ~stoa_ranking_take(&ranking);
            entries[ranking.count] = greatest;
        }
        sorted = count;
    }
    for (; sorted < count; sorted++) {
        uint64_t entry = entries[sorted];
        uint32_t at = sorted;
        for (; at > 0 && entries[at - 1] > entry; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
    sources->count = 1;
    for (uint32_t at = 1; at < count; at++) {
        entries[sources->count] = entries[at];
        sources->count += entries[at] != entries[sources->count - 1];
    }
}

void stoa_link_index_weed(const stoa_store *store, stoa_backlinks *sources, uint32_t target) {
    const stoa_type_info *layout = stoa_component_of(store->schema, sources->relation)->layout;
    uint64_t *entries = sources->entries;
    uint32_t kept = 0;
    uint32_t sorted = 0;
    for (uint32_t at = 0; at < sources->count; at++) {
        uint32_t source = stoa_entry_source(entries[at]);
        const uint8_t *cell = cell_of(store, source, sources->relation);
        stoa_links links = cell ? links_in(store->schema, layout, cell) : (stoa_links){0};
        uint32_t position = find_before(links, target, (uint32_t)entries[at] + 1);
        if (position < links.count) {
            entries[kept] = entry_of(source, position);
            sorted += sorted == kept && (kept == 0 || entries[kept - 1] < entries[kept]);
            kept++;
        }
    }
    sources->count = kept;
    if (sorted < kept) {
        sort_entries(sources, sorted);
    }
}

void stoa_link_index_sweep(stoa_store *store) {
    stoa_link_index *index = &store->link_index;
    for (uint32_t target = 0; target < index->by_target.count; target++) {
        for (stoa_backlinks **place = &index->by_target.items[target]; *place;) {
            stoa_link_index_weed(store, *place, target);
            uint32_t count = (*place)->count;
            if (count <= (*place)->capacity / 4) {
                // A block that cannot be made smaller does as it is.
                (void)resize(store, place, (*place)->relation, 2 * count);
            }
            place = count > 0 ? &(*place)->next : place;
        }
    }
    // A sweep looks at every slot, so it waits for as many changes.
    index->swept = index->room + index->by_target.count / 8;
}

// NULL if there is no memory.
static STOA_APART stoa_backlinks *make_room(stoa_store *store, uint32_t target,
                                            stoa_component relation) {
    store->context->overdraft++;
    stoa_status status = STOA_EXTEND(store->context, store->link_index.by_target, target + 1);
    store->context->overdraft--;
    if (status != STOA_OK) {
        return NULL;
    }
    stoa_backlinks **place = place_of(store, target, relation);
    if (!*place) {
        return resize(store, place, relation, 4) ? *place : NULL;
    }
    stoa_link_index_weed(store, *place, target);
    uint32_t capacity = (*place)->capacity;
    bool is_enough = (*place)->count <= capacity / 2;
    return is_enough || resize(store, place, relation, 2 * capacity) ? *place : NULL;
}

void stoa_link_index_add(stoa_store *store, uint32_t source, stoa_component relation,
                         uint32_t target, uint32_t position) {
    if (store->link_index.is_stale) {
        return;
    }
    stoa_backlinks *sources = stoa_link_index_entries(store, target, relation);
    if (!sources || sources->count == sources->capacity) {
        sources = make_room(store, target, relation);
    }
    if (sources) {
        sources->entries[sources->count++] = entry_of(source, position);
    } else {
        store->link_index.is_stale = true;
    }
}

static void add_chore(stoa_store *store, stoa_chores *chores, uint64_t chore) {
    if (STOA_RESERVE_WAIVED(store->context, *chores, 1) != STOA_OK) {
        store->link_index.is_stale = true;
        return;
    }
    stoa_ranking_add(&(stoa_ranking){chores->items, chores->count++}, chore);
}

// Whether the target of a link was that of an earlier one, whose entry is then its latest.
static bool is_repeated(const stoa_store *store, uint32_t source, stoa_component relation,
                        stoa_links links, uint32_t position) {
    stoa_entity target = stoa_target_at(links, position);
    const stoa_backlinks *sources = stoa_link_index_entries(store, stoa_slot_of(target), relation);
    uint64_t latest = sources && sources->count > 0 ? sources->entries[sources->count - 1] : 0;
    return stoa_entry_source(latest) == source && (uint32_t)latest < position &&
           stoa_target_at(links, (uint32_t)latest) == target;
}

void stoa_link_index_update(stoa_store *store, uint32_t source, stoa_component relation) {
    stoa_link_index *index = &store->link_index;
    if (index->is_told || index->is_stale) {
        return;
    }
    stoa_links links = stoa_links_in(store->schema, relation, cell_of(store, source, relation));
    bool is_sound = links.count > 0;
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_entity target = stoa_target_at(links, at);
        const stoa_record *record = stoa_record_of(store, target);
        if (!record || !(record->flags & STOA_ENTITY_LIVE) ||
            (at > 0 && is_repeated(store, source, relation, links, at))) {
            is_sound = false;
        } else {
            stoa_link_index_add(store, source, relation, stoa_slot_of(target), at);
        }
    }
    if (!is_sound) {
        add_chore(store, &index->broken, stoa_link_chore(source, relation, 0));
    }
}

stoa_status stoa_link_index_refresh(stoa_store *store) {
    stoa_link_index *index = &store->link_index;
    if (!index->is_stale) {
        return STOA_OK;
    }
    // The chores stand: the values alone do not tell a doomed source from a broken one. So does the
    // room, since the links after a rollback are mostly those before it.
    for (uint32_t target = 0; target < index->by_target.count; target++) {
        for (stoa_backlinks *each = index->by_target.items[target]; each; each = each->next) {
            each->count = 0;
        }
    }
    index->is_stale = false;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        for (uint32_t at = 0; table && at < table->holding_count; at++) {
            stoa_component component = table->holdings[at].component;
            bool is_relation = stoa_component_of(store->schema, component)->is_relation;
            for (uint32_t row = 0; is_relation && row < table->count; row++) {
                stoa_link_index_update(store, stoa_slot_of(stoa_table_entities(table)[row]),
                                       component);
            }
        }
    }
    return index->is_stale ? STOA_ERROR_LIMIT : STOA_OK;
}

uint32_t stoa_link_index_find(const stoa_store *store, uint32_t source, stoa_component relation,
                              stoa_links links, uint32_t target) {
    const stoa_backlinks *sources =
        links.count > FEW ? stoa_link_index_entries(store, target, relation) : NULL;
    uint32_t count = sources ? sources->count : 0;
    if (links.count <= FEW || links.count <= count || store->link_index.is_stale) {
        return stoa_links_find(links, target);
    }
    // The latest entry is the one to trust.
    while (count > 0 && stoa_entry_source(sources->entries[count - 1]) != source) {
        count--;
    }
    return find_before(links, target, count > 0 ? (uint32_t)sources->entries[count - 1] + 1 : 0);
}

// Makes a chore of each link to a target that takes its source along and, if it `is_gone`, of the
// others too. Rows may be half moved just now, so it is the chore that finds whether a link stands.
static void note_sources(stoa_store *store, uint32_t target, bool is_gone) {
    stoa_link_index *index = &store->link_index;
    for (const stoa_backlinks *each = index->by_target.items[target]; each; each = each->next) {
        bool dooms = stoa_component_of(store->schema, each->relation)->despawns_sources;
        for (uint32_t at = 0; (dooms || is_gone) && at < each->count; at++) {
            uint32_t source = stoa_entry_source(each->entries[at]);
            add_chore(store, dooms ? &index->doomed : &index->broken,
                      stoa_link_chore(source, each->relation, target));
        }
    }
}

void stoa_link_index_doom(stoa_store *store, uint32_t target) {
    note_sources(store, target, false);
}

void stoa_link_index_release(stoa_store *store, uint32_t target) {
    note_sources(store, target, true);
    forget_target(store, target);
}
