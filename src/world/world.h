// The world: every layer's state in one place, and the checks that public calls share.
#ifndef STOA_WORLD_H
#define STOA_WORLD_H

#include "query/listing.h"
#include "query/notices.h"
#include "query/reader.h"
#include "query/select.h"
#include "schedule/events.h"
#include "schedule/schedule.h"
#include "schema/component.h"
#include "storage/resources.h"
#include "storage/slots.h"
#include "storage/tables.h"
#include "world/threads.h"

// See queue.h.
typedef struct stoa_queue {
    stoa_bytes stream; // of commands, which own their refs
    stoa_words latest; // by slot, if it is STOA_ENTITY_EDITED: the offset of a part, or 0
    bool has_refs;
} stoa_queue;

// A member of something that a later layer made from a world, and that goes when the world does.
typedef struct stoa_owned stoa_owned;
struct stoa_owned {
    void (*destroy)(stoa_world *world, void *object); // must call stoa_world_disown()
    void *object;
    stoa_owned *next;
    stoa_owned **link; // the pointer that leads here
    // For stoa_redefine().
    stoa_words components; // whose types it was made for; its maker frees these
    const char *redefined; // the name of one that has another type now
    bool holds_values;
};

typedef STOA_ARRAY(stoa_part) stoa_part_list;

struct stoa_world {
    stoa_context context;
    stoa_schema schema;
    stoa_store store;
    stoa_views views;
    stoa_notices notices;
    stoa_tracker tracker;
    stoa_selector selector;
    STOA_ARRAY(stoa_reader *) readers;
    STOA_ARRAY(struct stoa_watcher *) followed;
    stoa_schedule schedule;
    stoa_event_queues events;
    stoa_owned *owned; // newest first
    stoa_threads threads;

    stoa_queue queue;
    uint32_t holds;    // walks and freezes under way; changes are queued while there are any
    bool is_planned;   // the command under way has had its room made
    bool has_foreseen; // the transaction being staged has asked for its new handles
    uint32_t freezes;  // how many of those are freezes
    uint32_t batches;  // and how many are batches being filled
    stoa_view *walked; // the views that walks are in, latest first
    uint64_t walks;    // begun so far
    stoa_resource_blocks
        loans; // the resources that are lent, innermost last; each counts as a walk

    uint64_t seed;
    uint64_t random_draws;
    uint64_t kernel_runs;

    stoa_bytes staging; // the stream that a public call writes its arguments as
    stoa_part_list merged_parts;
    stoa_bytes list; // behind the latest stoa_list that a call returned
    uint32_t validation_credit;
};

// Has `destroy(world, object)` called when the world is destroyed, unless it is disowned first.
void stoa_world_own(stoa_world *world, stoa_owned *owned, void *object,
                    void (*destroy)(stoa_world *world, void *object));
void stoa_world_disown(stoa_owned *owned);

// Adds to the `components` of something that is owned.
stoa_status stoa_world_depend(stoa_world *world, stoa_owned *owned, stoa_component component);

// Fails unless `redefined`, the name of a component that has outdated a `thing`, is NULL.
stoa_status stoa_world_check_current(stoa_world *world, const char *redefined, const char *thing);

#ifdef STOA_VALIDATE
// Aborts if an invariant is broken. Large worlds are checked less often, to keep tests linear.
void stoa_world_audit(stoa_world *world);
#else
static inline void stoa_world_audit(stoa_world *world) {
    (void)world;
}
#endif

// Aborts a validating build if what cannot fail has failed.
static inline void stoa_world_expect(bool holds) {
#ifdef STOA_VALIDATE
    if (!holds) {
        __builtin_trap();
    }
#endif
    (void)holds;
}

// Fails unless the component exists and the running system may use it in this way.
static inline stoa_status stoa_world_allow(const stoa_world *world, stoa_component component,
                                           stoa_access access) {
    STOA_TRY(stoa_components_check(&world->schema, component));
    return stoa_schedule_allow(&world->schedule, component, access);
}

// Brings the views' lists of tables up to date.
static STOA_INLINE void stoa_world_refresh(stoa_world *world) {
    stoa_listing_refresh(&world->store, &world->views, world->holds == 0);
}

// The view of every entity, disabled or not, brought up to date.
static inline const stoa_view *stoa_world_everything(stoa_world *world) {
    stoa_world_refresh(world);
    return world->views.all.items[0];
}

// Refreshes the lists, and checks each component of a view. Terms count as writes only if
// `walking`.
stoa_status stoa_world_use_view(stoa_world *world, const stoa_view *view, bool walking);

// Fails if the running system is restricted, for a call that touches every component.
stoa_status stoa_world_allow_everything(stoa_world *world, const char *call);

// Fails during a walk or a freeze.
stoa_status stoa_world_check_idle(stoa_world *world, const char *call);

// Fails unless a walk may write this value to a component's leaf.
stoa_status stoa_world_check_leaf(stoa_world *world, stoa_component component, uint32_t leaf,
                                  const void *value);

// Ends the hold of a walk or a loan. The outermost applies what was queued.
stoa_status stoa_world_leave_walk(stoa_world *world);

// Forgets the innermost loan, and frees its block if that has been removed and has no other.
void stoa_world_drop_loan(stoa_world *world);

// Records STOA_ERROR_DEAD_ENTITY, saying what is wrong with the handle.
STOA_COLD void stoa_world_refuse_entity(stoa_world *world, stoa_entity entity);

// The record of an entity that can be edited: alive, or despawned in the current walk.
static inline stoa_status stoa_world_find(stoa_world *world, stoa_entity entity,
                                          stoa_record **record) {
    *record = stoa_record_of(&world->store, entity);
    if (!*record || !((*record)->flags & STOA_ENTITY_LIVE)) {
        stoa_world_refuse_entity(world, entity);
        return STOA_ERROR_DEAD_ENTITY;
    }
    return STOA_OK;
}

// The table and row to read an entity from. The table is NULL for a dead entity; one that was
// spawned in the current walk is a failure.
stoa_status stoa_world_locate(stoa_world *world, stoa_entity entity, stoa_table **table,
                              uint32_t *row);

// Records STOA_ERROR_MISSING and returns it.
STOA_COLD stoa_status stoa_world_refuse_missing(stoa_world *world, stoa_entity entity,
                                                stoa_component component);

// Empties the world's list buffer and makes room in it. Returns NULL when memory runs out. The cap
// is waived, since a full world must still be able to say what it holds.
void *stoa_world_list(stoa_world *world, uint32_t count, size_t item_size);

#endif
