// Each link is a node in two rings: its source's and its target's. A slot has a chain of groups,
// one for each relation that it takes part in, and a group is the head of both of that slot's
// rings.
#include "storage/link_index.h"

#include "base/ranking.h"
#include "storage/slots.h"
#include "storage/tables.h"

// The ends of a link. A node has one ring for each.
enum {
    SOURCE,
    TARGET
};

stoa_links stoa_links_in(const stoa_schema *schema, stoa_component relation, const void *value) {
    const stoa_type_info *layout = stoa_component_of(schema, relation)->layout;
    if (layout->kind != STOA_KIND_LIST) {
        return (stoa_links){value, 1, layout->size};
    }
    stoa_ref ref;
    memcpy(&ref, value, sizeof ref);
    const stoa_blob *list = stoa_blob_of(schema, ref);
    uint32_t stride = stoa_type_of(schema, layout->item)->size;
    return (stoa_links){list->content, list->size / stride, stride};
}

uint8_t *stoa_links_cell(const stoa_store *store, uint32_t slot, stoa_component relation) {
    const stoa_record *record = &store->records.items[slot];
    const stoa_table *table = stoa_table_of(store, record);
    const stoa_holding *holding = table ? stoa_holding_of(table, relation) : NULL;
    return holding ? stoa_cell_of(holding->columns, record->row) : NULL;
}

stoa_status stoa_link_index_reserve(stoa_store *store, uint32_t count) {
    stoa_link_index *index = &store->link_index;
    STOA_TRY(STOA_EXTEND(store->context, index->groups, store->records.count));
    // Node 0 stands for none.
    STOA_TRY(STOA_EXTEND(store->context, index->nodes, 1));
    // A link may need a group at each end.
    uint64_t needed = 3 * (uint64_t)count;
    return STOA_RESERVE(store->context, index->nodes,
                        needed > index->vacant_count ? needed - index->vacant_count : 0);
}

void stoa_link_index_free(stoa_store *store) {
    stoa_link_index *index = &store->link_index;
    STOA_FREE(store->context, index->nodes);
    STOA_FREE(store->context, index->groups);
    STOA_FREE(store->context, index->doomed);
    STOA_FREE(store->context, index->broken);
    *index = (stoa_link_index){0};
}

static void add_chore(stoa_store *store, stoa_chores *chores, uint64_t chore) {
    if (STOA_RESERVE_WAIVED(store->context, *chores, 1) != STOA_OK) {
        store->link_index.is_stale = true;
        return;
    }
    stoa_ranking_add(&(stoa_ranking){chores->items, chores->count++}, chore);
}

static uint32_t take_node(stoa_link_index *index) {
    uint32_t node = index->first_vacant;
    if (node == 0) {
        return index->nodes.count++;
    }
    index->first_vacant = index->nodes.items[node].next[SOURCE];
    index->vacant_count--;
    return node;
}

static void vacate(stoa_link_index *index, uint32_t node) {
    index->nodes.items[node].next[SOURCE] = index->first_vacant;
    index->first_vacant = node;
    index->vacant_count++;
}

static void drop_link(stoa_link_index *index, uint32_t link) {
    stoa_link_node *nodes = index->nodes.items;
    for (uint32_t end = SOURCE; end <= TARGET; end++) {
        nodes[nodes[link].previous[end]].next[end] = nodes[link].next[end];
        nodes[nodes[link].next[end]].previous[end] = nodes[link].previous[end];
    }
    vacate(index, link);
}

static void drop_ring(stoa_link_index *index, uint32_t group, uint32_t end) {
    while (index->nodes.items[group].next[end] != group) {
        drop_link(index, index->nodes.items[group].next[end]);
    }
}

// 0 if the slot has none.
static uint32_t find_group(const stoa_store *store, uint32_t slot, stoa_component relation) {
    const stoa_link_index *index = &store->link_index;
    uint32_t group = slot < index->groups.count ? index->groups.items[slot] : 0;
    while (group != 0 && index->nodes.items[group].relation != relation) {
        group = index->nodes.items[group].next_group;
    }
    return group;
}

static uint32_t make_group(stoa_store *store, uint32_t slot, stoa_component relation) {
    stoa_link_index *index = &store->link_index;
    uint32_t group = find_group(store, slot, relation);
    if (group == 0) {
        group = take_node(index);
        index->nodes.items[group] = (stoa_link_node){{group, group},
                                                     {group, group},
                                                     .relation = relation,
                                                     .next_group = index->groups.items[slot]};
        index->groups.items[slot] = group;
    }
    return group;
}

// False if the latest link to the target is from this source already.
static bool add_link(stoa_store *store, uint32_t source, stoa_component relation, uint32_t target) {
    stoa_link_index *index = &store->link_index;
    store->context->overdraft++;
    index->is_stale = index->is_stale || stoa_link_index_reserve(store, 1) != STOA_OK;
    store->context->overdraft--;
    if (index->is_stale) {
        return true;
    }
    stoa_link_node *nodes = index->nodes.items;
    uint32_t groups[] = {make_group(store, source, relation), make_group(store, target, relation)};
    uint32_t latest = nodes[groups[TARGET]].next[TARGET];
    if (latest != groups[TARGET] && nodes[latest].slots[SOURCE] == source) {
        return false;
    }
    uint32_t link = take_node(index);
    nodes[link].slots[SOURCE] = source;
    nodes[link].slots[TARGET] = target;
    for (uint32_t end = SOURCE; end <= TARGET; end++) {
        uint32_t next = nodes[groups[end]].next[end];
        nodes[link].next[end] = next;
        nodes[link].previous[end] = groups[end];
        nodes[next].previous[end] = link;
        nodes[groups[end]].next[end] = link;
    }
    return true;
}

void stoa_link_index_add(stoa_store *store, uint32_t source, stoa_component relation,
                         uint32_t target) {
    add_link(store, source, relation, target);
}

void stoa_link_index_update(stoa_store *store, uint32_t source, stoa_component relation) {
    stoa_link_index *index = &store->link_index;
    if (index->is_told || index->is_stale) {
        return;
    }
    uint32_t group = find_group(store, source, relation);
    if (group != 0) {
        drop_ring(index, group, SOURCE);
    }
    stoa_links links =
        stoa_links_in(store->schema, relation, stoa_links_cell(store, source, relation));
    bool is_sound = links.count > 0;
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_entity target = stoa_target_at(links, at);
        const stoa_record *record = stoa_record_of(store, target);
        is_sound &= record && (record->flags & STOA_ENTITY_LIVE) &&
                    add_link(store, source, relation, stoa_slot_of(target));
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
    // The chores stand: the values alone do not tell a doomed source from a broken one.
    index->nodes.count = 0;
    index->groups.count = 0;
    index->first_vacant = 0;
    index->vacant_count = 0;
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

// Goes round both rings at once, so the shorter one ends the search. 0 if there is no such link.
static uint32_t find_link(const stoa_store *store, uint32_t source, stoa_component relation,
                          uint32_t target) {
    const stoa_link_node *nodes = store->link_index.nodes.items;
    const uint32_t groups[] = {find_group(store, source, relation),
                               find_group(store, target, relation)};
    uint32_t links[] = {groups[SOURCE], groups[TARGET]};
    for (uint32_t end = SOURCE; groups[SOURCE] != 0 && groups[TARGET] != 0; end ^= 1) {
        uint32_t link = links[end] = nodes[links[end]].next[end];
        if (link == groups[end]) {
            break;
        }
        if (nodes[link].slots[SOURCE] == source && nodes[link].slots[TARGET] == target) {
            return link;
        }
    }
    return 0;
}

bool stoa_link_index_may_have(const stoa_store *store, uint32_t source, stoa_component relation,
                              uint32_t target) {
    return store->link_index.is_stale || find_link(store, source, relation, target) != 0;
}

void stoa_link_index_remove(stoa_store *store, uint32_t source, stoa_component relation,
                            uint32_t target) {
    uint32_t link = find_link(store, source, relation, target);
    if (link != 0) {
        drop_link(&store->link_index, link);
    }
}

uint32_t stoa_link_index_next(stoa_store *store, uint32_t target, stoa_component relation,
                              uint32_t *place) {
    stoa_link_index *index = &store->link_index;
    uint32_t group = find_group(store, target, relation);
    *place = *place != 0 ? *place : group;
    for (uint32_t link; group != 0 && (link = index->nodes.items[*place].next[TARGET]) != group;) {
        uint32_t source = index->nodes.items[link].slots[SOURCE];
        if (stoa_links_cell(store, source, relation)) {
            *place = link;
            return source;
        }
        drop_link(index, link);
    }
    return 0;
}

// Makes a chore of each link to a target that takes its source along and, if it `is_gone`, of the
// others too.
static void note_sources(stoa_store *store, uint32_t target, bool is_gone) {
    stoa_link_index *index = &store->link_index;
    for (uint32_t group = index->groups.items[target]; group != 0;
         group = index->nodes.items[group].next_group) {
        stoa_component relation = index->nodes.items[group].relation;
        bool dooms = stoa_component_of(store->schema, relation)->despawns_sources;
        uint32_t place = 0;
        uint32_t source;
        while ((dooms || is_gone) &&
               (source = stoa_link_index_next(store, target, relation, &place)) != 0) {
            add_chore(store, dooms ? &index->doomed : &index->broken,
                      stoa_link_chore(source, relation, target));
        }
    }
}

void stoa_link_index_doom(stoa_store *store, uint32_t target) {
    note_sources(store, target, false);
}

void stoa_link_index_release(stoa_store *store, uint32_t slot) {
    stoa_link_index *index = &store->link_index;
    note_sources(store, slot, true);
    for (uint32_t group; (group = index->groups.items[slot]) != 0;) {
        drop_ring(index, group, SOURCE);
        drop_ring(index, group, TARGET);
        index->groups.items[slot] = index->nodes.items[group].next_group;
        vacate(index, group);
    }
}
