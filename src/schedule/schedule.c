// The list of systems, and what each may touch.
#include "schedule/schedule.h"

#include "schema/component.h"
#include "schema/heap.h"

static void free_labels(stoa_store *store, stoa_words *labels) {
    for (uint32_t at = 0; at < labels->count; at++) {
        stoa_heap_release(store->schema, labels->items[at]);
    }
    STOA_FREE(store->context, *labels);
}

void stoa_system_info_free(stoa_schedule *schedule, stoa_system_info *system) {
    stoa_store *store = schedule->store;
    for (uint32_t at = 0; at < system->readers.count; at++) {
        const stoa_stream_reader *reader = &system->readers.items[at];
        stoa_tracker_unwatch(store, schedule->tracker, reader->component, reader);
    }
    // A host may remember what the system at this address was allowed to read.
    store->layout_version++;
    stoa_heap_release(store->schema, system->name);
    free_labels(store, &system->before);
    free_labels(store, &system->after);
    STOA_FREE(store->context, system->readers);
    STOA_FREE(store->context, system->access);
    stoa_release(store->context, system, sizeof *system);
}

stoa_stream_reader *stoa_system_reader(const stoa_system_info *system, stoa_component component,
                                       stoa_stream_kind kind) {
    for (uint32_t at = 0; system && at < system->readers.count; at++) {
        stoa_stream_reader *reader = &system->readers.items[at];
        if (reader->component == component && reader->kind == kind) {
            return reader;
        }
    }
    return NULL;
}

void stoa_schedule_free(stoa_schedule *schedule) {
    stoa_context *context = schedule->store->context;
    for (uint32_t at = 0; at < schedule->systems.count; at++) {
        stoa_system_info_free(schedule, schedule->systems.items[at]);
    }
    if (schedule->step.running_was_removed) {
        stoa_system_info_free(schedule, schedule->step.running);
    }
    for (uint32_t stage = 0; stage < STOA_STAGE_COUNT; stage++) {
        STOA_FREE(context, schedule->order[stage]);
    }
    STOA_FREE(context, schedule->systems);
    stoa_index_free(context, &schedule->by_name);
    STOA_FREE(context, schedule->step.pass);
}

static stoa_status copy_labels(stoa_store *store, stoa_words *labels, const char *const *names,
                               uint32_t count) {
    STOA_TRY(STOA_EXTEND(store->context, *labels, count));
    for (uint32_t at = 0; at < count; at++) {
        STOA_TRY(stoa_heap_make_text(store->schema, names[at], &labels->items[at]));
    }
    return STOA_OK;
}

static stoa_status grant(stoa_schedule *schedule, stoa_system_info *system, stoa_grant granted) {
    stoa_store *store = schedule->store;
    STOA_TRY(stoa_components_check(store->schema, granted.component));
    STOA_TRY(STOA_EXTEND(store->context, system->access, granted.component + 1));
    uint8_t *access = &system->access.items[granted.component];
    uint32_t added = granted.access & ~(uint32_t)*access;
    if (added & (STOA_ACCESS_STREAM | STOA_ACCESS_RECEIVE)) {
        STOA_TRY(stoa_components_check_small(store->schema, granted.component));
    }
    if (added & STOA_ACCESS_STREAM) {
        STOA_TRY(stoa_tracker_watch(store, schedule->tracker, granted.component,
                                    &system->readers.items[system->readers.count]));
        system->readers.count++;
    }
    if (added & STOA_ACCESS_RECEIVE) {
        STOA_TRY(stoa_components_check_unlinked(store->schema, granted.component));
        STOA_TRY(stoa_tracker_receive(store, schedule->tracker, granted.component,
                                      &system->readers.items[system->readers.count]));
        system->readers.count++;
    }
    *access |= (uint8_t)(granted.access | STOA_ACCESS_READ);
    return STOA_OK;
}

static stoa_status fill_system(stoa_schedule *schedule, stoa_system_info *system,
                               const stoa_system_options *options, bool replaces) {
    stoa_store *store = schedule->store;
    STOA_TRY(stoa_heap_make_text(store->schema, options->name, &system->name));
    if (!replaces && stoa_index_find(&schedule->by_name, system->name) != 0) {
        return STOA_FAIL(store->context, STOA_ERROR_SHAPE,
                         "There is already a system called \"%s\". Use another name, or "
                         "replace: true to swap it.",
                         options->name);
    }
    STOA_TRY(copy_labels(store, &system->before, options->before, options->before_count));
    STOA_TRY(copy_labels(store, &system->after, options->after, options->after_count));
    STOA_TRY(STOA_RESERVE(store->context, system->readers,
                          (uint64_t)options->grant_count * STOA_STREAM_KIND_COUNT));
    for (uint32_t at = 0; at < options->grant_count; at++) {
        STOA_TRY(grant(schedule, system, options->grants[at]));
    }
    STOA_TRY(stoa_index_reserve(store->context, &schedule->by_name, 1));
    return STOA_RESERVE(store->context, schedule->systems, 1);
}

static void retire(stoa_schedule *schedule, stoa_system_info *system) {
    if (system == schedule->step.running) {
        schedule->step.running_was_removed = true;
    } else {
        stoa_system_info_free(schedule, system);
    }
}

static void succeed(stoa_schedule *schedule, stoa_system_info *system, stoa_system id) {
    stoa_system_info **place = &schedule->systems.items[stoa_schedule_position(schedule, id)];
    stoa_system_info *former = *place;
    *place = system;
    system->id = id;
    system->enabled = former->enabled;
    system->started = former->started && system->stage == STOA_STAGE_STARTUP;
    for (uint32_t at = 0; at < system->readers.count; at++) {
        stoa_stream_reader *reader = &system->readers.items[at];
        const stoa_stream_reader *old = stoa_system_reader(former, reader->component, reader->kind);
        if (old) {
            // The window of a run that is under way is that run's to read.
            bool is_taken =
                former == schedule->step.running && !old->told && old->position < old->window_end;
            reader->position = is_taken ? old->window_end : old->position;
            reader->lost = old->lost;
        }
    }
    retire(schedule, former);
}

stoa_status stoa_schedule_add(stoa_schedule *schedule, const stoa_system_options *options,
                              bool replaces, bool is_in_walk, stoa_system *system) {
    stoa_context *context = schedule->store->context;
    if (!options->name || options->name[0] == '\0' ||
        (uint32_t)options->stage >= STOA_STAGE_COUNT) {
        return STOA_FAIL(context, STOA_ERROR_SHAPE, "A system needs a name and a valid stage.");
    }
    stoa_system_info *info = stoa_allocate_zeroed(context, sizeof *info);
    if (!info) {
        return STOA_ERROR_LIMIT;
    }
    stoa_status status = fill_system(schedule, info, options, replaces);
    if (status == STOA_OK && is_in_walk) {
        // The walks under way took no shadow of a component that was not streamed when they began.
        status = stoa_tracker_shadow_streams(schedule->store, schedule->tracker);
    }
    if (status != STOA_OK) {
        stoa_system_info_free(schedule, info);
        return status;
    }
    info->stage = options->stage;
    info->enabled = true;
    info->restricted = options->restricted;
    stoa_system former = stoa_index_find(&schedule->by_name, info->name);
    if (former != 0) {
        succeed(schedule, info, former);
    } else {
        info->id = ++schedule->latest_id;
        schedule->systems.items[schedule->systems.count++] = info;
        stoa_index_insert(&schedule->by_name, info->name, info->id);
    }
    schedule->ordered = false;
    *system = info->id;
    return STOA_OK;
}

uint32_t stoa_schedule_position(const stoa_schedule *schedule, stoa_system system) {
    uint32_t low = 0;
    uint32_t high = schedule->systems.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (schedule->systems.items[middle]->id < system) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

stoa_system_info *stoa_schedule_find(const stoa_schedule *schedule, stoa_system system) {
    uint32_t at = stoa_schedule_position(schedule, system);
    bool found = at < schedule->systems.count && schedule->systems.items[at]->id == system;
    return found ? schedule->systems.items[at] : NULL;
}

void stoa_schedule_remove(stoa_schedule *schedule, stoa_system system) {
    stoa_system_info *info = stoa_schedule_find(schedule, system);
    if (!info) {
        return;
    }
    for (uint32_t at = stoa_schedule_position(schedule, system) + 1; at < schedule->systems.count;
         at++) {
        schedule->systems.items[at - 1] = schedule->systems.items[at];
    }
    schedule->systems.count--;
    stoa_index_remove(&schedule->by_name, info->name, system);
    schedule->ordered = false;
    retire(schedule, info);
}

stoa_status stoa_schedule_refuse(const stoa_schedule *schedule, stoa_component component,
                                 stoa_access access) {
    const stoa_store *store = schedule->store;
    const char *verb = access == STOA_ACCESS_WRITE ? "writes" : "reads";
    stoa_record_failure(
        store->context, STOA_ERROR_UNDECLARED,
        "System \"%s\" %s \"%s\" without declaring it. Add it to the system's %s%s.",
        stoa_text_of(store->schema, schedule->restriction->name), verb,
        stoa_component_of(store->schema, component)->name, verb,
        access == STOA_ACCESS_WRITE ? ", or use read() in a view that only reads it" : "");
    store->context->error.component = component;
    return STOA_ERROR_UNDECLARED;
}
