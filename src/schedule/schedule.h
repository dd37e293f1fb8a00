// Systems, their order, the clock, and the step that is under way.
#ifndef STOA_SCHEDULE_H
#define STOA_SCHEDULE_H

#include "query/tracker.h"
#include "stoa/systems.h"

typedef struct stoa_system_info {
    stoa_system id;
    stoa_ref name;
    stoa_stage stage;
    bool enabled;
    bool restricted;
    bool started;   // a startup system that has had its turn
    bool reported;  // its cycle has been reported
    uint32_t cycle; // the id of the first system of its ordering cycle, or 0
    stoa_words before;
    stoa_words after;
    stoa_bytes access; // by component: stoa_access flags
    // Streams point into this array, so it never grows once they do.
    STOA_ARRAY(stoa_stream_reader) readers;
} stoa_system_info;

typedef struct stoa_step_state {
    bool active;
    bool explicit_stage; // the caller chose the stage, so startup systems run again
    double dt;
    double fixed_dt;
    uint32_t passes[STOA_STAGE_COUNT]; // left to make over each stage
    stoa_stage stage;
    stoa_words pass; // the systems of the pass under way, as they stood when it began
    uint32_t position;
    stoa_system offered;
    stoa_system_info *running;
    bool running_was_removed;
} stoa_step_state;

typedef struct stoa_schedule {
    stoa_store *store;
    stoa_tracker *tracker;
    STOA_ARRAY(stoa_system_info *) systems; // ascending by id
    stoa_index by_name;                     // from a ref to an id
    stoa_words order[STOA_STAGE_COUNT];
    bool started; // the startup stage has had a turn
    bool ordered; // `order` is up to date
    stoa_system latest_id;
    double fixed_dt;
    stoa_clock clock;
    stoa_step_state step;
    const stoa_system_info *restriction; // the system whose access applies now, if any
} stoa_schedule;

void stoa_schedule_free(stoa_schedule *schedule);

stoa_status stoa_schedule_add(stoa_schedule *schedule, const stoa_system_options *options,
                              bool replaces, bool is_in_walk, stoa_system *system);

// A system that is running stays restricted until its run ends, and is freed then.
void stoa_schedule_remove(stoa_schedule *schedule, stoa_system system);

void stoa_system_info_free(stoa_schedule *schedule, stoa_system_info *system);

// NULL if the system, which may be NULL too, does not read that stream.
stoa_stream_reader *stoa_system_reader(const stoa_system_info *system, stoa_component component,
                                       stoa_stream_kind kind);

// The position of the first system whose id is not below `system`.
uint32_t stoa_schedule_position(const stoa_schedule *schedule, stoa_system system);

// NULL for an unknown or removed system.
stoa_system_info *stoa_schedule_find(const stoa_schedule *schedule, stoa_system system);

// Brings `order` and each system's `cycle` up to date.
stoa_status stoa_schedule_sort(stoa_schedule *schedule);

STOA_COLD stoa_status stoa_schedule_refuse(const stoa_schedule *schedule, stoa_component component,
                                           stoa_access access);

// Whether the running system, if any, may do this to a component that exists.
static inline bool stoa_schedule_allows(const stoa_schedule *schedule, stoa_component component,
                                        stoa_access access) {
    const stoa_system_info *system = schedule->restriction;
    return !system ||
           (component < system->access.count && system->access.items[component] & access);
}

// Fails unless it may.
static inline stoa_status stoa_schedule_allow(const stoa_schedule *schedule,
                                              stoa_component component, stoa_access access) {
    return stoa_schedule_allows(schedule, component, access)
               ? STOA_OK
               : stoa_schedule_refuse(schedule, component, access);
}

#endif
