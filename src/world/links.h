// What the doors into storage do for relations. See storage/link_index.h for where links live.
//
// A change may leave links that lead nowhere, and sources that must follow their target.
// stoa_links_settle() deals with both before the call that made the change returns.
#ifndef STOA_LINKS_H
#define STOA_LINKS_H

#include "storage/link_index.h"
#include "world/command.h"

static inline bool stoa_has_relations(const stoa_world *world) {
    return world->schema.relation_count > 0;
}

// link_parts.c

// Whether a command gives a relation, or is a despawn.
bool stoa_links_concern(const stoa_world *world, const stoa_command *command);

// Fails unless a component's value, which may be NULL, has live targets, or it is no relation.
// With `foresees`, a handle that is yet to be issued counts as live.
stoa_status stoa_links_check(stoa_world *world, stoa_component component, const void *value,
                             bool foresees);

// The same for the parts of a checked command.
stoa_status stoa_links_check_parts(stoa_world *world, stoa_command *command);

// Fails for a relation that is not exclusive, which has no fields to patch.
stoa_status stoa_links_check_patch(stoa_world *world, stoa_component component);

// Makes each list in a command of a live entity take in the links that are held. The new refs are
// temporaries.
stoa_status stoa_links_merge(stoa_world *world, stoa_command *command);

// Leaves out the links of a kernel's command that lead to the dead, and turns its single links for
// relations that are not exclusive into lists. The new refs are temporaries.
stoa_status stoa_links_adapt(stoa_world *world, stoa_command *command);

// Adds one link if that is plain, as plain.h has it. The caller settles.
bool stoa_plain_link(stoa_world *world, stoa_entity source, stoa_component relation,
                     const void *link);

// Readies a checked command for stoa_submit(), which may leave it with nothing more to do.
stoa_status stoa_links_admit(stoa_world *world, stoa_command *command);

// links.c

// The value that a slot has once the queue is applied, for stoa_links_in(); NULL for none.
const void *stoa_links_to_be(const stoa_world *world, uint32_t slot, stoa_component relation);

// Makes a list of the links of two, which the caller must release. It leaves out those that lead
// nowhere, and a target that comes again gives its value to its first link.
stoa_status stoa_links_join(stoa_world *world, stoa_component relation, stoa_links first,
                            stoa_links second, stoa_ref *list);

// Replaces the link at a position of a held or queued list, or appends one, or for NULL removes it.
// The index is not told of a new one.
stoa_status stoa_links_splice(stoa_world *world, uint32_t source, stoa_component relation,
                              uint32_t position, const void *link);

// Makes sure that a despawn can find its sources and, during a walk, queue those that follow it.
// `count` is how many despawns are about to be queued.
stoa_status stoa_links_prepare_despawn(stoa_world *world, uint32_t count);

void stoa_links_do_chores(stoa_world *world);

// Despawns doomed sources and mends broken links. It may pass the cap. If the host has no memory at
// all, the rest waits for the next call.
static inline void stoa_links_settle(stoa_world *world) {
    const stoa_link_index *index = &world->store.link_index;
    if (index->doomed.count > 0 || index->broken.count > 0 || index->is_stale ||
        stoa_link_index_is_loose(index)) {
        stoa_links_do_chores(world);
    }
}

#endif
