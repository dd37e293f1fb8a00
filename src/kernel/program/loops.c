// Finds the live instructions, and groups those that vary with a union-find.
#include "kernel/program/loops.h"

static uint32_t root_of(uint32_t *loops, stoa_value value) {
    while (loops[value] != value) {
        loops[value] = loops[loops[value]];
        value = loops[value];
    }
    return value;
}

// Marks a value as live, and if it varies puts it in the loop of `user`.
static void use(const stoa_program *program, uint32_t *loops, stoa_value value, stoa_value user) {
    if (!program->instructions.items[value].varies) {
        loops[value] = STOA_HOISTED;
        return;
    }
    if (loops[value] == STOA_UNUSED) {
        loops[value] = value;
    }
    uint32_t left = root_of(loops, value);
    uint32_t right = root_of(loops, user);
    loops[left > right ? left : right] = left > right ? right : left;
}

stoa_status stoa_loops_assign(const stoa_program *program, stoa_words *loops) {
    STOA_TRY(STOA_EXTEND(program->context, *loops, program->instructions.count));
    for (uint32_t at = 0; at < program->fields.count; at++) {
        const stoa_kernel_field *field = &program->fields.items[at];
        // Whatever reads the old value must share the loop that overwrites it.
        if (stoa_field_is_stored(field)) {
            use(program, loops->items, field->loaded, field->loaded);
            use(program, loops->items, field->current, field->loaded);
        }
    }
    for (stoa_value value = loops->count - 1; value > 0; value--) {
        const stoa_value *operands = program->instructions.items[value].operands;
        for (uint32_t at = 0; at < STOA_MAX_OPERANDS && loops->items[value] != STOA_UNUSED; at++) {
            if (operands[at] != 0) {
                use(program, loops->items, operands[at], value);
            }
        }
    }
    for (stoa_value value = 1; value < loops->count; value++) {
        if (loops->items[value] != STOA_UNUSED && loops->items[value] != STOA_HOISTED) {
            loops->items[value] = root_of(loops->items, value);
        }
    }
    return STOA_OK;
}
