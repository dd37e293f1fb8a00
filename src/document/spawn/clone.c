// Clones a live tree: copies it into a template, and spawns that. Keys are left out.
#include "document/spawn/template.h"

#include "storage/hierarchy.h"

typedef struct clone {
    stoa_world *world;
    stoa_words slots; // of the tree, each before its children
    stoa_index number_by_slot;
    stoa_template *copy;
} clone;

static stoa_status list_tree(clone *work, uint32_t root, bool with_descendants) {
    const stoa_store *store = &work->world->store;
    for (uint32_t slot = root; slot != 0;) {
        // A branch that was despawned in this walk is gone already.
        bool alive = stoa_record_alive(&store->records.items[slot]);
        if (alive) {
            STOA_TRY(STOA_RESERVE(store->context, work->slots, 1));
            STOA_TRY(stoa_index_reserve(store->context, &work->number_by_slot, 1));
            work->slots.items[work->slots.count++] = slot;
            stoa_index_insert(&work->number_by_slot, slot, work->slots.count);
        }
        slot = stoa_hierarchy_next(store, root, slot, alive && with_descendants);
    }
    return STOA_OK;
}

// References within the tree become template handles, and the rest are kept.
static stoa_entity to_template_handle(const void *mapping, stoa_entity entity) {
    const clone *work = mapping;
    // A number that only looks like a template handle must not be taken for one.
    if (stoa_template_number(entity) != 0) {
        return STOA_NONE;
    }
    uint32_t number = stoa_alive(work->world, entity)
                          ? stoa_index_find(&work->number_by_slot, stoa_slot_of(entity))
                          : 0;
    return number != 0 ? stoa_template_handle(number) : entity;
}

static stoa_status copy_entity(clone *work, uint32_t number) {
    stoa_world *world = work->world;
    uint32_t slot = work->slots.items[number - 1];
    stoa_entity entity = stoa_handle_of(&world->store, slot);
    stoa_remapping remapping = {to_template_handle, work};
    STOA_TRY(stoa_template_copy_entity(world, work->copy, number, entity, remapping));
    uint32_t parent =
        stoa_index_find(&work->number_by_slot, stoa_link_of(&world->store, slot).parent);
    return parent != 0 ? stoa_template_attach(world, work->copy, number, parent) : STOA_OK;
}

static stoa_status clone_tree(clone *work, stoa_entity root, bool with_descendants,
                              stoa_entity *copy) {
    STOA_TRY(list_tree(work, stoa_slot_of(root), with_descendants));
    STOA_TRY(stoa_template_create(work->world, work->slots.count, &work->copy));
    for (uint32_t number = 1; number <= work->slots.count; number++) {
        STOA_TRY(copy_entity(work, number));
    }
    return stoa_template_spawn_tree(work->world, work->copy, stoa_parent_of(work->world, root),
                                    copy);
}

stoa_status stoa_clone(stoa_world *world, stoa_entity entity, bool with_descendants,
                       stoa_entity *copy) {
    if (!stoa_alive(world, entity)) {
        stoa_world_refuse_entity(world, entity);
        return STOA_ERROR_DEAD_ENTITY;
    }
    clone work = {.world = world};
    stoa_status status = clone_tree(&work, entity, with_descendants, copy);
    STOA_FREE(&world->context, work.slots);
    stoa_index_free(&world->context, &work.number_by_slot);
    stoa_template_destroy(world, work.copy);
    return status;
}
