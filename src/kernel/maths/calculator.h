// The maths functions for single numbers, outside any world, with the bits that a kernel gives.
#ifndef STOA_CALCULATOR_H
#define STOA_CALCULATOR_H

#include "kernel/maths/maths.h"

// `count` is a number of arguments that the function takes, and there is room for at least two.
double stoa_calculate_f64(stoa_function_id id, const double *arguments, uint32_t count);

// The same for f32, to which it rounds the arguments in place. imul does not differ.
double stoa_calculate_f32(stoa_function_id id, double *arguments, uint32_t count);

#endif
