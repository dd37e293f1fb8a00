// Lays types out as a C compiler would, and interns them so that equal types share an id.
#include "schema/type.h"

#include "base/hash.h"
#include "schema/heap.h"
#include "schema/value.h"

enum {
    FIRST_USER_TYPE = STOA_JSON_OBJECT + 1,
    MAX_MEMBERS = 4096,
    NARROW_ENUM_NAMES = 256
};

static uint32_t member_count(const stoa_type_info *info) {
    return info->kind == STOA_KIND_RECORD || info->kind == STOA_KIND_ENUM ? info->length : 0;
}

// A large type keeps no defaults, so that it costs nothing until it has a value.
static uint32_t defaults_size(const stoa_type_info *info) {
    return stoa_type_is_large(info) ? 0 : stoa_round_up(info->size, 8);
}

static uint64_t info_bytes(const stoa_type_info *info) {
    return sizeof *info + defaults_size(info) + (uint64_t)member_count(info) * sizeof(stoa_member);
}

// Copies `outline` into one block with zeroed defaults and members.
static stoa_type_info *new_info(stoa_schema *schema, stoa_type_info outline) {
    stoa_type_info *info = stoa_allocate_zeroed(schema->context, info_bytes(&outline));
    if (info) {
        *info = outline;
        uint8_t *rest = (uint8_t *)(info + 1);
        info->defaults = stoa_type_is_large(info) ? NULL : rest;
        info->members = (void *)(rest + defaults_size(info));
    }
    return info;
}

// An info owns the names of its members; the refs of its defaults only once it is added.
static void discard(stoa_schema *schema, stoa_type_info *info) {
    for (uint32_t at = 0; at < member_count(info); at++) {
        stoa_heap_release(schema, info->members[at].name);
    }
    stoa_release(schema->context, info, info_bytes(info));
}

static bool same_type(const stoa_type_info *left, const stoa_type_info *right) {
    return left->shape == right->shape && left->kind == right->kind &&
           left->length == right->length && left->element == right->element &&
           left->size == right->size &&
           (!left->defaults || !right->defaults ||
            memcmp(left->defaults, right->defaults, left->size) == 0) &&
           memcmp(left->members, right->members, member_count(left) * sizeof(stoa_member)) == 0;
}

static uint64_t shape_of(const stoa_schema *schema, const stoa_type_info *info) {
    uint64_t shape = stoa_mix((uint64_t)info->kind << 32 | info->length);
    if (info->element != STOA_TAG) {
        shape = stoa_mix(shape + stoa_type_of(schema, info->element)->shape);
    }
    for (uint32_t at = 0; at < member_count(info); at++) {
        const stoa_blob *name = stoa_blob_of(schema, info->members[at].name);
        shape = stoa_hash(shape, name->content, name->size);
        shape = stoa_mix(shape + stoa_type_of(schema, info->members[at].type)->shape);
    }
    return shape;
}

// Takes `info`, which may be NULL after a failed allocation.
static stoa_status add(stoa_schema *schema, stoa_type_info *info, stoa_type *type) {
    if (!info) {
        return STOA_ERROR_LIMIT;
    }
    info->shape = shape_of(schema, info);
    if (info->defaults && stoa_type_has_parts(info)) {
        stoa_value_assemble_defaults(schema, info, info->defaults);
    }
    // The parts of JSON resemble ordinary types, but must keep ids of their own.
    for (*type = 0; schema->types.count >= FIRST_USER_TYPE && *type < schema->types.count;
         ++*type) {
        bool is_json_part = *type > STOA_JSON && *type < FIRST_USER_TYPE;
        if (!is_json_part && same_type(stoa_type_of(schema, *type), info)) {
            discard(schema, info);
            return STOA_OK;
        }
    }
    stoa_status status = STOA_RESERVE(schema->context, schema->types, 1);
    if (info->depth > STOA_MAX_DEPTH) {
        status = STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                           "A type nests deeper than %u levels. Flatten it.", STOA_MAX_DEPTH);
    }
    if (status != STOA_OK) {
        discard(schema, info);
        return status;
    }
    stoa_values_retain(schema, info, info->defaults, info->defaults ? 1 : 0);
    *type = schema->types.count;
    info->id = *type;
    schema->types.items[schema->types.count++] = info;
    return STOA_OK;
}

static stoa_type_info plain_outline(stoa_kind kind) {
    static const uint8_t sizes[] = {0, 4, 8, 1, 1, 2, 2, 4, 4, 1, 8};
    bool is_ref = kind >= STOA_KIND_STRING;
    uint32_t size = is_ref ? sizeof(stoa_ref) : sizes[kind];
    return (stoa_type_info){
        .kind = kind,
        .size = size,
        .alignment = size ? size : 1,
        .has_refs = is_ref,
        .has_entities = kind == STOA_KIND_ENTITY,
        .has_objects = kind == STOA_KIND_OBJECT,
    };
}

static stoa_status item_of_map(stoa_schema *schema, stoa_type element, stoa_type *item) {
    const stoa_field fields[] = {{"key", STOA_STRING}, {"value", element}};
    return stoa_types_record(schema, fields, 2, item);
}

stoa_status stoa_types_init(stoa_schema *schema) {
    static const stoa_kind json_parts[] = {STOA_KIND_BOOL, STOA_KIND_F64, STOA_KIND_STRING,
                                           STOA_KIND_LIST, STOA_KIND_MAP};
    for (stoa_type wanted = 0; wanted < FIRST_USER_TYPE; wanted++) {
        stoa_type_info outline = plain_outline(
            wanted <= STOA_JSON ? (stoa_kind)wanted : json_parts[wanted - STOA_JSON_BOOL]);
        if (wanted >= STOA_JSON_ARRAY) {
            outline.element = STOA_JSON;
            outline.item = STOA_JSON;
        }
        stoa_type type;
        STOA_TRY(add(schema, new_info(schema, outline), &type));
    }
    stoa_type_info *json_object = schema->types.items[STOA_JSON_OBJECT];
    return item_of_map(schema, STOA_JSON, &json_object->item);
}

void stoa_types_free(stoa_schema *schema) {
    for (uint32_t type = 0; type < schema->types.count; type++) {
        stoa_type_info *info = schema->types.items[type];
        stoa_release(schema->context, info, info_bytes(info));
    }
    STOA_FREE(schema->context, schema->types);
}

stoa_status stoa_types_check(const stoa_schema *schema, stoa_type type) {
    if (type >= schema->types.count || (type > STOA_JSON && type < FIRST_USER_TYPE)) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                         "%u is not the type of a component or a field in this world.", type);
    }
    return STOA_OK;
}

// Lists count their items by size, so an empty value may only be a whole component.
static stoa_status check_inner(const stoa_schema *schema, stoa_type type) {
    STOA_TRY(stoa_types_check(schema, type));
    if (stoa_type_of(schema, type)->size == 0) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                         "A field or an element has an empty type. Give it at least one field.");
    }
    return STOA_OK;
}

static stoa_status check_size(const stoa_schema *schema, uint64_t size) {
    if (size > STOA_MAX_RESOURCE_SIZE) {
        return STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                         "A type takes more than %u bytes. Split it.", STOA_MAX_RESOURCE_SIZE);
    }
    return STOA_OK;
}

static stoa_status check_small(const stoa_schema *schema, uint64_t size) {
    if (size > STOA_MAX_VALUE_SIZE) {
        return STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                         "An array of anything but numbers, or an item of a list or a map, takes "
                         "more than %u bytes. Use a list for long data.",
                         STOA_MAX_VALUE_SIZE);
    }
    return STOA_OK;
}

static void inherit(stoa_type_info *outer, const stoa_type_info *inner) {
    outer->has_refs |= inner->has_refs;
    outer->has_entities |= inner->has_entities;
    outer->has_objects |= inner->has_objects;
    if (outer->depth <= inner->depth) {
        outer->depth = inner->depth + 1;
    }
}

stoa_status stoa_types_default(stoa_schema *schema, stoa_type base, const void *value,
                               stoa_type *type) {
    if (base == STOA_TAG || base == STOA_ENTITY || base > STOA_STRING ||
        !stoa_value_refs_fit(schema, stoa_type_of(schema, base), value)) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                         "Only a number, a bool or a string can have a default, of its own type.");
    }
    stoa_type_info *info = new_info(schema, plain_outline((stoa_kind)base));
    if (info && info->defaults) {
        memcpy(info->defaults, value, info->size);
    }
    return add(schema, info, type);
}

static stoa_status name_member(stoa_schema *schema, stoa_type_info *info, uint32_t member,
                               const char *name) {
    STOA_TRY(stoa_heap_make_text(schema, name, &info->members[member].name));
    for (uint32_t earlier = 0; earlier < member; earlier++) {
        if (info->members[earlier].name == info->members[member].name) {
            return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                             "A type has the name \"%s\" twice. Rename one.", name);
        }
    }
    return STOA_OK;
}

static stoa_status check_member_count(const stoa_schema *schema, uint32_t count) {
    if (count > MAX_MEMBERS) {
        return STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                         "A record or an enum has more than %d names. Split it.", MAX_MEMBERS);
    }
    return STOA_OK;
}

stoa_status stoa_types_enum(stoa_schema *schema, const char *const *names, uint32_t count,
                            stoa_type *type) {
    STOA_TRY(check_member_count(schema, count));
    if (count == 0) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE, "An enum needs at least one name.");
    }
    stoa_type_info outline =
        plain_outline(count > NARROW_ENUM_NAMES ? STOA_KIND_U16 : STOA_KIND_U8);
    outline.kind = STOA_KIND_ENUM;
    outline.length = count;
    stoa_type_info *info = new_info(schema, outline);
    for (uint32_t at = 0; info && at < count; at++) {
        stoa_status status = name_member(schema, info, at, names[at]);
        if (status != STOA_OK) {
            discard(schema, info);
            return status;
        }
    }
    return add(schema, info, type);
}

stoa_status stoa_types_record(stoa_schema *schema, const stoa_field *fields, uint32_t count,
                              stoa_type *type) {
    STOA_TRY(check_member_count(schema, count));
    stoa_type_info outline = {.kind = STOA_KIND_RECORD, .alignment = 1, .length = count};
    outline.is_link = count == 2 && fields[0].type == STOA_ENTITY &&
                      strcmp(fields[0].name, "target") == 0 && strcmp(fields[1].name, "value") == 0;
    for (uint32_t at = 0; at < count; at++) {
        // A link may have no value.
        STOA_TRY(outline.is_link && fields[at].type == STOA_TAG
                     ? STOA_OK
                     : check_inner(schema, fields[at].type));
        const stoa_type_info *field = stoa_type_of(schema, fields[at].type);
        inherit(&outline, field);
        outline.size = stoa_round_up(outline.size, field->alignment) + field->size;
        STOA_TRY(check_size(schema, outline.size));
        if (outline.alignment < field->alignment) {
            outline.alignment = field->alignment;
        }
    }
    outline.size = stoa_round_up(outline.size, outline.alignment);

    stoa_type_info *info = new_info(schema, outline);
    uint32_t offset = 0;
    for (uint32_t at = 0; info && at < count; at++) {
        const stoa_type_info *field = stoa_type_of(schema, fields[at].type);
        offset = stoa_round_up(offset, field->alignment);
        info->members[at] = (stoa_member){.type = fields[at].type, .offset = offset};
        offset += field->size;
        stoa_status status = name_member(schema, info, at, fields[at].name);
        if (status != STOA_OK) {
            discard(schema, info);
            return status;
        }
    }
    return add(schema, info, type);
}

stoa_status stoa_types_array(stoa_schema *schema, stoa_type element, uint32_t length,
                             stoa_type *type) {
    STOA_TRY(check_inner(schema, element));
    const stoa_type_info *inner = stoa_type_of(schema, element);
    uint64_t size = (uint64_t)inner->size * length;
    bool holds_numbers = stoa_innermost_type(schema, inner)->kind <= STOA_KIND_U32;
    STOA_TRY(holds_numbers ? check_size(schema, size) : check_small(schema, size));
    if (length > STOA_MAX_ARRAY_LENGTH) {
        return STOA_FAIL(schema->context, STOA_ERROR_LIMIT,
                         "An array has more than %u elements. Split it.", STOA_MAX_ARRAY_LENGTH);
    }
    if (length == 0) {
        return STOA_FAIL(schema->context, STOA_ERROR_SHAPE,
                         "An array needs a length of at least 1.");
    }
    stoa_type_info outline = {.kind = STOA_KIND_ARRAY,
                              .size = inner->size * length,
                              .alignment = inner->alignment,
                              .length = length,
                              .element = element};
    inherit(&outline, inner);
    return add(schema, new_info(schema, outline), type);
}

stoa_status stoa_types_collection(stoa_schema *schema, stoa_kind kind, stoa_type element,
                                  stoa_type *type) {
    STOA_TRY(check_inner(schema, element));
    stoa_type_info outline = plain_outline(kind);
    outline.element = element;
    outline.item = element;
    if (kind == STOA_KIND_MAP) {
        STOA_TRY(item_of_map(schema, element, &outline.item));
    }
    STOA_TRY(check_small(schema, stoa_type_of(schema, outline.item)->size));
    inherit(&outline, stoa_type_of(schema, element));
    return add(schema, new_info(schema, outline), type);
}
