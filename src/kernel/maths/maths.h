// The functions that a kernel can call, each expanded into plain operations.
//
// Infinities, NaN and signed zeros behave as in JavaScript. The rounding functions, abs, sign, min,
// max, clamp and sqrt are exact or exactly rounded. The others are tested against the host's Math,
// and keep within these bounds, where an ulp is the gap between neighbouring numbers:
//
//                 f32                         f64
//     sin, cos    2e-7 for |x| up to 1e5      3e-16 for |x| up to 1e8
//     exp, log    2 ulps                      2 ulps
//     atan2       4 ulps                      4 ulps
//     hypot       the f64 result, rounded     3 ulps
//     pow         the f64 result, rounded     3 ulps for results from 1e-10 to 1e10, or else 64
//
// For a larger angle, the error of sin and cos is about an ulp of the angle, but they never leave
// [-1, 1]. A whole power of a whole number is exact up to 2^53.
#ifndef STOA_MATHS_H
#define STOA_MATHS_H

#include "base/hash.h"
#include "kernel/program/program.h"

#define STOA_PI 3.141592653589793

enum {
    STOA_MAX_ARGUMENTS = 16
};

typedef struct stoa_function {
    const char *name;
    uint8_t least_arguments;
    uint8_t most_arguments;
    bool keeps_integers; // otherwise integers are computed as f64
} stoa_function;

// Each function in turn, and then NULL. random() is not among them.
const stoa_function *stoa_maths_at(uint32_t index);

// NULL if there is none of that name.
const stoa_function *stoa_maths_find(const char *name, size_t length);

// The arguments must be as many as the function takes, and of one type. Constants give a constant.
stoa_value stoa_maths_call(stoa_program *program, const stoa_function *function,
                           const stoa_value *arguments, uint32_t count);

// An f32 in [0, 1): a hash of the run's key, the row's slot and a number for the call site.
stoa_value stoa_maths_random(stoa_program *program, uint32_t site);

static inline void stoa_random_key(uint64_t seed, uint64_t run, uint32_t key[2]) {
    uint64_t bits = stoa_mix(stoa_mix(~seed) + run * STOA_GOLDEN_GAMMA);
    key[0] = (uint32_t)bits;
    key[1] = (uint32_t)(bits >> 32);
}

#endif
