// The scene format: a list of entities, which name their parents and their prefabs.
#include "document/read/formats.h"

static const stoa_object_rules SCENE = {
    .noun = "a scene",
    .listing = "\"version\", \"name\", \"properties\", \"prefabs\" and \"entities\"",
    .keys = 1 << STOA_KEY_VERSION | 1 << STOA_KEY_VERSIONS | 1 << STOA_KEY_NAME |
            1 << STOA_KEY_PROPERTIES | 1 << STOA_KEY_PREFABS | 1 << STOA_KEY_ENTITIES |
            1 << STOA_KEY_SIBLINGS,
    .needs_version = true,
};

static const stoa_object_rules ENTITY = {
    .noun = "an entity of a scene",
    .listing = "\"name\", \"parent\", \"prefab\", \"components\" and \"patch\"",
    .keys = 1 << STOA_KEY_NAME | 1 << STOA_KEY_PARENT | 1 << STOA_KEY_PREFAB |
            1 << STOA_KEY_COMPONENTS | 1 << STOA_KEY_PATCH,
};

static stoa_status read_entity(stoa_document *scene, stoa_span text) {
    stoa_span members[STOA_KEY_COUNT];
    STOA_TRY(stoa_read_entity(scene, text, &ENTITY, members));
    STOA_TRY(stoa_read_name(scene, members[STOA_KEY_NAME]));
    scene->entities.items[scene->current - 1].scene.name_text = members[STOA_KEY_NAME];
    return stoa_read_base(scene, members);
}

static stoa_status read_parent(stoa_document *scene, stoa_document_entity *entity) {
    stoa_span text = entity->parent_text;
    if (text.size == 0 || stoa_span_to_count(text, scene->entities.count, &entity->parent)) {
        return STOA_OK;
    }
    stoa_ref name;
    stoa_document_forget(scene);
    STOA_TRY(stoa_document_intern_span(scene, text, &name));
    entity->parent = stoa_names_find(&scene->names, name);
    if (entity->parent != 0 || (name == 0 && stoa_span_starts(text, '"'))) {
        return STOA_OK;
    }
    return stoa_document_fail(scene, text, STOA_ERROR_DOCUMENT,
                              "the parent %.*s is not in the scene. Give an entity's name, its "
                              "number from 1 to %u, or 0 for none.",
                              STOA_SHOWN(text), scene->entities.count);
}

// The key has the form of a note so that every reader of version 1 takes the file. As a note may
// hold anything, whatever is not the number of a child is passed over.
static stoa_status read_siblings(stoa_document *scene) {
    stoa_span rest = scene->members[STOA_KEY_SIBLINGS];
    bool is_list = stoa_span_starts(rest, '[');
    stoa_span item;
    while (is_list && stoa_span_next(&rest, &item)) {
        uint32_t number;
        if (!stoa_span_to_count(item, scene->entities.count, &number) || number == 0) {
            continue;
        }
        stoa_document_entity *child = &scene->entities.items[number - 1];
        if (child->parent != 0 && !child->is_listed) {
            STOA_TRY(STOA_RESERVE(scene->schema->context, scene->children, 1));
            scene->children.items[scene->children.count++] = number;
            child->is_listed = true;
        }
    }
    return STOA_OK;
}

stoa_status stoa_read_scene(stoa_document *scene, stoa_span text) {
    STOA_TRY(stoa_read_object(scene, text, &SCENE, scene->members));
    stoa_span name;
    stoa_span value;
    stoa_span prefabs = scene->members[STOA_KEY_PREFABS];
    while (stoa_span_next_member(&prefabs, &name, &value)) {
        if (!stoa_span_starts(value, '"') && !stoa_span_starts(value, '{')) {
            return stoa_document_fail(scene, value, STOA_ERROR_DOCUMENT,
                                      "the prefab %.*s must be an object or a URL, not %.*s.",
                                      STOA_SHOWN(name), STOA_SHOWN(value));
        }
    }
    stoa_span entities = scene->members[STOA_KEY_ENTITIES];
    while (stoa_span_next(&entities, &value)) {
        STOA_TRY(read_entity(scene, value));
    }
    for (uint32_t number = 1; number <= scene->entities.count; number++) {
        STOA_TRY(read_parent(scene, stoa_document_visit(scene, number)));
    }
    return read_siblings(scene);
}
