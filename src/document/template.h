// Entities in one world's layout, but not in the world: what scenes and prefabs are decoded to.
//
// Its entities are numbered from 1. A value refers to one of them by stoa_template_handle(); any
// other handle is spawned as it is.
#ifndef STOA_TEMPLATE_H
#define STOA_TEMPLATE_H

#include "stoa/prefabs.h"
#include "world/world.h"

// The entities that have the same components. The table's `entities` are their template handles.
typedef struct stoa_template_group {
    stoa_table *rows;
    stoa_table *target; // only during a spawn
} stoa_template_group;

typedef struct stoa_template_entry {
    uint32_t group;
    uint32_t row;
    bool is_child;
} stoa_template_entry;

typedef struct stoa_template_link {
    uint32_t child;
    uint32_t parent;
} stoa_template_link;

// How stoa_spawn_prefab() treats a template, which it finds out on first use.
typedef enum stoa_template_form {
    STOA_FORM_UNKNOWN,
    STOA_FORM_PLAIN, // one entity that does not refer to itself
    STOA_FORM_TREE
} stoa_template_form;

struct stoa_template {
    stoa_owned owned;
    STOA_ARRAY(stoa_template_group) groups;
    STOA_ARRAY(stoa_template_entry) entries; // by number, less one
    STOA_ARRAY(stoa_template_link) links;    // in attach order
    stoa_index group_by_key;                 // the index plus one
    uint32_t component_count;                // of the world, when the template was made

    stoa_template_form form;
    STOA_ARRAY(stoa_part) root_parts;
    stoa_bytes root_values; // behind those parts, with refs borrowed from the rows
};

static inline stoa_entity stoa_template_handle(uint32_t number) {
    return stoa_handle_base(0) | number;
}

// The number that a handle stands for; 0 if it is not a template handle.
static inline uint32_t stoa_template_number(stoa_entity entity) {
    return (entity & ~(stoa_entity)STOA_SLOT_MASK) == stoa_handle_base(0) ? stoa_slot_of(entity)
                                                                          : 0;
}

// The new number for an old one; 0 if it has none.
static inline uint32_t stoa_renumber(const stoa_renumbering *renumbering, uint32_t number) {
    uint32_t index = number - renumbering->first;
    return index < renumbering->count ? renumbering->numbers[index] : 0;
}

// After any failure below, a template is good only for stoa_template_destroy().
stoa_status stoa_template_create(stoa_world *world, stoa_template **result);

// Adds `count` numbers. Each must then be filled once, in any order.
stoa_status stoa_template_extend(stoa_world *world, stoa_template *target, uint32_t count);

// Fills a number with copies of parts, which have values and ascend by component.
stoa_status stoa_template_fill(stoa_world *world, stoa_template *target, uint32_t number,
                               const stoa_part *parts, uint32_t count);

// Fills a number with a copy of the first entity of `prefab`, which `overrides` add to or replace
// parts of, and adds copies of the others.
stoa_status stoa_template_graft(stoa_world *world, stoa_template *target, uint32_t number,
                                const stoa_template *prefab, const stoa_part *overrides,
                                uint32_t count);

// Makes a new template that is such a graft. The caller destroys it, even after a failure.
stoa_status stoa_template_vary(stoa_world *world, const stoa_template *prefab,
                               const stoa_part *overrides, uint32_t count, stoa_template **result);

// Fills the new number of one entity of `source` with a copy of it.
stoa_status stoa_template_copy(stoa_world *world, stoa_template *target,
                               const stoa_template *source, uint32_t number,
                               const stoa_renumbering *renumbering);

// Makes a root the last child of `parent`. The caller rules out cycles.
stoa_status stoa_template_attach(stoa_world *world, stoa_template *target, uint32_t child,
                                 uint32_t parent);

#endif
