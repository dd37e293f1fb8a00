// Prefabs: templates that are one tree, whose first entity is its root.
//
// stoa_decode_prefab() makes one from a document, and stoa_prefab_compose() from parts and from the
// entities of other templates.
#ifndef STOA_PUBLIC_PREFABS_H
#define STOA_PUBLIC_PREFABS_H

#include "documents.h"

// How the numbers of one template become those of another. References to any others become none.
typedef struct stoa_renumbering {
    uint32_t first;          // the old number that `numbers` starts at
    const uint32_t *numbers; // the new ones
    uint32_t count;
} stoa_renumbering;

// One entity of a prefab: a copy of an entity of `source`, or if that is NULL, of `parts`. An
// entity that nests a prefab brings the children of that along, which are numbered after all the
// nodes.
typedef struct stoa_prefab_node {
    uint32_t parent; // the number of an earlier node, from 1; 0 for the first node
    const stoa_part *parts;
    uint32_t part_count;
    const stoa_template *source;
    uint32_t source_number;
    const stoa_renumbering *renumbering; // must take `source_number` to this node's number
} stoa_prefab_node;

// What an entity field of a part holds to refer to a node. Other handles are spawned as they are.
stoa_entity stoa_prefab_reference(uint32_t number);

stoa_status stoa_prefab_compose(stoa_world *world, const stoa_prefab_node *nodes, uint32_t count,
                                stoa_template **result);

// Spawns a copy of the tree, all or none. `overrides` are added to its root, as by stoa_edit(),
// but links replace all those of their relation. A link of the prefab to the dead is left out.
stoa_status stoa_spawn_prefab(stoa_world *world, stoa_template *prefab, const stoa_part *overrides,
                              uint32_t count, stoa_entity *root);

// The same under a handle from stoa_reserve(), which stays reserved if the call fails.
stoa_status stoa_spawn_prefab_reserved(stoa_world *world, stoa_entity root, stoa_template *prefab,
                                       const stoa_part *overrides, uint32_t count);

// Copies the value that the root would have under some overrides, so that a few of its fields can
// be changed and the result given as one more. Its refs are borrowed, and its references to the
// prefab's own entities mean something only there. STOA_ERROR_MISSING if the root would have none.
stoa_status stoa_prefab_draft(stoa_world *world, const stoa_template *prefab,
                              const stoa_part *overrides, uint32_t count, stoa_component component,
                              void *value);

#endif
