// The helpers behind the shorthand. They have hundreds of callers, so they stay out of line.
#include "kernel/maths/formula.h"

STOA_COLD stoa_value stoa_constant_like(stoa_program *program, stoa_value peer, double number) {
    return stoa_build_constant(program, stoa_value_type(program, peer), number);
}

STOA_COLD stoa_value stoa_build_with(stoa_program *program, stoa_operation operation,
                                     stoa_value value, double number) {
    return stoa_build_binary(program, operation, value, LIKE(value, number));
}

STOA_COLD stoa_value stoa_word_of(stoa_program *program, stoa_value value, bool high) {
    return stoa_build(program, (stoa_instruction){.operation = STOA_OP_BITS,
                                                  .type = STOA_NUMBER_I32,
                                                  .operands = {value},
                                                  .index = high && IS_WIDE(value)});
}

STOA_COLD stoa_value stoa_from_word(stoa_program *program, stoa_value peer, stoa_value bits) {
    return stoa_build(program, (stoa_instruction){.operation = STOA_OP_BITS,
                                                  .type = stoa_value_type(program, peer),
                                                  .operands = {bits}});
}
