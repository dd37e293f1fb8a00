// The list of functions, the simple ones among them, and random().
#include "kernel/maths/maths.h"

#include "kernel/maths/formula.h"
#include "kernel/maths/transcendental.h"

#include <math.h>
#include <string.h>

typedef enum function_id {
    ABS,
    MIN,
    MAX,
    FLOOR,
    CEIL,
    ROUND,
    TRUNC,
    SIGN,
    CLAMP,
    SQRT,
    HYPOT,
    MIX,
    SIN,
    COS,
    ATAN2,
    EXP,
    LOG,
    POW,
    FUNCTION_COUNT
} function_id;

static const stoa_function FUNCTIONS[FUNCTION_COUNT] = {
    [ABS] = {"abs", 1, 1, true},
    [MIN] = {"min", 1, STOA_MAX_ARGUMENTS, true},
    [MAX] = {"max", 1, STOA_MAX_ARGUMENTS, true},
    [FLOOR] = {"floor", 1, 1, true},
    [CEIL] = {"ceil", 1, 1, true},
    [ROUND] = {"round", 1, 1, true},
    [TRUNC] = {"trunc", 1, 1, true},
    [SIGN] = {"sign", 1, 1, true},
    [CLAMP] = {"clamp", 3, 3, true},
    [SQRT] = {"sqrt", 1, 1, false},
    [HYPOT] = {"hypot", 1, STOA_MAX_ARGUMENTS, false},
    [MIX] = {"mix", 3, 3, false},
    [SIN] = {"sin", 1, 1, false},
    [COS] = {"cos", 1, 1, false},
    [ATAN2] = {"atan2", 2, 2, false},
    [EXP] = {"exp", 1, 1, false},
    [LOG] = {"log", 1, 1, false},
    [POW] = {"pow", 2, 2, false},
};

const stoa_function *stoa_maths_at(uint32_t index) {
    return index < FUNCTION_COUNT ? &FUNCTIONS[index] : NULL;
}

STOA_COLD const stoa_function *stoa_maths_find(const char *name, size_t length) {
    for (uint32_t at = 0; at < FUNCTION_COUNT; at++) {
        if (strlen(FUNCTIONS[at].name) == length && memcmp(FUNCTIONS[at].name, name, length) == 0) {
            return &FUNCTIONS[at];
        }
    }
    return NULL;
}

static stoa_value extreme(stoa_program *program, stoa_operation operation,
                          const stoa_value *arguments, uint32_t count) {
    stoa_value result = arguments[0];
    for (uint32_t at = 1; at < count; at++) {
        // A constant is quicker on the right.
        bool swap = program->instructions.items[result].operation == STOA_OP_CONSTANT;
        result = stoa_build_binary(program, operation, swap ? arguments[at] : result,
                                   swap ? result : arguments[at]);
    }
    return result;
}

static stoa_value rounded(stoa_program *program, function_id id, stoa_value x) {
    if (stoa_is_integer(stoa_value_type(program, x))) {
        return x;
    }
    if (id == FLOOR || id == TRUNC) {
        return stoa_build_unary(program, id == FLOOR ? STOA_OP_FLOOR : STOA_OP_TRUNCATE, x);
    }
    stoa_value ceiling = UNARY(CEILING, x);
    if (id == CEIL) {
        return ceiling;
    }
    // floor(x + 0.5) would be wrong just below a half, and lose the sign of a zero.
    stoa_value down = BINARY(LESS, x, WITH(SUBTRACT, ceiling, 0.5));
    return SELECT(down, WITH(SUBTRACT, ceiling, 1), ceiling);
}

// A power of two that keeps the squares of these f64 sizes from overflowing or vanishing.
static stoa_value scale_for(stoa_program *program, const stoa_value *sizes, uint32_t count) {
    stoa_value total = sizes[0];
    for (uint32_t at = 1; at < count; at++) {
        total = ADD(total, sizes[at]);
    }
    stoa_value usual = SELECT(WITH(LESS, total, 0x1p-400), LIKE(total, 0x1p600), LIKE(total, 1));
    return SELECT(WITH(LESS, total, 0x1p400), usual, LIKE(total, 0x1p-600));
}

static stoa_value hypotenuse(stoa_program *program, const stoa_value *arguments, uint32_t count) {
    stoa_value sizes[STOA_MAX_ARGUMENTS] = {0};
    stoa_value infinite = stoa_build_mask(program, false);
    for (uint32_t at = 0; at < count; at++) {
        stoa_value size = UNARY(ABSOLUTE, arguments[at]);
        infinite = BINARY(OR, infinite, WITH(EQUAL, size, INFINITY));
        sizes[at] = stoa_build_convert(program, STOA_NUMBER_F64, size);
    }
    // The square of an f32 always fits in an f64.
    stoa_value scale = IS_WIDE(arguments[0]) ? scale_for(program, sizes, count) : 0;
    stoa_value sum = 0;
    for (uint32_t at = 0; at < count; at++) {
        stoa_value side = scale == 0 ? sizes[at] : MULTIPLY(sizes[at], scale);
        sum = at == 0 ? MULTIPLY(side, side) : ADD(sum, MULTIPLY(side, side));
    }
    stoa_value length = UNARY(SQUARE_ROOT, sum);
    length =
        scale == 0 ? stoa_build_convert(program, STOA_NUMBER_F32, length) : DIVIDE(length, scale);
    // An infinity wins even over NaN.
    return SELECT(infinite, LIKE(length, INFINITY), length);
}

static stoa_value expand(stoa_program *program, function_id id, const stoa_value *arguments,
                         uint32_t count) {
    stoa_value x = arguments[0];
    stoa_value y = arguments[1];
    stoa_number_type type = stoa_value_type(program, x);
    switch (id) {
    case ABS:
        return type == STOA_NUMBER_U32 ? x : UNARY(ABSOLUTE, x);
    case MIN:
    case MAX:
        return extreme(program, id == MIN ? STOA_OP_MINIMUM : STOA_OP_MAXIMUM, arguments, count);
    case SIGN:
        return SELECT(BINARY(LESS, LIKE(x, 0), x), LIKE(x, 1),
                      SELECT(WITH(LESS, x, 0), LIKE(x, -1), x));
    case CLAMP:
        return BINARY(MINIMUM, BINARY(MAXIMUM, x, y), arguments[2]);
    case SQRT:
        return UNARY(SQUARE_ROOT, x);
    case HYPOT:
        return hypotenuse(program, arguments, count);
    case MIX:
        return ADD(MULTIPLY(x, SUBTRACT(LIKE(x, 1), arguments[2])), MULTIPLY(y, arguments[2]));
    case SIN:
    case COS:
        return stoa_build_sine(program, x, id == COS);
    case ATAN2:
        return stoa_build_atan2(program, x, y);
    case EXP:
        return stoa_build_exp(program, x);
    case LOG:
        return stoa_build_log(program, x);
    case POW:
        x = stoa_build_convert(program, STOA_NUMBER_F64, x);
        y = stoa_build_convert(program, STOA_NUMBER_F64, y);
        return stoa_build_convert(program, type, stoa_build_pow(program, x, y));
    default:
        return rounded(program, id, x);
    }
}

STOA_COLD stoa_value stoa_maths_call(stoa_program *program, const stoa_function *function,
                                     const stoa_value *arguments, uint32_t count) {
    stoa_value converted[STOA_MAX_ARGUMENTS] = {0};
    stoa_number_type type = stoa_value_type(program, arguments[0]);
    if (stoa_is_integer(type) && !function->keeps_integers) {
        type = STOA_NUMBER_F64;
    }
    for (uint32_t at = 0; at < count; at++) {
        converted[at] = stoa_build_convert(program, type, arguments[at]);
    }
    return expand(program, (function_id)(function - FUNCTIONS), converted, count);
}

// The finaliser of MurmurHash3, in which each bit of a word affects all the others.
STOA_COLD static stoa_value scramble(stoa_program *program, stoa_value word) {
    word = WITH(MULTIPLY, BINARY(XOR, word, WITH(SHIFT_RIGHT, word, 16)), 0x85EBCA6B);
    word = WITH(MULTIPLY, BINARY(XOR, word, WITH(SHIFT_RIGHT, word, 13)), 0xC2B2AE35);
    return BINARY(XOR, word, WITH(SHIFT_RIGHT, word, 16));
}

static stoa_value key_word(stoa_program *program, uint32_t index) {
    return stoa_build(
        program,
        (stoa_instruction){.operation = STOA_OP_KEY, .type = STOA_NUMBER_U32, .index = index});
}

// Call sites share the hash of the row, and the hash of a site is computed once a run.
stoa_value stoa_maths_random(stoa_program *program, uint32_t site) {
    stoa_value row = scramble(program, ADD(stoa_build_slot(program), key_word(program, 0)));
    stoa_value place = scramble(program, WITH(ADD, key_word(program, 1), site));
    stoa_value digits = WITH(SHIFT_RIGHT, scramble(program, ADD(row, place)), 8);
    // SIMD converts an i32 in one instruction, but not a u32.
    digits = stoa_build_convert(program, STOA_NUMBER_I32, digits);
    return WITH(MULTIPLY, stoa_build_convert(program, STOA_NUMBER_F32, digits), 0x1p-24);
}
