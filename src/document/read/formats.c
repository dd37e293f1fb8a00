// Reads the objects that documents are made of.
#include "document/read/formats.h"

#include "base/unicode.h"
#include "schema/heap.h"

#include <string.h>

static const struct {
    const char *name;
    char first; // how its value starts: `{`, `[` or `"`; 0 for anything
} KEYS[STOA_KEY_COUNT] = {
    [STOA_KEY_ID] = {"id", 0},
    [STOA_KEY_COMPONENTS] = {"components", '{'},
    [STOA_KEY_PARENT] = {"parent", 0},
    [STOA_KEY_CHILDREN] = {"children", '['},
    [STOA_KEY_NAME] = {"name", '"'},
    [STOA_KEY_KEY] = {"key", '"'},
    [STOA_KEY_PREFAB] = {"prefab", '"'},
    [STOA_KEY_PATCH] = {"patch", '{'},
    [STOA_KEY_VERSION] = {"version", 0},
    [STOA_KEY_VERSIONS] = {"versions", '{'},
    [STOA_KEY_ENTITIES] = {"entities", '['},
    [STOA_KEY_RESOURCES] = {"resources", '{'},
    [STOA_KEY_PROPERTIES] = {"properties", '{'},
    [STOA_KEY_PREFABS] = {"prefabs", '{'},
    [STOA_KEY_SIBLINGS] = {"$siblings", 0},
};

// STOA_KEY_COUNT for a name that is not one of them.
static stoa_key find_key(stoa_span quoted) {
    for (stoa_key key = 0; quoted.size > 2 && key < STOA_KEY_COUNT; key++) {
        const char *name = KEYS[key].name;
        if ((quoted.text[1] | 0x20) == name[0] && strlen(name) == quoted.size - 2 &&
            stoa_equal_ignoring_case(name, quoted.text + 1, quoted.size - 2)) {
            return key;
        }
    }
    return STOA_KEY_COUNT;
}

static stoa_status store_member(stoa_document *document, stoa_key key, stoa_span value,
                                stoa_span *values) {
    char first = KEYS[key].first;
    if (stoa_span_starts(value, 'n')) {
        return STOA_OK;
    }
    if (values[key].size > 0) {
        return stoa_document_fail(document, value, STOA_ERROR_DOCUMENT,
                                  "\"%s\" is there twice, in different cases. Keep one.",
                                  KEYS[key].name);
    }
    if (first != 0 && !stoa_span_starts(value, first)) {
        const char *container = first == '{' ? "an object" : "an array";
        return stoa_document_fail(document, value, STOA_ERROR_DOCUMENT,
                                  "\"%s\" must be %s, not %.*s.", KEYS[key].name,
                                  first == '"' ? "a string" : container, STOA_SHOWN(value));
    }
    values[key] = value;
    return STOA_OK;
}

// Goes on past an unknown key, so that a later "version" is found.
static stoa_status read_members(stoa_document *document, stoa_span object,
                                const stoa_object_rules *rules, stoa_span *values) {
    stoa_status status = STOA_OK;
    stoa_span name;
    stoa_span value;
    while (stoa_span_next_member(&object, &name, &value)) {
        stoa_key key = find_key(name);
        if (rules->keys >> key & 1) {
            STOA_TRY(store_member(document, key, value, values));
        } else if (status == STOA_OK && (name.size < 2 || name.text[1] != '$')) {
            status =
                stoa_document_fail(document, name, STOA_ERROR_DOCUMENT,
                                   "%s has no %.*s, only %s. Check the spelling, and that this "
                                   "is the right kind of file, and not from a newer Stoa: scenes, "
                                   "prefabs and saves differ.",
                                   rules->noun, STOA_SHOWN(name), rules->listing);
        }
    }
    return status;
}

stoa_status stoa_read_object(stoa_document *document, stoa_span object,
                             const stoa_object_rules *rules, stoa_span *values) {
    memset(values, 0, STOA_KEY_COUNT * sizeof *values);
    if (!stoa_span_starts(object, '{')) {
        return stoa_document_fail(document, object, STOA_ERROR_DOCUMENT,
                                  "%s is an object with %s, not %.*s.", rules->noun, rules->listing,
                                  STOA_SHOWN(object));
    }
    stoa_status status = read_members(document, object, rules, values);
    stoa_span version = values[STOA_KEY_VERSION];
    uint32_t number = 0;
    // A newer version explains any member that this one does not know.
    if (version.size > 0 && (!stoa_span_to_count(version, UINT32_MAX, &number) || number < 1 ||
                             number > STOA_FORMAT_VERSION)) {
        const char *cure = " The file is from a newer Stoa: upgrade to read it.";
        return stoa_document_fail(document, version, STOA_ERROR_DOCUMENT,
                                  "\"version\" is %.*s, but must be 1 or 2.%s", STOA_SHOWN(version),
                                  number > 1 ? cure : "");
    }
    if (status == STOA_OK && version.size == 0 && rules->needs_version) {
        return stoa_document_fail(document, object, STOA_ERROR_DOCUMENT,
                                  "there is no \"version\". Add \"version\": 1, unless this is a "
                                  "prefab or some other kind of file.");
    }
    return status;
}

stoa_status stoa_read_entity(stoa_document *document, stoa_span object,
                             const stoa_object_rules *rules, stoa_span *values) {
    uint32_t number = document->entities.count + 1;
    if (number > STOA_MAX_ENTITIES) {
        return stoa_document_fail(document, object, STOA_ERROR_LIMIT,
                                  "no world holds more entities than this. Split the %s.",
                                  document->format == STOA_FORMAT_SAVE ? "save" : "scene");
    }
    STOA_TRY(STOA_EXTEND(document->schema->context, document->entities, number));
    stoa_document_entity *entity = stoa_document_visit(document, number);
    STOA_TRY(stoa_read_object(document, object, rules, values));
    entity->components = values[STOA_KEY_COMPONENTS];
    entity->parent_text = values[STOA_KEY_PARENT];
    return STOA_OK;
}

stoa_status stoa_read_name(stoa_document *document, stoa_span text) {
    stoa_ref name;
    stoa_document_forget(document);
    STOA_TRY(stoa_document_intern_span(document, text, &name));
    if (name == 0) {
        return STOA_OK;
    }
    uint32_t other = stoa_names_find(&document->names, name);
    if (other != 0) {
        return stoa_document_fail(document, text, STOA_ERROR_DOCUMENT,
                                  document->format == STOA_FORMAT_SAVE
                                      ? "entity %u has the key \"%.60s\" too. Give each its own."
                                      : "entity %u is named \"%.60s\" too. Rename one.",
                                  other, stoa_text_of(document->schema, name));
    }
    document->entities.items[document->current - 1].name = name;
    return stoa_names_add(document->schema, &document->names, name, document->current);
}

stoa_status stoa_read_base(stoa_document *document, const stoa_span *values) {
    stoa_context *context = document->schema->context;
    stoa_span patch = values[STOA_KEY_PATCH];
    stoa_ref name;
    STOA_TRY(stoa_document_intern_span(document, values[STOA_KEY_PREFAB], &name));
    if (name == 0 && patch.size > 0) {
        return stoa_document_fail(document, patch, STOA_ERROR_DOCUMENT,
                                  "it has a \"patch\", but no \"prefab\" to change. Name one, or "
                                  "use \"components\".");
    }
    if (name == 0) {
        return STOA_OK;
    }
    uint32_t prefab = stoa_names_find(&document->prefab_names, name);
    if (prefab == 0) {
        STOA_TRY(STOA_RESERVE(context, document->prefab_texts, 1));
        document->prefab_texts.items[document->prefab_texts.count++] = values[STOA_KEY_PREFAB];
        prefab = document->prefab_texts.count;
        STOA_TRY(stoa_names_add(document->schema, &document->prefab_names, name, prefab));
    }
    STOA_TRY(STOA_EXTEND(context, document->bases, document->current));
    document->bases.items[document->current - 1] = (stoa_document_base){prefab, patch};
    return STOA_OK;
}
