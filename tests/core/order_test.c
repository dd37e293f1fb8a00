// Sorted and shuffled views, seeds, and changing parents in place.
#include "fixture.h"

#include <math.h>
#include <string.h>

enum {
    COUNT = 3000
};

static void sorting_orders_by_the_number_at_an_offset(void) {
    fixture test = fixture_create(NULL);
    for (int at = 0; at < COUNT; at++) {
        float y = at % 100 == 0 ? NAN : floorf((float)stoa_random(test.world) * 500) / 4 - 60;
        stoa_entity entity = fixture_spawn_at(&test, (float)at, y);
        CHECK_OK(
            stoa_edit(test.world, entity, &(stoa_part){.component = test.frozen}, at % 3 == 0));
    }
    const stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
    for (int descending = 0; descending < 2; descending++) {
        stoa_list list;
        CHECK_OK(stoa_view_sorted(test.world, view, test.position, offsetof(point, y), descending,
                                  &list));
        CHECK(list.count == COUNT);
        const stoa_entity *entities = list.items;
        for (int at = 1; at < COUNT; at++) {
            point before = fixture_position(&test, entities[at - 1]);
            point after = fixture_position(&test, entities[at]);
            if (before.y == after.y || isnan(before.y)) {
                CHECK(before.x < after.x && !isnan(before.y) == !isnan(after.y));
            } else {
                CHECK(isnan(after.y) || (before.y > after.y) == descending);
            }
        }
    }
    stoa_world_destroy(test.world);
}

static void sorting_refuses_an_offset_where_no_number_starts(void) {
    fixture test = fixture_create(NULL);
    const stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
    const uint32_t places[][2] = {{test.position, 1},
                                  {test.position, sizeof(point)},
                                  {test.health, UINT32_MAX},
                                  {test.label, 0},
                                  {test.frozen, 0}};
    stoa_list list;
    for (size_t at = 0; at < sizeof places / sizeof *places; at++) {
        CHECK(stoa_view_sorted(test.world, view, places[at][0], places[at][1], false, &list) ==
              STOA_ERROR_SHAPE);
    }
    CHECK(stoa_view_sorted(test.world, view, 999, 0, false, &list) != STOA_OK);
    stoa_world_destroy(test.world);
}

static void reseeding_repeats_a_shuffle(void) {
    fixture test = fixture_create(&(stoa_options){.seed = 9});
    stoa_entity first[20];
    for (int at = 0; at < 20; at++) {
        fixture_spawn_at(&test, 0, 0);
    }
    const stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
    stoa_list list;
    CHECK_OK(stoa_view_shuffled(test.world, view, &list));
    memcpy(first, list.items, sizeof first);
    for (uint64_t seed = 8; seed < 11; seed++) {
        stoa_reseed(test.world, seed);
        CHECK_OK(stoa_view_shuffled(test.world, view, &list));
        CHECK((memcmp(first, list.items, sizeof first) == 0) == (seed == 9));
    }
    stoa_world_destroy(test.world);
}

static void a_child_keeps_its_world_matrix(void) {
    fixture test = fixture_create(NULL);
    const float solid[] = {1, 2, 3, 0.5F, 0.5F, -0.5F, 0.5F, 2, 2, 2};
    const float flat[] = {4, 5, 1, -1, 1};
    stoa_entity child;
    stoa_entity parent;
    CHECK_OK(stoa_spawn(test.world, &(stoa_part){STOA_TRANSFORM, solid, false}, 1, &child));
    CHECK_OK(stoa_spawn(test.world, &(stoa_part){STOA_TRANSFORM2, flat, false}, 1, &parent));
    CHECK(stoa_set_parent_keeping_world(test.world, parent, child) == STOA_ERROR_SHAPE);
    float before[16];
    float after[16];
    CHECK_OK(stoa_world_matrix(test.world, child, before));
    CHECK_OK(stoa_set_parent_keeping_world(test.world, child, parent));
    CHECK_OK(stoa_world_matrix(test.world, child, after));
    CHECK(stoa_parent_of(test.world, child) == parent);
    for (int at = 0; at < 16; at++) {
        CHECK(fabsf(after[at] - before[at]) < 1e-5F);
    }
    stoa_world_destroy(test.world);
}

int main(void) {
    RUN(sorting_orders_by_the_number_at_an_offset);
    RUN(sorting_refuses_an_offset_where_no_number_starts);
    RUN(reseeding_repeats_a_shuffle);
    RUN(a_child_keeps_its_world_matrix);
    return 0;
}
