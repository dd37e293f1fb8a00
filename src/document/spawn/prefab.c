// Makes prefabs from parts and from the entities of other templates, and spawns them.
#include "document/spawn/template.h"

#include "storage/rows.h"
#include "world/submit.h"

stoa_entity stoa_prefab_reference(uint32_t number) {
    return number >= 1 && number <= STOA_MAX_ENTITIES ? stoa_template_handle(number) : STOA_NONE;
}

// Turns parts from outside into those that a template takes: with values, and ascending. A bare
// part of a component in `held`, which may be NULL, is left out.
static stoa_status arrange(stoa_world *world, const stoa_part *parts, uint32_t count,
                           const stoa_table *held, stoa_part_list *arranged) {
    arranged->count = 0;
    STOA_TRY(stoa_parts_check(world, &parts, &count));
    for (uint32_t at = 0; at < count; at++) {
        stoa_part part = parts[at];
        if (part.remove || (!part.value && held && stoa_holding_of(held, part.component))) {
            continue;
        }
        if (!part.value) {
            part.value = stoa_component_of(&world->schema, part.component)->layout->defaults;
        }
        STOA_TRY(stoa_part_list_put(&world->context, arranged, part.component, part.value));
    }
    return STOA_OK;
}

// The new number for an old one; 0 if it has none.
static uint32_t new_number(const stoa_renumbering *renumbering, uint32_t number) {
    uint32_t index = number - renumbering->first;
    return index < renumbering->count ? renumbering->numbers[index] : 0;
}

static stoa_entity renumber(const void *renumbering, stoa_entity entity) {
    uint32_t number = stoa_template_number(entity);
    return number != 0 ? stoa_prefab_reference(new_number(renumbering, number)) : entity;
}

static bool is_well_formed(const stoa_prefab_node *node, uint32_t number) {
    if (node->parent >= number || (node->parent == 0 && number > 1)) {
        return false;
    }
    return !node->source ||
           (node->source_number - 1 < node->source->entries.count && node->renumbering &&
            new_number(node->renumbering, node->source_number) == number);
}

static stoa_status add_node(stoa_world *world, stoa_template *target, uint32_t number,
                            const stoa_prefab_node *node) {
    if (!is_well_formed(node, number)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "Node %u of a prefab must come after its parent, and its renumbering must "
                         "lead from its source to it.",
                         number);
    }
    if (node->source) {
        const stoa_table *rows = stoa_template_rows(node->source, node->source_number);
        uint32_t row = node->source->entries.items[node->source_number - 1].row;
        stoa_remapping remapping = {renumber, node->renumbering};
        STOA_TRY(stoa_template_copy_row(world, target, number, rows, row, remapping, NULL));
    } else {
        STOA_TRY(arrange(world, node->parts, node->part_count, NULL, &target->parts));
        STOA_TRY(stoa_template_fill(world, target, number, &target->parts));
    }
    return number > 1 ? stoa_template_attach(world, target, number, node->parent) : STOA_OK;
}

stoa_status stoa_prefab_compose(stoa_world *world, const stoa_prefab_node *nodes, uint32_t count,
                                stoa_template **result) {
    stoa_status status = stoa_template_create(world, count, result);
    for (uint32_t at = 0; at < count && status == STOA_OK; at++) {
        status = add_node(world, *result, at + 1, &nodes[at]);
    }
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

STOA_COLD static stoa_status find_form(stoa_world *world, stoa_template *prefab) {
    if (prefab->entries.count == 0) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "A prefab needs an entity. Add one.");
    }
    bool is_tree = prefab->entries.count > 1;
    bool *found = &is_tree;
    stoa_command *root;
    // An earlier try may have run out of memory halfway.
    stoa_commands_release(world, prefab->root.items, prefab->root.count);
    prefab->root.count = 0;
    STOA_TRY(stoa_stage_row(world, &prefab->root, stoa_template_rows(prefab, 1),
                            prefab->entries.items[0].row, (stoa_remapping){note_reference, &found},
                            &root));
    prefab->form = is_tree ? STOA_FORM_TREE : STOA_FORM_PLAIN;
    return STOA_OK;
}

// One command of the prefab's parts and then the overrides, in which the later ones win.
static stoa_status spawn_plain(stoa_world *world, stoa_template *prefab, const stoa_part *overrides,
                               uint32_t count, stoa_entity *root) {
    stoa_bytes *stream = &world->staging;
    stream->count = 0;
    STOA_TRY(STOA_RESERVE_WAIVED(&world->context, *stream, prefab->root.count));
    // The overrides start as a command of their own, whose head the prefab's parts then cover.
    stream->count = prefab->root.count - (uint32_t)sizeof(stoa_command);
    STOA_TRY(
        stoa_commands_append(world, stream, STOA_OPERATION_SPAWN, STOA_NONE, overrides, count));
    memcpy(stream->items, prefab->root.items, prefab->root.count);
    stoa_command *command = (void *)stream->items;
    command->size = stream->count;
    STOA_TRY(stoa_submit(world, command));
    *root = command->entity;
    return STOA_OK;
}

// The root's row holds the overrides for one spawn, which spares a copy of the template.
static stoa_status spawn_replacing(stoa_world *world, stoa_template *prefab,
                                   const stoa_part *overrides, uint32_t count, stoa_entity *root) {
    const stoa_table *rows = stoa_template_rows(prefab, 1);
    uint32_t row = prefab->entries.items[0].row;
    for (uint32_t at = 0; at < count; at++) {
        const stoa_holding *holding = stoa_holding_in(rows, overrides[at].component);
        stoa_rows_write(&world->store, rows, holding, row, 1, overrides[at].value, false);
    }
    stoa_status status = stoa_template_spawn_tree(world, prefab, STOA_NONE, root);
    STOA_EACH_PART (part, (stoa_command *)(void *)prefab->root.items) {
        const stoa_holding *holding = stoa_holding_in(rows, part->head.component);
        stoa_rows_write(&world->store, rows, holding, row, 1, stoa_part_value(part), false);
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
    stoa_part_list parts = {0};
    stoa_template *variant = NULL;
    stoa_status status = arrange(world, overrides, count, stoa_template_rows(prefab, 1), &parts);
    if (status == STOA_OK) {
        status = stoa_template_with_overrides(world, prefab, &parts, &variant);
    }
    if (status == STOA_OK) {
        status = stoa_template_spawn_tree(world, variant, STOA_NONE, root);
    }
    stoa_template_destroy(world, variant);
    STOA_FREE(&world->context, parts);
    return status;
}

stoa_status stoa_spawn_prefab(stoa_world *world, stoa_template *prefab, const stoa_part *overrides,
                              uint32_t count, stoa_entity *root) {
    if (prefab->form == STOA_FORM_UNKNOWN) {
        STOA_TRY(find_form(world, prefab));
    }
    if (prefab->form == STOA_FORM_PLAIN) {
        return spawn_plain(world, prefab, overrides, count, root);
    }
    if (count == 0) {
        return stoa_template_spawn_tree(world, prefab, STOA_NONE, root);
    }
    if (!only_replaces(stoa_template_rows(prefab, 1), overrides, count)) {
        return spawn_variant(world, prefab, overrides, count, root);
    }
    STOA_TRY(stoa_parts_check(world, &overrides, &count));
    return spawn_replacing(world, prefab, overrides, count, root);
}
