// What each operation means, on one row. The emitted wasm gives the same bits.
#ifndef STOA_EVALUATE_H
#define STOA_EVALUATE_H

#include "base/copy.h"
#include "kernel/program/program.h"

// The result of an instruction that has operands, given their values.
stoa_number stoa_evaluate(const stoa_program *program, const stoa_instruction *instruction,
                          const stoa_number *operands);

// The same, given the type of its first operand.
stoa_number stoa_evaluate_typed(const stoa_instruction *instruction, stoa_number_type from,
                                const stoa_number *operands);

// The number whose low bytes are in a cell.
static STOA_INLINE stoa_number stoa_number_at(const void *cell, uint32_t size) {
    stoa_number number = {0};
    stoa_copy_cell(&number, cell, size);
    return number;
}

// The same, with the sign of a signed integer carried into the bytes above it.
static STOA_INLINE stoa_number stoa_field_at(const void *cell, uint32_t size, bool is_signed) {
    stoa_number number = stoa_number_at(cell, size);
    uint32_t sign = is_signed && size < sizeof number.integer ? 1U << 8 * size >> 1 : 0;
    number.integer = (number.integer ^ sign) - sign;
    return number;
}

// Converts as a typed array does.
stoa_number stoa_number_of(stoa_number_type type, double number);
double stoa_number_widen(stoa_number number, stoa_number_type type);

// The same for an arithmetic operation or a comparison, which here gives 1 or 0.
double stoa_evaluate_f64(stoa_operation operation, double left, double right);

#endif
