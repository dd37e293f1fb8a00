// The public calls for resources. A block stays where it is for as long as it is set or lent.
#include "storage/resources.h"

#include "schema/value.h"
#include "world/command.h"

// The block of a resource that is lent, even if it has been removed since; or NULL.
static uint8_t *lent_block(const stoa_world *world, stoa_component component) {
    for (uint32_t at = 0; at < world->loans.count; at++) {
        if (world->loans.items[at].component == component) {
            return world->loans.items[at].block;
        }
    }
    return NULL;
}

// Writes a value, or the defaults for NULL. `has_value` tells whether the place holds one already.
static void write_value(stoa_schema *schema, const stoa_type_info *type, uint8_t *place,
                        bool has_value, const void *value) {
    stoa_values_retain(schema, type, value, value ? 1 : 0);
    stoa_values_release(schema, type, place, has_value ? 1 : 0);
    if (value) {
        memmove(place, value, type->size);
    } else {
        stoa_value_set_defaults(schema, type, place);
        stoa_values_retain(schema, type, place, 1);
    }
}

stoa_status stoa_set_resource(stoa_world *world, const stoa_part *part) {
    STOA_TRY(stoa_part_check(world, part));
    STOA_TRY(part->remove ? STOA_OK
                          : stoa_components_check_unlinked(&world->schema, part->component));
    stoa_store *store = &world->store;
    stoa_component component = part->component;
    uint8_t *held = stoa_resource_of(store, component);
    uint8_t *lent = lent_block(world, component);
    if (part->remove && lent) {
        // The end of the loan frees it.
        store->resources.items[component] = NULL;
    } else if (part->remove) {
        stoa_resources_install(store, component, NULL);
    } else if (part->value || !held) {
        uint8_t *old = held ? held : lent;
        uint8_t *block = old ? old : stoa_resources_allocate(store, component);
        if (!block) {
            return STOA_ERROR_LIMIT;
        }
        write_value(&world->schema, stoa_component_of(&world->schema, component)->layout, block,
                    old != NULL, part->value);
        store->resources.items[component] = block;
    }
    return STOA_OK;
}

stoa_status stoa_resource(stoa_world *world, stoa_component component, const void **value) {
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    *value = stoa_resource_of(&world->store, component);
    return STOA_OK;
}

stoa_status stoa_require_resource(stoa_world *world, stoa_component component, stoa_access access,
                                  void **value) {
    STOA_TRY(stoa_world_allow(world, component, access));
    *value = stoa_resource_of(&world->store, component);
    if (*value) {
        return STOA_OK;
    }
    stoa_record_failure(&world->context, STOA_ERROR_MISSING,
                        "There is no resource \"%s\". Call setResource first.",
                        stoa_component_of(&world->schema, component)->name);
    world->context.error.component = component;
    return STOA_ERROR_MISSING;
}

stoa_status stoa_store_resource_leaf(stoa_world *world, stoa_component component, uint32_t leaf,
                                     const void *value) {
    void *block;
    STOA_TRY(stoa_require_resource(world, component, STOA_ACCESS_WRITE, &block));
    stoa_schema *schema = &world->schema;
    const stoa_component_info *info = stoa_component_of(schema, component);
    const stoa_leaf *place = leaf < info->leaves.count ? &info->leaves.items[leaf] : NULL;
    if (!place || !stoa_value_refs_fit(schema, stoa_type_of(schema, place->type), value)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "That is no value for leaf %u.", leaf);
    }
    write_value(schema, stoa_type_of(schema, place->type), (uint8_t *)block + place->offset, true,
                value);
    return STOA_OK;
}

stoa_status stoa_lend_resource(stoa_world *world, stoa_component component, stoa_access access,
                               void **value) {
    STOA_TRY(stoa_require_resource(world, component, access, value));
    STOA_TRY(STOA_RESERVE_WAIVED(&world->context, world->loans, 1));
    world->loans.items[world->loans.count++] = (stoa_resource_block){component, *value};
    world->holds++;
    return STOA_OK;
}

void stoa_world_drop_loan(stoa_world *world) {
    stoa_resource_block loan = world->loans.items[--world->loans.count];
    if (!stoa_resource_of(&world->store, loan.component) && !lent_block(world, loan.component)) {
        stoa_resources_discard(&world->store, loan.component, loan.block);
    }
}

stoa_status stoa_return_resource(stoa_world *world) {
    if (world->loans.count == 0) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE, "No resource is lent.");
    }
    stoa_world_drop_loan(world);
    return stoa_world_leave_walk(world);
}

stoa_status stoa_resources(stoa_world *world, stoa_list *components) {
    stoa_component *ids = stoa_world_list(world, world->store.resources.count, sizeof *ids);
    if (!ids) {
        return STOA_ERROR_LIMIT;
    }
    *components = (stoa_list){ids, 0};
    for (stoa_component component = 0; component < world->store.resources.count; component++) {
        if (stoa_resource_of(&world->store, component)) {
            ids[components->count++] = component;
        }
    }
    return STOA_OK;
}
