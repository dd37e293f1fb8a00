// Relations: links from a source to targets, which never dangle.
//
// A relation is a component, so views, subscriptions, files and snapshots treat it as one. A link
// is a record of a STOA_ENTITY named "target" and a field named "value", which may be a STOA_TAG.
// The type of an exclusive relation is such a record, and that of any other a list of them.
//
// Adding a list keeps the links that are held, and replaces the value of each whose target is given
// again; stoa_set() replaces them all. A dead target is STOA_ERROR_DEAD_ENTITY, and a part with no
// value STOA_ERROR_SHAPE. A walk must not write the first leaf, which has the targets.
//
// Dropping a despawned target's links may pass `max_bytes`. If the allocator itself fails, the
// despawn stands, and the links go with the next change that finds memory.
#ifndef STOA_PUBLIC_RELATIONS_H
#define STOA_PUBLIC_RELATIONS_H

#include "queries.h"

// What becomes of a link when its target is despawned.
typedef enum stoa_link_rule {
    STOA_REMOVE_LINK,
    STOA_DESPAWN_SOURCE
} stoa_link_rule;

// As stoa_register(), for a type of links.
stoa_status stoa_register_relation(stoa_world *world, const char *name, stoa_type type,
                                   const stoa_component_options *options, stoa_link_rule rule,
                                   stoa_component *relation);

// Makes a link, or replaces its value. `link` is one packed link, whatever the kind of relation.
stoa_status stoa_add_link(stoa_world *world, stoa_entity source, stoa_component relation,
                          const void *link);

// Whether a source has a link to a target. A dead entity has none.
stoa_status stoa_has_link(stoa_world *world, stoa_entity source, stoa_component relation,
                          stoa_entity target, bool *has_link);

// Removes one link, and with the last the relation. `had_link` may be NULL.
stoa_status stoa_remove_link(stoa_world *world, stoa_entity source, stoa_component relation,
                             stoa_entity target, bool *had_link);

// The targets of a source, in the order they were linked.
stoa_status stoa_targets_of(stoa_world *world, stoa_entity source, stoa_component relation,
                            stoa_list *targets);

// The sources of a target that pass a filter, disabled or not, in slot order.
stoa_status stoa_sources_of(stoa_world *world, stoa_entity target, stoa_component relation,
                            const stoa_term *filter, uint32_t filter_count, stoa_list *sources);

#endif
