// The prefab format: components, and children that are prefabs. Any node may start from another
// prefab.
#include "document/read/formats.h"

static const stoa_object_rules PREFAB = {
    .noun = "a prefab",
    .listing = "\"components\", \"children\", \"prefab\" and \"patch\"",
    .keys = 1 << STOA_KEY_VERSION | 1 << STOA_KEY_VERSIONS | 1 << STOA_KEY_COMPONENTS |
            1 << STOA_KEY_CHILDREN | 1 << STOA_KEY_PREFAB | 1 << STOA_KEY_PATCH,
};

static stoa_status read_tree(stoa_document *prefab, stoa_span text, uint32_t parent,
                             uint32_t depth) {
    uint32_t number = prefab->entities.count + 1;
    STOA_TRY(STOA_EXTEND(prefab->schema->context, prefab->entities, number));
    stoa_document_entity *entity = stoa_document_visit(prefab, number);
    if (depth > STOA_MAX_DEPTH) {
        return stoa_document_fail(prefab, text, STOA_ERROR_LIMIT,
                                  "the prefab nests too deeply. Flatten it.");
    }
    stoa_span members[STOA_KEY_COUNT];
    STOA_TRY(stoa_read_object(prefab, text, &PREFAB, members));
    STOA_TRY(stoa_read_base(prefab, members));
    entity->components = members[STOA_KEY_COMPONENTS];
    entity->parent = parent;
    if (parent != 0) {
        entity->prefab = prefab->entities.items[parent - 1].prefab;
    }
    if (parent == 0 || members[STOA_KEY_VERSION].size > 0) {
        entity->prefab.file = number;
    }
    if (members[STOA_KEY_VERSIONS].size > 0) {
        entity->prefab.versions = members[STOA_KEY_VERSIONS];
    }
    stoa_span child;
    while (stoa_span_next(&members[STOA_KEY_CHILDREN], &child)) {
        STOA_TRY(read_tree(prefab, child, number, depth + 1));
    }
    prefab->entities.items[number - 1].prefab.size = prefab->entities.count + 1 - number;
    return STOA_OK;
}

stoa_status stoa_read_prefab(stoa_document *prefab, stoa_span text) {
    return read_tree(prefab, text, 0, 0);
}
