// Builds templates, an entity at a time.
#include "document/spawn/template.h"

#include "document/spawn/links.h"
#include "storage/rows.h"

stoa_status stoa_part_list_put(stoa_context *context, stoa_part_list *list,
                               stoa_component component, const void *value) {
    STOA_TRY(STOA_RESERVE(context, *list, 1));
    uint32_t place = list->count;
    while (place > 0 && list->items[place - 1].component >= component) {
        place--;
    }
    if (place == list->count || list->items[place].component != component) {
        for (uint32_t at = list->count++; at > place; at--) {
            list->items[at] = list->items[at - 1];
        }
    }
    list->items[place] = (stoa_part){component, value, false};
    return STOA_OK;
}

static void destroy_owned(stoa_world *world, void *source) {
    stoa_template_destroy(world, source);
}

stoa_status stoa_template_create(stoa_world *world, uint32_t count, stoa_template **result) {
    *result = stoa_allocate_zeroed(&world->context, sizeof **result);
    if (!*result) {
        return STOA_ERROR_LIMIT;
    }
    (*result)->component_count = world->schema.components.count;
    stoa_world_own(world, &(*result)->owned, *result, destroy_owned);
    (*result)->owned.holds_values = true;
    return stoa_template_extend(world, *result, count);
}

void stoa_template_destroy(stoa_world *world, stoa_template *source) {
    if (!source) {
        return;
    }
    stoa_world_disown(&source->owned);
    for (uint32_t at = 0; at < source->groups.count; at++) {
        stoa_table_free(&world->store, source->groups.items[at].rows);
    }
    STOA_FREE(&world->context, source->groups);
    STOA_FREE(&world->context, source->entries);
    STOA_FREE(&world->context, source->links);
    STOA_FREE(&world->context, source->nests);
    STOA_FREE(&world->context, source->parts);
    stoa_commands_release(world, source->root.items, source->root.count);
    STOA_FREE(&world->context, source->root);
    stoa_index_free(&world->context, &source->group_by_key);
    stoa_release(&world->context, source, sizeof *source);
}

bool stoa_template_is_current(const stoa_world *world, const stoa_template *source) {
    return source->component_count == world->schema.components.count;
}

stoa_status stoa_template_extend(stoa_world *world, stoa_template *target, uint32_t count) {
    uint64_t total = (uint64_t)target->entries.count + count;
    if (total > STOA_MAX_ENTITIES) {
        return STOA_FAIL(&world->context, STOA_ERROR_LIMIT,
                         "The document makes more than the %u entities that a world can hold. "
                         "Split it.",
                         STOA_MAX_ENTITIES);
    }
    return STOA_EXTEND(&world->context, target->entries, total);
}

static bool holds_exactly(const stoa_table *table, const stoa_part_list *parts) {
    if (table->holding_count != parts->count) {
        return false;
    }
    for (uint32_t at = 0; at < parts->count; at++) {
        if (table->holdings[at].component != parts->items[at].component) {
            return false;
        }
    }
    return true;
}

static stoa_status add_group(stoa_world *world, stoa_template *target,
                             const stoa_part_list *parts) {
    STOA_TRY(STOA_RESERVE(&world->context, target->groups, 1));
    STOA_TRY(stoa_index_reserve(&world->context, &target->group_by_key, 1));
    stoa_template_group group = {
        .rows = stoa_tables_make(&world->store, NULL, parts->items, parts->count)};
    if (!group.rows) {
        return STOA_ERROR_LIMIT;
    }
    target->groups.items[target->groups.count++] = group;
    stoa_index_insert(&target->group_by_key, (uint32_t)group.rows->key, target->groups.count);
    return STOA_OK;
}

static stoa_status find_group(stoa_world *world, stoa_template *target, const stoa_part_list *parts,
                              uint32_t *group) {
    uint64_t key = 0;
    for (uint32_t at = 0; at < parts->count; at++) {
        key += stoa_component_of(&world->schema, parts->items[at].component)->key;
    }
    uint32_t probe = 0;
    uint32_t found;
    while ((found = stoa_index_next(&target->group_by_key, (uint32_t)key, &probe)) != 0) {
        if (holds_exactly(target->groups.items[found - 1].rows, parts)) {
            *group = found - 1;
            return STOA_OK;
        }
    }
    *group = target->groups.count;
    return add_group(world, target, parts);
}

static void drop_empty_relations(const stoa_world *world, stoa_part_list *parts, bool drops_dead) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < parts->count; at++) {
        stoa_part part = parts->items[at];
        if (!stoa_links_none_kept(world, part.component, part.value, drops_dead)) {
            parts->items[count++] = part;
        }
    }
    parts->count = count;
}

stoa_status stoa_template_fill(stoa_world *world, stoa_template *target, uint32_t number,
                               stoa_part_list *parts) {
    if (stoa_has_relations(world)) {
        drop_empty_relations(world, parts, target->drops_dead);
    }
    stoa_template_entry *entry = &target->entries.items[number - 1];
    STOA_TRY(find_group(world, target, parts, &entry->group));
    stoa_table *rows = target->groups.items[entry->group].rows;
    STOA_TRY(stoa_table_reserve(&world->store, rows, 1));
    entry->row = rows->count++;
    stoa_table_entities(rows)[entry->row] = stoa_template_handle(number);
    for (uint32_t at = 0; at < parts->count; at++) {
        stoa_rows_write(&world->store, rows, &rows->holdings[at], entry->row, 1,
                        parts->items[at].value, true);
    }
    for (uint32_t at = 0; stoa_has_relations(world) && at < parts->count; at++) {
        const stoa_holding *holding = &rows->holdings[at];
        if (holding->layout->kind == STOA_KIND_LIST) {
            STOA_TRY(stoa_links_sift(world, holding->component,
                                     stoa_cell_of(holding->columns, entry->row),
                                     target->drops_dead));
        }
    }
    return STOA_OK;
}

stoa_status stoa_template_attach(stoa_world *world, stoa_template *target, uint32_t child,
                                 uint32_t parent) {
    STOA_TRY(STOA_RESERVE(&world->context, target->links, 1));
    target->links.items[target->links.count++] = (stoa_template_link){child, parent};
    target->entries.items[child - 1].is_child = true;
    return STOA_OK;
}
