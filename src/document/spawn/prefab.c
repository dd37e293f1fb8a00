// Spawns prefabs, with overrides.
#include "document/spawn/links.h"

#include "storage/rows.h"
#include "world/submit.h"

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
    is_tree |= stoa_links_concern(world, root);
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

static bool only_replaces(const stoa_world *world, const stoa_table *rows,
                          const stoa_part *overrides, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        const stoa_part *part = &overrides[at];
        if (!part->value || part->remove || !stoa_holding_of(rows, part->component) ||
            stoa_component_of(&world->schema, part->component)->is_relation) {
            return false;
        }
    }
    return true;
}

// The link of a draft may lead to one of the prefab's own entities.
static stoa_status check_targets(stoa_world *world, const stoa_part_list *overrides) {
    for (uint32_t at = 0; at < overrides->count; at++) {
        stoa_part part = overrides->items[at];
        const stoa_component_info *info = stoa_component_of(&world->schema, part.component);
        bool is_inner =
            info->layout->is_link &&
            stoa_template_number(stoa_target_at((stoa_links){part.value, 1, 0}, 0)) != 0;
        STOA_TRY(is_inner ? STOA_OK : stoa_links_check(world, part.component, part.value, false));
    }
    return STOA_OK;
}

static stoa_status spawn_variant(stoa_world *world, const stoa_template *prefab,
                                 const stoa_part *overrides, uint32_t count, stoa_entity *root) {
    stoa_part_list parts = {0};
    stoa_template *variant = NULL;
    stoa_status status =
        stoa_parts_arrange(world, overrides, count, stoa_template_rows(prefab, 1), &parts);
    if (status == STOA_OK) {
        status = check_targets(world, &parts);
    }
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
    if (!only_replaces(world, stoa_template_rows(prefab, 1), overrides, count)) {
        return spawn_variant(world, prefab, overrides, count, root);
    }
    STOA_TRY(stoa_parts_check(world, &overrides, &count));
    return spawn_replacing(world, prefab, overrides, count, root);
}

// The root is the first to be issued a slot, so the reserved one is put back to be the next.
stoa_status stoa_spawn_prefab_reserved(stoa_world *world, stoa_entity root, stoa_template *prefab,
                                       const stoa_part *overrides, uint32_t count) {
    stoa_store *store = &world->store;
    stoa_record *record = stoa_record_of(store, root);
    if (!record || record->flags != STOA_ENTITY_RESERVED) {
        return stoa_submit_refuse_unreserved(world);
    }
    record->flags = 0;
    store->free_slots.items[store->free_slots.count++] = stoa_slot_of(root);
    stoa_status status = stoa_spawn_prefab(world, prefab, overrides, count, &root);
    if (status != STOA_OK) {
        stoa_slots_issue(store, STOA_ENTITY_RESERVED);
    }
    return status;
}

stoa_status stoa_prefab_draft(stoa_world *world, const stoa_template *prefab,
                              const stoa_part *overrides, uint32_t count, stoa_component component,
                              void *value) {
    STOA_TRY(stoa_part_check(world, &(stoa_part){.component = component}));
    STOA_TRY(stoa_parts_check(world, &overrides, &count));
    const stoa_component_info *info = stoa_component_of(&world->schema, component);
    STOA_TRY(stoa_links_check_patch(world, component));
    const stoa_table *rows = prefab->entries.count > 0 ? stoa_template_rows(prefab, 1) : NULL;
    const stoa_holding *holding = rows ? stoa_holding_of(rows, component) : NULL;
    for (const stoa_part *part = overrides; count > 0; part++, count--) {
        if (part->component == component && !part->remove && (part->value || !holding)) {
            memcpy(value, part->value ? part->value : info->layout->defaults, info->layout->size);
            return STOA_OK;
        }
    }
    if (!holding) {
        stoa_record_failure(&world->context, STOA_ERROR_MISSING,
                            "The prefab's root has no \"%s\" to change. Give a whole one.",
                            info->name);
        world->context.error.component = component;
        return STOA_ERROR_MISSING;
    }
    stoa_rows_read(&world->store, rows, holding, prefab->entries.items[0].row, value);
    // A dead target is no fault of the override, so the link is left to be dropped.
    if (stoa_links_none_kept(world, component, value, true)) {
        stoa_entity nobody = stoa_template_handle(prefab->entries.count + 1);
        memcpy(value, &nobody, sizeof nobody);
    }
    return STOA_OK;
}
