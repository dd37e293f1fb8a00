// Resolves names to variables, options and built-ins, and explains those that are none of these.
#include "kernel/lower/lowering.h"

#include "base/format.h"

#include <math.h>
#include <string.h>

// Those before PI are there for all code. A string and the argument add PI, and Math has the
// numbers from Infinity on.
#define CONSTANTS "null undefined true false Infinity NaN PI E LN2 LN10 LOG2E LOG10E SQRT1_2 SQRT2 "
enum {
    FIRST_NUMBER = 2,
    FIRST_OF_MATH = 4,
    PI_POSITION = 6
};

static const double NUMBERS[] = {1,
                                 0,
                                 INFINITY,
                                 NAN,
                                 STOA_PI,
                                 2.718281828459045,
                                 0.6931471805599453,
                                 2.302585092994046,
                                 1.4426950408889634,
                                 0.4342944819032518,
                                 0.7071067811865476,
                                 1.4142135623730951};

typedef enum holder {
    ANY_CODE,
    ARGUMENT,
    MATH
} holder;

// Gives whether the name is known there. With `is_old`, only functions of the first release count.
static bool find_built_in(stoa_lowering *self, holder within, const stoa_token *name, bool is_old,
                          stoa_operand *found) {
    int constant = is_old ? -1 : stoa_token_among(name, CONSTANTS);
    if (within == MATH ? constant >= FIRST_OF_MATH
                       : constant >= 0 && constant < PI_POSITION + (within == ARGUMENT)) {
        *found = constant < FIRST_NUMBER
                     ? STOA_UNDEFINED
                     : (stoa_operand){.literal = NUMBERS[constant - FIRST_NUMBER]};
        return true;
    }
    stoa_thing thing = {.kind = STOA_THING_MATHS, .token = *name};
    thing.maths = within == ANY_CODE ? NULL : stoa_maths_find(name->text, (size_t)name->size);
    int built_in = within == ANY_CODE ? -1 : stoa_token_among(name, STOA_BUILT_INS);
    int other = within == MATH || is_old ? -1 : stoa_token_among(name, "Math self NONE ");
    if (other > 0 && within == ARGUMENT) {
        *found =
            stoa_handle_operand(other == 1 ? stoa_self(self) : stoa_zero_of(self, STOA_NUMBER_F64));
        return true;
    }
    if (other == 0) {
        thing.kind = STOA_THING_MATH;
    } else if (built_in >= 0 && (within != MATH || built_in == STOA_CALL_RANDOM) &&
               (!is_old || built_in <= STOA_CALL_RANDOM)) {
        thing.kind = STOA_THING_BUILT_IN;
        thing.built_in = (uint32_t)built_in;
    } else if (!thing.maths || (is_old && thing.maths->is_new)) {
        return false;
    }
    *found = stoa_add_thing(self, thing);
    return true;
}

static void offer_words(stoa_spelling *spelling, const char *words) {
    for (const char *end; (end = strchr(words, ' ')) != NULL; words = end + 1) {
        stoa_spelling_offer(spelling, words, (size_t)(end - words));
    }
}

static void offer_names(const stoa_lowering *self, stoa_spelling *spelling, uint32_t scope) {
    for (const stoa_slot *slots = self->slots.items; scope != 0; scope = slots[scope].outer) {
        stoa_spelling_offer(spelling, slots[scope].name.text, (size_t)slots[scope].name.size);
    }
}

// Also lists them, if there is a `list`.
static void offer_maths(stoa_spelling *spelling, char *list, size_t room) {
    size_t size = 0;
    for (uint32_t at = 0; stoa_maths_at(at); at++) {
        const char *known = stoa_maths_at(at)->name;
        stoa_spelling_offer(spelling, known, strlen(known));
        size += list ? stoa_format(list + size, room - size, "%s, ", known) : 0;
    }
}

static STOA_COLD stoa_operand refuse_function(stoa_lowering *self, const stoa_token *name,
                                              holder within) {
    stoa_spelling spelling = {.written = name};
    char list[256];
    offer_names(self, &spelling, within == MATH ? 0 : self->scope);
    offer_maths(&spelling, list, sizeof list);
    offer_words(&spelling, within == MATH ? "random " CONSTANTS : STOA_BUILT_INS);
    STOA_MISTAKE(self, name, "Kernels have no \"%.*s\".%s Choose from: %srandom.",
                 STOA_TOKEN_TEXT(name), spelling.hint, list);
    return STOA_UNDEFINED;
}

static STOA_COLD stoa_operand refuse_unknown(stoa_lowering *self, const stoa_token *name,
                                             uint32_t scope) {
    stoa_spelling spelling = {.written = name};
    offer_names(self, &spelling, scope);
    offer_maths(&spelling, NULL, 0);
    offer_words(&spelling, STOA_BUILT_INS "self NONE PI true false Infinity NaN ");
    STOA_MISTAKE(self, name,
                 "\"%.*s\" is not defined.%s Name it in `each`, `params` or `use`, or declare it "
                 "with let or const.",
                 STOA_TOKEN_TEXT(name), spelling.hint);
    return STOA_UNDEFINED;
}

static bool is_counter(const stoa_token *name) {
    stoa_token prefix = {.text = name->text, .size = name->size < 4 ? 0 : 4};
    return stoa_token_among(&prefix, "cov_ __co ") >= 0;
}

// For a name in a function, whose source is all that the compiler has.
static STOA_COLD stoa_operand refuse_outsider(stoa_lowering *self, const stoa_token *name) {
    if (is_counter(name)) {
        return stoa_refuse(self, name,
                           "This code was rewritten for coverage, which added \"%.*s\". Put /* "
                           "istanbul ignore next */ before the function, or use V8's coverage.");
    }
    stoa_spelling spelling = {.written = name};
    offer_names(self, &spelling, self->scope);
    STOA_MISTAKE(self, name,
                 "\"%.*s\" is a variable from outside, which a kernel cannot see.%s Pass it in "
                 "`use` or `params`, and take it, like any built-in, from the kernel's argument.",
                 STOA_TOKEN_TEXT(name), spelling.hint);
    return STOA_UNDEFINED;
}

static bool can_be_called(const stoa_lowering *self, stoa_operand value) {
    stoa_thing_kind kind = stoa_thing_of(self, stoa_option_at(self, value, 0))->kind;
    return kind >= STOA_THING_COMPONENT && kind <= STOA_THING_MATHS;
}

static stoa_operand refuse_early(stoa_lowering *self, const stoa_token *name) {
    return stoa_refuse(self, name,
                       "\"%.*s\" is used before its declaration, which hides any outer one. Move "
                       "that up, or rename it.");
}

stoa_operand stoa_resolve_name(stoa_lowering *self, const stoa_token *name, bool is_callee) {
    bool sees_built_ins = false;
    uint32_t found = stoa_find_name(self, self->scope, name, &sees_built_ins);
    stoa_slot slot = self->slots.items[found];
    if (found == 0) {
        if (find_built_in(self, sees_built_ins ? ARGUMENT : ANY_CODE, name, false, &slot.value)) {
            return slot.value;
        }
        if (!sees_built_ins) {
            return refuse_outsider(self, name);
        }
        return is_callee ? refuse_function(self, name, ARGUMENT)
                         : refuse_unknown(self, name, self->scope);
    }
    // As in `const min = min(a, b)`.
    if (is_callee && !self->options->is_function && !can_be_called(self, slot.value) &&
        find_built_in(self, ARGUMENT, name, true, &slot.value)) {
        return slot.value;
    }
    slot.value.equals_zero_if_absent |= slot.is_unset;
    return slot.is_waiting ? refuse_early(self, name) : slot.value;
}

void stoa_assign_name(stoa_lowering *self, const stoa_token *name, stoa_operand value,
                      bool declares) {
    uint32_t found = stoa_find_name(self, self->scope, name, NULL);
    stoa_slot *slot = &self->slots.items[found];
    if (found == 0) {
        stoa_resolve_name(self, name, false);
        stoa_refuse(self, name, "\"%.*s\" is a constant, so it cannot be assigned. Use a let.");
    } else if (slot->is_waiting && declares) {
        slot->value = value;
        slot->is_waiting = false;
        slot->is_unset = value.kind == STOA_OPERAND_UNDEFINED;
    } else if (slot->is_waiting) {
        refuse_early(self, name);
    } else if (slot->kind == STOA_SLOT_VARIABLE) {
        stoa_assign(self, found, value);
    } else {
        bool is_const = slot->kind == STOA_SLOT_CONST;
        STOA_MISTAKE(self, name, "\"%.*s\" is a %s, so it cannot be assigned. Use a let.",
                     STOA_TOKEN_TEXT(name), is_const ? "const" : "param, a component or a use");
    }
}

stoa_operand stoa_read_global(stoa_lowering *self, stoa_thing_kind holder_kind,
                              const stoa_token *name) {
    holder within = holder_kind == STOA_THING_MATH ? MATH : ARGUMENT;
    uint32_t option = within == MATH ? 0 : stoa_find_name(self, self->option_scope, name, NULL);
    stoa_operand found = self->slots.items[option].value;
    if (option != 0 || find_built_in(self, within, name, false, &found)) {
        return found;
    }
    return within == MATH ? refuse_function(self, name, MATH)
                          : refuse_unknown(self, name, self->option_scope);
}
