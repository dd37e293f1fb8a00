// The steps of a run.
#include "kernel/run/instance.h"

#include "base/hash.h"

// A run that changes nothing does not count, so one peer may make it and another not.
static void draw_key(stoa_world *world, stoa_kernel *kernel) {
    uint64_t bits = stoa_mix(stoa_mix(~world->seed) + world->kernel_runs * STOA_GOLDEN_GAMMA);
    kernel->plan.key[0] = (uint32_t)bits;
    kernel->plan.key[1] = (uint32_t)(bits >> 32);
    world->kernel_runs += kernel->changes_state;
}

// Not inlined, so that a run without effects does not pay for its frame.
STOA_COLD static stoa_status prepare_strips(stoa_world *world, stoa_kernel *kernel) {
    uint32_t rows = stoa_view_size(kernel->view);
    STOA_TRY(stoa_log_begin(world, &kernel->log));
    for (uint32_t at = 0; at < kernel->searches.count; at++) {
        STOA_TRY(stoa_spatial_prepare(world, kernel->searches.items[at].index));
    }
    STOA_TRY(kernel->is_sorted ? stoa_sorting_prepare(world, kernel) : STOA_OK);
    // The code loads a whole vector of handles.
    STOA_TRY(STOA_EXTEND(&world->context, kernel->plan.shuffled,
                         kernel->is_shuffled ? rows + STOA_ROW_PADDING : 0));
    return stoa_effects_reserve(world, &kernel->effects, rows);
}

static void begin_strips(stoa_world *world, stoa_kernel *kernel) {
    if (kernel->is_shuffled) {
        stoa_plan_shuffle(&kernel->plan, kernel->view);
    }
    kernel->plan.strip = (stoa_strip){0};
    if (kernel->is_sorted) {
        stoa_sorting_next(world, kernel);
    } else {
        stoa_plan_next_strip(&kernel->plan, &kernel->program, kernel->view);
    }
}

stoa_status stoa_kernel_begin(stoa_world *world, stoa_kernel *kernel) {
    bool is_large = kernel->pace.is_large;
    kernel->pace.is_large = false;
    STOA_TRY(stoa_world_check_idle(world, "kernel.run"));
    STOA_TRY(stoa_world_check_current(world, kernel->owned.redefined, "kernel"));
    stoa_world_refresh(world);
    STOA_TRY(kernel->is_in_strips
                 ? prepare_strips(world, kernel)
                 : stoa_plan_refresh(&kernel->plan, &kernel->program, kernel->view));
    if (kernel->sources.are_needed) {
        STOA_TRY(stoa_sources_prepare(world, &kernel->sources, kernel->view));
    }
    STOA_TRY(stoa_walk_begin(world, kernel->view));
    stoa_status status = stoa_sources_begin_walks(world, &kernel->sources);
    if (status != STOA_OK) {
        // Nothing has been queued, so this cannot fail.
        (void)stoa_walk_end(world, kernel->view);
        return status;
    }
    draw_key(world, kernel);
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        stoa_effect_reset(&kernel->effects.items[at]);
    }
    if (is_large && stoa_spread_prepare(world, kernel)) {
        status = stoa_spread_run(world, kernel);
    } else if (kernel->is_in_strips) {
        begin_strips(world, kernel);
    }
    if (status != STOA_OK) {
        (void)stoa_kernel_end(world, kernel);
    }
    return status;
}

bool stoa_kernel_pass(stoa_kernel *kernel) {
    stoa_world *world = kernel->world;
    if (world->threads.count > 1 && !kernel->is_share) {
        kernel->run_share = world->threads.run_module;
        if (stoa_kernel_is_large(kernel, 1)) {
            return false;
        }
    }
    bool is_plain = world->holds == 0 && !world->schedule.restriction &&
                    world->tracker.watcher_count == 0 && !kernel->is_in_strips &&
                    !kernel->sources.are_needed && !kernel->owned.redefined;
    if (!is_plain) {
        return kernel->is_share;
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
    draw_key(world, kernel);
    return true;
}

bool stoa_kernel_record(stoa_kernel *kernel, uint32_t site, uint32_t lanes, uint32_t rows_left) {
    const stoa_strip *strip = &kernel->plan.strip;
    uint32_t row = strip->rows - rows_left;
    return stoa_log_record(kernel->world, &kernel->log, site, lanes, strip->earlier + row,
                           kernel->is_sorted ? kernel->sorting.rows.items + row : NULL);
}

uint32_t stoa_kernel_search(stoa_kernel *kernel, uint32_t search, uint32_t lanes, bool resumes) {
    return stoa_search_batch(kernel->world, &kernel->searches.items[search],
                             &kernel->plan.searches[search], resumes ? NULL : kernel->plan.staging,
                             lanes);
}

bool stoa_kernel_next(stoa_world *world, stoa_kernel *kernel) {
    stoa_strip strip = kernel->plan.strip;
    if (strip.rows == 0 || kernel->is_share) {
        return false;
    }
    if (kernel->is_sorted) {
        return stoa_sorting_next(world, kernel);
    }
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        stoa_effect_apply(world, &kernel->effects.items[at], stoa_plan_scratch(&kernel->plan, at),
                          strip.entities, strip.rows);
    }
    return stoa_plan_next_strip(&kernel->plan, &kernel->program, kernel->view);
}

stoa_status stoa_kernel_end(stoa_world *world, stoa_kernel *kernel) {
    stoa_status status =
        kernel->log.sites.count > 0 ? stoa_log_apply(world, &kernel->log) : STOA_OK;
    stoa_sources_end_walks(world, &kernel->sources, kernel->sources.all.count);
    stoa_status ending = stoa_walk_end(world, kernel->view);
    return status != STOA_OK ? status : ending;
}
