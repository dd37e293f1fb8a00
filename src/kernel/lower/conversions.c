// Takes an operand as the truth, number, handle or enum that its place needs, or says why not.
#include "kernel/lower/lowering.h"

#include "base/format.h"
#include "schema/heap.h"

#include <string.h>

stoa_value stoa_absence(stoa_lowering *self, stoa_operand operand) {
    return operand.absent != 0
               ? operand.absent
               : stoa_build_mask(self->program, operand.kind == STOA_OPERAND_UNDEFINED);
}

stoa_operand stoa_absent_where(stoa_lowering *self, stoa_operand operand, stoa_value mask) {
    mask = operand.absent != 0 ? stoa_either(self, operand.absent, mask) : mask;
    operand.absent = mask == stoa_build_mask(self->program, false) ? 0 : mask;
    return operand;
}

static stoa_operand truth_of_option(stoa_lowering *self, stoa_operand option, const void *unused) {
    (void)unused;
    if (option.kind != STOA_OPERAND_THING) {
        // An option keeps its value in the lanes where its choice is undefined.
        stoa_value truth = stoa_arithmetic_truth(self->program, option);
        return stoa_mask_operand(
            option.absent != 0 ? stoa_both(self, truth, stoa_not(self, option.absent)) : truth);
    }
    const stoa_thing *thing = stoa_thing_of(self, option);
    if (thing->kind == STOA_THING_UNUSABLE || thing->kind == STOA_THING_BUILT_IN ||
        thing->kind == STOA_THING_MATHS ||
        (thing->kind == STOA_THING_REFERENCE && thing->reference.is_whole && option.absent == 0 &&
         !self->options->is_function)) {
        return stoa_refuse_operand(self, option, "a truth");
    }
    bool is_false = thing->kind == STOA_THING_NOTHING ||
                    (thing->kind == STOA_THING_STRING && thing->token.size == 0);
    return stoa_mask_operand(is_false ? stoa_build_mask(self->program, false)
                                      : stoa_not(self, stoa_absence(self, option)));
}

stoa_operand stoa_as_truth(stoa_lowering *self, stoa_operand operand) {
    stoa_operand truth = stoa_for_each_option(self, operand, truth_of_option, NULL);
    truth.is_negated = operand.is_negated;
    return truth;
}

static const char *describe_reference(const stoa_reference *reference) {
    if (reference->type->kind == STOA_KIND_TAG) {
        return "a tag, which has no fields";
    }
    if (reference->type->kind == STOA_KIND_RECORD) {
        return "a record. Add \".\" and a field";
    }
    bool has_elements =
        reference->type->kind == STOA_KIND_ARRAY || reference->type->kind == STOA_KIND_LIST;
    return has_elements ? "an array. Add an index such as [0]"
                        : "a component. Add \".value\", the only field of a bare scalar";
}

static const char *describe(const stoa_lowering *self, stoa_operand operand) {
    static const char *const KINDS[] = {"a number", "undefined",
                                        "an entity's handle, which is never computed with"};
    if (operand.kind != STOA_OPERAND_THING) {
        return KINDS[operand.kind];
    }
    const stoa_thing *thing = stoa_thing_of(self, operand);
    switch (thing->kind) {
    case STOA_THING_UNUSABLE:
        return "a variable that a loop gives values of different kinds. Use one for each";
    case STOA_THING_STRING:
        return "a string. Assign it to an enum, or compare it with one by == or !=";
    case STOA_THING_REFERENCE:
        return describe_reference(&thing->reference);
    case STOA_THING_ARRAY:
        return "an array";
    case STOA_THING_COMPONENT:
        return "a component. Read one through `each`, at() or resource()";
    case STOA_THING_PART:
        return "a part, for spawn(), add() or emit()";
    case STOA_THING_INDEX:
        return "a spatial index. Call its within() or nearest()";
    case STOA_THING_NEIGHBOURS:
        return "what within() gives. Go through it with a for-of loop";
    case STOA_THING_METHOD:
    case STOA_THING_FUNCTION:
    case STOA_THING_BUILT_IN:
    case STOA_THING_MATHS:
        return "a function. Call it with ()";
    default:
        return "a record";
    }
}

stoa_operand stoa_refuse_operand(stoa_lowering *self, stoa_operand operand, const char *wanted) {
    stoa_operand option = stoa_option_at(self, operand, 0);
    if (option.kind == STOA_OPERAND_NUMBER) {
        option = stoa_option_at(self, operand, stoa_option_count(self, operand) - 1);
    }
    if (stoa_is_thing(self, option, STOA_THING_NOTHING)) {
        return stoa_refuse(self, &stoa_thing_of(self, option)->token,
                           "%.*s() gives no value. Make it a statement, under an if if need be.");
    }
    STOA_MISTAKE(self, stoa_start_of(self, operand.origin), "This is not %s: it is %s.", wanted,
                 describe(self, option));
    return STOA_UNDEFINED;
}

stoa_operand stoa_as_number(stoa_lowering *self, stoa_operand operand) {
    if (operand.kind > STOA_OPERAND_UNDEFINED) {
        operand = stoa_refuse_operand(self, operand, "a number");
    }
    operand.kind = STOA_OPERAND_NUMBER;
    operand.absent = 0;
    return operand;
}

stoa_value stoa_as_handle(stoa_lowering *self, stoa_operand operand) {
    if (operand.kind == STOA_OPERAND_HANDLE) {
        return operand.value;
    }
    // A handle in `use` is a literal.
    bool is_literal = operand.kind != STOA_OPERAND_THING && operand.value == 0;
    if (!is_literal || !(operand.literal == 0 || operand.literal >= 0x1p52)) {
        stoa_refuse_operand(self, operand, "an entity");
    }
    return stoa_build_constant(self->program, STOA_NUMBER_F64,
                               operand.literal == 0 ? 0 : operand.literal);
}

bool stoa_is_strings(const stoa_lowering *self, stoa_operand operand) {
    uint32_t count = stoa_option_count(self, operand);
    while (count > 0 &&
           stoa_is_thing(self, stoa_option_at(self, operand, count - 1), STOA_THING_STRING)) {
        count--;
    }
    return count == 0;
}

static STOA_COLD void refuse_member(stoa_lowering *self, const stoa_token *name,
                                    const stoa_type_info *type) {
    stoa_spelling spelling = {.written = name};
    char list[160] = "";
    size_t size = 0;
    for (uint32_t at = 0; at < type->length; at++) {
        const char *member = stoa_text_of(self->schema, type->members[at].name);
        stoa_spelling_offer(&spelling, member, strlen(member));
        if (size < sizeof list) {
            size += stoa_format(list + size, sizeof list - size, "%s%s", at ? ", " : "", member);
        }
    }
    bool is_enum = type->kind == STOA_KIND_ENUM;
    STOA_MISTAKE(self, name, "%s \"%.*s\"%s.%s Choose from: %s%s.",
                 is_enum ? "The enum has no name" : "There is no field", STOA_TOKEN_TEXT(name),
                 is_enum ? "" : " here", spelling.hint, list, size < sizeof list ? "" : "..");
}

uint32_t stoa_find_member(stoa_lowering *self, const stoa_token *name, const stoa_type_info *type) {
    for (uint32_t at = 0; at < type->length; at++) {
        if (stoa_token_is(name, stoa_text_of(self->schema, type->members[at].name))) {
            stoa_spend(self, at / 64);
            return at;
        }
    }
    refuse_member(self, name, type);
    return 0;
}

stoa_operand stoa_as_enum(stoa_lowering *self, stoa_operand operand, stoa_type type) {
    if (!stoa_is_strings(self, operand)) {
        return operand;
    }
    stoa_program *program = self->program;
    stoa_operand result = {.enum_type = type, .absent = operand.absent, .origin = operand.origin};
    for (uint32_t at = 0; at < stoa_option_count(self, operand) && stoa_spend(self, 1); at++) {
        const stoa_thing *string = stoa_thing_of(self, stoa_option_at(self, operand, at));
        stoa_value position = stoa_build_integer(
            program, stoa_find_member(self, &string->token, stoa_type_of(self->schema, type)));
        if (at > 0) {
            stoa_value is_chosen =
                stoa_with(self, STOA_OP_EQUAL, stoa_selector_of(self, operand), string->identity);
            position = stoa_build_select(program, is_chosen, position, result.value);
        }
        result.value = position;
    }
    return result;
}

bool stoa_are_same_enum(const stoa_lowering *self, stoa_type left, stoa_type right) {
    return stoa_type_of(self->schema, left)->shape == stoa_type_of(self->schema, right)->shape;
}
