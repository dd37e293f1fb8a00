// The public calls that turn compact scenes and prefabs into templates.
#include "document/decode/decoder.h"
#include "document/json/compact.h"

typedef struct job {
    stoa_document document;
    STOA_ARRAY(stoa_template *) prefabs; // in the order of a scene's `prefab_names`
    stoa_names missing;
} job;

static stoa_status decode(stoa_world *world, stoa_decoder *decoder, stoa_document_format format,
                          const stoa_source *compact, stoa_template **result);

static stoa_status decode_prefabs(stoa_world *world, stoa_decoder *decoder, job *work) {
    const stoa_names *used = &work->document.prefab_names;
    STOA_TRY(STOA_EXTEND(&world->context, work->prefabs, used->refs.count));
    for (uint32_t at = 0; at < decoder->options.prefab_count; at++) {
        const stoa_named_prefab *prefab = &decoder->options.prefabs[at];
        uint32_t number = stoa_names_find(used, prefab->name);
        if (number != 0 && !work->prefabs.items[number - 1]) {
            stoa_template **made = &work->prefabs.items[number - 1];
            STOA_TRY(prefab->ready
                         ? stoa_template_with_overrides(world, prefab->ready, NULL, made)
                         : decode(world, decoder, STOA_FORMAT_PREFAB, &prefab->source, made));
        }
    }
    for (uint32_t at = 0; at < used->refs.count; at++) {
        if (!work->prefabs.items[at]) {
            STOA_TRY(stoa_names_add(&world->schema, &work->missing, used->refs.items[at], 1));
        }
    }
    if (work->missing.refs.count == 0) {
        return STOA_OK;
    }
    char names[256];
    stoa_names_describe(&world->schema, &work->missing, names, sizeof names);
    (void)stoa_document_fail(&work->document, STOA_ERROR_MISSING_PREFAB,
                             "there is no prefab for %s. Pass it in `prefabs` or put it in "
                             "world.prefabs; one that the scene lists by URL needs loadScene().",
                             names);
    return stoa_names_blame(&world->schema, &work->missing);
}

static stoa_status decode_entity(stoa_world *world, stoa_decoder *decoder, job *work,
                                 uint32_t number, stoa_template *target) {
    stoa_document *document = &work->document;
    const stoa_document_entity *entity = stoa_document_visit(document, number);
    stoa_part_list *parts = &decoder->parts;
    if (document->format == STOA_FORMAT_PREFAB) {
        STOA_TRY(stoa_versions_read(&decoder->versions, document, entity->prefab.versions));
    }
    STOA_TRY(stoa_decode_components(decoder, entity->components));
    if (entity->name != 0) {
        STOA_TRY(stoa_part_list_put(&world->context, parts, STOA_NAME, &entity->name));
    }
    if (document->format == STOA_FORMAT_SCENE && entity->scene.prefab != 0) {
        const stoa_template *prefab = work->prefabs.items[entity->scene.prefab - 1];
        return stoa_template_copy_prefab(world, target, number, prefab, parts);
    }
    return stoa_template_fill(world, target, number, parts);
}

static stoa_status decode_document(stoa_world *world, stoa_decoder *decoder, job *work,
                                   stoa_template **result) {
    stoa_document *document = &work->document;
    STOA_TRY(decode_prefabs(world, decoder, work));
    STOA_TRY(stoa_template_create(world, document->entities.count, result));
    decoder->document = document;
    STOA_TRY(
        stoa_versions_read(&decoder->versions, document, document->members[STOA_KEY_VERSIONS]));
    for (uint32_t number = 1; number <= document->entities.count; number++) {
        STOA_TRY(decode_entity(world, decoder, work, number, *result));
    }
    // Last, so that a prefab's own children come before those that the scene gives it.
    for (uint32_t at = 0; at < document->children.count; at++) {
        uint32_t child = document->children.items[at];
        uint32_t parent = document->entities.items[child - 1].parent;
        STOA_TRY(stoa_template_attach(world, *result, child, parent));
    }
    return STOA_OK;
}

// Leaves unknown components for the caller to report, and `result` for it to destroy.
static stoa_status decode(stoa_world *world, stoa_decoder *decoder, stoa_document_format format,
                          const stoa_source *compact, stoa_template **result) {
    job work = {.document = stoa_document_of(&world->schema, compact)};
    stoa_status status = stoa_document_read(&work.document, format, compact);
    if (status == STOA_OK) {
        status = decode_document(world, decoder, &work, result);
    }
    decoder->document = NULL;
    for (uint32_t at = 0; at < work.prefabs.count; at++) {
        stoa_template_destroy(world, work.prefabs.items[at]);
    }
    STOA_FREE(&world->context, work.prefabs);
    stoa_names_free(&world->schema, &work.missing);
    stoa_document_close(&work.document);
    return status;
}

static stoa_status decode_all(stoa_world *world, stoa_document_format format,
                              const stoa_source *compact, const stoa_decode_options *options,
                              stoa_template **result) {
    stoa_decoder decoder = stoa_decoder_of(&world->schema, options);
    *result = NULL;
    stoa_status status = decode(world, &decoder, format, compact, result);
    if (status == STOA_OK) {
        status = stoa_decoder_check_known(&decoder, stoa_label_of(compact));
    }
    stoa_decoder_free(&decoder);
    if (status != STOA_OK) {
        stoa_template_destroy(world, *result);
        *result = NULL;
    }
    return status;
}

stoa_status stoa_decode_scene(stoa_world *world, const stoa_source *compact,
                              const stoa_decode_options *options, stoa_template **result) {
    return decode_all(world, STOA_FORMAT_SCENE, compact, options, result);
}

stoa_status stoa_decode_prefab(stoa_world *world, const stoa_source *compact,
                               const stoa_decode_options *options, stoa_template **result) {
    return decode_all(world, STOA_FORMAT_PREFAB, compact, options, result);
}
