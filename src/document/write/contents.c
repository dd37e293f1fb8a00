// Numbers entities and orders components before anything is written.
#include "document/write/contents.h"

#include "schema/value.h"
#include "storage/hierarchy.h"
#include "storage/resources.h"

static stoa_status add_to_index(const stoa_contents *contents, stoa_index *index, uint32_t key,
                                uint32_t value) {
    STOA_TRY(stoa_index_reserve(&contents->world->context, index, 1));
    stoa_index_insert(index, key, value);
    return STOA_OK;
}

// Adds a component that files hold to the end of a list, which is in order of name from `first`.
static stoa_status add_by_name(const stoa_contents *contents, stoa_words *list, uint32_t first,
                               stoa_component component) {
    const stoa_component_info *infos = contents->world->schema.components.items;
    const stoa_component_info *info = &infos[component];
    bool is_left_out = info->transient || (contents->skip_unsaveable && info->layout->has_objects);
    for (uint32_t at = first; at < list->count && !is_left_out; at++) {
        is_left_out = list->items[at] == component;
    }
    if (is_left_out) {
        return STOA_OK;
    }
    STOA_TRY(STOA_RESERVE(&contents->world->context, *list, 1));
    uint32_t place = list->count++;
    for (; place > first && strcmp(infos[list->items[place - 1]].name, info->name) > 0; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = component;
    return STOA_OK;
}

STOA_COLD static stoa_status add_table(stoa_contents *contents, uint32_t id) {
    const stoa_table *table = contents->world->store.tables.items[id];
    stoa_words *lists = &contents->lists;
    uint32_t first = lists->count;
    for (uint32_t at = 0; at < table->holding_count; at++) {
        STOA_TRY(add_by_name(contents, lists, first, table->holdings[at].component));
        STOA_TRY(add_by_name(contents, &contents->components, 0, table->holdings[at].component));
    }
    STOA_TRY(STOA_RESERVE(&contents->world->context, *lists, 1));
    lists->items[lists->count++] = STOA_NO_COMPONENT;
    return add_to_index(contents, &contents->list_by_table, id, first + 1);
}

static stoa_status add_entity(stoa_contents *contents, uint32_t slot) {
    STOA_TRY(STOA_RESERVE(&contents->world->context, contents->slots, 1));
    contents->slots.items[contents->slots.count++] = slot;
    if (slot < contents->number_array.count) {
        contents->number_array.items[slot] = contents->slots.count;
    } else {
        STOA_TRY(add_to_index(contents, &contents->number_index, slot, contents->slots.count));
    }
    uint32_t table = contents->world->store.records.items[slot].table;
    bool is_known = stoa_index_find(&contents->list_by_table, table) != 0;
    return is_known ? STOA_OK : add_table(contents, table);
}

static stoa_status reserve_whole_world(stoa_contents *contents) {
    const stoa_store *store = &contents->world->store;
    STOA_TRY(STOA_RESERVE(store->context, contents->slots, store->size));
    return STOA_EXTEND(store->context, contents->number_array, store->records.count);
}

static stoa_status check_saveable(const stoa_contents *contents, const char *other_cure) {
    stoa_world *world = contents->world;
    stoa_status status = STOA_OK;
    for (uint32_t at = 0; at < contents->components.count; at++) {
        stoa_component component = contents->components.items[at];
        const stoa_component_info *info = stoa_component_of(&world->schema, component);
        if (!info->layout->has_objects) {
            continue;
        }
        if (status == STOA_OK) {
            status = STOA_FAIL(&world->context, STOA_ERROR_UNSAVEABLE,
                               "\"%.200s\" holds host objects, which a file cannot. Declare it and "
                               "any others in this error's names transient%s.",
                               info->name, other_cure);
            world->context.error.component = component;
        }
        STOA_TRY(stoa_blame(&world->context, info->name, strlen(info->name)));
    }
    return status;
}

stoa_status stoa_contents_of_save(stoa_contents *contents) {
    const stoa_world *world = contents->world;
    STOA_TRY(reserve_whole_world(contents));
    for (uint32_t slot = 1; slot < world->store.records.count; slot++) {
        if (stoa_record_alive(&world->store.records.items[slot])) {
            STOA_TRY(add_entity(contents, slot));
        }
    }
    for (stoa_component component = 0; component < world->schema.components.count; component++) {
        if (stoa_resource_of(&world->store, component)) {
            STOA_TRY(add_by_name(contents, &contents->components, 0, component));
        }
    }
    return check_saveable(contents, ", or pass skipUnsaveable");
}

static stoa_ref name_of(const stoa_store *store, uint32_t slot) {
    const stoa_record *record = &store->records.items[slot];
    const stoa_holding *holding = stoa_holding_of(stoa_table_of(store, record), STOA_NAME);
    return holding ? stoa_load_ref(stoa_cell_of(holding->columns, record->row)) : 0;
}

// 0, 1, or 2 for more.
static uint32_t uses_of(const stoa_contents *contents, stoa_ref name) {
    uint32_t probe = 0;
    uint32_t uses = 0;
    while (stoa_index_next(&contents->name_uses, name, &probe) != 0) {
        uses++;
    }
    return uses;
}

stoa_ref stoa_contents_name(const stoa_contents *contents, uint32_t slot) {
    stoa_ref name = name_of(&contents->world->store, slot);
    return uses_of(contents, name) == 1 ? name : 0;
}

static stoa_status add_tree(stoa_contents *contents, uint32_t root) {
    const stoa_store *store = &contents->world->store;
    for (uint32_t slot = root; slot != 0; slot = stoa_hierarchy_next(store, root, slot, true)) {
        STOA_TRY(add_entity(contents, slot));
        stoa_ref name = name_of(store, slot);
        uint32_t uses = uses_of(contents, name);
        if (uses < 2) {
            STOA_TRY(add_to_index(contents, &contents->name_uses, name, uses + 1));
        }
    }
    return STOA_OK;
}

// `marks` has each given root and all under it. Marking passes over what is marked, so it is
// linear.
static stoa_status add_given_trees(stoa_contents *contents, const stoa_entity *roots,
                                   uint32_t count, stoa_index *marks) {
    const stoa_store *store = &contents->world->store;
    for (uint32_t at = 0; at < count; at++) {
        stoa_record *record;
        STOA_TRY(stoa_world_find(contents->world, roots[at], &record));
        uint32_t root = stoa_slot_of(roots[at]);
        for (uint32_t slot = root; slot != 0;) {
            bool is_new = stoa_index_find(marks, slot) == 0;
            STOA_TRY(is_new ? add_to_index(contents, marks, slot, 1) : STOA_OK);
            slot = stoa_hierarchy_next(store, root, slot, is_new);
        }
    }
    for (uint32_t at = 0; at < count; at++) {
        uint32_t root = stoa_slot_of(roots[at]);
        bool is_under_another = stoa_index_find(marks, stoa_link_of(store, root).parent) != 0;
        if (!is_under_another && stoa_contents_number(contents, root) == 0) {
            STOA_TRY(add_tree(contents, root));
        }
    }
    return STOA_OK;
}

stoa_status stoa_contents_of_scene(stoa_contents *contents, const stoa_entity *roots,
                                   uint32_t count) {
    const stoa_store *store = &contents->world->store;
    stoa_index marks = {0};
    stoa_status status =
        count > 0 ? add_given_trees(contents, roots, count, &marks) : reserve_whole_world(contents);
    stoa_index_free(store->context, &marks);
    STOA_TRY(status);
    for (uint32_t slot = 1; count == 0 && slot < store->records.count; slot++) {
        if (stoa_record_alive(&store->records.items[slot]) &&
            stoa_link_of(store, slot).parent == 0) {
            STOA_TRY(add_tree(contents, slot));
        }
    }
    return check_saveable(contents, "");
}

void stoa_contents_free(stoa_contents *contents) {
    stoa_context *context = &contents->world->context;
    STOA_FREE(context, contents->slots);
    STOA_FREE(context, contents->components);
    STOA_FREE(context, contents->number_array);
    STOA_FREE(context, contents->lists);
    stoa_index_free(context, &contents->number_index);
    stoa_index_free(context, &contents->list_by_table);
    stoa_index_free(context, &contents->name_uses);
}
