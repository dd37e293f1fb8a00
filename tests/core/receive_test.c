// Received events, disabled entities and reasons for entering, as a C program meets them.
#include "fixture.h"

static stoa_system add_receiver(const fixture *test, stoa_component component) {
    const stoa_system_options options = {.name = "receiver",
                                         .grants = &(stoa_grant){component, STOA_ACCESS_RECEIVE},
                                         .grant_count = 1,
                                         .stage = STOA_STAGE_FIXED_UPDATE};
    stoa_system system;
    CHECK_OK(stoa_system_add(test->world, &options, &system));
    return system;
}

static void a_fixed_system_receives_each_event_once(void) {
    static const double rates[] = {144, 30};
    for (size_t at = 0; at < sizeof rates / sizeof *rates; at++) {
        fixture test = fixture_create(&(stoa_options){.fixed_dt = 1.0 / 60});
        add_receiver(&test, test.health);
        int32_t expected = 0;
        double runs = 0;
        for (int32_t frame = 0; frame < 110; frame++) {
            if (frame < 100) {
                CHECK_OK(stoa_emit(test.world, &(stoa_part){test.health, &frame, false}));
            }
            CHECK_OK(stoa_step_begin(test.world, STOA_STEP_FULL, 1 / rates[at]));
            for (stoa_run run; stoa_step_next(test.world, &run) == STOA_OK && run.system != 0;) {
                stoa_list values;
                stoa_run_begin(test.world);
                CHECK(stoa_clock_of(test.world)->fixed_tick == ++runs);
                CHECK_OK(stoa_receive(test.world, test.health, &values));
                for (uint32_t index = 0; index < values.count; index++) {
                    CHECK(((const int32_t *)values.items)[index] == expected++);
                }
                stoa_run_end(test.world);
            }
        }
        CHECK(expected == 100);
        stoa_world_destroy(test.world);
    }
}

static void work_left_over_from_a_run_receives_nothing(void) {
    fixture test = fixture_create(NULL);
    stoa_system system = add_receiver(&test, test.frozen);
    stoa_list values;
    CHECK_OK(stoa_emit(test.world, &(stoa_part){.component = test.frozen}));
    CHECK(stoa_receive(test.world, test.frozen, &values) == STOA_ERROR_STATE);
    stoa_run_resume(test.world, system);
    CHECK(stoa_receive(test.world, test.frozen, &values) == STOA_OK && values.count == 0);
    CHECK(stoa_receive(test.world, test.health, &values) == STOA_ERROR_NOT_STREAMED);
    CHECK(stoa_receive(test.world, 999, &values) == STOA_ERROR_UNKNOWN_COMPONENT);
    stoa_run_end(test.world);
    stoa_run run;
    CHECK_OK(stoa_step_begin(test.world, STOA_STEP_FIXED, 1));
    CHECK_OK(stoa_step_next(test.world, &run));
    stoa_run_begin(test.world);
    CHECK(stoa_receive(test.world, test.frozen, &values) == STOA_OK && values.count == 1);
    stoa_world_destroy(test.world);
}

static void a_disabled_entity_is_skipped_and_enters_again_by_an_edit(void) {
    fixture test = fixture_create(NULL);
    stoa_world *world = test.world;
    uint32_t subscription;
    CHECK_OK(stoa_subscribe(world, fixture_view(&test, STOA_TERM_READ, test.position),
                            STOA_ON_ENTER_ADD, &subscription));
    stoa_entity sleeper = fixture_spawn_at(&test, 1, 2);
    CHECK_OK(stoa_edit(world, sleeper, &(stoa_part){.component = STOA_DISABLED}, 1));
    stoa_entity found;
    CHECK(stoa_first(world, test.position, &found) == STOA_OK && found == STOA_NONE);
    CHECK_OK(stoa_view_lowest(world, fixture_view(&test, STOA_TERM_INCLUDE_DISABLED, 0), &found));
    CHECK(found == sleeper && !stoa_next_notice(world));
    CHECK_OK(stoa_remove(world, sleeper, STOA_DISABLED, NULL));
    const stoa_notice *notice = stoa_next_notice(world);
    CHECK(notice && notice->event == STOA_ON_ENTER && notice->entity == sleeper);
    stoa_world_destroy(world);
}

int main(void) {
    RUN(a_fixed_system_receives_each_event_once);
    RUN(work_left_over_from_a_run_receives_nothing);
    RUN(a_disabled_entity_is_skipped_and_enters_again_by_an_edit);
    return 0;
}
