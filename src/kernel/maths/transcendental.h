// The formulas of the transcendental functions, but for pow. Include formula.h or scalar.h first.
//
// Each brings its argument near zero, sums a Taylor series there, and undoes the first step. None
// branches, so four rows cost the same as one.
#ifndef STOA_TRANSCENDENTAL_H
#define STOA_TRANSCENDENTAL_H

#include "kernel/maths/maths.h"

#include <math.h>

typedef struct format {
    double rounder; // adding it rounds to a whole number, and leaves that in the low bits
    double least_normal;
    double exp_limit; // beyond it, either way, exp is 0 or infinite
    // In pieces, all but the last so short that their products with a whole number are exact.
    double half_pi[3];
    double ln2[2];
    uint8_t exponent_shift; // within the high word
    uint8_t sine_terms;
    uint8_t atan_terms;
    uint8_t exp_terms;
    uint8_t log_terms;
} format;

static const format FORMATS[2] = {
    {.rounder = 0x1.8p23,
     .least_normal = 0x1p-126,
     .exp_limit = 110,
     .half_pi = {0x1.92p+0, 0x1.fap-12, 0x1.54442d184698ap-20},
     .ln2 = {0x1.62e4p-1, 0x1.7f7d1cf79abcap-20},
     .exponent_shift = 23,
     .sine_terms = 5,
     .atan_terms = 9,
     .exp_terms = 6,
     .log_terms = 4},
    {.rounder = 0x1.8p52,
     .least_normal = 0x1p-1022,
     .exp_limit = 760,
     .half_pi = {0x1.921fb5p+0, 0x1.110b46p-26, 0x1.1a62633145c07p-54},
     .ln2 = {0x1.62e42fefa2p-1, 0x1.9ef35793c7673p-41},
     .exponent_shift = 20,
     .sine_terms = 9,
     .atan_terms = 20,
     .exp_terms = 12,
     .log_terms = 10},
};

#define FORMAT_OF(value) (&FORMATS[IS_WIDE(value)])

static const double FACTORIALS[] = {1,
                                    1,
                                    2,
                                    6,
                                    24,
                                    120,
                                    720,
                                    5040,
                                    40320,
                                    362880,
                                    3628800,
                                    39916800,
                                    479001600,
                                    6227020800,
                                    87178291200,
                                    1307674368000,
                                    20922789888000,
                                    355687428096000};

// The sum of z^n / d(n) over the first `terms` n from 0, where d(n) is first + step * n or, if
// `factorial`, the factorial of that.
SERIES_FUNCTION real series(stoa_program *program, real z, uint32_t terms, uint32_t first,
                            uint32_t step, bool factorial) {
    real sum = 0;
    SERIES_LOOP
    for (uint32_t term = terms; term-- > 0;) {
        uint32_t factor = first + step * term;
        real coefficient = LIKE(z, 1 / (factorial ? FACTORIALS[factor] : factor));
        sum = term + 1 == terms ? coefficient : ADD(MULTIPLY(sum, z), coefficient);
    }
    return sum;
}

static real within(stoa_program *program, real value, double limit) {
    return WITH(MINIMUM, WITH(MAXIMUM, value, -limit), limit);
}

// Rounds `value`, and gives the result as an i32 too.
static real nearest(stoa_program *program, real value, integer *whole) {
    real rounder = LIKE(value, FORMAT_OF(value)->rounder);
    real shifted = ADD(value, rounder);
    *whole = SUBTRACT(WORD_OF(shifted, false), WORD_OF(rounder, false));
    return SUBTRACT(shifted, rounder);
}

// The sine of an angle near zero or, if `quarters` is 1, its cosine.
static real small_sine(stoa_program *program, real angle, uint32_t quarters) {
    real z = UNARY(NEGATE, MULTIPLY(angle, angle));
    uint32_t terms = FORMAT_OF(angle)->sine_terms;
    return quarters == 0 ? MULTIPLY(angle, series(program, z, terms, 1, 2, true))
                         : series(program, z, terms, 0, 2, true);
}

// The sine of `angle` plus this many quarter turns: 1 gives the cosine. In a kernel, the sine and
// the cosine of one angle share all but their last few operations.
STOA_COLD static real sine(stoa_program *program, real angle, uint32_t quarters) {
    const format *form = FORMAT_OF(angle);
    integer quadrant;
    real turns = nearest(program, WITH(MULTIPLY, angle, 2 / STOA_PI), &quadrant);
    real rest = angle;
    for (uint32_t piece = 0; piece < 3; piece++) {
        rest = SUBTRACT(rest, WITH(MULTIPLY, turns, form->half_pi[piece]));
    }
    // Only a huge angle leaves more, and even its sine must stay within [-1, 1].
    rest = within(program, rest, 1);
    integer even = WITH(EQUAL, WITH(AND, quadrant, 1), 0);
    real magnitude =
        SELECT(even, small_sine(program, rest, quarters), small_sine(program, rest, 1 - quarters));
    quadrant = quarters == 0 ? quadrant : WITH(ADD, quadrant, quarters);
    integer sign = WITH(AND, WITH(SHIFT_LEFT, quadrant, 30), INT32_MIN);
    return BINARY(XOR, magnitude, FROM_WORD(angle, sign));
}

STOA_COLD static real angle_of(stoa_program *program, real y, real x) {
    real zero = LIKE(x, 0);
    real rise = UNARY(ABSOLUTE, y);
    real run = UNARY(ABSOLUTE, x);
    integer steep = BINARY(LESS, run, rise);
    real slope = DIVIDE(SELECT(steep, run, rise), SELECT(steep, rise, run));
    // Two zeros or two infinities have no quotient.
    real diagonal = SELECT(WITH(EQUAL, run, 0), zero, LIKE(x, 1));
    slope = SELECT(BINARY(EQUAL, run, rise), diagonal, slope);

    // Above the tangent of PI / 8, measure from the diagonal.
    integer low = WITH(LESS, slope, 0.41421356237309503);
    slope = SELECT(low, slope, DIVIDE(WITH(SUBTRACT, slope, 1), WITH(ADD, slope, 1)));
    real z = UNARY(NEGATE, MULTIPLY(slope, slope));
    real tail = series(program, z, FORMAT_OF(x)->atan_terms - 1U, 3, 2, false);
    real angle = ADD(slope, MULTIPLY(MULTIPLY(slope, z), tail));
    angle = SELECT(low, angle, WITH(ADD, angle, STOA_PI / 4));
    angle = SELECT(steep, SUBTRACT(LIKE(x, STOA_PI / 2), angle), angle);
    integer leftward = WITH(SHIFT_RIGHT, WORD_OF(x, true), 31);
    angle = SELECT(leftward, SUBTRACT(LIKE(x, STOA_PI), angle), angle);
    return BINARY(OR, angle, SIGN_BIT(y));
}

static real tangent(stoa_program *program, real angle) {
    // The addition changes only a cosine of zero, so that every finite angle has a finite tangent.
    real cosine = WITH(ADD, sine(program, angle, 1), FORMAT_OF(angle)->least_normal);
    return DIVIDE(sine(program, angle, 0), cosine);
}

// The root of 1 - x^2, in a form that keeps its digits where x is near 1 or -1.
static real other_side(stoa_program *program, real x) {
    return UNARY(SQUARE_ROOT, MULTIPLY(SUBTRACT(LIKE(x, 1), x), WITH(ADD, x, 1)));
}

static real times_power_of_two(stoa_program *program, real value, integer power) {
    integer field = WITH(SHIFT_LEFT, power, FORMAT_OF(value)->exponent_shift);
    integer one = WORD_OF(LIKE(value, 1), true);
    return MULTIPLY(value, FROM_WORD(value, ADD(field, one)));
}

// What rounding dropped from `sum`, which is `large` plus `small`.
static real dropped(stoa_program *program, real sum, real large, real small) {
    return ADD(SUBTRACT(large, sum), small);
}

// e^x or, if `corrected`, e^(x + correction) with its rounding errors carried too.
STOA_COLD static real exponential(stoa_program *program, real x, bool corrected, real correction) {
    const format *form = FORMAT_OF(x);
    x = within(program, x, form->exp_limit);
    integer power;
    real doublings = nearest(program, WITH(MULTIPLY, x, 1 / (form->ln2[0] + form->ln2[1])), &power);
    real high = SUBTRACT(x, WITH(MULTIPLY, doublings, form->ln2[0]));
    real low = WITH(MULTIPLY, doublings, -form->ln2[1]);
    low = corrected ? ADD(low, correction) : low;
    real rest = ADD(high, low);
    real tail = MULTIPLY(MULTIPLY(rest, rest), series(program, rest, form->exp_terms, 2, 1, true));
    real result;
    if (!corrected) {
        result = WITH(ADD, ADD(rest, tail), 1);
    } else {
        real head = WITH(ADD, rest, 1);
        tail = ADD(tail, MULTIPLY(dropped(program, rest, high, low), head));
        result = ADD(head, ADD(tail, dropped(program, head, LIKE(x, 1), rest)));
    }
    // In two steps, since the whole power of two may be out of range when the result is not.
    integer half = WITH(SHIFT_RIGHT, power, 1);
    return times_power_of_two(program, times_power_of_two(program, result, half),
                              SUBTRACT(power, half));
}

// A positive number as 2^power * (1 + excess), where the second factor is within a factor of the
// root of 2 from 1. The logarithm of that factor is ratio * (2 + tail).
typedef struct factors {
    real power;
    real excess;
    real ratio; // excess / (2 + excess)
    real tail;
} factors;

STOA_COLD static factors factorise(stoa_program *program, real x) {
    const format *form = FORMAT_OF(x);
    integer subnormal = WITH(LESS, x, form->least_normal);
    x = SELECT(subnormal, WITH(MULTIPLY, x, 0x1p64), x);
    integer bits = WORD_OF(x, true);
    integer lowest = WORD_OF(LIKE(x, 0.7071067811865476), true);
    integer power = WITH(SHIFT_RIGHT, SUBTRACT(bits, lowest), form->exponent_shift);
    integer scaled = SUBTRACT(bits, WITH(SHIFT_LEFT, power, form->exponent_shift));
    real change = FROM_WORD(x, BINARY(XOR, bits, scaled));
    real excess = WITH(SUBTRACT, BINARY(XOR, x, change), 1);
    real ratio = DIVIDE(excess, WITH(ADD, excess, 2));
    real z = MULTIPLY(ratio, ratio);
    power = SUBTRACT(power, WITH(AND, subnormal, 64));
    return (factors){FROM_INTEGER(x, power), excess, ratio,
                     MULTIPLY(ADD(z, z), series(program, z, form->log_terms, 3, 2, false))};
}

// `logarithm` if x is positive and finite, or else what the logarithm of such an x is.
STOA_COLD static real with_special_logarithms(stoa_program *program, real x, real logarithm) {
    logarithm = SELECT(WITH(LESS, x, INFINITY), logarithm, x);
    real other = SELECT(WITH(EQUAL, x, 0), LIKE(x, -INFINITY), LIKE(x, NAN));
    return SELECT(WITH(LESS_EQUAL, x, 0), other, logarithm);
}

STOA_COLD static real natural_logarithm(stoa_program *program, real x) {
    const double *ln2 = FORMAT_OF(x)->ln2;
    factors parts = factorise(program, x);
    // Twice the ratio is excess - ratio * excess, whose larger part is exact.
    real shortfall = MULTIPLY(parts.ratio, SUBTRACT(parts.excess, parts.tail));
    shortfall = SUBTRACT(shortfall, WITH(MULTIPLY, parts.power, ln2[1]));
    real logarithm = ADD(WITH(MULTIPLY, parts.power, ln2[0]), SUBTRACT(parts.excess, shortfall));
    return with_special_logarithms(program, x, logarithm);
}

// `id` is from STOA_MATHS_SIN to STOA_MATHS_LOG.
static real transcendental(stoa_program *program, stoa_function_id id, real x, real y) {
    switch (id) {
    case STOA_MATHS_SIN:
    case STOA_MATHS_COS:
        return sine(program, x, id == STOA_MATHS_COS);
    case STOA_MATHS_TAN:
        return tangent(program, x);
    case STOA_MATHS_ASIN:
        return angle_of(program, x, other_side(program, x));
    case STOA_MATHS_ACOS:
        return angle_of(program, other_side(program, x), x);
    case STOA_MATHS_ATAN:
        return angle_of(program, x, LIKE(x, 1));
    case STOA_MATHS_ATAN2:
        return angle_of(program, x, y);
    case STOA_MATHS_EXP:
        return exponential(program, x, false, 0);
    default:
        return natural_logarithm(program, x);
    }
}

#endif
