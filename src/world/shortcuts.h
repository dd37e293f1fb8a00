// Shortcuts to the values of one entity, for a host's random access.
#ifndef STOA_SHORTCUTS_H
#define STOA_SHORTCUTS_H

#include "world/world.h"

// A float or an integer in a component. The caller vouches that there is one.
typedef struct stoa_number_place {
    stoa_component component;
    uint32_t leaf;
    uint32_t offset; // in the leaf's cell
    stoa_kind kind;
} stoa_number_place;

// Both return false, and do nothing, for all but an allowed access to a component that is held.
// stoa_require() and stoa_update() then do it, or say why not.
bool stoa_field_read(stoa_world *world, stoa_entity entity, stoa_number_place place, double *value);

// Converts as a JavaScript typed array does.
bool stoa_field_write(stoa_world *world, stoa_entity entity, stoa_number_place place, double value);

// The same for stoa_get() of a component that exists.
bool stoa_shortcut_get(stoa_world *world, stoa_entity entity, stoa_component component,
                       uint8_t *value);

// A partial write of the leaves whose bits are set, for a component that has no refs. There is room
// for a second value after `value`.
stoa_status stoa_shortcut_patch(stoa_world *world, stoa_entity entity, stoa_component component,
                                uint8_t *value, uint32_t leaves);

#endif
