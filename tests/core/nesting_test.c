// Nested prefabs and drafts through the public interface, where the core finds each by its name.
#include "camp.h"

#include <string.h>

enum {
    PREFAB_COUNT = 4
};

static const char *const PREFABS[PREFAB_COUNT][2] = {
    {"orc", "{\"components\":{\"Leader\":2,\"Transform2\":{\"rotation\":3}},\"children\":[{}]}"},
    {"band", "{\"children\":[{\"prefab\":\"orc\"},{\"prefab\":\"orc\",\"patch\":{\"Leader\":1}}]}"},
    {"hen", "{\"children\":[{\"prefab\":\"orc\"},{\"prefab\":\"egg\"}]}"},
    {"egg", "{\"prefab\":\"hen\"}"},
};

static stoa_status decode(stoa_world *world, const char *text, stoa_template **result) {
    stoa_named_prefab prefabs[PREFAB_COUNT];
    for (size_t at = 0; at < PREFAB_COUNT; at++) {
        const char *name = PREFABS[at][0];
        const char *file = PREFABS[at][1];
        prefabs[at] = (stoa_named_prefab){.source = {name, file, (uint32_t)strlen(file)}};
        CHECK_OK(stoa_make(world, STOA_STRING, name, (uint32_t)strlen(name), &prefabs[at].name));
    }
    const stoa_decode_options options = {.prefabs = prefabs, .prefab_count = PREFAB_COUNT};
    return stoa_decode_prefab(world, &(stoa_source){NULL, text, (uint32_t)strlen(text)}, &options,
                              result);
}

static stoa_entity leader_of(const camp *site, stoa_entity entity) {
    stoa_entity leader;
    CHECK_OK(stoa_draft(site->world, entity, site->leader, &leader));
    return leader;
}

static void the_children_of_nested_prefabs_come_last(void) {
    camp site;
    camp_open_empty(&site);
    stoa_template *decoded;
    stoa_list list;
    CHECK_OK(decode(site.world, "{\"children\":[{\"prefab\":\"band\"},{}]}", &decoded));
    CHECK_OK(stoa_instantiate(site.world, decoded, NULL, &list));
    stoa_entity entities[7];
    CHECK(list.count == 7);
    memcpy(entities, list.items, sizeof entities);
    static const int parents[] = {0, 0, 1, 1, 3, 4};
    for (size_t at = 1; at < 7; at++) {
        CHECK(stoa_parent_of(site.world, entities[at]) == entities[parents[at - 1]]);
    }
    CHECK(leader_of(&site, entities[3]) == entities[5]);
    CHECK(leader_of(&site, entities[4]) == entities[1]);
    camp_close(&site);
}

static void a_cycle_names_its_chain(void) {
    camp site;
    camp_open_empty(&site);
    stoa_template *decoded;
    CHECK(decode(site.world, "{\"prefab\":\"egg\"}", &decoded) == STOA_ERROR_DOCUMENT);
    CHECK(strstr(stoa_last_error(site.world)->message, "\"egg\" > \"hen\" > \"egg\"") != NULL);
    CHECK(decoded == NULL);
    camp_close(&site);
}

static void a_draft_keeps_the_references_of_the_root(void) {
    camp site;
    camp_open_empty(&site);
    stoa_template *orc;
    stoa_entity leader;
    stoa_entity root;
    CHECK_OK(decode(site.world, "{\"prefab\":\"orc\"}", &orc));
    CHECK_OK(stoa_prefab_draft(site.world, orc, NULL, 0, site.leader, &leader));
    CHECK_OK(
        stoa_spawn_prefab(site.world, orc, &(stoa_part){site.leader, &leader, false}, 1, &root));
    CHECK(stoa_parent_of(site.world, leader_of(&site, root)) == root);
    CHECK(stoa_prefab_draft(site.world, orc, NULL, 0, site.health, &leader) == STOA_ERROR_MISSING);
    camp_close(&site);
}

int main(void) {
    RUN(the_children_of_nested_prefabs_come_last);
    RUN(a_cycle_names_its_chain);
    RUN(a_draft_keeps_the_references_of_the_root);
    return 0;
}
