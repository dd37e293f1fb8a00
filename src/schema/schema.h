// The types, variable-length values and components of one world.
#ifndef STOA_SCHEMA_H
#define STOA_SCHEMA_H

#include "base/array.h"
#include "base/index.h"
#include "stoa/entities.h"

// The first fourteen equal the ids of the plain types: STOA_KIND_F32 is STOA_F32.
typedef enum stoa_kind {
    STOA_KIND_TAG,
    STOA_KIND_F32,
    STOA_KIND_F64,
    STOA_KIND_I8,
    STOA_KIND_U8,
    STOA_KIND_I16,
    STOA_KIND_U16,
    STOA_KIND_I32,
    STOA_KIND_U32,
    STOA_KIND_BOOL,
    STOA_KIND_ENTITY,
    STOA_KIND_STRING,
    STOA_KIND_OBJECT,
    STOA_KIND_JSON,
    STOA_KIND_LIST,
    STOA_KIND_MAP,
    STOA_KIND_ENUM,
    STOA_KIND_RECORD,
    STOA_KIND_ARRAY
} stoa_kind;

// A field of a record, or a name of an enum.
typedef struct stoa_member {
    stoa_ref name;
    stoa_type type;
    uint32_t offset;
} stoa_member;

typedef struct stoa_type_info {
    stoa_type id;
    stoa_kind kind;
    uint32_t size;
    uint32_t alignment;
    uint32_t depth;
    uint32_t length;   // members of a record or an enum, elements of an array
    stoa_type element; // of an array, a list or a map
    stoa_type item;    // what a ref's content repeats: a list's element, a map's {key, value}
    bool has_refs;     // in the packed value itself
    bool has_entities; // at any depth
    bool has_objects;  // at any depth
    bool is_link;      // a record of a "target", which is an entity, and a "value"
    // Of the structure and the names, but not the defaults; the same in every world.
    uint64_t shape;
    stoa_member *members;
    uint8_t *defaults; // packed, with zeroed padding; NULL for a large type
} stoa_type_info;

// A large type can only be that of a resource, or of a part of one.
static inline bool stoa_type_is_large(const stoa_type_info *type) {
    return type->size > STOA_MAX_VALUE_SIZE;
}

// What a stoa_ref stands for.
typedef struct stoa_blob {
    uint32_t references;
    uint32_t hash;
    uint32_t size;
    stoa_type type;
    uint32_t depth;
    uint32_t serial;               // tells it from the blobs that had its ref before
    _Alignas(8) uint8_t content[]; // followed by a zero byte
} stoa_blob;

typedef struct stoa_heap_slot {
    stoa_blob *blob;
    stoa_ref next; // in the free list, or in the list of released objects
} stoa_heap_slot;

typedef struct stoa_heap {
    STOA_ARRAY(stoa_heap_slot) slots;
    stoa_index by_hash;
    stoa_words temporaries;
    uint32_t latest_serial;
    stoa_ref first_free;
    stoa_ref first_released_object;
} stoa_heap;

// A part of a component that is not a record, and so has a column.
typedef struct stoa_leaf {
    stoa_type type;
    uint32_t offset;
    uint32_t size;
} stoa_leaf;

typedef struct stoa_component_info {
    const char *name;
    const char *short_name; // the full name, if the short one is reserved
    stoa_ref name_ref;
    stoa_type type;
    const stoa_type_info *layout;
    uint64_t key; // a hash of the name: the same in every world
    uint32_t version;
    bool transient;
    bool is_relation;
    bool despawns_sources;        // when their target goes
    STOA_ARRAY(stoa_leaf) leaves; // depth first
    stoa_words aliases;           // refs
} stoa_component_info;

typedef struct stoa_schema {
    stoa_context *context;
    stoa_heap heap;
    STOA_ARRAY(stoa_type_info *) types;
    STOA_ARRAY(stoa_component_info) components;
    stoa_index component_by_name; // from a ref to the id plus one
    uint32_t relation_count;
    bool has_dooming_relations; // some of them despawn their sources
} stoa_schema;

// Adds the plain types and the built-in components. Free the schema even if this fails.
stoa_status stoa_schema_init(stoa_schema *schema, stoa_context *context);
void stoa_schema_free(stoa_schema *schema);

// The pointer stays valid as long as the schema.
static inline const stoa_type_info *stoa_type_of(const stoa_schema *schema, stoa_type type) {
    return schema->types.items[type];
}

// The type of one link of a relation.
static inline const stoa_type_info *stoa_link_type_of(const stoa_schema *schema,
                                                      const stoa_type_info *layout) {
    return layout->kind == STOA_KIND_LIST ? stoa_type_of(schema, layout->item) : layout;
}

// The pointer stays valid until another component is registered.
static inline const stoa_component_info *stoa_component_of(const stoa_schema *schema,
                                                           stoa_component component) {
    return &schema->components.items[component];
}

#endif
