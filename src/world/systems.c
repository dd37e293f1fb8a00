// The public calls for systems and steps: checks, then the schedule does the work.
#include "schedule/step.h"
#include "world/world.h"

stoa_status stoa_system_add(stoa_world *world, const stoa_system_options *options,
                            stoa_system *system) {
    return stoa_schedule_add(&world->schedule, options, false, world->holds > world->freezes,
                             system);
}

stoa_status stoa_system_replace(stoa_world *world, const stoa_system_options *options,
                                stoa_system *system) {
    return stoa_schedule_add(&world->schedule, options, true, world->holds > world->freezes,
                             system);
}

void stoa_system_remove(stoa_world *world, stoa_system system) {
    stoa_schedule_remove(&world->schedule, system);
}

void stoa_system_enable(stoa_world *world, stoa_system system, bool enabled) {
    stoa_system_info *info = stoa_schedule_find(&world->schedule, system);
    if (info) {
        info->enabled = enabled;
    }
}

bool stoa_system_enabled(const stoa_world *world, stoa_system system) {
    const stoa_system_info *info = stoa_schedule_find(&world->schedule, system);
    return info && info->enabled;
}

stoa_status stoa_system_order(stoa_world *world, stoa_stage stage, stoa_list *systems) {
    if ((uint32_t)stage >= STOA_STAGE_COUNT) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "There is no such stage.");
    }
    STOA_TRY(stoa_schedule_sort(&world->schedule));
    *systems = (stoa_list){world->schedule.order[stage].items, world->schedule.order[stage].count};
    return STOA_OK;
}

stoa_status stoa_next_cycle(stoa_world *world, stoa_list *systems) {
    const stoa_schedule *schedule = &world->schedule;
    STOA_TRY(stoa_schedule_sort(&world->schedule));
    stoa_system *members = stoa_world_list(world, schedule->systems.count, sizeof *members);
    if (!members) {
        return STOA_ERROR_LIMIT;
    }
    uint32_t cycle = 0;
    for (uint32_t at = 0; cycle == 0 && at < schedule->systems.count; at++) {
        cycle = schedule->systems.items[at]->reported ? 0 : schedule->systems.items[at]->cycle;
    }
    *systems = (stoa_list){members, 0};
    for (uint32_t at = 0; cycle != 0 && at < schedule->systems.count; at++) {
        stoa_system_info *system = schedule->systems.items[at];
        if (system->cycle == cycle) {
            system->reported = true;
            members[systems->count++] = system->id;
        }
    }
    return STOA_OK;
}

stoa_status stoa_step_begin(stoa_world *world, stoa_step step, double dt) {
    STOA_TRY(stoa_check_between_steps(world, step == STOA_STEP_FIXED ? "fixedStep" : "step"));
    STOA_TRY(stoa_schedule_begin_tick(&world->schedule, step, dt));
    stoa_events_advance(&world->store, &world->events);
    return STOA_OK;
}

stoa_status stoa_stage_begin(stoa_world *world, stoa_stage stage, double dt) {
    STOA_TRY(stoa_check_between_steps(world, "runStage"));
    return stoa_schedule_begin_stage(&world->schedule, stage, dt);
}

stoa_status stoa_step_next(stoa_world *world, stoa_run *run) {
    return stoa_schedule_next(&world->schedule, run);
}

void stoa_step_abandon(stoa_world *world) {
    stoa_schedule_abandon(&world->schedule);
}

void stoa_run_begin(stoa_world *world) {
    stoa_schedule_begin_run(&world->schedule, world->schedule.step.offered, true);
}

void stoa_run_resume(stoa_world *world, stoa_system system) {
    stoa_schedule_begin_run(&world->schedule, system, false);
}

void stoa_run_end(stoa_world *world) {
    stoa_schedule_end_run(&world->schedule);
}

void stoa_suspend_access(stoa_world *world, bool suspended) {
    stoa_schedule_suspend_access(&world->schedule, suspended);
}

const stoa_clock *stoa_clock_of(const stoa_world *world) {
    return &world->schedule.clock;
}

stoa_status stoa_since(stoa_world *world, stoa_component component, stoa_list *rows) {
    return stoa_schedule_read(&world->schedule, component, STOA_STREAM_WRITES, rows);
}

stoa_status stoa_receive(stoa_world *world, stoa_component component, stoa_list *values) {
    return stoa_schedule_read(&world->schedule, component, STOA_STREAM_EVENTS, values);
}
