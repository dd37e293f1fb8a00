// Walks, the queue, notices, readers and systems, through the public interface.
#include "fixture.h"

static void write_first_x(const fixture *test, stoa_view *view, float x) {
    stoa_chunk chunk = {0};
    CHECK_OK(stoa_walk_begin(test->world, view));
    CHECK(stoa_walk_next(view, &chunk));
    float *column = stoa_chunk_column(view, &chunk, test->position, 0);
    CHECK((uintptr_t)column % 16 == 0);
    column[0] = x;
    CHECK_OK(stoa_walk_end(test->world, view));
}

static void changes_in_a_walk_wait_for_its_end_and_keep_their_order(void) {
    fixture test = fixture_create(NULL);
    stoa_entity doomed = fixture_spawn_at(&test, 1, 0);
    stoa_entity kept = fixture_spawn_at(&test, 2, 0);
    stoa_view *view = fixture_view(&test, STOA_TERM_WRITE, test.position);
    CHECK_OK(stoa_walk_begin(test.world, view));
    stoa_entity born = fixture_spawn_at(&test, 3, 0);
    stoa_ref text = fixture_text(&test, "queued");
    CHECK_OK(stoa_edit(test.world, born, &(stoa_part){test.label, &text, false}, 1));
    stoa_release_temporaries(test.world);
    CHECK_OK(stoa_despawn(test.world, doomed, NULL));
    CHECK_OK(stoa_remove(test.world, kept, test.position, NULL));
    CHECK_OK(stoa_edit(test.world, kept, &(stoa_part){.component = test.position}, 1));
    CHECK(!stoa_alive(test.world, doomed) && fixture_position(&test, doomed).x == 1);
    CHECK(stoa_require(test.world, born, test.position, NULL) == STOA_ERROR_STATE);
    CHECK(stoa_trim(test.world) == STOA_ERROR_STATE);
    CHECK_OK(stoa_walk_end(test.world, view));
    CHECK(stoa_size(test.world) == 2 && fixture_position(&test, kept).x == 2);
    CHECK(fixture_has(&test, born, test.label) && stoa_ref_size(test.world, text) == 6);
    stoa_world_destroy(test.world);
}

static void a_view_shows_new_tables_with_no_walk(void) {
    fixture test = fixture_create(NULL);
    const stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
    stoa_entity entity = fixture_spawn_at(&test, 1, 0);
    stoa_chunk chunk = {0};
    CHECK(stoa_walk_next(view, &chunk) && chunk.count == 1 && chunk.entities[0] == entity);
    stoa_world_destroy(test.world);
}

static void an_exit_notice_carries_the_last_values(void) {
    fixture test = fixture_create(NULL);
    stoa_entity entity = fixture_spawn_at(&test, 4, 5);
    uint32_t subscription;
    CHECK_OK(stoa_subscribe(test.world, fixture_view(&test, STOA_TERM_READ, test.position),
                            STOA_ON_REMOVE, &subscription));
    CHECK_OK(stoa_edit(test.world, entity, &(stoa_part){.component = test.frozen}, 1));
    CHECK(!stoa_next_notice(test.world));
    CHECK_OK(stoa_remove(test.world, entity, test.position, NULL));
    const stoa_notice *notice = stoa_next_notice(test.world);
    CHECK(notice && notice->entity == entity && notice->subscription == subscription);
    CHECK(((const point *)((const stoa_cell *)(notice + 1) + 1))->y == 5);
    CHECK(!stoa_next_notice(test.world));
    stoa_world_destroy(test.world);
}

static void a_reader_finds_the_one_row_that_a_walk_wrote(void) {
    fixture test = fixture_create(NULL);
    stoa_entity written = fixture_spawn_at(&test, 0, 0);
    stoa_entity moved = fixture_spawn_at(&test, 0, 0);
    stoa_view *view = fixture_view(&test, STOA_TERM_WRITE, test.position);
    stoa_reader *reader;
    CHECK_OK(stoa_reader_create(test.world, view, &reader));
    write_first_x(&test, view, 9);
    CHECK_OK(stoa_edit(test.world, moved, &(stoa_part){.component = test.frozen}, 1));
    stoa_changes changes;
    CHECK_OK(stoa_reader_read(test.world, reader, &changes));
    CHECK(changes.added.count == 0 && changes.removed.count == 0 && changes.changed.count == 1);
    CHECK(*(const stoa_entity *)changes.changed.items == written);
    stoa_world_destroy(test.world);
}

static void a_system_runs_in_order_and_sees_only_what_it_declared(void) {
    fixture test = fixture_create(NULL);
    const char *after[] = {"sense"};
    stoa_grant grant = {test.position, STOA_ACCESS_STREAM};
    stoa_system_options options = {.name = "steer",
                                   .after = after,
                                   .after_count = 1,
                                   .grants = &grant,
                                   .grant_count = 1,
                                   .stage = STOA_STAGE_UPDATE,
                                   .restricted = true};
    stoa_system steer;
    stoa_system sense;
    CHECK_OK(stoa_system_add(test.world, &options, &steer));
    options = (stoa_system_options){.name = "sense", .stage = STOA_STAGE_UPDATE};
    CHECK_OK(stoa_system_add(test.world, &options, &sense));
    stoa_entity entity = fixture_spawn_at(&test, 1, 0);

    stoa_run run;
    CHECK_OK(stoa_step_begin(test.world, STOA_STEP_FULL, 0.5));
    CHECK(stoa_step_next(test.world, &run) == STOA_OK && run.system == sense && run.dt == 0.5);
    stoa_run_begin(test.world);
    write_first_x(&test, fixture_view(&test, STOA_TERM_WRITE, test.position), 7);
    stoa_run_end(test.world);
    CHECK(stoa_step_next(test.world, &run) == STOA_OK && run.system == steer);
    stoa_run_begin(test.world);
    stoa_list rows;
    CHECK(stoa_since(test.world, test.position, &rows) == STOA_OK && rows.count == 2);
    CHECK(stoa_since(test.world, test.health, &rows) == STOA_ERROR_NOT_STREAMED);
    CHECK(stoa_remove(test.world, entity, test.position, NULL) == STOA_ERROR_UNDECLARED);
    stoa_run_end(test.world);
    CHECK(stoa_step_next(test.world, &run) == STOA_OK && run.system == 0);
    CHECK(stoa_clock_of(test.world)->tick == 1 && stoa_clock_of(test.world)->time == 0.5);
    stoa_world_destroy(test.world);
}

int main(void) {
    RUN(changes_in_a_walk_wait_for_its_end_and_keep_their_order);
    RUN(a_view_shows_new_tables_with_no_walk);
    RUN(an_exit_notice_carries_the_last_values);
    RUN(a_reader_finds_the_one_row_that_a_walk_wrote);
    RUN(a_system_runs_in_order_and_sees_only_what_it_declared);
    return 0;
}
