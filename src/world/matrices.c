// The public calls for world matrices.
#include "stoa/transforms.h"
#include "storage/hierarchy.h"
#include "storage/transforms.h"
#include "world/world.h"

#include <string.h>

// A game uses one kind of transform, and should not have to declare the other.
static stoa_status allow_transforms(const stoa_world *world) {
    if (stoa_world_allow(world, STOA_TRANSFORM2, STOA_ACCESS_READ) == STOA_OK) {
        return STOA_OK;
    }
    return stoa_world_allow(world, STOA_TRANSFORM, STOA_ACCESS_READ);
}

stoa_status stoa_update_world_matrices(stoa_world *world) {
    STOA_TRY(allow_transforms(world));
    STOA_TRY(stoa_transforms_update(&world->store));
    world->store.matrices_are_kept = true;
    return STOA_OK;
}

static stoa_matrix local_of(const stoa_store *store, uint32_t slot) {
    const stoa_record *record = &store->records.items[slot];
    return stoa_transforms_local(store, stoa_table_of(store, record), record->row);
}

// Multiplies from the root down, as the pass does, since the other order rounds differently.
static stoa_status climb(stoa_world *world, uint32_t slot, stoa_matrix *matrix) {
    const stoa_store *store = &world->store;
    uint32_t depth = 0;
    for (uint32_t above = slot; above != 0; above = stoa_link_of(store, above).parent) {
        depth++;
    }
    uint32_t *path = stoa_world_list(world, depth, sizeof *path);
    if (!path) {
        return STOA_ERROR_LIMIT;
    }
    for (uint32_t at = depth; at > 0; slot = stoa_link_of(store, slot).parent) {
        path[--at] = slot;
    }
    for (uint32_t at = 0; at < depth; at++) {
        stoa_matrix own = local_of(store, path[at]);
        if (at > 0) {
            stoa_transforms_inherit(matrix, &own);
        }
        *matrix = own;
    }
    return STOA_OK;
}

stoa_status stoa_world_matrix(stoa_world *world, stoa_entity entity, float *matrix) {
    STOA_TRY(allow_transforms(world));
    stoa_record *record;
    STOA_TRY(stoa_world_find(world, entity, &record));
    stoa_table *table;
    uint32_t row;
    STOA_TRY(stoa_world_locate(world, entity, &table, &row));
    stoa_matrix result = {0};
    if (world->store.matrices_are_kept && table) {
        result = world->store.matrices.items[stoa_slot_of(entity)];
    } else {
        STOA_TRY(climb(world, stoa_slot_of(entity), &result));
    }
    memcpy(matrix, &result, sizeof result);
    return STOA_OK;
}

stoa_status stoa_view_matrices(stoa_world *world, const stoa_view *view, stoa_list *matrices) {
    STOA_TRY(allow_transforms(world));
    STOA_TRY(stoa_world_use_view(world, view, false));
    stoa_store *store = &world->store;
    // With no parents anywhere each matrix is the entity's own, and can be made in place.
    bool by_slot = store->matrices_are_kept || store->child_count > 0;
    if (by_slot && !store->matrices_are_kept) {
        STOA_TRY(stoa_transforms_update(store));
    }
    stoa_matrix *next = stoa_world_list(world, stoa_view_size(view), sizeof *next);
    if (!next) {
        return STOA_ERROR_LIMIT;
    }
    *matrices = (stoa_list){next, stoa_view_size(view)};
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        for (uint32_t row = 0; by_slot && row < table->count; row++) {
            next[row] = store->matrices.items[stoa_slot_of(stoa_table_entities(table)[row])];
        }
        if (!by_slot && table->count > 0) {
            stoa_transforms_table(store, table, next, false);
        }
        next += table->count;
    }
    return STOA_OK;
}
