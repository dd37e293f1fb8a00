// Resolves the names of components in files, the other engine's names for the built-ins included.
#include "document/decode/decoder.h"

#include "base/unicode.h"
#include "schema/heap.h"
#include "schema/value.h"

// A name's meaning is its component plus one, with or without the first of these; or the second.
enum {
    MEANS_FOREIGN = 1 << 16,
    MEANS_NOTHING = 1 << 17
};

static const char *const FOREIGN_NAMES[] = {
    [STOA_NAME] = "ecs.Name",
    [STOA_TRANSFORM] = "gfx.Transform",
    [STOA_TRANSFORM2] = "gfx.Transform2",
};

stoa_decoder stoa_decoder_of(stoa_schema *schema, const stoa_decode_options *options) {
    return (stoa_decoder){.schema = schema,
                          .options = options ? *options : (stoa_decode_options){0}};
}

void stoa_decoder_free(stoa_decoder *decoder) {
    STOA_FREE(decoder->schema->context, decoder->parts);
    STOA_FREE(decoder->schema->context, decoder->patched);
    STOA_FREE(decoder->schema->context, decoder->versions.by_component);
    stoa_names_free(decoder->schema, &decoder->meanings);
    stoa_names_free(decoder->schema, &decoder->unknown);
}

static stoa_status learn_meaning(stoa_decoder *decoder, stoa_ref name, uint32_t *meaning) {
    stoa_schema *schema = decoder->schema;
    const char *text = stoa_text_of(schema, name);
    stoa_component component;
    STOA_TRY(stoa_component_named(decoder->document, name, &component));
    if (stoa_components_next_owner(schema, name, component) != STOA_NO_COMPONENT) {
        (void)stoa_document_fail(decoder->document, STOA_WHOLE, STOA_ERROR_DOCUMENT,
                                 "\"%.100s\" is an alias of several components. Migrate its value "
                                 "for each.",
                                 text);
        schema->context->error.component = component;
        return STOA_ERROR_DOCUMENT;
    }
    // A file may come from a program with a "Disabled" of its own, which is one to skip.
    if (component == STOA_DISABLED && decoder->options.skip_unknown && !strchr(text, '/')) {
        component = STOA_NO_COMPONENT;
    }
    *meaning = component != STOA_NO_COMPONENT ? component + 1 : MEANS_NOTHING;
    for (uint32_t at = 0; *meaning == MEANS_NOTHING && at <= STOA_TRANSFORM2; at++) {
        if (strcmp(text, FOREIGN_NAMES[at]) == 0) {
            *meaning = (at + 1) | MEANS_FOREIGN;
        }
    }
    if (*meaning == MEANS_NOTHING) {
        if (decoder->unknown.refs.count == 0 && !decoder->options.skip_unknown) {
            decoder->unknown_label = decoder->document->label;
            decoder->unknown_pointer = stoa_decoder_pointer(decoder, NULL);
        }
        STOA_TRY(stoa_names_add(schema, &decoder->unknown, name, 1));
    }
    return stoa_names_add(schema, &decoder->meanings, name, *meaning);
}

// Makes `count` floats that are all zero take their defaults.
static void default_if_zero(const stoa_type_info *layout, uint8_t *value, size_t offset,
                            uint32_t count) {
    float numbers[4];
    memcpy(numbers, value + offset, count * sizeof(float));
    for (uint32_t at = 0; at < count; at++) {
        if (numbers[at] != 0) {
            return;
        }
    }
    memcpy(value + offset, layout->defaults + offset, count * sizeof(float));
}

// There a name is a record of one field, "Text".
static stoa_status decode_foreign_name(stoa_decoder *decoder, const stoa_path *path,
                                       uint8_t *value) {
    for (const cJSON *field = path->node->child; field; field = field->next) {
        if (strlen(field->string) == 4 && stoa_equal_ignoring_case(field->string, "Text", 4)) {
            STOA_TRY(stoa_decode_value(decoder, STOA_STRING, &(stoa_path){.node = field}, value));
        } else if (!decoder->options.skip_unknown) {
            return stoa_mismatch(decoder, &(stoa_path){path, field, 0},
                                 "is not a field: there is only \"Text\". Correct it, or pass "
                                 "skipUnknown.");
        }
    }
    return STOA_OK;
}

static stoa_status decode_foreign(stoa_decoder *decoder, const stoa_component_info *info,
                                  const stoa_path *path, uint8_t *value) {
    if (decoder->component == STOA_NAME && path->node->type == cJSON_Object) {
        return decode_foreign_name(decoder, path, value);
    }
    STOA_TRY(stoa_decode_value(decoder, info->type, path, value));
    if (decoder->component == STOA_TRANSFORM) {
        default_if_zero(info->layout, value, offsetof(stoa_transform, rotation), 4);
        default_if_zero(info->layout, value, offsetof(stoa_transform, scale), 3);
    } else if (decoder->component == STOA_TRANSFORM2) {
        default_if_zero(info->layout, value, offsetof(stoa_transform2, scale), 2);
    }
    return STOA_OK;
}

// Makes the component that a node names the current one. That is STOA_NO_COMPONENT if it is
// unknown.
static stoa_status enter_component(stoa_decoder *decoder, const cJSON *node) {
    stoa_ref name;
    decoder->member = node;
    STOA_TRY(stoa_document_intern_string(decoder->document, STOA_STRING, node->string, &name));
    uint32_t meaning = stoa_names_find(&decoder->meanings, name);
    if (meaning == 0) {
        STOA_TRY(learn_meaning(decoder, name, &meaning));
    }
    if (meaning == MEANS_NOTHING) {
        decoder->component = STOA_NO_COMPONENT;
        return STOA_OK;
    }
    decoder->component = (meaning & ~(uint32_t)MEANS_FOREIGN) - 1;
    decoder->component_name = node->string;
    decoder->is_foreign = meaning & MEANS_FOREIGN;
    return stoa_versions_check(&decoder->versions, decoder->document, decoder->component,
                               decoder->options.migrated);
}

// Adds the current component to the parts. `value` is its room, or NULL if there was none. `base`
// is the value that a patch changes, or else NULL.
static stoa_status decode_component(stoa_decoder *decoder, const cJSON *node, uint8_t *value,
                                    const void *base) {
    if (!value) {
        return STOA_ERROR_LIMIT;
    }
    const stoa_component_info *info = stoa_component_of(decoder->schema, decoder->component);
    decoder->is_patch = base != NULL;
    if (base) {
        memcpy(value, base, info->layout->size);
    } else {
        stoa_value_set_defaults(decoder->schema, info->layout, value);
    }
    stoa_path path = {.node = node};
    STOA_TRY(decoder->is_foreign ? decode_foreign(decoder, info, &path, value)
                                 : stoa_decode_value(decoder, info->type, &path, value));
    STOA_TRY(info->is_relation ? stoa_decode_check_links(decoder, &path) : STOA_OK);
    stoa_part_list *given = base ? &decoder->patched : &decoder->parts;
    uint32_t before = given->count;
    STOA_TRY(stoa_part_list_put(decoder->schema->context, given, decoder->component, value));
    if (given->count == before) {
        return stoa_mismatch(decoder, &path,
                             "is \"%.100s\", which is also here under another name. Keep one.",
                             info->name);
    }
    return base ? stoa_part_list_put(decoder->schema->context, &decoder->parts, decoder->component,
                                     value)
                : STOA_OK;
}

static stoa_status find_base(stoa_decoder *decoder, const stoa_command *root, const void **base) {
    for (uint32_t at = 0; at < decoder->parts.count; at++) {
        if (decoder->parts.items[at].component == decoder->component) {
            *base = decoder->parts.items[at].value;
            return STOA_OK;
        }
    }
    STOA_EACH_PART (part, root) {
        if (part->head.component == decoder->component) {
            *base = stoa_part_value(part);
            return STOA_OK;
        }
    }
    (void)stoa_document_fail(decoder->document, STOA_WHOLE, STOA_ERROR_MISSING,
                             "its prefab has no \"%.100s\" to patch. Give it in \"components\".",
                             decoder->component_name);
    decoder->schema->context->error.component = decoder->component;
    return STOA_ERROR_MISSING;
}

static stoa_status decode_member(stoa_decoder *decoder, const cJSON *node,
                                 const stoa_command *root) {
    STOA_TRY(enter_component(decoder, node));
    if (decoder->component == STOA_NO_COMPONENT) {
        return STOA_OK;
    }
    STOA_TRY(stoa_components_check_small(decoder->schema, decoder->component));
    const void *base = NULL;
    STOA_TRY(root ? find_base(decoder, root, &base) : STOA_OK);
    uint32_t size = stoa_component_of(decoder->schema, decoder->component)->layout->size;
    return decode_component(decoder, node, stoa_arena_take(&decoder->document->arena, size), base);
}

// The members are whole values, or with a `root` they are patches.
static stoa_status decode_members(stoa_decoder *decoder, stoa_span object,
                                  const stoa_command *root) {
    cJSON *tree;
    STOA_TRY(stoa_tree_build(&decoder->document->arena, object.text, object.size, &tree));
    decoder->object = object;
    for (const cJSON *node = tree->child; node; node = node->next) {
        stoa_status status = decode_member(decoder, node, root);
        if (status != STOA_OK) {
            return stoa_decoder_blame(decoder, status);
        }
    }
    return STOA_OK;
}

stoa_status stoa_decode_components(stoa_decoder *decoder, stoa_span components) {
    stoa_document_forget(decoder->document);
    decoder->parts.count = 0;
    return components.size > 0 ? decode_members(decoder, components, NULL) : STOA_OK;
}

stoa_status stoa_decode_patch(stoa_decoder *decoder, stoa_span patch, const stoa_command *root) {
    decoder->patched.count = 0;
    return decode_members(decoder, patch, root);
}

// A resource may be far too large to copy, so it is decoded where it will stay.
static stoa_status decode_resource(stoa_decoder *decoder, const cJSON *node, stoa_store *store,
                                   stoa_resource_blocks *blocks) {
    STOA_TRY(enter_component(decoder, node));
    if (decoder->component == STOA_NO_COMPONENT) {
        return STOA_OK;
    }
    if (stoa_components_check_unlinked(store->schema, decoder->component) != STOA_OK) {
        return stoa_document_fail(decoder->document, STOA_WHOLE, STOA_ERROR_SHAPE, "%s",
                                  store->context->error.message);
    }
    const stoa_type_info *layout = stoa_component_of(store->schema, decoder->component)->layout;
    STOA_TRY(STOA_RESERVE(store->context, *blocks, 1));
    uint8_t *block = stoa_resources_allocate(store, decoder->component);
    stoa_status status = decode_component(decoder, node, block, NULL);
    if (status != STOA_OK) {
        stoa_release(store->context, block, layout->size);
        return status;
    }
    stoa_values_retain(store->schema, layout, block, 1);
    blocks->items[blocks->count++] = (stoa_resource_block){decoder->component, block};
    return STOA_OK;
}

stoa_status stoa_decode_resources(stoa_decoder *decoder, stoa_span resources, stoa_store *store,
                                  stoa_resource_blocks *blocks) {
    stoa_document_forget(decoder->document);
    decoder->parts.count = 0;
    if (resources.size == 0) {
        return STOA_OK;
    }
    cJSON *tree;
    STOA_TRY(stoa_tree_outline(&decoder->document->arena, resources, &tree));
    decoder->object = resources;
    for (const cJSON *node = tree->child; node; node = node->next) {
        stoa_status status = decode_resource(decoder, node, store, blocks);
        if (status != STOA_OK) {
            return stoa_decoder_blame(decoder, status);
        }
    }
    return STOA_OK;
}

stoa_status stoa_decoder_check_known(stoa_decoder *decoder, const char *label) {
    if (decoder->options.skip_unknown || decoder->unknown.refs.count == 0) {
        return STOA_OK;
    }
    char names[256];
    stoa_names_describe(decoder->schema, &decoder->unknown, names, sizeof names);
    stoa_record_failure(decoder->schema->context, STOA_ERROR_UNKNOWN_COMPONENT,
                        "%.200s uses components that this world does not have: %s. Register them, "
                        "or pass skipUnknown.",
                        label, names);
    stoa_pointer_blame(&decoder->schema->context->error, decoder->unknown_label,
                       &decoder->unknown_pointer);
    return stoa_names_blame(decoder->schema, &decoder->unknown);
}
