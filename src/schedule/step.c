// Moves the clock, offers systems one at a time, and advances their stream positions.
#include "schedule/step.h"

#include "schema/component.h"
#include "schema/heap.h"

#include <float.h>
#include <math.h>

// Rounding must not cost a fixed step: three steps of 0.1 are due in 0.3.
#define STEP_TOLERANCE 1e-9

// Everything that can fail happens here, before the clock moves.
static stoa_status open_step(stoa_schedule *schedule, double dt) {
    stoa_context *context = schedule->store->context;
    if (!(dt >= 0 && dt <= DBL_MAX)) {
        return STOA_FAIL(
            context, STOA_ERROR_SHAPE,
            "dt must be a finite number, zero or more. A first animation frame can "
            "give less, so pass Math.max(dt, 0), and 0 while there is no earlier frame.");
    }
    stoa_step_state *step = &schedule->step;
    STOA_TRY(stoa_schedule_sort(schedule));
    step->pass.count = 0;
    STOA_TRY(STOA_RESERVE_WAIVED(context, step->pass, schedule->systems.count));
    *step = (stoa_step_state){.active = true, .dt = dt, .fixed_dt = dt, .pass = step->pass};
    return STOA_OK;
}

// Time beyond the last catch-up is dropped, or a slow frame would make the next one slower.
static uint32_t take_fixed_steps(stoa_schedule *schedule, double dt) {
    stoa_clock *clock = &schedule->clock;
    clock->accumulator += dt;
    double due = floor(clock->accumulator / schedule->fixed_dt + STEP_TOLERANCE);
    clock->accumulator -= due * schedule->fixed_dt;
    if (!(clock->accumulator > 0 && clock->accumulator < schedule->fixed_dt)) {
        clock->accumulator = 0;
    }
    clock->alpha = clock->accumulator / schedule->fixed_dt;
    return due < STOA_MAX_CATCH_UPS ? (uint32_t)due : STOA_MAX_CATCH_UPS;
}

stoa_status stoa_schedule_begin_tick(stoa_schedule *schedule, stoa_step step, double dt) {
    STOA_TRY(open_step(schedule, dt));
    schedule->store->matrices_are_kept = false;
    schedule->clock.tick++;
    schedule->clock.time += dt;
    schedule->store->now.at = schedule->clock.time;

    uint32_t *passes = schedule->step.passes;
    passes[STOA_STAGE_STARTUP] = 1;
    if (step == STOA_STEP_FIXED) {
        passes[STOA_STAGE_FIXED_UPDATE] = 1;
        return STOA_OK;
    }
    if (schedule->fixed_dt > 0) {
        passes[STOA_STAGE_FIXED_UPDATE] = take_fixed_steps(schedule, dt);
        schedule->step.fixed_dt = schedule->fixed_dt;
    }
    passes[STOA_STAGE_UPDATE] = 1;
    passes[STOA_STAGE_CLEANUP] = 1;
    return STOA_OK;
}

stoa_status stoa_schedule_begin_stage(stoa_schedule *schedule, stoa_stage stage, double dt) {
    if ((uint32_t)stage >= STOA_STAGE_COUNT) {
        return STOA_FAIL(schedule->store->context, STOA_ERROR_SHAPE, "There is no such stage.");
    }
    STOA_TRY(open_step(schedule, dt));
    schedule->step.passes[stage] = 1;
    schedule->step.explicit_stage = true;
    return STOA_OK;
}

// A pass works from its own copy of the order, so systems can come and go while it runs.
static stoa_status begin_pass(stoa_schedule *schedule) {
    stoa_step_state *step = &schedule->step;
    STOA_TRY(stoa_schedule_sort(schedule));
    const stoa_words *order = &schedule->order[step->stage];
    step->pass.count = 0;
    step->position = 0;
    step->passes[step->stage]--;
    schedule->started |= step->stage == STOA_STAGE_STARTUP;
    STOA_TRY(STOA_RESERVE_WAIVED(schedule->store->context, step->pass, order->count));
    if (step->stage == STOA_STAGE_FIXED_UPDATE) {
        schedule->clock.fixed_tick++;
    }
    for (uint32_t at = 0; at < order->count; at++) {
        step->pass.items[step->pass.count++] = order->items[at];
    }
    return STOA_OK;
}

static bool take_turn(const stoa_step_state *step, stoa_system_info *system) {
    // One that was replaced during the pass may have left its stage.
    if (!system || !system->enabled || system->stage != step->stage ||
        (system->started && !step->explicit_stage)) {
        return false;
    }
    system->started = system->stage == STOA_STAGE_STARTUP;
    return true;
}

stoa_status stoa_schedule_next(stoa_schedule *schedule, stoa_run *run) {
    stoa_step_state *step = &schedule->step;
    stoa_schedule_end_run(schedule);
    *run = (stoa_run){0};
    while (step->active) {
        if (step->position < step->pass.count) {
            step->offered = step->pass.items[step->position++];
            if (take_turn(step, stoa_schedule_find(schedule, step->offered))) {
                bool is_fixed = step->stage == STOA_STAGE_FIXED_UPDATE;
                *run = (stoa_run){is_fixed ? step->fixed_dt : step->dt, step->offered};
                return STOA_OK;
            }
        } else if (step->passes[step->stage] > 0) {
            stoa_status status = begin_pass(schedule);
            if (status != STOA_OK) {
                stoa_schedule_abandon(schedule);
                return status;
            }
        } else if (step->stage == STOA_STAGE_CLEANUP) {
            stoa_schedule_abandon(schedule);
        } else {
            step->stage++;
        }
    }
    return STOA_OK;
}

void stoa_schedule_abandon(stoa_schedule *schedule) {
    stoa_schedule_end_run(schedule);
    schedule->step.active = false;
    schedule->step.offered = 0;
}

static stoa_stream *stream_of(const stoa_schedule *schedule, const stoa_stream_reader *reader) {
    return stoa_tracker_stream(schedule->tracker, reader->component, reader->kind);
}

void stoa_schedule_suspend_access(stoa_schedule *schedule, bool suspended) {
    const stoa_system_info *system = schedule->step.running;
    schedule->restriction = system && system->restricted && !suspended ? system : NULL;
}

void stoa_schedule_begin_run(stoa_schedule *schedule, stoa_system id, bool reads_backlogs) {
    stoa_schedule_end_run(schedule);
    stoa_system_info *system = stoa_schedule_find(schedule, id);
    schedule->step.running = system;
    stoa_schedule_suspend_access(schedule, false);
    // What the run itself writes waits for the next one, so that no write is seen twice or never.
    for (uint32_t at = 0; system && at < system->readers.count; at++) {
        stoa_stream_reader *reader = &system->readers.items[at];
        reader->window_end = reads_backlogs ? stream_of(schedule, reader)->end : reader->position;
    }
}

void stoa_schedule_end_run(stoa_schedule *schedule) {
    stoa_system_info *system = schedule->step.running;
    if (!system) {
        return;
    }
    for (uint32_t at = 0; at < system->readers.count; at++) {
        stoa_stream_reader *reader = &system->readers.items[at];
        if (reader->position < reader->window_end && !reader->told) {
            reader->position = reader->window_end;
            stoa_stream_compact(schedule->store, stream_of(schedule, reader));
        }
        reader->told = false;
    }
    if (schedule->step.running_was_removed) {
        stoa_system_info_free(schedule, system);
    }
    schedule->step.running_was_removed = false;
    schedule->step.running = NULL;
    schedule->restriction = NULL;
}

// What messages call each kind of stream.
static const struct {
    const char *call;
    const char *verb;
    const char *rows;
} WORDS[STOA_STREAM_KIND_COUNT] = {
    [STOA_STREAM_WRITES] = {"since", "stream", "writes"},
    [STOA_STREAM_EVENTS] = {"receive", "receive", "events"},
};

stoa_status stoa_schedule_read(stoa_schedule *schedule, stoa_component component,
                               stoa_stream_kind kind, stoa_list *rows) {
    const stoa_store *store = schedule->store;
    STOA_TRY(stoa_components_check(store->schema, component));
    const stoa_system_info *system = schedule->step.running;
    if (!system) {
        return STOA_FAIL(store->context, STOA_ERROR_STATE,
                         "%s() works only while its system runs. Call it inside run().",
                         WORDS[kind].call);
    }
    const char *system_name = stoa_text_of(store->schema, system->name);
    const char *name = stoa_component_of(store->schema, component)->name;
    stoa_stream_reader *reader = stoa_system_reader(system, component, kind);
    if (!reader) {
        stoa_record_failure(store->context, STOA_ERROR_NOT_STREAMED,
                            "System \"%s\" does not %s \"%s\". Add it to the system's %ss.",
                            system_name, WORDS[kind].verb, name, WORDS[kind].verb);
    } else if (reader->lost) {
        reader->lost = false;
        reader->told = true;
        stoa_record_failure(store->context, STOA_ERROR_LIMIT,
                            "System \"%s\" fell behind on \"%s\", and the oldest %s were "
                            "dropped. Run it more often, remove it while it is not needed, or "
                            "raise maxBytes if the world is full.",
                            system_name, name, WORDS[kind].rows);
    } else {
        reader->told = false;
        *rows = stoa_stream_window(stream_of(schedule, reader), reader);
        return STOA_OK;
    }
    store->context->error.component = component;
    return store->context->error.status;
}

void stoa_schedule_rewind(stoa_schedule *schedule) {
    schedule->clock = (stoa_clock){0};
    schedule->started = false;
    schedule->store->now.at = 0;
    for (uint32_t at = 0; at < schedule->systems.count; at++) {
        schedule->systems.items[at]->started = false;
    }
}
