// The transcendental functions, of f32 or f64. maths.h states their accuracy.
#ifndef STOA_TRANSCENDENTAL_H
#define STOA_TRANSCENDENTAL_H

#include "kernel/program/program.h"

// The sine of `angle` plus this many quarter turns: 1 gives the cosine.
stoa_value stoa_build_sine(stoa_program *program, stoa_value angle, uint32_t quarters);
stoa_value stoa_build_atan2(stoa_program *program, stoa_value y, stoa_value x);
stoa_value stoa_build_exp(stoa_program *program, stoa_value x);
stoa_value stoa_build_log(stoa_program *program, stoa_value x);

// Of f64 only.
stoa_value stoa_build_pow(stoa_program *program, stoa_value base, stoa_value exponent);

#endif
