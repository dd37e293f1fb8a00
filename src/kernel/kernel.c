// The life of a kernel: compiling it and freeing it.
#include "kernel/lower/lower.h"
#include "kernel/wasm/emit.h"

static uint64_t kernel_size(uint32_t param_count) {
    return sizeof(stoa_kernel) + (uint64_t)param_count * sizeof(double);
}

static bool assigns(const stoa_kernel *kernel, stoa_component component) {
    bool is_assigned = false;
    for (uint32_t at = 0; at < kernel->program.fields.count; at++) {
        const stoa_kernel_field *field = &kernel->program.fields.items[at];
        is_assigned |= field->layout.component == component && field->assigned;
    }
    for (uint32_t at = 0; at < kernel->sources.all.count; at++) {
        const stoa_kernel_source *source = &kernel->sources.all.items[at];
        is_assigned |=
            source->layout.component == component && source->uses & STOA_SOURCE_WRITTEN_ON_SELF;
    }
    return is_assigned;
}

static stoa_status list_terms(const stoa_kernel *kernel, const stoa_kernel_options *options,
                              stoa_term *terms) {
    for (uint32_t at = 0; at < options->each_count; at++) {
        stoa_term term = options->each[at].term;
        bool writes = assigns(kernel, term.component);
        if (term.kind >= STOA_TERM_OPTIONAL) {
            term.kind = writes ? STOA_TERM_OPTIONAL : STOA_TERM_OPTIONAL_READ;
        } else {
            term.kind = writes ? STOA_TERM_WRITE : STOA_TERM_READ;
        }
        *terms++ = term;
    }
    return stoa_terms_of_filter(kernel->program.context, options->filter, options->filter_count,
                                terms);
}

static stoa_status find_view(stoa_world *world, stoa_kernel *kernel,
                             const stoa_kernel_options *options) {
    STOA_ARRAY(stoa_term) terms = {0};
    uint64_t count = (uint64_t)options->each_count + options->filter_count;
    STOA_TRY(STOA_EXTEND(&world->context, terms, count + 1));
    stoa_status status = list_terms(kernel, options, terms.items);
    if (status == STOA_OK) {
        status = stoa_view_of(world, terms.items, (uint32_t)count, &kernel->view);
    }
    STOA_FREE(&world->context, terms);
    return status;
}

static stoa_status make_plan(stoa_context *context, stoa_kernel *kernel) {
    stoa_plan *plan = &kernel->plan;
    uint32_t spare_cell = sizeof(double);
    for (uint32_t at = 0; at < kernel->program.fields.count; at++) {
        const stoa_field_layout *layout = &kernel->program.fields.items[at].layout;
        spare_cell =
            layout->is_optional && layout->stride > spare_cell ? layout->stride : spare_cell;
    }
    STOA_TRY(STOA_EXTEND(context, plan->spare, spare_cell * STOA_ROW_PADDING));
    STOA_TRY(STOA_EXTEND(context, plan->words, stoa_plan_stride(&kernel->program)));
    uint32_t effects = kernel->effects.count;
    STOA_TRY(STOA_EXTEND(context, plan->scratch, effects * STOA_SCRATCH_ROWS));
    uint32_t searches = kernel->searches.count;
    STOA_TRY(stoa_log_settle(context, &kernel->log, searches > 0 ? STOA_SEARCH_ARGUMENTS : 0));
    if (searches > 0) {
        plan->searches = stoa_allocate_aligned(context, searches * sizeof *plan->searches,
                                               _Alignof(stoa_search_state));
        STOA_TRY(plan->searches ? STOA_OK : STOA_ERROR_LIMIT);
        memset(plan->searches, 0, searches * sizeof *plan->searches);
    }
    for (uint32_t at = 0; at < searches; at++) {
        kernel->searches.items[at].index->holders++;
    }
    plan->staging = kernel->log.staging.items;
    kernel->is_in_strips =
        effects > 0 || kernel->log.sites.count > 0 || kernel->program.is_serial || searches > 0;
    for (uint32_t at = 0; at < effects; at++) {
        // The order that it collects in is a draw.
        kernel->changes_state |=
            kernel->is_shuffled && kernel->effects.items[at].kind == STOA_EFFECT_COLLECT;
    }
    return STOA_OK;
}

// The code is made for the types of the components that it can name.
static stoa_status depend(stoa_world *world, stoa_kernel *kernel,
                          const stoa_kernel_options *options) {
    for (uint32_t at = 0; at < options->each_count; at++) {
        STOA_TRY(stoa_world_depend(world, &kernel->owned, options->each[at].term.component));
    }
    for (uint32_t at = 0; at < options->use_count; at++) {
        const stoa_use *use = &options->use[at];
        if (use->kind == STOA_USE_COMPONENT) {
            STOA_TRY(stoa_world_depend(world, &kernel->owned, use->component));
        } else if (use->kind == STOA_USE_SPATIAL && use->spatial) {
            STOA_TRY(
                stoa_world_check_current(world, use->spatial->owned.redefined, "spatial index"));
        }
    }
    return STOA_OK;
}

static stoa_status compile(stoa_world *world, stoa_kernel *kernel,
                           const stoa_kernel_options *options) {
    if (options->order > STOA_ORDER_SHUFFLED) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE, "That is no stoa_kernel_order.");
    }
    STOA_TRY(depend(world, kernel, options));
    STOA_TRY(stoa_program_init(&kernel->program, &world->context));
    kernel->program.is_serial = options->order != STOA_ORDER_TOGETHER;
    kernel->is_shuffled = options->order == STOA_ORDER_SHUFFLED;
    STOA_TRY(stoa_lower(kernel, options));
    STOA_TRY(stoa_kernel_schedule_make(&kernel->schedule, &kernel->program));
    STOA_TRY(make_plan(&world->context, kernel));
    stoa_pace_settle(kernel);
    STOA_TRY(stoa_emit_module(kernel));
    // Last, because views stay in the world.
    STOA_TRY(stoa_sources_settle(world, &kernel->sources, &kernel->program));
    kernel->plan.inputs = kernel->sources.inputs.items;
    STOA_TRY(find_view(world, kernel, options));
    return kernel->is_sorted ? stoa_sorting_settle(world, kernel) : STOA_OK;
}

static void destroy_owned(stoa_world *world, void *kernel) {
    stoa_kernel_destroy(world, kernel);
}

stoa_status stoa_kernel_create(stoa_world *world, const stoa_kernel_options *options,
                               stoa_kernel **kernel) {
    *kernel = NULL;
    stoa_kernel *created = stoa_allocate_zeroed(&world->context, kernel_size(options->param_count));
    if (!created) {
        return STOA_ERROR_LIMIT;
    }
    created->world = world;
    created->param_count = options->param_count;
    created->plan.params = created->params;
    stoa_world_own(world, &created->owned, created, destroy_owned);
    stoa_status status = compile(world, created, options);
    if (status != STOA_OK) {
        stoa_kernel_destroy(world, created);
        return status;
    }
    *kernel = created;
    return STOA_OK;
}

void stoa_kernel_destroy(stoa_world *world, stoa_kernel *kernel) {
    if (!kernel) {
        return;
    }
    stoa_world_disown(&kernel->owned);
    STOA_FREE(&world->context, kernel->owned.components);
    for (uint32_t at = 0; kernel->plan.searches && at < kernel->searches.count; at++) {
        stoa_spatial_let_go(world, kernel->searches.items[at].index);
    }
    stoa_release(&world->context, kernel->plan.searches,
                 kernel->searches.count * sizeof *kernel->plan.searches);
    STOA_FREE(&world->context, kernel->searches);
    stoa_sorting_free(&world->context, &kernel->sorting);
    STOA_FREE(&world->context, kernel->registers);
    stoa_kernel_schedule_free(&kernel->schedule, &world->context);
    stoa_log_free(&world->context, &kernel->log);
    stoa_sources_free(&world->context, &kernel->sources);
    STOA_FREE(&world->context, kernel->plan.spare);
    STOA_FREE(&world->context, kernel->plan.shuffled);
    stoa_effects_free(&world->context, &kernel->effects);
    STOA_FREE(&world->context, kernel->plan.scratch);
    stoa_program_free(&kernel->program);
    STOA_FREE(&world->context, kernel->module);
    STOA_FREE(&world->context, kernel->plan.words);
    STOA_FREE(&world->context, kernel->plan.written);
    stoa_release(&world->context, kernel, kernel_size(kernel->param_count));
}

const uint8_t *stoa_kernel_module(const stoa_kernel *kernel) {
    return kernel->module.items;
}

uint32_t stoa_kernel_module_size(const stoa_kernel *kernel) {
    return kernel->module.count;
}

double *stoa_kernel_params(stoa_kernel *kernel) {
    return kernel->params;
}
