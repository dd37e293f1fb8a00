// Documents, prefabs, kernels and snapshots, with each allocation failing in turn.
#include "attempt.h"

#include "base/context.h"

static const char PREFAB[] = "{\"versions\":{\"Health\":2},"
                             "\"components\":{\"Leader\":2,\"Health\":{\"hp\":1}},\"children\":["
                             "{\"components\":{\"Sample\":{\"friends\":[1],\"text\":\"new\"}}}]}";
static const char CODE[] = "h.hp += random() * 9; collect('all')";

static stoa_source source_of(const attempt *test) {
    return (stoa_source){"input", test->input.bytes, test->input.size};
}

static stoa_image image_of(const attempt *test) {
    return (stoa_image){.bytes = {test->input.bytes, test->input.size}};
}

static void take_scene(attempt *test) {
    stoa_writer *writer;
    CHECK_OK(stoa_write_scene(test->world, &test->site.tent, 1, &writer));
    CHECK_OK(camp_drain(&test->site, writer, &test->input));
}

static void take_compact_scene(attempt *test) {
    take_scene(test);
    stoa_parsed parsed;
    const stoa_source text = source_of(test);
    CHECK_OK(stoa_parse_scene(test->world, &text, &parsed));
    free(test->input.bytes);
    test->input = blob_of(parsed.compact.items, parsed.compact.count);
}

static void take_template(attempt *test) {
    take_compact_scene(test);
    const stoa_source compact = source_of(test);
    CHECK_OK(stoa_decode_scene(test->world, &compact, NULL, &test->decoded));
}

static void take_prefab(attempt *test) {
    CHECK_OK(stoa_decode_prefab(test->world, &(stoa_source){NULL, PREFAB, sizeof PREFAB - 1}, NULL,
                                &test->decoded));
}

// One entity, with a list that has to be searched for references on the first spawn.
static void take_plain_prefab(attempt *test) {
    static const char text[] = "{\"components\":{\"Sample\":{\"friends\":[0]}}}";
    CHECK_OK(stoa_decode_prefab(test->world, &(stoa_source){NULL, text, sizeof text - 1}, NULL,
                                &test->decoded));
}

static void move_on(attempt *test) {
    stoa_entity copy;
    CHECK_OK(stoa_clone(test->world, test->site.tent, true, &copy));
    CHECK_OK(stoa_despawn(test->world, test->site.guard, NULL));
    CHECK_OK(stoa_edit(test->world, test->site.tent, test->parts, 3));
}

static void take_save(attempt *test) {
    stoa_writer *writer;
    CHECK_OK(stoa_write_save(test->world, 0, true, &writer));
    CHECK_OK(camp_drain(&test->site, writer, &test->input));
    move_on(test);
}

static void take_image(attempt *test) {
    test->input = camp_image(&test->site);
    move_on(test);
    CHECK_OK(stoa_trim(test->world));
}

static void take_diff(attempt *test) {
    take_image(test);
    stoa_list diff;
    const stoa_image base = image_of(test);
    CHECK_OK(stoa_diff(test->world, &base, &diff));
    blob bytes = blob_of(diff.items, diff.count);
    CHECK_OK(stoa_restore(test->world, &base, false));
    free(test->input.bytes);
    test->input = bytes;
}

static stoa_status compile_kernel(attempt *test) {
    const stoa_kernel_options options = {
        .code = CODE,
        .code_size = sizeof CODE - 1,
        .each = &(stoa_binding){"h", {STOA_TERM_WRITE, test->site.health}},
        .each_count = 1};
    STOA_TRY(stoa_kernel_create(test->world, &options, &test->kernel));
    const stoa_list module = {stoa_kernel_module(test->kernel),
                              stoa_kernel_module_size(test->kernel)};
    return attempt_keep(test, STOA_OK, &module, 1);
}

static void take_kernel(attempt *test) {
    CHECK_OK(compile_kernel(test));
    test->output.size = 0;
    attempt_widen_backlog(test);
}

// Shows what a new template holds, by spawning it with memory to spare.
static stoa_status spawn_decoded(attempt *test) {
    stoa_list list;
    test->site.account.countdown = 0;
    test->site.account.stays_empty = false;
    return stoa_instantiate(test->world, test->decoded, NULL, &list);
}

static stoa_status run_kernel(attempt *test) {
    return stoa_kernel_interpret(test->world, test->kernel);
}

static stoa_status parse_scene(attempt *test) {
    stoa_parsed parsed;
    const stoa_source text = source_of(test);
    stoa_status status = stoa_parse_scene(test->world, &text, &parsed);
    attempt_keep(test, status, &parsed.outline, 1);
    return attempt_keep(test, status, &parsed.compact, 1);
}

static stoa_status parse_save(attempt *test) {
    stoa_parsed parsed;
    const stoa_source text = source_of(test);
    return attempt_keep(test, stoa_parse_save(test->world, &text, &parsed), &parsed.compact, 1);
}

static stoa_status parse_prefab(attempt *test) {
    stoa_parsed parsed;
    const stoa_source text = {NULL, PREFAB, sizeof PREFAB - 1};
    return attempt_keep(test, stoa_parse_prefab(test->world, &text, &parsed), &parsed.compact, 1);
}

static stoa_status find_outdated(attempt *test) {
    static const char old[] =
        "{\"versions\":{\"Health\":1},\"components\":{\"Health\":{\"life\":1}}}";
    stoa_list list;
    return attempt_keep(
        test, stoa_find_outdated(test->world, &(stoa_source){NULL, old, sizeof old - 1}, &list),
        &list, sizeof(stoa_outdated));
}

static stoa_status decode_scene(attempt *test) {
    const stoa_source compact = source_of(test);
    STOA_TRY(stoa_decode_scene(test->world, &compact, NULL, &test->decoded));
    return spawn_decoded(test);
}

static stoa_status decode_prefab(attempt *test) {
    const stoa_source compact = {NULL, PREFAB, sizeof PREFAB - 1};
    STOA_TRY(stoa_decode_prefab(test->world, &compact, NULL, &test->decoded));
    return spawn_decoded(test);
}

static stoa_status compose_prefab(attempt *test) {
    const stoa_renumbering shift = {1, (uint32_t[]){2, 3}, 2};
    const stoa_prefab_node nodes[] = {{0, test->parts, 3, NULL, 0, NULL},
                                      {1, NULL, 0, test->decoded, 1, &shift},
                                      {2, NULL, 0, test->decoded, 2, &shift}};
    stoa_template *composed;
    STOA_TRY(stoa_prefab_compose(test->world, nodes, 3, &composed));
    test->decoded = composed;
    return spawn_decoded(test);
}

static stoa_status instantiate(attempt *test) {
    const stoa_placement placement = {test->site.guard, {1, 2, 3}};
    stoa_list list;
    return attempt_keep(test, stoa_instantiate(test->world, test->decoded, &placement, &list),
                        &list, sizeof(stoa_entity));
}

static stoa_status spawn_prefab(attempt *test) {
    stoa_entity result;
    return attempt_keep(test,
                        stoa_spawn_prefab(test->world, test->decoded, test->parts, 3, &result),
                        &(stoa_list){&result, 1}, sizeof result);
}

static stoa_status spawn_reserved_prefab(attempt *test) {
    stoa_entity root = test->site.reserved;
    STOA_TRY(stoa_spawn_prefab_reserved(test->world, root, test->decoded, test->parts, 3));
    CHECK(stoa_alive(test->world, root) && stoa_parent_of(test->world, root) == STOA_NONE);
    return STOA_OK;
}

static stoa_status load(attempt *test) {
    const stoa_source text = source_of(test);
    stoa_list list;
    return attempt_keep(test, stoa_load(test->world, &text, NULL, &list), &list,
                        sizeof(stoa_entity));
}

static stoa_status save(attempt *test) {
    stoa_writer *writer;
    STOA_TRY(stoa_write_save(test->world, 2, true, &writer));
    return camp_drain(&test->site, writer, &test->output);
}

static stoa_status export_scene(attempt *test) {
    stoa_writer *writer;
    STOA_TRY(stoa_write_scene(test->world, &test->site.tent, 1, &writer));
    return camp_drain(&test->site, writer, &test->output);
}

static stoa_status snapshot(attempt *test) {
    stoa_image image;
    return attempt_keep(test, stoa_snapshot(test->world, &image), &image.bytes, 1);
}

static stoa_status restore(attempt *test) {
    const stoa_image image = image_of(test);
    return stoa_restore(test->world, &image, false);
}

static stoa_status checksum_image(attempt *test) {
    const stoa_image image = image_of(test);
    uint64_t result;
    return attempt_keep(test, stoa_checksum(test->world, &image, &result), &(stoa_list){&result, 1},
                        sizeof result);
}

static stoa_status diff(attempt *test) {
    const stoa_image base = image_of(test);
    stoa_list list;
    return attempt_keep(test, stoa_diff(test->world, &base, &list), &list, 1);
}

static stoa_status apply_diff(attempt *test) {
    return stoa_apply_diff(test->world, test->input.bytes, test->input.size);
}

static stoa_status decode_nested(attempt *test) {
    static const char text[] =
        "{\"versions\":{\"Health\":2},"
        "\"components\":{\"Holds\":[{\"target\":2},{\"target\":0},{\"target\":3}]},\"children\":["
        "{\"prefab\":\"scout\",\"patch\":{\"Health\":{\"hp\":2},\"Leader\":1}},"
        "{\"prefab\":\"scout\",\"components\":{\"OwnedBy\":{\"target\":1}}}]}";
    const stoa_named_prefab scout = {test->key, {NULL, PREFAB, sizeof PREFAB - 1}, NULL};
    return stoa_decode_prefab(test->world, &(stoa_source){NULL, text, sizeof text - 1},
                              &(stoa_decode_options){.prefabs = &scout, .prefab_count = 1},
                              &test->decoded);
}

static stoa_status spawn_nested(attempt *test) {
    STOA_TRY(decode_nested(test));
    return spawn_decoded(test);
}

static void take_links(attempt *test) {
    camp_add_links(&test->site);
}

static void take_nested(attempt *test) {
    take_links(test);
    CHECK_OK(decode_nested(test));
    test->parts[2] = (stoa_part){test->site.owned_by, &test->site.chief, false};
}

static void take_linked_template(attempt *test) {
    take_links(test);
    take_template(test);
}

static void take_linked_save(attempt *test) {
    take_links(test);
    take_save(test);
}

// A prefab with a link to an entity that has since been despawned.
static void take_stale_prefab(attempt *test) {
    take_links(test);
    const stoa_part owned = {test->site.owned_by, &test->site.sleeper, false};
    CHECK_OK(stoa_prefab_compose(test->world, &(stoa_prefab_node){.parts = &owned, .part_count = 1},
                                 1, &test->decoded));
    CHECK_OK(stoa_despawn(test->world, test->site.sleeper, NULL));
}

static stoa_status clone_tree(attempt *test) {
    stoa_entity copy;
    return stoa_clone(test->world, test->site.tent, true, &copy);
}

static void links_patches_and_nested_prefabs_apply_whole_or_not_at_all(void) {
    static const operation operations[] = {
        {"decode nested", spawn_nested, take_links, false},
        {"compose nested", compose_prefab, take_nested, false},
        {"override links", spawn_prefab, take_nested, true},
        {"instantiate links", instantiate, take_linked_template, true},
        {"instantiate stale links", instantiate, take_stale_prefab, true},
        {"clone links", clone_tree, take_links, true},
        {"load links", load, take_linked_save, false},
        {"export links", export_scene, take_links, false},
    };
    attempt_each(operations, sizeof operations / sizeof *operations);
}

static void documents_apply_whole_or_not_at_all(void) {
    static const operation operations[] = {
        {"compile kernel", compile_kernel, NULL, false},
        {"run kernel", run_kernel, take_kernel, false},
        {"parse scene", parse_scene, take_scene, false},
        {"parse save", parse_save, take_save, false},
        {"parse prefab", parse_prefab, NULL, false},
        {"find outdated", find_outdated, NULL, false},
        {"decode scene", decode_scene, take_compact_scene, false},
        {"decode prefab", decode_prefab, NULL, false},
        {"compose prefab", compose_prefab, take_prefab, false},
        {"instantiate", instantiate, take_template, true},
        {"spawn prefab", spawn_prefab, take_prefab, true},
        {"spawn reserved prefab", spawn_reserved_prefab, take_prefab, true},
        {"spawn plain prefab", spawn_prefab, take_plain_prefab, true},
        {"load", load, take_save, false},
        {"save", save, NULL, false},
        {"export scene", export_scene, NULL, false},
        {"snapshot", snapshot, NULL, false},
        {"restore", restore, take_image, false},
        {"checksum image", checksum_image, take_image, false},
        {"diff", diff, take_image, false},
        {"apply diff", apply_diff, take_diff, false},
    };
    attempt_each(operations, sizeof operations / sizeof *operations);
}

int main(void) {
    RUN(documents_apply_whole_or_not_at_all);
    RUN(links_patches_and_nested_prefabs_apply_whole_or_not_at_all);
    return 0;
}
