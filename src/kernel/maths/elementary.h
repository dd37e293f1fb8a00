// The formulas of the functions that need no series. Include formula.h or scalar.h first.
#ifndef STOA_ELEMENTARY_H
#define STOA_ELEMENTARY_H

#include "kernel/maths/maths.h"

#include <math.h>

static inline real extreme(stoa_program *program, bool least, const real *arguments,
                           uint32_t count) {
    real result = arguments[0];
    for (uint32_t at = 1; at < count; at++) {
        // A constant is quicker on the right.
        real left = IS_CONSTANT(result) ? arguments[at] : result;
        real right = IS_CONSTANT(result) ? result : arguments[at];
        result = least ? BINARY(MINIMUM, left, right) : BINARY(MAXIMUM, left, right);
    }
    return result;
}

// floor(x + 0.5) would be wrong just below a half, and lose the sign of a zero.
static inline real rounded(stoa_program *program, real x) {
    real ceiling = UNARY(CEILING, x);
    integer down = BINARY(LESS, x, WITH(SUBTRACT, ceiling, 0.5));
    return SELECT(down, WITH(SUBTRACT, ceiling, 1), ceiling);
}

static inline real mixed(stoa_program *program, real from, real to, real share) {
    return ADD(MULTIPLY(from, SUBTRACT(LIKE(from, 1), share)), MULTIPLY(to, share));
}

// A power of two that keeps the squares of these f64 sizes from overflowing or vanishing.
static inline real scale_for(stoa_program *program, const real *sizes, uint32_t count) {
    real total = sizes[0];
    for (uint32_t at = 1; at < count; at++) {
        total = ADD(total, sizes[at]);
    }
    real usual = SELECT(WITH(LESS, total, 0x1p-400), LIKE(total, 0x1p600), LIKE(total, 1));
    return SELECT(WITH(LESS, total, 0x1p400), usual, LIKE(total, 0x1p-600));
}

static inline real hypotenuse(stoa_program *program, const real *arguments, uint32_t count) {
    real sizes[STOA_MAX_ARGUMENTS] = {0};
    integer infinite = FALSE_MASK;
    for (uint32_t at = 0; at < count; at++) {
        real size = UNARY(ABSOLUTE, arguments[at]);
        infinite = BINARY(OR, infinite, WITH(EQUAL, size, INFINITY));
        sizes[at] = TO_F64(size);
    }
    // The square of an f32 always fits in an f64.
    bool scaled = IS_WIDE(arguments[0]);
    real scale = scaled ? scale_for(program, sizes, count) : 0;
    real sum = 0;
    for (uint32_t at = 0; at < count; at++) {
        real side = scaled ? MULTIPLY(sizes[at], scale) : sizes[at];
        sum = at == 0 ? MULTIPLY(side, side) : ADD(sum, MULTIPLY(side, side));
    }
    real length = UNARY(SQUARE_ROOT, sum);
    length = scaled ? DIVIDE(length, scale) : TO_F32(length);
    // An infinity wins even over NaN.
    return SELECT(infinite, LIKE(length, INFINITY), length);
}

// `id` is from STOA_MATHS_ABS to STOA_MATHS_MIX.
static inline real elementary(stoa_program *program, stoa_function_id id, const real *arguments,
                              uint32_t count) {
    real x = arguments[0];
    switch (id) {
    case STOA_MATHS_ABS:
        return UNARY(ABSOLUTE, x);
    case STOA_MATHS_MIN:
    case STOA_MATHS_MAX:
        return extreme(program, id == STOA_MATHS_MIN, arguments, count);
    case STOA_MATHS_FLOOR:
        return UNARY(FLOOR, x);
    case STOA_MATHS_CEIL:
        return UNARY(CEILING, x);
    case STOA_MATHS_ROUND:
        return rounded(program, x);
    case STOA_MATHS_TRUNC:
        return UNARY(TRUNCATE, x);
    case STOA_MATHS_SIGN:
        return SELECT(BINARY(LESS, LIKE(x, 0), x), LIKE(x, 1),
                      SELECT(WITH(LESS, x, 0), LIKE(x, -1), x));
    case STOA_MATHS_CLAMP:
        return BINARY(MINIMUM, BINARY(MAXIMUM, x, arguments[1]), arguments[2]);
    case STOA_MATHS_SQRT:
        return UNARY(SQUARE_ROOT, x);
    case STOA_MATHS_HYPOT:
        return hypotenuse(program, arguments, count);
    default:
        return mixed(program, x, arguments[1], arguments[2]);
    }
}

#endif
