// The checks that public calls share, and their messages.
#include "world/world.h"

stoa_status stoa_world_use_view(stoa_world *world, const stoa_view *view, bool walking) {
    stoa_world_refresh(world);
    if (!world->schedule.restriction) {
        return STOA_OK;
    }
    for (uint32_t at = 0; walking && at < view->data.count; at++) {
        stoa_term term = view->data.items[at];
        if (stoa_term_writes(term)) {
            STOA_TRY(stoa_schedule_allow(&world->schedule, term.component, STOA_ACCESS_WRITE));
        }
    }
    for (uint32_t at = 0; at < view->terms.count; at++) {
        stoa_term term = view->terms.items[at];
        if (stoa_term_has_component(term)) {
            STOA_TRY(stoa_schedule_allow(&world->schedule, term.component, STOA_ACCESS_READ));
        }
    }
    return STOA_OK;
}

stoa_status stoa_world_allow_everything(stoa_world *world, const char *call) {
    if (world->schedule.restriction) {
        return STOA_FAIL(&world->context, STOA_ERROR_UNDECLARED,
                         "%s touches every component, so a system that declares its access cannot "
                         "call it. Call it from a system that declares none.",
                         call);
    }
    return STOA_OK;
}

stoa_status stoa_world_check_idle(stoa_world *world, const char *call) {
    if (world->holds > 0) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "%s is not allowed during a walk or a freeze. Call it after that ends.",
                         call);
    }
    return STOA_OK;
}

stoa_status stoa_world_check_current(stoa_world *world, const char *redefined, const char *thing) {
    if (redefined) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "\"%s\" has been redefined since this %s was made. Make a new one.",
                         redefined, thing);
    }
    return STOA_OK;
}

stoa_status stoa_check_between_steps(stoa_world *world, const char *call) {
    STOA_TRY(stoa_world_check_idle(world, call));
    if (world->schedule.step.active) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "%s is not allowed while systems run. Call it after the step returns.",
                         call);
    }
    return STOA_OK;
}

stoa_status stoa_check_access(stoa_world *world, stoa_component component, stoa_access access) {
    return stoa_world_allow(world, component, access);
}

// The number that users see.
static unsigned long long number_of(stoa_entity entity) {
    return (entity ^ STOA_HANDLE_EXPONENT) + (1ULL << 52);
}

void stoa_world_refuse_entity(stoa_world *world, stoa_entity entity) {
    if (entity >> 52 != STOA_HANDLE_EXPONENT >> 52) {
        stoa_record_failure(&world->context, STOA_ERROR_DEAD_ENTITY,
                            "%s is not an entity. Pass a handle from spawn(), or a key in use.",
                            entity == STOA_NONE ? "NONE" : "That number");
        return;
    }
    const stoa_record *record = stoa_record_of(&world->store, entity);
    const char *reason = "is not alive. Check it with alive() first";
    if ((entity ^ world->store.handle_base) >> STOA_WORLD_SHIFT != 0) {
        reason = "belongs to another world. Use it with the world that spawned it";
    } else if (record && record->flags == STOA_ENTITY_RESERVED) {
        reason = "is only reserved. Apply its command buffer first";
    }
    stoa_record_failure(&world->context, STOA_ERROR_DEAD_ENTITY, "Entity %llu %s.",
                        number_of(entity), reason);
}

stoa_status stoa_world_refuse_missing(stoa_world *world, stoa_entity entity,
                                      stoa_component component) {
    stoa_record_failure(&world->context, STOA_ERROR_MISSING,
                        "Entity %llu has no \"%s\". Add it first, or check with has().",
                        number_of(entity), stoa_component_of(&world->schema, component)->name);
    world->context.error.component = component;
    return STOA_ERROR_MISSING;
}

stoa_status stoa_world_locate(stoa_world *world, stoa_entity entity, stoa_table **table,
                              uint32_t *row) {
    const stoa_record *record = stoa_record_of(&world->store, entity);
    *table = record ? stoa_table_of(&world->store, record) : NULL;
    *row = record ? record->row : 0;
    if (stoa_record_alive(record) && !*table) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "Entity %llu was spawned in the current walk or freeze. Read it after "
                         "that ends.",
                         number_of(entity));
    }
    return STOA_OK;
}

void *stoa_world_list(stoa_world *world, uint32_t count, size_t item_size) {
    world->list.count = 0;
    stoa_status status =
        STOA_RESERVE_WAIVED(&world->context, world->list, (uint64_t)count * item_size + 1);
    return status == STOA_OK ? world->list.items : NULL;
}
