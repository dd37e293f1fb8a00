// Groups instructions with a union-find.
#include "kernel/program/passes.h"

static uint32_t root_of(uint32_t *passes, stoa_value value) {
    while (passes[value] != value) {
        passes[value] = passes[passes[value]];
        value = passes[value];
    }
    return value;
}

// Puts a value that varies in the pass of `user`.
static void use(const stoa_program *program, uint32_t *passes, stoa_value value, stoa_value user) {
    if (!program->instructions.items[value].varies) {
        return;
    }
    if (passes[value] == 0) {
        passes[value] = value;
    }
    uint32_t left = root_of(passes, value);
    uint32_t right = root_of(passes, user);
    passes[left > right ? left : right] = left > right ? right : left;
}

void stoa_passes_assign(const stoa_program *program, uint32_t *passes) {
    for (uint32_t at = 0; at < program->fields.count; at++) {
        const stoa_kernel_field *field = &program->fields.items[at];
        // Whatever reads the old value must share the pass that overwrites it.
        if (stoa_field_is_stored(field)) {
            use(program, passes, field->loaded, field->loaded);
            use(program, passes, field->current, field->loaded);
        }
    }
    for (stoa_value value = program->instructions.count - 1; value > 0; value--) {
        const stoa_value *operands = program->instructions.items[value].operands;
        for (uint32_t at = 0; at < STOA_MAX_OPERANDS && passes[value] != 0; at++) {
            use(program, passes, operands[at], value);
        }
    }
    for (stoa_value value = 1; value < program->instructions.count; value++) {
        passes[value] = passes[value] != 0 ? root_of(passes, value) : 0;
    }
}
