// What each operation means, on one row. The emitted wasm gives the same bits.
#ifndef STOA_EVALUATE_H
#define STOA_EVALUATE_H

#include "kernel/program/program.h"

// The result of an instruction that has operands, given their values.
stoa_number stoa_evaluate(const stoa_program *program, const stoa_instruction *instruction,
                          const stoa_number *operands);

// The same for an arithmetic operation or a comparison, which here gives 1 or 0.
double stoa_evaluate_f64(stoa_operation operation, double left, double right);

#endif
