// Numbers as text, with the fewest digits that read back the same.
#ifndef STOA_DIGITS_H
#define STOA_DIGITS_H

#include <stdint.h>

enum {
    STOA_LONGEST_NUMBER = 32,
    STOA_LEAST_POWER = -292,
    STOA_GREATEST_POWER = 324
};

typedef struct stoa_wide {
    uint64_t high;
    uint64_t low;
} stoa_wide;

// The leading bits of the powers of ten, each worked out on first use so that no table has to be
// shipped. Start with a zeroed one.
typedef struct stoa_powers {
    stoa_wide of_ten[STOA_GREATEST_POWER - STOA_LEAST_POWER + 1];
} stoa_powers;

// Each writes at most STOA_LONGEST_NUMBER bytes of JSON, and returns the place after them. Floats
// are laid out as in JavaScript, but -0 keeps its sign, and NaN and the infinities are strings.
uint8_t *stoa_digits_of_integer(uint8_t *to, int64_t number);
uint8_t *stoa_digits_of_f64(uint8_t *to, stoa_powers *powers, uint64_t bits);

// The text gives the same f32 whether it is rounded at once or first to a double.
uint8_t *stoa_digits_of_f32(uint8_t *to, stoa_powers *powers, uint32_t bits);

// One double as a C string, for a caller that keeps no powers.
void stoa_digits_as_text(char text[STOA_LONGEST_NUMBER + 1], double number);

#endif
