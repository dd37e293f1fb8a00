// Makes prefabs from parts and from the entities of other templates, and spawns them.
#include "document/template.h"

#include "schema/value.h"
#include "storage/rows.h"
#include "world/command.h"

typedef STOA_ARRAY(stoa_part) part_list;

stoa_entity stoa_prefab_reference(uint32_t number) {
    return number >= 1 && number <= STOA_MAX_ENTITIES ? stoa_template_handle(number) : STOA_NONE;
}

// Turns parts from outside into those that a template takes: with values, and ascending. A bare
// part of a component in `held`, which may be NULL, is left out.
static stoa_status arrange(stoa_world *world, const stoa_part *parts, uint32_t count,
                           const stoa_table *held, part_list *arranged) {
    arranged->count = 0;
    STOA_TRY(stoa_parts_check(world, &parts, &count));
    STOA_TRY(STOA_RESERVE(&world->context, *arranged, count));
    for (uint32_t at = 0; at < count; at++) {
        stoa_part part = parts[at];
        if (part.remove || (!part.value && held && stoa_holding_of(held, part.component))) {
            continue;
        }
        if (!part.value) {
            part.value = stoa_component_of(&world->schema, part.component)->layout->defaults;
        }
        uint32_t place = arranged->count++;
        for (; place > 0 && arranged->items[place - 1].component > part.component; place--) {
            arranged->items[place] = arranged->items[place - 1];
        }
        arranged->items[place] = part;
    }
    return STOA_OK;
}

static bool is_well_formed(const stoa_prefab_node *node, uint32_t number) {
    if (node->parent >= number || (node->parent == 0 && number > 1)) {
        return false;
    }
    return !node->source ||
           (node->source_number - 1 < node->source->entries.count && node->renumbering &&
            stoa_renumber(node->renumbering, node->source_number) == number);
}

static stoa_status add_node(stoa_world *world, stoa_template *target, uint32_t number,
                            const stoa_prefab_node *node, part_list *parts) {
    if (!is_well_formed(node, number)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "Node %u of a prefab must come after its parent, and its renumbering must "
                         "lead from its source to it.",
                         number);
    }
    if (node->source) {
        STOA_TRY(stoa_template_copy(world, target, node->source, node->source_number,
                                    node->renumbering));
    } else {
        STOA_TRY(arrange(world, node->parts, node->part_count, NULL, parts));
        STOA_TRY(stoa_template_fill(world, target, number, parts->items, parts->count));
    }
    return number > 1 ? stoa_template_attach(world, target, number, node->parent) : STOA_OK;
}

stoa_status stoa_prefab_compose(stoa_world *world, const stoa_prefab_node *nodes, uint32_t count,
                                stoa_template **result) {
    STOA_TRY(stoa_template_create(world, result));
    part_list parts = {0};
    stoa_status status = stoa_template_extend(world, *result, count);
    for (uint32_t at = 0; at < count && status == STOA_OK; at++) {
        status = add_node(world, *result, at + 1, &nodes[at], &parts);
    }
    STOA_FREE(&world->context, parts);
    if (status != STOA_OK) {
        stoa_template_destroy(world, *result);
        *result = NULL;
    }
    return status;
}

static stoa_entity note_reference(const void *found, stoa_entity entity) {
    **(bool *const *)found |= stoa_template_number(entity) != 0;
    return entity;
}

static stoa_table *root_rows(const stoa_template *prefab) {
    return prefab->groups.items[prefab->entries.items[0].group].rows;
}

static stoa_status pack_root(stoa_world *world, stoa_template *prefab) {
    const stoa_table *rows = root_rows(prefab);
    uint64_t size = 1;
    for (uint32_t at = 0; at < rows->holding_count; at++) {
        size += rows->holdings[at].layout->size;
    }
    STOA_TRY(STOA_RESERVE(&world->context, prefab->root_values, size));
    STOA_TRY(STOA_RESERVE(&world->context, prefab->root_parts, rows->holding_count + 1));
    uint8_t *value = prefab->root_values.items;
    for (uint32_t at = 0; at < rows->holding_count; at++) {
        const stoa_holding *holding = &rows->holdings[at];
        stoa_rows_read(&world->store, rows, holding, prefab->entries.items[0].row, value);
        prefab->root_parts.items[at] = (stoa_part){holding->component, value, false};
        value += holding->layout->size;
    }
    prefab->root_parts.count = rows->holding_count;
    return STOA_OK;
}

STOA_COLD static stoa_status examine(stoa_world *world, stoa_template *prefab) {
    if (prefab->entries.count == 0) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "A prefab needs an entity. Add one.");
    }
    const stoa_table *rows = root_rows(prefab);
    bool is_tree = prefab->entries.count > 1;
    bool *found = &is_tree;
    for (uint32_t at = 0; at < rows->column_count && !is_tree; at++) {
        const stoa_column *column = &rows->columns[at];
        STOA_TRY(
            stoa_value_remap(&world->schema, column->type, column->data, note_reference, &found));
    }
    STOA_TRY(pack_root(world, prefab));
    prefab->form = is_tree ? STOA_FORM_TREE : STOA_FORM_PLAIN;
    return STOA_OK;
}

// Overrides go in the spare room behind the prefab's parts, and the spawn lets the later ones win.
static stoa_status spawn_plain(stoa_world *world, stoa_template *prefab, const stoa_part *overrides,
                               uint32_t count, stoa_entity *root) {
    uint32_t own = prefab->root_parts.count;
    STOA_TRY(STOA_RESERVE(&world->context, prefab->root_parts, count));
    for (uint32_t at = 0; at < count; at++) {
        prefab->root_parts.items[own + at] = overrides[at];
    }
    return stoa_spawn(world, prefab->root_parts.items, own + count, root);
}

static stoa_status spawn_tree(stoa_world *world, stoa_template *prefab, stoa_entity *root) {
    stoa_list entities;
    STOA_TRY(stoa_instantiate(world, prefab, NULL, &entities));
    memcpy(root, entities.items, sizeof *root);
    return STOA_OK;
}

// The root's row holds the overrides for one spawn, which spares a copy of the template.
static stoa_status spawn_replacing(stoa_world *world, stoa_template *prefab,
                                   const stoa_part *overrides, uint32_t count, stoa_entity *root) {
    const stoa_table *rows = root_rows(prefab);
    uint32_t row = prefab->entries.items[0].row;
    for (uint32_t at = 0; at < count; at++) {
        const stoa_holding *holding = stoa_holding_of(rows, overrides[at].component);
        // As a fresh write, so that the refs of the root's own value stay counted.
        stoa_rows_write(&world->store, rows, holding, row, 1, overrides[at].value, true);
    }
    stoa_status status = spawn_tree(world, prefab, root);
    for (uint32_t at = 0; at < count; at++) {
        const stoa_holding *holding = stoa_holding_of(rows, overrides[at].component);
        const void *own = prefab->root_parts.items[holding - rows->holdings].value;
        stoa_rows_write(&world->store, rows, holding, row, 1, own, false);
        stoa_values_release(&world->schema, holding->layout, own, 1);
    }
    return status;
}

static bool only_replaces(const stoa_table *rows, const stoa_part *overrides, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        const stoa_part *part = &overrides[at];
        if (!part->value || part->remove || !stoa_holding_of(rows, part->component)) {
            return false;
        }
    }
    return true;
}

static stoa_status spawn_variant(stoa_world *world, const stoa_template *prefab,
                                 const stoa_part *overrides, uint32_t count, stoa_entity *root) {
    part_list parts = {0};
    stoa_template *variant = NULL;
    stoa_status status = arrange(world, overrides, count, root_rows(prefab), &parts);
    if (status == STOA_OK) {
        status = stoa_template_vary(world, prefab, parts.items, parts.count, &variant);
    }
    if (status == STOA_OK) {
        status = spawn_tree(world, variant, root);
    }
    stoa_template_destroy(world, variant);
    STOA_FREE(&world->context, parts);
    return status;
}

stoa_status stoa_spawn_prefab(stoa_world *world, stoa_template *prefab, const stoa_part *overrides,
                              uint32_t count, stoa_entity *root) {
    if (prefab->form == STOA_FORM_UNKNOWN) {
        STOA_TRY(examine(world, prefab));
    }
    if (prefab->form == STOA_FORM_PLAIN) {
        return spawn_plain(world, prefab, overrides, count, root);
    }
    if (!only_replaces(root_rows(prefab), overrides, count)) {
        return spawn_variant(world, prefab, overrides, count, root);
    }
    STOA_TRY(stoa_parts_check(world, &overrides, &count));
    return spawn_replacing(world, prefab, overrides, count, root);
}
