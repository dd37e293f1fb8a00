// The public calls for types, refs and components: checks, then the schema does the work.
#include "base/unicode.h"
#include "schema/heap.h"
#include "schema/type.h"
#include "schema/value.h"
#include "world/world.h"

stoa_status stoa_type_default(stoa_world *world, stoa_type base, const void *value,
                              stoa_type *type) {
    return stoa_types_default(&world->schema, base, value, type);
}

stoa_status stoa_type_enum(stoa_world *world, const char *const *names, uint32_t count,
                           stoa_type *type) {
    return stoa_types_enum(&world->schema, names, count, type);
}

stoa_status stoa_type_record(stoa_world *world, const stoa_field *fields, uint32_t count,
                             stoa_type *type) {
    return stoa_types_record(&world->schema, fields, count, type);
}

stoa_status stoa_type_array(stoa_world *world, stoa_type element, uint32_t length,
                            stoa_type *type) {
    return stoa_types_array(&world->schema, element, length, type);
}

stoa_status stoa_type_list(stoa_world *world, stoa_type element, stoa_type *type) {
    return stoa_types_collection(&world->schema, STOA_KIND_LIST, element, type);
}

stoa_status stoa_type_map(stoa_world *world, stoa_type element, stoa_type *type) {
    return stoa_types_collection(&world->schema, STOA_KIND_MAP, element, type);
}

// An unknown type reads as a tag, which has no size, fields or items.
static const stoa_type_info *known_type(const stoa_world *world, stoa_type type) {
    return stoa_type_of(&world->schema, type < world->schema.types.count ? type : STOA_TAG);
}

uint32_t stoa_type_size(const stoa_world *world, stoa_type type) {
    return known_type(world, type)->size;
}

uint32_t stoa_type_offset(const stoa_world *world, stoa_type record, uint32_t field) {
    const stoa_type_info *info = known_type(world, record);
    return info->kind == STOA_KIND_RECORD && field < info->length ? info->members[field].offset : 0;
}

stoa_type stoa_type_item(const stoa_world *world, stoa_type type) {
    return known_type(world, type)->item;
}

static bool content_fits(const stoa_world *world, stoa_type type, const uint8_t *content,
                         uint32_t size) {
    const stoa_type_info *info = known_type(world, type);
    if (type == STOA_JSON_BOOL || type == STOA_JSON_NUMBER) {
        return size == info->size;
    }
    if (info->kind != STOA_KIND_LIST && info->kind != STOA_KIND_MAP) {
        return info->kind == STOA_KIND_STRING && stoa_is_text(content, size);
    }
    const stoa_type_info *item = known_type(world, info->item);
    if (size % item->size != 0) {
        return false;
    }
    for (uint32_t at = 0; item->has_refs && at < size; at += item->size) {
        if (!stoa_value_refs_fit(&world->schema, item, content + at)) {
            return false;
        }
    }
    return true;
}

stoa_status stoa_make(stoa_world *world, stoa_type type, const void *content, uint32_t size,
                      stoa_ref *ref) {
    if (!content_fits(world, type, content, size)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "Those %u bytes are not the content of a value of type %u.", size, type);
    }
    STOA_TRY(stoa_heap_make(&world->schema, type, content, size, ref));
    return stoa_heap_defer_release(&world->schema, *ref);
}

stoa_status stoa_make_object(stoa_world *world, stoa_ref *ref) {
    // Room first: the host must never hear of the release of an object it was not given.
    STOA_TRY(STOA_RESERVE(&world->context, world->schema.heap.temporaries, 1));
    STOA_TRY(stoa_heap_make_object(&world->schema, ref));
    return stoa_heap_defer_release(&world->schema, *ref);
}

stoa_status stoa_hold(stoa_world *world, stoa_ref ref) {
    if (!stoa_heap_holds(&world->schema, ref)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "Ref %u has been released.", ref);
    }
    stoa_heap_retain(&world->schema, ref);
    return stoa_heap_defer_release(&world->schema, ref);
}

void stoa_release_temporaries(stoa_world *world) {
    stoa_heap_release_temporaries(&world->schema);
}

stoa_ref stoa_next_released_object(stoa_world *world) {
    return stoa_heap_next_released_object(&world->schema);
}

// An unknown ref reads as the empty one.
static const stoa_blob *known_blob(const stoa_world *world, stoa_ref ref) {
    return stoa_blob_of(&world->schema, stoa_heap_holds(&world->schema, ref) ? ref : 0);
}

const void *stoa_ref_content(const stoa_world *world, stoa_ref ref) {
    return known_blob(world, ref)->content;
}

uint32_t stoa_ref_size(const stoa_world *world, stoa_ref ref) {
    return known_blob(world, ref)->size;
}

stoa_type stoa_ref_type(const stoa_world *world, stoa_ref ref) {
    return known_blob(world, ref)->type;
}

stoa_status stoa_register(stoa_world *world, const char *name, stoa_type type,
                          const stoa_component_options *options, stoa_component *component) {
    uint32_t known = world->schema.components.count;
    STOA_TRY(stoa_components_add(&world->schema, name, type, options, component));
    if (stoa_component_of(&world->schema, *component)->is_relation) {
        return STOA_FAIL(
            &world->context, STOA_ERROR_SHAPE,
            "\"%s\" is already registered as a relation. Share one definition, or rename one.",
            name);
    }
    return stoa_components_set_options(&world->schema, *component,
                                       *component < known ? options : NULL);
}

stoa_status stoa_lookup(stoa_world *world, const char *name, stoa_component *component) {
    size_t size = strlen(name);
    STOA_TRY(stoa_components_find(&world->schema, name, (uint32_t)size, false, component));
    if (*component != STOA_NO_COMPONENT) {
        return STOA_OK;
    }
    stoa_record_failure(&world->context, STOA_ERROR_UNKNOWN_COMPONENT,
                        "No component is called \"%s\". Check the spelling, or register it first.",
                        name);
    STOA_TRY(stoa_blame(&world->context, name, size));
    return STOA_ERROR_UNKNOWN_COMPONENT;
}

const char *stoa_component_name(const stoa_world *world, stoa_component component) {
    bool known = component < world->schema.components.count;
    return known ? stoa_component_of(&world->schema, component)->name : NULL;
}

const char *stoa_component_short_name(const stoa_world *world, stoa_component component) {
    bool known = component < world->schema.components.count;
    return known ? stoa_component_of(&world->schema, component)->short_name : NULL;
}
