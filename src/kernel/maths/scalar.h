// The shorthand of formula.h as plain arithmetic on single numbers. Before including this, define
// the type `real` as float or double, and `real_bits` as the unsigned integer of its size.
#ifndef STOA_SCALAR_H
#define STOA_SCALAR_H

#include "kernel/program/evaluate.h"

#include <math.h>

// Unsigned so that it wraps, though it stands for an i32. Formulas never compare integers by size.
typedef uint32_t integer;

typedef union real_or_bits {
    real number;
    real_bits bits;
} real_or_bits;

enum {
    HIGH_WORD_SHIFT = 8 * (sizeof(real) - sizeof(integer))
};

static inline real_bits bits_of(real number) {
    return (real_or_bits){.number = number}.bits;
}

static inline real real_of(real_bits bits) {
    return (real_or_bits){.bits = bits}.number;
}

#ifdef __wasm__
#define SCALAR_MINIMUM(left, right) ((real)__builtin_wasm_min_f64(left, right))
#define SCALAR_MAXIMUM(left, right) ((real)__builtin_wasm_max_f64(left, right))
#else
// C's fmin and fmax drop a NaN, and may take -0 for 0.
#define SCALAR_MINIMUM(left, right) ((real)stoa_evaluate_f64(STOA_OP_MINIMUM, left, right))
#define SCALAR_MAXIMUM(left, right) ((real)stoa_evaluate_f64(STOA_OP_MAXIMUM, left, right))
#endif

// Inlined and unrolled, a series has constants for coefficients, in place of a division a term.
#define SERIES_FUNCTION __attribute__((always_inline)) static inline
#define SERIES_LOOP _Pragma("GCC unroll 20")

#define BITWISE(left, symbol, right)                                                               \
    _Generic((left), integer                                                                       \
             : (integer)(left)symbol(integer)(right), default                                      \
             : real_of(bits_of(left) symbol bits_of(right)))
#define MASK(truth) ((truth) ? UINT32_MAX : 0)

#define SCALAR_AND(left, right) BITWISE(left, &, right)
#define SCALAR_OR(left, right) BITWISE(left, |, right)
#define SCALAR_XOR(left, right) BITWISE(left, ^, right)
#define SCALAR_EQUAL(left, right) MASK((left) == (right))
#define SCALAR_LESS(left, right) MASK((left) < (right))
#define SCALAR_LESS_EQUAL(left, right) MASK((left) <= (right))
#define SCALAR_ADD(left, right) ((left) + (right))
#define SCALAR_SUBTRACT(left, right) ((left) - (right))
#define SCALAR_MULTIPLY(left, right) ((left) * (right))
#define SCALAR_DIVIDE(left, right) ((left) / (right))
#define SCALAR_SHIFT_LEFT(left, right) ((left) << (right))
#define SCALAR_SHIFT_RIGHT(left, right) ((integer)((int32_t)(left) >> (right)))
#define SCALAR_NEGATE(value) (-(value))
#define SCALAR_ABSOLUTE(value) ((real)fabs(value))
#define SCALAR_SQUARE_ROOT(value) _Generic((value), float : sqrtf, default : sqrt)(value)
#define SCALAR_FLOOR(value) ((real)floor(value))
#define SCALAR_CEILING(value) ((real)ceil(value))
#define SCALAR_TRUNCATE(value) ((real)trunc(value))

#define IS_WIDE(value) (sizeof(value) == sizeof(double))
#define IS_CONSTANT(value) false
#define LIKE(peer, number) ((__typeof__(peer))(number))
#define FALSE_MASK 0
#define F64_OF_BITS(bits) real_of(bits)
#define TO_F32(value) ((float)(value))
#define TO_F64(value) (value)
#define FROM_INTEGER(peer, value) ((real)(int32_t)(value))
#define WORD_OF(value, high) ((integer)(bits_of(value) >> ((high) ? HIGH_WORD_SHIFT : 0)))
#define FROM_WORD(peer, bits) real_of((real_bits)(bits) << HIGH_WORD_SHIFT)
// Formulas pass a `program` along, which is NULL here.
#define UNARY(name, value) ((void)program, SCALAR_##name(value))
#define BINARY(name, left, right) ((void)program, SCALAR_##name(left, right))
#define WITH(name, value, number) BINARY(name, value, LIKE(value, number))
#define SELECT(mask, if_true, if_false) ((mask) != 0 ? (if_true) : (if_false))
#define ADD(left, right) BINARY(ADD, left, right)
#define SUBTRACT(left, right) BINARY(SUBTRACT, left, right)
#define MULTIPLY(left, right) BINARY(MULTIPLY, left, right)
#define DIVIDE(left, right) BINARY(DIVIDE, left, right)
#define SIGN_BIT(value) WITH(AND, value, -0.0)

#endif
