// The order of slots, for the other files of this folder.
#ifndef STOA_WORLD_ORDER_H
#define STOA_WORLD_ORDER_H

#include "world/world.h"

// Lists the living entities of a view in ascending slot order.
stoa_status stoa_view_by_slot(stoa_world *world, const stoa_view *view, stoa_list *entities);

#endif
