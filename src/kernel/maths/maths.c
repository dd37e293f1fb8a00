// The list of functions, and their expansion into instructions.
#include "kernel/maths/maths.h"

#include "kernel/maths/formula.h"

// These are written in the shorthand above.
#include "kernel/maths/elementary.h"
#include "kernel/maths/power.h"
#include "kernel/maths/transcendental.h"

#include <string.h>

static const stoa_function FUNCTIONS[STOA_MATHS_COUNT] = {
    [STOA_MATHS_ABS] = {"abs", 1, 1, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_MIN] = {"min", 1, STOA_MAX_ARGUMENTS, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_MAX] = {"max", 1, STOA_MAX_ARGUMENTS, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_FLOOR] = {"floor", 1, 1, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_CEIL] = {"ceil", 1, 1, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_ROUND] = {"round", 1, 1, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_TRUNC] = {"trunc", 1, 1, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_SIGN] = {"sign", 1, 1, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_CLAMP] = {"clamp", 3, 3, false, STOA_ARGUMENTS_KEEP_INTEGERS},
    [STOA_MATHS_SQRT] = {"sqrt", 1, 1, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_HYPOT] = {"hypot", 1, STOA_MAX_ARGUMENTS, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_MIX] = {"mix", 3, 3, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_SIN] = {"sin", 1, 1, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_COS] = {"cos", 1, 1, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_TAN] = {"tan", 1, 1, true, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_ASIN] = {"asin", 1, 1, true, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_ACOS] = {"acos", 1, 1, true, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_ATAN] = {"atan", 1, 1, true, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_ATAN2] = {"atan2", 2, 2, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_EXP] = {"exp", 1, 1, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_LOG] = {"log", 1, 1, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_POW] = {"pow", 2, 2, false, STOA_ARGUMENTS_FLOATS},
    [STOA_MATHS_IMUL] = {"imul", 2, 2, true, STOA_ARGUMENTS_I32},
    [STOA_MATHS_FROUND] = {"fround", 1, 1, true, STOA_ARGUMENTS_F32},
};

const stoa_function *stoa_maths_at(uint32_t index) {
    return index < STOA_MATHS_COUNT ? &FUNCTIONS[index] : NULL;
}

STOA_COLD const stoa_function *stoa_maths_find(const char *name, size_t length) {
    for (uint32_t at = 0; at < STOA_MATHS_COUNT; at++) {
        if (strlen(FUNCTIONS[at].name) == length && memcmp(FUNCTIONS[at].name, name, length) == 0) {
            return &FUNCTIONS[at];
        }
    }
    return NULL;
}

stoa_function_id stoa_maths_id(const stoa_function *function) {
    return (stoa_function_id)(function - FUNCTIONS);
}

stoa_number_type stoa_maths_type(const stoa_function *function, stoa_number_type widest) {
    switch (function->rule) {
    case STOA_ARGUMENTS_FLOATS:
        return stoa_is_integer(widest) ? STOA_NUMBER_F64 : widest;
    case STOA_ARGUMENTS_I32:
        return STOA_NUMBER_I32;
    case STOA_ARGUMENTS_F32:
        return STOA_NUMBER_F32;
    default:
        return widest;
    }
}

static bool changes_nothing(stoa_function_id id, stoa_number_type type) {
    bool rounds = id >= STOA_MATHS_FLOOR && id <= STOA_MATHS_TRUNC;
    return id == STOA_MATHS_FROUND || (rounds && stoa_is_integer(type)) ||
           (id == STOA_MATHS_ABS && type == STOA_NUMBER_U32);
}

STOA_COLD stoa_value stoa_maths_call(stoa_program *program, const stoa_function *function,
                                     const stoa_value *arguments, uint32_t count) {
    stoa_value converted[STOA_MAX_ARGUMENTS] = {0};
    stoa_number_type type = stoa_maths_type(function, stoa_value_type(program, arguments[0]));
    for (uint32_t at = 0; at < count; at++) {
        converted[at] = stoa_build_convert(program, type, arguments[at]);
    }
    stoa_function_id id = stoa_maths_id(function);
    stoa_value x = converted[0];
    stoa_value y = converted[1];
    if (changes_nothing(id, type)) {
        return x;
    }
    if (id == STOA_MATHS_IMUL) {
        return MULTIPLY(x, y);
    }
    if (id == STOA_MATHS_POW) {
        return stoa_build_convert(program, type, raised(program, TO_F64(x), TO_F64(y)));
    }
    return id <= STOA_MATHS_MIX ? elementary(program, id, converted, count)
                                : transcendental(program, id, x, y);
}
