// Finds shortest digits by Giulietti's Schubfach method: scale the interval that rounds to a float
// until it is between one and ten wide, then take the multiple of ten in it or the nearest integer.
#include "document/json/digits.h"

#include <stdbool.h>
#include <string.h>

enum {
    LIMB_COUNT = 32, // enough to keep 128 exact bits of every power
    LIMB_BITS = 32,
    LAST_EXACT_POWER = 55,
    // An f32 is scaled with this many bits to spare, in which half a double's step is F32_MARGIN.
    F32_SPARE_BITS = 32,
    F32_MARGIN = 16,
    MOST_DIGITS = 20,
    // Outside these, a number is written with an exponent.
    LEAST_POINT = -5,
    GREATEST_POINT = 21
};

typedef struct float_format {
    uint32_t fraction_bits;
    uint32_t exponent_bits;
    uint32_t spare_bits;
    uint32_t margin;
} float_format;

// `digits` times ten to `exponent`.
typedef struct decimal {
    uint64_t digits;
    int32_t exponent;
} decimal;

static void multiply_by_five(uint32_t *limbs) {
    uint64_t carry = 0;
    for (uint32_t at = 0; at < LIMB_COUNT; at++) {
        carry += 5 * (uint64_t)limbs[at];
        limbs[at] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
}

static void divide_by_five(uint32_t *limbs) {
    uint64_t rest = 0;
    for (uint32_t at = LIMB_COUNT; at-- > 0;) {
        rest = rest << LIMB_BITS | limbs[at];
        limbs[at] = (uint32_t)(rest / 5);
        rest %= 5;
    }
}

// The first 128 bits of a power of ten, rounded up. They are those of the same power of five.
__attribute__((cold, noinline)) static stoa_wide work_out_power(int32_t exponent) {
    uint32_t limbs[LIMB_COUNT] = {0};
    limbs[exponent < 0 ? LIMB_COUNT - 1 : 128 / LIMB_BITS] = 1;
    for (int32_t step = 0; step < exponent; step++) {
        multiply_by_five(limbs);
    }
    for (int32_t step = 0; step > exponent; step--) {
        divide_by_five(limbs);
    }
    stoa_wide power = {0};
    for (uint32_t bit = LIMB_COUNT * LIMB_BITS - 1; power.high >> 63 == 0; bit--) {
        power.high = power.high << 1 | power.low >> 63;
        power.low = power.low << 1 | (limbs[bit / LIMB_BITS] >> bit % LIMB_BITS & 1);
    }
    power.low += exponent < 0 || exponent > LAST_EXACT_POWER;
    return power;
}

static uint64_t high_product(uint64_t left, uint64_t right) {
    uint64_t left_low = (uint32_t)left;
    uint64_t right_low = (uint32_t)right;
    uint64_t first = (left >> 32) * right_low + (left_low * right_low >> 32);
    uint64_t second = left_low * (right >> 32) + (uint32_t)first;
    return (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32);
}

// The whole part of a product, made odd if it has a fraction: all that comparisons need of it.
__attribute__((noinline)) static uint64_t scale(const stoa_wide *power, uint64_t factor,
                                                uint32_t spare_bits) {
    uint64_t below = high_product(power->low, factor);
    uint64_t fraction = power->high * factor + below;
    uint64_t whole = high_product(power->high, factor) + (fraction < below);
    bool inexact = fraction > 1 || (whole & ((1ULL << spare_bits) - 1)) != 0;
    return whole >> spare_bits | inexact;
}

// The float is `significand` times two to `exponent`. It is `lopsided` if the one before it is only
// half a step away. The scaled values count quarters.
static decimal shortest(stoa_powers *powers, const float_format *format, uint64_t significand,
                        int32_t exponent, bool lopsided) {
    // Fixed-point forms of log10(2), log10(4 / 3) and log2(10).
    int32_t tens = (exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int32_t shift = exponent + (-tens * 1741647 >> 19) + 1;
    stoa_wide *power = &powers->of_ten[-tens - STOA_LEAST_POWER];
    if (power->high == 0) {
        *power = work_out_power(-tens);
    }

    // A tie goes to the even neighbour. So does text that becomes a tie on its way through a
    // double.
    uint64_t odd = significand & 1;
    uint32_t spare = format->spare_bits;
    uint64_t centre = 4 * significand << spare;
    uint64_t above = (2ULL << spare) - odd * format->margin;
    uint64_t below = lopsided ? above / 2 : above;
    uint64_t least = scale(power, (centre - below) << shift, spare) + odd;
    uint64_t greatest = scale(power, (centre + above) << shift, spare) - odd;
    uint64_t scaled = scale(power, centre << shift, spare);

    uint64_t coarse = greatest / 40;
    if (coarse * 40 >= least) {
        return (decimal){coarse, tens + 1};
    }
    uint64_t down = scaled / 4;
    bool up_is_nearer = scaled % 4 + down % 2 > 2;
    bool up = down * 4 < least || (up_is_nearer && down * 4 + 4 <= greatest);
    return (decimal){down + up, tens};
}

// Writes digits backwards from `end`, and returns the first.
static uint8_t *spell(uint8_t *end, uint64_t number) {
    do {
        *--end = (uint8_t)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return end;
}

uint8_t *stoa_digits_of_integer(uint8_t *to, int64_t number) {
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *to = '-';
    to += 1 + (number < 0);
    for (uint64_t bound = 10; bound <= size; bound *= 10) {
        to++;
    }
    spell(to, size);
    return to;
}

static uint8_t *lay_out(uint8_t *to, decimal number) {
    uint8_t buffer[MOST_DIGITS];
    const uint8_t *digits = spell(buffer + MOST_DIGITS, number.digits);
    int32_t count = (int32_t)(buffer + MOST_DIGITS - digits);
    int32_t point = count + number.exponent;
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    int32_t exponent = point < LEAST_POINT || point > GREATEST_POINT ? point - 1 : 0;
    point -= exponent;
    for (int32_t at = point > 0 ? 0 : point - 1; at < count || at < point; at++) {
        if (at == point) {
            *to++ = '.';
        }
        *to++ = at >= 0 && at < count ? digits[at] : '0';
    }
    if (exponent == 0) {
        return to;
    }
    *to++ = 'e';
    *to = '+';
    return stoa_digits_of_integer(to + (exponent > 0), exponent);
}

__attribute__((noinline)) static uint8_t *write_float(uint8_t *to, stoa_powers *powers,
                                                      const float_format *format, uint64_t bits) {
    uint64_t hidden_bit = 1ULL << format->fraction_bits;
    int32_t all_ones = (1 << format->exponent_bits) - 1;
    uint64_t fraction = bits & (hidden_bit - 1);
    int32_t biased = (int32_t)(bits >> format->fraction_bits) & all_ones;
    bool negative = bits >> (format->fraction_bits + format->exponent_bits);
    if (biased == all_ones) {
        const char *word = negative ? "\"-Infinity\"" : "\"Infinity\"";
        for (word = fraction != 0 ? "\"NaN\"" : word; *word != '\0'; word++) {
            *to++ = (uint8_t)*word;
        }
        return to;
    }
    *to = '-';
    to += negative;
    if (biased == 0 && fraction == 0) {
        *to = '0';
        return to + 1;
    }
    uint64_t significand = biased > 0 ? hidden_bit | fraction : fraction;
    int32_t exponent = (biased > 0 ? biased : 1) - all_ones / 2 - (int32_t)format->fraction_bits;
    // Whole numbers are common, and where steps are at most one they have no shorter form.
    if (exponent <= 0 && __builtin_ctzll(significand) >= -exponent) {
        return stoa_digits_of_integer(to, (int64_t)(significand >> -exponent));
    }
    bool lopsided = fraction == 0 && biased > 1;
    return lay_out(to, shortest(powers, format, significand, exponent, lopsided));
}

uint8_t *stoa_digits_of_f32(uint8_t *to, stoa_powers *powers, uint32_t bits) {
    static const float_format format = {23, 8, F32_SPARE_BITS, F32_MARGIN};
    return write_float(to, powers, &format, bits);
}

uint8_t *stoa_digits_of_f64(uint8_t *to, stoa_powers *powers, uint64_t bits) {
    static const float_format format = {52, 11, 0, 0};
    return write_float(to, powers, &format, bits);
}

void stoa_digits_as_text(char text[STOA_LONGEST_NUMBER + 1], double number) {
    stoa_powers powers = {0};
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    *stoa_digits_of_f64((uint8_t *)text, &powers, bits) = '\0';
}
