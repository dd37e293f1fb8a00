// The functions that a kernel can call, each expanded into plain operations.
//
// Infinities, NaN and signed zeros behave as in JavaScript. The rounding functions, abs, sign, min,
// max, clamp, sqrt, imul and fround are exact or exactly rounded. The others are tested against the
// host's Math, and keep within these bounds, where an ulp is the gap between neighbouring numbers:
//
//                 f32                         f64
//     sin, cos    2e-7 for |x| up to 1e5      3e-16 for |x| up to 1e8
//     tan         4 ulps for |x| up to 1.5    4 ulps for |x| up to 1.5
//     asin, acos  5 ulps                      5 ulps
//     atan, atan2 4 ulps                      4 ulps
//     exp, log    2 ulps                      2 ulps
//     hypot       the f64 result, rounded     3 ulps
//     pow         the f64 result, rounded     3 ulps for results from 1e-10 to 1e10, or else 64
//
// Over the range of sin and cos, tan is the tangent of an angle within 2e-7 (f32) or 4e-16 (f64) of
// x, and it is finite for every finite angle.
//
// For a larger angle, the error of sin and cos is about an ulp of the angle, but they never leave
// [-1, 1]. A whole power of a whole number is exact up to 2^53.
#ifndef STOA_MATHS_H
#define STOA_MATHS_H

#include "kernel/program/program.h"

#define STOA_PI 3.141592653589793

enum {
    STOA_MAX_ARGUMENTS = 16
};

// Each file of formulas has a run of these, so their order matters.
typedef enum stoa_function_id {
    STOA_MATHS_ABS,
    STOA_MATHS_MIN,
    STOA_MATHS_MAX,
    STOA_MATHS_FLOOR,
    STOA_MATHS_CEIL,
    STOA_MATHS_ROUND,
    STOA_MATHS_TRUNC,
    STOA_MATHS_SIGN,
    STOA_MATHS_CLAMP,
    STOA_MATHS_SQRT,
    STOA_MATHS_HYPOT,
    STOA_MATHS_MIX,
    STOA_MATHS_SIN,
    STOA_MATHS_COS,
    STOA_MATHS_TAN,
    STOA_MATHS_ASIN,
    STOA_MATHS_ACOS,
    STOA_MATHS_ATAN,
    STOA_MATHS_ATAN2,
    STOA_MATHS_EXP,
    STOA_MATHS_LOG,
    STOA_MATHS_POW,
    STOA_MATHS_IMUL,
    STOA_MATHS_FROUND,
    STOA_MATHS_COUNT
} stoa_function_id;

// The type to which a function's arguments convert, which is also that of its result.
typedef enum stoa_argument_rule {
    STOA_ARGUMENTS_FLOATS,        // the widest among them, but f64 if that is an integer
    STOA_ARGUMENTS_KEEP_INTEGERS, // the widest among them
    STOA_ARGUMENTS_I32,           // each as JavaScript's bit operators convert it
    STOA_ARGUMENTS_F32
} stoa_argument_rule;

typedef struct stoa_function {
    const char *name;
    uint8_t least_arguments;
    uint8_t most_arguments;
    bool is_new; // not in the first release, so a name of the user's own hides it
    stoa_argument_rule rule;
} stoa_function;

// Each function in turn, and then NULL. random() is not among them.
const stoa_function *stoa_maths_at(uint32_t index);

// NULL if there is none of that name.
const stoa_function *stoa_maths_find(const char *name, size_t length);

stoa_function_id stoa_maths_id(const stoa_function *function);

// The type that the function computes in, given the widest type among its arguments.
stoa_number_type stoa_maths_type(const stoa_function *function, stoa_number_type widest);

// The arguments must be as many as the function takes, and of one type, which for imul is an
// integer. Constants give a constant.
stoa_value stoa_maths_call(stoa_program *program, const stoa_function *function,
                           const stoa_value *arguments, uint32_t count);

#endif
