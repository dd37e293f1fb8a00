// Filling batches, and despawning many entities.
#include "fixture.h"

#include <string.h>

enum {
    COUNT = 5
};

static stoa_batch *begin(const fixture *test) {
    stoa_ref text = fixture_text(test, "first");
    const stoa_part parts[] = {{test->position, &(point){1, 2}, false},
                               {.component = test->health},
                               {test->label, &text, false}};
    stoa_batch *batch;
    CHECK_OK(stoa_batch_begin(test->world, parts, 3, COUNT, &batch));
    return batch;
}

static uint32_t take_notices(const fixture *test) {
    uint32_t count = 0;
    while (stoa_next_notice(test->world)) {
        count++;
    }
    return count;
}

static fixture watched_fixture(void) {
    fixture test = fixture_create(NULL);
    uint32_t subscription;
    CHECK_OK(stoa_subscribe(test.world, fixture_view(&test, STOA_TERM_READ, test.position),
                            STOA_ON_ENTER | STOA_ON_EXIT, &subscription));
    return test;
}

static void a_batch_is_filled_before_it_is_heard_of(void) {
    for (int frozen = 0; frozen < 2; frozen++) {
        fixture test = watched_fixture();
        if (frozen) {
            stoa_freeze(test.world);
        }
        stoa_batch *batch = begin(&test);
        stoa_entity last = stoa_batch_entities(batch)[COUNT - 1];
        float *ys = stoa_batch_column(test.world, batch, test.position, 1);
        ys[COUNT - 1] += 5;
        stoa_ref text = fixture_text(&test, "second");
        CHECK_OK(stoa_batch_store(test.world, batch, COUNT - 1, test.label, 0, &text));
        stoa_release_temporaries(test.world);
        CHECK(stoa_alive(test.world, last) && take_notices(&test) == 0);
        CHECK_OK(stoa_batch_end(test.world, batch));
        CHECK_OK(frozen ? stoa_unfreeze(test.world) : STOA_OK);

        point position = fixture_position(&test, last);
        CHECK(position.x == 1 && position.y == 7 && take_notices(&test) == COUNT);
        CHECK_OK(stoa_require(test.world, last, test.label, &text));
        CHECK(strcmp(stoa_ref_content(test.world, text), "second") == 0);
        stoa_world_destroy(test.world);
    }
}

static void a_batch_refuses_what_it_lacks(void) {
    for (int frozen = 0; frozen < 2; frozen++) {
        fixture test = watched_fixture();
        stoa_batch *batch;
        CHECK(stoa_batch_begin(test.world, NULL, 0, 0, &batch) == STOA_ERROR_SHAPE);
        if (frozen) {
            stoa_freeze(test.world);
        }
        batch = begin(&test);
        const uint32_t places[][2] = {
            {test.label, 0}, {test.position, 2}, {STOA_TRANSFORM, 0}, {test.frozen, 0}, {999, 0}};
        for (size_t at = 0; at < sizeof places / sizeof *places; at++) {
            CHECK(!stoa_batch_column(test.world, batch, places[at][0], places[at][1]));
        }
        stoa_ref text = 0;
        CHECK(stoa_batch_store(test.world, batch, COUNT, test.label, 0, &text) == STOA_ERROR_SHAPE);
        CHECK(stoa_batch_store(test.world, batch, 0, test.label, 1, &text) == STOA_ERROR_SHAPE);
        CHECK(stoa_batch_store(test.world, batch, 0, STOA_NAME, 0, &text) == STOA_ERROR_MISSING);
        CHECK(stoa_walk_end(test.world, fixture_view(&test, STOA_TERM_READ, test.health)) ==
              STOA_ERROR_STATE);

        CHECK_OK(stoa_batch_abandon(test.world, batch));
        CHECK_OK(frozen ? stoa_unfreeze(test.world) : STOA_OK);
        CHECK(stoa_size(test.world) == 0 && take_notices(&test) == 0);
        // The world frees a batch that never ends.
        begin(&test);
        stoa_world_destroy(test.world);
    }
}

static void a_list_from_the_world_can_be_despawned(void) {
    fixture test = watched_fixture();
    stoa_list list;
    CHECK_OK(stoa_spawn_batch(test.world, &(stoa_part){.component = test.position}, 1, 300, &list));
    uint32_t count;
    CHECK_OK(stoa_despawn_each(test.world, list.items, 200, &count));
    CHECK(count == 200 && stoa_size(test.world) == 100);
    CHECK_OK(stoa_entities(test.world, &list));
    CHECK_OK(stoa_despawn_each(test.world, list.items, list.count, NULL));
    CHECK_OK(stoa_despawn_each(test.world, NULL, 0, &count));
    CHECK(count == 0 && stoa_size(test.world) == 0 && take_notices(&test) == 600);
    stoa_world_destroy(test.world);
}

int main(void) {
    RUN(a_batch_is_filled_before_it_is_heard_of);
    RUN(a_batch_refuses_what_it_lacks);
    RUN(a_list_from_the_world_can_be_despawned);
    return 0;
}
