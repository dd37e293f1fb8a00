// Registers components and resolves their names.
#ifndef STOA_COMPONENT_H
#define STOA_COMPONENT_H

#include "schema/schema.h"

stoa_status stoa_components_add(stoa_schema *schema, const char *name, stoa_type type,
                                const stoa_component_options *options, stoa_component *component);
void stoa_components_free(stoa_schema *schema);

// Describes a component under a new type and options, for stoa_components_exchange(). The caller
// frees whichever description it is left with.
stoa_status stoa_components_revise(stoa_schema *schema, stoa_component component, stoa_type type,
                                   const stoa_component_options *options,
                                   stoa_component_info *info);
void stoa_components_exchange(stoa_schema *schema, stoa_component component,
                              stoa_component_info *info);
void stoa_component_info_free(stoa_schema *schema, stoa_component_info *info);

// Does nothing for NULL, or to a built-in component.
stoa_status stoa_components_set_options(stoa_schema *schema, stoa_component component,
                                        const stoa_component_options *options);

// Fails unless a relation can have this type.
stoa_status stoa_components_check_link(const stoa_schema *schema, const char *name, stoa_type type);

// Finds a component by full name, then by alias if `in_file`, then by short name. Yields
// STOA_NO_COMPONENT for an unknown name, and fails only for an ambiguous short one. A full name
// costs a hash lookup; any other, a pass over the components.
stoa_status stoa_components_find(const stoa_schema *schema, const char *name, uint32_t size,
                                 bool in_file, stoa_component *component);

// Several components may share an alias, of which stoa_components_find() yields the first. This
// yields the one after `owner`, or STOA_NO_COMPONENT.
stoa_component stoa_components_next_owner(const stoa_schema *schema, stoa_ref name,
                                          stoa_component owner);

// Fails unless the id is one of this schema's components.
static inline stoa_status stoa_components_check(const stoa_schema *schema,
                                                stoa_component component) {
    if (component >= schema->components.count) {
        return STOA_FAIL(schema->context, STOA_ERROR_UNKNOWN_COMPONENT,
                         "%u is not a component of this world. Register it first.", component);
    }
    return STOA_OK;
}

// Records that a component of `size` bytes is too large for anything but a resource.
STOA_COLD void stoa_components_refuse_large(const stoa_schema *schema, const char *name,
                                            uint32_t size);

// Fails unless it is also small enough for entities and events.
static inline stoa_status stoa_components_check_small(const stoa_schema *schema,
                                                      stoa_component component) {
    STOA_TRY(stoa_components_check(schema, component));
    const stoa_component_info *info = stoa_component_of(schema, component);
    if (stoa_type_is_large(info->layout)) {
        stoa_components_refuse_large(schema, info->name, info->layout->size);
        return STOA_ERROR_LIMIT;
    }
    return STOA_OK;
}

// Fails for a relation, as a resource or an event, whose links nothing would keep true.
stoa_status stoa_components_check_unlinked(const stoa_schema *schema, stoa_component component);

#endif
