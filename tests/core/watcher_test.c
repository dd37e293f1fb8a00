// Watchers: their copies, the poll, and running out of memory.
#include "fixture.h"
#include "ledger.h"

static stoa_watcher *watch(const fixture *test, stoa_watch_target target, uint32_t label) {
    stoa_watcher *watcher;
    CHECK_OK(stoa_watcher_create(test->world, &target, &watcher));
    CHECK_OK(stoa_watcher_follow(test->world, watcher, label));
    return watcher;
}

// A bit for each label that a poll lists.
static uint32_t poll_labels(const fixture *test) {
    stoa_list labels;
    CHECK_OK(stoa_watchers_poll(test->world, &labels));
    uint32_t bits = 0;
    for (uint32_t at = 0; at < labels.count; at++) {
        bits |= 1U << ((const uint32_t *)labels.items)[at];
    }
    return bits;
}

static void a_poll_lists_the_followed_watchers_that_changed(void) {
    fixture test = fixture_create(NULL);
    stoa_entity entity = fixture_spawn_at(&test, 1, 2);
    const stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
    stoa_watcher *value =
        watch(&test, (stoa_watch_target){.entity = entity, .component = test.position}, 1);
    watch(&test, (stoa_watch_target){.kind = STOA_WATCH_MEMBERS, .view = view}, 2);
    CHECK(poll_labels(&test) == (1U << 1 | 1U << 2));
    CHECK(poll_labels(&test) == 0);

    const stoa_part moved = {.component = test.position, .value = &(point){3, 4}};
    CHECK_OK(stoa_edit(test.world, entity, &moved, 1));
    CHECK_OK(stoa_watcher_update(test.world, value));
    CHECK(((const point *)stoa_watcher_copy(value)->list.items)->y == 4);
    CHECK(poll_labels(&test) == 1U << 1);

    stoa_watcher_destroy(test.world, value);
    CHECK_OK(stoa_clear(test.world));
    CHECK(poll_labels(&test) == 1U << 2);
    stoa_world_destroy(test.world);
}

static void a_target_that_is_nothing_is_refused(void) {
    fixture test = fixture_create(NULL);
    const stoa_watch_target targets[] = {{.component = 999},
                                         {.kind = STOA_WATCH_RESOURCE, .component = 999},
                                         {.kind = STOA_WATCH_CHILDREN, .key = 99999},
                                         {.kind = STOA_WATCH_COUNT}};
    for (size_t at = 0; at < sizeof targets / sizeof *targets; at++) {
        stoa_watcher *watcher;
        CHECK(stoa_watcher_create(test.world, &targets[at], &watcher) != STOA_OK && !watcher);
    }
    stoa_world_destroy(test.world);
}

static void a_poll_that_lacks_memory_loses_no_change_and_leaks_nothing(void) {
    ledger account = {.refused = true};
    for (uint32_t failing = 1; account.refused; failing++) {
        account = (ledger){0};
        stoa_allocator allocator = ledger_allocator(&account);
        fixture test = fixture_create(&(stoa_options){.allocator = &allocator});
        stoa_entity entity = fixture_spawn_at(&test, 1, 2);
        stoa_ref text = fixture_text(&test, "kept");
        CHECK_OK(stoa_edit(test.world, entity,
                           &(stoa_part){.component = test.label, .value = &text}, 1));
        const stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
        watch(&test, (stoa_watch_target){.entity = entity, .component = test.label}, 1);
        watch(&test, (stoa_watch_target){.kind = STOA_WATCH_MEMBERS, .view = view}, 2);
        account.countdown = failing;
        stoa_list labels;
        stoa_status status = stoa_watchers_poll(test.world, &labels);
        CHECK((status == STOA_ERROR_LIMIT) == account.refused);
        CHECK(account.refused ? poll_labels(&test) == (1U << 1 | 1U << 2) : labels.count == 2);
        stoa_world_destroy(test.world);
        CHECK(account.bytes == 0);
    }
}

int main(void) {
    RUN(a_poll_lists_the_followed_watchers_that_changed);
    RUN(a_target_that_is_nothing_is_refused);
    RUN(a_poll_that_lacks_memory_loses_no_change_and_leaks_nothing);
    return 0;
}
