// One maths function for single numbers, outside any world, with the bits that a kernel gives.
#ifndef STOA_CALCULATOR_H
#define STOA_CALCULATOR_H

#include "kernel/maths/maths.h"

typedef struct stoa_calculator {
    stoa_program program;
    STOA_ARRAY(stoa_number) numbers; // by value
    stoa_value result;
} stoa_calculator;

// `count` is a number of arguments that the function takes. Free the calculator even if this fails.
stoa_status stoa_calculator_init(stoa_calculator *calculator, stoa_context *context,
                                 const stoa_function *function, stoa_number_type type,
                                 uint32_t count);
void stoa_calculator_free(stoa_calculator *calculator);

double stoa_calculate(stoa_calculator *calculator, const double *arguments);

#endif
