// The formulas, compiled for one f32 where that differs from rounding the f64 result.
#include "kernel/maths/calculator.h"

typedef float real;
typedef uint32_t real_bits;
#include "kernel/maths/scalar.h"

// These are written in the shorthand above.
#include "kernel/maths/elementary.h"
#include "kernel/maths/transcendental.h"

double stoa_calculate_f32(stoa_function_id id, double *arguments, uint32_t count) {
    if (id == STOA_MATHS_IMUL) {
        return stoa_calculate_f64(id, arguments, count);
    }
    if (id == STOA_MATHS_MIX) {
        return mixed(NULL, (float)arguments[0], (float)arguments[1], (float)arguments[2]);
    }
    if (id >= STOA_MATHS_SIN && id <= STOA_MATHS_LOG) {
        return transcendental(NULL, id, (float)arguments[0], (float)arguments[1]);
    }
    for (uint32_t at = 0; at < count; at++) {
        arguments[at] = (float)arguments[at];
    }
    return (float)stoa_calculate_f64(id, arguments, count);
}
