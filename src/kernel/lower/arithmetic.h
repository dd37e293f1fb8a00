// The language's number rules: the type that each operator computes in, and how values convert.
#ifndef STOA_ARITHMETIC_H
#define STOA_ARITHMETIC_H

#include "kernel/lower/operand.h"

// The operation behind an arithmetic, ordering or bit operator.
stoa_operation stoa_operation_of(stoa_operator symbol);

bool stoa_is_same_literal(double left, double right);

// Whether an integer type has the literal as it is, sign of zero and all.
bool stoa_literal_is_kept(double literal, stoa_number_type type);

stoa_operand stoa_arithmetic_negate(stoa_program *program, stoa_operand operand);
stoa_operand stoa_arithmetic_not(stoa_program *program, stoa_operand operand);

// `operation` is one of + - * / %.
stoa_operand stoa_arithmetic_binary(stoa_program *program, stoa_operation operation,
                                    stoa_operand left, stoa_operand right);
stoa_operand stoa_arithmetic_compare(stoa_program *program, stoa_operation operation,
                                     stoa_operand left, stoa_operand right);
stoa_operand stoa_arithmetic_bits(stoa_program *program, stoa_operator kind, stoa_operand left,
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
