// Each function brings its argument near zero, sums a Taylor series there, and undoes the first
// step. None branches, so four rows cost the same as one.
#include "kernel/maths/transcendental.h"

#include "kernel/maths/formula.h"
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

// The sum of z^n / d(n) over the first `terms` n from 0, where d(n) is first + step * n or, if
// `factorial`, the factorial of that.
STOA_COLD static stoa_value series(stoa_program *program, stoa_value z, uint32_t terms,
                                   uint32_t first, uint32_t step, bool factorial) {
    stoa_value sum = 0;
    while (terms-- > 0) {
        uint32_t factor = first + step * terms;
        double divisor = factor > 0 ? factor : 1;
        while (factorial && factor > 2) {
            divisor *= --factor;
        }
        stoa_value coefficient = LIKE(z, 1 / divisor);
        sum = sum == 0 ? coefficient : ADD(MULTIPLY(sum, z), coefficient);
    }
    return sum;
}

static stoa_value within(stoa_program *program, stoa_value value, double limit) {
    return WITH(MINIMUM, WITH(MAXIMUM, value, -limit), limit);
}

// Rounds `value`, and gives the result as an i32 too.
static stoa_value nearest(stoa_program *program, stoa_value value, stoa_value *integer) {
    stoa_value rounder = LIKE(value, FORMAT_OF(value)->rounder);
    stoa_value shifted = ADD(value, rounder);
    *integer =
        SUBTRACT(stoa_word_of(program, shifted, false), stoa_word_of(program, rounder, false));
    return SUBTRACT(shifted, rounder);
}

// The sine and the cosine of one angle share all but their last few operations.
STOA_COLD stoa_value stoa_build_sine(stoa_program *program, stoa_value angle, uint32_t quarters) {
    const format *form = FORMAT_OF(angle);
    stoa_value quadrant;
    stoa_value turns = nearest(program, WITH(MULTIPLY, angle, 2 / STOA_PI), &quadrant);
    stoa_value rest = angle;
    for (uint32_t piece = 0; piece < 3; piece++) {
        rest = SUBTRACT(rest, WITH(MULTIPLY, turns, form->half_pi[piece]));
    }
    // Only a huge angle leaves more, and even its sine must stay within [-1, 1].
    rest = within(program, rest, 1);
    stoa_value z = UNARY(NEGATE, MULTIPLY(rest, rest));
    stoa_value forms[2] = {MULTIPLY(rest, series(program, z, form->sine_terms, 1, 2, true)),
                           series(program, z, form->sine_terms, 0, 2, true)};
    stoa_value even = WITH(EQUAL, WITH(AND, quadrant, 1), 0);
    stoa_value magnitude = SELECT(even, forms[quarters], forms[1 - quarters]);
    quadrant = quarters == 0 ? quadrant : WITH(ADD, quadrant, quarters);
    stoa_value sign = WITH(AND, WITH(SHIFT_LEFT, quadrant, 30), INT32_MIN);
    return BINARY(XOR, magnitude, stoa_from_word(program, angle, sign));
}

STOA_COLD stoa_value stoa_build_atan2(stoa_program *program, stoa_value y, stoa_value x) {
    stoa_value zero = LIKE(x, 0);
    stoa_value rise = UNARY(ABSOLUTE, y);
    stoa_value run = UNARY(ABSOLUTE, x);
    stoa_value steep = BINARY(LESS, run, rise);
    stoa_value slope = DIVIDE(SELECT(steep, run, rise), SELECT(steep, rise, run));
    // Two zeros or two infinities have no quotient.
    stoa_value diagonal = SELECT(WITH(EQUAL, run, 0), zero, LIKE(x, 1));
    slope = SELECT(BINARY(EQUAL, run, rise), diagonal, slope);

    // Above the tangent of PI / 8, measure from the diagonal.
    stoa_value low = WITH(LESS, slope, 0.41421356237309503);
    slope = SELECT(low, slope, DIVIDE(WITH(SUBTRACT, slope, 1), WITH(ADD, slope, 1)));
    stoa_value z = UNARY(NEGATE, MULTIPLY(slope, slope));
    stoa_value tail = series(program, z, FORMAT_OF(x)->atan_terms - 1U, 3, 2, false);
    stoa_value angle = ADD(slope, MULTIPLY(MULTIPLY(slope, z), tail));
    angle = SELECT(low, angle, WITH(ADD, angle, STOA_PI / 4));
    angle = SELECT(steep, SUBTRACT(LIKE(x, STOA_PI / 2), angle), angle);
    stoa_value leftward = WITH(LESS, stoa_word_of(program, x, true), 0);
    angle = SELECT(leftward, SUBTRACT(LIKE(x, STOA_PI), angle), angle);
    return BINARY(OR, angle, SIGN_BIT(y));
}

static stoa_value times_power_of_two(stoa_program *program, stoa_value value, stoa_value power) {
    stoa_value field = WITH(SHIFT_LEFT, power, FORMAT_OF(value)->exponent_shift);
    stoa_value one = stoa_word_of(program, LIKE(value, 1), true);
    return MULTIPLY(value, stoa_from_word(program, value, ADD(field, one)));
}

// What rounding dropped from `sum`, which is `large` plus `small`.
static stoa_value dropped(stoa_program *program, stoa_value sum, stoa_value large,
                          stoa_value small) {
    return ADD(SUBTRACT(large, sum), small);
}

// e^(x + correction). With a correction, which may be absent, rounding errors are carried too.
STOA_COLD static stoa_value exponential(stoa_program *program, stoa_value x,
                                        stoa_value correction) {
    const format *form = FORMAT_OF(x);
    x = within(program, x, form->exp_limit);
    stoa_value power;
    stoa_value doublings =
        nearest(program, WITH(MULTIPLY, x, 1 / (form->ln2[0] + form->ln2[1])), &power);
    stoa_value high = SUBTRACT(x, WITH(MULTIPLY, doublings, form->ln2[0]));
    stoa_value low = WITH(MULTIPLY, doublings, -form->ln2[1]);
    low = correction == 0 ? low : ADD(low, correction);
    stoa_value rest = ADD(high, low);
    stoa_value tail =
        MULTIPLY(MULTIPLY(rest, rest), series(program, rest, form->exp_terms, 2, 1, true));
    stoa_value result;
    if (correction == 0) {
        result = WITH(ADD, ADD(rest, tail), 1);
    } else {
        stoa_value head = WITH(ADD, rest, 1);
        tail = ADD(tail, MULTIPLY(dropped(program, rest, high, low), head));
        result = ADD(head, ADD(tail, dropped(program, head, LIKE(x, 1), rest)));
    }
    // In two steps, since the whole power of two may be out of range when the result is not.
    stoa_value half = WITH(SHIFT_RIGHT, power, 1);
    return times_power_of_two(program, times_power_of_two(program, result, half),
                              SUBTRACT(power, half));
}

stoa_value stoa_build_exp(stoa_program *program, stoa_value x) {
    return exponential(program, x, 0);
}

// A positive number as 2^power * (1 + excess), where the second factor is within a factor of the
// root of 2 from 1. The logarithm of that factor is ratio * (2 + tail).
typedef struct factors {
    stoa_value power;
    stoa_value excess;
    stoa_value ratio; // excess / (2 + excess)
    stoa_value tail;
} factors;

STOA_COLD static factors factorise(stoa_program *program, stoa_value x) {
    const format *form = FORMAT_OF(x);
    stoa_value subnormal = WITH(LESS, x, form->least_normal);
    x = SELECT(subnormal, WITH(MULTIPLY, x, 0x1p64), x);
    stoa_value word = stoa_word_of(program, x, true);
    stoa_value lowest = stoa_word_of(program, LIKE(x, 0.7071067811865476), true);
    stoa_value power = WITH(SHIFT_RIGHT, SUBTRACT(word, lowest), form->exponent_shift);
    stoa_value scaled = SUBTRACT(word, WITH(SHIFT_LEFT, power, form->exponent_shift));
    stoa_value change = stoa_from_word(program, x, BINARY(XOR, word, scaled));
    stoa_value excess = WITH(SUBTRACT, BINARY(XOR, x, change), 1);
    stoa_value ratio = DIVIDE(excess, WITH(ADD, excess, 2));
    stoa_value z = MULTIPLY(ratio, ratio);
    power = SUBTRACT(power, WITH(AND, subnormal, 64));
    return (factors){stoa_build_convert(program, stoa_value_type(program, x), power), excess, ratio,
                     MULTIPLY(ADD(z, z), series(program, z, form->log_terms, 3, 2, false))};
}

// `logarithm` if x is positive and finite, or else what the logarithm of such an x is.
STOA_COLD static stoa_value with_special_logarithms(stoa_program *program, stoa_value x,
                                                    stoa_value logarithm) {
    logarithm = SELECT(WITH(LESS, x, INFINITY), logarithm, x);
    stoa_value other = SELECT(WITH(EQUAL, x, 0), LIKE(x, -INFINITY), LIKE(x, NAN));
    return SELECT(WITH(LESS_EQUAL, x, 0), other, logarithm);
}

STOA_COLD stoa_value stoa_build_log(stoa_program *program, stoa_value x) {
    const double *ln2 = FORMAT_OF(x)->ln2;
    factors parts = factorise(program, x);
    // Twice the ratio is excess - ratio * excess, whose larger part is exact.
    stoa_value shortfall = MULTIPLY(parts.ratio, SUBTRACT(parts.excess, parts.tail));
    shortfall = SUBTRACT(shortfall, WITH(MULTIPLY, parts.power, ln2[1]));
    stoa_value logarithm =
        ADD(WITH(MULTIPLY, parts.power, ln2[0]), SUBTRACT(parts.excess, shortfall));
    return with_special_logarithms(program, x, logarithm);
}

// The first 26 digits of an f64. The product of two such numbers is exact.
static stoa_value shortened(stoa_program *program, stoa_value value) {
    stoa_instruction digits = {.constant = {UINT64_MAX << 27}, .type = STOA_NUMBER_F64};
    return BINARY(AND, value, stoa_build(program, digits));
}

// A logarithm as a shortened number and a remainder, which together have more digits than an f64.
STOA_COLD static stoa_value long_logarithm(stoa_program *program, stoa_value x,
                                           stoa_value *remainder) {
    const double *ln2 = FORMAT_OF(x)->ln2;
    factors parts = factorise(program, x);
    stoa_value ratio = shortened(program, parts.ratio);
    stoa_value twice = ADD(ratio, ratio);
    stoa_value excess = shortened(program, parts.excess);
    stoa_value undivided = SUBTRACT(SUBTRACT(parts.excess, twice), MULTIPLY(ratio, excess));
    undivided = SUBTRACT(undivided, MULTIPLY(ratio, SUBTRACT(parts.excess, excess)));
    stoa_value missing = DIVIDE(undivided, WITH(ADD, parts.excess, 2));

    stoa_value whole = WITH(MULTIPLY, parts.power, ln2[0]);
    stoa_value head = ADD(whole, twice);
    stoa_value tail =
        ADD(dropped(program, head, whole, twice), WITH(MULTIPLY, parts.power, ln2[1]));
    tail = ADD(ADD(tail, ADD(missing, missing)), MULTIPLY(ADD(ratio, missing), parts.tail));
    stoa_value logarithm = shortened(program, ADD(head, tail));
    *remainder = dropped(program, logarithm, head, tail);
    return logarithm;
}

static stoa_value is_whole(stoa_program *program, stoa_value value) {
    return BINARY(EQUAL, UNARY(TRUNCATE, value), value);
}

// e^(exponent * log |base|), carrying enough digits that small whole powers come out exact.
STOA_COLD stoa_value stoa_build_pow(stoa_program *program, stoa_value base, stoa_value exponent) {
    stoa_value zero = LIKE(base, 0);
    stoa_value size = UNARY(ABSOLUTE, base);
    stoa_value remainder;
    stoa_value logarithm = long_logarithm(program, size, &remainder);
    stoa_value leading = shortened(program, exponent);
    stoa_value high = MULTIPLY(leading, logarithm);
    stoa_value low =
        ADD(MULTIPLY(SUBTRACT(exponent, leading), logarithm), MULTIPLY(exponent, remainder));
    stoa_value product = ADD(high, low);
    // Infinities would turn the careful product into NaN.
    stoa_value rough = MULTIPLY(exponent, with_special_logarithms(program, size, logarithm));
    stoa_value careful = WITH(LESS, UNARY(ABSOLUTE, rough), FORMAT_OF(base)->exp_limit);
    stoa_value result = exponential(program, SELECT(careful, product, rough),
                                    SELECT(careful, dropped(program, product, high, low), zero));

    stoa_value whole = is_whole(program, exponent);
    stoa_value even = is_whole(program, WITH(MULTIPLY, exponent, 0.5));
    stoa_value negative = BINARY(AND, WITH(LESS, base, 0), WITH(LESS, size, INFINITY));
    stoa_value whole_power = SELECT(even, result, BINARY(OR, result, SIGN_BIT(base)));
    result = SELECT(whole, whole_power, SELECT(negative, LIKE(base, NAN), result));
    // With a constant 2, this leaves nothing but the multiplication.
    result = SELECT(WITH(EQUAL, exponent, 2), MULTIPLY(base, base), result);
    return SELECT(WITH(EQUAL, exponent, 0), LIKE(base, 1), result);
}
