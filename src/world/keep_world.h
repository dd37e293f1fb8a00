// Keeps a child where it is in the world while its parent changes.
#ifndef STOA_KEEP_WORLD_H
#define STOA_KEEP_WORLD_H

#include "world/world.h"

// Rewrites the transform of a living entity that is about to go under the slot `parent`, or to
// become a root for 0. A failure changes nothing.
stoa_status stoa_keep_world(stoa_world *world, stoa_entity child, uint32_t parent);

#endif
