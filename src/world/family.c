// The public calls for parents and children. Links move no rows, so they change at once even
// during a walk.
#include "stoa/transforms.h"
#include "storage/hierarchy.h"
#include "world/keep_world.h"

static stoa_status set_parent(stoa_world *world, stoa_entity child, stoa_entity parent,
                              bool keeps_world) {
    stoa_store *store = &world->store;
    stoa_record *record;
    STOA_TRY(stoa_world_find(world, child, &record));
    if (parent != STOA_NONE) {
        STOA_TRY(stoa_world_find(world, parent, &record));
    }
    // Edits to an entity that was despawned in this walk are dropped.
    if (!stoa_alive(world, child) || !stoa_record_alive(record)) {
        return STOA_OK;
    }
    uint32_t child_slot = stoa_slot_of(child);
    uint32_t parent_slot = stoa_slot_of(parent);
    if (parent_slot != 0) {
        if (stoa_hierarchy_contains(store, child_slot, parent_slot)) {
            return STOA_FAIL(&world->context, STOA_ERROR_CYCLE,
                             "An entity cannot go under itself or one of its descendants. Detach "
                             "the descendant first.");
        }
        STOA_TRY(stoa_hierarchy_reserve(store, 0));
    }
    STOA_TRY(keeps_world ? stoa_keep_world(world, child, parent_slot) : STOA_OK);
    stoa_hierarchy_detach(store, child_slot);
    if (parent_slot != 0) {
        stoa_hierarchy_attach(store, child_slot, parent_slot);
    }
    stoa_world_audit(world);
    return STOA_OK;
}

stoa_status stoa_set_parent(stoa_world *world, stoa_entity child, stoa_entity parent) {
    return set_parent(world, child, parent, false);
}

stoa_status stoa_set_parent_keeping_world(stoa_world *world, stoa_entity child,
                                          stoa_entity parent) {
    return set_parent(world, child, parent, true);
}

static stoa_link link_of(const stoa_store *store, stoa_entity entity) {
    return stoa_link_of(store, stoa_record_of(store, entity) ? stoa_slot_of(entity) : 0);
}

stoa_entity stoa_parent_of(const stoa_world *world, stoa_entity entity) {
    const stoa_notice *notice = stoa_notices_current(&world->notices, entity);
    if (notice && !stoa_record_of(&world->store, entity)) {
        return notice->parent;
    }
    uint32_t parent = link_of(&world->store, entity).parent;
    return parent != 0 ? stoa_handle_of(&world->store, parent) : STOA_NONE;
}

stoa_status stoa_children_of(stoa_world *world, stoa_entity entity, stoa_list *children) {
    const stoa_store *store = &world->store;
    uint32_t first = link_of(store, entity).first_child;
    uint32_t count = 0;
    for (uint32_t slot = first; slot != 0; slot = store->links.items[slot].next) {
        count++;
    }
    stoa_entity *handles = stoa_world_list(world, count, sizeof *handles);
    if (!handles) {
        return STOA_ERROR_LIMIT;
    }
    *children = (stoa_list){handles, 0};
    for (uint32_t slot = first; slot != 0; slot = store->links.items[slot].next) {
        handles[children->count++] = stoa_handle_of(store, slot);
    }
    return STOA_OK;
}

stoa_status stoa_roots(stoa_world *world, stoa_list *roots) {
    stoa_list all;
    STOA_TRY(stoa_entities(world, &all));
    stoa_entity *handles = (void *)world->list.items;
    *roots = (stoa_list){handles, 0};
    for (uint32_t at = 0; at < all.count; at++) {
        if (stoa_link_of(&world->store, stoa_slot_of(handles[at])).parent == 0) {
            handles[roots->count++] = handles[at];
        }
    }
    return STOA_OK;
}
