// The targets for JSON: scenes, prefabs and saves.
#include "targets.h"

#include <string.h>

typedef stoa_status parser(stoa_world *, const stoa_source *, stoa_parsed *);
typedef stoa_status decoder(stoa_world *, const stoa_source *, const stoa_decode_options *,
                            stoa_template **);

// What an input may nest, by name. "loop" contains itself, and "self" is the input.
static const char *const PREFABS[][2] = {
    {"orc", "{\"components\":{\"Leader\":2,\"Transform\":{},\"Holds\":[{\"target\":2}]},"
            "\"children\":[{\"components\":{\"Sample\":{\"friends\":[1]}}}]}"},
    {"band", "{\"components\":{\"OwnedBy\":{\"target\":2}},\"children\":[{\"prefab\":\"orc\"},"
             "{\"prefab\":\"orc\",\"patch\":{\"Leader\":1}}]}"},
    {"loop", "{\"children\":[{\"prefab\":\"orc\"},{\"prefab\":\"loop\"}]}"},
    {"self", "{}"},
};

enum {
    PREFAB_COUNT = sizeof PREFABS / sizeof *PREFABS
};

// The size picks the options, so that an input is a plain file.
static stoa_decode_options options_for(uint32_t size) {
    return (stoa_decode_options){.skip_unknown = size & 1, .migrated = size & 2};
}

static stoa_status compact(stoa_world *world, parser *parse, stoa_source text, blob *result) {
    stoa_parsed parsed;
    stoa_status status = parse(world, &text, &parsed);
    if (status != STOA_OK) {
        return status;
    }
    *result = blob_of(parsed.compact.items, parsed.compact.count);
    stoa_list outdated;
    return stoa_find_outdated(world, &(stoa_source){NULL, result->bytes, result->size}, &outdated);
}

static bool spawn_document(parser *parse, decoder *decode, const uint8_t *bytes, uint32_t size) {
    trial *test = trial_begin();
    stoa_world *world = test->site.world;
    stoa_named_prefab prefabs[PREFAB_COUNT];
    for (size_t at = 0; at < PREFAB_COUNT; at++) {
        const char *name = PREFABS[at][0];
        const char *text = PREFABS[at][1];
        prefabs[at] = (stoa_named_prefab){.source = {name, text, (uint32_t)strlen(text)}};
        CHECK_OK(stoa_make(world, STOA_STRING, name, (uint32_t)strlen(name), &prefabs[at].name));
    }
    stoa_decode_options options = options_for(size);
    options.prefabs = prefabs;
    options.prefab_count = PREFAB_COUNT;

    blob form = {0};
    stoa_template *decoded = NULL;
    stoa_status status = compact(world, parse, (stoa_source){"input", bytes, size}, &form);
    if (status == STOA_OK) {
        const stoa_source input = {"input", form.bytes, form.size};
        prefabs[PREFAB_COUNT - 1].source = input;
        status = decode(world, &input, &options, &decoded);
    }
    free(form.bytes);
    if (status == STOA_OK && decode == stoa_decode_prefab) {
        stoa_entity root;
        const stoa_part override = {.component = test->site.health};
        status = stoa_spawn_prefab(world, decoded, &override, 1, &root);
    } else if (status == STOA_OK) {
        stoa_list entities;
        const stoa_placement placement = {test->site.chief, {1, 2, 3}};
        status = stoa_instantiate(world, decoded, &placement, &entities);
    }
    return trial_end(test, status);
}

bool fuzz_scene(const uint8_t *bytes, uint32_t size) {
    return spawn_document(stoa_parse_scene, stoa_decode_scene, bytes, size);
}

bool fuzz_prefab(const uint8_t *bytes, uint32_t size) {
    return spawn_document(stoa_parse_prefab, stoa_decode_prefab, bytes, size);
}

bool fuzz_save(const uint8_t *bytes, uint32_t size) {
    trial *test = trial_begin();
    const stoa_source text = {"input", bytes, size};
    const stoa_decode_options options = options_for(size);
    // A save is parsed apart only to be migrated, so loading does not wait on that.
    blob form = {0};
    (void)compact(test->site.world, stoa_parse_save, text, &form);
    free(form.bytes);
    stoa_list entities;
    return trial_end(test, stoa_load(test->site.world, &text, &options, &entities));
}
