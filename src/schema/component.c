// The list of components, and the rules of full names, short names and aliases.
#include "schema/component.h"

#include "base/format.h"
#include "base/hash.h"
#include "schema/heap.h"
#include "schema/type.h"
#include "schema/value.h"

#include <string.h>

// Query rows use these for their own fields.
static bool is_reserved(const char *name) {
    return strcmp(name, "id") == 0 || strcmp(name, "entity") == 0 || strcmp(name, "meta") == 0;
}

static stoa_status add_leaves(stoa_schema *schema, stoa_component_info *info, stoa_type type,
                              uint32_t offset) {
    const stoa_type_info *layout = stoa_type_of(schema, type);
    if (layout->kind == STOA_KIND_RECORD) {
        for (uint32_t at = 0; at < layout->length; at++) {
            const stoa_member *field = &layout->members[at];
            STOA_TRY(add_leaves(schema, info, field->type, offset + field->offset));
        }
    } else if (layout->kind != STOA_KIND_TAG) {
        STOA_TRY(STOA_RESERVE(schema->context, info->leaves, 1));
        info->leaves.items[info->leaves.count++] = (stoa_leaf){type, offset, layout->size};
    }
    return STOA_OK;
}

void stoa_component_info_free(stoa_schema *schema, stoa_component_info *info) {
    stoa_heap_release(schema, info->name_ref);
    for (uint32_t at = 0; at < info->aliases.count; at++) {
        stoa_heap_release(schema, info->aliases.items[at]);
    }
    STOA_FREE(schema->context, info->aliases);
    STOA_FREE(schema->context, info->leaves);
}

static stoa_status fill_info(stoa_schema *schema, stoa_component_info *info, const char *name,
                             const stoa_component_options *options) {
    static const stoa_component_options no_options = {0};
    options = options ? options : &no_options;
    STOA_TRY(stoa_heap_make_text(schema, name, &info->name_ref));
    info->name = stoa_text_of(schema, info->name_ref);
    const char *slash = strrchr(info->name, '/');
    info->short_name = slash && !is_reserved(slash + 1) ? slash + 1 : info->name;
    info->key = stoa_hash(0, name, strlen(name));
    info->layout = stoa_type_of(schema, info->type);
    info->version = options->version ? options->version : 1;
    info->transient = options->transient;
    STOA_TRY(STOA_EXTEND(schema->context, info->aliases, options->alias_count));
    for (uint32_t at = 0; at < options->alias_count; at++) {
        STOA_TRY(stoa_heap_make_text(schema, options->aliases[at], &info->aliases.items[at]));
    }
    return add_leaves(schema, info, info->type, 0);
}

static stoa_component find_full(const stoa_schema *schema, stoa_ref name) {
    return stoa_index_find(&schema->component_by_name, name) - 1;
}

#define OTHER_TYPE(rest)                                                                           \
    "Component \"%.80s\" is already registered with another " rest ". Share one definition, or "   \
    "call world.redefine with the new one."

static const char *member_name(const stoa_schema *schema, const stoa_type_info *type, uint32_t at) {
    return at < type->length ? stoa_text_of(schema, type->members[at].name) : "nothing";
}

// Goes down to the first difference. Types are interned, so parts with one id are equal.
STOA_COLD static stoa_status refuse_other_type(const stoa_schema *schema, const char *name,
                                               const stoa_type_info *known,
                                               const stoa_type_info *given) {
    char path[200];
    size_t size = stoa_format(path, sizeof path, "%.100s", name);
    while (known->kind == given->kind) {
        uint32_t part = 0;
        if (known->kind == STOA_KIND_RECORD || known->kind == STOA_KIND_ENUM) {
            uint32_t shared = known->length < given->length ? known->length : given->length;
            while (part < shared && known->members[part].name == given->members[part].name &&
                   known->members[part].type == given->members[part].type) {
                part++;
            }
            const char *field = member_name(schema, known, part);
            if (part == shared || known->members[part].name != given->members[part].name) {
                return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                                 OTHER_TYPE("type for %s, which has %.40s where this has %.40s"),
                                 name, path, field, member_name(schema, given, part));
            }
            if (size < sizeof path) {
                size += stoa_format(path + size, sizeof path - size, ".%s", field);
            }
        } else if (known->element == STOA_TAG || known->length != given->length) {
            break;
        }
        known = stoa_part_type(schema, known, part);
        given = stoa_part_type(schema, given, part);
    }
    return STOA_FAIL(schema->context, STOA_ERROR_SHAPE, OTHER_TYPE("%s for %s"), name,
                     known->shape == given->shape ? "default" : "type", path);
}

stoa_status stoa_components_add(stoa_schema *schema, const char *name, stoa_type type,
                                const stoa_component_options *options, stoa_component *component) {
    STOA_TRY(stoa_types_check(schema, type));
    size_t size = strlen(name);
    if (size == 0 || name[size - 1] == '/' || is_reserved(name)) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                         "\"%s\" cannot name a component. A name is not empty, does not end in a "
                         "slash, and is not id, entity or meta.",
                         name);
    }
    *component = find_full(schema, stoa_heap_find_text(schema, name, (uint32_t)size));
    if (*component != STOA_NO_COMPONENT) {
        if (stoa_component_of(schema, *component)->type == type) {
            return STOA_OK;
        }
        return refuse_other_type(schema, name, stoa_component_of(schema, *component)->layout,
                                 stoa_type_of(schema, type));
    }
    if (schema->components.count == STOA_MAX_COMPONENTS) {
        return STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                         "Cannot register \"%s\": a world has at most %u components.", name,
                         STOA_MAX_COMPONENTS);
    }
    STOA_TRY(STOA_RESERVE(schema->context, schema->components, 1));
    STOA_TRY(stoa_index_reserve(schema->context, &schema->component_by_name, 1));
    stoa_component_info info = {.type = type};
    stoa_status status = fill_info(schema, &info, name, options);
    if (status != STOA_OK) {
        stoa_component_info_free(schema, &info);
        return status;
    }
    *component = schema->components.count++;
    schema->components.items[*component] = info;
    stoa_index_insert(&schema->component_by_name, info.name_ref, *component + 1);
    return STOA_OK;
}

stoa_status stoa_components_revise(stoa_schema *schema, stoa_component component, stoa_type type,
                                   const stoa_component_options *options,
                                   stoa_component_info *info) {
    const stoa_component_info *known = stoa_component_of(schema, component);
    *info = (stoa_component_info){.type = type,
                                  .is_relation = known->is_relation,
                                  .despawns_sources = known->despawns_sources};
    stoa_status status = fill_info(schema, info, known->name, options);
    if (status != STOA_OK) {
        stoa_component_info_free(schema, info);
    }
    return status;
}

void stoa_components_exchange(stoa_schema *schema, stoa_component component,
                              stoa_component_info *info) {
    stoa_component_info known = schema->components.items[component];
    schema->components.items[component] = *info;
    *info = known;
}

stoa_status stoa_components_set_options(stoa_schema *schema, stoa_component component,
                                        const stoa_component_options *options) {
    if (options && component >= STOA_BUILT_IN_COUNT) {
        stoa_component_info info;
        STOA_TRY(stoa_components_revise(
            schema, component, stoa_component_of(schema, component)->type, options, &info));
        stoa_components_exchange(schema, component, &info);
        stoa_component_info_free(schema, &info);
    }
    return STOA_OK;
}

stoa_status stoa_components_check_link(const stoa_schema *schema, const char *name,
                                       stoa_type type) {
    const stoa_type_info *layout = stoa_type_of(schema, type);
    if (stoa_link_type_of(schema, layout)->is_link && !stoa_type_is_large(layout)) {
        return STOA_OK;
    }
    return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                     "The type of \"%s\" must be a link of at most %u bytes, or a list of them.",
                     name, STOA_MAX_VALUE_SIZE);
}

void stoa_components_refuse_large(const stoa_schema *schema, const char *name, uint32_t size) {
    stoa_record_failure(schema->context, STOA_ERROR_LIMIT,
                        "\"%s\" takes %u bytes, so it can only be a resource: entities and events "
                        "hold at most %u in one component. Use setResource, or a list.",
                        name, size, STOA_MAX_VALUE_SIZE);
    schema->context->error.component =
        find_full(schema, stoa_heap_find_text(schema, name, (uint32_t)strlen(name)));
}

stoa_status stoa_components_check_unlinked(const stoa_schema *schema, stoa_component component) {
    const stoa_component_info *info = stoa_component_of(schema, component);
    if (!info->is_relation) {
        return STOA_OK;
    }
    return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                     "\"%s\" is a relation, which only an entity can hold. For a resource or an "
                     "event, use a component with a t.entity field.",
                     info->name);
}

void stoa_components_free(stoa_schema *schema) {
    for (uint32_t at = 0; at < schema->components.count; at++) {
        stoa_component_info_free(schema, &schema->components.items[at]);
    }
    STOA_FREE(schema->context, schema->components);
    stoa_index_free(schema->context, &schema->component_by_name);
}

// How strongly a component claims a name that is nobody's full name.
typedef enum claim {
    CLAIM_NONE,
    CLAIM_BUILT_IN,
    CLAIM_SHORT_NAME,
    CLAIM_ALIAS
} claim;

static bool has_alias(const stoa_component_info *info, stoa_ref alias) {
    for (uint32_t at = 0; alias != 0 && at < info->aliases.count; at++) {
        if (info->aliases.items[at] == alias) {
            return true;
        }
    }
    return false;
}

static claim claim_of(const stoa_schema *schema, stoa_component component, const char *name,
                      uint32_t size, stoa_ref alias) {
    const stoa_component_info *info = stoa_component_of(schema, component);
    if (has_alias(info, alias)) {
        return CLAIM_ALIAS;
    }
    if (strlen(info->short_name) != size || memcmp(info->short_name, name, size) != 0) {
        return CLAIM_NONE;
    }
    return component < STOA_BUILT_IN_COUNT ? CLAIM_BUILT_IN : CLAIM_SHORT_NAME;
}

stoa_status stoa_components_find(const stoa_schema *schema, const char *name, uint32_t size,
                                 bool in_file, stoa_component *component) {
    stoa_ref ref = stoa_heap_find_text(schema, name, size);
    *component = find_full(schema, ref);
    if (*component != STOA_NO_COMPONENT) {
        return STOA_OK;
    }
    claim strongest = CLAIM_NONE;
    stoa_component rival = STOA_NO_COMPONENT;
    for (stoa_component candidate = 0; candidate < schema->components.count; candidate++) {
        claim strength = claim_of(schema, candidate, name, size, in_file ? ref : 0);
        if (strength > strongest) {
            strongest = strength;
            *component = candidate;
            rival = STOA_NO_COMPONENT;
        } else if (strength == strongest && strength != CLAIM_NONE) {
            rival = candidate;
        }
    }
    if (rival != STOA_NO_COMPONENT && strongest != CLAIM_ALIAS) {
        return STOA_FAIL(schema->context, STOA_ERROR_AMBIGUOUS,
                         "\"%.*s\" could be \"%s\" or \"%s\". Use the full name.", (int)size, name,
                         stoa_component_of(schema, *component)->name,
                         stoa_component_of(schema, rival)->name);
    }
    return STOA_OK;
}

stoa_component stoa_components_next_owner(const stoa_schema *schema, stoa_ref name,
                                          stoa_component owner) {
    if (owner == STOA_NO_COMPONENT || stoa_component_of(schema, owner)->name_ref == name) {
        return STOA_NO_COMPONENT;
    }
    while (++owner < schema->components.count) {
        if (has_alias(stoa_component_of(schema, owner), name)) {
            return owner;
        }
    }
    return STOA_NO_COMPONENT;
}
