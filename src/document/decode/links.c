// Checks the links of a relation in a file. An entity field may be left out, but a link is nothing
// without its target.
#include "document/decode/decoder.h"

#include "base/unicode.h"

static const cJSON *target_of(const cJSON *link) {
    const cJSON *field = link->child;
    while (field &&
           !(strlen(field->string) == 6 && stoa_equal_ignoring_case(field->string, "target", 6))) {
        field = field->next;
    }
    return field;
}

static stoa_status refuse_repeat(const stoa_decoder *decoder, const stoa_path *path) {
    (void)stoa_mismatch_node(decoder, path, "which an earlier link leads to. Keep one.");
    stoa_error *error = &decoder->schema->context->error;
    // With a component, this status would ask for a migration.
    error->component = STOA_NO_COMPONENT;
    return error->status = STOA_ERROR_DOCUMENT;
}

static stoa_status check_link(stoa_decoder *decoder, const stoa_path *path) {
    const cJSON *target = target_of(path->node);
    if (!target && decoder->is_patch && path->node->type == cJSON_Object) {
        return STOA_OK;
    }
    if (!target || target->type == cJSON_NULL) {
        return stoa_mismatch(decoder, path, "needs a \"target\", as it is a link. Give it one.");
    }
    uint32_t number;
    STOA_TRY(stoa_decode_reference(decoder, target, &number));
    if (number == 0) {
        // It leads outside the file, and is dropped with those that lead to the dead.
        return STOA_OK;
    }
    // Above any mark of the search for cycles.
    uint32_t mark = STOA_MAX_ENTITIES + decoder->relations_met;
    stoa_document_entity *entity = &decoder->document->entities.items[number - 1];
    if (entity->mark == mark) {
        return refuse_repeat(decoder, &(stoa_path){path, target, 0});
    }
    entity->mark = mark;
    return STOA_OK;
}

stoa_status stoa_decode_check_links(stoa_decoder *decoder, const stoa_path *path) {
    decoder->relations_met++;
    if (path->node->type != cJSON_Array) {
        return check_link(decoder, path);
    }
    if (decoder->is_patch) {
        return stoa_mismatch(
            decoder, path,
            "has many links, so a patch cannot say which. Give them all in \"components\".");
    }
    for (stoa_path inner = {path, path->node->child, 0}; inner.node; inner.index++) {
        STOA_TRY(check_link(decoder, &inner));
        inner.node = inner.node->next;
    }
    return STOA_OK;
}
