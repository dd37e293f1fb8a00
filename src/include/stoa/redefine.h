// Giving a component another type while its world lives, as a hot reload must.
//
// The host copies the values out, converts each as it sees fit, and hands them back. Both calls
// are for between steps, outside any walk.
#ifndef STOA_PUBLIC_REDEFINE_H
#define STOA_PUBLIC_REDEFINE_H

#include "relations.h"

// Counts every value of a component that the world holds: on entities, as events, in the backlogs
// of systems and as a resource. Unless `values` is NULL, packs them there too, with borrowed refs.
stoa_status stoa_copy_values(stoa_world *world, stoa_component component, void *values,
                             uint32_t *count);

// Gives a component a new type and options, which may be NULL. `values` are the new forms of those
// that stoa_copy_values() gives now, in that order. Their refs are new, or kept with stoa_hold().
// A relation stays one, and takes `rule`; any other component ignores that.
//
// Handles, the order of rows, views and subscriptions stay, and every value counts as written.
// Kernels, spatial indexes and change readers that use the values are STOA_ERROR_STATE from then
// on. So is this call while the world has a template, or notices that are still to be taken.
stoa_status stoa_redefine(stoa_world *world, stoa_component component, stoa_type type,
                          const stoa_component_options *options, stoa_link_rule rule,
                          const void *values, uint32_t count);

#endif
