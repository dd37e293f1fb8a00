// Keeps links that lead nowhere from entering the world, where a subscriber or a stream would see
// them before they were mended.
#ifndef STOA_TEMPLATE_LINKS_H
#define STOA_TEMPLATE_LINKS_H

#include "document/spawn/template.h"
#include "world/links.h"

// A link is kept unless its target is STOA_NONE or, with `drops_dead`, a handle that is not alive.

// Whether a value is of a relation, and has no link to keep.
bool stoa_links_none_kept(const stoa_world *world, stoa_component component, const void *value,
                          bool drops_dead);

// Leaves a value that owns its refs with the links to keep, each target once with its last value.
// Only a list of links is changed.
stoa_status stoa_links_sift(stoa_world *world, stoa_component component, void *value,
                            bool drops_dead);

// Whether any link of a template would lead nowhere if it were spawned now.
bool stoa_template_has_broken_links(const stoa_world *world, const stoa_template *source);

#endif
