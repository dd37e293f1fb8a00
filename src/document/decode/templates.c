// The public calls that turn compact scenes and prefabs into templates.
#include "document/decode/decoder.h"

#include "base/format.h"
#include "document/json/compact.h"
#include "schema/heap.h"

// What the documents of one call share.
typedef struct library {
    stoa_world *world;
    stoa_decoder decoder;
    STOA_ARRAY(stoa_template *) decoded; // in the order of the options' prefabs
    stoa_words chain;                    // the names of those under way, the outermost first
} library;

typedef struct job {
    library *shared;
    stoa_document document;
    STOA_ARRAY(const stoa_template *) prefabs; // in the order of its `prefab_names`
    stoa_names missing;
} job;

static stoa_status decode(library *shared, stoa_document_format format, const stoa_source *compact,
                          stoa_template **result);

// The last name in the chain is also at `first`.
STOA_COLD static stoa_status refuse_cycle(const job *work, stoa_span use, uint32_t first) {
    const stoa_words *chain = &work->shared->chain;
    char names[256];
    size_t size = 0;
    for (uint32_t at = first; at < chain->count && size < sizeof names; at++) {
        size +=
            stoa_format(names + size, sizeof names - size, "%s\"%.60s\"", at > first ? " > " : "",
                        stoa_text_of(work->document.schema, chain->items[at]));
    }
    return stoa_document_fail(&work->document, use, STOA_ERROR_DOCUMENT,
                              "a prefab contains itself: %s. Break the cycle.", names);
}

// Each is decoded once, however many documents use it.
static stoa_status find_prefab(job *work, uint32_t index, stoa_span use,
                               const stoa_template **found) {
    library *shared = work->shared;
    const stoa_named_prefab *prefab = &shared->decoder.options.prefabs[index];
    *found = prefab->ready;
    if (*found) {
        return STOA_OK;
    }
    stoa_words *chain = &shared->chain;
    STOA_TRY(STOA_RESERVE(&shared->world->context, *chain, 1));
    chain->items[chain->count++] = prefab->name;
    for (uint32_t at = 0; at < chain->count - 1; at++) {
        if (chain->items[at] == prefab->name) {
            return refuse_cycle(work, use, at);
        }
    }
    if (chain->count > STOA_MAX_DEPTH) {
        return stoa_document_fail(&work->document, use, STOA_ERROR_LIMIT,
                                  "the prefab nests too deeply. Flatten it.");
    }
    stoa_template **made = &shared->decoded.items[index];
    STOA_TRY(*made ? STOA_OK : decode(shared, STOA_FORMAT_PREFAB, &prefab->source, made));
    chain->count--;
    *found = *made;
    return STOA_OK;
}

static stoa_status find_prefabs(job *work) {
    stoa_world *world = work->shared->world;
    const stoa_decode_options *options = &work->shared->decoder.options;
    const stoa_names *used = &work->document.prefab_names;
    const stoa_span *uses = work->document.prefab_texts.items;
    STOA_TRY(STOA_EXTEND(&world->context, work->prefabs, used->refs.count));
    for (uint32_t at = 0; used->refs.count > 0 && at < options->prefab_count; at++) {
        uint32_t number = stoa_names_find(used, options->prefabs[at].name);
        if (number != 0 && !work->prefabs.items[number - 1]) {
            STOA_TRY(find_prefab(work, at, uses[number - 1], &work->prefabs.items[number - 1]));
        }
    }
    stoa_span first_missing = {0};
    for (uint32_t at = 0; at < used->refs.count; at++) {
        if (!work->prefabs.items[at]) {
            first_missing = first_missing.size > 0 ? first_missing : uses[at];
            STOA_TRY(stoa_names_add(&world->schema, &work->missing, used->refs.items[at], 1));
        }
    }
    if (work->missing.refs.count == 0) {
        return STOA_OK;
    }
    char names[256];
    stoa_names_describe(&world->schema, &work->missing, names, sizeof names);
    (void)stoa_document_fail(&work->document, first_missing, STOA_ERROR_MISSING_PREFAB,
                             "there is no prefab for %s. Pass it in `prefabs` or put it in "
                             "world.prefabs; one that is given by URL needs loadScene() or "
                             "loadPrefab().",
                             names);
    return stoa_names_blame(&world->schema, &work->missing);
}

static stoa_status fill_from_prefab(job *work, stoa_template *target, uint32_t number) {
    stoa_world *world = work->shared->world;
    stoa_decoder *decoder = &work->shared->decoder;
    stoa_document_base base = work->document.bases.items[number - 1];
    const stoa_template *prefab = work->prefabs.items[base.prefab - 1];
    stoa_template_nest nest = {target->entries.count + 1, prefab->entries.count - 1,
                               target->links.count};
    if (work->document.format == STOA_FORMAT_PREFAB) {
        STOA_TRY(STOA_EXTEND(&world->context, target->nests, number));
        target->nests.items[number - 1] = nest;
    }
    stoa_bytes stream = {0};
    stoa_status status = STOA_OK;
    if (base.patch.size > 0) {
        stoa_command *root;
        status = stoa_stage_root(world, &stream, target, number, prefab, &root);
        status = status == STOA_OK ? stoa_decode_patch(decoder, base.patch, root) : status;
    }
    if (status == STOA_OK) {
        status = stoa_template_copy_prefab(world, target, number, prefab, &decoder->parts);
    }
    stoa_commands_release(world, stream.items, stream.count);
    STOA_FREE(&world->context, stream);
    return status;
}

static stoa_status decode_entity(job *work, stoa_template *target, uint32_t number) {
    stoa_world *world = work->shared->world;
    stoa_decoder *decoder = &work->shared->decoder;
    stoa_document *document = &work->document;
    const stoa_document_entity *entity = stoa_document_visit(document, number);
    if (document->format == STOA_FORMAT_PREFAB) {
        STOA_TRY(stoa_versions_read(&decoder->versions, document, entity->prefab.versions));
    }
    STOA_TRY(stoa_decode_components(decoder, entity->components));
    if (entity->name != 0) {
        STOA_TRY(stoa_part_list_put(&world->context, &decoder->parts, STOA_NAME, &entity->name));
    }
    if (number <= document->bases.count && document->bases.items[number - 1].prefab != 0) {
        return fill_from_prefab(work, target, number);
    }
    return stoa_template_fill(world, target, number, &decoder->parts);
}

static stoa_status decode_document(job *work, stoa_template **result) {
    stoa_world *world = work->shared->world;
    stoa_decoder *decoder = &work->shared->decoder;
    stoa_document *document = &work->document;
    STOA_TRY(find_prefabs(work));
    STOA_TRY(stoa_template_create(world, document->entities.count, result));
    decoder->document = document;
    STOA_TRY(
        stoa_versions_read(&decoder->versions, document, document->members[STOA_KEY_VERSIONS]));
    for (uint32_t number = 1; number <= document->entities.count; number++) {
        STOA_TRY(decode_entity(work, *result, number));
    }
    // Last, so that a prefab's own children come before those that the document gives it.
    for (uint32_t at = 0; at < document->children.count; at++) {
        uint32_t child = document->children.items[at];
        uint32_t parent = document->entities.items[child - 1].parent;
        STOA_TRY(stoa_template_attach(world, *result, child, parent));
    }
    return STOA_OK;
}

// Leaves unknown components for the caller to report, and `result` for it to destroy.
static stoa_status decode(library *shared, stoa_document_format format, const stoa_source *compact,
                          stoa_template **result) {
    stoa_world *world = shared->world;
    job work = {.shared = shared, .document = stoa_document_of(&world->schema, compact)};
    stoa_status status = stoa_document_read(&work.document, format, compact);
    if (status == STOA_OK) {
        status = decode_document(&work, result);
    }
    shared->decoder.document = NULL;
    STOA_FREE(&world->context, work.prefabs);
    stoa_names_free(&world->schema, &work.missing);
    stoa_document_close(&work.document);
    return status;
}

static stoa_status decode_all(stoa_world *world, stoa_document_format format,
                              const stoa_source *compact, const stoa_decode_options *options,
                              stoa_template **result) {
    library shared = {.world = world, .decoder = stoa_decoder_of(&world->schema, options)};
    *result = NULL;
    stoa_status status =
        STOA_EXTEND(&world->context, shared.decoded, shared.decoder.options.prefab_count);
    if (status == STOA_OK) {
        status = decode(&shared, format, compact, result);
    }
    if (status == STOA_OK) {
        status = stoa_decoder_check_known(&shared.decoder, stoa_label_of(compact));
    }
    for (uint32_t at = 0; at < shared.decoded.count; at++) {
        stoa_template_destroy(world, shared.decoded.items[at]);
    }
    STOA_FREE(&world->context, shared.decoded);
    STOA_FREE(&world->context, shared.chain);
    stoa_decoder_free(&shared.decoder);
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
