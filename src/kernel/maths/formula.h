// Shorthand with which the maths functions write their formulas, for f32 and f64 alike. Here it
// builds instructions; scalar.h gives the same shorthand the meaning of computing at once.
#ifndef STOA_FORMULA_H
#define STOA_FORMULA_H

#include "kernel/program/program.h"

typedef stoa_value real;    // a float
typedef stoa_value integer; // an i32 or a mask

// A constant of the type of `peer`.
stoa_value stoa_constant_like(stoa_program *program, stoa_value peer, double number);

// An operation whose second operand is a constant.
stoa_value stoa_build_with(stoa_program *program, stoa_operation operation, stoa_value value,
                           double number);

// The two directions of STOA_OP_BITS. The word is an i32, and `high` matters only for an f64.
stoa_value stoa_word_of(stoa_program *program, stoa_value value, bool high);
stoa_value stoa_from_word(stoa_program *program, stoa_value peer, stoa_value bits);

#define SERIES_FUNCTION STOA_COLD static
#define SERIES_LOOP

// The macros use the `program` of the function that they are in.
#define IS_WIDE(value) (stoa_value_type(program, value) == STOA_NUMBER_F64)
#define IS_CONSTANT(value) (program->instructions.items[value].operation == STOA_OP_CONSTANT)
#define LIKE(peer, number) stoa_constant_like(program, peer, number)
#define FALSE_MASK stoa_build_mask(program, false)
#define F64_OF_BITS(bits)                                                                          \
    stoa_build(program, (stoa_instruction){.constant = {bits}, .type = STOA_NUMBER_F64})
#define TO_F32(value) stoa_build_convert(program, STOA_NUMBER_F32, value)
#define TO_F64(value) stoa_build_convert(program, STOA_NUMBER_F64, value)
#define FROM_INTEGER(peer, value) stoa_build_convert(program, stoa_value_type(program, peer), value)
#define WORD_OF(value, high) stoa_word_of(program, value, high)
#define FROM_WORD(peer, bits) stoa_from_word(program, peer, bits)
#define UNARY(name, value) stoa_build_unary(program, STOA_OP_##name, value)
#define BINARY(name, left, right) stoa_build_binary(program, STOA_OP_##name, left, right)
#define WITH(name, value, number) stoa_build_with(program, STOA_OP_##name, value, number)
#define SELECT(mask, if_true, if_false) stoa_build_select(program, mask, if_true, if_false)
#define ADD(left, right) BINARY(ADD, left, right)
#define SUBTRACT(left, right) BINARY(SUBTRACT, left, right)
#define MULTIPLY(left, right) BINARY(MULTIPLY, left, right)
#define DIVIDE(left, right) BINARY(DIVIDE, left, right)
#define SIGN_BIT(value) WITH(AND, value, -0.0)

#endif
