// Follows a type and a tree together. Recursion is bounded by the depth of the tree.
#include "document/decode/decoder.h"

#include "base/copy.h"
#include "base/unicode.h"
#include "schema/heap.h"

#include <math.h>

// The least number that rounds to infinity as an f32.
#define F32_OVERFLOW 0x1.ffffffp127

static bool read_float(const cJSON *node, double limit, double *number) {
    if (node->type != cJSON_String) {
        *number = node->valuedouble;
        return node->type == cJSON_Number && fabs(*number) < limit;
    }
    bool negative = node->valuestring[0] == '-';
    if (strcmp(node->valuestring + negative, "Infinity") == 0) {
        *number = negative ? -INFINITY : INFINITY;
        return true;
    }
    *number = NAN;
    return strcmp(node->valuestring, "NaN") == 0;
}

static bool decode_float(const stoa_type_info *type, const cJSON *node, uint8_t *value) {
    double wide;
    if (!read_float(node, type->kind == STOA_KIND_F32 ? F32_OVERFLOW : INFINITY, &wide)) {
        return false;
    }
    if (type->kind == STOA_KIND_F32) {
        float narrow = (float)wide;
        memcpy(value, &narrow, sizeof narrow);
    } else {
        memcpy(value, &wide, sizeof wide);
    }
    return true;
}

static bool is_whole(const cJSON *node) {
    return node->type == cJSON_Number && floor(node->valuedouble) == node->valuedouble;
}

static bool decode_integer(const stoa_type_info *type, const cJSON *node, uint8_t *value) {
    bool is_signed =
        type->kind == STOA_KIND_I8 || type->kind == STOA_KIND_I16 || type->kind == STOA_KIND_I32;
    double range = (double)(1ULL << 8 * type->size);
    double least = is_signed ? -range / 2 : 0;
    if (!is_whole(node) || node->valuedouble < least || node->valuedouble >= least + range) {
        return false;
    }
    // Little-endian, so the low bytes come first.
    int64_t integer = (int64_t)node->valuedouble;
    stoa_copy_cell(value, &integer, type->size);
    return true;
}

stoa_status stoa_decode_reference(stoa_decoder *decoder, const cJSON *node, uint32_t *number) {
    stoa_ref name = 0;
    if (node->type == cJSON_String) {
        STOA_TRY(
            stoa_document_intern_string(decoder->document, STOA_STRING, node->valuestring, &name));
    }
    *number = stoa_document_find(decoder->document, stoa_tree_whole(node), name);
    return STOA_OK;
}

static stoa_status decode_entity(stoa_decoder *decoder, const cJSON *node, uint8_t *value) {
    uint32_t number;
    STOA_TRY(stoa_decode_reference(decoder, node, &number));
    stoa_entity entity = decoder->handles && number != 0 ? decoder->handles[number - 1]
                                                         : stoa_prefab_reference(number);
    memcpy(value, &entity, sizeof entity);
    return STOA_OK;
}

// The index of a member, or the type's length. Files mostly keep the order of the fields, so the
// search starts from `first`.
static uint32_t find_member(const stoa_schema *schema, const stoa_type_info *type, const char *name,
                            uint32_t first, bool any_case) {
    uint32_t size = 0;
    while (name[size] != '\0') {
        size++;
    }
    for (uint32_t step = first; step < first + type->length; step++) {
        uint32_t at = step < type->length ? step : step - type->length;
        const stoa_blob *known = stoa_blob_of(schema, type->members[at].name);
        if (known->size == size &&
            (any_case ? stoa_equal_ignoring_case((const char *)known->content, name, size)
                      : !stoa_bytes_differ(known->content, (const uint8_t *)name, size))) {
            return at;
        }
    }
    return type->length;
}

static uint32_t find_field(const stoa_schema *schema, const stoa_type_info *type, const char *name,
                           uint32_t first) {
    uint32_t field = find_member(schema, type, name, first, false);
    return field < type->length ? field : find_member(schema, type, name, 0, true);
}

// Two keys that differ in case could fill one field.
static stoa_status check_not_filled(const stoa_decoder *decoder, const stoa_type_info *type,
                                    const stoa_path *path, uint32_t field) {
    for (const cJSON *other = path->outer->node->child; other != path->node; other = other->next) {
        if (find_field(decoder->schema, type, other->string, field) == field) {
            return stoa_mismatch(decoder, path, "is the same field as \"%.60s\". Keep one.",
                                 other->string);
        }
    }
    return STOA_OK;
}

static stoa_status decode_record(stoa_decoder *decoder, const stoa_type_info *type,
                                 const stoa_path *path, uint8_t *value) {
    uint64_t filled = 0; // a bit for each field modulo 64
    uint32_t next = 0;
    for (stoa_path inner = {path, path->node->child, 0}; inner.node;
         inner.node = inner.node->next) {
        uint32_t field = find_field(decoder->schema, type, inner.node->string, next);
        if (field == type->length) {
            if (decoder->options.skip_unknown) {
                continue;
            }
            return stoa_mismatch_field(decoder, &inner, type);
        }
        if (filled >> field % 64 & 1) {
            STOA_TRY(check_not_filled(decoder, type, &inner, field));
        }
        filled |= 1ULL << field % 64;
        next = field + 1;
        const stoa_member *member = &type->members[field];
        STOA_TRY(stoa_decode_value(decoder, member->type, &inner, value + member->offset));
    }
    return STOA_OK;
}

// Decodes the children of a node into consecutive items: elements, or a map's keys and elements.
static stoa_status decode_items(stoa_decoder *decoder, const stoa_type_info *type,
                                const stoa_path *path, uint8_t *items) {
    bool keyed = type->kind == STOA_KIND_MAP;
    const stoa_type_info *item = stoa_type_of(decoder->schema, keyed ? type->item : type->element);
    stoa_children children = {.parent = path->node};
    for (stoa_path inner = {.outer = path};; inner.index++) {
        STOA_TRY(stoa_tree_next(&decoder->document->arena, &children));
        inner.node = children.current;
        if (!inner.node) {
            return STOA_OK;
        }
        // The elements of an array have their defaults already.
        if (type->kind != STOA_KIND_ARRAY) {
            stoa_copy_value(items, item->defaults, item->size);
        }
        if (keyed) {
            STOA_TRY(stoa_document_intern_string(decoder->document, STOA_STRING, inner.node->string,
                                                 items));
        }
        uint32_t offset = keyed ? item->members[1].offset : 0;
        STOA_TRY(stoa_decode_value(decoder, type->element, &inner, items + offset));
        items += item->size;
    }
}

static stoa_status decode_collection(stoa_decoder *decoder, stoa_type type, const stoa_path *path,
                                     uint8_t *value) {
    const stoa_schema *schema = decoder->schema;
    const stoa_type_info *layout = stoa_type_of(schema, type);
    uint64_t size =
        (uint64_t)stoa_tree_length(path->node) * stoa_type_of(schema, layout->item)->size;
    if (size > INT32_MAX) {
        return stoa_document_fail(decoder->document, STOA_WHOLE, STOA_ERROR_LIMIT,
                                  "%.100s has a list or a map of more than 2 GB. Split it.",
                                  decoder->component_name);
    }
    uint8_t *items = stoa_arena_take(&decoder->document->arena, size);
    if (!items) {
        return STOA_ERROR_LIMIT;
    }
    STOA_TRY(decode_items(decoder, layout, path, items));
    return stoa_document_intern(decoder->document, type, items, (uint32_t)size, value);
}

static stoa_status decode_json(stoa_decoder *decoder, const stoa_path *path, uint8_t *value) {
    const cJSON *node = path->node;
    uint8_t truth = node->type == cJSON_True;
    switch (node->type) {
    case cJSON_Number:
        if (isinf(node->valuedouble)) {
            return stoa_mismatch_type(decoder, path, STOA_JSON);
        }
        return stoa_document_intern(decoder->document, STOA_JSON_NUMBER, &node->valuedouble,
                                    sizeof(double), value);
    case cJSON_String:
        return stoa_document_intern_string(decoder->document, STOA_JSON_STRING, node->valuestring,
                                           value);
    case cJSON_Array:
        return decode_collection(decoder, STOA_JSON_ARRAY, path, value);
    case cJSON_Object:
        return decode_collection(decoder, STOA_JSON_OBJECT, path, value);
    default:
        return stoa_document_intern(decoder->document, STOA_JSON_BOOL, &truth, sizeof truth, value);
    }
}

// Decodes the kinds that need no memory, and tells whether the node fits.
static bool decode_plain(const stoa_schema *schema, const stoa_type_info *type, const cJSON *node,
                         uint8_t *value) {
    if (type->kind == STOA_KIND_F32 || type->kind == STOA_KIND_F64) {
        return decode_float(type, node, value);
    }
    if (type->kind >= STOA_KIND_I8 && type->kind <= STOA_KIND_U32) {
        return decode_integer(type, node, value);
    }
    if (type->kind == STOA_KIND_BOOL) {
        *value = node->type == cJSON_True;
        return node->type == cJSON_True || node->type == cJSON_False;
    }
    if (type->kind == STOA_KIND_ENUM && node->type == cJSON_String) {
        uint64_t index = find_member(schema, type, node->valuestring, 0, false);
        stoa_copy_cell(value, &index, type->size);
        return index < type->length;
    }
    return type->size == 0 && node->type == cJSON_True;
}

stoa_status stoa_decode_value(stoa_decoder *decoder, stoa_type type, const stoa_path *path,
                              uint8_t *value) {
    const stoa_type_info *layout = stoa_type_of(decoder->schema, type);
    const cJSON *node = path->node;
    stoa_kind kind = layout->kind;
    // A null stands for the defaults, and an array is replaced whole.
    if (decoder->is_patch && (node->type == cJSON_NULL || kind == STOA_KIND_ARRAY)) {
        stoa_value_set_defaults(decoder->schema, layout, value);
    }
    if (node->type == cJSON_NULL || decode_plain(decoder->schema, layout, node, value)) {
        return STOA_OK;
    }
    if ((kind == STOA_KIND_RECORD || kind == STOA_KIND_TAG) && node->type == cJSON_Object) {
        return decode_record(decoder, layout, path, value);
    }
    if (kind == STOA_KIND_STRING && node->type == cJSON_String) {
        return stoa_document_intern_string(decoder->document, STOA_STRING, node->valuestring,
                                           value);
    }
    if (kind == STOA_KIND_ENTITY && (node->type == cJSON_String || is_whole(node))) {
        return decode_entity(decoder, node, value);
    }
    if (kind == STOA_KIND_ARRAY && node->type == cJSON_Array &&
        stoa_tree_length(node) == layout->length) {
        return decode_items(decoder, layout, path, value);
    }
    if ((kind == STOA_KIND_LIST && node->type == cJSON_Array) ||
        (kind == STOA_KIND_MAP && node->type == cJSON_Object)) {
        return decode_collection(decoder, type, path, value);
    }
    if (kind == STOA_KIND_JSON) {
        return decode_json(decoder, path, value);
    }
    return stoa_mismatch_type(decoder, path, type);
}
