// World matrices: 16 floats, column-major.
//
// An entity's own matrix comes from its Transform, else its Transform2, else is identity. Its world
// matrix is its parent's times its own. A restricted system must read one of the two components.
#ifndef STOA_PUBLIC_TRANSFORMS_H
#define STOA_PUBLIC_TRANSFORMS_H

#include "queries.h"

// Computes every world matrix, and keeps them until the next step or structural change. Transforms
// written meanwhile are not seen until it is called again.
stoa_status stoa_update_world_matrices(stoa_world *world);

// The kept matrix if there is one; else it climbs to the root. Both ways give the same bits.
stoa_status stoa_world_matrix(stoa_world *world, stoa_entity entity, float *matrix);

// The world matrix of each entity of a view, in walk order.
stoa_status stoa_view_matrices(stoa_world *world, const stoa_view *view, stoa_list *matrices);

// As stoa_set_parent(), and rewrites the child's transform so that its world matrix stays. It goes
// by the latest transforms, queued ones too, and never by kept matrices.
//
// A transform holds no shear: where one is needed, the position and the x axis stay, and the other
// axes are squared to that. A mirror changes the sign of the scale's x. A child with no transform
// is STOA_ERROR_MISSING. A parent whose scale in the world is zero, a Transform2 that would leave
// its plane, and a result that is not finite are STOA_ERROR_SHAPE.
stoa_status stoa_set_parent_keeping_world(stoa_world *world, stoa_entity child, stoa_entity parent);

#endif
