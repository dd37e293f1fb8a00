// Makes things, and chooses between operands of any kind.
#include "kernel/lower/lowering.h"

bool stoa_is_thing(const stoa_lowering *self, stoa_operand operand, stoa_thing_kind kind) {
    return operand.kind == STOA_OPERAND_THING && stoa_thing_of(self, operand)->kind == kind;
}

stoa_operand stoa_add_thing(stoa_lowering *self, stoa_thing thing) {
    if (!STOA_GROW(self, self->things)) {
        return STOA_UNDEFINED;
    }
    uint32_t position = self->things.count - 1;
    thing.identity = thing.identity != 0 ? thing.identity : position;
    self->things.items[position] = thing;
    return (stoa_operand){.kind = STOA_OPERAND_THING, .thing = position};
}

stoa_operand stoa_add_string(stoa_lowering *self, const stoa_token *string) {
    stoa_thing thing = {.kind = STOA_THING_STRING, .token = *string};
    stoa_spend(self, self->strings.count / 64);
    for (uint32_t at = 0; at < self->strings.count; at++) {
        if (stoa_tokens_match(&self->things.items[self->strings.items[at]].token, string)) {
            thing.identity = self->strings.items[at];
        }
    }
    stoa_operand operand = stoa_add_thing(self, thing);
    if (thing.identity == 0) {
        stoa_push_word(self, &self->strings, operand.thing);
    }
    return operand;
}

stoa_operand stoa_add_function(stoa_lowering *self, stoa_syntax node) {
    self->captured = self->scope > self->captured ? self->scope : self->captured;
    return stoa_add_thing(
        self, (stoa_thing){.kind = STOA_THING_FUNCTION, .function = {node, self->scope}});
}

stoa_operand stoa_add_reference(stoa_lowering *self, const stoa_reference *reference) {
    stoa_operand operand =
        stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_REFERENCE, .reference = *reference});
    return stoa_absent_where(self, operand,
                             stoa_not(self, reference->values[STOA_REFERENCE_VALID]));
}

uint32_t stoa_option_count(const stoa_lowering *self, stoa_operand operand) {
    return stoa_is_thing(self, operand, STOA_THING_CHOICE) ? stoa_thing_of(self, operand)->count
                                                           : 1;
}

static uint32_t thing_at(const stoa_lowering *self, stoa_operand operand, uint32_t position) {
    return stoa_is_thing(self, operand, STOA_THING_CHOICE)
               ? self->options_of_choices.items[stoa_thing_of(self, operand)->first + position]
               : operand.thing;
}

stoa_operand stoa_option_at(const stoa_lowering *self, stoa_operand operand, uint32_t position) {
    stoa_operand option = operand;
    option.thing = thing_at(self, operand, position);
    if (stoa_is_thing(self, option, STOA_THING_BOXED)) {
        option = stoa_thing_of(self, option)->boxed;
        option.absent = operand.absent;
        option.origin = operand.origin;
    }
    return option;
}

stoa_value stoa_selector_of(stoa_lowering *self, stoa_operand operand) {
    const stoa_thing *thing = stoa_thing_of(self, operand);
    return thing->kind == STOA_THING_CHOICE ? thing->selector
                                            : stoa_build_integer(self->program, thing->identity);
}

stoa_operand stoa_add_choice(stoa_lowering *self, uint32_t first, stoa_value selector) {
    uint32_t count = self->options_of_choices.count - first;
    if (stoa_has_failed(self)) {
        return STOA_UNDEFINED;
    }
    if (count == 1) {
        return (stoa_operand){.kind = STOA_OPERAND_THING,
                              .thing = STOA_LAST(self->options_of_choices)};
    }
    return stoa_add_thing(
        self, (stoa_thing){
                  .kind = STOA_THING_CHOICE, .first = first, .count = count, .selector = selector});
}

// Adds the options that are not among the `known` from `first` on.
static void add_options(stoa_lowering *self, stoa_operand operand, uint32_t first, uint32_t known) {
    uint32_t count = stoa_option_count(self, operand);
    for (uint32_t position = 0; position < count && stoa_spend(self, 1 + known / 16); position++) {
        const stoa_thing *things = self->things.items;
        uint32_t option = thing_at(self, operand, position);
        uint32_t at = 0;
        while (at < known && things[self->options_of_choices.items[first + at]].identity !=
                                 things[option].identity) {
            at++;
        }
        if (at == known) {
            stoa_push_word(self, &self->options_of_choices, option);
        }
    }
}

static stoa_operand boxed(stoa_lowering *self, stoa_operand operand) {
    return operand.kind == STOA_OPERAND_THING
               ? operand
               : stoa_add_thing(self, (stoa_thing){.kind = STOA_THING_BOXED, .boxed = operand});
}

static stoa_operand choose_things(stoa_lowering *self, stoa_value mask, stoa_operand if_true,
                                  stoa_operand if_false) {
    if (if_true.thing != 0 && if_true.thing == if_false.thing) {
        return if_true;
    }
    if_true = boxed(self, if_true);
    if_false = boxed(self, if_false);
    uint32_t first = self->options_of_choices.count;
    add_options(self, if_true, first, 0);
    add_options(self, if_false, first, self->options_of_choices.count - first);
    return stoa_add_choice(self, first,
                           stoa_build_select(self->program, mask, stoa_selector_of(self, if_true),
                                             stoa_selector_of(self, if_false)));
}

// Whether a number or a handle is false wherever `mask` is, as on the left of `a && at(e, C)`.
static bool is_nothing(const stoa_lowering *self, stoa_operand operand, stoa_value mask) {
    const stoa_instruction *instruction = &self->program->instructions.items[operand.value];
    return operand.kind != STOA_OPERAND_THING &&
           ((operand.value == mask && mask != 0) ||
            (instruction->operation == STOA_OP_CONSTANT && instruction->constant.bits == 0 &&
             operand.literal == 0));
}

// Makes an operand fit its counterpart, if it is of a kind that can.
static stoa_operand adapt(stoa_lowering *self, stoa_operand operand, stoa_operand other,
                          stoa_value mask) {
    bool is_undefined = operand.kind == STOA_OPERAND_UNDEFINED;
    bool takes_nothing = other.kind >= STOA_OPERAND_HANDLE && !stoa_is_strings(self, other);
    if (!is_undefined && !(takes_nothing && is_nothing(self, operand, mask))) {
        return other.enum_type != 0 ? stoa_as_enum(self, operand, other.enum_type) : operand;
    }
    if (other.kind == STOA_OPERAND_HANDLE) {
        other.value = stoa_zero_of(self, STOA_NUMBER_F64);
    } else if (other.kind == STOA_OPERAND_NUMBER) {
        other.value = other.is_mask || other.enum_type ? stoa_zero_of(self, STOA_NUMBER_I32) : 0;
        other.literal = 0;
    }
    bool is_absent = is_undefined || other.kind == STOA_OPERAND_THING;
    other.absent = is_absent ? stoa_build_mask(self->program, true) : operand.absent;
    return other;
}

stoa_operand stoa_choose(stoa_lowering *self, stoa_value mask, stoa_operand if_true,
                         stoa_operand if_false) {
    stoa_program *program = self->program;
    if (if_true.kind == STOA_OPERAND_UNDEFINED && if_false.kind == STOA_OPERAND_UNDEFINED) {
        return if_true;
    }
    if_true = adapt(self, if_true, if_false, 0);
    if_false = adapt(self, if_false, if_true, mask);
    stoa_operand result;
    if (if_true.kind != if_false.kind || if_true.kind == STOA_OPERAND_THING) {
        if (stoa_is_constant(program, mask)) {
            return program->instructions.items[mask].constant.bits != 0 ? if_true : if_false;
        }
        result = choose_things(self, mask, if_true, if_false);
    } else {
        result = stoa_arithmetic_select(program, mask, if_true, if_false);
        result.kind = if_true.kind;
        bool is_enum = stoa_are_same_enum(self, if_true.enum_type, if_false.enum_type);
        result.enum_type = is_enum ? if_true.enum_type : 0;
    }
    result.origin = if_true.origin;
    result.equals_zero_if_absent = if_true.equals_zero_if_absent || if_false.equals_zero_if_absent;
    result.absent = 0;
    if (if_true.absent == 0 && if_false.absent == 0) {
        return result;
    }
    return stoa_absent_where(self, result,
                             stoa_build_select(program, mask, stoa_absence(self, if_true),
                                               stoa_absence(self, if_false)));
}
