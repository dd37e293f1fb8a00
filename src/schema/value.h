// Operations on packed values that must follow the refs and handles inside them.
#ifndef STOA_VALUE_H
#define STOA_VALUE_H

#include "schema/schema.h"

#include <string.h>

static inline stoa_ref stoa_load_ref(const void *place) {
    stoa_ref ref;
    memcpy(&ref, place, sizeof ref);
    return ref;
}

// An f32 or an f64.
static inline double stoa_load_float(const stoa_type_info *type, const void *place) {
    if (type->kind == STOA_KIND_F32) {
        float narrow;
        memcpy(&narrow, place, sizeof narrow);
        return (double)narrow;
    }
    double wide;
    memcpy(&wide, place, sizeof wide);
    return wide;
}

// A record or an array has parts; they are numbered from 0 to `length`.
static inline bool stoa_type_has_parts(const stoa_type_info *type) {
    return type->kind == STOA_KIND_RECORD || type->kind == STOA_KIND_ARRAY;
}

static inline const stoa_type_info *stoa_part_type(const stoa_schema *schema,
                                                   const stoa_type_info *type, uint32_t part) {
    return stoa_type_of(schema,
                        type->kind == STOA_KIND_RECORD ? type->members[part].type : type->element);
}

static inline uint32_t stoa_part_offset(const stoa_type_info *type, uint32_t part) {
    return type->kind == STOA_KIND_RECORD ? type->members[part].offset
                                          : part * (type->size / type->length);
}

// The type of an array's elements, through any arrays in between. Any other type is its own.
static inline const stoa_type_info *stoa_innermost_type(const stoa_schema *schema,
                                                        const stoa_type_info *type) {
    while (type->kind == STOA_KIND_ARRAY) {
        type = stoa_type_of(schema, type->element);
    }
    return type;
}

// Writes the defaults of a type of any size. The value does not own its refs.
void stoa_value_set_defaults(const stoa_schema *schema, const stoa_type_info *type, uint8_t *value);

// The same for a record or an array, from the defaults of its parts.
void stoa_value_assemble_defaults(const stoa_schema *schema, const stoa_type_info *type,
                                  uint8_t *value);

void stoa_values_retain_refs(stoa_schema *schema, const stoa_type_info *type, const uint8_t *values,
                             uint32_t count);
void stoa_values_release_refs(stoa_schema *schema, const stoa_type_info *type,
                              const uint8_t *values, uint32_t count);

// Counts one more holder of every ref in `count` consecutive values.
static inline void stoa_values_retain(stoa_schema *schema, const stoa_type_info *type,
                                      const void *values, uint32_t count) {
    if (type->has_refs) {
        stoa_values_retain_refs(schema, type, values, count);
    }
}

static inline void stoa_values_release(stoa_schema *schema, const stoa_type_info *type,
                                       const void *values, uint32_t count) {
    if (type->has_refs) {
        stoa_values_release_refs(schema, type, values, count);
    }
}

// Whether every ref in a value from outside exists and has the type that its place asks for.
bool stoa_value_refs_fit(const stoa_schema *schema, const stoa_type_info *type, const void *value);

// Equality as users mean it: numbers by value, except that NaN equals NaN.
bool stoa_values_match(const stoa_schema *schema, const stoa_type_info *type, const void *left,
                       const void *right);

typedef stoa_entity (*stoa_entity_map)(const void *mapping, stoa_entity entity);

// Rewrites every handle in a value that owns its refs, at any depth. After a failure some handles
// may be rewritten, and the value still owns its refs.
stoa_status stoa_value_remap(stoa_schema *schema, const stoa_type_info *type, void *value,
                             stoa_entity_map map, const void *mapping);

#endif
