// A target has a chain of lists, one for each relation that has led to it. Their heads lie close
// together, so that adding an entry waits for no memory.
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

static STOA_INLINE uint64_t entry_of(stoa_entity source, uint32_t position) {
    return (uint64_t)stoa_slot_of(source) << (64 - STOA_SLOT_BITS) |
           (source & STOA_GENERATION_MASK) | position;
}

void stoa_link_index_free(stoa_store *store) {
    stoa_link_index *index = &store->link_index;
    for (uint32_t at = 0; at < index->lists.count; at++) {
        STOA_FREE(store->context, index->lists.items[at].entries);
    }
    STOA_FREE(store->context, index->lists);
    STOA_FREE(store->context, index->by_target);
    STOA_FREE(store->context, index->doomed);
    STOA_FREE(store->context, index->broken);
    *index = (stoa_link_index){0};
}

static STOA_INLINE stoa_backlinks *list_of(const stoa_link_index *index, uint32_t target,
                                           stoa_component relation) {
    uint32_t list = target < index->by_target.count ? index->by_target.items[target] : 0;
    while (list != 0 && index->lists.items[list].relation != relation) {
        list = index->lists.items[list].next;
    }
    return list != 0 ? &index->lists.items[list] : NULL;
}

stoa_backlinks *stoa_link_index_entries(const stoa_store *store, uint32_t target,
                                        stoa_component relation) {
    return list_of(&store->link_index, target, relation);
}

// Of the entries of one source, the one with the lowest position stays. It is the latest.
static STOA_APART void sort_entries(stoa_backlinks *list) {
    uint64_t *entries = list->entries.items;
    uint32_t count = list->entries.count;
    if (count - list->sorted > FEW) {
        stoa_ranking ranking = {entries, 0};
        while (ranking.count < count) {
            stoa_ranking_add(&ranking, ~entries[ranking.count]);
        }
        while (ranking.count > 0) {
            uint64_t greatest = ~stoa_ranking_take(&ranking);
            entries[ranking.count] = greatest;
        }
        list->sorted = count;
    }
    for (uint32_t next = list->sorted; next < count; next++) {
        uint64_t entry = entries[next];
        uint32_t at = next;
        for (; at > 0 && entries[at - 1] > entry; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
    uint32_t kept = 1;
    for (uint32_t at = 1; at < count; at++) {
        entries[kept] = entries[at];
        kept += stoa_entry_source(entries[at]) != stoa_entry_source(entries[kept - 1]);
    }
    list->sorted = list->entries.count = kept;
}

static STOA_APART void pull_weeds(const stoa_store *store, stoa_backlinks *list, uint32_t target) {
    const stoa_type_info *layout = stoa_component_of(store->schema, list->relation)->layout;
    uint64_t *entries = list->entries.items;
    uint32_t kept = 0;
    uint32_t sorted = 0;
    for (uint32_t at = 0; at < list->entries.count; at++) {
        uint32_t source = stoa_entry_source(entries[at]);
        const uint8_t *cell = cell_of(store, source, list->relation);
        stoa_links links = cell ? links_in(store->schema, layout, cell) : (stoa_links){0};
        uint32_t position = find_before(links, target, stoa_entry_position(entries[at]) + 1);
        if (position < links.count) {
            entries[kept++] = entry_of(stoa_handle_of(store, source), position);
            sorted += at < list->sorted;
        }
    }
    list->entries.count = kept;
    list->sorted = sorted;
}

// A list whose smaller copy finds no memory does as it is.
static STOA_COLD void shrink(stoa_context *context, stoa_backlinks *list) {
    STOA_ARRAY(uint64_t) smaller = {0};
    if (STOA_RESERVE_WAIVED(context, smaller, list->entries.count + 1) == STOA_OK) {
        smaller.count = list->entries.count;
        memcpy(smaller.items, list->entries.items, smaller.count * sizeof *smaller.items);
        STOA_FREE(context, list->entries);
        list->entries.untyped = smaller.untyped;
    }
}

void stoa_link_index_weed(stoa_store *store, stoa_backlinks *list, uint32_t target) {
    stoa_link_index *index = &store->link_index;
    index->entry_count -= list->entries.count;
    if (list->weeds > 0) {
        pull_weeds(store, list, target);
        index->weed_count -= list->weeds;
        list->weeds = 0;
    }
    if (list->sorted < list->entries.count) {
        sort_entries(list);
    }
    if (list->entries.capacity > 4 * list->entries.count + FEW) {
        shrink(store->context, list);
    }
    index->entry_count += list->entries.count;
}

void stoa_link_index_sweep(stoa_store *store) {
    stoa_link_index *index = &store->link_index;
    for (uint32_t target = 0; target < index->by_target.count; target++) {
        for (uint32_t list = index->by_target.items[target]; list != 0;
             list = index->lists.items[list].next) {
            stoa_link_index_weed(store, &index->lists.items[list], target);
        }
    }
}

static stoa_status add_list(stoa_store *store, uint32_t target, stoa_component relation) {
    stoa_link_index *index = &store->link_index;
    STOA_TRY(STOA_EXTEND(store->context, index->by_target, target + 1));
    uint32_t list = index->first_vacant;
    if (list == 0) {
        list = index->lists.count > 0 ? index->lists.count : 1;
        STOA_TRY(STOA_EXTEND(store->context, index->lists, list + 1));
    }
    index->first_vacant = index->lists.items[list].next;
    index->lists.items[list] =
        (stoa_backlinks){.next = index->by_target.items[target], .relation = relation};
    index->by_target.items[target] = list;
    return STOA_OK;
}

static STOA_APART stoa_status make_room(stoa_store *store, uint32_t target,
                                        stoa_component relation) {
    if (!list_of(&store->link_index, target, relation)) {
        STOA_TRY(add_list(store, target, relation));
    }
    stoa_backlinks *list = list_of(&store->link_index, target, relation);
    // Writing a link's value repeats its entry, which only a sort shows.
    if (2 * list->weeds > list->entries.count || 2 * list->sorted + FEW < list->entries.count) {
        stoa_link_index_weed(store, list, target);
    }
    return STOA_RESERVE(store->context, list->entries, list->entries.count / 2 + 1);
}

void stoa_link_index_add(stoa_store *store, stoa_entity source, stoa_component relation,
                         uint32_t target, uint32_t position) {
    stoa_link_index *index = &store->link_index;
    stoa_backlinks *list = list_of(index, target, relation);
    if (!index->is_stale && (!list || list->entries.count == list->entries.capacity)) {
        store->context->overdraft++;
        index->is_stale = make_room(store, target, relation) != STOA_OK;
        store->context->overdraft--;
        list = list_of(index, target, relation);
    }
    if (list && !index->is_stale) {
        list->entries.items[list->entries.count++] = entry_of(source, position);
        index->entry_count++;
    }
}

void stoa_link_index_drop(stoa_store *store, stoa_component relation, stoa_links links) {
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_backlinks *list =
            list_of(&store->link_index, stoa_slot_of(stoa_target_at(links, at)), relation);
        if (list) {
            list->weeds++;
            store->link_index.weed_count++;
        }
    }
}

void stoa_link_index_drop_rows(stoa_store *store, const stoa_holding *holding, uint32_t row,
                               uint32_t count) {
    if (store->link_index.is_told ||
        !stoa_component_of(store->schema, holding->component)->is_relation) {
        return;
    }
    for (uint32_t at = row; at < row + count; at++) {
        stoa_link_index_drop(
            store, holding->component,
            links_in(store->schema, holding->layout, stoa_cell_of(holding->columns, at)));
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
    const stoa_backlinks *list = list_of(&store->link_index, stoa_slot_of(target), relation);
    uint32_t count = list ? list->entries.count : 0;
    uint64_t latest = count > 0 ? list->entries.items[count - 1] : 0;
    return stoa_entry_source(latest) == source && stoa_entry_position(latest) < position &&
           stoa_target_at(links, stoa_entry_position(latest)) == target;
}

void stoa_link_index_update(stoa_store *store, uint32_t source, stoa_component relation) {
    stoa_link_index *index = &store->link_index;
    const uint8_t *cell = cell_of(store, source, relation);
    if (index->is_stale || !cell) {
        return;
    }
    stoa_links links = stoa_links_in(store->schema, relation, cell);
    bool is_sound = links.count > 0;
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_entity target = stoa_target_at(links, at);
        const stoa_record *record = stoa_record_of(store, target);
        if (!record || !(record->flags & STOA_ENTITY_LIVE) ||
            (at > 0 && is_repeated(store, source, relation, links, at))) {
            is_sound = false;
        } else {
            stoa_link_index_add(store, stoa_handle_of(store, source), relation,
                                stoa_slot_of(target), at);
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
    for (uint32_t at = 0; at < index->lists.count; at++) {
        stoa_backlinks *list = &index->lists.items[at];
        list->entries.count = list->sorted = list->weeds = 0;
    }
    index->entry_count = index->weed_count = 0;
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
    const stoa_backlinks *list =
        links.count > FEW ? list_of(&store->link_index, target, relation) : NULL;
    uint32_t count = list ? list->entries.count : 0;
    if (links.count <= FEW || links.count <= count || store->link_index.is_stale) {
        return stoa_links_find(links, target);
    }
    // The latest entry is the one to trust.
    for (; count > 0; count--) {
        uint64_t entry = list->entries.items[count - 1];
        if (stoa_entry_source(entry) == source) {
            return find_before(links, target, stoa_entry_position(entry) + 1);
        }
    }
    return links.count;
}

// Makes a chore of each link to a target that takes its source along and, if it `is_gone`, of the
// others too. Rows may be half moved just now, so it is the chore that finds whether a link stands.
static void note_sources(stoa_store *store, uint32_t target, bool is_gone) {
    stoa_link_index *index = &store->link_index;
    for (uint32_t next = index->by_target.items[target]; next != 0;) {
        const stoa_backlinks *list = &index->lists.items[next];
        bool dooms = stoa_component_of(store->schema, list->relation)->despawns_sources;
        for (uint32_t at = 0; (dooms || is_gone) && at < list->entries.count; at++) {
            uint32_t source = stoa_entry_source(list->entries.items[at]);
            add_chore(store, dooms ? &index->doomed : &index->broken,
                      stoa_link_chore(source, list->relation, target));
        }
        next = list->next;
    }
}

void stoa_link_index_doom(stoa_store *store, uint32_t target) {
    note_sources(store, target, false);
}

void stoa_link_index_release(stoa_store *store, uint32_t target) {
    note_sources(store, target, true);
    stoa_link_index *index = &store->link_index;
    for (uint32_t first; (first = index->by_target.items[target]) != 0;) {
        stoa_backlinks *list = &index->lists.items[first];
        index->by_target.items[target] = list->next;
        index->entry_count -= list->entries.count;
        index->weed_count -= list->weeds;
        STOA_FREE(store->context, list->entries);
        *list = (stoa_backlinks){.next = index->first_vacant};
        index->first_vacant = first;
    }
}
