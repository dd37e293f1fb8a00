// Entities, their components, keys and hierarchy.
//
// During a walk or a freeze, changes that would move rows are queued and applied in order when
// the outermost one ends. Values of held components, keys and parent links change at once.
#ifndef STOA_PUBLIC_ENTITIES_H
#define STOA_PUBLIC_ENTITIES_H

#include "components.h"

// A handle. Its bits are those of a double that holds an integer, so JavaScript reads handles
// straight from memory. A stale handle never becomes alive again.
typedef uint64_t stoa_entity;

#define STOA_NONE ((stoa_entity)0)
#define STOA_MAX_ENTITIES 8388607U

// A list that the world owns, valid until it changes or another call returns a list.
typedef struct stoa_list {
    const void *items;
    uint32_t count;
} stoa_list;

// One component of an edit. When a component is named twice, the later part wins.
typedef struct stoa_part {
    stoa_component component;
    const void *value; // packed; NULL keeps a held value, and otherwise means the defaults
    bool remove;       // takes the component away instead
} stoa_part;

stoa_status stoa_spawn(stoa_world *world, const stoa_part *parts, uint32_t count,
                       stoa_entity *entity);

// Spawns `entity_count` equal entities, all or none.
stoa_status stoa_spawn_batch(stoa_world *world, const stoa_part *parts, uint32_t count,
                             uint32_t entity_count, stoa_list *entities);

// Sets a handle aside. It is not alive until stoa_spawn_reserved().
stoa_status stoa_reserve(stoa_world *world, stoa_entity *entity);
stoa_status stoa_spawn_reserved(stoa_world *world, stoa_entity entity, const stoa_part *parts,
                                uint32_t count);
// Gives up a reserved handle. Any other handle is ignored.
void stoa_unreserve(stoa_world *world, stoa_entity entity);

// Despawns an entity and its descendants. `was_alive` may be NULL. Works at `max_bytes`.
stoa_status stoa_despawn(stoa_world *world, stoa_entity entity, bool *was_alive);

// The same for many, all or none. `were_alive`, which may be NULL, counts those that were alive
// when the call began: each once, even if it lies under another of them.
stoa_status stoa_despawn_each(stoa_world *world, const stoa_entity *entities, uint32_t count,
                              uint32_t *were_alive);

// Adds, replaces and removes components in one move.
stoa_status stoa_edit(stoa_world *world, stoa_entity entity, const stoa_part *parts,
                      uint32_t count);

// Removes one component. `was_held` may be NULL.
stoa_status stoa_remove(stoa_world *world, stoa_entity entity, stoa_component component,
                        bool *was_held);

// One entity's share of a stoa_set().
typedef struct stoa_write {
    stoa_entity entity; // ignored when there is a key
    const stoa_part *parts;
    uint32_t count;
    stoa_ref key; // a string that names one entity, which is created on first write
} stoa_write;

// Applies all the writes or none. Equal values leave their stamps as they were, and stamps of the
// components named are kept per row from now on.
stoa_status stoa_set(stoa_world *world, const stoa_write *writes, uint32_t count);

// Spawns one entity for each write, all or none. Their `entity` and `key` are ignored.
stoa_status stoa_spawn_each(stoa_world *world, const stoa_write *writes, uint32_t count,
                            stoa_list *entities);

bool stoa_alive(const stoa_world *world, stoa_entity entity);

// Tells whether a component is held, and copies it to `value` unless that is NULL. A dead entity
// holds nothing. Refs in the copy last until the world next changes.
stoa_status stoa_get(stoa_world *world, stoa_entity entity, stoa_component component, void *value,
                     bool *held);

// As stoa_get(), but a dead entity and a missing component are failures.
stoa_status stoa_require(stoa_world *world, stoa_entity entity, stoa_component component,
                         void *value);

// A partial write: copy the value with stoa_draft(), change it, and hand it to stoa_update(). The
// component must be held, or queued to be added.
stoa_status stoa_draft(stoa_world *world, stoa_entity entity, stoa_component component,
                       void *value);
stoa_status stoa_update(stoa_world *world, stoa_entity entity, stoa_component component,
                        const void *value);

// How many entities there are, and how many hold a component. Queued changes do not count yet.
uint32_t stoa_size(const stoa_world *world);
stoa_status stoa_count(stoa_world *world, stoa_component component, uint32_t *count);

// Every entity, in ascending slot order.
stoa_status stoa_entities(stoa_world *world, stoa_list *entities);

// The components of an entity; none for a dead one.
stoa_status stoa_components_of(stoa_world *world, stoa_entity entity, stoa_list *components);

// The key of an entity, or 0; and the entity of a key, or STOA_NONE.
stoa_ref stoa_key_of(const stoa_world *world, stoa_entity entity);
stoa_entity stoa_entity_of(const stoa_world *world, const char *key, uint32_t size);

// Makes `child` the last child of `parent`, or a root if that is STOA_NONE.
stoa_status stoa_set_parent(stoa_world *world, stoa_entity child, stoa_entity parent);

// STOA_NONE for a root or a dead entity.
stoa_entity stoa_parent_of(const stoa_world *world, stoa_entity entity);

// The children of an entity, in the order they were attached.
stoa_status stoa_children_of(stoa_world *world, stoa_entity entity, stoa_list *children);

// Every entity without a parent, in ascending slot order.
stoa_status stoa_roots(stoa_world *world, stoa_list *roots);

// Copies an entity, or its whole tree, under the same parent and without keys. References to what
// is copied lead to the copies.
stoa_status stoa_clone(stoa_world *world, stoa_entity entity, bool with_descendants,
                       stoa_entity *copy);

// Queues changes as a walk does, until the matching stoa_unfreeze(). A flush that runs out of
// memory drops the queued spawns and edits that remain; despawns always happen.
void stoa_freeze(stoa_world *world);
stoa_status stoa_unfreeze(stoa_world *world);

#endif
