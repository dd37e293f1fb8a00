// Worlds, types, observers, systems and singletons, with each allocation failing in turn.
#include "attempt.h"

#include "world/world.h"

static void a_world_is_made_whole_or_not_at_all(void) {
    stoa_status status = STOA_ERROR_LIMIT;
    for (uint32_t failing = 1; status != STOA_OK; failing++) {
        ledger account = {.countdown = failing};
        const stoa_allocator allocator = ledger_allocator(&account);
        stoa_world *world = NULL;
        status =
            stoa_world_create(&(stoa_options){.allocator = &allocator, .reserve = 100}, &world);
        CHECK(status == (account.refused ? STOA_ERROR_LIMIT : STOA_OK));
        CHECK(account.refused ? !world : failing > 10 && stoa_validate(world) == STOA_OK);
        stoa_world_destroy(world);
        CHECK(account.bytes == 0);
    }
}

static void a_step_its_stream_its_events_and_a_checksum_need_no_memory(void) {
    camp site;
    camp_open(&site);
    site.account.countdown = 1;
    uint64_t checksum;
    stoa_list events;
    CHECK_OK(camp_step(&site));
    CHECK_OK(stoa_events(site.world, site.nested, &events));
    CHECK_OK(stoa_checksum(site.world, NULL, &checksum));
    CHECK(events.count == 1 && !site.account.refused);
    camp_close(&site);
}

static void change_health(attempt *test) {
    stoa_list list;
    CHECK_OK(stoa_spawn_batch(test->world, test->parts, 2, 70, &list));
    CHECK_OK(stoa_despawn(test->world, test->site.guard, NULL));
    CHECK_OK(stoa_edit(test->world, test->site.chief, test->parts, 2));
}

static void use_up_subscriptions(attempt *test) {
    attempt_view_transforms(test);
    uint32_t subscription;
    while (test->world->notices.subscriptions.count < test->world->notices.subscriptions.capacity) {
        CHECK_OK(stoa_subscribe(test->world, test->view, STOA_ON_ENTER, &subscription));
    }
}

static void add_cycle(attempt *test) {
    const char *names[] = {"hen", "egg"};
    for (size_t at = 0; at < 2; at++) {
        stoa_system system;
        const stoa_system_options options = {.name = names[at],
                                             .after = &names[1 - at],
                                             .after_count = 1,
                                             .stage = STOA_STAGE_CLEANUP};
        CHECK_OK(stoa_system_add(test->world, &options, &system));
    }
}

static stoa_status make_default(attempt *test) {
    stoa_type result;
    return attempt_keep(test, stoa_type_default(test->world, STOA_STRING, &test->key, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_enum(attempt *test) {
    stoa_type result;
    return attempt_keep(test,
                        stoa_type_enum(test->world, (const char *[]){"up", "down"}, 2, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_record(attempt *test) {
    const stoa_field fields[] = {{"title", STOA_STRING}, {"pages", STOA_U16}};
    stoa_type result;
    return attempt_keep(test, stoa_type_record(test->world, fields, 2, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_array(attempt *test) {
    stoa_type result;
    return attempt_keep(test, stoa_type_array(test->world, STOA_JSON, 4, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_list(attempt *test) {
    stoa_type result;
    return attempt_keep(test, stoa_type_list(test->world, STOA_F64, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_map(attempt *test) {
    stoa_type result;
    return attempt_keep(test, stoa_type_map(test->world, STOA_F64, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_text(attempt *test) {
    stoa_ref ref;
    return stoa_make(test->world, STOA_STRING, "fresh", 5, &ref);
}

static stoa_status make_json(attempt *test) {
    stoa_ref ref;
    const stoa_ref items[] = {test->key, 0};
    return stoa_make(test->world, STOA_JSON_OBJECT, items, sizeof items, &ref);
}

static stoa_status make_object(attempt *test) {
    stoa_ref ref;
    return stoa_make_object(test->world, &ref);
}

static stoa_status register_component(attempt *test) {
    const stoa_component_options options = {(const char *[]){"Old", "Older"}, 2, 3, false};
    stoa_component result;
    return attempt_keep(test,
                        stoa_register(test->world, "other/Health", STOA_STRING, &options, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status change_options(attempt *test) {
    const stoa_component_options options = {(const char *[]){"Title"}, 1, 2, true};
    stoa_component result;
    return stoa_register(test->world, stoa_component_name(test->world, test->site.leader),
                         STOA_ENTITY, &options, &result);
}

static stoa_status make_view(attempt *test) {
    const stoa_term terms[] = {{STOA_TERM_WRITE, STOA_TRANSFORM},
                               {STOA_TERM_WITHOUT, STOA_TRANSFORM2},
                               {STOA_TERM_ANY, test->site.health},
                               {STOA_TERM_OR, test->site.frozen}};
    stoa_view *view;
    STOA_TRY(stoa_view_of(test->world, terms, 4, &view));
    uint32_t result;
    return attempt_keep(test, stoa_view_count(test->world, view, &result), &(stoa_list){&result, 1},
                        sizeof result);
}

static stoa_status include_disabled(attempt *test) {
    const stoa_term terms[] = {{STOA_TERM_READ, test->site.health},
                               {.kind = STOA_TERM_INCLUDE_DISABLED}};
    stoa_view *view;
    STOA_TRY(stoa_view_of(test->world, terms, 2, &view));
    bool matches;
    CHECK_OK(stoa_view_matches(test->world, view, test->site.sleeper, &matches));
    CHECK(matches);
    return STOA_OK;
}

static stoa_status subscribe(attempt *test) {
    uint32_t result;
    return attempt_keep(test, stoa_subscribe(test->world, test->view, STOA_ON_EXIT, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status make_reader(attempt *test) {
    stoa_reader *reader;
    return stoa_reader_create(test->world, test->view, &reader);
}

static stoa_status read_changes(attempt *test) {
    stoa_changes changes;
    stoa_status status = stoa_reader_read(test->world, test->site.reader, &changes);
    attempt_keep(test, status, &changes.added, sizeof(stoa_entity));
    attempt_keep(test, status, &changes.changed, sizeof(stoa_entity));
    return attempt_keep(test, status, &changes.removed, sizeof(stoa_entity));
}

static stoa_status add_system(attempt *test) {
    const stoa_grant grants[] = {{test->site.sample, STOA_ACCESS_STREAM | STOA_ACCESS_RECEIVE},
                                 {test->site.sprite, STOA_ACCESS_RECEIVE},
                                 {STOA_TRANSFORM, STOA_ACCESS_STREAM},
                                 {test->site.health, STOA_ACCESS_STREAM}};
    const stoa_system_options options = {.name = "cook",
                                         .before = (const char *[]){"medic"},
                                         .after = (const char *[]){"hunter"},
                                         .grants = grants,
                                         .before_count = 1,
                                         .after_count = 1,
                                         .grant_count = 4,
                                         .stage = STOA_STAGE_STARTUP,
                                         .restricted = true};
    stoa_system result;
    return attempt_keep(test, stoa_system_add(test->world, &options, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status replace_system(attempt *test) {
    const stoa_grant grants[] = {{test->site.health, STOA_ACCESS_STREAM | STOA_ACCESS_RECEIVE},
                                 {STOA_TRANSFORM, STOA_ACCESS_STREAM}};
    const stoa_system_options options = {
        .name = "medic", .grants = grants, .grant_count = 2, .stage = STOA_STAGE_UPDATE};
    stoa_system result;
    return attempt_keep(test, stoa_system_replace(test->world, &options, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

// Every value becomes the same string.
static stoa_status redefine_as_text(attempt *test, stoa_component component) {
    stoa_ref values[256];
    uint32_t count;
    CHECK_OK(stoa_copy_values(test->world, component, NULL, &count));
    CHECK(count > 0 && count <= 256);
    for (uint32_t at = 0; at < count; at++) {
        values[at] = test->key;
    }
    const stoa_component_options options = {(const char *[]){"Before"}, 1, 3, false};
    CHECK(stoa_redefine(test->world, component, STOA_STRING, &options, STOA_REMOVE_LINK, values,
                        count - 1) == STOA_ERROR_SHAPE);
    return stoa_redefine(test->world, component, STOA_STRING, &options, STOA_REMOVE_LINK, values,
                         count);
}

static stoa_status redefine_streamed(attempt *test) {
    camp *site = &test->site;
    STOA_TRY(redefine_as_text(test, site->health));
    stoa_changes changes;
    CHECK(stoa_reader_read(test->world, site->reader, &changes) == STOA_ERROR_STATE);
    // The attempt ends with a read, so the camp needs a new reader, and memory for it.
    site->account.countdown = 0;
    stoa_reader_destroy(test->world, site->reader);
    CHECK_OK(stoa_reader_create(test->world, site->living, &site->reader));
    return STOA_OK;
}

static stoa_status redefine_tag(attempt *test) {
    return redefine_as_text(test, test->site.frozen);
}

static stoa_status redefine_nested(attempt *test) {
    return redefine_as_text(test, test->site.nested);
}

static stoa_status redefine_sample(attempt *test) {
    return redefine_as_text(test, test->site.sample);
}

static stoa_status order_systems(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_system_order(test->world, STOA_STAGE_CLEANUP, &list), &list,
                        sizeof(stoa_system));
}

static stoa_status offer_system(attempt *test) {
    stoa_run run;
    STOA_TRY(stoa_stage_begin(test->world, STOA_STAGE_CLEANUP, 1));
    STOA_TRY(stoa_step_next(test->world, &run));
    stoa_step_abandon(test->world);
    return attempt_keep(test, STOA_OK, &(stoa_list){&run.system, 1}, sizeof run.system);
}

static stoa_status set_resource(attempt *test) {
    return stoa_set_resource(test->world, &test->parts[2]);
}

static stoa_status lend_resource(attempt *test) {
    void *value;
    STOA_TRY(stoa_lend_resource(test->world, test->parts[0].component, STOA_ACCESS_WRITE, &value));
    CHECK_OK(stoa_set_resource(test->world, &test->parts[0]));
    return stoa_return_resource(test->world);
}

static stoa_status list_resources(attempt *test) {
    stoa_list list;
    return attempt_keep(test, stoa_resources(test->world, &list), &list, sizeof(stoa_component));
}

static stoa_status emit(attempt *test) {
    return stoa_emit(test->world, &test->parts[0]);
}

static void setting_up_happens_whole_or_not_at_all(void) {
    static const operation operations[] = {
        {"make default", make_default, NULL, false},
        {"make enum", make_enum, NULL, false},
        {"make record", make_record, NULL, false},
        {"make array", make_array, NULL, false},
        {"make list", make_list, NULL, false},
        {"make map", make_map, NULL, false},
        {"make text", make_text, NULL, false},
        {"make json", make_json, NULL, false},
        {"make object", make_object, NULL, false},
        {"register component", register_component, NULL, true},
        {"change options", change_options, NULL, true},
        {"redefine streamed", redefine_streamed, NULL, false},
        {"redefine tag", redefine_tag, NULL, false},
        {"redefine nested", redefine_nested, NULL, false},
        {"redefine sample", redefine_sample, NULL, false},
        {"make view", make_view, NULL, false},
        {"include disabled", include_disabled, NULL, false},
        {"subscribe", subscribe, use_up_subscriptions, false},
        {"make reader", make_reader, attempt_view_transforms, true},
        {"read changes", read_changes, change_health, false},
        {"add system", add_system, NULL, false},
        {"replace system", replace_system, NULL, false},
        {"order systems", order_systems, add_cycle, false},
        {"offer system", offer_system, add_cycle, false},
        {"set resource", set_resource, NULL, true},
        {"lend resource", lend_resource, NULL, true},
        {"list resources", list_resources, NULL, false},
        {"emit", emit, NULL, true},
    };
    attempt_each(operations, sizeof operations / sizeof *operations);
}

int main(void) {
    RUN(a_world_is_made_whole_or_not_at_all);
    RUN(a_step_its_stream_its_events_and_a_checksum_need_no_memory);
    RUN(setting_up_happens_whole_or_not_at_all);
    return 0;
}
