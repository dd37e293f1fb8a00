// Entities in one world's layout, but not in the world: what scenes and prefabs are decoded to.
//
// Its entities are numbered from 1. A value refers to one of them by stoa_template_handle(); any
// other handle is spawned as it is.
#ifndef STOA_TEMPLATE_H
#define STOA_TEMPLATE_H

#include "schema/value.h"
#include "stoa/prefabs.h"
#include "world/insert.h"

// Adds a part that has a value to a list that ascends by component, or replaces the one there.
stoa_status stoa_part_list_put(stoa_context *context, stoa_part_list *list,
                               stoa_component component, const void *value);

// Turns parts from outside into those that a template takes: with values, and ascending. A bare
// part of a component in `held`, which may be NULL, is left out.
stoa_status stoa_parts_arrange(stoa_world *world, const stoa_part *parts, uint32_t count,
                               const stoa_table *held, stoa_part_list *arranged);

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

// The rest of a prefab whose root an entity is.
typedef struct stoa_template_nest {
    uint32_t first; // number
    uint32_t count; // of entities, and of their links
    uint32_t first_link;
} stoa_template_nest;

// How stoa_spawn_prefab() treats a template, which it finds out on first use.
typedef enum stoa_template_form {
    STOA_FORM_UNKNOWN,
    STOA_FORM_PLAIN, // one entity that has no links, and does not refer to itself
    STOA_FORM_TREE
} stoa_template_form;

struct stoa_template {
    stoa_owned owned;
    STOA_ARRAY(stoa_template_group) groups;
    STOA_ARRAY(stoa_template_entry) entries; // by number, less one
    STOA_ARRAY(stoa_template_link) links;    // in attach order
    STOA_ARRAY(stoa_template_nest) nests; // of a prefab file: by number, less one, up to the last
    stoa_index group_by_key;              // the index plus one
    uint32_t component_count;             // of the world, when the template was made
    // It is spawned at once, so links to the dead are left out too. One that is kept needs them, as
    // a restore may bring their targets back.
    bool drops_dead;

    stoa_template_form form;
    stoa_bytes root; // once the form is known, a spawn of the first entity, which owns its refs
    stoa_part_list parts; // room for those of the entity being filled
};

static inline stoa_entity stoa_template_handle(uint32_t number) {
    return stoa_handle_base(0) | number;
}

// The number that a handle stands for; 0 if it is not a template handle.
static inline uint32_t stoa_template_number(stoa_entity entity) {
    return (entity & ~(stoa_entity)STOA_SLOT_MASK) == stoa_handle_base(0) ? stoa_slot_of(entity)
                                                                          : 0;
}

// The table that has an entity's row.
static inline stoa_table *stoa_template_rows(const stoa_template *source, uint32_t number) {
    return source->groups.items[source->entries.items[number - 1].group].rows;
}

// These add `count` numbers, each of which must then be filled once, in any order. After a failure
// in building it, a template is good only for stoa_template_destroy().
stoa_status stoa_template_create(stoa_world *world, uint32_t count, stoa_template **result);
stoa_status stoa_template_extend(stoa_world *world, stoa_template *target, uint32_t count);

// Fills a number with copies of parts. It leaves out links to STOA_NONE, and takes a relation that
// has no other out of the list.
stoa_status stoa_template_fill(stoa_world *world, stoa_template *target, uint32_t number,
                               stoa_part_list *parts);

// Makes a root the last child of `parent`. The caller rules out cycles.
stoa_status stoa_template_attach(stoa_world *world, stoa_template *target, uint32_t child,
                                 uint32_t parent);

// What becomes of the handles in values that are copied.
typedef struct stoa_remapping {
    stoa_entity_map map;
    const void *context;
} stoa_remapping;

// Appends a spawn with the values of a row, of any table. The stream owns their refs, even on
// failure.
stoa_status stoa_stage_row(stoa_world *world, stoa_bytes *stream, const stoa_table *table,
                           uint32_t row, stoa_remapping remapping, stoa_command **command);

// Fills a number with a copy of such a row, and then with overrides, which may be NULL and
// keep their handles.
stoa_status stoa_template_copy_row(stoa_world *world, stoa_template *target, uint32_t number,
                                   const stoa_table *table, uint32_t row, stoa_remapping remapping,
                                   const stoa_part_list *overrides);

// Fills a number with a copy of a living entity, as it will be once the queue is applied.
stoa_status stoa_template_copy_entity(stoa_world *world, stoa_template *target, uint32_t number,
                                      stoa_entity entity, stoa_remapping remapping);

// Lists the stoa_parts that such a copy would have, until the next call. Their refs are borrowed.
stoa_status stoa_parts_to_copy(stoa_world *world, stoa_entity entity, stoa_list *parts);

// Fills a number with a copy of the root of `prefab` and its overrides, and adds the rest of it.
stoa_status stoa_template_copy_prefab(stoa_world *world, stoa_template *target, uint32_t number,
                                      const stoa_template *prefab, const stoa_part_list *overrides);

// Appends a spawn of that root as such a copy would have it, if it came next. See stoa_stage_row().
stoa_status stoa_stage_root(stoa_world *world, stoa_bytes *stream, const stoa_template *target,
                            uint32_t number, const stoa_template *prefab, stoa_command **command);

// Makes a template of one such copy, of any template that is not empty, to be spawned at once.
stoa_status stoa_template_with_overrides(stoa_world *world, const stoa_template *prefab,
                                         const stoa_part_list *overrides, stoa_template **result);

// Finds each group's target, and promises it room. See stoa_insert_promise().
stoa_status stoa_template_promise(stoa_world *world, stoa_room *room, stoa_template *source,
                                  uint32_t writes);

// Instantiates a template that is one tree, under `parent` unless that is STOA_NONE.
stoa_status stoa_template_spawn_tree(stoa_world *world, stoa_template *source, stoa_entity parent,
                                     stoa_entity *root);

#endif
