// The language's number rules: the type that each operator computes in, and how values convert.
#ifndef STOA_ARITHMETIC_H
#define STOA_ARITHMETIC_H

#include "kernel/maths/maths.h"

// The result of an expression. A literal has no value and no type until it meets one that has.
typedef struct stoa_operand {
    double literal;
    stoa_value value;    // 0 for a literal
    stoa_type enum_type; // if it is the position of one of an enum's names
    uint32_t choice;     // not 0 if it is a string, which is no number yet: see enums.c
    bool is_mask;        // a truth, which counts as 1 or 0 in arithmetic
} stoa_operand;

// JavaScript's operators on bits.
typedef enum stoa_bit_operator {
    STOA_BITS_AND,
    STOA_BITS_OR,
    STOA_BITS_XOR,
    STOA_BITS_LEFT,
    STOA_BITS_RIGHT,
    STOA_BITS_RIGHT_UNSIGNED
} stoa_bit_operator;

stoa_operand stoa_arithmetic_negate(stoa_program *program, stoa_operand operand);
stoa_operand stoa_arithmetic_not(stoa_program *program, stoa_operand operand);

// `operation` is one of + - * / %.
stoa_operand stoa_arithmetic_binary(stoa_program *program, stoa_operation operation,
                                    stoa_operand left, stoa_operand right);
stoa_operand stoa_arithmetic_compare(stoa_program *program, stoa_operation operation,
                                     stoa_operand left, stoa_operand right);
stoa_operand stoa_arithmetic_bits(stoa_program *program, stoa_bit_operator kind, stoa_operand left,
                                  stoa_operand right);
stoa_operand stoa_arithmetic_select(stoa_program *program, stoa_value mask, stoa_operand if_true,
                                    stoa_operand if_false);
stoa_operand stoa_arithmetic_call(stoa_program *program, const stoa_function *function,
                                  const stoa_operand *arguments, uint32_t count);

// A mask that is false for 0 and NaN.
stoa_value stoa_arithmetic_truth(stoa_program *program, stoa_operand operand);

// Converts as a store to a typed array does.
stoa_value stoa_arithmetic_convert(stoa_program *program, stoa_number_type type,
                                   stoa_operand operand);

// The same, for an integer field that may have fewer bits than an i32.
stoa_value stoa_arithmetic_narrow(stoa_program *program, const stoa_field_layout *layout,
                                  stoa_operand operand);

#endif
