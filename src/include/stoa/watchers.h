// Watchers: kept copies of what a user interface shows, which tell when the world differs from
// them.
//
// Comparing is exact however a value was written, and costs what is watched. No component is
// tracked for it, and no state of the world changes. The copies may pass `max_bytes`.
#ifndef STOA_PUBLIC_WATCHERS_H
#define STOA_PUBLIC_WATCHERS_H

#include "queries.h"

typedef struct stoa_watcher stoa_watcher;

typedef enum stoa_watch_kind {
    STOA_WATCH_VALUE,    // of an entity's component
    STOA_WATCH_RESOURCE, // of a component
    STOA_WATCH_CHILDREN, // of an entity, in the order they were attached
    STOA_WATCH_MEMBERS,  // of a view, in slot order
    STOA_WATCH_COUNT     // of a view's members, as a uint32_t
} stoa_watch_kind;

// What is watched. Each kind looks only at the members that it names.
typedef struct stoa_watch_target {
    stoa_entity entity;
    stoa_ref key; // if not 0, the entity is whichever has this key at the time
    stoa_watch_kind kind;
    stoa_component component;
    const stoa_view *view;
} stoa_watch_target;

// A watcher's copy: handles, or else one packed value or none. Its refs are the watcher's.
typedef struct stoa_watched {
    stoa_list list;
    uint32_t version; // changes whenever the copy does
} stoa_watched;

// Makes a watcher with an empty copy, which lives until it or its world is destroyed.
stoa_status stoa_watcher_create(stoa_world *world, const stoa_watch_target *target,
                                stoa_watcher **watcher);

// NULL is ignored.
void stoa_watcher_destroy(stoa_world *world, stoa_watcher *watcher);

// The copy as of the latest update. The pointer is good for as long as the watcher is.
const stoa_watched *stoa_watcher_copy(const stoa_watcher *watcher);

// Brings the copy up to date. Values are compared bit for bit. An entity that is dead, or whose
// spawn is still queued, holds nothing. The running system must be allowed to read what is watched.
stoa_status stoa_watcher_update(stoa_world *world, stoa_watcher *watcher);

// Has stoa_watchers_poll() report a watcher by `label`, or no longer if that is 0, which cannot
// fail.
stoa_status stoa_watcher_follow(stoa_world *world, stoa_watcher *watcher, uint32_t label);

// Updates every watcher that is followed. Lists the uint32_t labels of those whose copy has changed
// since they were last listed or began to be followed.
stoa_status stoa_watchers_poll(stoa_world *world, stoa_list *labels);

#endif
