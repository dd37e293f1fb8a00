// Types each operator, and expands those that SIMD lacks into ones that it has.
#include "kernel/lower/arithmetic.h"

#include "kernel/program/evaluate.h"

#include <math.h>

static bool is_whole(double number) {
    return isfinite(number) && number == trunc(number);
}

static bool fits(double number, stoa_number_type type) {
    double lowest = type == STOA_NUMBER_I32 ? INT32_MIN : 0;
    return is_whole(number) && number >= lowest && number <= lowest + UINT32_MAX;
}

bool stoa_is_same_literal(double left, double right) {
    return (stoa_number){.f64 = left}.bits == (stoa_number){.f64 = right}.bits;
}

bool stoa_literal_is_kept(double literal, stoa_number_type type) {
    return fits(literal, type) && !stoa_is_same_literal(literal, -0.0);
}

static bool may_wrap(double literal, stoa_number_type type) {
    (void)type;
    return is_whole(literal);
}

// The widest type among the operands. A literal that does not suit an integer type widens it to
// f64.
static stoa_number_type common_type(const stoa_program *program, const stoa_operand *operands,
                                    uint32_t count, bool (*suits)(double, stoa_number_type)) {
    stoa_number_type type = STOA_NUMBER_I32;
    for (uint32_t at = 0; at < count; at++) {
        if (operands[at].value != 0 && stoa_value_type(program, operands[at].value) > type) {
            type = stoa_value_type(program, operands[at].value);
        }
    }
    for (uint32_t at = 0; at < count && stoa_is_integer(type); at++) {
        if (operands[at].value == 0 && !suits(operands[at].literal, type)) {
            type = STOA_NUMBER_F64;
        }
    }
    return type;
}

stoa_operation stoa_operation_of(stoa_operator symbol) {
    static const uint8_t OPERATIONS[STOA_REPLACE] = {
        [STOA_BITS_OR] = STOA_OP_OR,
        [STOA_BITS_XOR] = STOA_OP_XOR,
        [STOA_BITS_AND] = STOA_OP_AND,
        [STOA_BITS_LEFT] = STOA_OP_SHIFT_LEFT,
        [STOA_BITS_RIGHT] = STOA_OP_SHIFT_RIGHT,
        [STOA_BITS_RIGHT_UNSIGNED] = STOA_OP_SHIFT_RIGHT,
        [STOA_BELOW] = STOA_OP_LESS,
        [STOA_AT_MOST] = STOA_OP_LESS_EQUAL,
        [STOA_ABOVE] = STOA_OP_LESS,
        [STOA_AT_LEAST] = STOA_OP_LESS_EQUAL,
        [STOA_PLUS] = STOA_OP_ADD,
        [STOA_MINUS] = STOA_OP_SUBTRACT,
        [STOA_TIMES] = STOA_OP_MULTIPLY,
        [STOA_OVER] = STOA_OP_DIVIDE,
        [STOA_MODULO] = STOA_OP_REMAINDER,
    };
    return OPERATIONS[symbol];
}

static stoa_value integer(stoa_program *program, double number) {
    return stoa_build_constant(program, STOA_NUMBER_I32, number);
}

// What literals alone have made is a literal again.
static stoa_operand as_literal(stoa_program *program, stoa_value value) {
    stoa_value wide = stoa_build_convert(program, STOA_NUMBER_F64, value);
    if (!stoa_is_constant(program, wide)) {
        return (stoa_operand){.value = value};
    }
    return (stoa_operand){.literal = program->instructions.items[wide].constant.f64};
}

static stoa_value with(stoa_program *program, stoa_operation operation, stoa_value value,
                       double number) {
    return stoa_build_binary(program, operation, value,
                             stoa_build_constant(program, stoa_value_type(program, value), number));
}

// The whole part modulo 2^32, as an i32. Each step is exact, and an infinity ends as NaN and so as
// 0.
static stoa_value wrap_to_integer(stoa_program *program, stoa_value value) {
    if (stoa_value_type(program, value) == STOA_NUMBER_F32) {
        return stoa_build_indexed(program, STOA_OP_WRAP, STOA_NUMBER_I32, 0, value, 0);
    }
    stoa_value whole = stoa_build_unary(program, STOA_OP_TRUNCATE, value);
    stoa_value turns = stoa_build_unary(program, STOA_OP_TRUNCATE,
                                        with(program, STOA_OP_MULTIPLY, whole, 0x1p-32));
    stoa_value rest = stoa_build_binary(program, STOA_OP_SUBTRACT, whole,
                                        with(program, STOA_OP_MULTIPLY, turns, 0x1p32));
    // This sum has the integer in its low bits.
    stoa_value word = stoa_build_indexed(program, STOA_OP_BITS, STOA_NUMBER_I32, 0,
                                         with(program, STOA_OP_ADD, rest, 0x1.8p52), 0);
    return stoa_build_binary(program, STOA_OP_AND, word,
                             stoa_build_binary(program, STOA_OP_EQUAL, rest, rest));
}

stoa_value stoa_arithmetic_convert(stoa_program *program, stoa_number_type type,
                                   stoa_operand operand) {
    stoa_value value = operand.value;
    if (value == 0) {
        return stoa_build_constant(program, type, operand.literal);
    }
    if (operand.is_mask) {
        value = stoa_build_unary(program, STOA_OP_NEGATE, value);
    }
    if (stoa_is_integer(type) && !stoa_is_integer(stoa_value_type(program, value))) {
        value = wrap_to_integer(program, value);
    }
    return stoa_build_convert(program, type, value);
}

// Every remainder is exact in f64. For integers a zero divisor gives NaN, which converts to 0.
static stoa_value build_remainder(stoa_program *program, stoa_value left, stoa_value right) {
    stoa_number_type type = stoa_value_type(program, left);
    stoa_value dividend = stoa_build_convert(program, STOA_NUMBER_F64, left);
    stoa_value divisor = stoa_build_convert(program, STOA_NUMBER_F64, right);
    stoa_value rest;
    if (stoa_is_integer(type)) {
        stoa_value ratio = stoa_build_binary(program, STOA_OP_DIVIDE, dividend, divisor);
        stoa_value quotient = stoa_build_unary(program, STOA_OP_TRUNCATE, ratio);
        stoa_value multiple = stoa_build_binary(program, STOA_OP_MULTIPLY, quotient, divisor);
        rest = stoa_build_binary(program, STOA_OP_SUBTRACT, dividend, multiple);
    } else {
        rest = stoa_build_binary(program, STOA_OP_REMAINDER, dividend, divisor);
    }
    return stoa_build_convert(program, type, rest);
}

stoa_operand stoa_arithmetic_negate(stoa_program *program, stoa_operand operand) {
    if (operand.value == 0) {
        return (stoa_operand){.literal = -operand.literal};
    }
    if (operand.is_mask) {
        return (stoa_operand){.value = operand.value};
    }
    return (stoa_operand){.value = stoa_build_unary(program, STOA_OP_NEGATE, operand.value)};
}

stoa_operand stoa_arithmetic_binary(stoa_program *program, stoa_operation operation,
                                    stoa_operand left, stoa_operand right) {
    if (left.value == 0 && right.value == 0) {
        if (operation == STOA_OP_REMAINDER && is_whole(left.literal) && right.literal == 0) {
            return (stoa_operand){.literal = 0};
        }
        return (stoa_operand){.literal = stoa_evaluate_f64(operation, left.literal, right.literal)};
    }
    // A wrapped literal gives the wrapped sum or product, but a wrong remainder.
    stoa_number_type type = common_type(program, (stoa_operand[]){left, right}, 2,
                                        operation == STOA_OP_REMAINDER ? fits : may_wrap);
    if (operation == STOA_OP_DIVIDE && stoa_is_integer(type)) {
        type = STOA_NUMBER_F64;
    }
    stoa_value first = stoa_arithmetic_convert(program, type, left);
    stoa_value second = stoa_arithmetic_convert(program, type, right);
    if (operation == STOA_OP_REMAINDER) {
        return (stoa_operand){.value = build_remainder(program, first, second)};
    }
    return (stoa_operand){.value = stoa_build_binary(program, operation, first, second)};
}

stoa_value stoa_arithmetic_narrow(stoa_program *program, const stoa_field_layout *layout,
                                  stoa_operand operand) {
    stoa_value value = stoa_arithmetic_convert(program, layout->type, operand);
    if (layout->size >= sizeof(uint32_t)) {
        return value;
    }
    uint32_t spare_bits = 32 - 8 * layout->size;
    if (!layout->is_signed) {
        return stoa_build_binary(program, STOA_OP_AND, value,
                                 integer(program, UINT32_MAX >> spare_bits));
    }
    stoa_value count = integer(program, spare_bits);
    stoa_value raised = stoa_build_binary(program, STOA_OP_SHIFT_LEFT, value, count);
    return stoa_build_binary(program, STOA_OP_SHIFT_RIGHT, raised, count);
}

stoa_value stoa_arithmetic_truth(stoa_program *program, stoa_operand operand) {
    if (operand.value == 0) {
        return stoa_build_mask(program, fabs(operand.literal) > 0);
    }
    if (operand.is_mask) {
        return operand.value;
    }
    stoa_number_type type = stoa_value_type(program, operand.value);
    stoa_value zero = stoa_build_constant(program, type, 0);
    if (stoa_is_integer(type)) {
        return stoa_build_binary(program, STOA_OP_NOT_EQUAL, operand.value, zero);
    }
    stoa_value magnitude = stoa_build_unary(program, STOA_OP_ABSOLUTE, operand.value);
    return stoa_build_binary(program, STOA_OP_LESS, zero, magnitude);
}

// The answer to a question about literals alone is a literal too.
static stoa_operand answer(const stoa_program *program, stoa_value mask, bool is_literal) {
    if (is_literal) {
        return (stoa_operand){.literal = program->instructions.items[mask].constant.integer != 0};
    }
    return (stoa_operand){.value = mask, .is_mask = true};
}

stoa_operand stoa_arithmetic_not(stoa_program *program, stoa_operand operand) {
    stoa_value truth = stoa_arithmetic_truth(program, operand);
    return answer(program, stoa_build_unary(program, STOA_OP_NOT, truth), operand.value == 0);
}

stoa_operand stoa_arithmetic_compare(stoa_program *program, stoa_operation operation,
                                     stoa_operand left, stoa_operand right) {
    stoa_number_type type = common_type(program, (stoa_operand[]){left, right}, 2, fits);
    stoa_value first = stoa_arithmetic_convert(program, type, left);
    stoa_value second = stoa_arithmetic_convert(program, type, right);
    return answer(program, stoa_build_binary(program, operation, first, second),
                  left.value == 0 && right.value == 0);
}

static bool is_unsigned(const stoa_program *program, stoa_operand operand) {
    return operand.value != 0 && stoa_value_type(program, operand.value) == STOA_NUMBER_U32;
}

stoa_operand stoa_arithmetic_bits(stoa_program *program, stoa_operator kind, stoa_operand left,
                                  stoa_operand right) {
    // The count of a shift has no say in the type.
    bool as_unsigned = kind == STOA_BITS_RIGHT_UNSIGNED || is_unsigned(program, left) ||
                       (kind < STOA_BITS_LEFT && is_unsigned(program, right));
    stoa_number_type type = as_unsigned ? STOA_NUMBER_U32 : STOA_NUMBER_I32;
    stoa_value first = stoa_arithmetic_convert(program, type, left);
    stoa_value second = stoa_arithmetic_convert(program, type, right);
    stoa_value value = stoa_build_binary(program, stoa_operation_of(kind), first, second);
    return left.value == 0 && right.value == 0 ? as_literal(program, value)
                                               : (stoa_operand){.value = value};
}

stoa_operand stoa_arithmetic_select(stoa_program *program, stoa_value mask, stoa_operand if_true,
                                    stoa_operand if_false) {
    if (if_true.is_mask && if_false.is_mask) {
        stoa_value chosen = stoa_build_select(program, mask, if_true.value, if_false.value);
        return (stoa_operand){.value = chosen, .is_mask = true};
    }
    if (if_true.value == 0 && if_false.value == 0 &&
        (stoa_is_constant(program, mask) ||
         stoa_is_same_literal(if_true.literal, if_false.literal))) {
        return program->instructions.items[mask].constant.integer != 0 ? if_true : if_false;
    }
    stoa_number_type type =
        common_type(program, (stoa_operand[]){if_true, if_false}, 2, stoa_literal_is_kept);
    stoa_value first = stoa_arithmetic_convert(program, type, if_true);
    stoa_value second = stoa_arithmetic_convert(program, type, if_false);
    return (stoa_operand){.value = stoa_build_select(program, mask, first, second)};
}

stoa_operand stoa_arithmetic_call(stoa_program *program, const stoa_function *function,
                                  const stoa_operand *arguments, uint32_t count) {
    bool all_literal = true;
    for (uint32_t at = 0; at < count; at++) {
        all_literal &= arguments[at].value == 0;
    }
    stoa_number_type type = common_type(program, arguments, count, stoa_literal_is_kept);
    type = stoa_maths_type(function, all_literal ? STOA_NUMBER_F64 : type);
    stoa_value values[STOA_MAX_ARGUMENTS] = {0};
    for (uint32_t at = 0; at < count; at++) {
        values[at] = stoa_arithmetic_convert(program, type, arguments[at]);
    }
    stoa_value value = stoa_maths_call(program, function, values, count);
    all_literal &= function->rule != STOA_ARGUMENTS_F32;
    return all_literal ? as_literal(program, value) : (stoa_operand){.value = value};
}
