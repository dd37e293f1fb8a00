// Declares the options, and walks the tree until its loops are understood.
#include "kernel/lower/lower.h"

#include "kernel/lower/lowering.h"
#include "schema/type.h"

#include <string.h>

enum {
    // Inlining and further walks multiply the work, so the size of the code does not bound it.
    MAX_WORK = 1 << 24,
    // Deeper than the code itself may nest.
    MAX_DEPTH = 3 * STOA_MAX_KERNEL_DEPTH + 32,
    // Of the 256 KB that the wasm module has.
    MAX_STACK_BYTES = 240 << 10
};

bool stoa_lowering_grow(stoa_lowering *self, stoa_array *array, size_t item_size) {
    stoa_program *program = self->program;
    if (stoa_spend(self, (uint32_t)item_size / 16) && array->count == array->capacity) {
        program->status = stoa_array_grow(program->context, array, item_size, array->count + 1);
    }
    if (stoa_has_failed(self)) {
        return false;
    }
    memset((uint8_t *)array->items + array->count++ * item_size, 0, item_size);
    return true;
}

void stoa_push(stoa_lowering *self, stoa_operand operand) {
    if (STOA_GROW(self, self->stack)) {
        STOA_LAST(self->stack) = operand;
    }
}

void stoa_push_word(stoa_lowering *self, stoa_words *words, uint32_t word) {
    if (STOA_GROW(self, *words)) {
        STOA_LAST(*words) = word;
    }
}

bool stoa_spend(stoa_lowering *self, uint32_t work) {
    self->work += work;
    if (self->work > MAX_WORK) {
        stoa_program_exceed(self->program, STOA_MAX_INSTRUCTIONS, "operations");
    }
    return !stoa_has_failed(self);
}

// Levels differ too much in size for their count to guard a small stack. `self` is at its start.
static bool is_stack_full(const stoa_lowering *self) {
#ifdef __wasm32__
    return (uintptr_t)self - (uintptr_t)__builtin_frame_address(0) > MAX_STACK_BYTES;
#else
    (void)self;
    return false;
#endif
}

bool stoa_descend(stoa_lowering *self) {
    if (self->depth == MAX_DEPTH || is_stack_full(self)) {
        stoa_program_exceed(self->program, STOA_MAX_KERNEL_DEPTH, "levels of nesting and calls");
    }
    bool can_go_on = stoa_spend(self, 4);
    self->depth += can_go_on;
    return can_go_on;
}

const stoa_token *stoa_start_of(const stoa_lowering *self, stoa_syntax node) {
    for (;;) {
        const stoa_node *at = stoa_node_at(self, node);
        bool has_prefix = at->kind == STOA_NODE_UNARY || at->kind == STOA_NODE_LINK ||
                          (at->kind == STOA_NODE_STEP && !at->is_postfix);
        if (at->kind < STOA_NODE_MEMBER || at->kind > STOA_NODE_STEP || has_prefix) {
            return &at->token;
        }
        node = at->parts[0];
    }
}

void stoa_point_out(stoa_lowering *self, const stoa_token *token) {
    stoa_tree_point_at(&self->tree, token);
    self->program->status = STOA_ERROR_KERNEL;
}

stoa_operand stoa_refuse(stoa_lowering *self, const stoa_token *token, const char *message) {
    STOA_MISTAKE(self, token, message, STOA_TOKEN_TEXT(token));
    return STOA_UNDEFINED;
}

stoa_value stoa_both(stoa_lowering *self, stoa_value left, stoa_value right) {
    return stoa_build_binary(self->program, STOA_OP_AND, left, right);
}

stoa_value stoa_either(stoa_lowering *self, stoa_value left, stoa_value right) {
    return stoa_build_binary(self->program, STOA_OP_OR, left, right);
}

stoa_value stoa_not(stoa_lowering *self, stoa_value mask) {
    return stoa_build_unary(self->program, STOA_OP_NOT, mask);
}

stoa_value stoa_with(stoa_lowering *self, stoa_operation operation, stoa_value value,
                     uint32_t bits) {
    return stoa_build_binary(self->program, operation, value,
                             stoa_build_integer(self->program, bits));
}

stoa_value stoa_zero_of(stoa_lowering *self, stoa_number_type type) {
    return stoa_build(self->program, (stoa_instruction){.type = type});
}

stoa_value stoa_running(stoa_lowering *self) {
    stoa_value is_row = stoa_build_indexed(self->program, STOA_OP_IS_ROW, STOA_NUMBER_I32, 0, 0, 0);
    // A loop, and the code of a serial kernel, are entered with rows alone.
    bool are_rows = self->loop || (self->program->is_serial && self->junction);
    return are_rows ? self->active : stoa_both(self, self->active, is_row);
}

// Fails unless `status` is a success. Gives whether lowering can go on.
static bool check(stoa_lowering *self, stoa_status status) {
    if (!stoa_has_failed(self)) {
        self->program->status = status;
    }
    return !stoa_has_failed(self);
}

static void refuse_option(stoa_lowering *self, const char *message, const char *name) {
    if (!stoa_has_failed(self)) {
        check(self, STOA_FAIL(self->program->context, STOA_ERROR_SHAPE, message, name ? name : ""));
    }
}

static void declare_option(stoa_lowering *self, const char *name, stoa_operand value) {
    stoa_token token = stoa_token_of(name ? name : "");
    if (!stoa_is_identifier(token.text) || stoa_is_reserved(&token) ||
        stoa_find_name(self, self->scope, &token, NULL) != 0) {
        refuse_option(self,
                      "A kernel cannot call a component, a param or a use \"%.48s\". Give each a "
                      "different name that a JavaScript variable could have.",
                      name);
    }
    stoa_add_name(self, token, STOA_SLOT_OPTION, 0, value);
}

static stoa_operand value_of_use(stoa_lowering *self, uint32_t position) {
    const stoa_use *use = &self->options->use[position];
    if (use->kind == STOA_USE_FUNCTION) {
        return stoa_add_function(self, self->functions.items[position]);
    }
    if (use->kind == STOA_USE_COMPONENT &&
        check(self, stoa_components_check(self->schema, use->component))) {
        return stoa_add_thing(
            self, (stoa_thing){.kind = STOA_THING_COMPONENT, .component = use->component});
    }
    if (use->kind == STOA_USE_SPATIAL) {
        if (!use->spatial || use->spatial->view->world != self->kernel->world) {
            refuse_option(self, "\"%.48s\" is not a spatial index of this world.", use->name);
        }
        return stoa_add_thing(
            self, (stoa_thing){.kind = STOA_THING_INDEX, .query.search.index = use->spatial});
    }
    return (stoa_operand){.literal = use->number};
}

// The functions see all the uses, and each other by their aliases and their own names too.
static void declare_uses(stoa_lowering *self) {
    const stoa_kernel_options *options = self->options;
    uint32_t first = self->slots.count;
    for (uint32_t at = 0; at < options->use_count; at++) {
        declare_option(self, options->use[at].name, value_of_use(self, at));
    }
    uint32_t scope = self->scope;
    for (uint32_t at = 0; at < options->use_count && !stoa_has_failed(self); at++) {
        const stoa_token *declared = &stoa_node_at(self, self->functions.items[at])->token;
        const char *alias = options->use[at].alias;
        stoa_token names[] = {stoa_token_of(alias ? alias : ""), *declared};
        for (uint32_t which = 0; which < 1U + (declared->kind == STOA_TOKEN_NAME); which++) {
            if (stoa_find_name(self, scope, &names[which], NULL) == 0) {
                stoa_add_name(self, names[which], STOA_SLOT_OPTION, 0,
                              self->slots.items[first + at].value);
            }
        }
    }
    for (uint32_t at = 0; at < options->use_count && !stoa_has_failed(self); at++) {
        if (options->use[at].kind == STOA_USE_FUNCTION) {
            stoa_thing_of(self, self->slots.items[first + at].value)->function.scope = self->scope;
        }
    }
    self->scope = scope;
}

static void declare_component(stoa_lowering *self, const stoa_binding *binding) {
    if (!stoa_term_is_data(binding->term)) {
        refuse_option(
            self,
            "A kernel's `each` takes a component, read() and optional(). Put \"%.48s\" in "
            "`filter`.",
            binding->name);
    }
    if (!stoa_has_failed(self) &&
        check(self, stoa_components_check_small(self->schema, binding->term.component))) {
        declare_option(self, binding->name, stoa_own_component(self, binding->term));
    }
}

static void declare_param(stoa_lowering *self, uint32_t position) {
    const stoa_field *param = &self->options->params[position];
    if (stoa_has_failed(self) || !check(self, stoa_types_check(self->schema, param->type))) {
        return;
    }
    const stoa_type_info *type = stoa_type_of(self->schema, param->type);
    stoa_field_layout layout;
    if (!stoa_scalar_layout(type, &layout)) {
        refuse_option(self, "The param \"%.48s\" must be a number, a bool, an enum or an entity.",
                      param->name);
    }
    stoa_value value =
        stoa_build_indexed(self->program, STOA_OP_PARAM, STOA_NUMBER_F64, position, 0, 0);
    value = stoa_build_convert(self->program, layout.type, value);
    declare_option(self, param->name, stoa_typed_operand(self, type, value));
}

static void start_walk(stoa_lowering *self) {
    stoa_log *log = &self->kernel->log;
    log->sites.count = 0;
    log->arguments.count = 0;
    log->templates.count = 0;
    self->kernel->searches.count = 0;
    self->slots.count = 1;
    self->things.count = 1;
    self->options_of_choices.count = 0;
    self->strings.count = 0;
    self->settings.count = 0;
    self->changes.count = 0;
    self->scope = 0;
    self->captured = 0;
    self->draws = 0;
    self->string_count = 0;
    self->has_learnt = false;
    self->has_left_literals = false;
    for (uint32_t at = 0; at < self->notes.count; at++) {
        self->notes.items[at].slot = 0;
    }
    stoa_program_restart(self->program);
    for (uint32_t field = 0; field < self->program->fields.count; field++) {
        stoa_field_slot(self, field);
    }
    self->turn_draws = stoa_add_slot(self, stoa_note_under(self, 0, STOA_KEY_ORDINAL),
                                     (stoa_operand){.value = stoa_zero_of(self, STOA_NUMBER_U32)});
    self->active = stoa_build_mask(self->program, true);
}

static stoa_operand run_code(stoa_lowering *self, bool is_alive, const void *call) {
    return is_alive ? stoa_call_function(self, call) : STOA_UNDEFINED;
}

static void walk(stoa_lowering *self, stoa_syntax code) {
    const stoa_kernel_options *options = self->options;
    stoa_program *program = self->program;
    start_walk(self);
    declare_uses(self);
    stoa_add_name(self, (stoa_token){.size = -1}, STOA_SLOT_BUILT_INS, 0, STOA_UNDEFINED);
    for (uint32_t at = 0; at < options->each_count; at++) {
        declare_component(self, &options->each[at]);
    }
    for (uint32_t at = 0; at < options->param_count; at++) {
        declare_param(self, at);
    }
    self->option_scope = self->scope;
    self->scope = options->is_function ? 0 : self->scope;
    self->stack.count = 0;
    stoa_push(self, stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_ARGUMENT}));
    stoa_call call = {stoa_add_function(self, code), &stoa_node_at(self, code)->token, .count = 1};
    if (program->is_serial) {
        stoa_value runs =
            stoa_both(self, stoa_running(self), stoa_look_up(self, stoa_self(self)).alive);
        stoa_branch(self, stoa_mask_operand(runs), run_code, &call);
    } else {
        run_code(self, true, &call);
    }
    for (uint32_t field = 0; field < program->fields.count; field++) {
        uint32_t slot = stoa_field_slot(self, field);
        stoa_kernel_field *known = &program->fields.items[field];
        // A loop may still carry an element that an earlier walk took for a field.
        if (known->assigned || known->layout.component == STOA_SCRATCH_COLUMN) {
            known->current = self->slots.items[slot].value.value;
        }
    }
}

// Marks are applied in an order of their own, so a kernel that has a log does without them. And a
// sorted one lays its fields out differently.
static void drop_outdated_fields(stoa_lowering *self, bool was_sorted) {
    stoa_effects *effects = &self->kernel->effects;
    bool are_outdated = self->kernel->is_sorted != was_sorted;
    for (uint32_t at = 0; self->is_logged && at < effects->count; at++) {
        are_outdated |= effects->items[at].kind >= STOA_EFFECT_DESPAWN;
    }
    if (are_outdated) {
        effects->count = 0;
        self->program->fields.count = 0;
        self->notes.count = 1;
        self->notes.items[0].first_child = 0;
        stoa_index_free(self->program->context, &self->note_by_key);
        self->has_learnt = true;
    }
}

static stoa_status parse_all(stoa_lowering *self, stoa_syntax *code) {
    const stoa_kernel_options *options = self->options;
    stoa_context *context = self->program->context;
    uint64_t size = options->code_size;
    for (uint32_t at = 0; at < options->use_count; at++) {
        size += options->use[at].kind == STOA_USE_FUNCTION ? options->use[at].code_size : 0;
    }
    if (size > STOA_MAX_KERNEL_SIZE) {
        stoa_program_exceed(self->program, STOA_MAX_KERNEL_SIZE, "bytes of code");
        return STOA_ERROR_LIMIT;
    }
    STOA_TRY(stoa_tree_parse(&self->tree, options->code, options->code_size, NULL,
                             options->is_function, code));
    STOA_TRY(STOA_EXTEND(context, self->functions, options->use_count));
    for (uint32_t at = 0; at < options->use_count; at++) {
        const stoa_use *use = &options->use[at];
        if (use->kind == STOA_USE_FUNCTION) {
            STOA_TRY(stoa_tree_parse(&self->tree, use->code, use->code_size,
                                     use->name ? use->name : "", true, &self->functions.items[at]));
        }
    }
    STOA_TRY(STOA_EXTEND(context, self->notes, 1));
    STOA_TRY(STOA_EXTEND(context, self->slots, 1));
    return STOA_EXTEND(context, self->things, 1);
}

static void free_lowering(stoa_lowering *self) {
    stoa_context *context = self->program->context;
    stoa_tree_free(&self->tree);
    stoa_index_free(context, &self->note_by_key);
    STOA_FREE(context, self->functions);
    STOA_FREE(context, self->notes);
    STOA_FREE(context, self->references);
    STOA_FREE(context, self->slots);
    STOA_FREE(context, self->things);
    STOA_FREE(context, self->options_of_choices);
    STOA_FREE(context, self->strings);
    STOA_FREE(context, self->settings);
    STOA_FREE(context, self->changes);
    STOA_FREE(context, self->exits);
    STOA_FREE(context, self->captures);
    STOA_FREE(context, self->stack);
    STOA_FREE(context, self->members);
    STOA_FREE(context, self->values);
}

stoa_status stoa_lower(stoa_kernel *kernel, const stoa_kernel_options *options) {
    stoa_lowering self = {.kernel = kernel,
                          .program = &kernel->program,
                          .schema = &kernel->world->schema,
                          .options = options,
                          .tree = {.context = kernel->program.context},
                          .has_learnt = true,
                          .is_logged = kernel->program.is_serial};
    stoa_syntax code = 0;
    check(&self, parse_all(&self, &code));
    while (self.has_learnt && !stoa_has_failed(&self)) {
        bool was_sorted = kernel->is_sorted;
        walk(&self, code);
        self.has_walked = true;
        drop_outdated_fields(&self, was_sorted);
        // A variable that is given only literals takes its type last, lest it widen others.
        if (!self.has_learnt && self.has_left_literals) {
            self.carries_literals = true;
            self.has_learnt = true;
        }
    }
    free_lowering(&self);
    return kernel->program.status;
}
