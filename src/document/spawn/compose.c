// Makes prefabs from parts and from the entities of other templates.
#include "document/spawn/links.h"

stoa_entity stoa_prefab_reference(uint32_t number) {
    return number >= 1 && number <= STOA_MAX_ENTITIES ? stoa_template_handle(number) : STOA_NONE;
}

stoa_status stoa_parts_arrange(stoa_world *world, const stoa_part *parts, uint32_t count,
                               const stoa_table *held, stoa_part_list *arranged) {
    arranged->count = 0;
    STOA_TRY(stoa_parts_check(world, &parts, &count));
    for (uint32_t at = 0; at < count; at++) {
        stoa_part part = parts[at];
        if (part.remove || (!part.value && held && stoa_holding_of(held, part.component))) {
            continue;
        }
        if (!part.value) {
            STOA_TRY(stoa_links_check(world, part.component, NULL, false));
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

// Where a node of another template goes, with the rest of any prefab that it nests.
typedef struct move {
    const stoa_renumbering *renumbering;
    stoa_template_nest nest;
    uint32_t first; // the new number of the first of that rest
} move;

static uint32_t moved_number(const move *moved, uint32_t number) {
    uint32_t index = number - moved->nest.first;
    return index < moved->nest.count ? moved->first + index
                                     : new_number(moved->renumbering, number);
}

static stoa_entity renumber(const void *moved, stoa_entity entity) {
    uint32_t number = stoa_template_number(entity);
    return number != 0 ? stoa_prefab_reference(moved_number(moved, number)) : entity;
}

static stoa_status copy_moved(stoa_world *world, stoa_template *target, const stoa_template *source,
                              uint32_t number, const move *moved) {
    return stoa_template_copy_row(
        world, target, moved_number(moved, number), stoa_template_rows(source, number),
        source->entries.items[number - 1].row, (stoa_remapping){renumber, moved}, NULL);
}

static stoa_status copy_node(stoa_world *world, stoa_template *target,
                             const stoa_prefab_node *node) {
    const stoa_template *source = node->source;
    move moved = {.renumbering = node->renumbering, .first = target->entries.count + 1};
    if (node->source_number <= source->nests.count) {
        moved.nest = source->nests.items[node->source_number - 1];
    }
    STOA_TRY(stoa_template_extend(world, target, moved.nest.count));
    STOA_TRY(copy_moved(world, target, source, node->source_number, &moved));
    for (uint32_t at = 0; at < moved.nest.count; at++) {
        stoa_template_link link = source->links.items[moved.nest.first_link + at];
        STOA_TRY(copy_moved(world, target, source, moved.nest.first + at, &moved));
        STOA_TRY(stoa_template_attach(world, target, moved_number(&moved, link.child),
                                      moved_number(&moved, link.parent)));
    }
    return STOA_OK;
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
        STOA_TRY(copy_node(world, target, node));
    } else {
        STOA_TRY(stoa_parts_arrange(world, node->parts, node->part_count, NULL, &target->parts));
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
