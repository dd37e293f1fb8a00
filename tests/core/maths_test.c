// The maths functions in the native library. tests/node/math.test.js has the same digests.
#include "check.h"
#include "kernel/maths/calculator.h"

#include <math.h>

enum {
    ROWS = 101
};

static const uint32_t FIRST_RELEASE_DIGEST = 0xdb51efebU;
static const uint32_t NEW_DIGEST = 0xe6992cf0U;

static double argument(uint32_t row, uint32_t position) {
    return ((double)((row + 1) * (position * 20 + 37) % 101) - 40) / 7;
}

static uint32_t digest_with(uint32_t digest, double number) {
    stoa_number result = {.f64 = isnan(number) ? 0 : number};
    digest = (digest ^ (uint32_t)result.bits) * 31;
    return (digest ^ (uint32_t)(result.bits >> 32)) * 31;
}

// What a kernel's instructions make of these numbers. Constants fold as they are built.
static double expanded(const stoa_function *function, stoa_number_type type, const double *numbers,
                       uint32_t count) {
    stoa_context context;
    stoa_context_init(&context, NULL, 0);
    stoa_program program;
    CHECK(stoa_program_init(&program, &context) == STOA_OK);
    stoa_value arguments[3];
    for (uint32_t at = 0; at < count; at++) {
        arguments[at] = stoa_build_constant(&program, stoa_maths_type(function, type), numbers[at]);
    }
    stoa_value result = stoa_maths_call(&program, function, arguments, count);
    result = stoa_build_convert(&program, STOA_NUMBER_F64, result);
    CHECK(program.status == STOA_OK);
    CHECK(program.instructions.items[result].operation == STOA_OP_CONSTANT);
    double number = program.instructions.items[result].constant.f64;
    stoa_program_free(&program);
    return number;
}

// The calculator's result, once the instructions are seen to give the same bits.
static double agreed(const stoa_function *function, stoa_number_type type, double *numbers) {
    uint32_t count = function->most_arguments < 3 ? function->most_arguments : 3;
    double expected = expanded(function, type, numbers, count);
    stoa_function_id id = stoa_maths_id(function);
    double actual = type == STOA_NUMBER_F64 ? stoa_calculate_f64(id, numbers, count)
                                            : stoa_calculate_f32(id, numbers, count);
    CHECK(isnan(expected) ? isnan(actual)
                          : actual == expected && !signbit(actual) == !signbit(expected));
    return actual;
}

static uint32_t digest_of_functions(bool is_new) {
    uint32_t digest = 0;
    for (uint32_t at = 0; stoa_maths_at(at); at++) {
        if (stoa_maths_at(at)->is_new != is_new) {
            continue;
        }
        for (stoa_number_type type = STOA_NUMBER_F32; type <= STOA_NUMBER_F64; type++) {
            for (uint32_t row = 0; row < ROWS; row++) {
                double numbers[] = {argument(row, 0), argument(row, 1), argument(row, 2)};
                digest = digest_with(digest, agreed(stoa_maths_at(at), type, numbers));
            }
        }
    }
    return digest;
}

static void every_function_has_the_same_bits_as_in_wasm(void) {
    CHECK(digest_of_functions(false) == FIRST_RELEASE_DIGEST);
    CHECK(digest_of_functions(true) == NEW_DIGEST);
}

static void calculators_and_instructions_agree_on_extreme_numbers(void) {
    static const double SIZES[] = {0,   0x1p-1074, 0x1p-149, 0.5,   1,        2,  3,
                                   700, 3e9,       1e30,     1e300, INFINITY, NAN};
    const uint32_t count = sizeof SIZES / sizeof *SIZES;
    for (uint32_t at = 0; stoa_maths_at(at); at++) {
        for (stoa_number_type type = STOA_NUMBER_F32; type <= STOA_NUMBER_F64; type++) {
            for (uint32_t pair = 0; pair < 4 * count * count; pair++) {
                double x = SIZES[pair / 4 % count];
                double y = SIZES[pair / 4 / count];
                agreed(stoa_maths_at(at), type,
                       (double[]){pair & 1 ? -x : x, pair & 2 ? -y : y, 0.25});
            }
        }
    }
}

int main(void) {
    RUN(every_function_has_the_same_bits_as_in_wasm);
    RUN(calculators_and_instructions_agree_on_extreme_numbers);
    return 0;
}
