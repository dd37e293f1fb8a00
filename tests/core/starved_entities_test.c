// Changing and listing entities, with each allocation failing in turn.
#include "attempt.h"

#include "world/world.h"

static void add_crowd(attempt *test) {
    stoa_list list;
    CHECK_OK(stoa_spawn_batch(test->world, test->parts, 3, 200, &list));
    test->site.guard = ((const stoa_entity *)list.items)[list.count - 1];
}

static void add_and_thin_crowd(attempt *test) {
    add_crowd(test);
    for (stoa_entity back = 1; back < 190; back++) {
        CHECK_OK(stoa_despawn(test->world, test->site.guard - back, NULL));
    }
}

static void use_up_slots(attempt *test) {
    stoa_entity entity;
    while (test->world->store.free_slots.count > 0 ||
           test->world->store.records.count < test->world->store.records.capacity) {
        CHECK_OK(stoa_reserve(test->world, &entity));
    }
}

static stoa_status spawn(attempt *test) {
    stoa_entity result;
    return attempt_keep(test, stoa_spawn(test->world, test->parts, 3, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status spawn_batch(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_spawn_batch(test->world, test->parts, 3, 70, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status spawn_each(attempt *test) {
    const stoa_write writes[] = {{.parts = test->parts, .count = 2},
                                 {.parts = test->parts, .count = 3}};
    stoa_list list;
    return attempt_keep(test, stoa_spawn_each(test->world, writes, 2, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status reserve(attempt *test) {
    stoa_entity result;
    return attempt_keep(test, stoa_reserve(test->world, &result), &(stoa_list){&result, 1},
                        sizeof result);
}

static stoa_status spawn_reserved(attempt *test) {
    return stoa_spawn_reserved(test->world, test->site.reserved, test->parts, 3);
}

static stoa_status despawn_tree(attempt *test) {
    return stoa_despawn(test->world, test->site.tent, NULL);
}

static stoa_status despawn_many(attempt *test) {
    const stoa_entity entities[] = {test->site.chief, test->site.tent, test->site.chief};
    uint32_t count;
    return attempt_keep(test, stoa_despawn_each(test->world, entities, 3, &count),
                        &(stoa_list){&count, 1}, sizeof count);
}

static stoa_status fill_batch(attempt *test) {
    stoa_batch *batch;
    STOA_TRY(stoa_batch_begin(test->world, test->parts, 3, 70, &batch));
    int32_t *hp = stoa_batch_column(test->world, batch, test->site.health, 0);
    hp[69] = 1;
    CHECK_OK(stoa_batch_store(test->world, batch, 69, STOA_NAME, 0, &(stoa_ref){0}));
    CHECK_OK(stoa_batch_end(test->world, batch));
    return STOA_OK;
}

static stoa_status edit(attempt *test) {
    test->parts[0] = (stoa_part){STOA_TRANSFORM, NULL, true};
    return stoa_edit(test->world, test->site.chief, test->parts, 3);
}

static stoa_status remove_one(attempt *test) {
    return stoa_remove(test->world, test->site.chief, test->site.health, NULL);
}

static stoa_status disable(attempt *test) {
    return stoa_edit(test->world, test->site.chief, &(stoa_part){.component = STOA_DISABLED}, 1);
}

static stoa_status enable(attempt *test) {
    return stoa_remove(test->world, test->site.sleeper, STOA_DISABLED, NULL);
}

static stoa_status update(attempt *test) {
    return stoa_update(test->world, test->site.chief, test->site.health, test->parts[1].value);
}

static stoa_status set(attempt *test) {
    const stoa_write writes[] = {{test->site.chief, test->parts, 2, 0},
                                 {STOA_NONE, test->parts, 3, test->key},
                                 {test->site.tent, test->parts, 3, 0},
                                 {STOA_NONE, test->parts + 1, 1, test->key}};
    return stoa_set(test->world, writes, 4);
}

static stoa_status set_parent(attempt *test) {
    return stoa_set_parent(test->world, test->site.guard, test->site.chief);
}

static stoa_status keep_world(attempt *test) {
    return stoa_set_parent_keeping_world(test->world, test->site.guard, test->site.chief);
}

static void add_placed_crowd(attempt *test) {
    test->parts[2] = (stoa_part){.component = STOA_TRANSFORM};
    add_crowd(test);
}

static stoa_status clone_one(attempt *test) {
    stoa_entity result;
    return attempt_keep(test, stoa_clone(test->world, test->site.chief, false, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status clone_tree(attempt *test) {
    stoa_entity result;
    return attempt_keep(test, stoa_clone(test->world, test->site.tent, true, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status edit_view(attempt *test) {
    return stoa_view_edit(test->world, test->view, test->parts, 3);
}

static stoa_status remove_from_view(attempt *test) {
    return stoa_view_edit(test->world, test->site.living,
                          &(stoa_part){test->site.health, NULL, true}, 1);
}

static stoa_status despawn_leaves(attempt *test) {
    return stoa_view_despawn(test->world, test->site.living);
}

static stoa_status despawn_view(attempt *test) {
    return stoa_view_despawn(test->world, test->view);
}

static stoa_status walk(attempt *test) {
    STOA_TRY(stoa_walk_begin(test->world, test->site.living));
    for (stoa_chunk chunk = {0}; stoa_walk_next(test->site.living, &chunk);) {
        int32_t *hp = stoa_chunk_column(test->site.living, &chunk, test->site.health, 0);
        for (uint32_t row = 0; row < chunk.count; row++) {
            hp[row]++;
        }
    }
    CHECK_OK(stoa_walk_end(test->world, test->site.living));
    return STOA_OK;
}

static stoa_status list_entities(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_entities(test->world, &list), &list, sizeof(stoa_entity));
}

static stoa_status list_roots(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_roots(test->world, &list), &list, sizeof(stoa_entity));
}

static stoa_status list_children(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_children_of(test->world, test->site.tent, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status list_components(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_components_of(test->world, test->site.tent, &list), &list,
                        sizeof(stoa_component));
}

static stoa_status list_view(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_view_entities(test->world, test->site.living, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status sort_view(attempt *test) {
    stoa_list list;
    stoa_status status =
        stoa_view_sorted(test->world, test->site.living, test->site.health, 0, true, &list);
    return attempt_keep(test, status, &list, sizeof(stoa_entity));
}

static stoa_status shuffle_view(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_view_shuffled(test->world, test->site.living, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status query(attempt *test) {
    const stoa_term term = {STOA_TERM_READ, test->site.health};
    const stoa_condition weak = {
        .component = test->site.health, .type = STOA_I32, .value = &(int32_t){7}};
    stoa_list list;
    return attempt_keep(test, stoa_query(test->world, &term, 1, &weak, 1, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status update_matrices(attempt *test) {
    return stoa_update_world_matrices(test->world);
}

static stoa_status view_matrices(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_view_matrices(test->world, test->site.living, &list), &list,
                        sizeof(float[16]));
}

static stoa_status one_matrix(attempt *test) {
    float matrix[16];
    return attempt_keep(test, stoa_world_matrix(test->world, test->site.chief, matrix),
                        &(stoa_list){matrix, 1}, sizeof matrix);
}

static stoa_status clear(attempt *test) {
    return stoa_clear(test->world);
}

static stoa_status reset(attempt *test) {
    return stoa_reset(test->world);
}

static stoa_status trim(attempt *test) {
    return stoa_trim(test->world);
}

static void entities_change_whole_or_not_at_all(void) {
    static const operation operations[] = {
        {"spawn", spawn, use_up_slots, true},
        {"spawn batch", spawn_batch, NULL, true},
        {"spawn each", spawn_each, use_up_slots, true},
        {"reserve", reserve, use_up_slots, true},
        {"spawn reserved", spawn_reserved, NULL, true},
        {"despawn tree", despawn_tree, NULL, true},
        {"despawn many", despawn_many, NULL, true},
        {"fill batch", fill_batch, NULL, true},
        {"edit", edit, NULL, true},
        {"remove one", remove_one, NULL, true},
        {"disable", disable, NULL, true},
        {"enable", enable, NULL, true},
        {"update", update, NULL, true},
        {"set", set, use_up_slots, true},
        {"set parent", set_parent, add_crowd, true},
        {"keep world", keep_world, add_placed_crowd, true},
        {"clone one", clone_one, NULL, true},
        {"clone tree", clone_tree, use_up_slots, true},
        {"edit view", edit_view, attempt_view_transforms, true},
        {"remove from view", remove_from_view, NULL, true},
        {"despawn leaves", despawn_leaves, NULL, true},
        {"despawn view", despawn_view, attempt_view_transforms, true},
        {"walk", walk, attempt_widen_backlog, true},
        {"list entities", list_entities, NULL, false},
        {"list roots", list_roots, NULL, false},
        {"list children", list_children, NULL, false},
        {"list components", list_components, NULL, false},
        {"list view", list_view, NULL, false},
        {"sort view", sort_view, NULL, true},
        {"shuffle view", shuffle_view, NULL, true},
        {"query", query, NULL, false},
        {"update matrices", update_matrices, NULL, false},
        {"view matrices", view_matrices, NULL, false},
        {"one matrix", one_matrix, NULL, false},
        {"clear", clear, NULL, false},
        {"reset", reset, NULL, false},
        {"trim", trim, add_and_thin_crowd, false},
    };
    attempt_each(operations, sizeof operations / sizeof *operations);
}

int main(void) {
    RUN(entities_change_whole_or_not_at_all);
    return 0;
}
