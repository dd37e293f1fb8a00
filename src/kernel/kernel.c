// The life of a kernel: compiling it and freeing it.
#include "kernel/run/instance.h"

#include "kernel/lower/parser.h"
#include "kernel/wasm/emit.h"

static uint64_t kernel_size(uint32_t param_count) {
    return sizeof(stoa_kernel) + (uint64_t)param_count * sizeof(double);
}

static bool assigns(const stoa_program *program, stoa_component component) {
    for (uint32_t at = 0; at < program->fields.count; at++) {
        const stoa_kernel_field *field = &program->fields.items[at];
        if (field->layout.component == component && field->assigned) {
            return true;
        }
    }
    return false;
}

static stoa_status list_terms(const stoa_program *program, const stoa_kernel_options *options,
                              stoa_term *terms) {
    for (uint32_t at = 0; at < options->each_count; at++) {
        stoa_component component = options->each[at].term.component;
        stoa_term_kind kind = assigns(program, component) ? STOA_TERM_WRITE : STOA_TERM_READ;
        *terms++ = (stoa_term){kind, component};
    }
    for (uint32_t at = 0; at < options->filter_count; at++) {
        stoa_term term = options->filter[at];
        if (term.kind == STOA_TERM_OPTIONAL || term.kind == STOA_TERM_OPTIONAL_READ) {
            return STOA_FAIL(program->context, STOA_ERROR_SHAPE,
                             "optional() filters nothing. Drop it from the kernel's `filter`.");
        }
        term.kind = stoa_term_is_data(term) ? STOA_TERM_HAVING : term.kind;
        *terms++ = term;
    }
    return STOA_OK;
}

static stoa_status find_view(stoa_world *world, stoa_kernel *kernel,
                             const stoa_kernel_options *options) {
    STOA_ARRAY(stoa_term) terms = {0};
    uint64_t count = (uint64_t)options->each_count + options->filter_count;
    STOA_TRY(STOA_EXTEND(&world->context, terms, count + 1));
    stoa_status status = list_terms(&kernel->program, options, terms.items);
    if (status == STOA_OK) {
        status = stoa_view_of(world, terms.items, (uint32_t)count, &kernel->view);
    }
    STOA_FREE(&world->context, terms);
    return status;
}

static stoa_status compile(stoa_world *world, stoa_kernel *kernel,
                           const stoa_kernel_options *options) {
    STOA_TRY(stoa_program_init(&kernel->program, &world->context));
    STOA_TRY(stoa_parse(&world->schema, options, &kernel->program, &kernel->effects));
    STOA_TRY(STOA_EXTEND(&world->context, kernel->plan.words, stoa_plan_stride(&kernel->program)));
    STOA_TRY(STOA_EXTEND(&world->context, kernel->plan.scratch,
                         (uint64_t)kernel->effects.count * STOA_STRIP_ROWS));
    STOA_TRY(stoa_emit_module(&kernel->program, kernel->effects.count > 0, &kernel->module));
    // Last, because a view stays in the world.
    return find_view(world, kernel, options);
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
    stoa_interpreter_free(&kernel->interpreter);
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
