// Lowers the effects that have one number a row: reductions, collections and marks. Each is an
// assignment to its effect's scratch field, so branches and loops treat it like any other.
#include "kernel/lower/lowering.h"

#include <string.h>

static void add_effect(stoa_lowering *self, stoa_effect *effect) {
    stoa_effects *effects = &self->kernel->effects;
    if (effects->count == STOA_MAX_EFFECTS) {
        stoa_program_exceed(self->program, STOA_MAX_EFFECTS, "results and tags");
    }
    bool reduces = stoa_effect_is_reduction(effect->kind);
    uint32_t size = reduces ? sizeof(double) : sizeof(uint32_t);
    stoa_field_layout layout = {.component = STOA_SCRATCH_COLUMN,
                                .leaf = effects->count,
                                .stride = size,
                                .size = size,
                                .type = reduces ? STOA_NUMBER_F64 : STOA_NUMBER_I32};
    effect->field = stoa_program_field(self->program, layout);
    stoa_effect_reset(effect);
    if (STOA_GROW(self, *effects)) {
        STOA_LAST(*effects) = *effect;
    }
}

// The slot of an effect, which is that of an earlier call if they name the same thing.
static uint32_t slot_of(stoa_lowering *self, stoa_effect *wanted, const stoa_token *name) {
    const stoa_effects *effects = &self->kernel->effects;
    for (uint32_t at = 0; at < effects->count; at++) {
        const stoa_effect *known = &effects->items[at];
        if (known->tag == wanted->tag && strcmp(known->name, wanted->name) == 0) {
            if (known->kind != wanted->kind) {
                stoa_refuse(self, name,
                            "\"%.*s\" names another kind of result already. Choose a new name.");
            }
            return stoa_field_slot(self, known->field);
        }
    }
    add_effect(self, wanted);
    return stoa_field_slot(self, wanted->field);
}

// What a row brings to a reduction, when an earlier call has brought `before`.
static stoa_value accumulate(stoa_lowering *self, stoa_effect_kind kind, stoa_value before,
                             stoa_value number) {
    stoa_program *program = self->program;
    const stoa_instruction *earlier = &program->instructions.items[before];
    double constant = earlier->constant.f64;
    if (earlier->operation == STOA_OP_CONSTANT &&
        (kind == STOA_EFFECT_SUM ? constant == 0 : constant != constant)) {
        return number;
    }
    if (kind == STOA_EFFECT_SUM) {
        return stoa_build_binary(program, STOA_OP_ADD, before, number);
    }
    stoa_value less = stoa_build_binary(program, STOA_OP_LESS, number, before);
    stoa_value vacant = stoa_build_binary(program, STOA_OP_NOT_EQUAL, before, before);
    return stoa_build_select(program, stoa_either(self, less, vacant), number, before);
}

void stoa_lower_result(stoa_lowering *self, stoa_effect_kind kind, const stoa_call *call) {
    stoa_program *program = self->program;
    uint32_t count = stoa_effect_is_reduction(kind) ? 2 : 1;
    stoa_check_count(self, call, count, count);
    stoa_operand string = stoa_argument(self, call, 0);
    if (!stoa_is_thing(self, string, STOA_THING_STRING)) {
        stoa_refuse_operand(self, string, "a name in quotes");
    }
    stoa_token name = stoa_thing_of(self, string)->token;
    if (name.size == 0 || name.size >= STOA_EFFECT_NAME_SIZE || stoa_token_is(&name, "__proto__") ||
        memchr(name.text, '\0', (size_t)name.size)) {
        STOA_MISTAKE(self, &name, "A result needs a name of 1 to %d bytes, other than __proto__.",
                     STOA_EFFECT_NAME_SIZE - 1);
        return;
    }
    stoa_effect effect = {.kind = kind, .tag = STOA_NO_COMPONENT};
    memcpy(effect.name, name.text, (size_t)name.size);
    uint32_t slot = slot_of(self, &effect, &name);
    stoa_value value = stoa_build_integer(program, STOA_MARK_YES);
    if (count == 2) {
        stoa_operand number = stoa_as_number(self, stoa_argument(self, call, 1));
        value = stoa_arithmetic_convert(program, STOA_NUMBER_F64, number);
        value = kind == STOA_EFFECT_MOST ? stoa_build_unary(program, STOA_OP_NEGATE, value) : value;
        value = accumulate(self, kind, self->slots.items[slot].value.value, value);
    }
    stoa_assign(self, slot, (stoa_operand){.value = value});
}

void stoa_lower_mark(stoa_lowering *self, stoa_effect_kind kind, stoa_component tag,
                     uint32_t mark) {
    uint32_t slot = slot_of(self, &(stoa_effect){.kind = kind, .tag = tag}, NULL);
    stoa_assign(self, slot, (stoa_operand){.value = stoa_build_integer(self->program, mark)});
}
