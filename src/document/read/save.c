// The save format: a list of entities, which refer to each other by id.
#include "document/read/formats.h"

#include "base/number.h"

static const stoa_object_rules SAVE = {
    .noun = "a save",
    .listing = "\"version\", \"versions\", \"entities\" and \"resources\"",
    .keys = 1 << STOA_KEY_VERSION | 1 << STOA_KEY_VERSIONS | 1 << STOA_KEY_ENTITIES |
            1 << STOA_KEY_RESOURCES,
    .needs_version = true,
};

static const stoa_object_rules ENTITY = {
    .noun = "an entity of a save",
    .listing = "\"id\", \"key\", \"parent\", \"children\" and \"components\"",
    .keys = 1 << STOA_KEY_ID | 1 << STOA_KEY_KEY | 1 << STOA_KEY_PARENT | 1 << STOA_KEY_CHILDREN |
            1 << STOA_KEY_COMPONENTS,
};

static uint32_t hash_of(uint64_t id) {
    return (uint32_t)id + (uint32_t)(id >> 32) * 0x9E3779B1U;
}

uint32_t stoa_find_id(const stoa_document *save, uint64_t id) {
    const stoa_document_entity *entities = save->entities.items;
    if (save->counted > 0 && id - entities[0].save.id < save->counted) {
        return (uint32_t)(id - entities[0].save.id) + 1;
    }
    uint32_t probe = 0;
    uint32_t number;
    do {
        number = stoa_index_next(&save->number_by_id, hash_of(id), &probe);
    } while (number != 0 && entities[number - 1].save.id != id);
    return number;
}

// An empty span is 0.
static stoa_status read_id(stoa_document *save, stoa_span text, const char *noun, uint64_t *id) {
    *id = 0;
    if (text.size == 0 || stoa_number_read_whole(text.text, text.size, id)) {
        return STOA_OK;
    }
    return stoa_document_fail(save, text, STOA_ERROR_DOCUMENT,
                              "%s must be a positive whole number of at most 64 bits, not %.*s.",
                              noun, STOA_SHOWN(text));
}

static stoa_status read_entity(stoa_document *save, stoa_span text) {
    stoa_span members[STOA_KEY_COUNT];
    uint64_t id;
    STOA_TRY(stoa_read_entity(save, text, &ENTITY, members));
    STOA_TRY(read_id(save, members[STOA_KEY_ID], "\"id\"", &id));
    if (id == 0) {
        return stoa_document_fail(save, text, STOA_ERROR_DOCUMENT,
                                  "it needs an \"id\" of 1 or more. If this file is a scene, "
                                  "instantiate it instead.");
    }
    stoa_document_entity *entity = &save->entities.items[save->current - 1];
    entity->save.id = id;
    entity->save.children = members[STOA_KEY_CHILDREN];
    uint32_t other = stoa_find_id(save, id);
    if (other != 0) {
        return stoa_document_fail(save, members[STOA_KEY_ID], STOA_ERROR_DOCUMENT,
                                  "entity %u has the same id. Give each its own.", other);
    }
    if (save->counted == save->current - 1 &&
        id - save->entities.items[0].save.id == save->counted) {
        save->counted++;
    } else {
        STOA_TRY(stoa_index_reserve(save->schema->context, &save->number_by_id, 1));
        stoa_index_insert(&save->number_by_id, hash_of(id), save->current);
    }
    return stoa_read_name(save, members[STOA_KEY_KEY]);
}

// Reads one of the current entity's "children".
static stoa_status read_child(stoa_document *save, stoa_span text) {
    uint64_t id;
    STOA_TRY(read_id(save, text, "each of \"children\"", &id));
    uint32_t number = stoa_find_id(save, id);
    if (number == 0) {
        return STOA_OK;
    }
    stoa_document_entity *child = &save->entities.items[number - 1];
    if (child->parent_text.size > 0 && child->parent != save->current) {
        return stoa_document_fail(save, text, STOA_ERROR_DOCUMENT,
                                  "its \"children\" has %.*s, whose \"parent\" is %.*s. Make them "
                                  "agree.",
                                  STOA_SHOWN(text), STOA_SHOWN(child->parent_text));
    }
    if (child->is_listed) {
        return stoa_document_fail(save, text, STOA_ERROR_DOCUMENT,
                                  "the child %.*s is listed twice in the file. Keep one.",
                                  STOA_SHOWN(text));
    }
    child->is_listed = true;
    child->parent = save->current;
    STOA_TRY(STOA_RESERVE(save->schema->context, save->children, 1));
    save->children.items[save->children.count++] = number;
    return STOA_OK;
}

stoa_status stoa_read_save(stoa_document *save, stoa_span text) {
    STOA_TRY(stoa_read_object(save, text, &SAVE, save->members));
    stoa_span item;
    stoa_span entities = save->members[STOA_KEY_ENTITIES];
    while (stoa_span_next(&entities, &item)) {
        STOA_TRY(read_entity(save, item));
    }
    // A parent that is not in the file is none, like any other reference.
    for (uint32_t number = 1; number <= save->entities.count; number++) {
        stoa_document_entity *entity = stoa_document_visit(save, number);
        uint64_t id;
        STOA_TRY(read_id(save, entity->parent_text, "\"parent\"", &id));
        entity->parent = id != 0 ? stoa_find_id(save, id) : 0;
    }
    for (uint32_t number = 1; number <= save->entities.count; number++) {
        stoa_span children = stoa_document_visit(save, number)->save.children;
        while (stoa_span_next(&children, &item)) {
            STOA_TRY(read_child(save, item));
        }
    }
    return STOA_OK;
}
