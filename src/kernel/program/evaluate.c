// Computes operations in plain C.
#include "kernel/program/evaluate.h"

#include "stoa/kernel.h"

#include <math.h>

double stoa_kernel_remainder(double dividend, double divisor) {
    return fmod(dividend, divisor);
}

static double minimum(double left, double right) {
    return isnan(left) || left < right || (left == right && signbit(left)) ? left : right;
}

double stoa_evaluate_f64(stoa_operation operation, double left, double right) {
    switch (operation) {
    case STOA_OP_NEGATE:
        return -left;
    case STOA_OP_ADD:
        return left + right;
    case STOA_OP_SUBTRACT:
        return left - right;
    case STOA_OP_MULTIPLY:
        return left * right;
    case STOA_OP_DIVIDE:
        return left / right;
    case STOA_OP_REMAINDER:
        return stoa_kernel_remainder(left, right);
    case STOA_OP_EQUAL:
        return left == right;
    case STOA_OP_NOT_EQUAL:
        return left != right;
    case STOA_OP_LESS:
        return left < right;
    case STOA_OP_LESS_EQUAL:
        return left <= right;
    case STOA_OP_ABSOLUTE:
        return fabs(left);
    case STOA_OP_MINIMUM:
        return minimum(left, right);
    case STOA_OP_MAXIMUM:
        return -minimum(-left, -right);
    case STOA_OP_SQUARE_ROOT:
        return sqrt(left);
    case STOA_OP_CEILING:
        return ceil(left);
    case STOA_OP_FLOOR:
        return floor(left);
    case STOA_OP_TRUNCATE:
        return trunc(left);
    default:
        return left;
    }
}

static uint32_t evaluate_integer(const stoa_instruction *instruction, uint32_t left,
                                 uint32_t right) {
    // Flipping this bit makes an i32 order and shift like a u32.
    uint32_t sign = instruction->type == STOA_NUMBER_I32 ? 1U << 31 : 0;
    switch (instruction->operation) {
    case STOA_OP_ABSOLUTE:
        return (left & sign) != 0 ? 0U - left : left;
    case STOA_OP_MINIMUM:
        return (left ^ sign) < (right ^ sign) ? left : right;
    case STOA_OP_MAXIMUM:
        return (left ^ sign) < (right ^ sign) ? right : left;
    case STOA_OP_SHIFT_RIGHT:
        return ((left ^ sign) >> right % 32) - (sign >> right % 32);
    case STOA_OP_NEGATE:
        return 0U - left;
    case STOA_OP_ADD:
        return left + right;
    case STOA_OP_SUBTRACT:
        return left - right;
    case STOA_OP_MULTIPLY:
        return left * right;
    case STOA_OP_SHIFT_LEFT:
        return left << right % 32;
    default:
        return left;
    }
}

double stoa_number_widen(stoa_number number, stoa_number_type type) {
    switch (type) {
    case STOA_NUMBER_I32:
        return (int32_t)number.integer;
    case STOA_NUMBER_U32:
        return number.integer;
    case STOA_NUMBER_F32:
        return number.f32;
    default:
        return number.f64;
    }
}

stoa_number stoa_number_of(stoa_number_type type, double number) {
    stoa_number result = {0};
    if (type == STOA_NUMBER_F64) {
        result.f64 = number;
    } else if (type == STOA_NUMBER_F32) {
        result.f32 = (float)number;
    } else if (isfinite(number)) {
        result.integer = (uint32_t)(int64_t)(fabs(number) < 0x1p32 ? number : fmod(number, 0x1p32));
    }
    return result;
}

static uint32_t saturate(double number, stoa_number_type type) {
    double lowest = type == STOA_NUMBER_I32 ? INT32_MIN : 0;
    double highest = lowest + UINT32_MAX;
    return isnan(number) ? 0
                         : (uint32_t)(int64_t)minimum(number < lowest ? lowest : number, highest);
}

static uint64_t evaluate_bits(const stoa_instruction *instruction, const stoa_number *operands) {
    uint64_t first = operands[0].bits;
    switch (instruction->operation) {
    case STOA_OP_BITS:
        return instruction->type == STOA_NUMBER_F64 ? first << 32
                                                    : first >> 32 * instruction->index;
    case STOA_OP_JOIN:
        return first | operands[1].bits << 32;
    case STOA_OP_SELECT:
        return operands[first != 0 ? 1 : 2].bits;
    case STOA_OP_NOT:
        return ~first;
    case STOA_OP_AND:
        return first & operands[1].bits;
    case STOA_OP_AND_NOT:
        return first & ~operands[1].bits;
    case STOA_OP_OR:
        return first | operands[1].bits;
    default:
        return first ^ operands[1].bits;
    }
}

stoa_number stoa_evaluate(const stoa_program *program, const stoa_instruction *instruction,
                          const stoa_number *operands) {
    return stoa_evaluate_typed(instruction, stoa_value_type(program, instruction->operands[0]),
                               operands);
}

stoa_number stoa_evaluate_typed(const stoa_instruction *instruction, stoa_number_type from,
                                const stoa_number *operands) {
    stoa_number result = {0};
    if (instruction->operation >= STOA_OP_BITS && instruction->operation <= STOA_OP_XOR) {
        uint64_t bits = evaluate_bits(instruction, operands);
        result.bits = instruction->type >= STOA_NUMBER_F64 ? bits : (uint32_t)bits;
        return result;
    }
    if (instruction->operation == STOA_OP_WRAP) {
        return stoa_number_of(STOA_NUMBER_I32, operands[0].f32);
    }
    bool compares = stoa_is_comparison(instruction->operation);
    if (from == STOA_NUMBER_POINTER) {
        uint32_t differs = operands[0].bits != operands[1].bits ? UINT32_MAX : 0;
        result.bits = compares ? differs : (uintptr_t)(operands[0].bits + operands[1].bits);
        return result;
    }
    if (stoa_is_integer(from) && stoa_is_integer(instruction->type) && !compares) {
        result.integer = evaluate_integer(instruction, operands[0].integer, operands[1].integer);
        return result;
    }
    // An f64 has over twice the digits of an f32, so rounding twice gives the f32 result.
    double number = stoa_evaluate_f64(instruction->operation, stoa_number_widen(operands[0], from),
                                      stoa_number_widen(operands[1], from));
    if (compares) {
        result.integer = number != 0 ? UINT32_MAX : 0;
    } else if (instruction->type == STOA_NUMBER_F64) {
        result.f64 = number;
    } else if (instruction->type == STOA_NUMBER_F32) {
        result.f32 = (float)number;
    } else {
        result.integer = saturate(number, instruction->type);
    }
    return result;
}
