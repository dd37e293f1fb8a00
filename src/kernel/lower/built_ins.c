// Lowers the built-ins that are not maths, or hands them to the file for their kind of effect.
#include "kernel/lower/lowering.h"

#include <string.h>

static STOA_COLD void refuse_component(stoa_lowering *self, const stoa_token *name) {
    stoa_spelling spelling = {.written = name};
    for (uint32_t at = 0; at < self->schema->components.count; at++) {
        const char *known = stoa_component_of(self->schema, at)->short_name;
        stoa_spelling_offer(&spelling, known, strlen(known));
    }
    STOA_MISTAKE(
        self, name, "This world has no tag or component \"%.*s\".%s", STOA_TOKEN_TEXT(name),
        spelling.hint[0] ? spelling.hint : " Pass it in `use`, or register it with createWorld().");
}

stoa_component stoa_as_component(stoa_lowering *self, stoa_operand operand, bool is_resource) {
    const stoa_thing *thing = stoa_thing_of(self, operand);
    stoa_component component = STOA_NO_COMPONENT;
    if (stoa_has_failed(self)) {
        return 0;
    }
    if (operand.absent != 0 && operand.thing != 0) {
        stoa_refuse(self, stoa_start_of(self, operand.origin),
                    "This may be undefined. For no part, use [].");
    } else if (thing->kind == STOA_THING_COMPONENT || thing->kind == STOA_THING_PART) {
        component = thing->component;
    } else if (thing->kind != STOA_THING_STRING) {
        stoa_refuse_operand(self, operand, "a component from `use`");
    } else if (stoa_components_find(self->schema, thing->token.text, (uint32_t)thing->token.size,
                                    false, &component) != STOA_OK) {
        stoa_refuse(
            self, &thing->token,
            "\"%.*s\" is the short name of several components. Put the full name in quotes.");
    } else if (component == STOA_NO_COMPONENT) {
        refuse_component(self, &thing->token);
    }
    if (!stoa_has_failed(self) && !is_resource) {
        self->program->status = stoa_components_check_small(self->schema, component);
    }
    return stoa_has_failed(self) ? 0 : component;
}

static stoa_value stir(stoa_lowering *self, stoa_value word, uint32_t shift) {
    return stoa_build_binary(self->program, STOA_OP_XOR, word,
                             stoa_with(self, STOA_OP_SHIFT_RIGHT, word, shift));
}

// The finaliser of MurmurHash3, in which each bit of a sum affects all the others.
static stoa_value scramble(stoa_lowering *self, stoa_value left, stoa_value right) {
    stoa_value word = stoa_build_binary(self->program, STOA_OP_ADD, left, right);
    word = stoa_with(self, STOA_OP_MULTIPLY, stir(self, word, 16), 0x85EBCA6B);
    word = stoa_with(self, STOA_OP_MULTIPLY, stir(self, word, 13), 0xC2B2AE35);
    return stir(self, word, 16);
}

// Outside loops each call has a number, counting up. Inside them, each of a row's draws has one,
// counting down.
static stoa_value number_of_draw(stoa_lowering *self) {
    if (self->loop) {
        stoa_value number =
            stoa_with(self, STOA_OP_SUBTRACT, self->slots.items[self->turn_draws].value.value, 1);
        stoa_assign(self, self->turn_draws, (stoa_operand){.value = number});
        return number;
    }
    // A minifier drops a call that cannot be reached.
    bool counts =
        !self->options->is_function || self->active != stoa_build_mask(self->program, false);
    self->draws += counts;
    return stoa_build_constant(self->program, STOA_NUMBER_U32, self->draws - counts);
}

// An f32 in [0, 1): a hash of the run's key, the row's slot and the number of the draw.
static stoa_operand draw(stoa_lowering *self) {
    stoa_program *program = self->program;
    stoa_value key[2];
    for (uint32_t at = 0; at < 2; at++) {
        key[at] = stoa_build_indexed(program, STOA_OP_KEY, STOA_NUMBER_U32, at, 0, 0);
    }
    stoa_value row = scramble(self, key[0], stoa_slot_in(self, stoa_self(self)));
    stoa_value place = scramble(self, key[1], number_of_draw(self));
    stoa_value digits = stoa_with(self, STOA_OP_SHIFT_RIGHT, scramble(self, row, place), 8);
    // SIMD converts an i32 in one instruction, but not a u32.
    digits = stoa_build_convert(program, STOA_NUMBER_I32, digits);
    self->kernel->changes_state = true;
    return (stoa_operand){
        .value = stoa_build_binary(program, STOA_OP_MULTIPLY,
                                   stoa_build_convert(program, STOA_NUMBER_F32, digits),
                                   stoa_build_constant(program, STOA_NUMBER_F32, 0x1p-24))};
}

static stoa_operand look_up(stoa_lowering *self, stoa_built_in called, const stoa_call *call) {
    uint32_t count = called <= STOA_CALL_HAS ? 2 : 1;
    stoa_check_count(self, call, count, count);
    stoa_operand first = stoa_argument(self, call, 0);
    if (called == STOA_CALL_RESOURCE) {
        stoa_component component = stoa_as_component(self, first, true);
        stoa_reference reference = stoa_reference_to(self, STOA_ROOT_RESOURCE, component);
        stoa_use_source(self, component, STOA_RESOURCE_LEAF, 0);
        return stoa_add_reference(self, &reference);
    }
    stoa_value handle = stoa_as_handle(self, first);
    if (called == STOA_CALL_ALIVE) {
        return stoa_mask_operand(stoa_look_up(self, handle).alive);
    }
    if (called == STOA_CALL_PARENT_OF) {
        return stoa_handle_operand(stoa_parent_handle(self, handle));
    }
    stoa_component component = stoa_as_component(self, stoa_argument(self, call, 1), false);
    stoa_operand reference = stoa_component_at(self, handle, component);
    return called == STOA_CALL_AT ? reference : stoa_as_truth(self, reference);
}

typedef struct substitution {
    const stoa_call *call;
    uint32_t position;
} substitution;

// Makes the call again with one argument replaced: by an option, or by an array's elements.
static stoa_operand call_with(stoa_lowering *self, stoa_operand option, const void *detail) {
    const substitution *change = detail;
    stoa_call call = *change->call;
    call.first = self->stack.count;
    for (uint32_t at = 0; at < call.count; at++) {
        if (at == change->position && stoa_is_thing(self, option, STOA_THING_ARRAY)) {
            stoa_push_elements(self, option);
        } else {
            stoa_push(self,
                      at == change->position ? option : stoa_argument(self, change->call, at));
        }
    }
    call.count = self->stack.count - call.first;
    call.was_spread = true;
    stoa_operand result = STOA_UNDEFINED;
    if (stoa_descend(self)) {
        result = stoa_call_built_in(self, &call);
        self->depth--;
    }
    self->stack.count = call.first;
    return result;
}

stoa_operand stoa_call_built_in(stoa_lowering *self, const stoa_call *call) {
    stoa_built_in called = stoa_thing_of(self, call->callee)->built_in;
    bool takes_parts =
        called == STOA_CALL_ADD || called == STOA_CALL_REMOVE || called == STOA_CALL_SPAWN;
    // A minifier makes `c ? add(A) : add(B)` into `add(c ? A : B)`.
    for (uint32_t at = 0; at < call->count; at++) {
        stoa_operand argument = stoa_argument(self, call, at);
        if (stoa_is_thing(self, argument, STOA_THING_CHOICE) ||
            (takes_parts && stoa_is_thing(self, argument, STOA_THING_ARRAY))) {
            return stoa_for_each_option(self, argument, call_with, &(substitution){call, at});
        }
    }
    if (called >= STOA_CALL_AT) {
        return look_up(self, called, call);
    }
    if (called == STOA_CALL_RANDOM) {
        stoa_check_count(self, call, 0, 0);
        return draw(self);
    }
    if (called <= STOA_CALL_COLLECT) {
        stoa_lower_result(self, (stoa_effect_kind)called, call);
    } else {
        stoa_lower_change(self, called, call);
    }
    return stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_NOTHING, .token = *call->name});
}
