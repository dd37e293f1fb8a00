// The maths functions in the native library. tests/node/math.test.js has the same digest.
#include "check.h"
#include "kernel/interpret/interpret.h"
#include "kernel/maths/calculator.h"

#include <math.h>

enum {
    ROWS = 3 * STOA_BLOCK_ROWS + 5
};

static const uint32_t GOLDEN_DIGEST = 0xdb51efebU;

static double argument(uint32_t row, uint32_t position) {
    return ((double)((row + 1) * (position * 20 + 37) % 101) - 40) / 7;
}

static uint32_t digest_with(uint32_t digest, double number) {
    stoa_number result = {.f64 = isnan(number) ? 0 : number};
    digest = (digest ^ (uint32_t)result.bits) * 31;
    return (digest ^ (uint32_t)(result.bits >> 32)) * 31;
}

// Replaces the first of the columns with the function of them all.
static void interpret(stoa_context *context, const stoa_function *function, stoa_number_type type,
                      uint32_t count, const uintptr_t *columns) {
    stoa_program program;
    CHECK(stoa_program_init(&program, context) == STOA_OK);
    stoa_value arguments[3];
    for (uint32_t at = 0; at < count; at++) {
        stoa_field_layout layout = {.leaf = at, .stride = 8, .size = 8, .type = STOA_NUMBER_F64};
        uint32_t field;
        CHECK(stoa_program_field(&program, layout, &field) == STOA_OK);
        arguments[at] = stoa_build_convert(&program, type, program.fields.items[field].loaded);
    }
    stoa_value result = stoa_maths_call(&program, function, arguments, count);
    program.fields.items[0].current = stoa_build_convert(&program, STOA_NUMBER_F64, result);
    stoa_interpreter interpreter;
    CHECK(stoa_interpreter_init(&interpreter, &program) == STOA_OK);
    stoa_interpret_begin(&interpreter, NULL, (uint32_t[2]){0});
    for (uint32_t row = 0; row < ROWS; row += STOA_BLOCK_ROWS) {
        uint32_t left = ROWS - row;
        stoa_interpret_block(&interpreter, columns, row,
                             left < STOA_BLOCK_ROWS ? left : STOA_BLOCK_ROWS);
    }
    stoa_interpreter_free(&interpreter);
    stoa_program_free(&program);
}

static uint32_t digest_function(uint32_t digest, const stoa_function *function,
                                stoa_number_type type) {
    stoa_context context;
    stoa_context_init(&context, NULL, 0);
    uint32_t count = function->most_arguments < 3 ? function->most_arguments : 3;
    double columns[3][ROWS];
    for (uint32_t cell = 0; cell < 3 * ROWS; cell++) {
        columns[cell / ROWS][cell % ROWS] = argument(cell % ROWS, cell / ROWS);
    }
    uintptr_t addresses[] = {(uintptr_t)columns[0], (uintptr_t)columns[1], (uintptr_t)columns[2]};
    interpret(&context, function, type, count, addresses);
    stoa_calculator calculator;
    CHECK(stoa_calculator_init(&calculator, &context, function, type, count) == STOA_OK);
    for (uint32_t row = 0; row < ROWS; row++) {
        double arguments[] = {argument(row, 0), argument(row, 1), argument(row, 2)};
        double calculated = stoa_calculate(&calculator, arguments);
        CHECK(calculated == columns[0][row] || (isnan(calculated) && isnan(columns[0][row])));
        digest = digest_with(digest, columns[0][row]);
    }
    stoa_calculator_free(&calculator);
    CHECK(context.bytes == 0);
    return digest;
}

static void every_function_has_the_same_bits_as_in_wasm(void) {
    uint32_t digest = 0;
    for (uint32_t at = 0; stoa_maths_at(at); at++) {
        digest = digest_function(digest, stoa_maths_at(at), STOA_NUMBER_F32);
        digest = digest_function(digest, stoa_maths_at(at), STOA_NUMBER_F64);
    }
    CHECK(digest == GOLDEN_DIGEST);
}

int main(void) {
    RUN(every_function_has_the_same_bits_as_in_wasm);
    return 0;
}
