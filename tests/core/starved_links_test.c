// Making, following and dropping links, with each allocation failing in turn.
#include "attempt.h"

#include "world/links.h"

enum {
    // More than the index goes through one by one. The time taken grows with its square.
    CROWD = 40
};

static void add_links(attempt *test) {
    camp_add_links(&test->site);
    CHECK_OK(stoa_trim(test->world));
}

// Leaves the handles of a crowd that `tent` holds, and `guard` owns, in the input.
static void add_linked_crowd(attempt *test) {
    camp_add_links(&test->site);
    const stoa_part owned = {test->site.owned_by, &test->site.guard, false};
    stoa_list crowd;
    CHECK_OK(stoa_spawn_batch(test->world, &owned, 1, CROWD, &crowd));
    test->input = blob_of(crowd.items, CROWD * sizeof(stoa_entity));
    for (uint32_t at = 0; at < CROWD; at++) {
        const uint64_t link[] = {stoa_handle_at(test->input.bytes, sizeof(stoa_entity), at), at};
        CHECK_OK(stoa_add_link(test->world, test->site.tent, test->site.holds, link));
    }
    CHECK_OK(stoa_trim(test->world));
}

// A change that is made is not undone for want of room in the index, or for its links' sake. They
// are seen to by the next call that finds memory.
static stoa_status settled(attempt *test, stoa_status status) {
    test->site.account.countdown = 0;
    test->site.account.stays_empty = false;
    stoa_links_settle(test->world);
    return status;
}

static stoa_status link_first(attempt *test) {
    const uint64_t link[] = {test->site.guard, 9};
    return settled(test, stoa_add_link(test->world, test->site.chief, test->site.holds, link));
}

static stoa_status link_more(attempt *test) {
    const uint64_t link[] = {test->site.tent, 9};
    return settled(test, stoa_add_link(test->world, test->site.tent, test->site.holds, link));
}

static stoa_status retarget(attempt *test) {
    const camp *site = &test->site;
    return settled(test, stoa_add_link(test->world, site->guard, site->owned_by, &site->tent));
}

static stoa_status link_view(attempt *test) {
    const stoa_part owned = {test->site.owned_by, &test->site.tent, false};
    return settled(test, stoa_view_edit(test->world, test->site.living, &owned, 1));
}

static stoa_status unlink_one(attempt *test) {
    const camp *site = &test->site;
    return stoa_remove_link(test->world, site->tent, site->holds, site->sleeper, NULL);
}

static stoa_status despawn_target(attempt *test) {
    return settled(test, stoa_despawn(test->world, test->site.chief, NULL));
}

static stoa_status list_targets(attempt *test) {
    stoa_list list;
    stoa_status status = stoa_targets_of(test->world, test->site.tent, test->site.holds, &list);
    return attempt_keep(test, status, &list, sizeof(stoa_entity));
}

static stoa_status list_sources(attempt *test) {
    const camp *site = &test->site;
    const stoa_term filter = {STOA_TERM_WITHOUT, site->frozen};
    stoa_list list;
    stoa_status status =
        stoa_sources_of(test->world, site->guard, site->owned_by, &filter, 1, &list);
    return attempt_keep(test, status, &list, sizeof(stoa_entity));
}

static void take_image(attempt *test) {
    add_linked_crowd(test);
    free(test->input.bytes);
    test->input = camp_image(&test->site);
    CHECK_OK(stoa_despawn(test->world, test->site.chief, NULL));
}

static stoa_status restore(attempt *test) {
    const stoa_image image = {.bytes = {test->input.bytes, test->input.size}};
    return settled(test, stoa_restore(test->world, &image, false));
}

static void links_change_whole_or_not_at_all(void) {
    static const operation operations[] = {
        {"first link", link_first, add_links, true},
        {"further link", link_more, add_links, true},
        {"retarget", retarget, add_links, true},
        {"link a view", link_view, add_links, true},
        {"unlink", unlink_one, add_links, true},
        {"despawn a target", despawn_target, add_linked_crowd, true},
        {"list targets", list_targets, add_linked_crowd, false},
        {"list sources", list_sources, add_linked_crowd, false},
        {"restore", restore, take_image, false},
    };
    attempt_each(operations, sizeof operations / sizeof *operations);
}

int main(void) {
    RUN(links_change_whole_or_not_at_all);
    return 0;
}
