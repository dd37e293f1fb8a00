// The steps of a run, and the results that it leaves.
#include "kernel/run/instance.h"

#include "kernel/maths/maths.h"
#include "kernel/syntax/spelling.h"

#include <string.h>

static stoa_status begin_walk(stoa_world *world, stoa_kernel *kernel) {
    STOA_TRY(stoa_walk_begin(world, kernel->view));
    stoa_random_key(world->seed, world->kernel_runs++, kernel->plan.key);
    return STOA_OK;
}

// Not inlined, so that a run without effects does not pay for its frame.
STOA_APART static stoa_status begin_strips(stoa_world *world, stoa_kernel *kernel) {
    STOA_TRY(stoa_effects_reserve(world, &kernel->effects, stoa_view_size(kernel->view)));
    STOA_TRY(begin_walk(world, kernel));
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        stoa_effect_reset(&kernel->effects.items[at]);
    }
    kernel->plan.strip = (stoa_strip){0};
    stoa_plan_next_strip(&kernel->plan, &kernel->program, kernel->view);
    return STOA_OK;
}

stoa_status stoa_kernel_begin(stoa_world *world, stoa_kernel *kernel) {
    STOA_TRY(stoa_world_check_idle(world, "kernel.run"));
    stoa_world_refresh(world);
    if (kernel->effects.count > 0) {
        return begin_strips(world, kernel);
    }
    STOA_TRY(stoa_plan_refresh(&kernel->plan, &kernel->program, kernel->view));
    return begin_walk(world, kernel);
}

bool stoa_kernel_pass(stoa_kernel *kernel) {
    stoa_world *world = kernel->world;
    bool is_plain = world->holds == 0 && !world->schedule.restriction &&
                    world->tracker.watcher_count == 0 && kernel->effects.count == 0;
    if (!is_plain) {
        return false;
    }
    stoa_world_refresh(world);
    stoa_plan *plan = &kernel->plan;
    bool is_current = plan->is_listed &&
                      stoa_plan_recount(plan, stoa_plan_stride(&kernel->program), kernel->view);
    if (!is_current && stoa_plan_list(plan, &kernel->program, kernel->view) != STOA_OK) {
        return false;
    }
    // Nothing can look at the world before the loops end, so the stamps may come first.
    stoa_stamp stamp = stoa_next_stamp(&world->store);
    for (uint32_t at = 0; at < plan->written.count; at++) {
        stoa_tracker_stamp_holding(plan->written.items[at], stamp);
    }
    stoa_random_key(world->seed, world->kernel_runs++, kernel->plan.key);
    return true;
}

bool stoa_kernel_next(stoa_world *world, stoa_kernel *kernel) {
    stoa_strip strip = kernel->plan.strip;
    if (strip.rows == 0) {
        return false;
    }
    const stoa_entity *entities = stoa_table_entities(kernel->view->tables.items[strip.table]);
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        stoa_effect_apply(world, &kernel->effects.items[at], stoa_plan_scratch(&kernel->plan, at),
                          entities + strip.row, strip.rows);
    }
    return stoa_plan_next_strip(&kernel->plan, &kernel->program, kernel->view);
}

stoa_status stoa_kernel_end(stoa_world *world, stoa_kernel *kernel) {
    return stoa_walk_end(world, kernel->view);
}

static stoa_status prepare_interpreter(stoa_kernel *kernel) {
    if (kernel->interpreter.program) {
        return STOA_OK;
    }
    stoa_interpreter made = {0};
    // The cap is waived: a kernel that would run compiled in a full world must run here too.
    kernel->program.context->overdraft++;
    stoa_status status = stoa_interpreter_init(&made, &kernel->program);
    kernel->program.context->overdraft--;
    if (status == STOA_OK) {
        kernel->interpreter = made;
    } else {
        stoa_interpreter_free(&made);
    }
    return status;
}

static void interpret_entries(stoa_kernel *kernel) {
    uint32_t stride = stoa_plan_stride(&kernel->program);
    for (const uintptr_t *entry = kernel->plan.first; entry != kernel->plan.end; entry += stride) {
        uint32_t rows = (uint32_t)entry[STOA_ENTRY_ROWS];
        for (uint32_t row = 0; row < rows; row += STOA_BLOCK_ROWS) {
            uint32_t count = rows - row < STOA_BLOCK_ROWS ? rows - row : STOA_BLOCK_ROWS;
            stoa_interpret_block(&kernel->interpreter, entry + STOA_ENTRY_COLUMNS, row, count);
        }
    }
}

stoa_status stoa_kernel_interpret(stoa_world *world, stoa_kernel *kernel) {
    STOA_TRY(prepare_interpreter(kernel));
    STOA_TRY(stoa_kernel_begin(world, kernel));
    stoa_interpret_begin(&kernel->interpreter, kernel->params, kernel->plan.key);
    do {
        interpret_entries(kernel);
    } while (stoa_kernel_next(world, kernel));
    return stoa_kernel_end(world, kernel);
}

// NULL past the last.
static const stoa_effect *reduction_at(const stoa_kernel *kernel, uint32_t index) {
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        if (stoa_effect_is_reduction(kernel->effects.items[at].kind) && index-- == 0) {
            return &kernel->effects.items[at];
        }
    }
    return NULL;
}

uint32_t stoa_kernel_reduction_count(const stoa_kernel *kernel) {
    uint32_t count = 0;
    while (reduction_at(kernel, count)) {
        count++;
    }
    return count;
}

const char *stoa_kernel_reduction_name(const stoa_kernel *kernel, uint32_t index) {
    const stoa_effect *effect = reduction_at(kernel, index);
    return effect ? effect->name : NULL;
}

double stoa_kernel_reduction(const stoa_kernel *kernel, uint32_t index) {
    const stoa_effect *effect = reduction_at(kernel, index);
    return effect ? stoa_effect_number(effect) : 0;
}

static bool has_entities(const stoa_effect *effect) {
    return effect->name[0] != '\0' && effect->kind != STOA_EFFECT_SUM;
}

static STOA_COLD stoa_status refuse_name(stoa_world *world, const stoa_kernel *kernel,
                                         const char *name) {
    stoa_spelling spelling = {.written = &(stoa_token){.text = name, .size = (int)strlen(name)}};
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        const stoa_effect *effect = &kernel->effects.items[at];
        if (has_entities(effect)) {
            stoa_spelling_offer(&spelling, effect->name, strlen(effect->name));
        }
    }
    return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                     "No collect(), least() or most() of this kernel is named \"%.64s\".%s", name,
                     spelling.hint);
}

stoa_status stoa_kernel_entities(stoa_world *world, const stoa_kernel *kernel, const char *name,
                                 stoa_list *entities) {
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        const stoa_effect *effect = &kernel->effects.items[at];
        if (has_entities(effect) && strcmp(effect->name, name) == 0) {
            *entities = (stoa_list){effect->entities.items, effect->entities.count};
            return STOA_OK;
        }
    }
    return refuse_name(world, kernel, name);
}
