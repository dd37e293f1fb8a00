// Systems, the clock, streams, resources and events.
//
// The world decides what runs and the caller runs it:
//
//     stoa_step_begin(world, STOA_STEP_FULL, dt);
//     while (stoa_step_next(world, &run) == STOA_OK && run.system != 0) {
//         stoa_run_begin(world);
//         ...the work of run.system...
//         stoa_run_end(world);
//     }
#ifndef STOA_PUBLIC_SYSTEMS_H
#define STOA_PUBLIC_SYSTEMS_H

#include "queries.h"

typedef enum stoa_stage {
    STOA_STAGE_STARTUP, // each of its systems runs once
    STOA_STAGE_FIXED_UPDATE,
    STOA_STAGE_UPDATE,
    STOA_STAGE_CLEANUP,
    STOA_STAGE_COUNT
} stoa_stage;

typedef enum stoa_access {
    STOA_ACCESS_READ = 1,
    STOA_ACCESS_WRITE = 2,
    STOA_ACCESS_STREAM = 4, // for stoa_since()
    STOA_ACCESS_RECEIVE = 8 // for stoa_receive()
} stoa_access;

// Any access implies reading.
typedef struct stoa_grant {
    stoa_component component;
    stoa_access access;
} stoa_grant;

typedef struct stoa_system_options {
    const char *name;
    const char *const *before; // names of systems in the same stage; unknown ones are ignored
    const char *const *after;
    const stoa_grant *grants;
    uint32_t before_count;
    uint32_t after_count;
    uint32_t grant_count;
    stoa_stage stage;
    bool restricted; // only the grants are allowed
} stoa_system_options;

// A system's id is never 0 and never reused.
typedef uint32_t stoa_system;

stoa_status stoa_system_add(stoa_world *world, const stoa_system_options *options,
                            stoa_system *system);

// Swaps the system of that name, or adds it. It keeps its id and so its place, whether it is
// enabled, and the backlogs that it still declares. A startup system that has run stays so. A run
// that is under way ends under the old declaration.
stoa_status stoa_system_replace(stoa_world *world, const stoa_system_options *options,
                                stoa_system *system);

// These ignore an unknown system, which counts as disabled.
void stoa_system_remove(stoa_world *world, stoa_system system);
void stoa_system_enable(stoa_world *world, stoa_system system, bool enabled);
bool stoa_system_enabled(const stoa_world *world, stoa_system system);

// A stage's systems: by their constraints, then in the order they were added.
stoa_status stoa_system_order(stoa_world *world, stoa_stage stage, stoa_list *systems);

// Takes the members of an ordering cycle that has not been reported yet; none if there is no such.
stoa_status stoa_next_cycle(stoa_world *world, stoa_list *systems);

typedef enum stoa_step {
    STOA_STEP_FULL,  // a tick: startup, the fixed steps that are due, update and cleanup
    STOA_STEP_FIXED, // a tick: startup and one fixed step
} stoa_step;

#define STOA_MAX_CATCH_UPS 8U

stoa_status stoa_step_begin(stoa_world *world, stoa_step step, double dt);

// Begins a pass over one stage that moves no clock.
stoa_status stoa_stage_begin(stoa_world *world, stoa_stage stage, double dt);

typedef struct stoa_run {
    double dt;
    stoa_system system; // 0 when the step is over
} stoa_run;

// Offers the next enabled system, which the caller may skip. A failure ends the step.
stoa_status stoa_step_next(stoa_world *world, stoa_run *run);

// Ends a step early. Does nothing outside one.
void stoa_step_abandon(stoa_world *world);

// Bracket the run of the system on offer: its access applies, and its backlogs are consumed.
void stoa_run_begin(stoa_world *world);
void stoa_run_end(stoa_world *world);

// Begins work that an earlier run of a system left over: its access applies until stoa_run_end(),
// and its backlogs wait.
void stoa_run_resume(stoa_world *world, stoa_system system);

// Lifts or restores the running system's restrictions, for code that is not its own.
void stoa_suspend_access(stoa_world *world, bool suspended);

// Fails unless the running system, if any, has this access.
stoa_status stoa_check_access(stoa_world *world, stoa_component component, stoa_access access);

// Fails in a walk, a freeze or a step, where whole-world calls are not allowed.
stoa_status stoa_check_between_steps(stoa_world *world, const char *call);

typedef struct stoa_clock {
    double tick;        // steps begun
    double time;        // the sum of their lengths
    double accumulator; // time that no fixed step has used yet
    double alpha;       // the accumulator as a fraction of a fixed step
    double fixed_tick;  // passes of the fixed stage begun
} stoa_clock;

const stoa_clock *stoa_clock_of(const stoa_world *world);

// A backlog may hold this many writes or events, or four for each entity if that is more.
#define STOA_MIN_BACKLOG 1048576U

// The writes to a component between the start of the running system's last run and the start of
// this one, oldest first, as rows of one cell. Fails once after writes were dropped.
stoa_status stoa_since(stoa_world *world, stoa_component component, stoa_list *rows);

// Sets a singleton, or removes it if the part says so. One that is set is overwritten in place.
stoa_status stoa_set_resource(stoa_world *world, const stoa_part *part);

// The packed value, valid until the resource changes, or NULL.
stoa_status stoa_resource(stoa_world *world, stoa_component component, const void **value);

// The same, but one that is not set is STOA_ERROR_MISSING. With STOA_ACCESS_WRITE, anything in the
// value but its refs may be written until the next call.
stoa_status stoa_require_resource(stoa_world *world, stoa_component component, stoa_access access,
                                  void **value);

// Overwrites one leaf of a resource with its packed value, refs included.
stoa_status stoa_store_resource_leaf(stoa_world *world, stoa_component component, uint32_t leaf,
                                     const void *value);

// As stoa_require_resource(), but the value lasts until stoa_return_resource(), and the rules of a
// walk hold meanwhile. If the resource is removed the value stays usable, and setting it again
// fills the same one. Loans nest.
stoa_status stoa_lend_resource(stoa_world *world, stoa_component component, stoa_access access,
                               void **value);

// Ends the latest loan, and fails as stoa_walk_end() may.
stoa_status stoa_return_resource(stoa_world *world);

// The components that are set as resources.
stoa_status stoa_resources(stoa_world *world, stoa_list *components);

// An event from a system is readable until the next step begins. Any other waits for that step.
stoa_status stoa_emit(stoa_world *world, const stoa_part *part);

// The readable events of a component, packed one after another.
stoa_status stoa_events(stoa_world *world, stoa_component component, stoa_list *values);

// The events emitted between the start of the running system's last run, or its adding, and the
// start of this run, oldest first and packed one after another. They are valid until the next is
// emitted or the run ends. Fails once after events were dropped.
stoa_status stoa_receive(stoa_world *world, stoa_component component, stoa_list *values);

#endif
