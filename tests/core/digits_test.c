// Floats as text, against the C library: each reads back the same, and none has a shorter form.
#include "base/hash.h"
#include "base/number.h"
#include "check.h"
#include "document/json/digits.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static stoa_powers powers;

static const char *text_of(double number, bool single) {
    static char text[STOA_LONGEST_NUMBER + 1];
    uint8_t *start = (uint8_t *)text;
    if (single) {
        float narrow = (float)number;
        uint32_t bits;
        memcpy(&bits, &narrow, sizeof bits);
        *stoa_digits_of_f32(start, &powers, bits) = '\0';
    } else {
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        *stoa_digits_of_f64(start, &powers, bits) = '\0';
    }
    return text;
}

static bool reads_as(const char *text, double number, bool single) {
    double read = strtod(text, NULL);
    return single ? (float)read == number && strtof(text, NULL) == number : read == number;
}

static int significant_digits(const char *text) {
    int seen = 0;
    int significant = 0;
    for (; *text != '\0' && *text != 'e'; text++) {
        bool is_nonzero = *text >= '1' && *text <= '9';
        seen += is_nonzero || (*text == '0' && seen > 0);
        significant = is_nonzero ? seen : significant;
    }
    return significant;
}

static void check_number(double number, bool single) {
    if (!isfinite(number)) {
        return;
    }
    const char *text = text_of(number, single);
    CHECK(reads_as(text, number, single));
    CHECK(stoa_number_read(text, strlen(text)) == strtod(text, NULL));
    int count = significant_digits(text);
    char rounded[STOA_LONGEST_NUMBER];
    if (count > 1) {
        (void)snprintf(rounded, sizeof rounded, "%.*e", count - 2, number);
        CHECK(!reads_as(rounded, number, single));
        (void)snprintf(rounded, sizeof rounded, "%.*e", count - 1, number);
        CHECK(!reads_as(rounded, number, single) || strtod(rounded, NULL) == strtod(text, NULL));
    }
}

static void random_floats_are_exact_shortest_and_nearest(void) {
    for (uint64_t at = 1; at <= 150000; at++) {
        uint64_t bits = stoa_mix(at * STOA_GOLDEN_GAMMA);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        check_number(wide, false);
        check_number(narrow, true);
        check_number((float)((double)(bits % 2000000) / 1000 - 1000), true);
    }
}

static void check_with_neighbours(double number) {
    check_number(number, false);
    check_number(nextafter(number, 0), false);
    check_number(nextafter(number, INFINITY), false);
    if (number < 0x1.fffffep127) {
        check_number((float)number, true);
        check_number(nextafterf((float)number, 0), true);
        check_number(nextafterf((float)number, INFINITY), true);
    }
}

static void powers_and_subnormals_are_exact(void) {
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        check_with_neighbours(ldexp(1, exponent));
    }
    for (int exponent = -323; exponent <= 308; exponent++) {
        check_with_neighbours(pow(10, exponent));
    }
    for (int steps = 1; steps < 2000; steps++) {
        check_number(ldexp(steps, -1074), false);
        check_number(ldexp(steps, -149), true);
    }
}

// 7.038531e-26 is nearest to this f32, but the double nearest to it is a tie that goes to the next.
static void an_f32_survives_being_read_as_a_double_first(void) {
    CHECK(strcmp(text_of(7.038531e-26F, true), "7.0385307e-26") == 0);
    check_with_neighbours(7.038531e-26F);
}

static void the_layout_is_that_of_javascript(void) {
    static const struct {
        double number;
        const char *text;
    } cases[] = {{0.0, "0"},
                 {-0.0, "-0"},
                 {-12.5, "-12.5"},
                 {0.1, "0.1"},
                 {0.000001, "0.000001"},
                 {1.5e-7, "1.5e-7"},
                 {1e20, "100000000000000000000"},
                 {1e21, "1e+21"},
                 {NAN, "\"NaN\""},
                 {INFINITY, "\"Infinity\""},
                 {-INFINITY, "\"-Infinity\""}};
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        CHECK(strcmp(text_of(cases[at].number, false), cases[at].text) == 0);
        CHECK(strcmp(text_of(cases[at].number, true), cases[at].text) == 0);
    }
}

int main(void) {
    RUN(random_floats_are_exact_shortest_and_nearest);
    RUN(powers_and_subnormals_are_exact);
    RUN(an_f32_survives_being_read_as_a_double_first);
    RUN(the_layout_is_that_of_javascript);
    return 0;
}
