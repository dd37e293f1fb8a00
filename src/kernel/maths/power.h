// The formula of pow, for f64 only. Include formula.h or scalar.h first.
#ifndef STOA_POWER_H
#define STOA_POWER_H

#include "kernel/maths/transcendental.h"

// The first 26 digits of an f64. The product of two such numbers is exact.
static real shortened(stoa_program *program, real value) {
    return BINARY(AND, value, F64_OF_BITS(UINT64_MAX << 27));
}

// A logarithm as a shortened number and a remainder, which together have more digits than an f64.
STOA_COLD static real long_logarithm(stoa_program *program, real x, real *remainder) {
    const double *ln2 = FORMAT_OF(x)->ln2;
    factors parts = factorise(program, x);
    real ratio = shortened(program, parts.ratio);
    real twice = ADD(ratio, ratio);
    real excess = shortened(program, parts.excess);
    real undivided = SUBTRACT(SUBTRACT(parts.excess, twice), MULTIPLY(ratio, excess));
    undivided = SUBTRACT(undivided, MULTIPLY(ratio, SUBTRACT(parts.excess, excess)));
    real missing = DIVIDE(undivided, WITH(ADD, parts.excess, 2));

    real whole = WITH(MULTIPLY, parts.power, ln2[0]);
    real head = ADD(whole, twice);
    real tail = ADD(dropped(program, head, whole, twice), WITH(MULTIPLY, parts.power, ln2[1]));
    tail = ADD(ADD(tail, ADD(missing, missing)), MULTIPLY(ADD(ratio, missing), parts.tail));
    real logarithm = shortened(program, ADD(head, tail));
    *remainder = dropped(program, logarithm, head, tail);
    return logarithm;
}

static integer is_whole(stoa_program *program, real value) {
    return BINARY(EQUAL, UNARY(TRUNCATE, value), value);
}

// e^(exponent * log |base|), carrying enough digits that small whole powers come out exact.
STOA_COLD static real raised(stoa_program *program, real base, real exponent) {
    real zero = LIKE(base, 0);
    real size = UNARY(ABSOLUTE, base);
    real remainder;
    real logarithm = long_logarithm(program, size, &remainder);
    real leading = shortened(program, exponent);
    real high = MULTIPLY(leading, logarithm);
    real low = ADD(MULTIPLY(SUBTRACT(exponent, leading), logarithm), MULTIPLY(exponent, remainder));
    real product = ADD(high, low);
    // Infinities would turn the careful product into NaN.
    real rough = MULTIPLY(exponent, with_special_logarithms(program, size, logarithm));
    integer careful = WITH(LESS, UNARY(ABSOLUTE, rough), FORMAT_OF(base)->exp_limit);
    real result = exponential(program, SELECT(careful, product, rough), true,
                              SELECT(careful, dropped(program, product, high, low), zero));

    integer whole = is_whole(program, exponent);
    integer even = is_whole(program, WITH(MULTIPLY, exponent, 0.5));
    integer negative = BINARY(AND, WITH(LESS, base, 0), WITH(LESS, size, INFINITY));
    real whole_power = SELECT(even, result, BINARY(OR, result, SIGN_BIT(base)));
    result = SELECT(whole, whole_power, SELECT(negative, LIKE(base, NAN), result));
    // With a constant 2, this leaves nothing but the multiplication.
    result = SELECT(WITH(EQUAL, exponent, 2), MULTIPLY(base, base), result);
    return SELECT(WITH(EQUAL, exponent, 0), LIKE(base, 1), result);
}

#endif
