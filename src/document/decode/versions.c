// Reads the versions of components, and finds the values that need migrating.
#include "document/decode/versions.h"

#include "document/read/formats.h"
#include "schema/heap.h"
#include "world/world.h"

stoa_status stoa_component_named(const stoa_document *document, stoa_ref name,
                                 stoa_component *component) {
    const stoa_schema *schema = document->schema;
    stoa_status status = stoa_components_find(schema, stoa_text_of(schema, name),
                                              stoa_blob_of(schema, name)->size, true, component);
    if (status != STOA_OK) {
        return stoa_document_fail(document, STOA_WHOLE, status, "%s",
                                  schema->context->error.message);
    }
    return STOA_OK;
}

// The components that a name stands for, one at a time.
typedef struct owners {
    stoa_ref name;
    stoa_component current; // STOA_NO_COMPONENT after the last
} owners;

static stoa_status first_owner(stoa_document *document, stoa_span quoted, owners *found) {
    stoa_document_forget(document);
    STOA_TRY(stoa_document_intern_span(document, quoted, &found->name));
    return stoa_component_named(document, found->name, &found->current);
}

static stoa_component next_owner(const stoa_document *document, owners found) {
    return stoa_components_next_owner(document->schema, found.name, found.current);
}

static stoa_status read_version(stoa_versions *versions, stoa_document *document, stoa_span name,
                                stoa_span value) {
    uint32_t version;
    if (!stoa_span_to_count(value, INT32_MAX, &version) || version == 0) {
        return stoa_document_fail(document, name, STOA_ERROR_DOCUMENT,
                                  "in \"versions\", %.*s must be a whole number from 1, not %.*s.",
                                  STOA_SHOWN(name), STOA_SHOWN(value));
    }
    owners found;
    STOA_TRY(first_owner(document, name, &found));
    for (; found.current != STOA_NO_COMPONENT; found.current = next_owner(document, found)) {
        STOA_TRY(STOA_EXTEND(document->schema->context, versions->by_component, found.current + 1));
        uint32_t *place = &versions->by_component.items[found.current];
        if (*place != 0 && *place != version) {
            return stoa_document_fail(document, name, STOA_ERROR_DOCUMENT,
                                      "in \"versions\", %.*s has another version under another "
                                      "name. Keep one.",
                                      STOA_SHOWN(name));
        }
        *place = version;
    }
    return STOA_OK;
}

stoa_status stoa_versions_read(stoa_versions *versions, stoa_document *document, stoa_span object) {
    if (object.text == versions->text) {
        return STOA_OK;
    }
    versions->text = object.text;
    versions->by_component.count = 0;
    stoa_span name;
    stoa_span value;
    while (stoa_span_next_member(&object, &name, &value)) {
        STOA_TRY(read_version(versions, document, name, value));
    }
    return STOA_OK;
}

static uint32_t version_of(const stoa_versions *versions, stoa_component component) {
    const stoa_words *listed = &versions->by_component;
    return component < listed->count && listed->items[component] != 0 ? listed->items[component]
                                                                      : 1;
}

stoa_status stoa_versions_check(const stoa_versions *versions, const stoa_document *document,
                                stoa_component component, bool may_be_older) {
    const stoa_component_info *info = stoa_component_of(document->schema, component);
    uint32_t version = version_of(versions, component);
    if (version == info->version || (version < info->version && may_be_older)) {
        return STOA_OK;
    }
    const char *cure = version > info->version
                           ? "The file is from a newer build: update this one to read it."
                           : "Give the component a migrate function, or correct \"versions\".";
    (void)stoa_document_fail(document, STOA_WHOLE, STOA_ERROR_DOCUMENT,
                             "\"%.100s\" is version %u in the file, but version %u here. %s",
                             info->name, version, info->version, cure);
    document->schema->context->error.component = component;
    return STOA_ERROR_DOCUMENT;
}

typedef struct search {
    stoa_world *world;
    const char *start;
    stoa_document document;
    stoa_versions versions;
    stoa_words holders; // by component: where the latest object that gave it a value ends
} search;

// Splitting writes full names, so a second value would be reported as a key that the file repeats.
static stoa_status note_holder(search *work, stoa_component component, uint32_t holder) {
    STOA_TRY(STOA_EXTEND(&work->world->context, work->holders, component + 1));
    if (work->holders.items[component] == holder) {
        return stoa_document_fail(&work->document, STOA_WHOLE, STOA_ERROR_SHAPE,
                                  "\"%.100s\" is also here under another name. Keep one.",
                                  stoa_component_of(&work->world->schema, component)->name);
    }
    work->holders.items[component] = holder;
    return STOA_OK;
}

static stoa_status search_value(search *work, stoa_span name, stoa_span value, uint32_t holder,
                                uint32_t mark) {
    stoa_world *world = work->world;
    stoa_document *document = &work->document;
    owners found;
    STOA_TRY(first_owner(document, name, &found));
    // It has nothing to migrate, and the decoder may yet take the name for another program's.
    if (found.current == STOA_DISABLED) {
        return STOA_OK;
    }
    bool is_split = next_owner(document, found) != STOA_NO_COMPONENT;
    for (; found.current != STOA_NO_COMPONENT; found.current = next_owner(document, found)) {
        STOA_TRY(stoa_versions_check(&work->versions, document, found.current, true));
        STOA_TRY(note_holder(work, found.current, holder));
        uint32_t version = version_of(&work->versions, found.current);
        bool is_older = version < stoa_component_of(&world->schema, found.current)->version;
        // A null stands for the defaults, in any version.
        if (is_split || (is_older && !stoa_span_starts(value, 'n'))) {
            stoa_outdated outdated = {(uint32_t)(value.text - work->start), value.size,
                                      found.current, version, document->current | mark};
            STOA_TRY(stoa_bytes_append(&world->context, &world->list, &outdated, sizeof outdated));
        }
    }
    return STOA_OK;
}

static stoa_status search_values(search *work, stoa_span values, uint32_t mark) {
    uint32_t holder = values.size > 0 ? (uint32_t)(values.text - work->start) + values.size : 0;
    stoa_span name;
    stoa_span value;
    while (stoa_span_next_member(&values, &name, &value)) {
        STOA_TRY(search_value(work, name, value, holder, mark));
    }
    return STOA_OK;
}

// The caller does not say which format it has. All keep components under the same few keys.
static stoa_status search_object(search *work, stoa_span object, stoa_span versions,
                                 uint32_t depth) {
    static const stoa_object_rules any = {"a document", "the members of its format",
                                          (1 << STOA_KEY_COUNT) - 1, false};
    stoa_document *document = &work->document;
    if (depth > STOA_MAX_DEPTH) {
        return stoa_document_fail(document, object, STOA_ERROR_LIMIT,
                                  "it nests too deeply. Flatten it.");
    }
    stoa_span members[STOA_KEY_COUNT];
    STOA_TRY(stoa_read_object(document, object, &any, members));
    if (members[STOA_KEY_VERSIONS].size > 0) {
        versions = members[STOA_KEY_VERSIONS];
    }
    stoa_span children = members[STOA_KEY_CHILDREN];
    // A prefab is its own first entity.
    document->current += depth > 0 || members[STOA_KEY_COMPONENTS].size > 0 || children.size > 0 ||
                         members[STOA_KEY_PATCH].size > 0;
    STOA_TRY(stoa_versions_read(&work->versions, document, versions));
    STOA_TRY(search_values(work, members[STOA_KEY_COMPONENTS], 0));
    STOA_TRY(search_values(work, members[STOA_KEY_PATCH], STOA_IN_PATCH));
    STOA_TRY(search_values(work, members[STOA_KEY_RESOURCES], 0));
    stoa_span rest = members[STOA_KEY_ENTITIES].size > 0 ? members[STOA_KEY_ENTITIES] : children;
    stoa_span inner;
    // The children in a save are ids.
    while (stoa_span_next(&rest, &inner) && stoa_span_starts(inner, '{')) {
        STOA_TRY(search_object(work, inner, versions, depth + 1));
    }
    return STOA_OK;
}

stoa_status stoa_find_outdated(stoa_world *world, const stoa_source *compact, stoa_list *values) {
    search work = {.world = world,
                   .start = compact->bytes,
                   .document = stoa_document_of(&world->schema, compact)};
    work.document.text = (stoa_span){compact->bytes, compact->size};
    world->list.count = 0;
    stoa_status status = search_object(&work, work.document.text, (stoa_span){0}, 0);
    uint32_t count = status == STOA_OK ? world->list.count / (uint32_t)sizeof(stoa_outdated) : 0;
    *values = (stoa_list){world->list.items, count};
    world->list.count = 0;
    STOA_FREE(&world->context, work.versions.by_component);
    STOA_FREE(&world->context, work.holders);
    stoa_document_close(&work.document);
    return status;
}
