// Walks packed values by their types. Recursion is bounded by STOA_MAX_DEPTH.
#include "schema/value.h"

#include "schema/heap.h"

void stoa_value_set_defaults(const stoa_schema *schema, const stoa_type_info *type,
                             uint8_t *value) {
    if (type->defaults) {
        memcpy(value, type->defaults, type->size);
    } else {
        stoa_value_assemble_defaults(schema, type, value);
    }
}

STOA_COLD void stoa_value_assemble_defaults(const stoa_schema *schema, const stoa_type_info *type,
                                            uint8_t *value) {
    bool is_array = type->kind == STOA_KIND_ARRAY;
    uint32_t end = 0;
    for (uint32_t part = 0; part < (is_array ? 1 : type->length); part++) {
        const stoa_type_info *inner = stoa_part_type(schema, type, part);
        uint32_t offset = stoa_part_offset(type, part);
        memset(value + end, 0, offset - end);
        stoa_value_set_defaults(schema, inner, value + offset);
        end = offset + inner->size;
    }
    // Each copy doubles the elements that are there.
    while (is_array && end < type->size) {
        uint32_t size = end < type->size - end ? end : type->size - end;
        memcpy(value + end, value, size);
        end += size;
    }
    memset(value + end, 0, type->size - end);
}

void stoa_values_retain_refs(stoa_schema *schema, const stoa_type_info *type, const uint8_t *values,
                             uint32_t count) {
    for (uint32_t at = 0; at < count; at++, values += type->size) {
        if (!stoa_type_has_parts(type)) {
            stoa_heap_retain(schema, stoa_load_ref(values));
            continue;
        }
        for (uint32_t part = 0; part < type->length; part++) {
            stoa_values_retain(schema, stoa_part_type(schema, type, part),
                               values + stoa_part_offset(type, part), 1);
        }
    }
}

void stoa_values_release_refs(stoa_schema *schema, const stoa_type_info *type,
                              const uint8_t *values, uint32_t count) {
    for (uint32_t at = 0; at < count; at++, values += type->size) {
        if (!stoa_type_has_parts(type)) {
            stoa_heap_release(schema, stoa_load_ref(values));
            continue;
        }
        for (uint32_t part = 0; part < type->length; part++) {
            stoa_values_release(schema, stoa_part_type(schema, type, part),
                                values + stoa_part_offset(type, part), 1);
        }
    }
}

static bool ref_fits(const stoa_schema *schema, const stoa_type_info *type, stoa_ref ref) {
    if (ref == 0 || !stoa_heap_holds(schema, ref)) {
        return ref == 0;
    }
    stoa_type actual = stoa_blob_of(schema, ref)->type;
    switch (type->kind) {
    case STOA_KIND_STRING:
        return actual == STOA_STRING;
    case STOA_KIND_JSON:
        return actual >= STOA_JSON_BOOL && actual <= STOA_JSON_OBJECT;
    default:
        return stoa_type_of(schema, actual) == type;
    }
}

bool stoa_value_refs_fit(const stoa_schema *schema, const stoa_type_info *type, const void *value) {
    if (!type->has_refs) {
        return true;
    }
    if (!stoa_type_has_parts(type)) {
        return ref_fits(schema, type, stoa_load_ref(value));
    }
    for (uint32_t part = 0; part < type->length; part++) {
        if (!stoa_value_refs_fit(schema, stoa_part_type(schema, type, part),
                                 (const uint8_t *)value + stoa_part_offset(type, part))) {
            return false;
        }
    }
    return true;
}

bool stoa_values_match(const stoa_schema *schema, const stoa_type_info *type, const void *left,
                       const void *right) {
    const uint8_t *left_bytes = left;
    const uint8_t *right_bytes = right;
    if (type->kind == STOA_KIND_F32 || type->kind == STOA_KIND_F64) {
        double first = stoa_load_float(type, left);
        double second = stoa_load_float(type, right);
        return first == second || (first != first && second != second);
    }
    if (type->kind == STOA_KIND_BOOL) {
        return !*left_bytes == !*right_bytes;
    }
    if (!stoa_type_has_parts(type)) {
        return memcmp(left, right, type->size) == 0;
    }
    for (uint32_t part = 0; part < type->length; part++) {
        uint32_t offset = stoa_part_offset(type, part);
        if (!stoa_values_match(schema, stoa_part_type(schema, type, part), left_bytes + offset,
                               right_bytes + offset)) {
            return false;
        }
    }
    return true;
}

// Blobs are shared and immutable, so the rewritten items become a new one.
static stoa_status remap_items(stoa_schema *schema, void *place, stoa_entity_map map,
                               const void *mapping) {
    stoa_ref old_ref = stoa_load_ref(place);
    if (old_ref == 0) {
        return STOA_OK;
    }
    const stoa_blob *blob = stoa_blob_of(schema, old_ref);
    const stoa_type_info *item = stoa_type_of(schema, stoa_type_of(schema, blob->type)->item);
    uint32_t size = blob->size;
    uint8_t *items = stoa_allocate(schema->context, size);
    if (!items) {
        return STOA_ERROR_LIMIT;
    }
    memcpy(items, blob->content, size);
    stoa_values_retain(schema, item, items, size / item->size);

    stoa_status status = STOA_OK;
    for (uint32_t at = 0; at < size && status == STOA_OK; at += item->size) {
        status = stoa_value_remap(schema, item, items + at, map, mapping);
    }
    stoa_ref new_ref = 0;
    if (status == STOA_OK) {
        status = stoa_heap_make(schema, blob->type, items, size, &new_ref);
    }
    if (status == STOA_OK) {
        memcpy(place, &new_ref, sizeof new_ref);
        stoa_heap_release(schema, old_ref);
    }
    stoa_values_release(schema, item, items, size / item->size);
    stoa_release(schema->context, items, size);
    return status;
}

stoa_status stoa_value_remap(stoa_schema *schema, const stoa_type_info *type, void *value,
                             stoa_entity_map map, const void *mapping) {
    if (!type->has_entities) {
        return STOA_OK;
    }
    if (type->kind == STOA_KIND_ENTITY) {
        stoa_entity entity;
        memcpy(&entity, value, sizeof entity);
        entity = map(mapping, entity);
        memcpy(value, &entity, sizeof entity);
        return STOA_OK;
    }
    if (!stoa_type_has_parts(type)) {
        return remap_items(schema, value, map, mapping);
    }
    for (uint32_t part = 0; part < type->length; part++) {
        STOA_TRY(stoa_value_remap(schema, stoa_part_type(schema, type, part),
                                  (uint8_t *)value + stoa_part_offset(type, part), map, mapping));
    }
    return STOA_OK;
}
