// The formulas, compiled for one f64.
#include "kernel/maths/calculator.h"

typedef double real;
typedef uint64_t real_bits;
#include "kernel/maths/scalar.h"

// These are written in the shorthand above.
#include "kernel/maths/elementary.h"
#include "kernel/maths/power.h"
#include "kernel/maths/transcendental.h"

// As JavaScript's bit operators convert. Each step is exact, and far quicker than fmod.
static integer wrapped(double number) {
    double rest = number - trunc(number * 0x1p-32) * 0x1p32;
    return isnan(rest) ? 0 : (integer)(int64_t)rest;
}

double stoa_calculate_f64(stoa_function_id id, const double *arguments, uint32_t count) {
    switch (id) {
    case STOA_MATHS_POW:
        return raised(NULL, arguments[0], arguments[1]);
    case STOA_MATHS_IMUL:
        return (int32_t)(wrapped(arguments[0]) * wrapped(arguments[1]));
    case STOA_MATHS_FROUND:
        return (float)arguments[0];
    default:
        return id <= STOA_MATHS_MIX ? elementary(NULL, id, arguments, count)
                                    : transcendental(NULL, id, arguments[0], arguments[1]);
    }
}
