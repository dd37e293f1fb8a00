// The public calls for relations.
#include "stoa/relations.h"

#include "schema/type.h"
#include "storage/stamps.h"
#include "world/links.h"
#include "world/submit.h"

stoa_status stoa_register_relation(stoa_world *world, const char *name, stoa_type type,
                                   const stoa_component_options *options, stoa_link_rule rule,
                                   stoa_component *relation) {
    stoa_schema *schema = &world->schema;
    uint32_t known = schema->components.count;
    STOA_TRY(stoa_types_check(schema, type));
    STOA_TRY(stoa_components_check_link(schema, name, type));
    STOA_TRY(STOA_EXTEND(&world->context, world->store.tracking, known + 1));
    STOA_TRY(stoa_components_add(schema, name, type, options, relation));
    stoa_component_info *info = &schema->components.items[*relation];
    bool dooms = rule == STOA_DESPAWN_SOURCE;
    if (*relation < known) {
        if (info->is_relation && info->despawns_sources == dooms) {
            return stoa_components_set_options(schema, *relation, options);
        }
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "\"%s\" is already registered %s.",
                         name,
                         info->is_relation ? "with another onTargetDespawn. Share one definition, "
                                             "or call world.redefine with the new one"
                                           : "as a component. Share one definition, or rename one");
    }
    info->is_relation = true;
    info->despawns_sources = dooms;
    schema->relation_count++;
    schema->has_dooming_relations |= dooms;
    // The index hears of writes where their rows are stamped. No table holds it yet.
    world->store.tracking.items[*relation] = STOA_TRACK_ROWS;
    return STOA_OK;
}

static stoa_status allow(stoa_world *world, stoa_component relation, stoa_access access) {
    STOA_TRY(stoa_world_allow(world, relation, access));
    const stoa_component_info *info = stoa_component_of(&world->schema, relation);
    if (info->is_relation) {
        return STOA_OK;
    }
    return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                     "\"%s\" is no relation, so it has no targets. Make it with relation().",
                     info->name);
}

static stoa_status read_links(stoa_world *world, stoa_entity source, stoa_component relation,
                              stoa_links *links) {
    STOA_TRY(allow(world, relation, STOA_ACCESS_READ));
    stoa_table *table;
    uint32_t row;
    STOA_TRY(stoa_world_locate(world, source, &table, &row));
    const void *cell =
        table ? stoa_links_cell(&world->store, stoa_slot_of(source), relation) : NULL;
    *links = cell ? stoa_links_in(&world->schema, relation, cell) : (stoa_links){0};
    return STOA_OK;
}

stoa_status stoa_add_link(stoa_world *world, stoa_entity source, stoa_component relation,
                          const void *link) {
    STOA_TRY(allow(world, relation, STOA_ACCESS_WRITE));
    stoa_schema *schema = &world->schema;
    const stoa_component_info *info = stoa_component_of(schema, relation);
    if (info->layout->kind != STOA_KIND_LIST) {
        return stoa_edit(world, source, &(stoa_part){relation, link, false}, 1);
    }
    stoa_ref list;
    STOA_TRY(stoa_heap_make(schema, info->type, link, stoa_link_type_of(schema, info->layout)->size,
                            &list));
    stoa_status status = stoa_edit(world, source, &(stoa_part){relation, &list, false}, 1);
    stoa_heap_release(schema, list);
    return status;
}

stoa_status stoa_has_link(stoa_world *world, stoa_entity source, stoa_component relation,
                          stoa_entity target, bool *has_link) {
    stoa_store *store = &world->store;
    stoa_links links;
    *has_link = false;
    STOA_TRY(read_links(world, source, relation, &links));
    *has_link = stoa_record_of(store, target) &&
                stoa_link_index_find(store, stoa_slot_of(source), relation, links,
                                     stoa_slot_of(target)) < links.count;
    return STOA_OK;
}

stoa_status stoa_remove_link(stoa_world *world, stoa_entity source, stoa_component relation,
                             stoa_entity target, bool *had_link) {
    STOA_TRY(allow(world, relation, STOA_ACCESS_WRITE));
    stoa_record *record;
    STOA_TRY(stoa_world_find(world, source, &record));
    uint32_t slot = stoa_slot_of(source);
    const void *value = stoa_record_alive(record) && stoa_record_of(&world->store, target)
                            ? stoa_links_to_be(world, slot, relation)
                            : NULL;
    stoa_links links = value ? stoa_links_in(&world->schema, relation, value) : (stoa_links){0};
    uint32_t position = stoa_links_find(links, stoa_slot_of(target));
    if (had_link) {
        *had_link = position < links.count;
    }
    if (position == links.count) {
        return STOA_OK;
    }
    if (links.count == 1) {
        return stoa_remove(world, source, relation, NULL);
    }
    STOA_TRY(stoa_links_splice(world, slot, relation, position, NULL));
    stoa_world_audit(world);
    return STOA_OK;
}

stoa_status stoa_targets_of(stoa_world *world, stoa_entity source, stoa_component relation,
                            stoa_list *targets) {
    stoa_links links;
    STOA_TRY(read_links(world, source, relation, &links));
    stoa_entity *handles = stoa_world_list(world, links.count, sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    for (uint32_t at = 0; at < links.count; at++) {
        handles[at] = stoa_target_at(links, at);
    }
    *targets = (stoa_list){handles, links.count};
    return STOA_OK;
}

static stoa_status view_of_filter(stoa_world *world, const stoa_term *filter, uint32_t count,
                                  stoa_view **view) {
    stoa_term *terms = stoa_world_list(world, count + 1, sizeof *terms);
    if (!terms) {
        return STOA_ERROR_LIMIT;
    }
    STOA_TRY(stoa_terms_of_filter(&world->context, filter, count, terms));
    // A filter takes out only what it names.
    terms[count] = (stoa_term){.kind = STOA_TERM_INCLUDE_DISABLED};
    STOA_TRY(stoa_view_of(world, terms, count + 1, view));
    return stoa_world_use_view(world, *view, false);
}

stoa_status stoa_sources_of(stoa_world *world, stoa_entity target, stoa_component relation,
                            const stoa_term *filter, uint32_t filter_count, stoa_list *sources) {
    stoa_store *store = &world->store;
    stoa_view *view = NULL;
    *sources = (stoa_list){0};
    STOA_TRY(allow(world, relation, STOA_ACCESS_READ));
    STOA_TRY(filter_count > 0 ? view_of_filter(world, filter, filter_count, &view) : STOA_OK);
    STOA_TRY(store->link_index.is_stale ? stoa_link_index_refresh(store) : STOA_OK);
    stoa_backlinks *found = stoa_record_of(store, target)
                                ? stoa_link_index_entries(store, stoa_slot_of(target), relation)
                                : NULL;
    if (!found) {
        return STOA_OK;
    }
    stoa_link_index_weed(store, found, stoa_slot_of(target));
    stoa_entity *handles = stoa_world_list(world, found->entries.count, sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    uint32_t count = 0;
    for (uint32_t at = 0; at < found->entries.count; at++) {
        uint64_t entry = found->entries.items[at];
        const stoa_record *record = &store->records.items[stoa_entry_source(entry)];
        handles[count] = stoa_entry_handle(store, entry);
        count += !view || stoa_view_matches_table(view, stoa_table_of(store, record));
    }
    *sources = (stoa_list){handles, count};
    return STOA_OK;
}
